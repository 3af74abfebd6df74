/* The reference must be able to fail: it has to notice a small error in any operation's result. */
#include <stdlib.h>

#include "harness/data.h"
#include "random/draft.h"
#include "support/test.h"

/* By 2 for an integer, and by 2% for a float. */
static void spoil_an_element(const weft_view *result, struct random *random)
{
    struct point point = point_numbered(result, random_between(random, 0, length_of(result) - 1));
    real value = number_at(result, &point, 0);
    real wrong = value > 0 ? value - 2 : value + 2;
    if (is_float(result->type) && value != 0)
        wrong = isfinite(value) ? value * 0.98L : 1;
    store_number(result->type, element_at(result, &point), 0,
                 result->type == WEFT_BOOL ? 1 - value : wrong);
}

/* Gives 1 if a spoilt result is refused, 0 if it passes, and -1 if there is nothing to spoil. */
static int is_noticed(const char *operation, uint64_t seed)
{
    static struct generated generated;
    generate(&generated, seed, 600, operation);
    struct program program = {};
    program_add_inputs(&program, generated.inputs);
    program_add_statements(&program, generated.text);
    weft_pipeline *pipeline = weft_pipeline_create(test_stream());
    struct random random = {seed};
    weft_view views[MOST_VALUES];
    weft_value values[MOST_VALUES];
    int last = program.count - 1;
    for (int i = 0; i < last; i++) {
        views[i] = new_tensor(&program.steps[i].layout);
        fill_at_random(&views[i], false, &random);
        values[i] = weft_from(pipeline, &views[i]);
    }
    weft_array *array = nullptr;
    assert_ok(weft_finish(step_record(&program.steps[last], pipeline, values), &array),
              weft_message(pipeline));
    assert_int_equal(weft_array_shorten(array, nullptr), WEFT_OK);

    int noticed = -1;
    struct verdict verdict = {weft_array_view(array)};
    if (length_of(verdict.result) > 0) {
        struct call call = step_call(&program.steps[last], views);
        spoil_an_element(verdict.result, &random);
        reference_judge(&call, &verdict);
        noticed = verdict.complaint[0] != '\0';
    }
    for (int i = 0; i < last; i++)
        free(views[i].data);
    weft_array_destroy(array);
    weft_pipeline_destroy(pipeline);
    program_free(&program);
    return noticed;
}

/* A few may hide within a tolerance, where terms cancel or a quotient has no meaning. */
static void spoilt_results_are_refused(void **)
{
    int failures = 0;
    for (int i = 0; weft_operation_at(i); i++) {
        const char *name = weft_operation_at(i)->name;
        int counts[3] = {};
        for (uint64_t seed = 0; seed < 30; seed++)
            counts[1 + is_noticed(name, seed)]++;
        if (counts[2] >= 20 && counts[1] <= 2)
            continue;
        print_error("%s: %d spoilt results were refused, and %d passed\n", name, counts[2],
                    counts[1]);
        failures++;
    }
    assert_int_equal(failures, 0);
}

static void halves_round_as_ieee_says(void **)
{
    static const struct {
        real value;
        weft_type type;
        uint16_t bits;
    } cases[] = {{1, WEFT_F16, 0x3c00},        {2049, WEFT_F16, 0x6800},
                 {2051, WEFT_F16, 0x6802},     {65519, WEFT_F16, 0x7bff},
                 {65520, WEFT_F16, 0x7c00},    {-0x1p-24L, WEFT_F16, 0x8001},
                 {0x1p-25L, WEFT_F16, 0x0000}, {-2, WEFT_BF16, 0xc000},
                 {257, WEFT_BF16, 0x4380},     {259, WEFT_BF16, 0x4382}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        uint16_t bits = 0;
        store_number(cases[i].type, &bits, 0, cases[i].value);
        assert_int_equal(bits, cases[i].bits);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(spoilt_results_are_refused),
                                       cmocka_unit_test(halves_round_as_ieee_says)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
