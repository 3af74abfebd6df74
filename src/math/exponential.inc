/* Exponentials, logarithms, powers and the error function of a REAL; see math/elementary.h. */

/* NaN passes through. Each device has one instruction for its form. */
MATH REAL OF(at_most)(REAL x, REAL limit)
{
#ifdef __CUDA_ARCH__
    if (sizeof(REAL) == 4)
        return OF(minimum)(x, limit);
#endif
    return limit < x ? limit : x;
}

MATH REAL OF(within)(REAL x, REAL least, REAL most)
{
    return OF(at_most)(-OF(at_most)(-x, -least), most);
}

/* `size` has no sign of its own. */
MATH REAL OF(signed_as)(REAL size, REAL x)
{
    return FROM_BITS(BITS(size) | (BITS(x) & SIGN_BIT));
}

/* The sum of the two, which has about twice the digits of a REAL. */
struct OF(pair) {
    REAL high, low;
};
#define PAIR struct OF(pair)

MATH PAIR OF(pair_of)(REAL high, REAL low)
{
    PAIR pair = {high, low};
    return pair;
}

/* `a` is the larger, or 0. */
MATH PAIR OF(exact_sum)(REAL a, REAL b)
{
    return OF(pair_of)(a + b, (a - (a + b)) + b);
}

MATH PAIR OF(exact_product)(REAL a, REAL b)
{
    return OF(pair_of)(a * b, FMA(a, b, -(a * b)));
}

/* `a` is the larger, or 0. */
MATH PAIR OF(pair_sum)(PAIR a, PAIR b)
{
    PAIR sum = OF(exact_sum)(a.high, b.high);
    return OF(pair_of)(sum.high, sum.low + (a.low + b.low));
}

MATH PAIR OF(pair_product)(PAIR a, PAIR b)
{
    PAIR product = OF(exact_product)(a.high, b.high);
    return OF(pair_of)(product.high, FMA(a.high, b.low, FMA(a.low, b.high, product.low)));
}

/* x = doublings * LOG_2 + rest, exactly. The low bits of `code` are doublings + 2 EXPONENT_BIAS. */
struct OF(growth) {
    REAL doublings, rest;
    WORD code;
};

/* Beyond the limits, every result has underflowed or overflowed. */
MATH struct OF(growth) OF(growth_of)(REAL x)
{
    const REAL rounder = ROUNDER + 2 * EXPONENT_BIAS;
    x = OF(within)(x, EITHER(-110, -760), EITHER(100, 720));
    REAL rounded = FMA(x, (REAL)1.4426950408889634, rounder);
    struct OF(growth)
        growth = {rounded - rounder, FMA(rounded - rounder, -LOG_2, x), BITS(rounded)};
    return growth;
}

/* In two steps, since the power of two may be out of range where the product is not. */
MATH REAL OF(doubled)(REAL x, WORD code)
{
    WORD half = code >> 1;
    return x * FROM_BITS(half << FRACTION_BITS) * FROM_BITS((code - half) << FRACTION_BITS);
}

MATH REAL OF(halved_exp)(REAL x, WORD halvings)
{
    struct OF(growth) growth = OF(growth_of)(x);
    REAL rest = FMA(growth.doublings, -LOG_2_REST, growth.rest);
    return OF(doubled)(FMA(FMA(OF(exp_series)(rest), rest, 1), rest, 1), growth.code - halvings);
}

MATH REAL OF(exp)(REAL x)
{
    return OF(halved_exp)(x, 0);
}

MATH REAL OF(exp_of_pair)(PAIR x)
{
    struct OF(growth) growth = OF(growth_of)(x.high);
    REAL low = FMA(growth.doublings, -LOG_2_REST, ABS(x.high) < 1000 ? x.low : 0);
    REAL rest = growth.rest + low;
    PAIR linear = OF(exact_sum)(1, growth.rest);
    return OF(doubled)(linear.high + FMA(rest * rest, OF(exp_series)(rest), linear.low + low),
                       growth.code);
}

MATH REAL OF(expm1)(REAL x)
{
    struct OF(growth) growth = OF(growth_of)(OF(within)(x, -50, (REAL)EITHER(89, 710)));
    REAL low = growth.doublings * -LOG_2_REST;
    REAL rest = growth.rest + low;
    REAL curve = FMA(rest * rest, OF(exp_series)(rest), low);
    REAL half = FROM_BITS((growth.code - EXPONENT_BIAS - 1) << FRACTION_BITS);
    REAL grown = 2 * FMA(half, curve, FMA(half, growth.rest, half - (REAL)0.5));
    return OF(signed_as)(ABS(growth.doublings == 0 ? rest + curve : grown), x);
}

MATH REAL OF(sinh)(REAL x)
{
    REAL size = ABS(x);
    REAL half = OF(halved_exp)(size, 1);
    REAL small = FMA(OF(sinh_series)(x * x) * (x * x), size, size);
    REAL large = half - (REAL)0.25 / half;
    return OF(signed_as)(size < 1 ? small : large, x);
}

MATH REAL OF(cosh)(REAL x)
{
    REAL half = OF(halved_exp)(ABS(x), 1);
    return half + (REAL)0.25 / half;
}

MATH REAL OF(tanh)(REAL x)
{
    REAL grown = OF(expm1)(OF(at_most)(2 * ABS(x), 40));
    return OF(signed_as)(grown / (grown + 2), x);
}

/* x = 2^exponent * (1 + fraction), with the second factor between the roots of 1 / 2 and 2. */
struct OF(factors) {
    REAL exponent, fraction;
    WORD field; /* the bits of 2^exponent, if x is normal */
};

/* Of x * 2^-doublings, where x is positive and normal. */
MATH struct OF(factors) OF(normal_factors)(REAL x, REAL doublings)
{
    WORD biased = (BITS(x) + (BITS(1) - BITS((REAL)0.7071067811865476))) >> FRACTION_BITS;
    WORD field = biased << FRACTION_BITS;
    struct OF(factors)
        factors = {FROM_BITS(BITS(ROUNDER) + biased) - (ROUNDER + EXPONENT_BIAS + doublings),
                   FROM_BITS(BITS(x) - field + BITS(1)) - 1, field};
    return factors;
}

MATH struct OF(factors) OF(factors_of)(REAL x)
{
    bool tiny = x < (REAL)0x1p-100;
    return OF(normal_factors)(x * (tiny ? (REAL)0x1p64 : 1), tiny ? 64 : 0);
}

/* `usual` if x is positive and finite, and otherwise what every logarithm of x is. */
MATH REAL OF(logarithm_or_limit)(REAL usual, REAL x)
{
    REAL limit = x == 0 ? -ENDLESS : FMA(x, ENDLESS, ENDLESS);
    return x > 0 && x < ENDLESS ? usual : limit;
}

MATH REAL OF(log_of_factors)(REAL exponent, REAL fraction)
{
    return FMA(exponent, LOG_2, FMA(OF(log_series)(fraction) * fraction, fraction, fraction));
}

MATH REAL OF(log)(REAL x)
{
    struct OF(factors) factors = OF(factors_of)(x);
    return OF(logarithm_or_limit)(OF(log_of_factors)(factors.exponent, factors.fraction), x);
}

/* Two thirds of the work of log. Of 0 it gives about -EXPONENT_BIAS * LOG_2. */
MATH REAL OF(log_of_count)(REAL x)
{
    struct OF(factors) factors = OF(normal_factors)(x, 0);
    return OF(log_of_factors)(factors.exponent, factors.fraction);
}

/* What the sum loses to rounding goes back into its fraction. */
MATH REAL OF(log1p)(REAL x)
{
    REAL sum = 1 + x;
    struct OF(factors) factors = OF(normal_factors)(sum, 0);
    REAL unit = FROM_BITS(BITS(4) + BITS(1) - factors.field) * (REAL)0.25;
    REAL usual = OF(log_of_factors)(factors.exponent, FMA(x - (sum - 1), unit, factors.fraction));
    return x == 0 ? x : OF(logarithm_or_limit)(usual, sum);
}

/* For a positive, finite x. With u = f / (1 + f / 2), log(1 + f) = 2 arctanh(u / 2). */
MATH PAIR OF(long_log)(REAL x)
{
    struct OF(factors) factors = OF(factors_of)(x);
    REAL half = factors.fraction * (REAL)0.5;
    REAL reciprocal = 1 / (1 + half);
    REAL high = factors.fraction * reciprocal;
    PAIR u = OF(pair_of)(high, FMA(-high, half, factors.fraction - high) * reciprocal);
    PAIR square = OF(pair_product)(u, u);
    REAL twelfth_rest = (REAL)EITHER(-2.4835269396561444e-9, 4.625929269271485e-18);
    PAIR series = OF(exact_sum)((REAL)(1.0 / 12),
                                FMA(OF(long_log_series)(square.high), square.high, twelfth_rest));
    PAIR fraction = OF(pair_sum)(u, OF(pair_product)(OF(pair_product)(square, u), series));
    PAIR whole = OF(exact_product)(factors.exponent, LOG_2);
    whole.low = FMA(factors.exponent, LOG_2_REST, whole.low);
    return OF(pair_sum)(whole, fraction);
}

MATH REAL OF(log10)(REAL x)
{
    PAIR log10_e = OF(pair_of)((REAL)0.4342944819032518,
                               (REAL)EITHER(-1.0103049952192578e-8, 1.098319650216765e-17));
    PAIR product = OF(pair_product)(OF(long_log)(x), log10_e);
    return OF(logarithm_or_limit)(product.high + product.low, x);
}

/* The special cases are those of C's pow. */
MATH REAL OF(power)(REAL x, REAL y)
{
    REAL base = ABS(x);
    PAIR logarithm = OF(long_log)(base);
    PAIR exponent = OF(exact_product)(y, OF(logarithm_or_limit)(logarithm.high, base));
    exponent.low = FMA(y, logarithm.low, exponent.low);
    REAL size = OF(exp_of_pair)(exponent);
    size = y == 0 || base == 1 ? 1 : size;
    REAL half = y * (REAL)0.5;
    REAL whole_power = OF(round_even)(half) == half ? size : OF(signed_as)(size, x);
    REAL other_power = x < 0 && base < ENDLESS ? UNDEFINED : size;
    return OF(round_even)(y) == y ? whole_power : other_power;
}

/* Brings an estimate of x^(-1/3) to four times as many digits. */
MATH REAL OF(better_inverse_cbrt)(REAL inverse, REAL x)
{
    REAL error = FMA(-(x * inverse), inverse * inverse, 1);
    REAL series = FMA(FMA((REAL)(14.0 / 81), error, (REAL)(2.0 / 9)), error, (REAL)(1.0 / 3));
    return FMA(inverse * error, series, inverse);
}

/* The first estimate takes a third of the bits, which are nearly a logarithm. */
MATH REAL OF(cbrt)(REAL x)
{
    bool tiny = ABS(x) < (REAL)0x1p-90;
    REAL size = ABS(x) * (tiny ? (REAL)0x1p96 : 1);
    u32 estimate = EITHER(0x54a21d2aU, 0x553ee962U) - (u32)(BITS(size) >> EITHER(0, 32)) / 3;
    REAL inverse = OF(better_inverse_cbrt)(FROM_BITS((WORD)estimate << EITHER(0, 32)), size);
    if (sizeof(REAL) == 8)
        inverse = OF(better_inverse_cbrt)(inverse, size);
    REAL root = size * (inverse * inverse);
    root = FMA(FMA(-(root * root), root, size), inverse * inverse * (REAL)(1.0 / 3), root);
    return size > 0 && size < ENDLESS ? OF(signed_as)(root * (tiny ? (REAL)0x1p-32 : 1), x) : x;
}

/* Beyond 10^18, where a square may overflow, both of these are log(2 x). */
MATH REAL OF(arcsinh)(REAL x)
{
    REAL size = ABS(x);
    bool huge = size > (REAL)1e18;
    REAL excess = FMA(size, size / (1 + OF(square_root)(FMA(x, x, 1))), size);
    return OF(signed_as)(OF(log1p)(huge ? size : excess) + (huge ? LOG_2 : 0), x);
}

MATH REAL OF(arccosh)(REAL x)
{
    bool huge = x > (REAL)1e18;
    REAL excess = (x - 1) + OF(square_root)(FMA(x, x, -1));
    REAL usual = OF(log1p)(huge ? x : excess) + (huge ? LOG_2 : 0);
    return x < 1 ? UNDEFINED : usual;
}

MATH REAL OF(arctanh)(REAL x)
{
    return OF(signed_as)((REAL)0.5 * OF(log1p)(2 * ABS(x) / (1 - ABS(x))), x);
}

/* exp(x^2) erfc(x), for x from 0 to 28. */
MATH REAL OF(scaled_erfc)(REAL x)
{
    REAL reciprocal = 1 / (x + 2);
    return OF(erfc_series)(FMA(x, reciprocal, (REAL)-0.5)) * reciprocal;
}

MATH REAL OF(erf)(REAL x)
{
    REAL size = OF(at_most)(ABS(x), 6);
    REAL small = FMA(OF(erf_series)(size * size), size, size);
    REAL large = FMA(-OF(exp)(-size * size), OF(scaled_erfc)(size), 1);
    return OF(signed_as)(size < 1 ? small : large, x);
}

/* x erfc(-x / sqrt(2)) / 2. The square is of x itself, since the tail magnifies any rounding. */
MATH REAL OF(gelu)(REAL x)
{
    REAL size = OF(at_most)(ABS(x), 39);
    REAL tail = (REAL)0.5 * size * OF(scaled_erfc)(size * (REAL)0.7071067811865476) *
                OF(exp_of_pair)(OF(exact_product)((REAL)-0.5 * size, size));
    return OF(signed_as)(x > 0 ? x - tail : tail, x);
}

#undef PAIR
