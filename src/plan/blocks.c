/* A point of a map's stage may stand for a small block of a sink's elements. Planes of different
 * resolutions then share one stage, and patterns that repeat need no tests. */
#include <string.h>

#include "base/sizes.h"
#include "plan/draft.h"

struct block block_of(const struct domain *stage, const struct sink *sink)
{
    int32_t x = stage->rank - 1;
    return (struct block){sink->domain.sizes[x - 1] / stage->sizes[x - 1],
                          sink->domain.sizes[x] / stage->sizes[x]};
}

bool domains_join_in_blocks(struct domain *into, const struct domain *other)
{
    int32_t y = into->rank - 2;
    if (into->kind != STAGE_MAP || other->kind != STAGE_MAP || into->rank != other->rank ||
        memcmp(into->sizes, other->sizes, (size_t)y * sizeof *into->sizes) != 0)
        return false;
    for (int32_t axis = y; axis < into->rank; axis++) {
        int64_t coarse = smaller(into->sizes[axis], other->sizes[axis]);
        if (larger(into->sizes[axis], other->sizes[axis]) % coarse != 0)
            return false;
        into->sizes[axis] = coarse;
    }
    return true;
}

void draft_wish_for_block(struct draft *draft, int32_t axis, int64_t size)
{
    int32_t x = draft->domain.rank - 1;
    int64_t *wished = axis == x ? &draft->wished.width : &draft->wished.height;
    if (axis >= x - 1 && draft->domain.sizes[axis] % size == 0)
        *wished = larger(*wished, size);
}

void coordinate_drop_idle_border(const struct draft *draft, struct coordinate *coordinate)
{
    struct link link = coordinate->chain.links[0];
    if (coordinate->chain.count != 1 || link.border == BORDER_NONE ||
        link.scale < (draft->has_blocks ? 1 : 2) || link.offset < 0)
        return;
    int64_t last = (draft->domain.sizes[coordinate->axis] - 1) * link.scale + link.offset;
    if (last >> link.shift >= link.length)
        return;
    coordinate->chain = (struct chain){};
    link.border = BORDER_NONE;
    coordinate_follow(coordinate, link);
}
