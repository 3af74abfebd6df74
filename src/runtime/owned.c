#include "runtime/owned.h"

#include "runtime/array.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"

static void release_array(void *array)
{
    weft_array_destroy(array);
}

static const char *ownership_fault(const weft_pipeline *pipeline, const weft_array *array)
{
    if (!array)
        return "NULL";
    if (array->name)
        return "a part of one, which its whole owns";
    if (array->part_count)
        return "one with separate parts";
    return array->stream == pipeline->stream ? nullptr : "one of another stream";
}

weft_value weft_from_owned(weft_pipeline *pipeline, weft_array *array)
{
    if (!pipeline) {
        weft_array_destroy(array);
        return weft_from(nullptr, nullptr);
    }
    const char *fault = ownership_fault(pipeline, array);
    if (fault)
        pipeline_fail(pipeline, WEFT_INVALID,
                      "from_owned: expected an array of the pipeline's stream, got %s", fault);
    weft_value handle = weft_from(pipeline, weft_array_view(array));
    const struct value *value = pipeline_resolve(pipeline, handle);
    if (value) {
        pipeline->sources[value->input].owner = array;
        pipeline->sources[value->input].release = release_array;
    } else {
        weft_array_destroy(array);
    }
    return handle;
}

weft_array *weft_take_back(weft_value input)
{
    /* This works on a failed pipeline too, so that an error loses no data. */
    weft_pipeline *pipeline = input.pipeline;
    if (!pipeline || handle_fault(pipeline, input) || pipeline->values[input.index]->input < 0)
        return nullptr;
    struct input_source *source = &pipeline->sources[pipeline->values[input.index]->input];
    weft_array *array = source->owner;
    source->owner = nullptr;
    return array;
}

/* Anything else would make the planner copy the input, which costs more than a new array. */
static bool is_used_element_by_element(struct job *job, int input)
{
    const struct graph *graph = job->request.graph;
    bool *depends = arena_allocate(&job->arena, (size_t)graph->node_count, sizeof *depends);
    for (node_id id = 0; depends && id < graph->node_count; id++) {
        const struct node *node = &graph->nodes[id];
        for (int i = 0; i < 3 && node->operands[i] != NO_NODE; i++)
            depends[id] |= depends[node->operands[i]];
        for (int i = 0; node->kind == NODE_STACK && i < node->shape.sizes[node->axis]; i++)
            depends[id] |= depends[((const node_id *)node_details(graph, node))[i]];
        bool maps = node->kind == NODE_MAP || node->kind == NODE_CONVERT ||
                    node->kind == NODE_WRAP ||
                    (node->kind == NODE_GATHER && !depends[node->operands[1]]);
        if (depends[id] && !maps)
            return false;
        depends[id] |= node->kind == NODE_INPUT && node->index == input;
    }
    return depends != nullptr;
}

static bool is_shared(const struct job *job, int input)
{
    const struct graph *graph = job->request.graph;
    for (int output = 0; output < job->request.output_count; output++)
        if (job->aliasing[output * graph->input_count + input] != ALIAS_NONE)
            return true;
    for (int other = 0; other < graph->input_count; other++)
        if (other != input && (graph->inputs[other].batch ||
                               views_overlap(&graph->inputs[other], &graph->inputs[input])))
            return true;
    return false;
}

int claim_owned_input(struct job *job, int output)
{
    const struct graph *graph = job->request.graph;
    for (int input = 0; input < graph->input_count; input++) {
        const weft_array *array = job->pipeline->sources[input].owner;
        if (array && array->block && views_coincide(&array->view, &job->outputs[output].view) &&
            !is_shared(job, input) && is_used_element_by_element(job, input)) {
            job->aliasing[output * graph->input_count + input] = ALIAS_SAME;
            return input;
        }
    }
    return -1;
}

void reuse_owned_input(weft_pipeline *pipeline, int input, weft_array *array)
{
    weft_array *owned = pipeline->sources[input].owner;
    array_take_memory(array, owned);
    weft_array_destroy(owned);
    pipeline->sources[input].owner = nullptr;
    pipeline->graph.inputs[input].data = nullptr;
}
