/* Kernels stay loaded for the process, so each test has programs of its own. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

enum { WIDTH = 70, HEIGHT = 9, PITCH = 96 };

static weft_device_info gpu;

static weft_bundle *built(const weft_bundle_program *programs, int count)
{
    weft_bundle *bundle;
    assert_done(weft_bundle_build(&bundle, programs, count, gpu.features, &error));
    return bundle;
}

static weft_bundle *built_for_signal(const char *text)
{
    weft_port input = {"x", host_signal(nullptr, WEFT_I32, 1000)};
    return built(&(weft_bundle_program){"only", text, &input, 1}, 1);
}

static void load(weft_bundle *bundle, const weft_bundle_load_options *options)
{
    assert_done(weft_bundle_load(bundle, stream, options, &error));
    weft_bundle_destroy(bundle);
}

static void assert_nothing_was_compiled(void)
{
    weft_counters counters = weft_stream_counters(stream);
    assert_int_equal(counters.kernels_compiled + counters.kernels_loaded, 0);
}

static void a_plan_comes_from_saved_bytes(void **)
{
    weft_bundle *original = built_for_signal("out total = x | subtract(min(x)) | sum"), *bundle;
    const weft_bundle_contents *saved = weft_bundle_describe(original);
    assert_done(weft_bundle_from_bytes(&bundle, saved->bytes, saved->size, &error));
    weft_bundle_destroy(original);
    assert_int_equal(weft_bundle_device(bundle).kind, WEFT_CUDA);
    weft_plan *plan;
    assert_refused(weft_bundle_prepare(bundle, "other", stream, &plan, &error), WEFT_INVALID,
                   "no program named 'other'");
    assert_done(weft_bundle_prepare(bundle, "only", stream, &plan, &error));
    weft_bundle_destroy(bundle);
    assert_int_equal(weft_plan_kernel_count(plan), 2);
    weft_view input = ramp(1000), total = uploaded((weft_view){noise(8), .type = WEFT_I64});
    assert_done(weft_plan_run(plan, stream, &input, &total, nullptr, 0, &error));
    assert_int_equal(*(int64_t *)fetched(total), 999 * 1000 / 2);
    assert_nothing_was_compiled();
    weft_plan_destroy(plan);
}

static void loaded_kernels_serve_other_sizes_and_constants(void **)
{
    load(built_for_signal("x | add(1)"), nullptr);
    assert_ramp(finished(plus(ramp(4321), 17)), 17);
    assert_nothing_was_compiled();
}

static void a_miss_is_an_error_unless_compiling_is_allowed(void **)
{
    weft_view input = ramp(10);
    weft_array *result;
    load(built_for_signal("x | abs"), nullptr);
    assert_unfinished(weft_finish(weft_max(weft_from(pipeline, &input), nullptr), &result),
                      WEFT_NOT_IN_BUNDLE, "no loaded bundle has a kernel");
    assert_nothing_was_compiled();
    load(built_for_signal("x | abs"), &(weft_bundle_load_options){.compile_missing = true});
    assert_int_equal(*(int32_t *)fetched(finished(weft_max(weft_from(pipeline, &input), nullptr))),
                     9);
}

static weft_view pitched_image(void)
{
    weft_view image = host_image(noise((size_t)WIDTH * HEIGHT), WEFT_U8, WIDTH, HEIGHT, 1);
    image = layout_of(image);
    image.data = garbage((size_t)PITCH * HEIGHT).data;
    image.strides[0] = PITCH;
    return image;
}

/* From the host's pixels, through pitched views on the device, to the host. */
static void *run_pitched(const weft_bundle *bundle, const char *name, bool in_place,
                         const weft_view *pixels)
{
    weft_view input = pitched_image(), output = in_place ? input : pitched_image();
    weft_plan *plan;
    assert_done(weft_bundle_prepare(bundle, name, stream, &plan, &error));
    assert_done(weft_transfer(stream, &input, pixels, &error));
    assert_done(weft_plan_run(plan, stream, &input, &output, nullptr, 0, &error));
    weft_plan_destroy(plan);
    return fetched(output);
}

static void pitched_and_in_place_programs_have_their_copies(void **)
{
    weft_port input = {"x", pitched_image()};
    weft_bundle_output apart = {"result", .strides = {PITCH, 1}};
    weft_bundle_output in_place = {"result", .in_place_of = "x"};
    const weft_bundle_program programs[] = {{"apart", "x | sharpen", &input, 1, &apart, 1},
                                            {"in place", "x | sharpen", &input, 1, &in_place, 1}};
    weft_bundle *bundle = built(programs, 2);
    assert_done(weft_bundle_load(bundle, stream, nullptr, &error));
    size_t size = (size_t)WIDTH * HEIGHT;
    weft_view pixels = host_image(noise(size), WEFT_U8, WIDTH, HEIGHT, 1);
    void *first = run_pitched(bundle, "apart", false, &pixels);
    void *second = run_pitched(bundle, "in place", true, &pixels);
    assert_nothing_was_compiled();

    weft_stream *cpu;
    weft_plan *plan;
    weft_view expected = host_image(noise(size), WEFT_U8, WIDTH, HEIGHT, 1);
    weft_view on_host = input.layout;
    on_host.device = expected.device;
    on_host.data = noise((size_t)PITCH * HEIGHT);
    assert_done(weft_stream_create(&cpu, expected.device, nullptr, &error));
    assert_done(weft_bundle_prepare(bundle, "in place", cpu, &plan, &error));
    assert_done(weft_transfer(cpu, &on_host, &pixels, &error));
    assert_done(weft_plan_run(plan, cpu, &on_host, &on_host, nullptr, 0, &error));
    assert_done(weft_transfer(cpu, &expected, &on_host, &error));
    assert_memory_equal(first, expected.data, size);
    assert_memory_equal(second, expected.data, size);
    weft_plan_destroy(plan);
    weft_stream_destroy(cpu);
    weft_bundle_destroy(bundle);
}

static void no_changed_or_missing_byte_goes_unnoticed(void **)
{
    weft_bundle *sound = built_for_signal("x | multiply(3)"), *bundle;
    size_t size = weft_bundle_describe(sound)->size;
    char *bytes = memcpy(noise(size + 1), weft_bundle_describe(sound)->bytes, size);
    weft_bundle_destroy(sound);
    for (size_t at = 0; at < size; at += at < 400 || at + 400 > size ? 1 : 97) {
        bytes[at] ^= 1;
        assert_refused(weft_bundle_from_bytes(&bundle, bytes, size, &error), WEFT_BAD_BUNDLE,
                       "rebuild it");
        bytes[at] ^= 1;
        assert_refused(weft_bundle_from_bytes(&bundle, bytes, at, &error), WEFT_BAD_BUNDLE,
                       "rebuild it");
        assert_null(bundle);
    }
    assert_refused(weft_bundle_from_bytes(&bundle, bytes, size + 1, &error), WEFT_BAD_BUNDLE,
                   "damaged");
}

static void assert_unbuilt(weft_bundle_program program, const char *words)
{
    weft_bundle *bundle;
    assert_refused(weft_bundle_build(&bundle, &program, 1, gpu.features, &error), WEFT_INVALID,
                   words);
    assert_null(bundle);
}

static void wrong_programs_are_named(void **)
{
    weft_port x = {"x", host_signal(nullptr, WEFT_U8, 4)}, untyped = {"x"}, empty = {"", x.layout};
    weft_port records = {"x", {.type = WEFT_RECORD}};
    assert_unbuilt((weft_bundle_program){"p"}, "program 'p': expected a name and a text");
    assert_unbuilt((weft_bundle_program){"p", "x", nullptr, 1}, "as their counts say");
    assert_unbuilt((weft_bundle_program){"p", "x | nothing", &x, 1}, "program 'p': line 1");
    assert_unbuilt((weft_bundle_program){"p", "x", &untyped, 1}, "input 'x'");
    assert_unbuilt((weft_bundle_program){"p", "copy", &empty, 1}, "empty name");
    assert_unbuilt((weft_bundle_program){"p", "x", &records, 1}, "records");
    const struct {
        weft_bundle_output output;
        const char *words;
    } outputs[] = {{{"y"}, "output 'y': the program has no output"},
                   {{"result", .strides = {4, 1}}, "expected 1 strides"},
                   {{"result", .in_place_of = "z"}, "no input is named 'z'"}};
    for (size_t i = 0; i < sizeof outputs / sizeof outputs[0]; i++)
        assert_unbuilt((weft_bundle_program){"p", "x", &x, 1, &outputs[i].output, 1},
                       outputs[i].words);
}

/* format-1.bundle stands for what users have stored. It is never written again. */
static void the_first_format_still_gives_its_programs(void **)
{
    weft_bundle *old;
    assert_refused(weft_bundle_open(&old, FORMAT_1_BUNDLE, &error), WEFT_BAD_BUNDLE,
                   "weft bundle rebuild " FORMAT_1_BUNDLE);
    assert_done(weft_bundle_open_programs(&old, FORMAT_1_BUNDLE, &error));
    assert_refused(weft_bundle_load(old, stream, nullptr, &error), WEFT_INVALID,
                   "only the bundle's");
    const weft_bundle_contents *contents = weft_bundle_describe(old);
    assert_string_equal(contents->architectures, "sm_80,sm_90");
    assert_int_equal(contents->program_count, 2);

    const weft_bundle_program *total = weft_bundle_find(old, "total");
    assert_string_equal(total->text,
                        "# Somme des carr\u00e9s\r\nx = copy\r\nsum(multiply(x, x))\n");
    assert_null(total->inputs[0].name);
    const weft_bundle_program *blend = weft_bundle_find(old, "blend");
    assert_int_equal(blend->input_count, 2);
    assert_string_equal(blend->inputs[1].name, "b");
    assert_string_equal(blend->inputs[1].layout.axes, "CHW");
    assert_int_equal(blend->inputs[1].layout.type, WEFT_F32);
    assert_memory_equal(blend->inputs[1].layout.shape, ((int64_t[]){3, 4, 5}), 24);
    assert_memory_equal(blend->inputs[1].layout.strides, ((int64_t[]){128, -32, 4}), 24);
    assert_string_equal(blend->outputs[0].in_place_of, "a");
    assert_string_equal(blend->outputs[1].overlaps, "b");
    assert_memory_equal(blend->outputs[1].strides, ((int64_t[]){256, 64, 4, 0}), 32);

    weft_bundle *bundle = built(contents->programs, contents->program_count);
    weft_bundle_destroy(old);
    weft_plan *plan;
    assert_done(weft_bundle_prepare(bundle, "total", stream, &plan, &error));
    weft_view input = ramp(100), sum = uploaded((weft_view){noise(8), .type = WEFT_I64});
    assert_done(weft_plan_run(plan, stream, &input, &sum, nullptr, 0, &error));
    assert_int_equal(*(int64_t *)fetched(sum), 99 * 100 * 199 / 6);
    weft_plan_destroy(plan);
    weft_bundle_destroy(bundle);
}

int main(void)
{
    weft_device_describe(test_device(), &gpu, nullptr);
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(a_plan_comes_from_saved_bytes),
        RUNTIME_TEST(loaded_kernels_serve_other_sizes_and_constants),
        RUNTIME_TEST(a_miss_is_an_error_unless_compiling_is_allowed),
        RUNTIME_TEST(pitched_and_in_place_programs_have_their_copies),
        RUNTIME_TEST(no_changed_or_missing_byte_goes_unnoticed),
        RUNTIME_TEST(wrong_programs_are_named),
        RUNTIME_TEST(the_first_format_still_gives_its_programs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
