/* Finds what must reach memory: the outputs, and the cuts that their drafts ask for. */
#include <stdlib.h>

#include "base/error.h"
#include "base/sizes.h"
#include "plan/draft.h"

static int compare_ids(const void *a, const void *b)
{
    return *(const node_id *)a - *(const node_id *)b;
}

/* How good a place this is to halve a draft; 0 where it is none. A step's result is best, since it
 * is usually narrower than the values within the step. */
static int merit_as_cut(const struct planner *planner, const struct sink *sink, node_id id)
{
    const struct node *node = planned_node(planner, id);
    if (id == sink->node || node->kind < NODE_MAP || node->batch >= 0 || planner->nodes[id].cut)
        return 0;
    if (node->kind == NODE_INDEX || node->kind == NODE_STACK)
        return 1;
    return id + 1 < planner->graph->node_count && node[1].step == node->step ? 2 : 3;
}

/* The node nearest the middle of those that the draft reached, or NO_NODE. */
static node_id middle_of_draft(struct planner *planner, const struct sink *sink)
{
    struct draft *draft = planner->draft;
    qsort(draft->visits, (size_t)draft->visit_count, sizeof(node_id), compare_ids);
    node_id best = NO_NODE;
    int best_score = 0;
    for (int32_t i = 0; i < draft->visit_count; i++) {
        int merit = merit_as_cut(planner, sink, draft->visits[i]);
        int score =
            merit * (draft->visit_count / 8 + 1) + MAX_VISITS - abs(i - draft->visit_count / 2);
        if (merit > 0 && score > best_score) {
            best = draft->visits[i];
            best_score = score;
        }
    }
    return best;
}

static int32_t body_axis_of(const struct planner *planner, const struct sink *sink,
                            int32_t domain_axis)
{
    for (int32_t axis = 0; axis < sink_body_shape(planner, sink)->rank; axis++)
        if (sink->domain_axis[axis] == domain_axis)
            return axis;
    return NO_AXIS;
}

/* What a draft found out may not hold once a cut hides the nodes that it came from. */
static void forget_findings(struct sink *sink)
{
    sink->total = NO_NODE;
    sink->y_axis = sink->x_axis = NO_AXIS;
}

static void cut_or_give_up(struct planner *planner, struct sink *sink, node_id id,
                           const char *reason)
{
    if (id != NO_NODE && id != sink->node && !planner->nodes[id].cut) {
        planner_cut(planner, id, reason);
        forget_findings(sink);
    } else if (!sink->rolled) {
        sink->rolled = true;
        forget_findings(sink);
    } else {
        int32_t step = planned_node(planner, sink->node)->step;
        planner->status = fail(planner->error, WEFT_OVER_LIMIT,
                               "step %d (%s): too many steps lie between a batch of mixed sizes "
                               "and its resize; move some of them after it",
                               step + 1, planner->graph->step_names[step]);
    }
}

/* Drafts the sink, following each verdict, until it fits. */
static void settle(struct planner *planner, struct sink *sink)
{
    struct draft *draft = planner->draft;
    const struct sink *alone = sink;
    forget_findings(sink);
    while (planner->status == WEFT_OK) {
        sink_choose_domain(planner, sink);
        switch (draft_stage(draft, &sink->domain, &alone, 1)) {
        case FITS:
            return;
        case NEEDS_TOTAL:
            forget_findings(sink);
            sink->total = draft->culprit;
            break;
        case NEEDS_AXES:
            sink->y_axis = body_axis_of(planner, sink, draft->wanted_y);
            sink->x_axis = body_axis_of(planner, sink, draft->wanted_x);
            break;
        case NEEDS_CUT:
            cut_or_give_up(planner, sink, draft->culprit, draft->reason);
            break;
        case TOO_LARGE:
            cut_or_give_up(planner, sink, middle_of_draft(planner, sink),
                           "the stage would be too large for one kernel");
            break;
        }
    }
}

struct found {
    struct sink *sinks;
    int32_t count;
    node_id *temporaries; /* for each sink, the cut node that it fills, or NO_NODE */
};

static void add_sink(const struct planner *planner, struct found *found, struct sink sink,
                     node_id temporary)
{
    const struct node *node = planned_node(planner, sink.node);
    if (shape_length(&node->shape) == 0)
        return;
    /* Packed memory takes any shape, so a last reshape costs nothing. */
    while (node->kind == NODE_RESHAPE && !sink.copied &&
           placement_is_packed(&sink.destination, &node->shape) &&
           planned_node(planner, node->operands[0])->kind != NODE_SCATTER) {
        sink.node = node->operands[0];
        node = planned_node(planner, sink.node);
        sink.destination = placement_reshaped(&sink.destination, &node->shape);
    }
    found->temporaries[found->count] = temporary;
    found->sinks[found->count++] = sink;
}

static void add_outputs(struct planner *planner, struct found *found, const bool *copied)
{
    for (int32_t i = 0; i < planner->request->output_count; i++) {
        const struct output *output = &planner->request->outputs[i];
        for (int32_t k = 0; k < output->leaf_count; k++) {
            struct sink sink = {.node = output->leaves[k].node, .copied = copied[i]};
            sink.destination = placement_of_view(planner->graph->input_count + i, &output->view,
                                                 output->leaves[k].offset);
            sink.destination.leaf_count = output->leaf_count;
            if (copied[i])
                planner_cut(
                    planner, sink.node,
                    "the output overlaps an input that is still needed, so it is copied last");
            add_sink(planner, found, sink, NO_NODE);
        }
    }
}

/* Queues the temporaries that the last draft loads, and gives the level after theirs. */
static int32_t follow_temporaries(struct planner *planner, struct found *found)
{
    int32_t level = 0;
    for (int32_t i = 0; i < planner->draft->layer_count; i++) {
        const struct layer *layer = &planner->draft->layers[i].layer;
        for (int32_t k = 0; k < layer->access_count; k++) {
            int32_t buffer = layer->accesses[k].buffer;
            if (buffer == NO_BUFFER || layer->accesses[k].is_store ||
                planner->buffers[buffer].kind != BUFFER_TEMPORARY)
                continue;
            node_id id = planner->buffer_nodes[buffer];
            const struct node *node = planned_node(planner, id);
            struct sink sink = {.node = id};
            sink.destination = placement_packed(buffer, &node->shape, scalar_size(node->type));
            if (!planner->nodes[id].queued)
                add_sink(planner, found, sink, id);
            planner->nodes[id].queued = true;
            level = (int32_t)larger(level, planner->nodes[id].level + 1);
        }
    }
    return level;
}

static void find_cuts(struct planner *planner, struct found *found, const bool *copied)
{
    /* A new cut changes drafts that had fused its node, so go round until none is made. */
    for (int32_t cuts = -1; cuts != planner->cut_count && planner->status == WEFT_OK;) {
        cuts = planner->cut_count;
        found->count = 0;
        for (node_id id = 0; id < planner->graph->node_count; id++)
            planner->nodes[id].queued = false;
        add_outputs(planner, found, copied);
        for (int32_t i = 0; i < found->count && planner->status == WEFT_OK; i++) {
            settle(planner, &found->sinks[i]);
            if (planner->status == WEFT_OK)
                follow_temporaries(planner, found);
        }
    }
}

static int compare_levels(const void *left, const void *right)
{
    const struct sink *a = left;
    const struct sink *b = right;
    if (a->level != b->level)
        return a->level < b->level ? -1 : 1;
    if (a->destination.buffer != b->destination.buffer)
        return a->destination.buffer - b->destination.buffer;
    return (int)(a->destination.offset - b->destination.offset);
}

/* A sink's level is one more than that of any temporary that it loads. */
static void find_levels(struct planner *planner, struct found *found)
{
    int32_t *sink_of =
        planner_allocate(planner, &planner->arena, planner->graph->node_count, sizeof *sink_of);
    if (!sink_of)
        return;
    for (int32_t i = 0; i < found->count; i++)
        if (found->temporaries[i] != NO_NODE)
            sink_of[found->temporaries[i]] = i;
    for (node_id id = 0; id < planner->graph->node_count; id++) {
        if (planner->nodes[id].queued) {
            settle(planner, &found->sinks[sink_of[id]]);
            planner->nodes[id].level = follow_temporaries(planner, found);
            found->sinks[sink_of[id]].level = planner->nodes[id].level;
        }
    }
    for (int32_t i = 0; i < found->count && found->temporaries[i] == NO_NODE; i++) {
        settle(planner, &found->sinks[i]);
        found->sinks[i].level =
            found->sinks[i].copied ? INT32_MAX : follow_temporaries(planner, found);
    }
}

struct sink *sinks_find(struct planner *planner, const bool *copied, int32_t *count)
{
    int64_t room = planner->graph->node_count;
    for (int32_t i = 0; i < planner->request->output_count; i++)
        room += planner->request->outputs[i].leaf_count;
    struct found found = {
        .sinks = planner_allocate(planner, &planner->arena, room, sizeof *found.sinks),
        .temporaries = planner_allocate(planner, &planner->arena, room, sizeof(node_id))};
    if (!found.sinks || !found.temporaries)
        return nullptr;
    find_cuts(planner, &found, copied);
    if (planner->status == WEFT_OK && planner->cut_count > 0)
        find_levels(planner, &found);
    qsort(found.sinks, (size_t)found.count, sizeof *found.sinks, compare_levels);
    *count = found.count;
    return planner->status == WEFT_OK ? found.sinks : nullptr;
}
