/* The elementary functions, against libm's for long double, within the errors that
 * docs/operations/unary.md states. With the argument "measure" it tries many more numbers, and
 * prints the largest errors. */
#include <float.h>
#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "math/elementary.h"
#include "math/halves.h"
#include "support/random.h"
#include "support/test.h"

static long double gelul(long double x)
{
    return x == -INFINITY ? -0.0L : x / 2 * erfcl(-x / sqrtl(2));
}

struct function {
    const char *name;
    double bound; /* in units of the last place */
    long double (*exact)(long double);
    f32 (*in_f32)(f32);
    f64 (*in_f64)(f64);
    long double (*exact_of_two)(long double, long double);
    f32 (*two_in_f32)(f32, f32);
    f64 (*two_in_f64)(f64, f64);
};

#define OF_ONE(name, exact, bound) {#name, bound, exact, name##_f32, name##_f64}
#define OF_TWO(name, exact, bound) {#name, bound, .exact_of_two = (exact), name##_f32, name##_f64}

static const struct function functions[] = {
    OF_ONE(exp, expl, 1),       OF_ONE(log10, log10l, 1),   OF_ONE(cbrt, cbrtl, 1),
    OF_TWO(power, powl, 1),     OF_ONE(expm1, expm1l, 2),   OF_ONE(log, logl, 2),
    OF_ONE(log1p, log1pl, 2),   OF_ONE(erf, erfl, 2),       OF_ONE(sinh, sinhl, 2),
    OF_ONE(cosh, coshl, 2),     OF_ONE(tanh, tanhl, 3),     OF_ONE(arcsinh, asinhl, 3),
    OF_ONE(arccosh, acoshl, 3), OF_ONE(arctanh, atanhl, 3), OF_ONE(sin, sinl, 3),
    OF_ONE(cos, cosl, 3),       OF_ONE(tan, tanl, 5),       OF_ONE(arcsin, asinl, 3),
    OF_ONE(arccos, acosl, 3),   OF_ONE(arctan, atanl, 3),   OF_TWO(arctan2, atan2l, 3),
    OF_ONE(gelu, gelul, 6)};

/* With their negatives. The last two come nearest of their types to a multiple of pi / 2. */
static const double landmarks[] = {0,
                                   0.5,
                                   1,
                                   2,
                                   3,
                                   INFINITY,
                                   NAN,
                                   FLT_MAX,
                                   DBL_MAX,
                                   FLT_TRUE_MIN,
                                   DBL_TRUE_MIN,
                                   FLT_MIN,
                                   DBL_MIN,
                                   88.7,
                                   89.4,
                                   103.9,
                                   709.7,
                                   710.4,
                                   745.1,
                                   16367173 * 0x1p72,
                                   6381956970095103 * 0x1p797};

static int samples = 6000;
static bool measures;
static struct random seeded = {1};

/* Infinity counts as the power of two beyond the type. A wrong sign or NaN is an infinite error. */
static double error_of(long double got, long double exact, bool wide)
{
    if (isnan(got) || isnan(exact))
        return isnan(got) && isnan(exact) ? 0 : INFINITY;
    if (!signbit(got) != !signbit(exact))
        return INFINITY;
    long double beyond = wide ? 0x1p1024L : 0x1p128L;
    got = fminl(fabsl(got), beyond);
    exact = fminl(fabsl(exact), beyond);
    int exponent = ilogbl(fmaxl(exact, wide ? DBL_MIN : FLT_MIN));
    return (double)ldexpl(fabsl(got - exact), (wide ? 52 : 23) - exponent);
}

static double checked_error(const struct function *function, bool wide, double x, double y)
{
    x = wide ? x : (f32)x;
    y = wide ? y : (f32)y;
    double got;
    if (function->exact)
        got = wide ? function->in_f64(x) : function->in_f32((f32)x);
    else
        got = wide ? function->two_in_f64(x, y) : function->two_in_f32((f32)x, (f32)y);
    double error =
        error_of(got, function->exact ? function->exact(x) : function->exact_of_two(x, y), wide);
    if (error >= function->bound)
        fail_msg("%s_f%d(%a, %a) is %a, off by %g", function->name, wide ? 64 : 32, x, y, got,
                 error);
    return error;
}

static double any_number(bool wide)
{
    u64 bits = random_bits(&seeded);
    double fraction = 2 * random_fraction(&seeded) - 1;
    switch (random_between(&seeded, 0, 6)) {
    case 0:
        return wide ? f64_from_bits(bits) : f32_from_bits((u32)bits);
    case 1:
        return 2 * fraction;
    case 2:
        return fraction * (wide ? 760 : 110);
    case 3:
        return 1 + ldexp(fraction, -(int)(bits % 30));
    case 4:
        return M_PI_2 * (double)(bits >> random_between(&seeded, 30, 63));
    case 5:
        return rint(20 * fraction);
    default:
        return ldexp(fraction, (int)(bits % 24) - 16);
    }
}

/* Or an exponent that takes x anywhere in the range, where a power is hardest. */
static double any_partner(double x, bool wide)
{
    if (random_chance(&seeded, 70))
        return any_number(wide);
    return (2 * random_fraction(&seeded) - 1) * (wide ? 750 : 105) / log(fabs(x));
}

static double landmark(int index)
{
    return index % 2 ? -landmarks[index / 2] : landmarks[index / 2];
}

static double largest_error(const struct function *function, bool wide)
{
    double largest = 0;
    for (int i = 0; i < 2 * COUNT_OF(landmarks); i++)
        for (int j = 0; j < (function->exact ? 1 : 2 * COUNT_OF(landmarks)); j++)
            largest = fmax(largest, checked_error(function, wide, landmark(i), landmark(j)));
    for (int i = 0; i < samples; i++) {
        double x = any_number(wide);
        largest = fmax(largest, checked_error(function, wide, x, any_partner(x, wide)));
    }
    for (int bits = 0; bits < 65536 && measures && !wide; bits++) {
        const double narrow[] = {bits, -bits, convert_f16_f32((f16)bits),
                                 convert_bf16_f32((bf16)bits)};
        for (int i = 0; i < COUNT_OF(narrow); i++)
            largest = fmax(largest, checked_error(function, wide, narrow[i], any_number(wide)));
    }
    return largest;
}

static void errors_are_within_their_bounds(void **)
{
    for (const struct function *each = functions; each < functions + COUNT_OF(functions); each++) {
        double in_f32 = largest_error(each, false);
        double in_f64 = largest_error(each, true);
        if (measures)
            printf("%-8s f32 %.2f  f64 %.2f\n", each->name, in_f32, in_f64);
    }
}

static void counts_have_the_same_logarithm(void **)
{
    for (int count = 1; count < 65536; count++)
        assert_true(log_of_count_f32((f32)count) == log_f32((f32)count));
    assert_true(log_of_count_f32(0) < 0 && log_of_count_f64(0) < 0);
}

int main(int count, char **arguments)
{
    measures = count > 1 && strcmp(arguments[1], "measure") == 0;
    samples = measures ? 2000000 : samples;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_within_their_bounds),
        cmocka_unit_test(counts_have_the_same_logarithm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
