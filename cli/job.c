#include "job.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "problem.h"

static bool open_stream(struct job *job, int threads)
{
    const struct task *task = job->task;
    weft_error error;
    weft_status status = weft_stream_create(&job->stream, task->device,
                                            &(weft_stream_options){.threads = threads}, &error);
    if (!status && task->bundle)
        status = weft_bundle_load(task->bundle, job->stream, nullptr, &error);
    return succeeded(status, error.message);
}

bool job_open(struct job *job, const struct task *task, int threads)
{
    *job = (struct job){task, .uploads = allocate((size_t)task->input_count, sizeof(weft_array *))};
    if (!job->uploads || (task->runs && !open_stream(job, threads)))
        return false;
    job->pipeline = weft_pipeline_create(job->stream);
    return true;
}

const char *port_name(const struct task_input *input)
{
    return input->name ? input->name : "(unnamed)";
}

static bool record_input(struct job *job, int index, const weft_view *varying,
                         weft_named_value *named)
{
    const struct task_input *input = &job->task->inputs[index];
    const weft_view *view = input->varies ? varying : &input->host;
    weft_array **upload = &job->uploads[index];
    if (input->varies) {
        weft_array_destroy(*upload);
        *upload = nullptr;
    }
    /* A benchmark's copies are packed, which an array from a file need not be. */
    bool uploads = job->task->device.kind != WEFT_CPU || job->task->options->command == BENCH;
    weft_error error;
    if (uploads && !*upload &&
        !succeeded(weft_upload(upload, job->stream, view, &error), error.message))
        return false;
    named->name = input->name;
    named->value =
        weft_input(job->pipeline, port_name(input), *upload ? weft_array_view(*upload) : view);
    return succeeded(weft_pipeline_status(job->pipeline), weft_message(job->pipeline));
}

static bool record_text(struct job *job, const weft_named_value *inputs)
{
    const struct task *task = job->task;
    weft_error error;
    weft_status status = weft_text_record(job->pipeline, task->text, task->size, inputs,
                                          task->input_count, &job->recorded, &error);
    const char *file = task->options->program_file;
    if (status == WEFT_OK)
        return true;
    if (task->options->program && access(task->text, F_OK) == 0 && strpbrk(task->text, "./"))
        return wrong_use("%s is a file, but the program comes first: as text, or as -f FILE",
                         task->text);
    char *message = formatted("%s%s%s", file ? file : "", file ? ": " : "", error.message);
    if (message)
        succeeded(status, message);
    free(message);
    return false;
}

static bool list_outputs(struct job *job)
{
    job->output_count = job->recorded->count;
    job->outputs = allocate((size_t)job->output_count, sizeof *job->outputs);
    for (int i = 0; job->outputs && i < job->output_count; i++)
        job->outputs[i] = (weft_output){.value = job->recorded->items[i].value,
                                        .name = job->recorded->items[i].name};
    return job->outputs;
}

static void forget_recording(struct job *job)
{
    free(job->outputs);
    weft_text_outputs_destroy(job->recorded);
    job->outputs = nullptr;
    job->recorded = nullptr;
}

bool job_record(struct job *job, const weft_view *varying)
{
    forget_recording(job);
    weft_pipeline_reset(job->pipeline);
    int count = job->task->input_count;
    weft_named_value *named = allocate((size_t)count, sizeof *named);
    bool done = named;
    for (int i = 0; done && i < count; i++)
        done = record_input(job, i, varying, &named[i]);
    done = done && record_text(job, named) && list_outputs(job);
    free(named);
    return done;
}

int job_output_named(const struct job *job, const char *name, const char *file)
{
    if (!name && job->output_count > 1) {
        report(EXIT_WRONG_USE, "the program has %d outputs, so say which one is meant: %s%s=%s",
               job->output_count, job->task->options->command == BUNDLE_BUILD ? "" : "-o ",
               job->outputs[0].name, file);
        return -1;
    }
    if (!name)
        return 0;
    weft_spelling spelling = {.wrong = name, .length = strlen(name)};
    for (int i = 0; i < job->output_count; i++) {
        if (strcmp(name, job->outputs[i].name) == 0)
            return i;
        weft_spelling_offer(&spelling, job->outputs[i].name);
    }
    report_unknown("output", &spelling, "mark it in the program: out NAME = ...");
    return -1;
}

void job_close(struct job *job)
{
    forget_recording(job);
    weft_pipeline_destroy(job->pipeline);
    for (int i = 0; job->uploads && i < job->task->input_count; i++)
        weft_array_destroy(job->uploads[i]);
    free(job->uploads);
    weft_stream_destroy(job->stream);
}
