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
    int64_t ddof;   /* weft_var, weft_std and weft_mean_std divide by the count less this */
    uint64_t reserved[3];
} weft_reduce_options;

/* Integers widen to 64 bits, and wrap if `type` narrows them. Floats are joined in f64. */
WEFT_API weft_value weft_sum(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_prod(weft_value x, const weft_reduce_options *options);
/* The sum of the products. Neither operand is conjugated. */
WEFT_API weft_value weft_dot(weft_value a, weft_value b, const weft_reduce_options *options);
/* The sum of the natural logarithms. */
WEFT_API weft_value weft_sum_log(weft_value x, const weft_reduce_options *options);

WEFT_API weft_value weft_mean(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_var(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_std(weft_value x, const weft_reduce_options *options);
/* Parts "mean" and "std". */
WEFT_API weft_value weft_mean_std(weft_value x, const weft_reduce_options *options);

/* What counts as a crossing between neighbours a and b. */
typedef enum weft_crossing {
    WEFT_CROSSING_OPPOSITE, /* one is negative and the other positive */
    WEFT_CROSSING_NEGATIVE, /* just one is negative */
    WEFT_CROSSING_HALVES    /* |sign(a) - sign(b)| / 2, so the count is an f64 */
} weft_crossing;

WEFT_API weft_value weft_count_nonzero(weft_value x, const weft_reduce_options *options);
/* Both bounds are included. Each is a constant or an array. */
WEFT_API weft_value weft_count_in_range(weft_value x, weft_value low, weft_value high,
                                        const weft_reduce_options *options);
/* Neighbours lie along the width if that is reduced, and else along the last reduced axis. */
WEFT_API weft_value weft_count_zero_crossings(weft_value x, weft_crossing kind,
                                              const weft_reduce_options *options);
WEFT_API weft_value weft_any(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_all(weft_value x, const weft_reduce_options *options);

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
/* Parts "min", "min_index", "max" and "max_index". */
WEFT_API weft_value weft_minmax_with_index(weft_value x, const weft_reduce_options *options);
/* The same of magnitudes, which are unsigned for integers and f64 for complex numbers. */
WEFT_API weft_value weft_min_abs(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_max_abs(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_min_abs_with_index(weft_value x, const weft_reduce_options *options);
WEFT_API weft_value weft_max_abs_with_index(weft_value x, const weft_reduce_options *options);

WEFT_API weft_value weft_norm(weft_value x, weft_norm_kind norm,
                              const weft_reduce_options *options);
/* The norm of a - b. */
WEFT_API weft_value weft_norm_difference(weft_value a, weft_value b, weft_norm_kind norm,
                                         const weft_reduce_options *options);
/* The norm of a - b over the norm of b. */
WEFT_API weft_value weft_norm_relative(weft_value a, weft_value b, weft_norm_kind norm,
                                       const weft_reduce_options *options);

/* An error is |a - b|. */
WEFT_API weft_value weft_max_error(weft_value a, weft_value b, const weft_reduce_options *options);
WEFT_API weft_value weft_mean_error(weft_value a, weft_value b, const weft_reduce_options *options);
/* A relative error is |a - b| / max(|a|, |b|), and 0 between two zeros. */
WEFT_API weft_value weft_max_relative_error(weft_value a, weft_value b,
                                            const weft_reduce_options *options);
WEFT_API weft_value weft_mean_relative_error(weft_value a, weft_value b,
                                             const weft_reduce_options *options);
WEFT_API weft_value weft_mse(weft_value a, weft_value b, const weft_reduce_options *options);
/* In decibels. An absent `peak` is the span of an integer type, or else 1. */
WEFT_API weft_value weft_psnr(weft_value a, weft_value b, weft_value peak,
                              const weft_reduce_options *options);
/* Wang and Bovik's universal quality index, from the moments of each whole group. */
WEFT_API weft_value weft_quality_index(weft_value a, weft_value b,
                                       const weft_reduce_options *options);

#endif
