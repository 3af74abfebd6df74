/* Planes at another subsampling. These are index changes and maps alone, so they always fuse. */
#ifndef WEFT_OPS_VIDEO_CHROMA_H
#define WEFT_OPS_VIDEO_CHROMA_H

#include "ops/video/format.h"

/* The shape of chroma beside that luma. */
struct shape subsampled_shape(const struct shape *luma, struct subsampling subsampling);

/* `length` elements along the axis: those at (coordinate * scale + offset) >> shift, or else the
 * nearest that there is. `index` gives those three. */
node_id node_strided(weft_pipeline *pipeline, node_id x, int axis, int64_t length,
                     struct axis_index index);

/* Samples times 2^scale, not yet rounded. With a scale they are i32, f32 or f64. */
struct weighted {
    node_id sum;
    int scale;
};

struct resampling {
    struct shape luma;
    struct subsampling from, to;
    weft_chroma_filter filter;
    weft_siting siting;
};

/* The scale is at most 4. */
struct weighted resampled(weft_pipeline *pipeline, node_id plane, const struct resampling *how);

#endif
