/* Neighbours, prefix sums and selection. */
#ifndef WEFT_PARALLEL_H
#define WEFT_PARALLEL_H

#include "weft/options.h"

typedef enum weft_side { WEFT_LEFT, WEFT_RIGHT } weft_side;

typedef struct weft_adjacent_options {
    weft_side side;           /* where the neighbour lies */
    weft_axis_list axis;      /* one; by default the width, or else the last */
    weft_operator difference; /* by default weft_subtract, field by field */
    uint64_t reserved[4];
} weft_adjacent_options;

/* difference(element, neighbour). The element without a neighbour is kept. */
WEFT_API weft_value weft_adjacent_difference(weft_value x, const weft_adjacent_options *options);

typedef struct weft_scan_options {
    weft_axis_list axis; /* one; by default all elements in row-major order, as a signal */
    weft_type type;
    uint64_t reserved[6];
} weft_scan_options;

/* Inclusive prefix sums, with the types of weft_sum. */
WEFT_API weft_value weft_cumsum(weft_value x, const weft_scan_options *options);

/* The elements whose mask is not 0, in row-major order, as a signal with room for all of them. Its
 * true length is weft_count. Element-wise operations, reductions, cumsum and select take it. */
WEFT_API weft_value weft_select(weft_value x, weft_value mask);

#endif
