/* How a lane moves the pixels of an access. */
#ifndef WEFT_CUDA_EMIT_TRANSFER_H
#define WEFT_CUDA_EMIT_TRANSFER_H

#include "plan/stage.h"

/* What a lane takes of a layer. */
struct lane_share {
    int points;     /* at once */
    int batch;      /* rows in flight */
    bool scattered; /* its points are not neighbours */
    bool turns;     /* its turned loads go through shared memory */
};

enum transfer {
    MOVE_PACKED,  /* whole pixels, in chunks */
    MOVE_FIELDS,  /* each field of each point */
    MOVE_TURNED,  /* whole pixels, through a tile in shared memory */
    MOVE_ONCE,    /* each field once, for all of a lane's points */
    MOVE_CONSTANT /* each field once, for a whole batch of rows */
};

enum transfer transfer_of(const struct stage *stage, const struct access *access,
                          struct lane_share share);

static inline const struct term *x_term(const struct stage *stage, const struct access *access)
{
    return &access->terms[stage->rank - 1];
}

/* A load whose pixels are neighbours along y, and not along x. */
bool is_turned(const struct stage *stage, const struct access *access);

/* Dense, or a load that would be if it were not flipped. */
static inline bool is_contiguous(const struct stage *stage, const struct access *access)
{
    const struct term *x = x_term(stage, access);
    return access->dense || (!access->is_store && access->pixel_size > 0 &&
                             x->stride == -access->pixel_size && x->chain.count == 0);
}

#endif
