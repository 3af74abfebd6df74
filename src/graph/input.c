/* Where values begin: views, and arrays copied from the host. */
#include <string.h>

#include "graph/nodes.h"
#include "graph/types.h"
#include "graph/view.h"

/* In memory, any byte but 0 is true. */
static node_id stored_leaf(weft_pipeline *pipeline, weft_type type, node_id stored)
{
    return type == WEFT_BOOL ? node_nonzero(pipeline, stored) : stored;
}

static const char *unique_name(weft_pipeline *pipeline, const char *name)
{
    for (int i = 0; i < pipeline->graph.input_count; i++)
        if (pipeline->sources[i].name && strcmp(pipeline->sources[i].name, name) == 0)
            step_fail(pipeline, WEFT_INVALID, "name: there is already an input named %s", name);
    size_t size = strlen(name) + 1;
    char *copy = pipeline_allocate(pipeline, size, 1);
    return copy ? memcpy(copy, name, size) : nullptr;
}

/* Its index, or -1. Whatever the view leaves unused is zero in the copy. */
static int32_t add_input(weft_pipeline *pipeline, const char *name, const weft_view *view)
{
    struct graph *graph = &pipeline->graph;
    int64_t count = graph->input_count + 1;
    if (!pipeline_reserve(pipeline, (void *)&graph->inputs, &pipeline->capacity.inputs, count,
                          sizeof *view) ||
        !pipeline_reserve(pipeline, (void *)&pipeline->sources, &pipeline->capacity.sources, count,
                          sizeof *pipeline->sources))
        return -1;
    struct shape shape = view_shape(view);
    weft_view *copy = memset(&graph->inputs[graph->input_count], 0, sizeof *copy);
    copy->data = view->data;
    copy->device = view->device;
    copy->type = view->type;
    copy->rank = view->rank;
    copy->record = view->type == WEFT_RECORD ? view->record : nullptr;
    memcpy(copy->shape, shape.sizes, sizeof shape.sizes);
    memcpy(copy->strides, view->strides, (size_t)view->rank * sizeof *view->strides);
    memcpy(copy->axes, shape.roles, sizeof shape.roles);
    copy->allocation = view->allocation;
    copy->allocation_size = view->allocation_size;
    copy->batch = view->batch;
    pipeline->sources[graph->input_count] = (struct input_source){.name = name};
    return graph->input_count++;
}

static const struct value *input_value(weft_pipeline *pipeline, const char *name,
                                       const weft_view *view)
{
    weft_error error;
    if (!pipeline_begin_source(pipeline, "input"))
        return nullptr;
    if (weft_view_check(view, &error) != WEFT_OK) {
        step_fail(pipeline, error.status, "%s: %s", name ? name : "view", error.message);
        return nullptr;
    }
    if (!name && !view->data && weft_view_length(view) > 0)
        step_fail(pipeline, WEFT_INVALID, "view: expected data, got NULL");
    int32_t input = add_input(pipeline, name ? unique_name(pipeline, name) : nullptr, view);
    struct value *value = value_create(pipeline, view->type, view->record);
    if (!value)
        return nullptr;
    struct element_scalars scalars;
    list_scalars(&scalars, view->type, view->record);
    for (int i = 0; i < scalars.count; i++) {
        weft_type type = scalars.items[i].type;
        node_id stored = node_input(pipeline, input, scalars.items[i].offset, type_scalar(type));
        value->leaves[i].node = stored_leaf(pipeline, type, stored);
    }
    value->input = input;
    return value;
}

weft_value weft_input(weft_pipeline *pipeline, const char *name, const weft_view *view)
{
    return pipeline_publish(pipeline, input_value(pipeline, name, view));
}

weft_value weft_from(weft_pipeline *pipeline, const weft_view *view)
{
    return weft_input(pipeline, nullptr, view);
}

static const struct value *literal_value(weft_pipeline *pipeline, weft_type type, int rank,
                                         const int64_t *sizes, const char *elements)
{
    weft_error error;
    size_t size = weft_type_size(type);
    if (check_element(type, nullptr, &error) || check_sizes(rank, sizes, size, &error)) {
        step_fail(pipeline, error.status, "%s", error.message);
        return nullptr;
    }
    struct shape shape = default_shape(rank, sizes);
    if (!elements && shape_length(&shape) > 0)
        step_fail(pipeline, WEFT_INVALID, "expected elements, got NULL");
    struct value *value = value_create(pipeline, type, nullptr);
    for (int i = 0; value && i < value->leaf_count; i++) {
        const char *first = elements ? elements + value->leaves[i].offset : nullptr;
        node_id table = node_table(pipeline, type_scalar(type), &shape, first, size);
        value->leaves[i].node = stored_leaf(pipeline, type, table);
    }
    return value;
}

weft_value weft_literal(weft_pipeline *pipeline, weft_type type, int rank, const int64_t *shape,
                        const void *elements)
{
    if (!pipeline_begin_source(pipeline, "literal"))
        return pipeline_publish(pipeline, nullptr);
    return pipeline_publish(pipeline, literal_value(pipeline, type, rank, shape, elements));
}
