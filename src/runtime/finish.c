#include <string.h>

#include "base/error.h"
#include "runtime/array.h"
#include "runtime/executable.h"
#include "runtime/job.h"
#include "runtime/owned.h"

/* The new array behind one of the job's outputs. */
struct destination {
    weft_array *array;
    int reused_input; /* or -1 */
};

struct finish {
    struct job job;
    struct executable *executable;
    struct destination *destinations;
    void **inputs, **outputs;
    int next; /* the first output that has no destination yet */
};

static weft_status make_shell(struct job *job, const weft_view *layout, int part_count,
                              weft_array **array)
{
    *array = array_shell(job->pipeline->stream, layout, part_count);
    if (*array)
        return WEFT_OK;
    fail_no_memory(&job->error);
    return WEFT_NO_MEMORY;
}

static weft_status make_destination(struct finish *finish, weft_array **array)
{
    struct job *job = &finish->job;
    int output = finish->next++;
    weft_status status = make_shell(job, &job->outputs[output].view, 0, array);
    finish->destinations[output] = (struct destination){*array, claim_owned_input(job, output)};
    return status;
}

static weft_status make_arrays(struct finish *finish, const struct value *value,
                               weft_array **array);

static weft_status make_parts(struct finish *finish, const struct value *value, weft_array **array)
{
    weft_view nothing = {.device = finish->job.pipeline->stream->device};
    if (make_shell(&finish->job, &nothing, value->part_count, array))
        return WEFT_NO_MEMORY;
    for (int i = 0; i < value->part_count; i++) {
        weft_array **part = &(*array)->parts[i];
        weft_status status = make_arrays(finish, value->parts[i].value, part);
        if (status)
            return status;
        (*part)->name = strdup(value->parts[i].name);
        if (!(*part)->name)
            return fail_no_memory(&finish->job.error);
    }
    return WEFT_OK;
}

/* Still without memory. Goes through the value in the order of the job's results. */
static weft_status make_arrays(struct finish *finish, const struct value *value, weft_array **array)
{
    weft_status status =
        value->part_count ? make_parts(finish, value, array) : make_destination(finish, array);
    if (status || value->count == NO_NODE)
        return status;
    return make_destination(finish, &(*array)->count);
}

static weft_status use_view(struct finish *finish)
{
    struct job *job = &finish->job;
    int output = finish->next++;
    const weft_view *view = &job->outputs[output].view;
    finish->outputs[output] = view->data;
    weft_status status = stream_check_device(job->pipeline->stream, view, &job->error);
    if (!status)
        status = stream_check_memory(job->pipeline->stream, view, &job->error);
    return job_blame_output(job, status, output);
}

static weft_status choose_destinations(struct finish *finish, const weft_output *outputs, int count,
                                       weft_array **arrays)
{
    struct job *job = &finish->job;
    size_t output_count = (size_t)job->request.output_count;
    finish->destinations = arena_allocate(&job->arena, output_count, sizeof *finish->destinations);
    finish->outputs = arena_allocate(&job->arena, output_count, sizeof(void *));
    finish->inputs =
        arena_allocate(&job->arena, (size_t)job->request.graph->input_count, sizeof(void *));
    if (!finish->destinations || !finish->outputs || !finish->inputs)
        return fail_no_memory(&job->error);
    weft_status status = WEFT_OK;
    for (int i = 0; i < count && !status; i++) {
        if (outputs[i].into)
            status = use_view(finish);
        else if (arrays)
            status =
                make_arrays(finish, pipeline_resolve(job->pipeline, outputs[i].value), &arrays[i]);
        else
            status = fail(&job->error, WEFT_INVALID,
                          "output %d has neither a view nor a place for a new array", i);
    }
    return status;
}

static weft_status bind_memory(struct finish *finish)
{
    struct job *job = &finish->job;
    const struct graph *graph = job->request.graph;
    weft_status status = WEFT_OK;
    for (int input = 0; input < graph->input_count && !status; input++) {
        finish->inputs[input] = graph->inputs[input].data;
        status = job_check_input(job, input, finish->executable->reads[input]);
    }
    for (int output = 0; output < job->request.output_count && !status; output++) {
        const struct destination *destination = &finish->destinations[output];
        if (!destination->array)
            continue;
        if (destination->reused_input >= 0) {
            finish->outputs[output] = finish->inputs[destination->reused_input];
            continue;
        }
        status = job_blame_output(job, array_allocate(destination->array, &job->error), output);
        finish->outputs[output] = destination->array->view.data;
    }
    return status;
}

static weft_status run(struct finish *finish)
{
    struct job *job = &finish->job;
    struct bindings bindings = {
        .inputs = finish->inputs,
        .outputs = finish->outputs,
        .parameters = job->request.graph->parameters,
    };
    weft_status status =
        executable_run(finish->executable, job->pipeline->stream, bindings, nullptr, &job->error);
    for (int output = 0; output < job->request.output_count && !status; output++) {
        const struct destination *destination = &finish->destinations[output];
        if (destination->array && destination->reused_input >= 0)
            reuse_owned_input(job->pipeline, destination->reused_input, destination->array);
    }
    return status;
}

weft_status weft_finish_all(const weft_output *outputs, int count, weft_array **arrays)
{
    struct finish finish = {};
    struct job *job = &finish.job;
    for (int i = 0; arrays && i < count; i++)
        arrays[i] = nullptr;
    weft_status status = job_begin(job, JOB_FINISH, outputs, count);
    if (!status)
        status = stream_refuse_capture(job->pipeline->stream, "finishing", &job->error);
    if (!status)
        status = choose_destinations(&finish, outputs, count, arrays);
    if (!status)
        status =
            executable_get(&finish.executable, job->pipeline->stream, &job->request, &job->error);
    if (!status)
        status = bind_memory(&finish);
    if (!status)
        status = run(&finish);
    executable_release(finish.executable);
    for (int i = 0; status && arrays && i < count; i++) {
        weft_array_destroy(arrays[i]);
        arrays[i] = nullptr;
    }
    return job_end(job, status);
}

weft_status weft_finish(weft_value value, weft_array **array)
{
    return weft_finish_all(&(weft_output){.value = value}, 1, array);
}

weft_status weft_finish_into(weft_value value, const weft_view *view)
{
    return weft_finish_all(&(weft_output){.value = value, .into = view}, 1, nullptr);
}
