#include "cuda/emit/transfer.h"

#include <stdlib.h>

static bool only_clamps(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        if (chain->links[i].scale != 1 ||
            (chain->links[i].border > BORDER_REPLICATE && chain->links[i].border != BORDER_UNUSED))
            return false;
    return true;
}

static bool is_constant(const struct stage *stage, const struct access *access)
{
    for (int axis = 0; axis < stage->rank; axis++)
        if (access->terms[axis].stride != 0)
            return false;
    return !access->item.mixed;
}

bool is_turned(const struct stage *stage, const struct access *access)
{
    const struct term *x = x_term(stage, access), *y = x - 1;
    return !access->is_store && !access->item.mixed && access->pixel_size > 0 &&
           x->chain.count == 0 && y->chain.count == 0 && llabs(y->stride) == access->pixel_size &&
           llabs(x->stride) > access->pixel_size;
}

enum transfer transfer_of(const struct stage *stage, const struct access *access,
                          struct lane_share share)
{
    const struct term *x = x_term(stage, access);
    int points = share.points;
    int64_t shift = access->run.shift;
    if (access->step)
        return MOVE_PACKED;
    if (x->stride == 0 && access->is_store)
        return MOVE_FIELDS;
    if (x->stride == 0)
        return is_constant(stage, access) ? MOVE_CONSTANT : MOVE_ONCE;
    if (share.turns && is_turned(stage, access))
        return MOVE_TURNED;
    if (share.scattered)
        return MOVE_FIELDS;
    if (shift > 0 && only_clamps(&x->chain) && points <= INT64_C(1) << shift &&
        access->run.offset % points == 0)
        return MOVE_ONCE;
    if (x->chain.count > 0 && access->run.begin == access->run.end)
        return MOVE_FIELDS;
    if (!is_contiguous(stage, access) || shift > 1 ||
        (shift == 1 && (points == 1 || !only_clamps(&x->chain))))
        return MOVE_FIELDS;
    int bytes = (points >> shift) * access->pixel_size;
    return (access->is_store || !access->dense ? bytes % 4 == 0 : bytes >= 4) ? MOVE_PACKED
                                                                              : MOVE_FIELDS;
}
