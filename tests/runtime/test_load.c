/* Many threads, many plans and many runs. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "support/require.h"

enum { THREADS = 8, ROUNDS = 10, WIDTH = 97, HEIGHT = 41, PIXELS = WIDTH * HEIGHT };

struct worker {
    pthread_t thread;
    weft_view image;
    const weft_plan *shared;
    const uint8_t *alone;
    int64_t total;
    int index, right;
};

static weft_value filtered(weft_pipeline *own, const weft_view *image, int index)
{
    weft_value x = weft_from(own, image);
    int size = 3 + index / 2 * 2;
    return index % 2 ? weft_box(x, size, nullptr) : weft_gaussian(x, size, nullptr);
}

static bool round_is_right(const struct worker *worker, weft_stream *own, weft_pipeline *steps)
{
    uint8_t pixels[PIXELS];
    int64_t total;
    weft_view host_pixels = {pixels, .type = WEFT_U8, .rank = 2, .shape = {HEIGHT, WIDTH},
                             .strides = {WIDTH, 1}};
    weft_array *image = nullptr, *sum = nullptr;
    weft_pipeline_reset(steps);
    bool ran = !weft_finish(filtered(steps, &worker->image, worker->index), &image) &&
               !weft_array_create(&sum, own, WEFT_I64, 0, nullptr, nullptr) &&
               !weft_plan_run(worker->shared, own, weft_array_view(image), weft_array_view(sum),
                              nullptr, 0, nullptr) &&
               !weft_download(image, &host_pixels, nullptr) &&
               !weft_download(sum, &(weft_view){&total, .type = WEFT_I64}, nullptr);
    weft_array_destroy(image);
    weft_array_destroy(sum);
    return ran && total == worker->total && memcmp(pixels, worker->alone, PIXELS) == 0;
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    weft_stream *own;
    weft_error problem;
    require_ok(weft_stream_create(&own, test_device(), nullptr, &problem), &problem);
    weft_pipeline *steps = weft_pipeline_create(own);
    for (int round = 0; round < ROUNDS; round++)
        worker->right += round_is_right(worker, own, steps);
    weft_pipeline_destroy(steps);
    weft_stream_destroy(own);
    return nullptr;
}

static void eight_threads_get_what_they_would_alone(void **)
{
    weft_view image = picture(WIDTH, HEIGHT, 1);
    weft_plan *shared;
    weft_output sum = {
        weft_sum(weft_input(pipeline, "x", &image), &(weft_reduce_options){.type = WEFT_I64})};
    assert_recorded(weft_prepare(&sum, 1, &shared));
    struct worker workers[THREADS];
    /* The pipeline is not reset, so these plans are not the threads', which race to make theirs. */
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.image = image, .shared = shared, .index = i};
        workers[i].alone = fetched(finished(filtered(pipeline, &image, i)));
        for (int pixel = 0; pixel < PIXELS; pixel++)
            workers[i].total += workers[i].alone[pixel];
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, nullptr, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, nullptr);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(workers[i].right, ROUNDS);
    weft_plan_destroy(shared);
}

static weft_view ramp_from_table(int length)
{
    int32_t *numbers = noise((size_t)length * sizeof *numbers);
    for (int i = 0; i < length; i++)
        numbers[i] = length + i;
    weft_pipeline_reset(pipeline);
    return finished(weft_literal(pipeline, WEFT_I32, 1, (int64_t[]){length}, numbers));
}

static void evicted_plans_finish_their_queued_work(void **)
{
    enum { PLANS = 300, SHORTEST = 100 };
    static weft_view results[PLANS];
    for (int i = 0; i < PLANS; i++)
        results[i] = ramp_from_table(SHORTEST + i);
    for (int i = 0; i < PLANS; i++)
        assert_ramp(results[i], SHORTEST + i);
    ramp_from_table(SHORTEST + PLANS - 1);
    assert_int_equal(weft_stream_counters(stream).plans_made, PLANS);
    ramp_from_table(SHORTEST);
    assert_int_equal(weft_stream_counters(stream).plans_made, PLANS + 1);
}

static void a_float_scan_repeats_its_bits(void **)
{
    /* The stand-in is slow, and its blocks cannot race. */
    int64_t length = test_target() == ON_STANDIN ? 1 << 16 : 1 << 24;
    int runs = test_target() == ON_GPU ? 100 : 4;
    size_t size = (size_t)length * sizeof(float);
    const int32_t *bits = noise(size);
    float *samples = noise(size), *first = nullptr;
    /* Far more range than an f64 holds, so that the order of the additions shows. */
    for (int64_t i = 0; i < length; i++)
        samples[i] = (float)bits[i] * (float)(1ULL << (bits[i] & 63));
    weft_view input = uploaded(host_signal(samples, WEFT_F32, length));
    weft_view host = host_signal(samples, WEFT_F32, length);
    assert_done(weft_stream_wait(stream, &error));
    for (int run = 0; run < runs; run++) {
        weft_array *sums;
        use_options((weft_stream_options){.threads = 1 + run});
        assert_recorded(weft_finish(weft_cumsum(weft_from(pipeline, &input), nullptr), &sums));
        assert_done(weft_download(sums, &host, &error));
        weft_array_destroy(sums);
        first = first ? first : memcpy(noise(size), samples, size);
        assert_true(memcmp(samples, first, size) == 0);
    }
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(eight_threads_get_what_they_would_alone),
        RUNTIME_TEST(evicted_plans_finish_their_queued_work),
        RUNTIME_TEST(a_float_scan_repeats_its_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
