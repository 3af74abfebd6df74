/* Histograms, and what is made from them. All repeat exactly, and agree between devices. */
#ifndef WEFT_HISTOGRAM_H
#define WEFT_HISTOGRAM_H

#include "weft/statistics.h"

typedef struct weft_histogram_options {
    /* For weft_histogram: one number, or one for each histogram. Integers of up to 16 bits default
     * to their type's whole range; other types need both. */
    weft_value low, high;
    /* For weft_histogram of integers: bins have whole widths, and the first ones are wider by 1 */
    bool whole_widths;
    weft_value weights; /* are summed in place of counts: integers in 64 bits, floats in f64 */
    /* These are as in weft_reduce_options. */
    weft_value mask;
    weft_axis_list axis;
    weft_per per;
    bool one_channel;
    int64_t channel;
    weft_type type;
    uint64_t reserved[4];
} weft_histogram_options;

/* Counts, as i64, in up to 2^26 equal bins from `low` up to but not including `high`. The result
 * has the axes that are kept, then the bins. NaN is in no bin. */
WEFT_API weft_value weft_histogram(weft_value x, int64_t bins,
                                   const weft_histogram_options *options);
/* Bin k counts edges[k] <= x < edges[k + 1]. The edges never fall. They are a list or a signal, or
 * have the result's shape with one more along the last axis. */
WEFT_API weft_value weft_histogram_with_edges(weft_value x, weft_value edges,
                                              const weft_histogram_options *options);

typedef struct weft_equalize_options {
    weft_value mask; /* the pixels that are counted; all are mapped */
    bool keep_alpha;
    uint64_t reserved[4];
} weft_equalize_options;

/* Spreads 8- or 16-bit integers over their type's range, in each channel of each image. */
WEFT_API weft_value weft_equalize(weft_value x, const weft_equalize_options *options);

typedef struct weft_radial_profile_options {
    weft_value center_x, center_y; /* the middle of the image by default; may lie outside it */
    double ratio; /* of the ellipses' axis along `angle` to their other one; 0 means 1 */
    double angle; /* in radians, clockwise from vertical */
    weft_value mask;
    uint64_t reserved[4];
} weft_radial_profile_options;

/* Parts "count", "mean" and "std" of the pixels whose distance from the centre rounds to 0, 1 and
 * so on, for each channel of each image. */
WEFT_API weft_value weft_radial_profile(weft_value x, int64_t rings,
                                        const weft_radial_profile_options *options);

#endif
