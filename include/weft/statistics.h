/* Reductions. Their results stay on the device and can feed later steps. */
#ifndef WEFT_STATISTICS_H
#define WEFT_STATISTICS_H

#include "weft/options.h"

typedef enum weft_per { WEFT_PER_ARRAY, WEFT_PER_CHANNEL, WEFT_PER_IMAGE } weft_per;

typedef struct weft_reduce_options {
    weft_value mask;     /* bool or integers: not 0 selects. It spreads over the channels */
    weft_axis_list axis; /* the axes to reduce; all by default */
    weft_per per;        /* or else the axis to keep */
    bool one_channel;    /* look at `channel` alone */
    int64_t channel;
    weft_type type; /* of the result, or of its values where it has parts */
    uint64_t reserved[4];
} weft_reduce_options;

/* Integers widen to 64 bits, and wrap if `type` narrows them. Floats are added in f64. */
WEFT_API weft_value weft_sum(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_mean(weft_value x, const weft_reduce_options *options);
/* The population's standard deviation. */
WEFT_API weft_value weft_std(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_count_nonzero(weft_value x, const weft_reduce_options *options);

/* NaN is the most extreme, and the first of equal extremes wins. An index counts in row-major order
 * over the reduced axes. Under an empty mask the value is the identity and the index is -1. */
WEFT_API weft_value weft_min(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_max(weft_value x, const weft_reduce_options *options);
/* Parts "min" and "max". */
WEFT_API weft_value weft_minmax(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_argmin(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_argmax(weft_value x, const weft_reduce_options *options);
/* Parts "value" and "index". */
WEFT_API weft_value weft_min_with_index(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_max_with_index(weft_value x, const weft_reduce_options *options);

WEFT_API weft_value weft_norm(weft_value x, weft_norm_kind norm,
                              const weft_reduce_options *options);
/* The norm of a - b. */
WEFT_API weft_value weft_norm_difference(weft_value a, weft_value b, weft_norm_kind norm,
                                         const weft_reduce_options *options);
/* The norm of a - b over the norm of b. */
WEFT_API weft_value weft_norm_relative(weft_value a, weft_value b, weft_norm_kind norm,
                                       const weft_reduce_options *options);

#endif
