/* Compiles every kind of kernel with the real NVRTC, which needs no GPU. WEFT_SEEDS=FIRST:COUNT
 * chooses the random programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/driver/hazards.h"
#include "cuda/driver/nvrtc.h"
#include "random/cases.h"
#include "random/draft.h"
#include "random/explain.h"
#include "random/trial.h"

#define KERNEL_HEADING "\n// The kernel of stage"

static struct nvrtc oldest, newest;

/* From CUDA 13 on, a cubin notes the assembler's options. */
static bool is_unoptimised(const char *cubin, size_t size)
{
    return memmem(cubin, size, "-O 0 ", 5) != nullptr;
}

/* Gives the number of kernels that fail, or that have a hazard and so would be slow. */
static int compile_program(const struct nvrtc *nvrtc, const char *inputs, const char *text)
{
    char *explained = explanation(inputs, text, &(weft_explain_options){.source = true});
    int failures = 0;
    for (char *heading = strstr(explained, KERNEL_HEADING); heading;) {
        const char *source = heading + 1;
        heading = strstr(source, KERNEL_HEADING);
        if (heading)
            *heading = '\0';
        char *cubin = nullptr;
        size_t size = 0;
        weft_error error;
        if (nvrtc_compile(nvrtc, source, &cubin, &size, &error) == WEFT_OK) {
            assert_memory_equal(cubin, "\177ELF", 4);
        }
        if (!cubin || is_unoptimised(cubin, size)) {
            fprintf(stderr, "%s\n  sm_%d: weft explain --source '%s' %s\n",
                    cubin ? "a hazard" : error.message, nvrtc->architecture, text, inputs);
            failures++;
        }
        free(cubin);
    }
    free(explained);
    return failures;
}

static void jobs_compile_for_both_architectures(void **)
{
    char *explained =
        explanation(job_cases->inputs, job_cases->text, &(weft_explain_options){.source = true});
    assert_non_null(strstr(explained, KERNEL_HEADING));
    free(explained);
    int failures = 0;
    for (const struct directed_case *job = job_cases; job->inputs; job++)
        failures += compile_program(&oldest, job->inputs, job->text) +
                    compile_program(&newest, job->inputs, job->text);
    assert_int_equal(failures, 0);
}

static void other_kernels_compile(void **)
{
    const struct directed_case *lists[] = {window_cases, resize_cases, total_cases, block_cases};
    int failures =
        compile_program(&newest, "a=u8:70000x70000", "out b = a | box(3); out s = sum(b)");
    for (int list = 0; list < 4; list++)
        for (int i = 0; lists[list][i].inputs && i < 5; i++)
            failures += compile_program(i % 2 ? &oldest : &newest, lists[list][i].inputs,
                                        lists[list][i].text);
    assert_int_equal(failures, 0);
}

static void random_programs_compile(void **)
{
    static struct generated program;
    struct seeds seeds = seeds_or(1000, 8);
    int failures = 0;
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        generate(&program, seed, 60000, nullptr);
        failures += compile_program(seed % 2 ? &oldest : &newest, program.inputs, program.text);
    }
    assert_int_equal(failures, 0);
}

static bool has_hazard(const char *ptx)
{
    char copy[256];
    snprintf(copy, sizeof copy, "%s", ptx);
    return ptx_has_hazard(copy);
}

#define NEGATED "\tneg.s32 \t%r2, %r1;\n"
#define CLAMPED "\tmin.s32 \t%r2, %r1, 4;\n\tmax.s32 \t%r3, %r2, 0;\n"

static void hazards_are_told_from_their_neighbours(void **)
{
    assert_true(has_hazard(NEGATED "min.s32 %r4, %r3, %r2;\nmin.s32 %r6, %r4, %r5;\n"));
    assert_true(has_hazard("max.u32 %r4, %r3, 7;\nmax.u32 %r6, %r2, %r4;\n" NEGATED));
    assert_false(has_hazard(NEGATED "max.s32 %r4, %r3, %r2;\nmin.s32 %r6, %r4, %r5;\n"));
    assert_false(has_hazard(NEGATED "min.s32 %r4, %r3, %r21;\nmin.s32 %r6, %r4, %r5;\n"));
    assert_false(has_hazard(NEGATED ".func other\nmin.s32 %r4, %r3, %r2;\nmin.s32 %r6, %r4, 1;\n"));
    assert_false(has_hazard("neg.f32 %f2, %f1;\nmin.f32 %f4, %f3, %f2;\nmin.f32 %f6, %f4, %f5;\n"));
    assert_true(has_hazard(CLAMPED "setp.eq.s32 %p1, %r3, 4;\n"));
    assert_true(has_hazard(CLAMPED "setp.ne.s32 %p1, %r1, %r3;\n"));
    assert_false(has_hazard(CLAMPED "setp.eq.s32 %p1, %r3, 0;\n"));
    assert_false(has_hazard(CLAMPED "setp.lt.s32 %p1, %r3, 4;\n"));
}

static void a_hazard_is_assembled_without_optimisation(void **)
{
    const char *source = "extern \"C\" __global__ void clamp(int *p) {"
                         " int kept = max(min(p[0], p[1]), 0); p[2] = kept; p[3] = kept == p[1]; }";
    if (newest.version < 13000)
        skip();
    for (int wary = 0; wary < 2; wary++) {
        char *cubin = nullptr;
        size_t size = 0;
        assert_int_equal(nvrtc_compile(wary ? &newest : &oldest, source, &cubin, &size, nullptr),
                         WEFT_OK);
        assert_int_equal(is_unoptimised(cubin, size), wary);
        free(cubin);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_compile_for_both_architectures),
        cmocka_unit_test(other_kernels_compile), cmocka_unit_test(random_programs_compile),
        cmocka_unit_test(hazards_are_told_from_their_neighbours),
        cmocka_unit_test(a_hazard_is_assembled_without_optimisation)};
    weft_error error;
    if (nvrtc_find(&oldest, NVRTC_NEWEST_DRIVER, 75, &error) != WEFT_OK ||
        nvrtc_find(&newest, NVRTC_NEWEST_DRIVER, 90, &error) != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return SKIP_STATUS;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
