/* What program text cannot say: batches of mixed sizes, and records with a user's operator. */
#include <stdlib.h>
#include <string.h>

#include "harness/data.h"
#include "support/guarded.h"
#include "support/test.h"

static weft_value shrunk_and_sharpened(weft_value images, weft_filter filter)
{
    weft_value darker = weft_subtract(images, weft_list((double[]){1, 20, 3}, 3), nullptr);
    return weft_sharpen(weft_resize(darker, 70, 19, &(weft_resize_options){.filter = filter}),
                        nullptr);
}

static weft_view finished_on_host(weft_value value)
{
    weft_array *array = nullptr;
    weft_error error;
    assert_ok(weft_finish(value, &array), weft_message(value.pipeline));
    weft_view host = new_tensor(weft_array_view(array));
    assert_ok(weft_download(array, &host, &error), error.message);
    weft_array_destroy(array);
    return host;
}

/* Each item must equal that image alone on the CPU, which the other tests hold to the reference. */
static void check_mixed_batch(weft_filter filter)
{
    enum { COUNT = 5 };
    static const int sizes[COUNT][2] = {{301, 47}, {1, 1}, {70, 19}, {33, 90}, {1030, 5}};
    struct random random = {filter};
    struct guarded buffers[COUNT];
    weft_view hosts[COUNT], views[COUNT];
    weft_error error;
    for (int i = 0; i < COUNT; i++) {
        size_t pitch = 3 * (size_t)sizes[i][0] + i;
        buffers[i] = guarded_create(test_stream(), i + pitch * sizes[i][1], &random);
        assert_ok(weft_view_image(&hosts[i], buffers[i].host + i, buffers[i].size - i,
                                  (weft_device){WEFT_CPU}, WEFT_U8, sizes[i][0], sizes[i][1], 3,
                                  (int64_t)pitch, &error),
                  error.message);
        views[i] = guarded_view(&buffers[i], &hosts[i]);
    }
    weft_batch *batch = nullptr;
    weft_stream *cpu = nullptr;
    assert_ok(weft_batch_create(&batch, test_stream(), views, COUNT, &error), error.message);
    assert_ok(weft_stream_create(&cpu, (weft_device){WEFT_CPU}, nullptr, &error), error.message);
    weft_pipeline *together = weft_pipeline_create(test_stream());
    weft_pipeline *alone = weft_pipeline_create(cpu);

    weft_view stack =
        finished_on_host(shrunk_and_sharpened(weft_from(together, weft_batch_view(batch)), filter));
    assert_int_equal(stack.shape[0], COUNT);
    for (int i = 0; i < COUNT; i++) {
        weft_view expected =
            finished_on_host(shrunk_and_sharpened(weft_from(alone, &hosts[i]), filter));
        weft_view item = sliced(&stack, 0, i, 1);
        item = without_axis(&item, 0);
        assert_true(same_shape(&item, &expected));
        assert_int_equal(first_difference(&item, &expected), -1);
        free(expected.data);
        guarded_destroy(&buffers[i]);
    }
    free(stack.data);
    weft_pipeline_destroy(together);
    weft_pipeline_destroy(alone);
    weft_batch_destroy(batch);
    weft_stream_destroy(cpu);
}

static void mixed_batches_resize(void **)
{
    for (weft_filter filter = test_target() == ON_STANDIN ? WEFT_LANCZOS : WEFT_LINEAR;
         filter <= WEFT_LANCZOS; filter++)
        check_mixed_batch(filter);
}

struct reading {
    uint64_t time;
    int32_t low, high;
    uint16_t sensor; /* and 6 bytes of padding */
};

static const weft_field reading_fields[] = {{"time", offsetof(struct reading, time), WEFT_U64},
                                            {"low", offsetof(struct reading, low), WEFT_I32},
                                            {"high", offsetof(struct reading, high), WEFT_I32},
                                            {"sensor", offsetof(struct reading, sensor), WEFT_U16}};
static const weft_record reading_record = {sizeof(struct reading), 4, reading_fields};

static weft_value record_change(weft_value a, weft_value b, void *)
{
    weft_value fields[] = {weft_subtract(weft_part(a, "time"), weft_part(b, "time"),
                                         &(weft_arithmetic_options){.wrap = true}),
                           weft_minimum(weft_part(a, "low"), weft_part(b, "high"), nullptr),
                           weft_maximum(weft_part(a, "high"), weft_part(b, "low"), nullptr),
                           weft_part(b, "sensor")};
    return weft_zip(&reading_record, fields);
}

static struct reading change(struct reading a, struct reading b)
{
    return (struct reading){a.time - b.time, a.low < b.high ? a.low : b.high,
                            a.high > b.low ? a.high : b.low, b.sensor};
}

static void check_records_in_place(int64_t count, weft_side side)
{
    struct random random = {count};
    struct guarded buffer =
        guarded_create(test_stream(), 8 + count * sizeof(struct reading), &random);
    const struct reading *before = (struct reading *)(buffer.sent + 8);
    struct reading *after = (struct reading *)(buffer.host + 8);
    weft_view host;
    weft_error error;
    assert_ok(weft_view_records(&host, after, buffer.size - 8, (weft_device){WEFT_CPU},
                                &reading_record, count, &error),
              error.message);
    weft_view view = guarded_view(&buffer, &host);

    weft_pipeline *pipeline = weft_pipeline_create(test_stream());
    weft_adjacent_options options = {.side = side, .difference = {record_change}};
    weft_value changes =
        weft_adjacent_difference(weft_input(pipeline, "readings", &view), &options);
    weft_plan *plan = nullptr;
    assert_ok(weft_prepare(&(weft_output){changes, &view, "changes"}, 1, &plan),
              weft_message(pipeline));
    if (count > 100000)
        assert_true(weft_plan_scratch_size(plan) < buffer.size / 4);
    assert_ok(weft_plan_run(plan, test_stream(), &view, &view, nullptr, 0, &error), error.message);

    guarded_download(&buffer);
    assert_true(guarded_intact(&buffer));
    assert_memory_equal(buffer.host, buffer.sent, 8);
    for (int64_t i = 0; i < count; i++) {
        int64_t beside = side == WEFT_LEFT ? i - 1 : i + 1;
        struct reading expected =
            beside < 0 || beside == count ? before[i] : change(before[i], before[beside]);
        assert_memory_equal(&after[i], &expected,
                            offsetof(struct reading, sensor) + sizeof(uint16_t));
    }
    weft_plan_destroy(plan);
    weft_pipeline_destroy(pipeline);
    guarded_destroy(&buffer);
}

static void records_differ_in_place(void **)
{
    static const int64_t counts[] = {5001, 0, 1, 2, 255, 256, 257, 513, 300001};
    for (int i = 0; i < (test_target() == ON_STANDIN ? 1 : 9); i++) {
        check_records_in_place(counts[i], WEFT_LEFT);
        check_records_in_place(counts[i], WEFT_RIGHT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mixed_batches_resize),
                                       cmocka_unit_test(records_differ_in_place)};
    test_stream();
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
