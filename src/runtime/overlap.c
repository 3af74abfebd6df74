#include "runtime/overlap.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "graph/view.h"
#include "runtime/layout.h"

enum { MAX_MOVES = 2 * WEFT_MAX_RANK + 1, MAX_TRIES = 1 << 20 };

/* Two views share a byte when steps up from the first byte of one and steps down from the last byte
 * of the other can cover the distance between those bytes exactly. */
struct search {
    int count, tries;
    struct move {
        int64_t stride, most;
        uint64_t reach, divisor; /* of this move and all the shorter ones */
    } moves[MAX_MOVES];          /* longest first */
};

static uint64_t common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static void add_move(struct search *search, int64_t stride, int64_t most)
{
    if (!stride || !most)
        return;
    int at = 0;
    while (at < search->count && search->moves[at].stride > stride)
        at++;
    if (at < search->count && search->moves[at].stride == stride) {
        search->moves[at].most += most;
        return;
    }
    for (int i = search->count++; i > at; i--)
        search->moves[i] = search->moves[i - 1];
    search->moves[at] = (struct move){stride, most};
}

static void add_moves(struct search *search, const weft_view *view)
{
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] > 1)
            add_move(search, llabs(view->strides[axis]), view->shape[axis] - 1);
    add_move(search, 1, (int64_t)weft_view_element_size(view) - 1);
}

static bool covers(struct search *search, int at, uint64_t distance)
{
    if (at == search->count)
        return distance == 0;
    const struct move *move = &search->moves[at];
    if (distance > move->reach || distance % move->divisor)
        return false;
    uint64_t stride = (uint64_t)move->stride;
    uint64_t rest = move->reach - stride * (uint64_t)move->most;
    for (int64_t steps = smaller(move->most, (int64_t)(distance / stride));
         steps >= 0 && distance - (uint64_t)steps * stride <= rest; steps--)
        if (++search->tries > MAX_TRIES ||
            covers(search, at + 1, distance - (uint64_t)steps * stride))
            return true;
    return false;
}

/* With b's data `apart` bytes after a's. */
static bool layouts_overlap(const weft_view *a, const weft_view *b, int64_t apart)
{
    int64_t a_low, a_high, b_low, b_high;
    view_extent(a, &a_low, &a_high);
    view_extent(b, &b_low, &b_high);
    if (a_low == a_high || b_low == b_high || apart + b_low >= a_high || apart + b_high <= a_low)
        return false;
    struct search search = {};
    add_moves(&search, a);
    add_moves(&search, b);
    uint64_t reach = 0, divisor = 0;
    for (int at = search.count - 1; at >= 0; at--) {
        struct move *move = &search.moves[at];
        move->reach = reach += (uint64_t)move->stride * (uint64_t)move->most;
        move->divisor = divisor = common_divisor(divisor, (uint64_t)move->stride);
    }
    return covers(&search, 0, (uint64_t)(apart + b_high - 1 - a_low));
}

bool views_overlap(const weft_view *a, const weft_view *b)
{
    return a->data && b->data &&
           layouts_overlap(a, b, (int64_t)((uintptr_t)b->data - (uintptr_t)a->data));
}

/* Two elements differ first on some axis, and there one of them may be taken to be at 0. */
bool view_overlaps_itself(const weft_view *view)
{
    if (view_is_packed(view))
        return false;
    weft_view first = *view, later = *view;
    for (int axis = 0; axis < view->rank; axis++) {
        first.shape[axis] = 1;
        later.shape[axis] = view->shape[axis] - 1;
        if (later.shape[axis] && layouts_overlap(&first, &later, view->strides[axis]))
            return true;
        later.shape[axis] = 1;
    }
    return false;
}

enum aliasing views_aliasing(const weft_view *a, const weft_view *b)
{
    if (a->data && a->data == b->data && weft_view_length(a) && views_coincide(a, b))
        return ALIAS_SAME;
    return views_overlap(a, b) ? ALIAS_OVERLAP : ALIAS_NONE;
}
