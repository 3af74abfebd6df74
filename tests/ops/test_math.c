/* The element arithmetic, against wider arithmetic and against the definition of rounding. */
#include "base/sizes.h"
#include "extremes.h"
#include "graph/scalar.h"
#include "math/arithmetic.h"
#include "support/test.h"

#define TYPE_OF(T) ((struct integer_type){INTEGER_BITS(T), INTEGER_SIGNED(T)})

static big shifted_to_even(big x, big count)
{
    if (count > 100)
        return 0;
    big unit = (big)1 << count;
    big below = x >> count;
    big twice_the_rest = 2 * (x - below * unit);
    return below + (twice_the_rest > unit || (twice_the_rest == unit && below % 2 != 0));
}

#define DEFINE_PAIR_CHECK(unused, T)                                                               \
    static void check_pair_##T(big a, big b)                                                       \
    {                                                                                              \
        struct integer_type type = TYPE_OF(T);                                                     \
        big count = wrapped(b, (struct integer_type){type.bits, false});                           \
        assert_true(add_##T(a, b) == wrapped(a + b, type));                                        \
        assert_true(subtract_##T(a, b) == wrapped(a - b, type));                                   \
        assert_true(multiply_add_##T(a, b, a) == wrapped((big)((__uint128_t)a * (b + 1)), type));  \
        assert_true(add_saturate_##T(a, b) == saturated(a + b, type));                             \
        assert_true(subtract_saturate_##T(a, b) == saturated(a - b, type));                        \
        assert_true(absdiff_##T(a, b) == saturated(a > b ? a - b : b - a, type));                  \
        assert_true(absolute_##T(a) == saturated(a < 0 ? -a : a, type));                           \
        assert_true(quotient_##T(a, b) == (b ? wrapped(a / b, type) : 0));                         \
        assert_true(remainder_##T(a, b) == (b ? a % b : 0));                                       \
        assert_true(shift_left_##T(a, b) ==                                                        \
                    wrapped((big)((__uint128_t)a << (count > 64 ? 64 : count)), type));            \
        assert_true(shift_right_##T(a, b) == a >> (count > 100 ? 100 : count));                    \
        assert_true(shift_right_even_##T(a, b) == shifted_to_even(a, count));                      \
    }
FOR_INTEGERS(DEFINE_PAIR_CHECK, _)

#define INTEGER_ENTRY(unused, T) {{INTEGER_BITS(T), INTEGER_SIGNED(T)}, check_pair_##T},
static const struct integer {
    struct integer_type type;
    void (*check_pair)(big a, big b);
} integers[] = {FOR_INTEGERS(INTEGER_ENTRY, _)};

static void integer_primitives_are_exact(void **)
{
    for (const struct integer *each = integers; each < integers + COUNT_OF(integers); each++)
        for (int i = 0; i < EXTREME_COUNT; i++)
            for (int j = 0; j < EXTREME_COUNT + 70; j++)
                each->check_pair(extreme_of(each->type, i),
                                 j < EXTREME_COUNT ? extreme_of(each->type, j) : j - EXTREME_COUNT);
    for (int a = 0; a < 256; a++) {
        for (int b = 0; b < 256; b++) {
            check_pair_u8(a, b);
            check_pair_i8(a - 128, b - 128);
        }
    }
}

#define CHECK_CONVERSION(FROM, TO)                                                                 \
    assert_true(convert_##FROM##_##TO((FROM)x) == saturated((FROM)x, TYPE_OF(TO)));                \
    assert_true(wrap_##FROM##_##TO((FROM)x) == wrapped((FROM)x, TYPE_OF(TO)));

static void check_conversions(big x)
{
    FOR_INTEGERS(CHECK_CONVERSION, u8)
    FOR_INTEGERS(CHECK_CONVERSION, i8)
    FOR_INTEGERS(CHECK_CONVERSION, u16)
    FOR_INTEGERS(CHECK_CONVERSION, i16)
    FOR_INTEGERS(CHECK_CONVERSION, u32)
    FOR_INTEGERS(CHECK_CONVERSION, i32)
    FOR_INTEGERS(CHECK_CONVERSION, u64)
    FOR_INTEGERS(CHECK_CONVERSION, i64)
}

static void integers_saturate_or_wrap(void **)
{
    for (int type = 0; type < COUNT_OF(integers); type++)
        for (int i = 0; i < EXTREME_COUNT; i++)
            check_conversions(extreme_of(integers[type].type, i));
}

static big rounded(long double x)
{
    return isnan(x) ? 0 : (big)rintl(fminl(fmaxl(x, -0x1p100L), 0x1p100L));
}

#define CHECK_ROUNDING(FROM, TO)                                                                   \
    assert_true(convert_##FROM##_##TO((FROM)x) == saturated(rounded((FROM)x), TYPE_OF(TO)));

static void check_rounding(double x)
{
    FOR_INTEGERS(CHECK_ROUNDING, f32)
    FOR_INTEGERS(CHECK_ROUNDING, f64)
    assert_true(isnan(x) || (round_away_f64(x) == round(x) && round_away_f32(x) == roundf(x)));
}

static void floats_round_to_even_and_saturate(void **)
{
    for (int power = -2; power < 70; power++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            double edge = ldexp(sign, power);
            for (int quarter = -8; quarter <= 8; quarter++)
                check_rounding(edge + quarter / 4.0);
            check_rounding(nextafter(edge, 0));
            check_rounding(nextafterf((float)edge, 0));
        }
    }
    check_rounding(NAN);
    check_rounding(INFINITY);
    check_rounding(-INFINITY);
}

/* With the bits of infinity taken as the next power of two. */
static double half_value(int bits, int fraction_bits)
{
    int bias = (1 << (14 - fraction_bits)) - 1;
    int exponent = bits >> fraction_bits;
    int digits = (bits & ((1 << fraction_bits) - 1)) + (exponent ? 1 << fraction_bits : 0);
    return ldexp(digits, (exponent ? exponent : 1) - bias - fraction_bits);
}

static int bits_from_f64(double x, enum scalar_type half)
{
    return half == SCALAR_f16 ? convert_f64_f16(x) : convert_f64_bf16(x);
}

static void check_every_half(enum scalar_type half, int fraction_bits)
{
    int infinity = 0x7fff >> fraction_bits << fraction_bits;
    for (int bits = 0; bits < infinity; bits++) {
        double value = half_value(bits, fraction_bits);
        double tie = (value + half_value(bits + 1, fraction_bits)) / 2;
        assert_true(scalar_convert((union scalar){bits | 0x8000}, half, SCALAR_f64).as_f64 ==
                    -value);
        assert_int_equal(bits_from_f64(-value, half), bits | 0x8000);
        assert_int_equal(bits_from_f64(tie, half), bits + bits % 2);
        assert_int_equal(bits_from_f64(nextafter(tie, 0), half), bits);
        assert_int_equal(bits_from_f64(nextafter(tie, INFINITY), half), bits + 1);
    }
    assert_int_equal(bits_from_f64(1e300, half), infinity);
    assert_true(isinf(scalar_convert((union scalar){infinity}, half, SCALAR_f32).as_f32));
    assert_true(isnan(scalar_convert((union scalar){infinity + 1}, half, SCALAR_f32).as_f32));
    assert_true((bits_from_f64(NAN, half) & 0x7fff) > infinity);
}

static void halves_round_once(void **)
{
    check_every_half(SCALAR_f16, 10);
    check_every_half(SCALAR_bf16, 7);
    for (int power = 9; power < 63; power++) {
        i64 tie = (1LL << power) + (1LL << (power - 8));
        int even = convert_f64_bf16(ldexp(1, power));
        assert_int_equal(convert_i64_bf16(tie), even);
        assert_int_equal(convert_i64_bf16(-tie - 1), (even + 1) | 0x8000);
        assert_int_equal(convert_u64_bf16(2 * (u64)tie + 1), even + 0x81);
    }
    assert_int_equal(convert_i32_bf16((1 << 30) + (1 << 22) + 1), convert_f32_bf16(0x1p30F) + 1);
}

static void nan_wins_and_zeros_are_ordered(void **)
{
    assert_true(isnan(minimum_f32(NAN, 1)) && isnan(minimum_f32(1, NAN)));
    assert_true(isnan(maximum_f64(NAN, INFINITY)) && isnan(maximum_f64(INFINITY, NAN)));
    assert_true(signbit(minimum_f64(0.0, -0.0)) && signbit(minimum_f64(-0.0, 0.0)));
    assert_false(signbit(maximum_f32(0.0F, -0.0F)) || signbit(maximum_f32(-0.0F, 0.0F)));
    assert_true(minimum_f32(-2, 3) == -2 && maximum_f32(-2, 3) == 3);
}

static void identities_are_the_ends_of_each_type(void **)
{
    assert_int_equal(scalar_identity(COMBINE_MIN, SCALAR_u16).bits, 0xffff);
    assert_int_equal(scalar_identity(COMBINE_ARGMAX, SCALAR_i8).bits, 0x80);
    assert_int_equal(scalar_identity(COMBINE_ARGMIN, SCALAR_i64).bits, INT64_MAX);
    assert_int_equal(scalar_identity(COMBINE_MAX, SCALAR_f16).bits, 0xfc00);
    assert_int_equal(scalar_identity(COMBINE_ADD, SCALAR_f64).bits, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integer_primitives_are_exact),
        cmocka_unit_test(integers_saturate_or_wrap),
        cmocka_unit_test(floats_round_to_even_and_saturate),
        cmocka_unit_test(halves_round_once),
        cmocka_unit_test(nan_wins_and_zeros_are_ordered),
        cmocka_unit_test(identities_are_the_ends_of_each_type),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
