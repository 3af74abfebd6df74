/* Integer operations on every pair of types, against fractions of 128 bits. The lowerings choose
 * among narrow integers, floats and the slow primitive; all must give the exact result. */
#include <math.h>

#include "extremes.h"
#include "support/test.h"

enum { PAIRS = EXTREME_COUNT * EXTREME_COUNT };
enum operation {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    ABSDIFF,
    MINIMUM,
    MAXIMUM,
    NORMALIZE,
    ROOT,
    OPERATIONS
};

static weft_pipeline *pipeline;

static struct integer_type integer_type(weft_type type)
{
    return (struct integer_type){8 * (int)weft_type_size(type), weft_type_name(type)[0] == 'i'};
}

/* Together, operands 0 and 1 run through all pairs. Operand 2 is a shuffle. */
static big operand_at(weft_type type, int operand, int at)
{
    int picks[] = {at / EXTREME_COUNT, at, at / EXTREME_COUNT * 5 + at * 7};
    return extreme_of(integer_type(type), picks[operand] % EXTREME_COUNT);
}

static weft_view view_of(uint64_t *memory, weft_type type)
{
    return (weft_view){
        .data = memory, .type = type, .rank = 1, .shape = {PAIRS}, .strides = {sizeof *memory}};
}

static weft_value input(weft_type type, int operand)
{
    static uint64_t memory[3][PAIRS];
    for (int at = 0; at < PAIRS; at++)
        memory[operand][at] = (uint64_t)operand_at(type, operand, at);
    weft_view view = view_of(memory[operand], type);
    return weft_from(pipeline, &view);
}

static const uint64_t *finished(weft_value value, weft_type type)
{
    static uint64_t memory[PAIRS];
    weft_view view = view_of(memory, type);
    assert_ok(weft_finish_into(value, &view), weft_message(pipeline));
    weft_pipeline_reset(pipeline);
    return memory;
}

static __uint128_t magnitude(big x)
{
    return x < 0 ? -(__uint128_t)x : (__uint128_t)x;
}

static big fraction_result(bool negative, __uint128_t above, __uint128_t below,
                           weft_arithmetic_options options)
{
    struct integer_type type = integer_type(options.type);
    big beyond = negative ? least_of(type) : most_of(type);
    if (below == 0)
        return above ? beyond : 0;
    bool overflows = options.scale < 0 && above >> (128 + options.scale);
    above <<= options.scale < 0 ? -options.scale : 0;
    below <<= options.scale > 0 ? options.scale : 0;
    __uint128_t whole = above / below;
    __uint128_t rest = above % below;
    bool tie_rises = options.rounding == WEFT_TIES_AWAY || whole % 2;
    if (options.rounding != WEFT_TOWARD_ZERO &&
        (rest > below - rest || (rest == below - rest && tie_rises)))
        whole++;
    if (options.wrap)
        return wrapped((big)(negative ? -whole : whole), type);
    return overflows || whole >> 100 ? beyond
                                     : saturated(negative ? -(big)whole : (big)whole, type);
}

/* With 32 binary places, and an odd last one if more follow, it rounds as the root does. */
static big root_result(big x, weft_arithmetic_options options)
{
    __uint128_t target = (__uint128_t)(x < 0 ? 0 : x) << 64;
    __uint128_t root = (__uint128_t)sqrtl((long double)target);
    while (root >> 64 || root * root > target)
        root--;
    while (target - root * root > 2 * root)
        root++;
    return fraction_result(false, 2 * root + (root * root != target), (__uint128_t)1 << 33,
                           options);
}

static big expected(enum operation operation, big a, big b, big c, weft_arithmetic_options options)
{
    if (operation == ROOT)
        return root_result(a, options);
    if (operation == MULTIPLY)
        return fraction_result((a < 0) != (b < 0), magnitude(a) * magnitude(b), 1, options);
    big above[] = {[ADD] = a + b,
                   [SUBTRACT] = a - b,
                   [DIVIDE] = a,
                   [ABSDIFF] = (big)magnitude(a - b),
                   [MINIMUM] = a < b ? a : b,
                   [MAXIMUM] = a > b ? a : b,
                   [NORMALIZE] = a - b};
    big below = operation == DIVIDE ? b : operation == NORMALIZE ? c : 1;
    return fraction_result((above[operation] < 0) != (below < 0), magnitude(above[operation]),
                           magnitude(below), options);
}

static weft_value recorded(enum operation operation, weft_type first, weft_type second,
                           const weft_arithmetic_options *options)
{
    static weft_value (*const binary[])(weft_value, weft_value, const weft_arithmetic_options *) = {
        weft_add,     weft_subtract, weft_multiply, weft_divide,
        weft_absdiff, weft_minimum,  weft_maximum};
    weft_value a = input(first, 0);
    weft_value b = input(second, 1);
    if (operation == NORMALIZE)
        return weft_normalize(a, b, input(second, 2), options);
    return operation == ROOT ? weft_sqrt(a, options) : binary[operation](a, b, options);
}

static void check(enum operation operation, weft_type first, weft_type second,
                  weft_arithmetic_options options)
{
    const uint64_t *results = finished(recorded(operation, first, second, &options), options.type);
    for (int at = 0; at < PAIRS; at++) {
        big a = operand_at(first, 0, at);
        big b = operand_at(second, 1, at);
        big c = operand_at(second, 2, at);
        /* The documented limit of normalize: a difference of 2^64 or more saturates. */
        if (operation == NORMALIZE && magnitude(a - b) >> 64)
            continue;
        big want = expected(operation, a, b, c, options);
        big got = wrapped(results[at], integer_type(options.type));
        if (got != want)
            fail_msg("operation %d of %s %.0Lf, %s %.0Lf and %.0Lf into %s, scale %d, rounding %d, "
                     "wrap %d: expected %.0Lf, got %.0Lf",
                     operation, weft_type_name(first), (long double)a, weft_type_name(second),
                     (long double)b, (long double)c, weft_type_name(options.type), options.scale,
                     options.rounding, options.wrap, (long double)want, (long double)got);
    }
}

static void check_types(enum operation operation, weft_type first, weft_type second)
{
    static const int scales[] = {0, 1, 0, 8, -1, 0, 17, -6, 33, -14, 63, -31, 3, 7, 15, -8, 31};
    static unsigned turn;
    check(operation, first, second, (weft_arithmetic_options){.type = first});
    for (int trial = 0; trial < 16; trial++, turn++) {
        weft_arithmetic_options options = {.type = turn % 11 < 8 ? WEFT_U8 + turn % 11 : first,
                                           .scale = scales[turn % 17],
                                           .rounding = turn % 3,
                                           .wrap = turn % 5 < 2};
        check(operation, first, second, options);
    }
}

static void arithmetic_is_exact(void **)
{
    for (enum operation operation = ADD; operation < OPERATIONS; operation++)
        for (weft_type first = WEFT_U8; first <= WEFT_I64; first++)
            for (weft_type second = WEFT_U8; second <= WEFT_I64; second++)
                check_types(operation, first, second);
}

/* Operands 0 and 1 are the parts of both factors, so the least parts meet. */
static void check_square(weft_type type, weft_arithmetic_options options)
{
    static int32_t words[PAIRS][2];
    static int16_t halves[PAIRS][2];
    weft_type part = type == WEFT_CI16 ? WEFT_I16 : WEFT_I32;
    for (int at = 0; at < PAIRS; at++)
        for (int i = 0; i < 2; i++)
            halves[at][i] = (int16_t)(words[at][i] = (int32_t)operand_at(part, i, at));
    weft_view view = {.data = type == WEFT_CI16 ? (void *)halves : (void *)words,
                      .type = type,
                      .rank = 1,
                      .shape = {PAIRS},
                      .strides = {(int64_t)weft_type_size(type)}};
    weft_arithmetic_options of_parts = options;
    of_parts.type = WEFT_I16 + 2 * (options.type - WEFT_CI16);
    for (int imaginary = 0; imaginary < 2; imaginary++) {
        weft_value z = weft_from(pipeline, &view);
        const uint64_t *results = finished(
            weft_part(weft_multiply(z, z, &options), imaginary ? "imag" : "real"), of_parts.type);
        for (int at = 0; at < PAIRS; at++) {
            big a = words[at][0], b = words[at][1];
            big exact = imaginary ? 2 * a * b : a * a - b * b;
            assert_int_equal((int64_t)wrapped(results[at], integer_type(of_parts.type)),
                             (int64_t)fraction_result(exact < 0, magnitude(exact), 1, of_parts));
        }
    }
}

static void complex_products_are_exact(void **)
{
    static const int scales[] = {-31, -1, 0, 1, 2, 17, 31, 32, 33, 62, 63};
    for (weft_type type = WEFT_CI16; type <= WEFT_CI32; type++)
        for (weft_type result = WEFT_CI16; result <= WEFT_CI64; result++)
            for (size_t i = 0; i < 6 * sizeof scales / sizeof *scales; i++)
                check_square(type, (weft_arithmetic_options){result, scales[i / 6], i % 3, i % 2});
}

static void check_comparison(weft_type first, weft_type second, bool as_float)
{
    weft_value a = input(first, 0);
    weft_value b = as_float ? weft_cast(input(second, 1), WEFT_F64, nullptr) : input(second, 1);
    weft_value sign = weft_subtract(weft_greater(a, b), weft_less(a, b),
                                    &(weft_arithmetic_options){.type = WEFT_I8});
    const uint64_t *results =
        finished(weft_where(weft_equal(a, b), weft_integer(7), sign), WEFT_I8);
    for (int at = 0; at < PAIRS; at++) {
        big left = operand_at(first, 0, at);
        big right = as_float ? (big)(double)operand_at(second, 1, at) : operand_at(second, 1, at);
        assert_int_equal((int8_t)results[at], left == right ? 7 : left > right ? 1 : -1);
    }
}

static void comparisons_are_exact(void **)
{
    for (weft_type first = WEFT_U8; first <= WEFT_I64; first++) {
        for (weft_type second = WEFT_U8; second <= WEFT_I64; second++) {
            check_comparison(first, second, false);
            check_comparison(first, second, true);
        }
    }
}

int main(void)
{
    pipeline = weft_pipeline_create(test_stream());
    const struct CMUnitTest tests[] = {cmocka_unit_test(arithmetic_is_exact),
                                       cmocka_unit_test(complex_products_are_exact),
                                       cmocka_unit_test(comparisons_are_exact)};
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    weft_pipeline_destroy(pipeline);
    return failures;
}
