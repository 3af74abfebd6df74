/* Random elements, and random ways to lay them out in memory. */
#ifndef WEFT_TESTS_HARNESS_DATA_H
#define WEFT_TESTS_HARNESS_DATA_H

#include "reference/tensor.h"

/* Packed and zeroed host memory with that layout. Release its data with free(). */
weft_view new_tensor(const weft_view *layout);
/* `nasty` allows infinities, NaN and numbers at the ends of a float's range. */
void fill_at_random(const weft_view *tensor, bool nasty, struct random *random);

/* Calls `visit` for each run of adjacent elements that both views have. */
void visit_runs(const weft_view *a, const weft_view *b,
                void (*visit)(void *a, void *b, size_t size));
void copy_elements(const weft_view *to, const weft_view *from);
/* The row-major index of the first element that differs, or -1. All NaNs are alike; -0 is not 0. */
int64_t first_difference(const weft_view *a, const weft_view *b);

enum placement {
    PACKED,
    REGION,   /* starts one pixel into rows that are 3 pixels longer */
    SCATTERED /* any of: unaligned, pitched, strided, flipped, with its axes in another order */
};

/* Strides, and where they put a view within a span of memory. */
struct place {
    weft_view view; /* without data */
    size_t start, span;
};

struct place place_view(const weft_view *layout, enum placement placement, struct random *random);

#endif
