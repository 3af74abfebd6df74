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

typedef struct weft_cast_options {
    int scale;
    weft_rounding rounding;
    bool wrap;
    uint64_t reserved[4];
} weft_cast_options;

/* Rounds and saturates. NaN becomes integer 0, and anything but 0 becomes true. */
WEFT_API weft_value weft_cast(weft_value x, weft_type type, const weft_cast_options *options);

#endif
