#include "ops/arithmetic/integers.h"

#include "graph/types.h"

int integer_bits(weft_type type)
{
    return type == WEFT_BOOL ? 1 : 8 * scalar_size(type_scalar(type));
}

enum scalar_type integer_of_size(int size, bool is_signed)
{
    return (is_signed ? SCALAR_i8 : SCALAR_u8) + __builtin_ctz((unsigned)size);
}

static node_id negated_where(weft_pipeline *pipeline, node_id condition, node_id x)
{
    node_id negated = node_binary(pipeline, PRIMITIVE_subtract, literal_like(pipeline, x, 0), x);
    return node_select(pipeline, condition, negated, x);
}

struct sign_magnitude split_sign(weft_pipeline *pipeline, node_id x)
{
    node_id negative = node_with_literal(pipeline, PRIMITIVE_less, x, 0);
    node_id bits = node_wrap(pipeline, x, SCALAR_u64);
    if (!scalar_is_signed(node_type(pipeline, x)))
        return (struct sign_magnitude){bits, literal_like(pipeline, negative, 0)};
    return (struct sign_magnitude){negated_where(pipeline, negative, bits), negative};
}

/* Saturates or wraps. */
static node_id joined_sign(weft_pipeline *pipeline, struct sign_magnitude x, weft_type type,
                           bool wrap)
{
    struct format format = {.type = type, .wrap = wrap};
    if (wrap)
        return number_formatted(pipeline, negated_where(pipeline, x.negative, x.magnitude), format);
    node_id held = node_with_literal(pipeline, PRIMITIVE_minimum, x.magnitude, 0x1p63);
    node_id below = node_wrap(pipeline, negated_where(pipeline, x.negative, held), SCALAR_i64);
    below = number_formatted(pipeline, below, format);
    return node_select(pipeline, x.negative, below,
                       number_formatted(pipeline, x.magnitude, format));
}

/* A magnitude of 128 bits, as two u64. */
struct long_nodes {
    node_id high, low;
};

static node_id upper_half(weft_pipeline *pipeline, node_id x)
{
    return node_with_literal(pipeline, PRIMITIVE_shift_right, x, 32);
}

static node_id lower_half(weft_pipeline *pipeline, node_id x)
{
    return node_with_literal(pipeline, PRIMITIVE_bit_and, x, UINT32_MAX);
}

static struct long_nodes long_product(weft_pipeline *pipeline, node_id a, node_id b)
{
    node_id a0 = lower_half(pipeline, a);
    node_id a1 = upper_half(pipeline, a);
    node_id b0 = lower_half(pipeline, b);
    node_id b1 = upper_half(pipeline, b);
    node_id carry = upper_half(pipeline, node_binary(pipeline, PRIMITIVE_multiply, a0, b0));
    node_id first = node_map(pipeline, PRIMITIVE_multiply_add, a1, b0, carry);
    node_id second =
        node_map(pipeline, PRIMITIVE_multiply_add, a0, b1, lower_half(pipeline, first));
    node_id high = node_map(pipeline, PRIMITIVE_multiply_add, a1, b1, upper_half(pipeline, first));
    high = node_binary(pipeline, PRIMITIVE_add, high, upper_half(pipeline, second));
    return (struct long_nodes){high, node_binary(pipeline, PRIMITIVE_multiply, a, b)};
}

/* 1 or 0, as a u64. */
static node_id one_if_less(weft_pipeline *pipeline, node_id a, node_id b)
{
    return node_wrap(pipeline, node_binary(pipeline, PRIMITIVE_less, a, b), SCALAR_u64);
}

static struct long_nodes long_sum(weft_pipeline *pipeline, struct long_nodes x, node_id term)
{
    x.low = node_binary(pipeline, PRIMITIVE_add, x.low, term);
    x.high = node_binary(pipeline, PRIMITIVE_add, x.high, one_if_less(pipeline, x.low, term));
    return x;
}

/* By -63 to 64 places. Of `high`, only whether it is 0 is kept. */
static struct long_nodes long_shifted_right(weft_pipeline *pipeline, struct long_nodes x,
                                            int places)
{
    bool right = places > 0;
    enum primitive along = right ? PRIMITIVE_shift_right : PRIMITIVE_shift_left;
    node_id count = size_like(pipeline, x.low, right ? places : -places);
    node_id rest = size_like(pipeline, x.low, right ? 64 - places : 64 + places);
    node_id low = node_binary(pipeline, along, x.low, count);
    if (!right) {
        node_id lost = node_binary(pipeline, PRIMITIVE_shift_right, x.low, rest);
        return (struct long_nodes){node_binary(pipeline, PRIMITIVE_bit_or, x.high, lost), low};
    }
    low = node_binary(pipeline, PRIMITIVE_bit_or, low,
                      node_binary(pipeline, PRIMITIVE_shift_left, x.high, rest));
    return (struct long_nodes){node_binary(pipeline, along, x.high, count), low};
}

/* Adds what makes a shift by the format's scale round as the format says. */
static struct long_nodes long_biased(weft_pipeline *pipeline, struct long_nodes x,
                                     struct format format)
{
    if (format.scale <= 0 || format.rounding == WEFT_TOWARD_ZERO)
        return x;
    int64_t half = INT64_C(1) << (format.scale - 1);
    if (format.rounding == WEFT_TIES_AWAY)
        return long_sum(pipeline, x, size_like(pipeline, x.low, half));
    node_id whole = node_binary(pipeline, PRIMITIVE_shift_right, x.low,
                                size_like(pipeline, x.low, format.scale));
    node_id odd = node_with_literal(pipeline, PRIMITIVE_bit_and, whole, 1);
    return long_sum(pipeline, x,
                    node_binary(pipeline, PRIMITIVE_add, odd, size_like(pipeline, odd, half - 1)));
}

static node_id long_multiply_add(weft_pipeline *pipeline, const node_id *operands,
                                 struct format format)
{
    struct sign_magnitude a = split_sign(pipeline, operands[0]);
    struct sign_magnitude b = split_sign(pipeline, operands[1]);
    struct sign_magnitude c = split_sign(pipeline, operands[2]);
    node_id negative = node_binary(pipeline, PRIMITIVE_bit_xor, a.negative, b.negative);
    node_id opposed = node_binary(pipeline, PRIMITIVE_bit_xor, negative, c.negative);
    struct long_nodes product = long_product(pipeline, a.magnitude, b.magnitude);
    struct long_nodes x =
        long_sum(pipeline, product, negated_where(pipeline, opposed, c.magnitude));
    node_id subtracts =
        node_binary(pipeline, PRIMITIVE_bit_and, opposed, node_nonzero(pipeline, c.magnitude));
    x.high = node_binary(pipeline, PRIMITIVE_subtract, x.high,
                         node_wrap(pipeline, subtracts, SCALAR_u64));

    /* No product has a high half of all ones, so a difference that has one is below 0. */
    node_id flips = node_with_literal(pipeline, PRIMITIVE_equal, x.high, INFINITY);
    flips = node_binary(pipeline, PRIMITIVE_bit_and, flips, subtracts);
    x.high = node_select(pipeline, flips, literal_like(pipeline, x.high, 0), x.high);
    x.low = negated_where(pipeline, flips, x.low);
    negative = node_binary(pipeline, PRIMITIVE_bit_xor, negative, flips);

    x = long_shifted_right(pipeline, long_biased(pipeline, x, format), format.scale);
    if (!format.wrap) {
        node_id overflows = node_nonzero(pipeline, x.high);
        x.low = node_select(pipeline, overflows, literal_like(pipeline, x.low, INFINITY), x.low);
    }
    return joined_sign(pipeline, (struct sign_magnitude){x.low, negative}, format.type,
                       format.wrap);
}

static struct interval multiply_add_interval(struct interval a, struct interval b,
                                             struct interval c)
{
    return (struct interval){fminl(a.low * b.high, a.high * b.low) + c.low,
                             fmaxl(a.low * b.low, a.high * b.high) + c.high};
}

node_id integer_multiply_add(weft_pipeline *pipeline, node_id a, node_id b, node_id c,
                             struct format format)
{
    enum scalar_type wide = holding_type(multiply_add_interval(
        integer_interval(node_type(pipeline, a)), integer_interval(node_type(pipeline, b)),
        integer_interval(node_type(pipeline, c))));
    if (format.wrap && format.scale == 0)
        wide = type_scalar(format.type);
    node_id operands[] = {a, b, c};
    if (wide == NO_SCALAR)
        return long_multiply_add(pipeline, operands, format);
    for (int i = 0; i < 3; i++)
        operands[i] = node_wrap(pipeline, operands[i], wide);
    node_id x = node_map(pipeline, PRIMITIVE_multiply_add, operands[0], operands[1], operands[2]);
    return number_formatted(pipeline, x, format);
}

/* For products p of n-bit magnitudes, the floor of p / (2^n - 1) is (t + (t >> n)) >> n, where t is
 * p + 1. This is what t adds to p, for each rounding. */
static double scaling_bias(int bits, weft_rounding rounding)
{
    return rounding == WEFT_TOWARD_ZERO ? 1 : ldexp(1, bits - 1);
}

static node_id long_scaled_product(weft_pipeline *pipeline, node_id first, node_id second,
                                   weft_type type, weft_rounding rounding)
{
    int bits = type == WEFT_I64 ? 63 : 64;
    struct sign_magnitude a = split_sign(pipeline, first);
    struct sign_magnitude b = split_sign(pipeline, second);
    struct long_nodes x = long_product(pipeline, a.magnitude, b.magnitude);
    x = long_sum(pipeline, x, literal_like(pipeline, x.low, scaling_bias(bits, rounding)));
    x = long_sum(pipeline, x, long_shifted_right(pipeline, x, bits).low);
    a.magnitude = long_shifted_right(pipeline, x, bits).low;
    a.negative = node_binary(pipeline, PRIMITIVE_bit_xor, a.negative, b.negative);
    return joined_sign(pipeline, a, type, false);
}

node_id integer_scaled_product(weft_pipeline *pipeline, node_id a, node_id b, weft_type type,
                               weft_rounding rounding)
{
    enum scalar_type own = type_scalar(type);
    if (scalar_size(own) == 8)
        return long_scaled_product(pipeline, a, b, type, rounding);
    bool is_signed = scalar_is_signed(own);
    int bits = integer_bits(type) - is_signed;
    node_id product = integer_widened(pipeline, EXACT_MULTIPLY, a, b);
    node_id x = is_signed ? node_unary(pipeline, PRIMITIVE_absolute, product) : product;
    x = node_with_literal(pipeline, PRIMITIVE_add, x, scaling_bias(bits, rounding));
    x = node_binary(pipeline, PRIMITIVE_add, x,
                    node_with_literal(pipeline, PRIMITIVE_shift_right, x, bits));
    x = node_with_literal(pipeline, PRIMITIVE_shift_right, x, bits);
    if (!is_signed)
        return node_wrap(pipeline, x, own);
    x = negated_where(pipeline, node_with_literal(pipeline, PRIMITIVE_less, product, 0), x);
    return node_convert(pipeline, x, own);
}

static struct division long_division(weft_pipeline *pipeline, node_id first, node_id second,
                                     weft_type type)
{
    struct sign_magnitude a = split_sign(pipeline, first);
    struct sign_magnitude b = split_sign(pipeline, second);
    node_id negative = node_binary(pipeline, PRIMITIVE_bit_xor, a.negative, b.negative);
    node_id whole = node_binary(pipeline, PRIMITIVE_quotient, a.magnitude, b.magnitude);
    node_id rest = node_binary(pipeline, PRIMITIVE_subtract, a.magnitude,
                               node_binary(pipeline, PRIMITIVE_multiply, whole, b.magnitude));
    node_id steps =
        node_binary(pipeline, PRIMITIVE_bit_and, negative, node_nonzero(pipeline, rest));
    whole = node_binary(pipeline, PRIMITIVE_add, whole, node_wrap(pipeline, steps, SCALAR_u64));
    rest = node_select(pipeline, steps,
                       node_binary(pipeline, PRIMITIVE_subtract, b.magnitude, rest), rest);

    node_id divides = node_nonzero(pipeline, b.magnitude);
    node_id zero = literal_like(pipeline, rest, 0);
    node_id beyond =
        node_binary(pipeline, PRIMITIVE_subtract, zero, one_if_less(pipeline, zero, a.magnitude));
    struct sign_magnitude quotient = {node_select(pipeline, divides, whole, beyond), negative};
    struct sign_magnitude remainder = {node_select(pipeline, divides, rest, zero), b.negative};
    node_id result = joined_sign(pipeline, quotient, type, false);
    return (struct division){result, joined_sign(pipeline, remainder, type, false)};
}

/* A float with more digits than the integers rounds no quotient up to a whole number. Its
 * infinities and NaN then convert to just what a division by 0 must give. */
struct division integer_division(weft_pipeline *pipeline, node_id a, node_id b, weft_type type)
{
    enum scalar_type widest = node_type(pipeline, a);
    if (scalar_size(node_type(pipeline, b)) > scalar_size(widest))
        widest = node_type(pipeline, b);
    if (scalar_size(widest) == 8)
        return long_division(pipeline, a, b, type);
    a = node_convert(pipeline, a, working_float(widest));
    b = node_convert(pipeline, b, working_float(widest));
    node_id whole =
        node_unary(pipeline, PRIMITIVE_round_down, node_binary(pipeline, PRIMITIVE_divide, a, b));
    node_id rest = node_binary(pipeline, PRIMITIVE_subtract, a,
                               node_binary(pipeline, PRIMITIVE_multiply, whole, b));
    whole = number_as(pipeline, whole, type);
    return (struct division){whole, number_as(pipeline, rest, type)};
}
