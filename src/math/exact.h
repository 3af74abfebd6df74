/* Integer arithmetic that no machine type has room for: the exact value of an operation on 64-bit
 * operands, times 2^-scale, rounded once, and saturated or wrapped to 64 bits. */
#ifndef WEFT_MATH_EXACT_H
#define WEFT_MATH_EXACT_H

#include "math/integers.h"

enum exact_operation {
    EXACT_ADD,
    EXACT_SUBTRACT,
    EXACT_MULTIPLY,
    EXACT_DIVIDE, /* x / 0 is beyond every range, and 0 / 0 is 0 */
    EXACT_ABSDIFF,
    EXACT_MINIMUM,
    EXACT_MAXIMUM,
    EXACT_ROOT /* of the first operand; 0 if that is negative */
};

/* A mode is an operation, these flags, and (scale - EXACT_LEAST_SCALE) << EXACT_SCALE_SHIFT. */
enum {
    EXACT_OPERATION_MASK = 7,
    EXACT_SIGNED_A = 1 << 3,
    EXACT_SIGNED_B = 1 << 4,
    EXACT_SIGNED_RESULT = 1 << 5,
    EXACT_WRAP = 1 << 6,
    EXACT_TIES_AWAY = 1 << 7,
    EXACT_TOWARD_ZERO = 1 << 8,
    EXACT_NEGATE = 1 << 9,
    EXACT_SCALE_SHIFT = 10,
    EXACT_LEAST_SCALE = -31,
    EXACT_MOST_SCALE = 63
};

/* A sign and a magnitude of 128 bits. `inexact` says that a fraction lies below the last. */
struct exact_number {
    u64 high, low;
    bool negative, inexact;
};

MATH struct exact_number exact_operand(u64 bits, bool is_signed)
{
    bool negative = is_signed && bits >> 63;
    struct exact_number number = {0, negative ? 0 - bits : bits, negative, false};
    return number;
}

MATH struct exact_number exact_sum(struct exact_number a, struct exact_number b)
{
    struct exact_number sum = a.low < b.low ? b : a;
    sum.low = a.negative == b.negative ? a.low + b.low : absdiff_u64(a.low, b.low);
    sum.high = a.negative == b.negative && sum.low < a.low;
    return sum;
}

MATH struct exact_number exact_difference(struct exact_number a, struct exact_number b)
{
    b.negative = !b.negative;
    return exact_sum(a, b);
}

MATH struct exact_number exact_product(u64 a, u64 b, bool negative)
{
    u64 first = (a >> 32) * (u32)b + ((u64)(u32)a * (u32)b >> 32);
    u64 second = (b >> 32) * (u32)a + (u32)first;
    u64 high = (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
    struct exact_number product = {high, a * b, negative, false};
    return product;
}

/* a / b * 2^places */
MATH struct exact_number exact_quotient(u64 a, u64 b, bool negative, int places)
{
    struct exact_number quotient = {b || !a ? 0 : ~(u64)0, 0, negative, false};
    if (!b)
        return quotient;
    quotient.low = a / b;
    u64 rest = a - quotient.low * b;
    for (int place = 0; place < places; place++) {
        bool digit = rest >= b - rest;
        rest = 2 * rest - (digit ? b : 0);
        quotient.high = quotient.high << 1 | quotient.low >> 63;
        quotient.low = quotient.low << 1 | (u64)digit;
    }
    quotient.inexact = rest != 0;
    return quotient;
}

/* The root in f64 is within 1 of the whole one. */
MATH struct exact_number exact_word_root(u64 a)
{
    u64 root = minimum_u64((u64)square_root_f64((f64)a), INTEGER_MAX(u32));
    root -= root * root > a;
    root += a - root * root > 2 * root;
    struct exact_number number = {0, root, false, root * root != a};
    return number;
}

/* sqrt(a) * 2^places, for up to 32 places. */
MATH struct exact_number exact_root(u64 a, int places)
{
    u64 high = shift_right_u64(a, (u64)(64 - 2 * places));
    u64 low = a << places << places;
    if (!high)
        return exact_word_root(low);
    struct exact_number root = {0, 0, false, true};
    for (u64 digit = (u64)1 << (31 + places); digit; digit >>= 1) {
        struct exact_number square = exact_product(root.low | digit, root.low | digit, false);
        if (square.high < high || (square.high == high && square.low <= low)) {
            root.low |= digit;
            root.inexact = square.high != high || square.low != low;
        }
    }
    return root;
}

/* The operation's value times 2^places, where places is 0 but for quotients and roots. */
MATH struct exact_number exact_value(u64 operation, struct exact_number a, struct exact_number b,
                                     int places)
{
    struct exact_number difference = exact_difference(a, b);
    switch (operation) {
    case EXACT_ADD:
        return exact_sum(a, b);
    case EXACT_SUBTRACT:
        return difference;
    case EXACT_MULTIPLY:
        return exact_product(a.low, b.low, a.negative != b.negative);
    case EXACT_DIVIDE:
        return exact_quotient(a.low, b.low, a.negative != b.negative, places);
    case EXACT_ABSDIFF:
        difference.negative = false;
        return difference;
    case EXACT_ROOT:
        return exact_root(a.negative ? 0 : a.low, places);
    default:
        return difference.negative == (operation == EXACT_MINIMUM) ? a : b;
    }
}

/* x * 2^-shift, rounded. Of `high`, it keeps only whether that is 0. */
MATH struct exact_number exact_shifted(struct exact_number x, int shift, u64 mode)
{
    if (shift <= 0) {
        x.high |= shift_right_u64(x.low, 64 - (u64)-shift);
        x.low <<= -shift;
        return x;
    }
    u64 fraction = x.low << (64 - shift);
    x.low = x.low >> shift | x.high << (64 - shift);
    bool breaks_tie = fraction << 1 || x.inexact || x.low & 1 || mode & EXACT_TIES_AWAY;
    bool up = fraction >> 63 && breaks_tie && !(mode & EXACT_TOWARD_ZERO);
    x.low += up;
    x.high = x.high >> shift | (u64)(up && !x.low);
    return x;
}

MATH u64 exact_u64(u64 a, u64 b, u64 mode)
{
    u64 operation = mode & EXACT_OPERATION_MASK;
    int scale = (int)minimum_u64(mode >> EXACT_SCALE_SHIFT, EXACT_MOST_SCALE - EXACT_LEAST_SCALE) +
                EXACT_LEAST_SCALE;
    bool has_fraction = operation == EXACT_DIVIDE || operation == EXACT_ROOT;
    int places = has_fraction && scale < 1 ? 1 - scale : 0;
    struct exact_number x = exact_value(operation, exact_operand(a, mode & EXACT_SIGNED_A),
                                        exact_operand(b, mode & EXACT_SIGNED_B), places);
    x.negative = x.negative != ((mode & EXACT_NEGATE) != 0);
    x = exact_shifted(x, scale + places, mode);
    u64 most =
        mode & EXACT_SIGNED_RESULT ? (u64)INTEGER_MAX(i64) + x.negative : (u64)x.negative - 1;
    if (!(mode & EXACT_WRAP) && (x.high || x.low > most))
        x.low = most;
    return x.negative ? 0 - x.low : x.low;
}

#endif
