#include "runtime/bundle/recording.h"

#include <string.h>

#include "base/error.h"
#include "cuda/emit/kernel.h"
#include "runtime/blame.h"
#include "runtime/job.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"
#include "weft/text.h"

struct recording {
    weft_pipeline *pipeline;
    weft_text_outputs *named;
    weft_output *outputs;
    struct arena arena;
};

int stride_count(const weft_bundle_output *output)
{
    int count = WEFT_MAX_RANK;
    while (count > 0 && !output->strides[count - 1])
        count--;
    return count;
}

static weft_status pipeline_verdict(const weft_pipeline *pipeline, weft_error *error)
{
    weft_status status = weft_pipeline_status(pipeline);
    return status ? fail(error, status, "%s", weft_message(pipeline)) : WEFT_OK;
}

static weft_status record_input(weft_pipeline *pipeline, weft_device device, const weft_port *input,
                                weft_named_value *named, weft_error *error)
{
    weft_view layout = input->layout;
    if (layout.batch || layout.type == WEFT_RECORD)
        return fail(error, WEFT_INVALID, "a bundle cannot describe %s",
                    layout.batch ? "a batch of mixed sizes" : "records");
    if (input->name && !*input->name)
        return fail(error, WEFT_INVALID, "expected a name or NULL, got an empty name");
    layout.device = device;
    layout.allocation = layout.data = nullptr;
    layout.allocation_size = 0;
    named->name = input->name;
    named->value = weft_input(pipeline, input->name ? input->name : "(unnamed)", &layout);
    return pipeline_verdict(pipeline, error);
}

static weft_status place_output(struct recording *recording, weft_device device,
                                const weft_bundle_output *placed, weft_error *error)
{
    weft_output *output = recording->outputs, *end = output + recording->named->count;
    while (output < end && (!placed->name || strcmp(output->name, placed->name) != 0))
        output++;
    if (output == end)
        return fail(error, WEFT_INVALID, "the program has no output of that name");
    output->in_place_of = placed->in_place_of;
    output->overlaps = placed->overlaps;
    weft_description description;
    if (!stride_count(placed) || weft_describe(output->value, &description))
        return pipeline_verdict(recording->pipeline, error);
    if (stride_count(placed) > description.layout.rank)
        return fail(error, WEFT_INVALID, "expected %d strides, got %d", description.layout.rank,
                    stride_count(placed));
    description.layout.device = device;
    memcpy(description.layout.strides, placed->strides, sizeof placed->strides);
    output->into = arena_copy(&recording->arena, &description.layout, 1, sizeof(weft_view));
    return output->into ? WEFT_OK : fail_no_memory(error);
}

static weft_status list_outputs(struct recording *recording, weft_error *error)
{
    const weft_text_outputs *named = recording->named;
    recording->outputs =
        arena_allocate(&recording->arena, (size_t)named->count, sizeof *recording->outputs);
    if (!recording->outputs)
        return fail_no_memory(error);
    for (int i = 0; i < named->count; i++)
        recording->outputs[i] =
            (weft_output){.value = named->items[i].value, .name = named->items[i].name};
    return WEFT_OK;
}

/* Free the recording after a failure too. */
static weft_status record(struct recording *recording, const weft_bundle_program *program,
                          weft_stream *stream, weft_error *error)
{
    *recording = (struct recording){.pipeline = weft_pipeline_create(stream)};
    weft_device device = weft_stream_device(stream);
    weft_named_value *inputs =
        arena_allocate(&recording->arena, (size_t)program->input_count, sizeof *inputs);
    if (!recording->pipeline || !inputs)
        return fail_no_memory(error);
    for (int i = 0; i < program->input_count; i++) {
        const weft_port *input = &program->inputs[i];
        weft_status status = record_input(recording->pipeline, device, input, &inputs[i], error);
        if (status)
            return blame_port(status, "input", input->name, i, error);
    }
    weft_status status = weft_text_record(recording->pipeline, program->text, strlen(program->text),
                                          inputs, program->input_count, &recording->named, error);
    if (!status)
        status = list_outputs(recording, error);
    for (int i = 0; i < program->output_count && !status; i++)
        status = blame_port(place_output(recording, device, &program->outputs[i], error), "output",
                            program->outputs[i].name, i, error);
    return status;
}

static void recording_free(struct recording *recording)
{
    weft_text_outputs_destroy(recording->named);
    weft_pipeline_destroy(recording->pipeline);
    arena_free(&recording->arena);
}

weft_status program_prepare(const weft_bundle_program *program, weft_stream *stream,
                            weft_plan **plan, weft_error *error)
{
    struct recording recording;
    weft_status status = record(&recording, program, stream, error);
    if (!status && weft_prepare(recording.outputs, recording.named->count, plan))
        status = pipeline_verdict(recording.pipeline, error);
    recording_free(&recording);
    return status;
}

static weft_status visit_stages(const struct request *request, struct kernel_visitor visitor,
                                weft_error *error)
{
    struct schedule schedule;
    weft_status status = schedule_make(&schedule, request, error);
    if (status)
        return status;
    for (int i = 0; i < schedule.stage_count && !status; i++) {
        struct kernel kernel;
        status = kernel_emit(&kernel, &schedule.stages[i], 0, error);
        if (status)
            break;
        status = visitor.visit(kernel.source, visitor.context, error);
        kernel_free(&kernel);
    }
    schedule_free(&schedule);
    return status;
}

/* `job` is the outputs', and is ended by the caller. */
static weft_status visit_job(struct job *job, weft_pipeline *pipeline, const weft_output *outputs,
                             int count, struct kernel_visitor visitor, weft_error *error)
{
    weft_status status = job_begin(job, JOB_PREPARE, outputs, count);
    if (status)
        return fail(error, status, "%s",
                    job->error.status ? job->error.message : weft_message(pipeline));
    return visit_stages(&job->request, visitor, error);
}

static weft_status visit_copy(weft_stream *stream, const weft_view *to, const weft_view *from,
                              struct kernel_visitor visitor, weft_error *error)
{
    struct job job;
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_output output = {.value = weft_input(pipeline, "from", from), .into = to};
    weft_status status = visit_job(&job, pipeline, &output, 1, visitor, error);
    job_end(&job, status);
    weft_pipeline_destroy(pipeline);
    return status;
}

/* Only packed bytes cross to and from the host, so any other view takes a copy on the device. */
static weft_status visit_transfers(weft_stream *stream, const weft_view *view,
                                   struct kernel_visitor visitor, weft_error *error)
{
    if (view_is_packed(view))
        return WEFT_OK;
    weft_view packed = packed_layout(view, view->device);
    weft_status status = visit_copy(stream, &packed, view, visitor, error);
    if (status || view_overlaps_itself(view))
        return status;
    return visit_copy(stream, view, &packed, visitor, error);
}

static weft_status visit_recording(const struct recording *recording, weft_stream *stream,
                                   struct kernel_visitor visitor, weft_error *error)
{
    struct job job;
    weft_status status = visit_job(&job, recording->pipeline, recording->outputs,
                                   recording->named->count, visitor, error);
    for (int i = 0; !status && i < job.request.graph->input_count; i++)
        status = visit_transfers(stream, &job.request.graph->inputs[i], visitor, error);
    for (int i = 0; !status && i < job.request.output_count; i++)
        status = visit_transfers(stream, &job.outputs[i].view, visitor, error);
    return job_end(&job, status);
}

/* Schedules are the same for every device, so a CPU stream stands in for the GPU's. */
weft_status program_visit_kernels(const weft_bundle_program *program, struct kernel_visitor visitor,
                                  weft_error *error)
{
    weft_stream *stream;
    weft_status status = weft_stream_create(&stream, (weft_device){WEFT_CPU, 0},
                                            &(weft_stream_options){.threads = 1}, error);
    if (status)
        return status;
    struct recording recording;
    status = record(&recording, program, stream, error);
    if (!status)
        status = visit_recording(&recording, stream, visitor, error);
    recording_free(&recording);
    weft_stream_destroy(stream);
    return status;
}
