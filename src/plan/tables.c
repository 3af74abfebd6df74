/* The constant tables of a schedule: literal arrays, and the spans and weights of sweeps. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "plan/planner.h"

static int32_t add_table(struct planner *planner, node_id node, int64_t size)
{
    int32_t buffer = planner_add_buffer(planner, BUFFER_TABLE, node, size);
    planner->buffers[buffer].offset = planner->schedule->tables_size;
    planner->schedule->tables_size += round_up(size, BUFFER_ALIGNMENT);
    return buffer;
}

int32_t table_of_literal(struct planner *planner, node_id id)
{
    const struct node *node = planned_node(planner, id);
    if (planner->nodes[id].table == NO_BUFFER)
        planner->nodes[id].table =
            add_table(planner, id, shape_length(&node->shape) * scalar_size(node->type));
    return planner->nodes[id].table;
}

/* A sweep's spans, item after item. */
struct span_walk {
    const struct sweep_rule *rule;
    const struct weft_batch *batch;
    bool along_width;
    int64_t source_length, length, count;
};

static struct span_walk span_walk_of(const struct planner *planner, const struct node *sweep)
{
    const struct node *source = planned_node(planner, sweep->operands[0]);
    struct span_walk walk = {.rule = node_details(planner->graph, sweep),
                             .along_width = source->shape.roles[sweep->axis] == 'W',
                             .source_length = source->shape.sizes[sweep->axis],
                             .length = sweep->shape.sizes[sweep->axis]};
    if (source->batch >= 0)
        walk.batch = planner->graph->inputs[source->batch].batch;
    walk.count = walk.length * (walk.batch ? walk.batch->count : 1);
    return walk;
}

static int64_t run_at(const struct span_walk *walk, int64_t index, int64_t *start, double *weights)
{
    int64_t source_length = walk->source_length;
    if (walk->batch) {
        const struct batch_item *item = &walk->batch->items[index / walk->length];
        source_length = walk->along_width ? item->width : item->height;
    }
    return walk->rule->run(walk->rule, source_length, walk->length, index % walk->length, start,
                           weights);
}

static bool has_own_weights(const struct span_walk *walk, int64_t index)
{
    return walk->rule->weighted && (index == 0 || !walk->rule->same_weights);
}

/* Where the weights of the next span go, and the size of the table so far. */
struct weight_places {
    int64_t step, group, end;
};

/* With a step, that many neighbouring spans form a group, whose weights lie tap by tap. */
static int64_t place_weights(struct weight_places *places, int64_t index, int64_t count)
{
    if (index % places->step == 0)
        places->group = places->end;
    places->end = larger(places->end, places->group + count * places->step);
    return places->group + index % places->step;
}

void tables_of_sweep(struct planner *planner, node_id id)
{
    struct node_plan *plan = &planner->nodes[id];
    if (plan->table != NO_BUFFER)
        return;
    const struct node *sweep = planned_node(planner, id);
    struct span_walk walk = span_walk_of(planner, sweep);
    struct weight_places packed = {1}, interleaved = {INTERLEAVED_SPANS};
    int64_t longest = 0;
    for (int64_t i = 0; i < walk.count && larger(walk.count, packed.end) <= INT32_MAX; i++) {
        int64_t start;
        int64_t count = run_at(&walk, i, &start, nullptr);
        place_weights(&packed, i, has_own_weights(&walk, i) ? count : 0);
        place_weights(&interleaved, i, count);
        longest = larger(longest, count);
    }
    bool interleaves = walk.along_width && has_own_weights(&walk, 1) &&
                       longest <= LONGEST_INTERLEAVED && interleaved.end <= INT32_MAX;
    int64_t weights = interleaves ? interleaved.end : packed.end;
    if (larger(walk.count, larger(weights, longest)) > INT32_MAX) {
        planner->status =
            fail(planner->error, WEFT_OVER_LIMIT,
                 "step %d (%s): needs more than 2^31 positions or weights along one axis",
                 sweep->step + 1, planner->graph->step_names[sweep->step]);
        return;
    }
    plan->longest = (int32_t)longest;
    plan->weight_step = interleaves ? INTERLEAVED_SPANS : 1;
    plan->table = add_table(planner, id, walk.count * (int64_t)sizeof(struct span));
    plan->weights = add_table(planner, id, weights * scalar_size(sweep->type));
}

static void fill_sweep(struct planner *planner, node_id id)
{
    const struct node *sweep = planned_node(planner, id);
    const struct node_plan *plan = &planner->nodes[id];
    struct span *spans = (void *)(planner->schedule->tables + planner->buffers[plan->table].offset);
    void *weights = planner->schedule->tables + planner->buffers[plan->weights].offset;
    double *exact = planner_allocate(planner, &planner->arena, plan->longest, sizeof *exact);
    struct span_walk walk = span_walk_of(planner, sweep);
    bool coarse = takes_coarse_weights(planned_node(planner, sweep->operands[0])->type);
    struct weight_places places = {plan->weight_step};
    for (int64_t i = 0; exact && i < walk.count; i++) {
        bool own = has_own_weights(&walk, i);
        spans[i].count = (int32_t)run_at(&walk, i, &spans[i].start, own ? exact : nullptr);
        spans[i].weights = own ? (uint32_t)place_weights(&places, i, spans[i].count) : 0;
        for (int32_t k = 0; own && k < spans[i].count; k++) {
            int64_t at = spans[i].weights + k * places.step;
            if (sweep->type == SCALAR_f32)
                ((float *)weights)[at] = coarse && fabs(exact[k]) < 0x1p-96 ? 0 : (float)exact[k];
            else
                ((double *)weights)[at] = exact[k];
        }
    }
}

void tables_fill(struct planner *planner)
{
    struct schedule *schedule = planner->schedule;
    char *memory = planner_allocate(planner, &schedule->arena,
                                    schedule->tables_size + BUFFER_ALIGNMENT, sizeof *memory);
    if (!memory)
        return;
    schedule->tables = memory + -(uintptr_t)memory % BUFFER_ALIGNMENT;
    for (node_id id = 0; id < planner->graph->node_count; id++) {
        const struct node *node = planned_node(planner, id);
        if (planner->nodes[id].table == NO_BUFFER)
            continue;
        const struct buffer *buffer = &planner->buffers[planner->nodes[id].table];
        if (node->kind == NODE_SWEEP)
            fill_sweep(planner, id);
        else
            memcpy(schedule->tables + buffer->offset, node_details(planner->graph, node),
                   (size_t)buffer->size);
    }
}
