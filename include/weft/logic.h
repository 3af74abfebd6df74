/* Tests that give bool, operations on bits, and choices between elements. */
#ifndef WEFT_LOGIC_H
#define WEFT_LOGIC_H

#include "weft/options.h"

/* These are exact across types. */
WEFT_API weft_value weft_less(weft_value a, weft_value b);
WEFT_API weft_value weft_less_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_greater(weft_value a, weft_value b);
WEFT_API weft_value weft_greater_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_not_equal(weft_value a, weft_value b);

typedef struct weft_isclose_options {
    weft_value rtol; /* 1e-5 by default */
    weft_value atol; /* 1e-8 by default */
    bool equal_nan;
    uint64_t reserved[4];
} weft_isclose_options;

/* |a - b| <= atol + rtol * |b|. An infinity is close only to itself. */
WEFT_API weft_value weft_isclose(weft_value a, weft_value b, const weft_isclose_options *options);

/* A complex number is NaN or infinite if either part is, and finite if both are. */
WEFT_API weft_value weft_isnan(weft_value x);
WEFT_API weft_value weft_isinf(weft_value x);
WEFT_API weft_value weft_isfinite(weft_value x);

/* These take numbers of any type, in which all but 0 is true. */
WEFT_API weft_value weft_logical_and(weft_value a, weft_value b);
WEFT_API weft_value weft_logical_or(weft_value a, weft_value b);
WEFT_API weft_value weft_logical_xor(weft_value a, weft_value b);
WEFT_API weft_value weft_logical_not(weft_value x);

/* These take integers or bool in two's complement, and keep the first array's type. */
WEFT_API weft_value weft_bitwise_and(weft_value a, weft_value b,
                                     const weft_element_options *options);
WEFT_API weft_value weft_bitwise_or(weft_value a, weft_value b,
                                    const weft_element_options *options);
WEFT_API weft_value weft_bitwise_xor(weft_value a, weft_value b,
                                     const weft_element_options *options);
WEFT_API weft_value weft_bitwise_not(weft_value x, const weft_element_options *options);
/* A count that is negative, or the type's width or more, shifts every bit out. */
WEFT_API weft_value weft_left_shift(weft_value x, weft_value count,
                                    const weft_element_options *options);
/* Signed integers keep their sign. */
WEFT_API weft_value weft_right_shift(weft_value x, weft_value count,
                                     const weft_element_options *options);

/* `a` where the mask is not 0, else `b`, in the type of the first of them that is an array. */
WEFT_API weft_value weft_where(weft_value mask, weft_value a, weft_value b);

/* `value`, a constant or an array, where the mask is not 0; else x. It keeps x's type. */
WEFT_API weft_value weft_masked_fill(weft_value x, weft_value mask, weft_value value,
                                     const weft_element_options *options);

/* minimum(maximum(x, low), high). One of the bounds may be (weft_value){0}, for none. */
WEFT_API weft_value weft_clip(weft_value x, weft_value low, weft_value high,
                              const weft_element_options *options);

typedef enum weft_comparison { WEFT_LESS, WEFT_GREATER } weft_comparison;

typedef struct weft_threshold_options {
    weft_value value; /* the replacement; by default the level */
    bool keep_alpha;  /* pass the last channel through */
    uint64_t reserved[4];
} weft_threshold_options;

/* Replaces the elements that are less, or greater, than the level. A complex number is tested by
 * its magnitude, and without a value takes the level as its magnitude and keeps its phase. */
WEFT_API weft_value weft_threshold(weft_value x, weft_comparison comparison, weft_value level,
                                   const weft_threshold_options *options);

typedef struct weft_threshold_outside_options {
    weft_value below; /* replaces what is less than `low`; by default that level */
    weft_value above; /* replaces what is greater than `high`; by default that level */
    bool keep_alpha;
    uint64_t reserved[4];
} weft_threshold_outside_options;

/* Two thresholds, which both test x. Where both hold, the lower one wins. */
WEFT_API weft_value weft_threshold_outside(weft_value x, weft_value low, weft_value high,
                                           const weft_threshold_outside_options *options);

#endif
