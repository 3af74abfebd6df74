/* Whether a kernel needs 64-bit coordinates. */
#include <stdlib.h>

#include "base/sizes.h"
#include "cuda/emit/geometry.h"

/* Otherwise the sum of two, and a tile more, fits in 32 bits. */
bool is_wide(int64_t number)
{
    return llabs(number) >= (INT64_C(1) << 30) - (1 << 20);
}

static bool chain_is_wide(const struct chain *chain, int64_t largest)
{
    for (int i = 0; i < chain->count; i++) {
        const struct link *link = &chain->links[i];
        if (is_wide(largest) || is_wide(link->scale) || is_wide(link->offset) ||
            is_wide(largest * link->scale) || is_wide(link->length) || link->shift > 16)
            return true;
        largest = link->length ? link->length : llabs(largest * link->scale) + llabs(link->offset);
    }
    return false;
}

bool layer_is_wide(const struct stage *stage, const struct layer *layer)
{
    int64_t extents[STAGE_RANK];
    bool wide = false;
    for (int axis = 0; axis < stage->rank; axis++) {
        const struct range *bounds = axis == stage->rank - 1 ? &layer->x : &layer->y;
        extents[axis] = axis < stage->rank - 2 ? stage->sizes[axis]
                                               : larger(llabs(bounds->begin), llabs(bounds->end));
        wide |= is_wide(extents[axis]);
    }
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        wide |= is_wide(access->run.offset) || is_wide(extents[stage->rank - 1] * access->step);
        for (int axis = 0; axis < stage->rank; axis++)
            wide |= is_wide(access->terms[axis].stride) ||
                    chain_is_wide(&access->terms[axis].chain, extents[axis]);
    }
    for (int32_t i = 0; i < layer->sweep_count; i++) {
        const struct sweep *sweep = &layer->sweeps[i];
        wide |= is_wide(sweep->length) ||
                chain_is_wide(&sweep->chain, extents[stage->rank - (sweep->along_x ? 1 : 2)]);
    }
    return wide;
}
