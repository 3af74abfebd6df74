/* The colour family's C functions, its refusals, and the cost of new numbers. */
#include <string.h>

#include "support/test.h"

static const uint8_t samples[2][3][4] = {{{250, 3, 77, 9}, {1, 2, 4, 200}, {90, 91, 17, 128}},
                                         {{0, 255, 254, 0}, {33, 180, 201, 255}, {7, 130, 6, 64}}};

static weft_pipeline *pipeline;
static weft_value x;
static weft_error error;

static int begin(void **)
{
    weft_pipeline_reset(pipeline);
    x = weft_literal(pipeline, WEFT_U8, 3, (int64_t[]){2, 3, 4}, samples);
    return 0;
}

/* All zero if the text is refused. */
static weft_value recorded(const char *text)
{
    weft_text_outputs *outputs;
    if (weft_text_record(pipeline, text, strlen(text), &(weft_named_value){"x", x}, 1, &outputs,
                         &error))
        return (weft_value){};
    weft_value value = outputs->items[0].value;
    weft_text_outputs_destroy(outputs);
    return value;
}

static void assert_means(weft_value value, const char *text)
{
    int64_t differences = -1;
    weft_value count = weft_count_nonzero(weft_not_equal(value, recorded(text)), nullptr);
    if (weft_finish_into(count, &(weft_view){.data = &differences, .type = WEFT_I64}) ||
        differences)
        fail_msg("%s is not what its C function gives. %s", text, weft_message(pipeline));
}

static void functions_pass_their_options(void **)
{
    weft_value weights = weft_list((double[]){0.5, 0.25, 0.1, 0.1}, 4);
    assert_means(weft_gray(x, &(weft_gray_options){WEFT_BGR, weights, WEFT_TOWARD_ZERO}),
                 "gray(x, bgr, [0.5, 0.25, 0.1, 0.1], zero)");
    assert_means(weft_color_norm(x, &(weft_color_norm_options){WEFT_L1, true, WEFT_TOWARD_ZERO}),
                 "color_norm(x, l1, true, zero)");
    weft_value matrix = weft_list((double[]){0, 1, 0, 0, 0, 0.5, 1, 0, 0}, 9);
    assert_means(
        weft_color_twist(x, matrix, &(weft_twist_options){weft_number(1.9), WEFT_TOWARD_ZERO}),
        "color_twist(x, [[0, 1, 0, 1.9], [0, 0, 0.5, 1.9], [1, 0, 0, 1.9]], rounding=zero)");
    weft_value plane = weft_channel(x, 0);
    assert_means(weft_from_gray(plane), "x | channels([0, 0, 0])");
    assert_means(weft_demosaic(plane, WEFT_GBRG,
                               &(weft_demosaic_options){WEFT_ADAPTIVE_GREEN, WEFT_BGR, true}),
                 "x | channel(0) | demosaic(gbrg, adaptive, bgr, true)");
    assert_means(weft_gamma_encode(x, WEFT_BT709_CURVE, &(weft_gamma_options){.keep_alpha = true}),
                 "gamma_encode(x, bt709, keep_alpha=true)");
    assert_means(weft_gamma_decode(x, WEFT_SRGB_CURVE, &(weft_gamma_options){.truncate = true}),
                 "gamma_decode(x, srgb, truncate=true)");
}

static void conversions_pass_their_options(void **)
{
    const weft_color_options bgr = {WEFT_BGR};
    assert_means(weft_from_ycbcr(weft_to_ycbcr(x, WEFT_BT2020, WEFT_FULL, &bgr), WEFT_BT709,
                                 WEFT_LIMITED, nullptr),
                 "x | to_ycbcr(bt2020, full, bgr) | from_ycbcr(bt709, limited)");
    assert_means(weft_from_ycc(weft_to_analog_yuv(x, &bgr), nullptr),
                 "x | to_analog_yuv(bgr) | from_ycc");
    assert_means(weft_from_xyz(weft_to_ycc(x, nullptr), &bgr), "x | to_ycc | from_xyz(bgr)");
    assert_means(weft_from_analog_yuv(weft_to_xyz(x, nullptr), nullptr),
                 "x | to_xyz | from_analog_yuv");
    const weft_cie_options light = {WEFT_BGR, .linear = true},
                           root = {.pure_root = true, .truncate = true};
    assert_means(weft_from_luv(weft_to_lab(x, &root), &light),
                 "x | to_lab(pure_root=true, truncate=true) | from_luv(bgr, linear=true)");
    assert_means(weft_from_lab(weft_to_luv(x, nullptr), nullptr), "x | to_luv | from_lab");
    const weft_hue_options hue = {WEFT_BGR, true, 256};
    assert_means(weft_from_hls(weft_to_hsv(x, &hue), nullptr),
                 "x | to_hsv(bgr, 256, true) | from_hls");
    assert_means(weft_from_hsv(weft_to_hls(x, nullptr), &hue),
                 "x | to_hls | from_hsv(bgr, 256, true)");
    assert_means(weft_to_ycck(weft_to_cmyk(x, nullptr)), "x | to_cmyk | to_ycck");
    assert_means(weft_from_cmyk(weft_from_ycck(x), &(weft_cmyk_options){WEFT_BGR, true}),
                 "x | from_ycck | from_cmyk(bgr, true)");
}

static void refusals_say_what_was_expected(void **)
{
    static const char *const cases[][2] = {
        {"color_twist(x, [[1, 0], [0, 1]])", "expected 4x4 or 4x5 for 4 channels, or a row and a "
                                             "column less to keep alpha, got shape 2x2"},
        {"color_twist(x, full(f32, [4, 3], 1))", "got shape 4x3"},
        {"color_twist(x, full(f32, [3, 4], 1), offsets=1)", "offsets: expected none"},
        {"color_twist(x, full(f32, [3, 3], 1), [1, 2])", "one number or a list of 3, got shape 2"},
        {"gray(x, weights=[1, 2])", "weights: expected a list of 3 or 4 numbers, got shape 2"},
        {"x | channel(0) | gray(weights=[1, 2, 3])", "expected an image of 3 or 4 channels"},
        {"demosaic(x, rggb)", "raw: expected an image of 1 channel, got shape 2x3x4"},
        {"demosaic(u8[1, 2], rggb)", "raw: expected an image of 1 channel, got shape 2"},
        {"x | greater(3) | gamma_encode(srgb)", "expected numbers, got bool"},
        {"x | cast(i16) | to_lab", "expected u8, u16 or floats, got i16"},
        {"x | channel(0) | to_luv", "expected an image of 3 or 4 channels"},
        {"x | from_cmyk | from_cmyk", "expected an image of 4 channels"},
        {"to_hsv(x, turn=360)", "turn: expected 1 to 256 for u8, got 360"},
        {"from_hls(x, turn=nan)", "got nan"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        begin(nullptr);
        if (recorded(cases[i][0]).pipeline || !strstr(error.message, cases[i][1]))
            fail_msg("%s: expected \"%s\", got \"%s\"", cases[i][0], cases[i][1], error.message);
    }
}

static void new_numbers_need_no_plan(void **)
{
    int64_t plans[2];
    for (int i = 0; i < 2; i++) {
        begin(nullptr);
        weft_value matrix = weft_list((double[12]){i, 0.5, -3 * i}, 12);
        weft_value hsv =
            weft_to_hsv(weft_color_twist(x, matrix, nullptr), &(weft_hue_options){.turn = 255 + i});
        weft_array *result;
        assert_int_equal(weft_finish(hsv, &result), WEFT_OK);
        weft_array_destroy(result);
        plans[i] = weft_stream_counters(test_stream()).plans_made;
    }
    assert_int_equal(plans[1], plans[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(functions_pass_their_options, begin),
        cmocka_unit_test_setup(conversions_pass_their_options, begin),
        cmocka_unit_test(refusals_say_what_was_expected),
        cmocka_unit_test(new_numbers_need_no_plan),
    };
    pipeline = weft_pipeline_create(test_stream());
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_pipeline_destroy(pipeline);
    return failures;
}
