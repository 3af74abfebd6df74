#include "runtime/plan.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "graph/view.h"
#include "runtime/batch.h"
#include "runtime/job.h"

static struct slot slot_for(const weft_view *view)
{
    struct slot slot = {.port.layout = *view, .alignment = view_alignment(view)};
    slot.is_batch = view->batch != nullptr;
    if (slot.is_batch)
        slot.batch_sizes = batch_sizes(view->batch);
    else
        view_extent(view, &slot.low, &slot.high);
    return slot;
}

static weft_status make_port(weft_plan *plan, struct slot *slot, const char *name,
                             weft_error *error)
{
    weft_view *layout = &slot->port.layout;
    layout->device = plan->device;
    layout->allocation = layout->data = nullptr;
    layout->allocation_size = 0;
    layout->batch = nullptr;
    slot->port.name = arena_copy(&plan->arena, name, strlen(name) + 1, 1);
    return slot->port.name ? WEFT_OK : fail_no_memory(error);
}

static weft_status add_input(weft_plan *plan, struct job *job, int input)
{
    const struct input_source *source = &job->pipeline->sources[input];
    struct slot *slot = &plan->inputs[input];
    *slot = slot_for(&job->request.graph->inputs[input]);
    if (source->name) {
        slot->position = plan->named_count++;
        plan->named[slot->position] = input;
        return make_port(plan, slot, source->name, &job->error);
    }
    if (!source->owner)
        return job_check_input(job, input, plan->executable->reads[input]);
    fail(&job->error, WEFT_INVALID, "the pipeline owns it, and a plan outlives its pipeline");
    return job_blame_input(job, WEFT_INVALID, input);
}

static weft_status fill_plan(weft_plan *plan, struct job *job)
{
    const struct graph *graph = job->request.graph;
    struct arena *arena = &plan->arena;
    size_t inputs = (size_t)graph->input_count, outputs = (size_t)job->request.output_count;
    plan->device = job->pipeline->stream->device;
    plan->target = job->pipeline->stream->target;
    plan->input_count = graph->input_count;
    plan->output_count = job->request.output_count;
    plan->inputs = arena_allocate(arena, inputs, sizeof *plan->inputs);
    plan->outputs = arena_allocate(arena, outputs, sizeof *plan->outputs);
    plan->named = arena_allocate(arena, inputs, sizeof *plan->named);
    plan->aliasing = arena_copy(arena, job->aliasing, inputs * outputs, 1);
    plan->parameters = arena_copy(arena, graph->parameters, (size_t)graph->parameter_count,
                                  sizeof *graph->parameters);
    if (!plan->inputs || !plan->outputs || !plan->named || !plan->aliasing || !plan->parameters)
        return fail_no_memory(&job->error);
    weft_status status =
        executable_get(&plan->executable, job->pipeline->stream, &job->request, &job->error);
    for (int input = 0; input < plan->input_count && !status; input++)
        status = add_input(plan, job, input);
    for (int output = 0; output < plan->output_count && !status; output++) {
        plan->outputs[output] = slot_for(&job->outputs[output].view);
        status = make_port(plan, &plan->outputs[output], job->results[output].name, &job->error);
    }
    return status;
}

static weft_status prepare(struct job *job, weft_plan **made)
{
    if (!made)
        return fail(&job->error, WEFT_INVALID, "plan is NULL");
    if (job->request.graph->input_count > MAX_PORTS)
        return fail(&job->error, WEFT_OVER_LIMIT, "a plan takes at most %d inputs", MAX_PORTS);
    weft_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return fail_no_memory(&job->error);
    weft_status status = fill_plan(plan, job);
    if (status)
        weft_plan_destroy(plan);
    else
        *made = plan;
    return status;
}

weft_status weft_prepare(const weft_output *outputs, int count, weft_plan **plan)
{
    struct job job;
    if (plan)
        *plan = nullptr;
    weft_status status = job_begin(&job, JOB_PREPARE, outputs, count);
    return job_end(&job, status ? status : prepare(&job, plan));
}

void weft_plan_destroy(weft_plan *plan)
{
    if (!plan)
        return;
    executable_release(plan->executable);
    arena_free(&plan->arena);
    free(plan);
}

int weft_plan_input_count(const weft_plan *plan)
{
    return plan ? plan->named_count : 0;
}

int weft_plan_output_count(const weft_plan *plan)
{
    return plan ? plan->output_count : 0;
}

const weft_port *weft_plan_input(const weft_plan *plan, int index)
{
    bool exists = index >= 0 && index < weft_plan_input_count(plan);
    return exists ? &plan->inputs[plan->named[index]].port : nullptr;
}

const weft_port *weft_plan_output(const weft_plan *plan, int index)
{
    return index >= 0 && index < weft_plan_output_count(plan) ? &plan->outputs[index].port
                                                              : nullptr;
}

int weft_plan_kernel_count(const weft_plan *plan)
{
    return plan ? plan->executable->program.kernel_count : 0;
}

size_t weft_plan_scratch_size(const weft_plan *plan)
{
    int64_t size = plan ? executable_scratch_size(plan->executable) : 0;
    return size ? (size_t)size + BUFFER_ALIGNMENT - 1 : 0;
}
