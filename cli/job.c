#include "job.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host.h"
#include "input.h"
#include "problem.h"

static bool open_stream(struct job *job)
{
    weft_device device;
    weft_stream_options options = {.threads = (int)job->options->threads};
    weft_error error;
    return succeeded(weft_device_named(job->options->device, &device, &error), error.message) &&
           succeeded(weft_stream_create(&job->stream, device, &options, &error), error.message);
}

static bool load_input(struct job *job, int index, enum job_needs needs, weft_named_value *named)
{
    const struct binding *binding = &job->options->inputs[index];
    struct job_input *input = &job->inputs[index];
    if (!input_read(&input->host, binding->text, job->options->max_pixels))
        return false;
    if (!input->host.data && needs != NEEDS_LAYOUTS) {
        if (!host_allocate(&input->host))
            return false;
        host_randomise(&input->host, (uint64_t)index);
    }
    weft_error error;
    if (needs == NEEDS_OWN_ARRAYS ||
        (needs == NEEDS_DATA && weft_stream_device(job->stream).kind != WEFT_CPU))
        if (!succeeded(weft_upload(&input->on_device, job->stream, &input->host, &error),
                       error.message))
            return false;

    const weft_view *view = input->on_device ? weft_array_view(input->on_device) : &input->host;
    input->port = binding->name ? binding->name : "(unnamed)";
    *named = (weft_named_value){binding->name, weft_input(job->pipeline, input->port, view)};
    return succeeded(weft_pipeline_status(job->pipeline), weft_message(job->pipeline));
}

/* Reads one byte beyond the limit at most, which is enough for the library to refuse it. */
static char *read_program(const char *path, size_t *size)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    char *text = allocate(WEFT_MAX_TEXT_SIZE + 1, 1);
    if (file && text)
        *size = fread(text, 1, WEFT_MAX_TEXT_SIZE + 1, file);
    if (!file || ferror(file)) {
        report(EXIT_WORK_FAILED, "cannot read %s: %s", path, strerror(errno));
        free(text);
        text = NULL;
    }
    if (file && file != stdin)
        fclose(file);
    return text;
}

static bool record_text(struct job *job, const char *text, size_t size,
                        const weft_named_value *inputs)
{
    weft_error error;
    weft_status status = weft_text_record(job->pipeline, text, size, inputs,
                                          job->options->input_count, &job->recorded, &error);
    const char *file = job->options->program_file;
    if (status == WEFT_OK)
        return true;
    if (!file && access(text, F_OK) == 0 && strchr(text, '.'))
        return wrong_use("%s is a file, but the program comes first: as text, or as -f FILE", text);
    char *message = formatted("%s%s%s", file ? file : "", file ? ": " : "", error.message);
    if (message)
        succeeded(status, message);
    free(message);
    return false;
}

static bool record(struct job *job, const char *text, size_t size, enum job_needs needs)
{
    int count = job->options->input_count;
    job->pipeline = weft_pipeline_create(job->stream);
    job->inputs = allocate((size_t)count, sizeof *job->inputs);
    weft_named_value *named = allocate((size_t)count, sizeof *named);
    bool done = job->inputs && named;
    for (int i = 0; done && i < count; i++)
        done = load_input(job, i, needs, &named[i]);
    done = done && record_text(job, text, size, named);
    free(named);
    return done;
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

bool job_open(struct job *job, const struct options *options, enum job_needs needs)
{
    *job = (struct job){.options = options};
    size_t size = options->program ? strlen(options->program) : 0;
    char *from_file = options->program ? NULL : read_program(options->program_file, &size);
    const char *text = options->program ? options->program : from_file;
    bool done = text && (needs == NEEDS_LAYOUTS || open_stream(job)) &&
                record(job, text, size, needs) && list_outputs(job);
    free(from_file);
    return done;
}

void job_close(struct job *job)
{
    free(job->outputs);
    weft_text_outputs_destroy(job->recorded);
    weft_pipeline_destroy(job->pipeline);
    for (int i = 0; job->inputs && i < job->options->input_count; i++) {
        weft_array_destroy(job->inputs[i].on_device);
        free(job->inputs[i].host.data);
    }
    free(job->inputs);
    weft_stream_destroy(job->stream);
}
