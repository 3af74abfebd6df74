#include "plan/planner.h"

#include <stdlib.h>

#include "base/error.h"
#include "plan/draft.h"

void *planner_allocate(struct planner *planner, struct arena *arena, int64_t count, size_t size)
{
    void *memory = arena_allocate(arena, (size_t)count, size);
    if (!memory)
        planner->status = fail_no_memory(planner->error);
    return memory;
}

static void add_view_buffer(struct planner *planner, enum buffer_kind kind, int32_t index,
                            const weft_view *view)
{
    int64_t size = weft_view_length(view) * (int64_t)weft_view_element_size(view);
    planner->buffers[planner_add_buffer(planner, kind, NO_NODE, size)].index = index;
}

bool planner_start(struct planner *planner, const struct request *request,
                   struct schedule *schedule, weft_error *error)
{
    const struct graph *graph = request->graph;
    *planner =
        (struct planner){.graph = graph, .request = request, .schedule = schedule, .error = error};
    /* A node has at most a temporary and two tables. */
    int64_t buffers = graph->input_count + request->output_count + 3 * (int64_t)graph->node_count;
    struct arena *arena = &planner->arena;
    planner->nodes = planner_allocate(planner, arena, graph->node_count, sizeof *planner->nodes);
    planner->buffers = planner_allocate(planner, arena, buffers, sizeof *planner->buffers);
    planner->buffer_nodes = planner_allocate(planner, arena, buffers, sizeof(node_id));
    planner->draft = draft_create(planner);
    if (!planner->draft)
        planner->status = fail_no_memory(error);
    if (planner->status != WEFT_OK)
        return false;

    for (node_id id = 0; id < graph->node_count; id++)
        planner->nodes[id] =
            (struct node_plan){.temporary = NO_BUFFER, .table = NO_BUFFER, .weights = NO_BUFFER};
    for (int32_t i = 0; i < graph->input_count; i++)
        add_view_buffer(planner, BUFFER_INPUT, i, &graph->inputs[i]);
    for (int32_t i = 0; i < request->output_count; i++)
        add_view_buffer(planner, BUFFER_OUTPUT, i, &request->outputs[i].view);
    return true;
}

void planner_end(struct planner *planner)
{
    free(planner->draft);
    arena_free(&planner->arena);
}

int32_t planner_add_buffer(struct planner *planner, enum buffer_kind kind, node_id node,
                           int64_t size)
{
    planner->buffers[planner->buffer_count] = (struct buffer){.kind = kind, .size = size};
    planner->buffer_nodes[planner->buffer_count] = node;
    return planner->buffer_count++;
}

void planner_cut(struct planner *planner, node_id id, const char *reason)
{
    const int64_t largest_temporary = INT64_C(1) << 48;
    if (planner->nodes[id].cut)
        return;
    const struct node *node = planned_node(planner, id);
    int64_t length = shape_length(&node->shape);
    if (length > largest_temporary / scalar_size(node->type)) {
        planner->status =
            fail(planner->error, WEFT_NO_MEMORY,
                 "step %d (%s) must be stored, and its %lld elements cannot be", node->step + 1,
                 planner->graph->step_names[node->step], (long long)length);
        length = 0;
    }
    planner->nodes[id].cut = reason;
    planner->nodes[id].temporary =
        planner_add_buffer(planner, BUFFER_TEMPORARY, id, length * scalar_size(node->type));
    planner->cut_count++;
}

struct placement placement_reshaped(const struct placement *placement, const struct shape *shape)
{
    struct placement reshaped = *placement;
    int64_t stride = placement->element_size;
    for (int axis = (int)shape->rank - 1; axis >= 0; axis--) {
        reshaped.strides[axis] = stride;
        stride *= shape->sizes[axis];
    }
    return reshaped;
}

struct placement placement_packed(int32_t buffer, const struct shape *shape, int64_t element_size)
{
    struct placement placement = {.buffer = buffer, .leaf_count = 1, .element_size = element_size};
    return placement_reshaped(&placement, shape);
}

struct placement placement_of_view(int32_t buffer, const weft_view *view, int64_t offset)
{
    struct placement placement = {.buffer = buffer,
                                  .offset = offset,
                                  .element_size = (int64_t)weft_view_element_size(view),
                                  .mixed = view->batch != nullptr};
    for (int axis = 0; axis < view->rank; axis++)
        placement.strides[axis] = view->strides[axis];
    return placement;
}

bool placement_is_packed(const struct placement *placement, const struct shape *shape)
{
    struct placement packed = placement_reshaped(placement, shape);
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->sizes[axis] > 1 && placement->strides[axis] != packed.strides[axis])
            return false;
    return !placement->mixed;
}
