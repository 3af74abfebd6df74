/* An image as one node a channel, and a user's numbers beside it. */
#ifndef WEFT_OPS_COLOR_PIXELS_H
#define WEFT_OPS_COLOR_PIXELS_H

#include "ops/color/matrix.h"
#include "ops/operand.h"

struct pixels {
    weft_pipeline *pipeline;
    weft_type type;
    int axis; /* of the channels in the image, or NO_AXIS */
    int count;
    node_id channels[MAX_COLORS];
};

/* Argument 0, which must have from `least` to `most` channels. An image without a channel axis has
 * one. After a refusal there are `least` stand-ins. */
struct pixels call_pixels(struct weft_call *call, int least, int most, unsigned accepts);

/* Goes from that order to red, green and blue, or back. */
struct pixels pixels_in_order(struct pixels pixels, int64_t order);

/* Publishes the channels as one image. Without an axis, several get a new last one. */
weft_value pixels_result(struct weft_call *call, struct pixels pixels);

/* Element `at` of the operand, counted in row-major order, with the shape of `like`. It is a
 * parameter unless it is computed or on the device. */
node_id operand_element(weft_pipeline *pipeline, const struct operand *operand, int64_t at,
                        node_id like, enum scalar_type type);

/* The largest value of an integer type; 1 for floats. */
double white_of(weft_type type);

/* A float as `type`. With `truncate` an integer is rounded down, but not where it falls short of
 * the next by no more than the error of a few float operations on values up to white. */
node_id level_as(weft_pipeline *pipeline, node_id x, weft_type type, bool truncate);

#endif
