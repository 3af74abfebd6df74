/* How a stage is spread over lanes, warps and blocks. With shares.c, this is all the tuning
 * of the GPU's kernels. */
#ifndef WEFT_CUDA_EMIT_GEOMETRY_H
#define WEFT_CUDA_EMIT_GEOMETRY_H

#include "cuda/emit/transfer.h"

enum { LANES = 32, TURNED_ROWS = 32 };

struct geometry {
    /* These select code. */
    bool wide;      /* coordinates or strides need 64 bits */
    bool tiled;     /* the stage has windows or sweeps, or it turns */
    bool turns;     /* see kernels/turned.cuh */
    bool swept;     /* it has sweeps */
    bool across;    /* see plan/across.h; a group is then a strip */
    bool one_row;   /* each group is one row */
    bool has_inner; /* the middle of that row gets code of its own */
    int warps, least_blocks;
    int warp_bytes;
    int tallest_tile, halo_lanes;
    struct lane_share layers[MAX_LAYERS];
    /* These are arguments. */
    int64_t width; /* of a warp's or a tile's row */
    int64_t tile_height;
    int64_t pieces_across, pieces_down, pieces_in_group, groups;
};

/* Whether the stage should first be turned by stage_across. */
bool goes_across(const struct stage *stage);
/* `resident` is as for kernel_emit. */
struct geometry geometry_of(const struct stage *stage, bool across, int resident);

static inline enum scalar_type result_type(const struct layer *layer)
{
    return layer->instructions[layer->results[0]].type;
}

/* In the axes from `first` up to `end`. */
static inline int64_t points_in(const struct stage *stage, int first, int end)
{
    int64_t points = 1;
    for (int axis = first; axis < end; axis++)
        points *= stage->sizes[axis];
    return points;
}

static inline bool finishes_each_point(const struct geometry *geometry, const struct stage *stage)
{
    return stage->kind == STAGE_SCAN || geometry->across;
}

/* shares.c */
/* Roughly, the machine instructions of one point. */
int work_in(const struct layer *layer);
/* Whether most of the source's columns go unread. */
bool is_scattered(const struct sweep *sweep);
/* How many points a lane should take of the body. */
int choose_points(const struct geometry *geometry, const struct stage *stage);
/* Sets `layers` and `warp_bytes`. */
void set_layers(struct geometry *geometry, const struct stage *stage, int points);

/* wide.c: whether a number is too large for 32-bit coordinates, and whether any of a layer's is. */
bool is_wide(int64_t number);
bool layer_is_wide(const struct stage *stage, const struct layer *layer);

#endif
