/* Prints the host's microseconds for a prepared run that adds two 8 x 8 images: the C call that
 * python_calls.py is compared with, timed in the same way. Usage: bench_call DEVICE */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "weft/weft.h"

enum { ROUNDS = 200, CALLS = 100 };

static weft_error error;

static void check(weft_status status, const char *message)
{
    if (status) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static weft_plan *prepared_sum(weft_stream *stream, const weft_view *inputs)
{
    weft_plan *plan;
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_value a = weft_input(pipeline, "a", &inputs[0]);
    weft_value b = weft_input(pipeline, "b", &inputs[1]);
    weft_output sum = {.value = weft_add(a, b, nullptr), .name = "sum"};
    weft_status status = weft_prepare(&sum, 1, &plan);
    check(status, weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return plan;
}

int main(int count, char **words)
{
    weft_device device;
    weft_stream *stream;
    weft_array *arrays[3];
    weft_view views[3];
    check(weft_device_named(count > 1 ? words[1] : "auto", &device, &error), error.message);
    check(weft_stream_create(&stream, device, nullptr, &error), error.message);
    for (int i = 0; i < 3; i++) {
        check(weft_array_create(&arrays[i], stream, WEFT_U8, 2, (int64_t[]){8, 8}, &error),
              error.message);
        views[i] = *weft_array_view(arrays[i]);
    }
    weft_plan *plan = prepared_sum(stream, views);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int call = 0; call < CALLS; call++)
            check(weft_plan_run(plan, stream, views, &views[2], nullptr, 0, &error), error.message);
        least = fmin(least, (now() - start) / CALLS);
        check(weft_stream_wait(stream, &error), error.message);
    }
    printf("%f\n", least);
    weft_plan_destroy(plan);
    for (int i = 0; i < 3; i++)
        weft_array_destroy(arrays[i]);
    weft_stream_destroy(stream);
    return EXIT_SUCCESS;
}
