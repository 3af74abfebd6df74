/* Prepared plans: their ports, what a run checks, and scratch. */
#include "fixture.h"

enum { LENGTH = 1000 };

static weft_value named(const char *name, weft_view like)
{
    weft_view layout = layout_of(like);
    return weft_input(pipeline, name, &layout);
}

static weft_plan *prepared(weft_output output)
{
    weft_plan *plan;
    assert_recorded(weft_prepare(&output, 1, &plan));
    weft_pipeline_reset(pipeline);
    return plan;
}

static weft_value seven_more(weft_view like)
{
    return weft_add(named("x", like), weft_integer(7), nullptr);
}

static weft_status run(const weft_plan *plan, weft_view input, weft_view output)
{
    return weft_plan_run(plan, stream, &input, &output, nullptr, 0, &error);
}

static weft_view array_for(const weft_port *port)
{
    weft_array *array;
    assert_done(weft_array_like(&array, stream, &port->layout, &error));
    return *weft_array_view(kept(array));
}

static void ports_cover_parts_and_counts(void **)
{
    weft_view input = ramp(LENGTH), level = slice(input, 989, 1, 1), outputs[4];
    weft_value fixed = weft_from(pipeline, &level), x = named("x", input);
    weft_output asked[] = {{weft_minmax(x, nullptr), .name = "range"},
                           {weft_select(x, weft_greater(x, fixed)), .name = "high"}};
    weft_plan *plan;
    assert_recorded(weft_prepare(asked, 2, &plan));
    weft_pipeline_reset(pipeline);
    assert_int_equal(weft_plan_input_count(plan), 1);
    assert_string_equal(weft_plan_input(plan, 0)->name, "x");
    assert_int_equal(weft_plan_output_count(plan), 4);
    assert_null(weft_plan_output(plan, 4));
    const char *names[] = {"range.min", "range.max", "high", "high.count"};
    for (int i = 0; i < 4; i++) {
        assert_string_equal(weft_plan_output(plan, i)->name, names[i]);
        outputs[i] = array_for(weft_plan_output(plan, i));
    }
    assert_done(weft_plan_run(plan, stream, &input, outputs, nullptr, 0, &error));
    assert_int_equal(weft_stream_counters(stream).kernels_launched, weft_plan_kernel_count(plan));
    weft_plan_destroy(plan);
    assert_int_equal(*(int32_t *)fetched(outputs[1]), LENGTH - 1);
    assert_int_equal(*(int64_t *)fetched(outputs[3]), 10);
    assert_ramp(slice(outputs[2], 0, 10, 1), 990);
}

static void runs_take_any_pointers_and_stream(void **state)
{
    weft_view whole = ramp(LENGTH + 8), room = ramp(LENGTH + 8);
    weft_plan *plan = prepared((weft_output){seven_more(slice(whole, 0, LENGTH, 1))});
    assert_done(weft_stream_wait(stream, &error));
    set_up(state);
    for (int start = 0; start < 8; start++) {
        weft_view output = slice(room, start * 3 % 8, LENGTH, 1);
        assert_done(run(plan, slice(whole, start, LENGTH, 1), output));
        assert_ramp(output, start + 7);
    }
    weft_counters counters = weft_stream_counters(stream);
    assert_int_equal(counters.plans_made + counters.kernels_compiled + counters.kernels_loaded, 0);
    weft_plan_destroy(plan);
}

static void runs_refuse_other_layouts(void **)
{
    weft_view whole = ramp(LENGTH + LENGTH), input = slice(whole, 0, LENGTH, 1),
              output = ramp(LENGTH);
    weft_plan *plan = prepared((weft_output){seven_more(input), .name = "y"});
    weft_view wrong[] = {whole, slice(whole, 0, LENGTH, 2),         layout_of(input), input, input,
                         input, slice(whole, LENGTH + 1, LENGTH, 1)};
    const char *words[] = {"input 'x': expected the shape",
                           "strides [4], got [8]",
                           "no data",
                           "type i32, got f32",
                           "cuda:7",
                           "align",
                           "allocation"};
    wrong[3].type = WEFT_F32;
    wrong[4].device = (weft_device){WEFT_CUDA, 7};
    wrong[5].data = (char *)input.data + 1;
    for (int i = 0; i < 7; i++)
        assert_refused(run(plan, wrong[i], output), WEFT_INVALID, words[i]);
    assert_refused(run(plan, input, whole), WEFT_INVALID, "output 'y'");
    assert_refused(run(nullptr, input, output), WEFT_INVALID, "NULL");
    assert_ramp(output, 0);
    weft_plan_destroy(plan);
}

static void runs_keep_to_the_prepared_aliasing(void **)
{
    weft_view whole = ramp(LENGTH + 1), apart = ramp(LENGTH);
    weft_view first = slice(whole, 0, LENGTH, 1), second = slice(whole, 1, LENGTH, 1);
    weft_plan *plain = prepared((weft_output){seven_more(first)});
    weft_plan *in_place = prepared((weft_output){seven_more(first), .in_place_of = "x"});
    weft_plan *overlapping = prepared((weft_output){seven_more(first), .overlaps = "x"});
    assert_refused(run(plain, first, first), WEFT_INVALID, "not prepared for");
    assert_refused(run(plain, first, second), WEFT_INVALID, "not prepared for");
    assert_refused(run(in_place, first, second), WEFT_INVALID, "prepared in place");
    assert_refused(run(in_place, first, apart), WEFT_INVALID, "prepared in place");
    assert_done(run(in_place, first, first));
    assert_done(run(overlapping, first, second));
    assert_done(run(overlapping, second, second));
    assert_done(run(overlapping, second, apart));
    assert_ramp(apart, 28);
    weft_plan_destroy(plain);
    weft_plan_destroy(in_place);
    weft_plan_destroy(overlapping);
    assert_unfinished(
        weft_prepare(&(weft_output){seven_more(first), .in_place_of = "z"}, 1, &plain),
        WEFT_INVALID, "no input is named 'z'");
    weft_output narrower = {weft_cast(seven_more(first), WEFT_U8, nullptr), .in_place_of = "x"};
    assert_unfinished(weft_prepare(&narrower, 1, &plain), WEFT_INVALID, "element size");
}

/* A reduction, a temporary and a scan. */
static weft_value centred_sums(weft_value x)
{
    weft_value sums = weft_cumsum(weft_subtract(x, weft_max(x, nullptr), nullptr), nullptr);
    return weft_flip(sums, nullptr);
}

static void exact_scratch_full_of_garbage_is_enough(void **)
{
    enum { LONG = 50000, GUARD = 512 };
    weft_view input = ramp(LONG);
    weft_plan *plan = prepared((weft_output){centred_sums(named("x", input))});
    size_t size = weft_plan_scratch_size(plan);
    assert_true(size > 0);
    for (size_t skew = 0; skew < 2; skew++) {
        weft_view room = garbage(GUARD + size + GUARD),
                  output = array_for(weft_plan_output(plan, 0));
        const char *before = fetched(room);
        char *scratch = (char *)room.data + GUARD + skew;
        int64_t allocations = weft_stream_counters(stream).allocations;
        assert_refused(weft_plan_run(plan, stream, &input, &output, scratch, size - 1, &error),
                       WEFT_INVALID, "scratch: expected");
        assert_refused(weft_plan_run(plan, stream, &input, &output, output.data, size, &error),
                       WEFT_INVALID, "scratch: it overlaps");
        assert_done(weft_plan_run(plan, stream, &input, &output, scratch, size, &error));
        assert_int_equal(weft_stream_counters(stream).allocations, allocations);
        const int64_t *sums = fetched(output);
        for (int64_t i = 0, sum = 0; i < LONG; i++)
            assert_int_equal(sums[LONG - 1 - i], sum += i - (LONG - 1));
        const char *after = fetched(room);
        assert_memory_equal(after, before, GUARD + skew);
        assert_memory_equal(after + GUARD + skew + size, before + GUARD + skew + size,
                            GUARD - skew);
    }
    weft_plan_destroy(plan);
}

static void a_batch_must_have_the_prepared_sizes(void **)
{
    weft_view images[] = {picture(20, 9, 1), picture(7, 30, 1), picture(20, 9, 1),
                          picture(7, 30, 1)};
    weft_batch *batches[3];
    for (int i = 0; i < 3; i++)
        assert_done(weft_batch_create(&batches[i], stream, images + i, 2, &error));
    weft_value x = weft_input(pipeline, "x", weft_batch_view(batches[0]));
    weft_plan *plan = prepared((weft_output){weft_resize(x, 8, 8, nullptr)});
    weft_batch_destroy(batches[0]);
    weft_view output = array_for(weft_plan_output(plan, 0)), alike = *weft_batch_view(batches[2]);
    assert_refused(run(plan, *weft_batch_view(batches[1]), output), WEFT_INVALID, "sizes");
    assert_done(run(plan, alike, output));
    assert_views_equal(output, finished(weft_resize(weft_from(pipeline, &alike), 8, 8, nullptr)));
    weft_plan_destroy(plan);
    weft_batch_destroy(batches[1]);
    weft_batch_destroy(batches[2]);
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(ports_cover_parts_and_counts),
        RUNTIME_TEST(runs_take_any_pointers_and_stream),
        RUNTIME_TEST(runs_refuse_other_layouts),
        RUNTIME_TEST(runs_keep_to_the_prepared_aliasing),
        RUNTIME_TEST(exact_scratch_full_of_garbage_is_enough),
        RUNTIME_TEST(a_batch_must_have_the_prepared_sizes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
