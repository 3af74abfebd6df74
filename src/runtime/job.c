#include "runtime/job.h"

#include <string.h>

#include "base/error.h"
#include "runtime/batch.h"
#include "runtime/blame.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"
#include "runtime/stream.h"

weft_status job_blame_input(struct job *job, weft_status status, int input)
{
    return blame_port(status, "input", job->pipeline->sources[input].name, input, &job->error);
}

weft_status job_blame_output(struct job *job, weft_status status, int output)
{
    return blame_port(status, "output", job->results[output].name, output, &job->error);
}

weft_status job_check_input(struct job *job, int input, bool is_read)
{
    weft_stream *stream = job->pipeline->stream;
    const weft_view *view = &job->request.graph->inputs[input];
    weft_status status = stream_check_device(stream, view, &job->error);
    if (status || !is_read)
        return job_blame_input(job, status, input);
    if (!view->data && job->pipeline->sources[input].release)
        status = fail(&job->error, WEFT_INVALID,
                      "an earlier result has reused its memory: finish the results together");
    else if (view->batch && !view->data)
        status = fail(&job->error, WEFT_INVALID, "the batch was made without a stream");
    else
        status = stream_check_memory(
            stream, view->batch ? weft_array_view(view->batch->table) : view, &job->error);
    return job_blame_input(job, status, input);
}

static int64_t most_results(const struct value *value)
{
    int64_t count = (value->part_count == 0) + (value->count != NO_NODE);
    for (int part = 0; part < value->part_count; part++)
        count += most_results(value->parts[part].value);
    return count;
}

/* "whole.part", or "part" for an unnamed whole. */
static const char *part_name(struct job *job, const char *whole, const char *part)
{
    size_t size = strlen(whole) + strlen(part) + 2;
    char *name = arena_allocate(&job->arena, size, 1);
    if (name)
        snprintf(name, size, "%s%s%s", whole, *whole ? "." : "", part);
    return name;
}

static weft_status place(struct output *output, const weft_view *into, weft_error *error)
{
    weft_status status = check_writable_view(into, error);
    if (!status)
        status = expect_type_and_shape(&output->view, into, error);
    if (status)
        return status;
    weft_view view = *into;
    memcpy(view.axes, output->view.axes, sizeof view.axes);
    output->view = view;
    return WEFT_OK;
}

static weft_status add_array(struct job *job, struct result result, const struct value *value)
{
    int index = job->request.output_count++;
    struct output *output = &job->outputs[index];
    struct leaf *leaves = arena_allocate(&job->arena, (size_t)value->leaf_count, sizeof *leaves);
    if (!leaves || !result.name)
        return fail_no_memory(&job->error);
    for (int i = 0; i < value->leaf_count; i++)
        leaves[i] = (struct leaf){value->leaves[i].node, value->leaves[i].offset};
    *output = (struct output){value_layout(job->pipeline, value), value->leaf_count, leaves};
    output->view.device = weft_stream_device(job->pipeline->stream);
    job->results[index] = result;
    weft_status status = WEFT_OK;
    if (value_has_mixed_sizes(job->pipeline, value))
        status = fail(&job->error, WEFT_INVALID,
                      "its images differ in size, so they make no one array: resize them first");
    else if (result.placed)
        status = place(output, result.asked->into, &job->error);
    return job_blame_output(job, status, index);
}

static weft_status add_count(struct job *job, struct result whole, node_id count)
{
    struct value_leaf leaf = {count, 0};
    struct value value = {
        .type = WEFT_I64, .leaves = &leaf, .leaf_count = 1, .count = NO_NODE, .input = -1};
    struct result result = {part_name(job, whole.name, "count"), whole.asked, .is_count = true};
    return add_array(job, result, &value);
}

static weft_status add_value(struct job *job, struct result result, const struct value *value)
{
    if (!result.name)
        return fail_no_memory(&job->error);
    if (value->part_count && result.placed)
        return fail(&job->error, WEFT_INVALID,
                    "a value with separate parts, such as '%s', does not fit one view: choose "
                    "each with weft_part",
                    value->parts[0].name);
    weft_status status = value->part_count ? WEFT_OK : add_array(job, result, value);
    for (int i = 0; i < value->part_count && !status; i++) {
        struct result part = {part_name(job, result.name, value->parts[i].name), result.asked};
        status = add_value(job, part, value->parts[i].value);
    }
    bool has_count = value->count != NO_NODE && (!result.placed || job->purpose == JOB_PREPARE);
    return status || !has_count ? status : add_count(job, result, value->count);
}

static weft_status add_results(struct job *job, const weft_output *outputs, int count)
{
    int64_t most = 0;
    for (int i = 0; i < count; i++) {
        const char *fault = handle_fault(job->pipeline, outputs[i].value);
        if (fault)
            return blame_port(
                fail(&job->error, WEFT_INVALID, "expected a step's result, got %s", fault),
                "output", outputs[i].name, i, &job->error);
        most += most_results(pipeline_resolve(job->pipeline, outputs[i].value));
    }
    if (most > MAX_PORTS)
        return fail(&job->error, WEFT_OVER_LIMIT, "at most %d outputs can finish together",
                    MAX_PORTS);
    size_t input_count = (size_t)job->pipeline->graph.input_count;
    job->outputs = arena_allocate(&job->arena, (size_t)most, sizeof *job->outputs);
    job->results = arena_allocate(&job->arena, (size_t)most, sizeof *job->results);
    job->aliasing = arena_allocate(&job->arena, (size_t)most, input_count);
    if (!job->outputs || !job->results || !job->aliasing)
        return fail_no_memory(&job->error);
    job->request = (struct request){&job->pipeline->graph, 0, job->outputs, job->aliasing};
    weft_status status = WEFT_OK;
    for (int i = 0; i < count && !status; i++) {
        const weft_output *asked = &outputs[i];
        struct result result = {asked->name ? asked->name : "", asked, asked->into != nullptr};
        status = add_value(job, result, pipeline_resolve(job->pipeline, asked->value));
    }
    return status;
}

static weft_status declare_aliasing(struct job *job, int output, const char *name,
                                    enum aliasing aliasing)
{
    const struct graph *graph = job->request.graph;
    weft_view *view = &job->outputs[output].view;
    for (int input = 0; input < graph->input_count; input++) {
        const char *candidate = job->pipeline->sources[input].name;
        const weft_view *source = &graph->inputs[input];
        if (!candidate || strcmp(candidate, name) != 0)
            continue;
        if (source->batch)
            return fail(&job->error, WEFT_INVALID, "it may not overlap the batch '%s'", name);
        job->aliasing[output * graph->input_count + input] = aliasing;
        if (aliasing != ALIAS_SAME)
            return WEFT_OK;
        if (!job->results[output].placed)
            memcpy(view->strides, source->strides, sizeof view->strides);
        if (!views_coincide(view, source))
            return fail(&job->error, WEFT_INVALID,
                        "in place of '%s', it needs that input's element size, shape and strides",
                        name);
        return check_writable_view(view, &job->error);
    }
    return fail(&job->error, WEFT_INVALID, "no input is named '%s'", name);
}

static weft_status observe_aliasing(struct job *job, int output)
{
    const struct graph *graph = job->request.graph;
    const weft_view *view = &job->outputs[output].view;
    for (int other = 0; other < output; other++)
        if (views_overlap(view, &job->outputs[other].view))
            return fail(&job->error, WEFT_INVALID, "it overlaps output %d", other);
    for (int input = 0; input < graph->input_count; input++) {
        const weft_view *source = &graph->inputs[input];
        if (!source->batch)
            job->aliasing[output * graph->input_count + input] = views_aliasing(view, source);
        else if (batch_overlaps(source->batch, view))
            return fail(&job->error, WEFT_INVALID, "it overlaps an image of a batch");
    }
    return WEFT_OK;
}

static weft_status find_aliasing(struct job *job, int output)
{
    const struct result *result = &job->results[output];
    weft_status status = result->placed ? observe_aliasing(job, output) : WEFT_OK;
    if (status || job->purpose == JOB_FINISH || result->is_count)
        return status;
    if (result->asked->overlaps)
        status = declare_aliasing(job, output, result->asked->overlaps, ALIAS_OVERLAP);
    if (!status && result->asked->in_place_of)
        status = declare_aliasing(job, output, result->asked->in_place_of, ALIAS_SAME);
    return status;
}

weft_status job_begin(struct job *job, enum job_purpose purpose, const weft_output *outputs,
                      int count)
{
    *job = (struct job){.purpose = purpose};
    if (!outputs || count < 1)
        return WEFT_INVALID;
    for (int i = 0; i < count && !job->pipeline; i++)
        job->pipeline = outputs[i].value.pipeline;
    /* Steps of a pipeline that could not be made give values that belong to none. */
    if (!job->pipeline)
        return outputs->value.kind > WEFT_STEP ? WEFT_INVALID : weft_pipeline_status(nullptr);
    job->arena = job->pipeline->job_arena;
    job->pipeline->job_arena = (struct arena){};
    if (!pipeline_ok(job->pipeline))
        return weft_pipeline_status(job->pipeline);
    if (!job->pipeline->stream && purpose != JOB_EXPLAIN)
        return fail(&job->error, WEFT_INVALID,
                    "the pipeline has no stream, so it can be explained but not run");
    weft_status status = add_results(job, outputs, count);
    for (int output = 0; output < job->request.output_count && !status; output++)
        status = job_blame_output(job, find_aliasing(job, output), output);
    return status;
}

weft_status job_end(struct job *job, weft_status status)
{
    static const char *const verbs[] = {"finish", "prepare", "explain"};
    if (job->pipeline) {
        arena_reset(&job->arena);
        arena_free(&job->pipeline->job_arena);
        job->pipeline->job_arena = job->arena;
    }
    if (status && pipeline_ok(job->pipeline))
        pipeline_fail(job->pipeline, status, "%s: %s", verbs[job->purpose], job->error.message);
    return status;
}
