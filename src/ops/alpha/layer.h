/* An image taken apart into its colours and its alpha. */
#ifndef WEFT_OPS_ALPHA_LAYER_H
#define WEFT_OPS_ALPHA_LAYER_H

#include "ops/channel_axis.h"
#include "ops/color/pixels.h"

struct alpha_layer {
    node_id colors; /* always with a channel axis */
    node_id alpha; /* a plane: of the colours' type, unless it is a constant that was given apart */
    bool has_alpha_channel;
};

static inline double opaque_level(enum scalar_type type)
{
    return white_of(scalar_public_type(type));
}

/* The alpha at that argument, for the pixels of `colors`. */
node_id given_alpha(struct weft_call *call, int argument, node_id colors);

/* Argument 0, with the alpha at `alpha_argument` if that is given, or else its last channel. */
struct alpha_layer source_layer(struct weft_call *call, const struct value *image,
                                int alpha_argument);

/* The result: colours of any type, with the alpha after them unless it is NO_NODE, and as a plane
 * unless `like` has a channel axis. */
weft_value layer_result(struct weft_call *call, weft_type type, node_id colors, node_id alpha,
                        const struct shape *like);

extern const weft_operation composite_operation;

#endif
