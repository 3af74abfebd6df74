/* Views and records: what is accepted, and what the refusals say. */
#include <string.h>

#include "support/test.h"

static const weft_device cpu;
alignas(16) static char memory[1024];
static weft_error error;

static void assert_refused(weft_status status, weft_status expected, const char *words)
{
    assert_int_equal(status, expected);
    if (!strstr(error.message, words))
        fail_msg("expected \"%s\" in \"%s\"", words, error.message);
}

static void assert_view_refused(weft_view view, weft_status expected, const char *words)
{
    assert_refused(weft_view_check(&view, &error), expected, words);
    assert_int_equal(weft_view_check(&view, nullptr), expected);
}

/* 10 by 6 pixels of three u16, in rows of 64 bytes, with not a byte to spare. */
static weft_view image(void)
{
    weft_view view;
    assert_ok(weft_view_image(&view, memory, 5 * 64 + 60, cpu, WEFT_U16, 10, 6, 3, 64, &error),
              error.message);
    return view;
}

static void regions_and_planes_point_into_the_image(void **)
{
    weft_view view = image();
    assert_ok(weft_view_region(&view, &view, 2, 1, 8, 5, &error), error.message);
    assert_ok(weft_view_channel(&view, &view, 2, &error), error.message);
    assert_ptr_equal(view.data, memory + 64 + 12 + 4);
    assert_string_equal(view.axes, "HW");
    assert_memory_equal(view.shape, ((int64_t[]){5, 8, 0}), 24);
    assert_memory_equal(view.strides, ((int64_t[]){64, 6, 0}), 24);
    assert_int_equal(weft_view_length(&view), 40);
}

static void a_refused_view_is_not_written(void **)
{
    weft_view whole = image();
    weft_view view = {.rank = 7};
    assert_refused(weft_view_region(&view, &whole, 3, 0, 8, 1, &error), WEFT_INVALID,
                   "width axis, of size 10");
    assert_refused(weft_view_region(&view, &whole, 0, INT64_MAX, 1, INT64_MAX, &error),
                   WEFT_INVALID, "height");
    assert_refused(weft_view_channel(&view, &whole, -1, &error), WEFT_INVALID, "channel");
    assert_refused(weft_view_image(&view, memory, 1024, cpu, WEFT_U16, 10, 6, 3, 58, &error),
                   WEFT_INVALID, "row's 60 bytes, got 58");
    assert_refused(weft_view_image(&view, memory, 379, cpu, WEFT_U16, 10, 6, 3, 64, &error),
                   WEFT_INVALID, "0 to 380 of an allocation of 379");
    assert_refused(weft_view_packed(&view, memory, 1024, cpu, WEFT_U8, 9, (int64_t[9]){}, &error),
                   WEFT_OVER_LIMIT, "rank");
    assert_refused(weft_view_packed(&view, memory, 1024, cpu, WEFT_U8, 2, nullptr, &error),
                   WEFT_INVALID, "NULL");
    assert_int_equal(view.rank, 7);
}

static void strides_stay_within_the_allocation(void **)
{
    weft_view view = image();
    view.strides[0] = -64;
    assert_view_refused(view, WEFT_INVALID, "bytes -320 to 60");
    view.data = memory + 320;
    assert_ok(weft_view_check(&view, &error), error.message);
    view.strides[0] = INT64_MIN;
    assert_view_refused(view, WEFT_OVER_LIMIT, "strides are too large");
    view.shape[1] = 0;
    assert_ok(weft_view_check(&view, &error), error.message);
}

static void each_field_of_a_view_is_checked(void **)
{
    const int64_t huge = 1LL << 32;
    assert_view_refused((weft_view){}, WEFT_INVALID, "element type");
    assert_view_refused((weft_view){.type = (weft_type)99}, WEFT_INVALID, "99");
    assert_view_refused((weft_view){.type = WEFT_U8, .device = {WEFT_CUDA, -1}}, WEFT_INVALID,
                        "device");
    assert_view_refused((weft_view){.type = WEFT_U8, .rank = 1, .shape = {-4}}, WEFT_INVALID,
                        "got -4");
    assert_view_refused((weft_view){.type = WEFT_U8, .rank = 3, .shape = {huge, 0, huge}},
                        WEFT_OVER_LIMIT, "too large");
    assert_view_refused((weft_view){.data = memory + 2, .type = WEFT_CF32}, WEFT_INVALID,
                        "aligned to 4");
    assert_view_refused((weft_view){.type = WEFT_F32, .rank = 1, .shape = {2}, .strides = {6}},
                        WEFT_INVALID, "multiple of 4");
    assert_view_refused((weft_view){.type = WEFT_U8, .rank = 2, .axes = "HH"}, WEFT_INVALID,
                        "\"HH\"");
    assert_view_refused((weft_view){.type = WEFT_U8, .rank = 2, .axes = "HWC"}, WEFT_INVALID,
                        "2 axis letters");
    assert_view_refused((weft_view){.type = WEFT_U8, .rank = 2, .axes = "hw"}, WEFT_INVALID,
                        "\"hw\"");
    assert_refused(weft_view_check(nullptr, &error), WEFT_INVALID, "NULL");
}

static void assert_record_refused(size_t size, weft_field second, const char *words)
{
    weft_record record = {size, 2, (weft_field[]){{"a", 0, WEFT_F32}, second}};
    assert_view_refused((weft_view){.type = WEFT_RECORD, .record = &record}, WEFT_INVALID, words);
}

static void records_must_be_possible_structs(void **)
{
    assert_record_refused(8, (weft_field){"b", 2, WEFT_I16}, "a and b overlap");
    assert_record_refused(8, (weft_field){"a", 4, WEFT_I16}, "two fields are named a");
    assert_record_refused(8, (weft_field){"b", 5, WEFT_I16}, "multiples of 2");
    assert_record_refused(6, (weft_field){"b", 4, WEFT_I16}, "multiples of 4");
    assert_record_refused(8, (weft_field){"b", 8, WEFT_U8}, "ends beyond");
    assert_record_refused(8, (weft_field){"b", SIZE_MAX, WEFT_U8}, "ends beyond");
    assert_record_refused(8, (weft_field){nullptr, 4, WEFT_U8}, "no name");
    assert_record_refused(8, (weft_field){"b", 4, WEFT_RECORD}, "needs a description");
}

static void records_are_bounded(void **)
{
    static weft_record itself;
    static const weft_field inner = {"inner", 0, WEFT_RECORD, &itself};
    itself = (weft_record){8, 1, &inner};
    assert_view_refused((weft_view){.type = WEFT_RECORD, .record = &itself}, WEFT_OVER_LIMIT,
                        "nested");

    weft_record levels[8];
    weft_field halves[8][2];
    for (int i = 0; i < 8; i++) {
        weft_type type = i ? WEFT_RECORD : WEFT_CI16;
        halves[i][0] = (weft_field){"low", 0, type, i ? &levels[i - 1] : nullptr};
        halves[i][1] = (weft_field){"high", 4U << i, type, halves[i][0].record};
        levels[i] = (weft_record){8U << i, 2, halves[i]};
    }
    weft_view view;
    assert_ok(weft_view_records(&view, memory, 1024, cpu, &levels[6], 2, &error), error.message);
    assert_int_equal(weft_view_element_size(&view), 512);
    assert_refused(weft_view_records(&view, memory, 1024, cpu, &levels[7], 1, &error),
                   WEFT_OVER_LIMIT, "256 numbers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regions_and_planes_point_into_the_image),
        cmocka_unit_test(a_refused_view_is_not_written),
        cmocka_unit_test(strides_stay_within_the_allocation),
        cmocka_unit_test(each_field_of_a_view_is_checked),
        cmocka_unit_test(records_must_be_possible_structs),
        cmocka_unit_test(records_are_bounded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
