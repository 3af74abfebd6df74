/* Colour matrices, a row at a time, on one node a channel. */
#ifndef WEFT_OPS_COLOR_MATRIX_H
#define WEFT_OPS_COLOR_MATRIX_H

#include "ops/call.h"
#include "weft/color.h"

enum { MAX_COLORS = 4 };

/* The names of the choices in weft/color.h. */
extern const char *const order_choices[];
extern const char *const matrix_choices[];
extern const char *const range_choices[];

/* Where red (0), green (1) or blue (2) lies in that order, and the reverse. */
static inline int color_in_order(int color, int64_t order)
{
    return order == WEFT_BGR ? 2 - color : color;
}

/* A row of the operation's own numbers, which become literals. The last input is added first, so
 * pixels that share chroma may share the work on it. Inputs of weight 0 are not looked at. */
struct mix {
    double weights[MAX_COLORS];
    double origins[MAX_COLORS]; /* subtracted from the inputs */
    double offset;              /* added to the sum */
    int places;                 /* of fixed point in i32, which the sum must fit; 0 for floats */
    weft_rounding rounding;     /* to an integer; fixed point takes ties up and truncates down */
};

/* The row's sum, rounded and saturated to `type`. */
node_id mix_result(weft_pipeline *pipeline, const node_id *inputs, struct mix mix, weft_type type);

/* The same before rounding, in the float type `work`. It ignores `places` and `rounding`. */
node_id mix_sum(weft_pipeline *pipeline, const node_id *inputs, struct mix mix,
                enum scalar_type work);

/* A row of a user's numbers: parameters or values on the device, all of one float type and with
 * the inputs' shape. */
struct given_mix {
    int count;
    node_id weights[MAX_COLORS];
    node_id offset; /* NO_NODE for none */
};

/* The row's sum, in the weights' type and in the order of a mix. */
node_id given_mix_sum(weft_pipeline *pipeline, const node_id *inputs, struct given_mix mix);

/* A sum as `type`. Only an integer takes the rounding. */
node_id rounded_as(weft_pipeline *pipeline, node_id x, weft_type type, int64_t rounding);

/* The rows of a standard, for u8 (in fixed point), u16 with its bits at the top, and floats from 0
 * to 1. The first gives Y, Cb or Cr from red, green and blue; the second is its inverse. */
struct mix ycbcr_mix(int component, weft_matrix matrix, weft_range range, weft_type type);
struct mix rgb_mix(int color, weft_matrix matrix, weft_range range, weft_type type);

#endif
