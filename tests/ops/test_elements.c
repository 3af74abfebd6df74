/* Products, logic and conversions: their C functions, and what they refuse. */
#include <string.h>

#include "base/sizes.h"
#include "graph/pipeline.h"
#include "support/test.h"
#include "weft/weft.h"

/* Images of four channels: a, b and c are i16, f is f32 and m is bool. */
struct inputs {
    weft_pipeline *pipeline;
    weft_value a, b, c, f, m;
};

static weft_value image(weft_pipeline *pipeline, const char *name, weft_type type)
{
    weft_view view;
    assert_int_equal(weft_view_packed(&view, nullptr, 0, (weft_device){}, type, 3,
                                      (int64_t[]){6, 8, 4}, nullptr),
                     WEFT_OK);
    return weft_input(pipeline, name, &view);
}

static struct inputs new_inputs(void)
{
    struct inputs in = {weft_pipeline_create(nullptr)};
    in.a = image(in.pipeline, "a", WEFT_I16);
    in.b = image(in.pipeline, "b", WEFT_I16);
    in.c = image(in.pipeline, "c", WEFT_I16);
    in.f = image(in.pipeline, "f", WEFT_F32);
    in.m = image(in.pipeline, "m", WEFT_BOOL);
    return in;
}

static weft_status record(const struct inputs *in, const char *text, weft_error *error)
{
    weft_named_value named[] = {
        {"a", in->a}, {"b", in->b}, {"c", in->c}, {"f", in->f}, {"m", in->m}};
    weft_text_outputs *outputs = nullptr;
    weft_status status =
        weft_text_record(in->pipeline, text, strlen(text), named, COUNT_OF(named), &outputs, error);
    weft_text_outputs_destroy(outputs);
    return status;
}

/* What has been recorded through C must be the graph of the text. */
static void assert_spelled(struct inputs *in, const char *text)
{
    struct inputs other = new_inputs();
    weft_error error;
    if (record(&other, text, &error))
        fail_msg("%s", error.message);
    assert_string_equal(weft_message(in->pipeline), "");
    const struct graph *ours = &in->pipeline->graph;
    const struct graph *theirs = &other.pipeline->graph;
    assert_int_equal(ours->node_count, theirs->node_count);
    assert_memory_equal(ours->nodes, theirs->nodes, (size_t)ours->node_count * sizeof *ours->nodes);
    assert_memory_equal(ours->parameters, theirs->parameters,
                        (size_t)ours->parameter_count * sizeof *ours->parameters);
    weft_pipeline_destroy(other.pipeline);
    weft_pipeline_destroy(in->pipeline);
}

static const weft_element_options alpha = {.keep_alpha = true};

static void products_from_c(void **)
{
    struct inputs in = new_inputs();
    weft_accumulate_options masked = {.mask = in.m, .keep_alpha = true};
    weft_value x = weft_multiply_add(in.a, in.b, in.c, &(weft_arithmetic_options){.scale = 2});
    x = weft_multiply_scaled(x, in.b, &(weft_multiply_scaled_options){WEFT_TOWARD_ZERO, true});
    x = weft_remainder(weft_floor_divide(x, in.b, &alpha), in.c, nullptr);
    x = weft_accumulate_product(weft_accumulate_square(x, in.b, &masked), in.b, in.c, nullptr);
    weft_accumulate_weighted(x, in.b, weft_number(0.25), &masked);
    assert_spelled(&in, "multiply_add(a, b, c, scale=2) | multiply_scaled(b, zero, true) | "
                        "floor_divide(b, true) | remainder(c) | accumulate_square(b, m, true) | "
                        "accumulate_product(b, c) | accumulate_weighted(b, 0.25, m, true)");
}

static void bits_and_choices_from_c(void **)
{
    struct inputs in = new_inputs();
    weft_value x = weft_bitwise_or(weft_bitwise_and(in.a, in.b, &alpha), in.c, nullptr);
    x = weft_bitwise_not(weft_bitwise_xor(x, in.b, nullptr), &alpha);
    x = weft_right_shift(weft_left_shift(x, in.b, nullptr), weft_integer(3), nullptr);
    x = weft_clip(weft_masked_fill(x, in.m, in.b, &alpha), (weft_value){}, in.c, &alpha);
    weft_threshold_outside(x, weft_integer(1), weft_integer(9),
                           &(weft_threshold_outside_options){in.b, in.c, true});
    assert_spelled(&in, "bitwise_and(a, b, true) | bitwise_or(c) | bitwise_xor(b) | "
                        "bitwise_not(true) | left_shift(b) | right_shift(3) | "
                        "masked_fill(m, b, true) | clip(high=c, keep_alpha=true) | "
                        "threshold_outside(1, 9, b, c, true)");
}

static void tests_from_c(void **)
{
    struct inputs in = new_inputs();
    weft_value x =
        weft_isclose(in.f, in.a, &(weft_isclose_options){weft_number(0.5), weft_number(2.5), true});
    x = weft_logical_and(x, weft_isnan(in.f));
    x = weft_logical_or(x, weft_isinf(in.f));
    weft_logical_not(weft_logical_xor(x, weft_isfinite(in.f)));
    assert_spelled(&in, "isclose(f, a, 0.5, 2.5, true) | logical_and(isnan(f)) | "
                        "logical_or(isinf(f)) | logical_xor(isfinite(f)) | logical_not");
}

static void conversions_from_c(void **)
{
    struct inputs in = new_inputs();
    weft_grouping blocks = {{1, {1}}, 4};
    weft_value one = weft_integer(1);
    weft_value x = weft_rescale(in.f, WEFT_U8,
                                &(weft_rescale_options){one, in.a, in.b, in.c, WEFT_TOWARD_ZERO});
    x = weft_dequantize(x, weft_number(0.5), &(weft_dequantize_options){one, blocks, WEFT_F16});
    x = weft_quantize(x, WEFT_I8, weft_number(1.5),
                      &(weft_quantize_options){one, blocks, WEFT_TIES_AWAY});
    weft_quantize_dynamic(x, WEFT_U8, &(weft_quantize_dynamic_options){blocks, true});
    assert_spelled(&in, "rescale(f, u8, 1, a, b, c, zero) | dequantize(0.5, 1, 1, 4, f16) | "
                        "quantize(i8, 1.5, 1, 1, 4, away) | quantize_dynamic(u8, 1, 4, true)");
}

static void refusals_name_their_cause(void **)
{
    static const struct {
        const char *text, *words;
    } cases[] = {
        {"bitwise_and(a, f)", "b: expected integers or bool, got f32"},
        {"left_shift(a, 0.5)", "count: expected integers"},
        {"bitwise_or(m, a)", "beside an array of bool, got i16"},
        {"right_shift(m, 1)", "expected integers, got bool"},
        {"multiply_scaled(a, 40000)", "expected i16 or a constant that it holds"},
        {"multiply_scaled(f, f, zero)", "rounding: applies to integer results"},
        {"remainder(a, f)", "cast one of them"},
        {"accumulate_square(f, cast(f, cf32))", "needs a complex result"},
        {"accumulate_square(f, f, mask=f)", "mask: expected bool or integers"},
        {"clip(a)", "expected low, high or both"},
        {"cast(f, f16, scale=1, rounding=zero)", "rounding: expected even"},
        {"rescale(a, cf32)", "type: expected a real type"},
        {"quantize(f, i64, 1)", "up to 32 bits, got i64"},
        {"quantize(f, u8, 1, 0.5)", "zero_point: expected integers"},
        {"quantize(f, u8, [1, 2, 3, 4], axis=0)", "scale: expected a shape that broadcasts to 6"},
        {"quantize(f, u8, f, axis=0)", "one for each place on the axis (6)"},
        {"quantize(f, u8, f, block=2)", "broadcasts to 6x8x2, got 6x8x4"},
        {"quantize_dynamic(f, u8, axis=[0, 1])", "expected one axis, got 2"},
        {"quantize_dynamic(f, u8, block=-1)", "block: expected 1 or more"},
        {"dequantize(f, 1)", "x: expected integers, got f32"},
        {"dequantize(a, 1, type=u8)", "expected a real float type"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct inputs in = new_inputs();
        weft_error error = {};
        if (record(&in, cases[i].text, &error) == WEFT_OK || !strstr(error.message, cases[i].words))
            fail_msg("%s: expected \"%s\" in \"%s\"", cases[i].text, cases[i].words, error.message);
        weft_pipeline_destroy(in.pipeline);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_from_c), cmocka_unit_test(bits_and_choices_from_c),
        cmocka_unit_test(tests_from_c), cmocka_unit_test(conversions_from_c),
        cmocka_unit_test(refusals_name_their_cause)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
