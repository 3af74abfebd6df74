/* From colours to samples and back, and between depths. Each result is rounded once. */
#ifndef WEFT_OPS_VIDEO_LEVELS_H
#define WEFT_OPS_VIDEO_LEVELS_H

#include "ops/video/chroma.h"

struct coding {
    weft_matrix matrix;
    weft_range range;
    struct depth samples, image;
};

/* Red, green or blue from y, u and v; and the reverse. */
node_id color_of(weft_pipeline *pipeline, const struct weighted *planes, int color,
                 const struct coding *coding);
node_id component_of(weft_pipeline *pipeline, const struct weighted *colors, int component,
                     const struct coding *coding);

/* Levels keep their place on the 8-bit scale, so black and neutral stay what they are. */
node_id at_depth(weft_pipeline *pipeline, struct weighted x, struct depth from, struct depth to,
                 weft_rounding rounding);

#endif
