/* Small programs, each with its result as "type:shape elements", or words of its refusal. */
#include <stdio.h>
#include <string.h>

#include "support/test.h"

struct example {
    const char *program, *outcome;
};

static const struct example type_rules[] = {
    {"u8[250,3] | add(-5)", "u8:2 245 0"},
    {"subtract(10, u8[3,20])", "u8:2 7 0"},
    {"u8[1,3,200] | multiply(1.5)", "u8:3 2 4 255"},
    {"multiply(f32[1.5], u8[1,3])", "u8:2 2 4"},
    {"u8[[[1,2]]] | multiply(f64[0.5,1.25])", "u8:1x1x2 0 2"},
    {"u8[1,2] | add(f32[1,2])", "got an array of f32: cast one of them"},
    {"u8[1,2] | add(f32[0.5,1], type=f32)", "f32:2 1.5 3"},
    {"f16[2048] | add(1.001)", "f16:1 2050"},
    {"f32[0.1] | equal(0.1)", "bool:1 1"},
    {"u8[0,255] | less(300)", "bool:2 1 1"},
    {"f32[0] | negative", "f32:1 -0"},
    {"f32[-1.5,2.5,nan,300] | cast(u8, rounding=away)", "u8:4 0 3 0 255"},
    {"f32[-1.5,300.9] | cast(u8, rounding=zero, wrap=true)", "u8:2 255 44"},
    {"i16[6,10] | cast(i8, scale=2)", "i8:2 2 2"},
    {"f32[0.1,0,nan] | cast(bool)", "bool:3 1 0 1"},
    {"f32[1] | add(1, wrap=true)", "wrap: applies to integer results"},
    {"u8[1] | add(1, scale=64)", "scale: expected -31 to 63, got 64"},
    {"u8[200,100] | sum(type=u8)", "u8: 44"},
    {"f32[16777216,1,1] | sum", "f32: 16777218"},
    {"i8[100,100] | cumsum", "i64:2 100 200"},
    {"u8[[0,255]] | gradient_magnitude(norm=l1)", "i16:1x2 1020 1020"},
    {"where(u8[0,9], 1, 2.5)", "f64:2 2.5 1"},
    {"i16[-5,5] | threshold(greater, 0.5, value=9)", "i16:2 -5 9"},
    {nullptr},
};

/* A GPU has an instruction of its own for each of these. */
static const struct example conversions[] = {
    {"f32[nan,-inf,inf,-2.5,127.5] | cast(i8)", "i8:5 0 -128 127 -2 127"},
    {"f32[nan,-1,65535.5,0.5] | cast(u16)", "u16:4 0 0 65535 0"},
    {"f32[nan,-3e9,3e9] | cast(i32)", "i32:3 0 -2147483648 2147483647"},
    {"f32[nan,-1,1e30] | cast(u64)", "u64:3 0 0 1.844674407371e+19"},
    {"f64[nan,-1,254.5,1e300] | cast(u8)", "u8:4 0 0 254 255"},
    {"f64[nan,-1e9,1.5] | cast(i16)", "i16:3 0 -32768 2"},
    {"f64[nan,-1,5e9] | cast(u32)", "u32:3 0 0 4294967295"},
    {"f64[nan,-inf] | cast(i64)", "i64:2 0 -9.2233720368548e+18"},
    {"f64[2049,2049.0000001,65520,2e-8] | cast(f16)", "f16:4 2048 2050 inf 0"},
    {"f32[257,259,-257.01] | cast(bf16)", "bf16:3 256 260 -258"},
    {"minimum(f32[0,-0.0,1], f32[-0.0,0,2])", "f32:3 -0 -0 1"},
    {"m = maximum(f32[nan,1,1], f32[1,nan,2]); equal(m, m)", "bool:3 0 0 1"},
    {nullptr},
};

static const struct example broadcasting[] = {
    {"u8[[1],[2]] | add(u8[[10,20]])", "u8:2x2 11 21 12 22"},
    {"u8[[[1,2],[3,4]]] | planar | add(u8[10,20])", "u8:2x1x2 11 13 22 24"},
    {"u8[[[1,2,3,4]]] | add([10,20,30], keep_alpha=true)", "u8:1x1x4 11 22 33 4"},
    {"u8[[[1,2,3,4]]] | add(u8[10,20,30], keep_alpha=true)", "u8:1x1x4 11 22 33 4"},
    {"u8[[[1,2,3]]] | add(1, keep_alpha=true)", "2 or 4 channels"},
    {"u8[[1,2,3]] | add([1,2,3])", "one for each channel (1), got 3"},
    {"u8[1,2,3] | add(u8[1,2])", "broadcasts with 3, got 2"},
    {"where(u8[[0,1]], u8[[[1,2],[3,4]]], 9)", "u8:1x2x2 9 9 3 4"},
    {"x = f32[[[[1],[3]]],[[[10],[30]]]]; x | subtract(mean(x, per=image))",
     "f32:2x1x2x1 -1 1 -10 10"},
    {"full(u8, [1,1,17], [1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17]) | sum", "u64: 153"},
    {"u8[1,2] | sum(mask=f32[1,0])", "mask: expected bool or integers"},
    {nullptr},
};

static const struct example complex_numbers[] = {
    {"z = sqrt(f32[-4], type=cf32) | add(1); multiply(z, z)", "cf32:1 -3 4"},
    {"z = sqrt(i16[-4], type=ci16) | add(1); divide(5, z)", "ci16:1 1 -2"},
    {"z = sqrt(f64[-16], type=cf64) | add(3); z | multiply(1e300) | abs", "f64:1 5e+300"},
    {"z = sqrt(f64[-16], type=cf64) | add(-3); z | sqrt", "cf64:1 1 2"},
    {"sqrt(f32[-4,9], type=cf32) | mean", "cf64: 1.5 1"},
    {"u8[1] | cast(cf32) | max", "expected real numbers, got cf32"},
    {"u8[1] | cast(cf32) | cast(f32)", "take its part real"},
    {nullptr},
};

static const struct example layouts_and_filters[] = {
    {"u8[1,2,3] | pad(left=2, right=1, border=reflect)", "u8:6 2 1 1 2 3 3"},
    {"u8[1,2,3] | pad(left=2, right=1, border=mirror)", "u8:6 3 2 1 2 3 2"},
    {"u8[1,2,3] | pad(left=4, border=wrap)", "u8:7 3 1 2 3 1 2 3"},
    {"u8[[[1,2]]] | pad(top=1, value=[8,9])", "u8:2x1x2 8 9 1 2"},
    {"u8[1] | pad(left=1, border=wrap, value=3)", "goes with a constant border"},
    {"u8[1] | pad(left=9223372036854775807)", "too large"},
    {"u8[[1,2,3],[4,5,6]] | transpose | crop(1, 0, 1, 3)", "u8:3x1 4 5 6"},
    {"u8[[1,2,3],[4,5,6]] | transpose([1,0]) | crop(1, 0, 1, 2)", "u8:1x2 2 5"},
    {"u8[[1,2],[3,4]] | flip | reshape([-1])", "u8:4 2 1 4 3"},
    {"u8[[1,2]] | crop(1, 0, 2, 1)", "width: expected 0 to 1, got 2"},
    {"u8[1,2,3] | reshape([2,2])", "room for the 3 elements"},
    {"u8[0,2,0,0,6,0] | gaussian(3)", "u8:6 0 1 0 2 3 2"},
    {"u8[9,0,0] | box(3, border=wrap)", "u8:3 3 3 3"},
    {"u8[[121]] | box(11, value=0)", "u8:1x1 1"},
    {"f16[3,1,2] | dilate(11)", "f16:3 3 3 3"},
    {"full(u16, [3,3], 65535) | gaussian(sigma=2.5) | min", "u16: 65535"},
    {"x = u64[18446744073709551615,18446744073709551609,18446744073709551612]; absdiff(x, box(x, "
     "3))",
     "u64:3 2 3 1"},
    {"x = full(i64, [2,2], -9007199254740993); absdiff(x, box(x, 1023)) | max", "i64: 0"},
    {"x = i64[0,2,0,0,6,0] | add(-4611686018427387904); x | gaussian(3) | subtract(x)",
     "i64:6 0 -1 0 2 -3 2"},
    {"u64[[0,18446744073709551615]] | sharpen | equal(u64[[0,18446744073709551615]])",
     "bool:1x2 1 1"},
    {"u8[[1]] | box(1025)", "from 1 to 1023, got 1025"},
    {"u16[[[65535,0,0,7]]] | gray", "u16:1x1 19595"},
    {"from_nv12(u16[[60160]], u16[[[32768,32768]]], bt709, limited)",
     "u16:1x1x3 65535 65535 65535"},
    {"from_nv12(u8[[1,2,3]], u8[[[1,2]]], bt709, full)", "uv: expected shape 1x2x2"},
    {nullptr},
};

static const struct example statistics[] = {
    {"f64[1000000001,1000000003] | std", "f64: 1"},
    {"u16[65535,65534,7] | std(mask=u8[1,1,0])", "f64: 0.5"},
    {"i8[-128,3] | norm(linf)", "f64: 128"},
    {"norm_difference(i8[-128,0], i8[127,0], l1)", "f64: 255"},
    {"u8[[[3,1],[4,9]]] | norm(channel=0)", "f64: 5"},
    {"u8[[1,7,7],[9,2,9]] | argmax(axis=1)", "i64:2 1 0"},
    {"x = max_with_index(f32[1,nan,nan]); x.index", "i64: 1"},
    {"u8[0,255] | argmin(mask=u8[0,1])", "i64: 1"},
    {"u8[1,2] | argmin(mask=u8[0,0])", "i64: -1"},
    {"f32[1,2] | min(mask=u8[0,0])", "f32: inf"},
    {"u8[1,2] | minmax | add(1)", "got a value with parts"},
    {"u8[[1]] | sum(axis=[0,-2])", "axis 0 is named twice"},
    {nullptr},
};

static const struct example empty_and_counted[] = {
    {"full(u8, [0,3], 1) | sum(axis=0)", "u64:3 0 0 0"},
    {"m = full(f32, [0], 1) | mean; not_equal(m, m)", "bool: 1"},
    {"full(u8, [0], 1) | min", "got none"},
    {"full(u8, [0,3], 1) | box(3) | flip | cumsum", "u64:0"},
    {"full(u8, [0,1], 1) | pad(top=2, value=5)", "u8:2x1 5 5"},
    {"full(u8, [0,1], 1) | resize(1, 1)", "empty image"},
    {"x = i8[5,-1,7,-2]; select(x, greater(x, 0)) | add(1) | cumsum", "i64:2 6 14"},
    {"x = i8[5,-1,7,-2]; select(x, less(x, 0)) | mean", "f64: -1.5"},
    {"x = i8[5,-1,7,-2]; y = select(x, less(x, 6)); select(y, not_equal(y, -1))", "i8:2 5 -2"},
    {"x = full(u8, [0], 1); select(x, x) | argmax", "i64: -1"},
    {"x = u8[1,0]; select(x, x) | flip", "whose count is on the device"},
    {"x = u8[1,0]; add(select(x, x), select(x, flip(x)))", "one selection"},
    {nullptr},
};

static void print_elements(FILE *out, weft_pipeline *pipeline, const weft_view *view)
{
    weft_type wide = view->type >= WEFT_CI16 ? WEFT_CF64 : WEFT_F64;
    double numbers[16];
    weft_view host;
    weft_array *widened;
    assert_int_equal(weft_view_packed(&host, numbers, sizeof numbers, (weft_device){}, wide,
                                      view->rank, view->shape, nullptr),
                     WEFT_OK);
    assert_ok(weft_finish(weft_cast(weft_from(pipeline, view), wide, nullptr), &widened),
              weft_message(pipeline));
    assert_int_equal(weft_download(widened, &host, nullptr), WEFT_OK);
    weft_array_destroy(widened);
    for (int i = 0; i < weft_view_length(view) * (wide == WEFT_CF64 ? 2 : 1); i++)
        fprintf(out, " %.14g", numbers[i]);
}

static void print_result(FILE *out, weft_pipeline *pipeline, weft_value value)
{
    weft_array *array;
    assert_ok(weft_finish(value, &array), weft_message(pipeline));
    assert_int_equal(weft_array_shorten(array, nullptr), WEFT_OK);
    const weft_view *view = weft_array_view(array);
    fprintf(out, "%s:", weft_type_name(view->type));
    for (int axis = 0; axis < view->rank; axis++)
        fprintf(out, "%s%d", axis ? "x" : "", (int)view->shape[axis]);
    print_elements(out, pipeline, view);
    weft_array_destroy(array);
}

static bool holds(const struct example *example)
{
    weft_pipeline *pipeline = weft_pipeline_create(test_stream());
    weft_text_outputs *outputs;
    weft_error report;
    bool agrees;
    if (weft_text_record(pipeline, example->program, strlen(example->program), nullptr, 0, &outputs,
                         &report) == WEFT_OK) {
        FILE *out = fmemopen(report.message, sizeof report.message, "w");
        print_result(out, pipeline, outputs->items[0].value);
        fclose(out);
        agrees = strcmp(report.message, example->outcome) == 0;
    } else {
        agrees = strstr(report.message, example->outcome);
    }
    if (!agrees)
        print_error("%s\n  expected: %s\n  got: %s\n", example->program, example->outcome,
                    report.message);
    weft_text_outputs_destroy(outputs);
    weft_pipeline_destroy(pipeline);
    return agrees;
}

static void examples_hold(void **state)
{
    int wrong = 0;
    for (const struct example *example = *state; example->program; example++)
        wrong += !holds(example);
    assert_int_equal(wrong, 0);
}

#define EXAMPLES(list) {#list, examples_hold, nullptr, nullptr, (void *)(list)}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {EXAMPLES(type_rules),          EXAMPLES(conversions),
                                       EXAMPLES(broadcasting),        EXAMPLES(complex_numbers),
                                       EXAMPLES(layouts_and_filters), EXAMPLES(statistics),
                                       EXAMPLES(empty_and_counted)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
