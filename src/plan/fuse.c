/* Gathers sinks of one level and one domain into stages. */
#include <string.h>

#include "base/sizes.h"
#include "plan/draft.h"

enum { MOST_SINKS_TOGETHER = 48, LOOK_AHEAD = 64 };

struct company {
    struct domain domain;
    int32_t count;
    struct sink *sinks[MOST_SINKS_TOGETHER];
};

/* A reduction's body can store a map as it goes. */
static bool join_domains(struct domain *into, const struct domain *other)
{
    if (into->rank != other->rank || into->counters != other->counters ||
        into->bins != other->bins ||
        memcmp(into->sizes, other->sizes, (size_t)into->rank * sizeof into->sizes[0]) != 0)
        return false;
    if (into->kind == STAGE_MAP && other->kind == STAGE_REDUCE)
        *into = *other;
    return (into->kind == other->kind && into->group_rank == other->group_rank) ||
           (into->kind == STAGE_REDUCE && other->kind == STAGE_MAP);
}

static bool fits(struct planner *planner, const struct company *company)
{
    return draft_stage(planner->draft, &company->domain, (const struct sink *const *)company->sinks,
                       company->count) == FITS;
}

static bool try_to_join(struct planner *planner, struct company *company, struct sink *sink)
{
    struct company joined = *company;
    if (joined.count == MOST_SINKS_TOGETHER ||
        !(join_domains(&joined.domain, &sink->domain) ||
          domains_join_in_blocks(&joined.domain, &sink->domain)))
        return false;
    joined.sinks[joined.count++] = sink;
    if (!fits(planner, &joined))
        return false;
    *company = joined;
    return true;
}

/* Where every channel gets the same work, interleaved channels are just a longer row. Leaves that
 * draft, and returns true, if so. */
static bool draft_channels_as_row(struct planner *planner, const struct company *unrolled)
{
    const struct draft *draft = planner->draft;
    int64_t row = draft->domain.sizes[draft->domain.rank - 1];
    struct sink rolled[MOST_SINKS_TOGETHER];
    struct company company = {.count = unrolled->count};
    for (int32_t i = 0; i < company.count; i++) {
        rolled[i] = *unrolled->sinks[i];
        rolled[i].rolled = true;
        sink_choose_domain(planner, &rolled[i]);
        company.sinks[i] = &rolled[i];
        if (i == 0)
            company.domain = rolled[i].domain;
        else if (!join_domains(&company.domain, &rolled[i].domain))
            return false;
    }
    return fits(planner, &company) && !draft->chooses_from_stack && draft_is_flat(draft) &&
           draft->domain.sizes[draft->domain.rank - 1] > row;
}

/* Leaves a draft in the blocks that the last one wished for, and returns true, if they fit. */
static bool draft_in_wished_blocks(struct planner *planner, struct company company)
{
    struct block wished = planner->draft->wished;
    company.domain.sizes[company.domain.rank - 2] /= wished.height;
    company.domain.sizes[company.domain.rank - 1] /= wished.width;
    return fits(planner, &company);
}

static void write_notes(struct planner *planner, const struct company *company,
                        struct stage_notes *notes)
{
    const struct draft *draft = planner->draft;
    const char **names = planner->graph->step_names;
    notes->first_step = INT32_MAX;
    notes->last_step = -1;
    for (int32_t i = 0; i < draft->visit_count; i++) {
        const struct node *node = planned_node(planner, draft->visits[i]);
        if (node->kind >= NODE_MAP && !planner->nodes[draft->visits[i]].cut) {
            notes->first_step = (int32_t)smaller(notes->first_step, node->step);
            notes->last_step = (int32_t)larger(notes->last_step, node->step);
        }
    }
    notes->cuts =
        planner_allocate(planner, &planner->schedule->arena, company->count, sizeof *notes->cuts);
    for (int32_t i = 0; notes->cuts && i < company->count; i++) {
        int32_t step = planned_node(planner, company->sinks[i]->node)->step;
        notes->first_step = (int32_t)smaller(notes->first_step, step);
        notes->last_step = (int32_t)larger(notes->last_step, step);
        node_id kept = planner->buffer_nodes[company->sinks[i]->destination.buffer];
        if (kept != NO_NODE)
            notes->cuts[notes->cut_count++] =
                (struct cut_note){names[step], planner->nodes[kept].cut, step};
    }
    if (notes->cuts) {
        notes->first_name = names[notes->first_step];
        notes->last_name = names[notes->last_step];
    }
}

static void add_stage(struct planner *planner, const struct company *company)
{
    struct schedule *schedule = planner->schedule;
    fits(planner, company);
    const struct draft *draft = planner->draft;
    bool improved = draft->wished.height * draft->wished.width > 1
                        ? draft_in_wished_blocks(planner, *company)
                        : !draft->has_blocks && draft_channels_as_row(planner, company);
    if (!improved)
        fits(planner, company);
    write_notes(planner, company, &schedule->notes[schedule->stage_count]);
    draft_seal(planner->draft, &schedule->stages[schedule->stage_count++]);
}

void sinks_fuse(struct planner *planner, struct sink *sinks, int32_t count)
{
    struct schedule *schedule = planner->schedule;
    schedule->stages = planner_allocate(planner, &schedule->arena, count, sizeof(struct stage));
    schedule->notes = planner_allocate(planner, &schedule->arena, count, sizeof *schedule->notes);
    bool *taken = planner_allocate(planner, &planner->arena, count, sizeof *taken);
    for (int32_t i = 0; i < count && planner->status == WEFT_OK; i++) {
        if (taken[i])
            continue;
        struct company company = {.domain = sinks[i].domain, .count = 1, .sinks = {&sinks[i]}};
        for (int32_t k = i + 1; k < smaller(count, i + LOOK_AHEAD); k++)
            if (!taken[k] && sinks[k].level == sinks[i].level)
                taken[k] = try_to_join(planner, &company, &sinks[k]);
        add_stage(planner, &company);
    }
}
