/* Compiles every kind of kernel with the real NVRTC, which needs no GPU. WEFT_SEEDS=FIRST:COUNT
 * chooses the random programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/driver/nvrtc.h"
#include "random/cases.h"
#include "random/draft.h"
#include "random/explain.h"
#include "random/trial.h"

#define KERNEL_HEADING "\n// The kernel of stage"

static struct nvrtc oldest, newest;

/* Gives the number of kernels that fail. */
static int compile_program(const struct nvrtc *nvrtc, const char *inputs, const char *text)
{
    char *explained = explanation(inputs, text, &(weft_explain_options){.source = true});
    int failures = 0;
    for (char *heading = strstr(explained, KERNEL_HEADING); heading;) {
        const char *source = heading + 1;
        heading = strstr(source, KERNEL_HEADING);
        if (heading)
            *heading = '\0';
        char *cubin = NULL;
        size_t size = 0;
        weft_error error;
        if (nvrtc_compile(nvrtc, source, &cubin, &size, &error) == WEFT_OK) {
            assert_memory_equal(cubin, "\177ELF", 4);
            free(cubin);
        } else {
            fprintf(stderr, "%s\n  sm_%d: weft explain --source '%s' %s\n", error.message,
                    nvrtc->architecture, text, inputs);
            failures++;
        }
    }
    free(explained);
    return failures;
}

static void jobs_compile_for_both_architectures(void **state)
{
    (void)state;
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

static void other_kernels_compile(void **state)
{
    (void)state;
    const struct directed_case *lists[] = {window_cases, resize_cases, total_cases};
    int failures =
        compile_program(&newest, "a=u8:70000x70000", "out b = a | box(3); out s = sum(b)");
    for (int list = 0; list < 3; list++)
        for (int i = 0; lists[list][i].inputs && i < 5; i++)
            failures += compile_program(i % 2 ? &oldest : &newest, lists[list][i].inputs,
                                        lists[list][i].text);
    assert_int_equal(failures, 0);
}

static void random_programs_compile(void **state)
{
    (void)state;
    static struct generated program;
    struct seeds seeds = seeds_or(1000, 8);
    int failures = 0;
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++) {
        generate(&program, seed, 60000, NULL);
        failures += compile_program(seed % 2 ? &oldest : &newest, program.inputs, program.text);
    }
    assert_int_equal(failures, 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(jobs_compile_for_both_architectures),
                                       cmocka_unit_test(other_kernels_compile),
                                       cmocka_unit_test(random_programs_compile)};
    weft_error error;
    if (nvrtc_find(&oldest, NVRTC_NEWEST_DRIVER, 75, &error) != WEFT_OK ||
        nvrtc_find(&newest, NVRTC_NEWEST_DRIVER, 90, &error) != WEFT_OK) {
        fprintf(stderr, "%s\n", error.message);
        return SKIP_STATUS;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
