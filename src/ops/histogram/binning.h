/* Which bin each element goes to, and the counts and sums of bins. */
#ifndef WEFT_OPS_HISTOGRAM_BINNING_H
#define WEFT_OPS_HISTOGRAM_BINNING_H

#include "ops/call.h"

struct binning {
    weft_pipeline *pipeline;
    uint32_t axes; /* of the elements of one histogram */
    node_id mask;  /* NO_NODE where all elements count */
    int64_t bins;
    /* 8-bit elements are counted by value, and only those counts are sorted into bins. */
    bool folds;
    /* Each element's bin, or anything out of range. Where it folds, each element's counter. */
    node_id indices;
    node_id firsts, ends; /* where it folds: the counters of each bin */
};

/* Those of one channel of one image. */
static inline uint32_t axes_within_channel(const struct shape *shape)
{
    return all_axes(shape) & ~axis_bit(shape_axis(shape, 'N')) & ~axis_bit(shape_axis(shape, 'C'));
}

/* An integer of 8 or 16 bits as its distance from its type's least value, and back. */
node_id counter_of(weft_pipeline *pipeline, node_id x);
node_id value_of_counter(weft_pipeline *pipeline, node_id level, enum scalar_type type);

/* The axes of `elements` that have histograms of their own, and then one of `length`. */
struct shape binned_shape(const struct binning *binning, node_id elements, int64_t length);
/* Repeats a value for each histogram along that further axis. */
node_id along_bins(weft_pipeline *pipeline, node_id each, const struct shape *shape);
/* For a table of rank 1 or of a binned_shape: the axes of the elements that choose its row. */
uint32_t axes_of_table(const struct binning *binning, node_id table, node_id elements);
/* Each element's entry in such a table, at its index. */
node_id binned_entry(const struct binning *binning, node_id table);

/* An i64. */
node_id binned_count(const struct binning *binning);
/* Of integers, a wrapping i64. Of floats, an f64; the binning must not fold. */
node_id binned_sum(const struct binning *binning, node_id weights);

/* edges.c and even.c: each sets the binning's nodes. */

/* `edges` has rank 1, or is a binned_shape. */
void bin_by_edges(struct binning *binning, node_id x, node_id edges);
/* Sets `bins`, and gives the edges at that argument. */
node_id call_edges(struct weft_call *call, int argument, struct binning *binning, node_id x);
/* The arguments from `low_argument` on are low, high and whole_widths. */
void bin_evenly(struct weft_call *call, int low_argument, struct binning *binning, node_id x);

extern const weft_operation equalize_operation, radial_profile_operation;

#endif
