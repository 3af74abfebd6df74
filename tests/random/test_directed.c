#include <stdio.h>
#include <stdlib.h>

#include "random/cases.h"
#include "random/trial.h"

/* The stand-in is slow to compile, so it runs the first `few` cases once each. */
static void check_cases(const struct directed_case *cases, int few)
{
    static const int trials[] = {[ON_CPU] = CPU_EFFORT, [ON_STANDIN] = 1, [ON_GPU] = 3};
    int failures = 0;
    for (int i = 0; cases[i].inputs && (i < few || test_target() != ON_STANDIN); i++) {
        for (int k = 0; k < trials[test_target()]; k++) {
            struct trial trial = seeded_trial(10 * (uint64_t)i + k);
            trial.placement = k < 2 ? (k == 0 ? REGION : PACKED) : SCATTERED;
            trial.nasty = k >= 2;
            failures += !check_text(cases[i].inputs, cases[i].text, &trial);
        }
    }
    assert_int_equal(failures, 0);
}

static void jobs(void **)
{
    check_cases(job_cases, 10);
}

static void windows(void **)
{
    check_cases(window_cases, 3);
}

static void resizes(void **)
{
    check_cases(resize_cases, 2);
}

static void totals(void **)
{
    check_cases(total_cases, 3);
}

/* The GPU feeds each of these in its own way, and joins a warp's lanes by type. */
static void statistics(void **)
{
    static const struct directed_case cases[] = {
        {"a=i8:37x301x3 b=i8:37x301x3 m=u8:37x301",
         "out n = norm_relative(a, b, mask=m, per=channel); out d = dot(a, b, per=channel); "
         "out i = argmax(a, mask=m, per=channel); out e = max_error(a, b, per=channel)"},
        {"a=i16:41x333 b=u16:41x333",
         "out i = argmin(right_shift(a, 12)); out j = argmax(right_shift(b, 12)); "
         "out c = count_zero_crossings(a, halves); out p = prod(bitwise_or(b, 1))"},
        {"a=i64:20011 b=u64:20011",
         "out l = min(a); out h = max(b); out m = mean(a); out i = argmax(a); out j = argmin(b)"},
        {"a=f32:37x301x3", "out v = var(a, per=channel); out i = argmin(a, per=channel)"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        struct trial trial = seeded_trial(i);
        assert_true(check_text(cases[i].inputs, cases[i].text, &trial));
    }
}

static void blocks(void **)
{
    check_cases(block_cases, 3);
}

static void each_border_after_each_other(void **)
{
    static const char *const borders[] = {"replicate", "constant", "reflect", "mirror", "wrap"};
    int failures = 0;
    for (int pair = 0; pair < 25; pair += test_target() == ON_STANDIN ? 17 : 1) {
        char text[128];
        snprintf(text, sizeof text, "a | gaussian(5, border=%s) | add(3) | box(3, border=%s)",
                 borders[pair / 5], borders[pair % 5]);
        struct trial trial = seeded_trial(pair);
        failures += !check_text(pair % 2 ? "a=u8:67x261" : "a=f32:3x2x3", text, &trial);
    }
    assert_int_equal(failures, 0);
}

/* Outputs this large are written past the caches, by several threads. */
static void large_outputs(void **)
{
    if (test_target() == ON_STANDIN)
        skip();
    struct trial trial = seeded_trial(0);
    for (int packed = 0; packed < 2; packed++) {
        trial.placement = packed ? PACKED : REGION;
        assert_true(check_text("a=u8:1030x4096", "a | multiply(3, type=f32)", &trial));
        assert_true(check_text("a=f64:701x1001x3", "a | flip", &trial));
    }
}

static void transposes(void **)
{
    struct trial trial = seeded_trial(0);
    trial.placement = REGION;
    assert_true(check_text("a=u8:131x270x3", "a | flip([0, 1]) | transpose | add(1)", &trial));
    assert_true(check_text("a=f32:2x70x193x1 b=f32:2x193x70x1", "a | transpose | add(b)", &trial));
    assert_true(check_text("a=u8:150x33 b=f64:150x33",
                           "out c = a | transpose; out d = b | flip | transpose", &trial));
    assert_true(check_text("a=i16:70x150x3", "a | transpose | argmax(per=channel)", &trial));
}

static void scaled_casts_use_the_range_of_f64(void **)
{
    struct trial trial = seeded_trial(0);
    assert_true(check_text("a=f32:2", "a | maximum(3e38) | cast(f64, scale=-13)", &trial));
    assert_true(check_text("a=f32:2", "a | abs | minimum(1e-44) | cast(f64, scale=13)", &trial));
}

static void neighbours_in_place(void **)
{
    struct trial trial = seeded_trial(1);
    trial.placement = PACKED;
    assert_true(check_text("a=i32:70001", "a | adjacent_difference(side=right)", &trial));
    assert_true(check_text("a=u8:70x300", "a | box(3)", &trial));
}

/* A step that wraps loses nothing, so each one shows in the result. */
static void ten_thousand_steps(void **)
{
    if (test_target() == ON_STANDIN)
        skip();
    struct program program = {};
    program_add_inputs(&program, "a=u32:5x37");
    for (int i = 0; i < 2500; i++)
        program_add_statements(
            &program, i % 100 ? "a = a | multiply(5, wrap=true) | add(7, wrap=true) | flip | copy"
                              : "a = a | pad(left=1) | crop(1, 0, 37, 5) | erode(1) | copy");
    struct trial trial = seeded_trial(0);
    assert_true(check_program(&program, &trial));
    program_free(&program);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(jobs),
                                       cmocka_unit_test(windows),
                                       cmocka_unit_test(resizes),
                                       cmocka_unit_test(totals),
                                       cmocka_unit_test(blocks),
                                       cmocka_unit_test(statistics),
                                       cmocka_unit_test(each_border_after_each_other),
                                       cmocka_unit_test(large_outputs),
                                       cmocka_unit_test(transposes),
                                       cmocka_unit_test(scaled_casts_use_the_range_of_f64),
                                       cmocka_unit_test(neighbours_in_place),
                                       cmocka_unit_test(ten_thousand_steps)};
    test_stream();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
