/* Neighbours in place without a second copy. Within an ordered span, loads come before stores; the
 * one neighbour that lies in another span is saved beforehand, and chosen in place of the load. */
#include <stdlib.h>
#include <string.h>

#include "plan/planner.h"

enum { NODES_AN_EDGE = 10, SPAN_SHIFT = 8 };
static_assert(ORDERED_SPAN == 1 << SPAN_SHIFT, "a span's index is a shift of a point's");

static bool is_neighbour(const struct graph *graph, const struct node *node)
{
    if (node->kind != NODE_INDEX)
        return false;
    const struct shape *source = &graph->nodes[node->operands[0]].shape;
    const struct axis_index *index = node_details(graph, node);
    return node->shape.rank == 1 && source->rank == 1 && source->sizes[0] == node->shape.sizes[0] &&
           index->from == 0 && index->scale == 1 && index->shift == 0 &&
           llabs(index->offset) == 1 && index->border != BORDER_WRAP &&
           index->border != BORDER_MIRROR;
}

/* How many there are; 0 if anything else moves elements, since its loads could pass for theirs. */
static int32_t count_neighbours(const struct graph *graph)
{
    int32_t count = 0;
    for (node_id id = 0; id < graph->node_count; id++) {
        const struct node *node = &graph->nodes[id];
        bool moves =
            node->kind == NODE_INDEX && shape_length(&graph->nodes[node->operands[0]].shape) > 1;
        if (is_neighbour(graph, node))
            count++;
        else if (moves || node->kind == NODE_STACK)
            return 0;
    }
    return count;
}

static node_id append(struct graph *graph, struct node node, const void *details, size_t size)
{
    if (details) {
        node.details = graph->details_size;
        memcpy(graph->details + node.details, details, size);
        graph->details_size += (int64_t)size;
    }
    graph->nodes[graph->node_count] = node;
    return graph->node_count++;
}

/* A node with the shape and step of `model`. */
static struct node like(const struct node *model, enum node_kind kind, enum scalar_type type)
{
    return (struct node){.kind = kind,
                         .type = type,
                         .operands = {NO_NODE, NO_NODE, NO_NODE},
                         .batch = -1,
                         .step = model->step,
                         .shape = model->shape};
}

static node_id append_map(struct graph *graph, struct node node, enum primitive primitive,
                          const node_id operands[3])
{
    node.kind = NODE_MAP;
    node.primitive = primitive;
    memcpy(node.operands, operands, sizeof node.operands);
    return append(graph, node, nullptr, 0);
}

static node_id append_is_edge(struct graph *graph, const struct node *neighbour, bool leftward)
{
    const int64_t step = 1;
    struct node low = like(neighbour, NODE_WRAP, SCALAR_u8);
    low.operands[0] = append(graph, like(neighbour, NODE_POSITION, SCALAR_i64), &step, sizeof step);
    struct node edge = like(neighbour, NODE_LITERAL, SCALAR_u8);
    edge.literal.as_u8 = leftward ? 0 : ORDERED_SPAN - 1;
    node_id operands[3] = {append(graph, low, nullptr, 0), NO_NODE, NO_NODE};
    operands[1] = append(graph, edge, nullptr, 0);
    return append_map(graph, like(neighbour, NODE_MAP, SCALAR_u8), PRIMITIVE_equal, operands);
}

static node_id append_guarded(struct saved_edges *edges, const struct node *neighbour)
{
    struct graph *graph = &edges->graph;
    bool leftward = ((const struct axis_index *)node_details(graph, neighbour))->offset < 0;
    struct node saved = *neighbour;
    saved.shape.sizes[0] = (neighbour->shape.sizes[0] + ORDERED_SPAN - 1) >> SPAN_SHIFT;
    struct axis_index beside_span = {
        .scale = ORDERED_SPAN, .offset = leftward ? -1 : ORDERED_SPAN, .border = BORDER_REPLICATE};
    struct node spread = *neighbour;
    spread.operands[0] = append(graph, saved, &beside_span, sizeof beside_span);
    edges->saved[edges->saved_count++] = spread.operands[0];

    struct axis_index own_span = {.scale = 1, .shift = SPAN_SHIFT};
    node_id operands[3] = {append_is_edge(graph, neighbour, leftward)};
    operands[1] = append(graph, spread, &own_span, sizeof own_span);
    operands[2] = append(graph, *neighbour, nullptr, 0);
    return append_map(graph, like(neighbour, NODE_MAP, neighbour->type), PRIMITIVE_select,
                      operands);
}

static bool rename_outputs(struct planner *planner, struct arena *arena, struct request *request,
                           const node_id *renamed)
{
    struct output *outputs =
        planner_allocate(planner, arena, request->output_count, sizeof *outputs);
    for (int32_t i = 0; outputs && i < request->output_count; i++) {
        outputs[i] = request->outputs[i];
        struct leaf *leaves =
            planner_allocate(planner, arena, outputs[i].leaf_count, sizeof *leaves);
        for (int32_t k = 0; leaves && k < outputs[i].leaf_count; k++)
            leaves[k] =
                (struct leaf){renamed[outputs[i].leaves[k].node], outputs[i].leaves[k].offset};
        outputs[i].leaves = leaves;
    }
    request->outputs = outputs;
    return planner->status == WEFT_OK;
}

bool edges_rewrite(struct planner *planner, struct arena *arena, struct saved_edges *edges)
{
    const struct graph *old = planner->graph;
    int64_t count = count_neighbours(old);
    if (count == 0)
        return false;
    *edges = (struct saved_edges){.request = *planner->request, .graph = *old};
    struct graph *graph = &edges->graph;
    edges->request.graph = graph;
    graph->node_count = 0;
    graph->details_size = (old->details_size + 7) & ~INT64_C(7);
    graph->nodes = planner_allocate(planner, arena, old->node_count + count * NODES_AN_EDGE,
                                    sizeof *graph->nodes);
    graph->details = planner_allocate(
        planner, arena, graph->details_size + count * 3 * (int64_t)sizeof(struct axis_index), 1);
    edges->saved = planner_allocate(planner, arena, count, sizeof *edges->saved);
    node_id *renamed = planner_allocate(planner, arena, old->node_count, sizeof *renamed);
    if (!graph->nodes || !graph->details || !edges->saved || !renamed)
        return false;

    memcpy(graph->details, old->details, (size_t)old->details_size);
    for (node_id id = 0; id < old->node_count; id++) {
        struct node node = old->nodes[id];
        for (int i = 0; i < 3 && node.operands[i] != NO_NODE; i++)
            node.operands[i] = renamed[node.operands[i]];
        renamed[id] = is_neighbour(old, &old->nodes[id]) ? append_guarded(edges, &node)
                                                         : append(graph, node, nullptr, 0);
    }
    return rename_outputs(planner, arena, &edges->request, renamed);
}
