/* Gathers: the table stays where it lies in memory, and its index is a value of the layer. */
#include <stdlib.h>

#include "graph/shape.h"
#include "plan/draft.h"

/* False if the index change is more than a change of strides. */
static bool follow_index(const struct graph *graph, const struct node *node,
                         struct placement *placement)
{
    const struct axis_index *indices = node_details(graph, node);
    struct placement source = *placement;
    memset(placement->strides, 0, sizeof placement->strides);
    for (int axis = 0; axis < graph->nodes[node->operands[0]].shape.rank; axis++) {
        const struct axis_index *index = &indices[axis];
        if (index->shift != 0 || index->border != BORDER_NONE)
            return false;
        placement->offset += index->offset * source.strides[axis];
        if (index->from != NO_AXIS)
            placement->strides[index->from] = index->scale * source.strides[axis];
    }
    return true;
}

/* False unless the node is in memory, or is a strided view of one that is. */
static bool find_table(struct planner *planner, node_id id, int depth, struct placement *placement)
{
    const struct node *node = planned_node(planner, id);
    if (find_in_memory(planner, id, true, placement))
        return true;
    if ((node->kind != NODE_INDEX && node->kind != NODE_RESHAPE) || depth == MAX_DEPTH ||
        !find_table(planner, node->operands[0], depth + 1, placement))
        return false;
    if (node->kind == NODE_INDEX)
        return follow_index(planner->graph, node, placement);
    bool packed = placement_is_packed(placement, &planned_node(planner, node->operands[0])->shape);
    *placement = placement_reshaped(placement, &node->shape);
    return packed;
}

static int32_t find_or_add_table(struct draft *draft, struct layer *layer,
                                 const struct access *wanted)
{
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *other = &layer->accesses[i];
        if (other->buffer == wanted->buffer && other->offset == wanted->offset &&
            other->table.length == wanted->table.length &&
            other->table.stride == wanted->table.stride &&
            other->fields[0].type == wanted->fields[0].type)
            return i;
    }
    if (!draft_has_room(draft, layer->access_count, MAX_ACCESSES))
        return 0;
    layer->accesses[layer->access_count] = *wanted;
    return layer->access_count++;
}

/* Where the point's own table starts. If that is the same everywhere, as for an unrolled channel,
 * this moves the access there and gives -1. */
static int32_t lower_table_start(struct draft *draft, struct context context,
                                 const struct node *node, const struct placement *table,
                                 struct access *access)
{
    const struct mapping *mapping = &draft->mappings[context.mapping];
    int64_t steps[WEFT_MAX_RANK] = {}, reach = 0;
    for (int axis = 0, leading = 0; axis < node->shape.rank; axis++) {
        if (!(node->axes & axis_bit(axis)))
            continue;
        int64_t stride = table->strides[leading++];
        if (mapping->of[axis].axis == NO_AXIS)
            access->offset += mapping->of[axis].fixed * stride;
        else
            steps[axis] = stride;
        reach += llabs(steps[axis]) * (node->shape.sizes[axis] - 1);
    }
    return reach == 0 ? -1 : lower_position(draft, context, SCALAR_i64, &node->shape, steps);
}

int32_t lower_gather(struct draft *draft, struct context context, node_id id)
{
    const struct node *node = planned_node(draft->planner, id);
    const struct shape *shape = &planned_node(draft->planner, node->operands[1])->shape;
    struct placement table;
    if (!find_table(draft->planner, node->operands[1], 0, &table)) {
        context.barrier = node->operands[1];
        return draft_block(draft, context, id, "a table must be complete before it is read");
    }
    struct access access = {
        .buffer = table.buffer,
        .offset = table.offset,
        .table = {table.strides[shape->rank - 1], shape->sizes[shape->rank - 1]},
        .field_count = 1,
        .fields = {{node->type}}};
    struct instruction gather = instruction_of(DO_GATHER, node->type);
    gather.operands[0] = lower(draft, context, node->operands[0]);
    gather.operands[1] = lower_table_start(draft, context, node, &table, &access);
    gather.source = find_or_add_table(draft, &draft->layers[context.layer].layer, &access);
    return draft_emit(draft, context.layer, &gather);
}
