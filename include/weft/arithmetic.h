/* Arithmetic on elements. Either operand of two may be a constant, and arrays broadcast. */
#ifndef WEFT_ARITHMETIC_H
#define WEFT_ARITHMETIC_H

#include "weft/options.h"

/* An integer result is the exact value times 2^-scale, rounded once and saturated. */
typedef struct weft_arithmetic_options {
    weft_type type; /* of the result; by default that of the first array */
    int scale;
    weft_rounding rounding;
    bool wrap;       /* keep the low bits instead of saturating */
    bool keep_alpha; /* pass the last channel through */
    uint64_t reserved[4];
} weft_arithmetic_options;

WEFT_API weft_value weft_add(weft_value a, weft_value b, const weft_arithmetic_options *options);
WEFT_API weft_value weft_subtract(weft_value a, weft_value b,
                                  const weft_arithmetic_options *options);
WEFT_API weft_value weft_multiply(weft_value a, weft_value b,
                                  const weft_arithmetic_options *options);
/* For an integer result, x / 0 saturates and 0 / 0 is 0. */
WEFT_API weft_value weft_divide(weft_value a, weft_value b, const weft_arithmetic_options *options);
/* |a - b| */
WEFT_API weft_value weft_absdiff(weft_value a, weft_value b,
                                 const weft_arithmetic_options *options);
WEFT_API weft_value weft_minimum(weft_value a, weft_value b,
                                 const weft_arithmetic_options *options);
WEFT_API weft_value weft_maximum(weft_value a, weft_value b,
                                 const weft_arithmetic_options *options);

/* Of a complex number: its magnitude, in the type of its parts. */
WEFT_API weft_value weft_abs(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_negative(weft_value x, const weft_arithmetic_options *options);
/* Of a negative number: NaN, or 0 in an integer result. */
WEFT_API weft_value weft_sqrt(weft_value x, const weft_arithmetic_options *options);
/* (x - subtract) / divide */
WEFT_API weft_value weft_normalize(weft_value x, weft_value subtract, weft_value divide,
                                   const weft_arithmetic_options *options);

/* a * b + c. Integers are exact, and real floats are rounded once. */
WEFT_API weft_value weft_multiply_add(weft_value a, weft_value b, weft_value c,
                                      const weft_arithmetic_options *options);

typedef struct weft_multiply_scaled_options {
    weft_rounding rounding;
    bool keep_alpha;
    uint64_t reserved[4];
} weft_multiply_scaled_options;

/* a * b over the largest value of their type, which for floats is 1. */
WEFT_API weft_value weft_multiply_scaled(weft_value a, weft_value b,
                                         const weft_multiply_scaled_options *options);

/* The floor of a / b. For integers, x / 0 saturates and 0 / 0 is 0. */
WEFT_API weft_value weft_floor_divide(weft_value a, weft_value b,
                                      const weft_element_options *options);
/* a - b * floor(a / b), which has the sign of b. By 0 it is NaN, or 0 for integers. */
WEFT_API weft_value weft_remainder(weft_value a, weft_value b, const weft_element_options *options);

typedef struct weft_accumulate_options {
    weft_value mask; /* where it is 0, the total stays as it is */
    bool keep_alpha;
    uint64_t reserved[4];
} weft_accumulate_options;

/* These three give the new total, in its own type. Finish into the total's view to update it. */

/* total + x * x */
WEFT_API weft_value weft_accumulate_square(weft_value total, weft_value x,
                                           const weft_accumulate_options *options);
/* total + a * b */
WEFT_API weft_value weft_accumulate_product(weft_value total, weft_value a, weft_value b,
                                            const weft_accumulate_options *options);
/* total * (1 - weight) + x * weight */
WEFT_API weft_value weft_accumulate_weighted(weft_value total, weft_value x, weft_value weight,
                                             const weft_accumulate_options *options);

#endif
