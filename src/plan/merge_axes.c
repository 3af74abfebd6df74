/* Long rows are what make both back ends fast, so a packed image becomes one row. */
#include <string.h>

#include "plan/draft.h"

static bool walks_as_one(const struct access *access, int outer, const struct domain *domain)
{
    const struct term *terms = &access->terms[outer];
    int64_t inner_size = domain->sizes[outer + 1];
    if (access->step && outer + 2 == domain->rank) {
        /* What a cluster skips is read too, and at the end of a row that may be padding. */
        if (access->columns < access->step)
            return false;
        inner_size *= access->step;
    }
    return terms[0].chain.count == 0 && terms[1].chain.count == 0 &&
           terms[0].stride == terms[1].stride * inner_size;
}

/* A histogram's finish has its bins for x, and no other axis beyond the groups'. */
static bool runs_over_bins(const struct draft *draft, int32_t layer)
{
    return draft->domain.kind == STAGE_HISTOGRAM && layer == FINISH;
}

static bool may_drop(const struct draft *draft, int axis)
{
    if (draft->domain.sizes[axis] == 1)
        return true;
    if (axis + 1 == draft->domain.group_rank)
        return false;
    for (int32_t i = 0; i < draft->layer_count; i++) {
        const struct layer *layer = &draft->layers[i].layer;
        if (runs_over_bins(draft, i) && axis >= draft->domain.group_rank)
            continue;
        for (int32_t k = 0; k < layer->access_count; k++)
            if (!walks_as_one(&layer->accesses[k], axis, &draft->domain))
                return false;
    }
    return true;
}

/* Moves the terms from `from` on, so that they start at `to`. */
static void move_terms(struct access *access, int from, int to, int rank)
{
    struct term *terms = access->terms;
    bool unused = false;
    if (to < from)
        access->offset += chain_follow(&terms[to].chain, 0, &unused) * terms[to].stride;
    memmove(&terms[to], &terms[from], (size_t)(rank - from) * sizeof *terms);
    terms[to < from ? rank - 1 : from] = (struct term){};
}

static void move_axes(struct draft *draft, int from, int to)
{
    struct domain *domain = &draft->domain;
    for (int32_t i = 0; i < draft->layer_count; i++) {
        const struct layer *layer = &draft->layers[i].layer;
        for (int32_t k = 0; k < layer->access_count; k++)
            move_terms(&layer->accesses[k], from, to, domain->rank);
    }
    memmove(&domain->sizes[to], &domain->sizes[from],
            (size_t)(domain->rank - from) * sizeof domain->sizes[0]);
    domain->rank += to - from;
}

void draft_merge_axes(struct draft *draft)
{
    struct domain *domain = &draft->domain;
    if (!draft_is_flat(draft))
        return;
    for (int axis = domain->rank - 2; axis >= 0; axis--) {
        if (!may_drop(draft, axis))
            continue;
        domain->sizes[axis + 1] *= domain->sizes[axis];
        move_axes(draft, axis + 1, axis);
        domain->group_rank -= axis < domain->group_rank;
    }
    if (domain->rank - domain->group_rank < 2) {
        move_axes(draft, domain->group_rank, domain->group_rank + 1);
        domain->sizes[domain->group_rank] = 1;
    }
    for (int32_t i = 0; i < draft->layer_count; i++) {
        draft->layers[i].layer.y.end = domain->sizes[domain->rank - 2];
        if (!runs_over_bins(draft, i))
            draft->layers[i].layer.x.end = domain->sizes[domain->rank - 1];
    }
}
