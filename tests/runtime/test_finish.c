/* Finishing: new arrays, views, aliasing, parts, counts, batches and owned inputs. */
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { LENGTH = 1000 };

static void a_repeated_finish_plans_and_allocates_nothing(void **)
{
    weft_view inputs[] = {ramp(LENGTH), ramp(LENGTH)};
    weft_counters first = {};
    for (int i = 0; i < 6; i++) {
        weft_array *array;
        weft_pipeline_reset(pipeline);
        assert_recorded(weft_finish(plus(inputs[i % 2], 10 + i), &array));
        assert_ramp(*weft_array_view(array), 10 + i);
        weft_array_destroy(array);
        first = i ? first : weft_stream_counters(stream);
    }
    weft_counters last = weft_stream_counters(stream);
    assert_int_equal(last.plans_made, first.plans_made);
    assert_int_equal(last.allocations, first.allocations);
    assert_int_equal(last.kernels_launched, 6);
    assert_ramp(inputs[0], 0);
}

static void outputs_may_be_or_overlap_inputs(void **)
{
    for (int shift = -3; shift <= 3; shift += 3) {
        weft_view whole = ramp(LENGTH + 6), output = slice(whole, 3 + shift, LENGTH, 1);
        assert_recorded(weft_finish_into(plus(slice(whole, 3, LENGTH, 1), 7), &output));
        assert_ramp(output, 10);
        weft_pipeline_reset(pipeline);
    }
    weft_view image = picture(70, 40, 1);
    weft_value blurred = weft_gaussian(weft_from(pipeline, &image), 5, nullptr);
    weft_view expected = finished(blurred);
    assert_recorded(weft_finish_into(blurred, &image));
    assert_views_equal(image, expected);
}

static void channels_of_one_image_are_separate_outputs(void **)
{
    weft_view image = picture(33, 9, 3), planes[3];
    const uint8_t *before = fetched(image);
    for (int c = 0; c < 3; c++)
        assert_done(weft_view_channel(&planes[c], &image, c, &error));
    weft_output swapped[] = {{weft_from(pipeline, &planes[2]), &planes[0]},
                             {weft_from(pipeline, &planes[0]), &planes[2]}};
    assert_recorded(weft_finish_all(swapped, 2, nullptr));
    const uint8_t *after = fetched(image);
    for (int i = 0; i < 33 * 9 * 3; i++)
        assert_int_equal(after[i], before[i / 3 * 3 + 2 - i % 3]);
}

static void a_failed_finish_touches_no_output(void **)
{
    weft_view input = ramp(LENGTH), good = ramp(LENGTH), other = ramp(LENGTH + 1);
    weft_view wrong[] = {other, good, slice(other, 0, LENGTH, 0), input, input, layout_of(input)};
    const char *words[] = {"shape [1000], got [1001]",
                           "overlaps output 0",
                           "overlaps itself",
                           "type i32, got u32",
                           "cuda:7",
                           "no data"};
    wrong[3].type = WEFT_U32;
    wrong[4].device = (weft_device){WEFT_CUDA, 7};
    for (int i = 0; i < 6; i++) {
        weft_output outputs[] = {
            {plus(input, 1), &good}, {plus(input, 2)}, {plus(input, 3), &wrong[i]}};
        weft_array *arrays[3];
        assert_unfinished(weft_finish_all(outputs, 3, arrays), WEFT_INVALID, words[i]);
        assert_null(arrays[1]);
    }
    assert_ramp(good, 0);
    assert_ramp(other, 0);
}

static void wrong_values_and_inputs_are_refused(void **)
{
    weft_array *array;
    weft_view input = ramp(LENGTH), layout = layout_of(input);
    assert_unfinished(weft_finish(weft_input(pipeline, "x", &layout), &array), WEFT_INVALID,
                      "input 'x': its view has no data");
    weft_value stale = plus(input, 1);
    weft_pipeline_reset(pipeline);
    assert_unfinished(weft_finish(stale, &array), WEFT_INVALID, "reset");
    assert_unfinished(weft_finish_into(plus(input, 1), nullptr), WEFT_INVALID, "neither a view");
    assert_int_equal(weft_finish(weft_number(1), &array), WEFT_INVALID);
    input.device = (weft_device){WEFT_CUDA, 7};
    assert_unfinished(weft_finish(plus(input, 1), &array), WEFT_INVALID, "cuda:7");
    assert_null(array);
}

static void results_have_parts_and_counts(void **)
{
    weft_view input = ramp(LENGTH);
    weft_value x = weft_from(pipeline, &input);
    weft_output outputs[] = {{weft_max_with_index(plus(input, 5), nullptr)},
                             {weft_select(x, weft_greater(x, weft_integer(989)))}};
    weft_array *arrays[2];
    assert_recorded(weft_finish_all(outputs, 2, arrays));
    assert_int_equal(weft_array_part_count(kept(arrays[0])), 2);
    assert_string_equal(weft_array_part_name(arrays[0], 1), "index");
    weft_array *value = weft_array_part(arrays[0], "value");
    weft_array_destroy(value);
    assert_int_equal(*(int32_t *)fetched(*weft_array_view(value)), LENGTH + 4);
    assert_int_equal(*(int64_t *)fetched(*weft_array_view(weft_array_part(arrays[0], "index"))),
                     999);
    assert_null(weft_array_count(arrays[0]));
    assert_int_equal(weft_array_view(kept(arrays[1]))->shape[0], LENGTH);
    assert_int_equal(*(int64_t *)fetched(*weft_array_count(arrays[1])), 10);
    assert_done(weft_array_shorten(arrays[1], &error));
    assert_int_equal(weft_array_view(arrays[1])->shape[0], 10);
    assert_ramp(*weft_array_view(arrays[1]), 990);
    assert_unfinished(weft_finish_into(outputs[0].value, &input), WEFT_INVALID, "weft_part");
}

static void empty_arrays_finish(void **)
{
    weft_view nothing = ramp(0);
    assert_int_equal(finished(plus(nothing, 1)).shape[0], 0);
    assert_int_equal(*(int64_t *)fetched(finished(weft_sum(plus(nothing, 1), nullptr))), 0);
}

static weft_value owned_ramp(void **memory)
{
    weft_array *array;
    weft_view source = ramp(LENGTH);
    assert_recorded(weft_finish(weft_from(pipeline, &source), &array));
    weft_pipeline_reset(pipeline);
    *memory = weft_array_view(array)->data;
    return weft_from_owned(pipeline, array);
}

static void an_owned_input_is_reused_where_that_is_free(void **)
{
    void *memory;
    weft_array *array;
    weft_value x = owned_ramp(&memory);
    weft_view result = finished(weft_add(x, weft_integer(3), nullptr));
    assert_ptr_equal(result.data, memory);
    assert_ramp(result, 3);
    assert_null(weft_take_back(x));
    assert_unfinished(weft_finish(weft_abs(x, nullptr), &array), WEFT_INVALID, "reused its memory");

    x = owned_ramp(&memory);
    assert_ptr_not_equal(finished(weft_flip(x, nullptr)).data, memory);
    weft_crop(x, -1, 0, 0, 0);
    assert_int_not_equal(weft_pipeline_status(pipeline), WEFT_OK);
    array = kept(weft_take_back(x));
    weft_pipeline_reset(pipeline);
    assert_ptr_equal(weft_array_view(array)->data, memory);
    assert_ramp(*weft_array_view(array), 0);
}

static void a_batch_resizes_as_its_images_do(void **)
{
    weft_view large = picture(90, 50, 3), images[3] = {picture(31, 17, 3), picture(8, 40, 3)};
    assert_done(weft_view_region(&images[2], &large, 5, 3, 61, 22, &error));
    weft_batch *batch;
    assert_done(weft_batch_create(&batch, stream, images, 3, &error));
    weft_array *array;
    assert_unfinished(weft_finish(weft_from(pipeline, weft_batch_view(batch)), &array),
                      WEFT_INVALID, "differ in size");
    weft_view stack =
        finished(weft_resize(weft_from(pipeline, weft_batch_view(batch)), 16, 12, nullptr));
    weft_batch_destroy(batch);
    garbage(96);
    const uint8_t *pixels = fetched(stack);
    size_t size = (size_t)weft_view_length(&stack) / 3;
    for (size_t i = 0; i < 3; i++) {
        weft_pipeline_reset(pipeline);
        weft_view alone = finished(weft_resize(weft_from(pipeline, &images[i]), 16, 12, nullptr));
        assert_memory_equal(pixels + i * size, fetched(alone), size);
    }
    images[1] = picture(8, 8, 4);
    assert_refused(weft_batch_create(&batch, stream, images, 3, &error), WEFT_INVALID, "image 1");
}

static void nv12_planes_may_have_different_strides(void **)
{
    weft_view wide_y = picture(64, 21, 1), wide_uv = picture(47, 11, 2), y, uv;
    assert_done(weft_view_region(&y, &wide_y, 1, 0, 37, 21, &error));
    assert_done(weft_view_region(&uv, &wide_uv, 2, 0, 19, 11, &error));
    weft_view planes[2][2] = {{y, uv},
                              {uploaded(host_image(fetched(y), WEFT_U8, 37, 21, 1)),
                               uploaded(host_image(fetched(uv), WEFT_U8, 19, 11, 2))}};
    weft_view results[2];
    for (int i = 0; i < 2; i++)
        results[i] = finished(weft_from_nv12(weft_from(pipeline, &planes[i][0]),
                                             weft_from(pipeline, &planes[i][1]), WEFT_BT709,
                                             WEFT_LIMITED, nullptr));
    assert_views_equal(results[0], results[1]);
}

static void differences_in_place_need_no_second_copy(void **)
{
    enum { LONG = 1 << 20 };
    use_options((weft_stream_options){.threads = 2});
    for (weft_side side = WEFT_LEFT; side <= WEFT_RIGHT; side++) {
        weft_view signal = ramp(LONG);
        int64_t before = weft_stream_counters(stream).bytes_in_use;
        weft_value steps = weft_adjacent_difference(weft_from(pipeline, &signal),
                                                    &(weft_adjacent_options){.side = side});
        assert_recorded(weft_finish_into(steps, &signal));
        assert_in_range(weft_stream_counters(stream).peak_bytes_in_use - before, 0, LONG * 4 / 8);
        const int32_t *numbers = fetched(signal);
        for (int i = 1; i < LONG - 1; i++)
            assert_int_equal(numbers[i], side == WEFT_LEFT ? 1 : -1);
        assert_int_equal(numbers[LONG - 1], side == WEFT_LEFT ? 1 : LONG - 1);
    }
}

static void explaining_needs_no_stream_or_data(void **)
{
    weft_view layout = layout_of(picture(64, 48, 3));
    weft_pipeline *idle = weft_pipeline_create(nullptr);
    weft_output output = {weft_sharpen(weft_input(idle, "photo", &layout), nullptr)};
    char *brief, *full, *in_place;
    assert_ok(weft_explain(&output, 1, nullptr, &brief), weft_message(idle));
    assert_ok(weft_explain(&output, 1, &(weft_explain_options){true, true}, &full),
              weft_message(idle));
    output.in_place_of = "photo";
    assert_ok(weft_explain(&output, 1, nullptr, &in_place), weft_message(idle));
    assert_non_null(strstr(brief, "sharpen"));
    assert_null(strstr(brief, "__global__"));
    assert_non_null(strstr(full, "__global__"));
    assert_string_not_equal(brief, in_place);
    free(brief);
    free(full);
    free(in_place);
    weft_array *array;
    assert_int_equal(weft_finish(output.value, &array), WEFT_INVALID);
    assert_non_null(strstr(weft_message(idle), "no stream"));
    weft_pipeline_destroy(idle);
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(a_repeated_finish_plans_and_allocates_nothing),
        RUNTIME_TEST(outputs_may_be_or_overlap_inputs),
        RUNTIME_TEST(channels_of_one_image_are_separate_outputs),
        RUNTIME_TEST(a_failed_finish_touches_no_output),
        RUNTIME_TEST(wrong_values_and_inputs_are_refused),
        RUNTIME_TEST(results_have_parts_and_counts),
        RUNTIME_TEST(empty_arrays_finish),
        RUNTIME_TEST(an_owned_input_is_reused_where_that_is_free),
        RUNTIME_TEST(a_batch_resizes_as_its_images_do),
        RUNTIME_TEST(nv12_planes_may_have_different_strides),
        RUNTIME_TEST(differences_in_place_need_no_second_copy),
        RUNTIME_TEST(explaining_needs_no_stream_or_data),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
