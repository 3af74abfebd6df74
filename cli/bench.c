/* weft bench: times a prepared plan on data that is not in the caches. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "host.h"
#include "problem.h"

enum { ROUNDS = 5, CALLS_PER_ROUND = 8, COLD_BYTES = 256 << 20, MOST_COPIES = 256 };

struct bench {
    struct job *job;
    weft_plan *plan;
    weft_array *scratch;
    int input_count, port_count, copies;
    size_t bytes; /* of one copy's inputs and outputs */
    /* For each copy, the inputs and then the outputs. */
    weft_array **arrays;
    weft_view *views;
    int next_copy;
    double prepare_ms, microseconds;
};

static bool prepare(struct bench *bench)
{
    struct job *job = bench->job;
    double start = seconds_now();
    weft_status status = weft_prepare(job->outputs, job->output_count, &bench->plan);
    bench->prepare_ms = (seconds_now() - start) * 1e3;
    if (!succeeded(status, weft_message(job->pipeline)))
        return false;
    int64_t size = (int64_t)weft_plan_scratch_size(bench->plan);
    weft_error error;
    return succeeded(weft_array_create(&bench->scratch, job->stream, WEFT_U8, 1, &size, &error),
                     error.message);
}

static const weft_port *port_at(const struct bench *bench, int port)
{
    return port < bench->input_count ? weft_plan_input(bench->plan, port)
                                     : weft_plan_output(bench->plan, port - bench->input_count);
}

static const weft_view *original_of(const struct bench *bench, const weft_port *port)
{
    const struct task_input *input = bench->job->task->inputs;
    while (strcmp(port_name(input), port->name) != 0)
        input++;
    return &input->host;
}

static bool make_copy_of_port(struct bench *bench, int index)
{
    weft_stream *stream = bench->job->stream;
    const weft_port *port = port_at(bench, index % bench->port_count);
    weft_error error;
    if (!succeeded(weft_array_like(&bench->arrays[index], stream, &port->layout, &error),
                   error.message))
        return false;
    bench->views[index] = *weft_array_view(bench->arrays[index]);
    return index % bench->port_count >= bench->input_count ||
           succeeded(weft_transfer(stream, &bench->views[index], original_of(bench, port), &error),
                     error.message);
}

static bool make_copies(struct bench *bench)
{
    bench->input_count = weft_plan_input_count(bench->plan);
    bench->port_count = bench->input_count + weft_plan_output_count(bench->plan);
    for (int port = 0; port < bench->port_count; port++)
        bench->bytes += host_size(&port_at(bench, port)->layout);
    size_t wanted = COLD_BYTES / (bench->bytes + 1) + 1;
    bench->copies = wanted < MOST_COPIES ? (int)wanted : MOST_COPIES;

    int count = bench->copies * bench->port_count;
    bench->arrays = allocate((size_t)count, sizeof(weft_array *));
    bench->views = allocate((size_t)count, sizeof *bench->views);
    bool done = bench->arrays && bench->views;
    for (int i = 0; done && i < count; i++)
        done = make_copy_of_port(bench, i);
    return done;
}

static bool time_calls(struct bench *bench, int calls, double *microseconds)
{
    weft_stream *stream = bench->job->stream;
    void *scratch = weft_array_view(bench->scratch)->data;
    size_t scratch_size = weft_plan_scratch_size(bench->plan);
    weft_error error;
    weft_status status = weft_timer_start(stream, &error);
    for (int i = 0; i < calls && status == WEFT_OK; i++) {
        const weft_view *views = bench->views + (ptrdiff_t)bench->next_copy * bench->port_count;
        bench->next_copy = (bench->next_copy + 1) % bench->copies;
        status = weft_plan_run(bench->plan, stream, views, views + bench->input_count, scratch,
                               scratch_size, &error);
    }
    if (status == WEFT_OK)
        status = weft_timer_stop(stream, microseconds, &error);
    return succeeded(status, error.message);
}

static int compare_times(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static bool measure(struct bench *bench)
{
    double times[ROUNDS];
    /* Untimed, so that every page is mapped and the first copies have left the caches. */
    if (!time_calls(bench, bench->copies, times))
        return false;
    for (int round = 0; round < ROUNDS; round++)
        if (!time_calls(bench, CALLS_PER_ROUND, &times[round]))
            return false;
    qsort(times, ROUNDS, sizeof *times, compare_times);
    bench->microseconds = times[ROUNDS / 2] / CALLS_PER_ROUND;
    return true;
}

static void print_figures(const struct bench *bench)
{
    weft_device device = weft_stream_device(bench->job->stream);
    char name[24] = "cpu";
    if (device.kind == WEFT_CUDA)
        snprintf(name, sizeof name, "cuda:%d", device.index);
    int kernels = weft_plan_kernel_count(bench->plan);
    size_t scratch = weft_plan_scratch_size(bench->plan);
    if (bench->job->task->options->json)
        printf("{\"microseconds\": %.3f, \"kernels\": %d, \"prepare_ms\": %.3f, \"bytes\": %zu, "
               "\"scratch_bytes\": %zu, \"device\": \"%s\"}\n",
               bench->microseconds, kernels, bench->prepare_ms, bench->bytes, scratch, name);
    else
        printf("device    %s\ntime      %.1f us a call\ntraffic   %.1f GB/s of inputs and outputs\n"
               "kernels   %d\nscratch   %zu bytes\nprepare   %.2f ms\n",
               name, bench->microseconds, (double)bench->bytes / bench->microseconds / 1e3, kernels,
               scratch, bench->prepare_ms);
}

bool bench_job(struct job *job)
{
    struct bench bench = {.job = job};
    bool done = prepare(&bench) && make_copies(&bench) && measure(&bench);
    if (done)
        print_figures(&bench);
    for (int i = 0; bench.arrays && i < bench.copies * bench.port_count; i++)
        weft_array_destroy(bench.arrays[i]);
    free(bench.arrays);
    free(bench.views);
    weft_array_destroy(bench.scratch);
    weft_plan_destroy(bench.plan);
    return done;
}
