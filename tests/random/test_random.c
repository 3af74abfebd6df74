/* Random programs. WEFT_SEEDS=FIRST:COUNT chooses others than the usual, WEFT_OPERATION=NAME makes
 * every single step that one, and WEFT_TRACE=1 prints each before it runs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "random/draft.h"
#include "random/trial.h"
#include "support/test.h"

enum { MOST_FAILURES = 20 };

static bool passes(uint64_t seed, const char *operation)
{
    static struct generated program;
    generate(&program, seed, operation ? 12000 : 60000, operation);
    if (getenv("WEFT_TRACE"))
        fprintf(stderr, "seed %" PRIu64 ": '%s' %s\n", seed, program.text, program.inputs);
    struct trial trial = seeded_trial(seed);
    return check_text(program.inputs, program.text, &trial);
}

static int operation_count(void)
{
    int count = 1;
    while (weft_operation_at(count))
        count++;
    return count;
}

static void every_operation_has_a_reference_and_a_writer(void **)
{
    assert_true(operation_count() > 0);
    for (int i = 0; i < operation_count(); i++) {
        const char *name = weft_operation_at(i)->name;
        if (!reference_knows(name))
            fail_msg("%s has no rule in tests/reference", name);
        if (!writer_of(name))
            fail_msg("%s has no writer in tests/random", name);
    }
}

static void check_seeds(struct seeds seeds, bool single_steps)
{
    const char *chosen = getenv("WEFT_OPERATION");
    int failures = 0;
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count && failures < MOST_FAILURES;
         seed++) {
        /* The stride is prime, so that a few seeds reach every family and many every operation. */
        const weft_operation *operation = weft_operation_at((int)(seed * 1009 % operation_count()));
        const char *name = chosen ? chosen : operation->name;
        failures += !passes(seed, single_steps ? name : nullptr);
    }
    assert_int_equal(failures, 0);
}

static void single_steps(void **)
{
    static const uint64_t counts[] = {
        [ON_CPU] = 300 * (uint64_t)CPU_EFFORT, [ON_STANDIN] = 8, [ON_GPU] = 120};
    check_seeds(seeds_or(0, counts[test_target()]), true);
}

static void graphs(void **)
{
    static const uint64_t counts[] = {
        [ON_CPU] = 100 * (uint64_t)CPU_EFFORT, [ON_STANDIN] = 10, [ON_GPU] = 100};
    check_seeds(seeds_or(0, counts[test_target()]), false);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_has_a_reference_and_a_writer),
        cmocka_unit_test(single_steps), cmocka_unit_test(graphs)};
    test_stream();
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
