/* Comparisons, which are exact across types and give bool, and choices made by them. */
#ifndef WEFT_LOGIC_H
#define WEFT_LOGIC_H

#include "weft/options.h"

WEFT_API weft_value weft_less(weft_value a, weft_value b);
WEFT_API weft_value weft_less_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_greater(weft_value a, weft_value b);
WEFT_API weft_value weft_greater_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_equal(weft_value a, weft_value b);
WEFT_API weft_value weft_not_equal(weft_value a, weft_value b);

/* `a` where the mask is not 0, else `b`, in the type of the first of them that is an array. */
WEFT_API weft_value weft_where(weft_value mask, weft_value a, weft_value b);

typedef enum weft_comparison { WEFT_LESS, WEFT_GREATER } weft_comparison;

typedef struct weft_threshold_options {
    weft_value value; /* the replacement; by default the level */
    bool keep_alpha;  /* pass the last channel through */
    uint64_t reserved[4];
} weft_threshold_options;

/* Replaces the elements that are less, or greater, than the level. */
WEFT_API weft_value weft_threshold(weft_value x, weft_comparison comparison, weft_value level,
                                   const weft_threshold_options *options);

#endif
