/* How a stage is spread over lanes, warps and blocks: all the tuning of the GPU's kernels. */
#ifndef WEFT_CUDA_EMIT_GEOMETRY_H
#define WEFT_CUDA_EMIT_GEOMETRY_H

#include "plan/stage.h"

enum { LANES = 32 };

/* What a lane takes of a layer. */
struct lane_share {
    int points;     /* at once */
    int batch;      /* rows in flight */
    bool scattered; /* its points are not neighbours */
};

struct geometry {
    /* These select code. */
    bool wide;      /* coordinates or strides need 64 bits */
    bool tiled;     /* the stage has windows */
    bool swept;     /* it has sweeps */
    bool across;    /* see plan/across.h; a group is then a strip */
    bool one_row;   /* each group is one row */
    bool has_inner; /* the middle of that row gets code of its own */
    int warps, least_blocks;
    int warp_bytes;
    int tile_height, halo_lanes;
    struct lane_share layers[MAX_LAYERS];
    /* These are arguments. */
    int64_t width; /* of a warp's or a tile's row */
    int64_t pieces_across, pieces_down, pieces_in_group, groups;
};

/* Whether the stage should first be turned by stage_across. */
bool goes_across(const struct stage *stage);
struct geometry geometry_of(const struct stage *stage, bool across);

enum transfer {
    MOVE_PACKED,  /* whole pixels, in chunks */
    MOVE_FIELDS,  /* each field of each point */
    MOVE_ONCE,    /* each field once, for all of a lane's points */
    MOVE_CONSTANT /* each field once, for a whole batch of rows */
};

enum transfer transfer_of(const struct stage *stage, const struct access *access,
                          struct lane_share share);

static inline const struct term *x_term(const struct stage *stage, const struct access *access)
{
    return &access->terms[stage->rank - 1];
}

/* Dense, or a load that would be if it were not flipped. */
static inline bool is_contiguous(const struct stage *stage, const struct access *access)
{
    const struct term *x = x_term(stage, access);
    return access->dense || (!access->is_store && access->pixel_size > 0 &&
                             x->stride == -access->pixel_size && x->chain.count == 0);
}

static inline enum scalar_type result_type(const struct layer *layer)
{
    return layer->instructions[layer->results[0]].type;
}

#endif
