/* What the planner makes of programs, as weft_explain tells it. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random/explain.h"
#include "support/test.h"

static void expect_trace(const char *inputs, const char *text, const char *start,
                         const char *phrase)
{
    char *trace = explanation(inputs, text, nullptr);
    if (strncmp(trace, start, strlen(start)) != 0 || !strstr(trace, phrase))
        fail_msg("%s\nshould start with \"%s\" and say \"%s\", but gives\n%s", text, start, phrase,
                 trace);
    free(trace);
}

static void expect_one_pass(const char *inputs, const char *text)
{
    expect_trace(inputs, text, "1 stage, 0 bytes of intermediates", "stage 1: ");
}

static void each_job_is_one_pass(void **)
{
    glob_t jobs;
    assert_int_equal(glob(JOB_FOLDER "/*.weft", 0, nullptr, &jobs), 0);
    for (size_t i = 0; i < jobs.gl_pathc; i++) {
        char inputs[256];
        char text[1024];
        FILE *file = fopen(jobs.gl_pathv[i], "r");
        assert_non_null(file);
        assert_int_equal(fscanf(file, "# inputs: %255[^\n]%1023[^#]", inputs, text), 2);
        fclose(file);
        expect_one_pass(inputs, text);
    }
    globfree(&jobs);
}

static void fusion_crosses_patterns(void **)
{
    const char *photo = "a=u8:480x640x3";
    expect_one_pass(photo, "a | flip | crop(1, 2, 300, 200) | transpose | planar | cast(f16)");
    expect_one_pass(photo, "a | box(3) | crop(5, 5, 99, 99) | erode(5, border=mirror) | max");
    expect_one_pass(photo, "a | pad(left=3, border=wrap) | resize(99, 77) | sharpen | sum");
    expect_one_pass(photo, "s = a | gaussian(5); out d = absdiff(a, s); out m = mean(d)");
    expect_one_pass("a=i32:5000", "a | abs | cumsum | multiply(2)");
    expect_one_pass("a=f32:5000", "a | sqrt | select(greater(a, 1))");
}

static void each_cut_names_its_step_and_reason(void **)
{
    const char *image = "a=u8:480x640";
    expect_trace(image, "a | box(3) | resize(99, 77)", "2 stages", "(box): a resampling");
    expect_trace(image, "a | erode(9) | dilate(9) | box(9)", "2 stages", "halo");
    expect_trace(image, "a | sharpen | flip", "2 stages",
                 "(sharpen): a window's result is flipped");
    expect_trace(image, "a | subtract(min(a))", "2 stages", "(min): ");
    expect_trace(image, "a | erode(3) | cumsum", "2 stages", "(erode): ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_job_is_one_pass),
                                       cmocka_unit_test(fusion_crosses_patterns),
                                       cmocka_unit_test(each_cut_names_its_step_and_reason)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
