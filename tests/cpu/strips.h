/* Strips of awkward values for the loops, and results between guard bytes. */
#ifndef WEFT_TESTS_CPU_STRIPS_H
#define WEFT_TESTS_CPU_STRIPS_H

#include "cpu/loops/loops.h"
#include "support/random.h"

enum { MOST_POINTS = 9 * BLOCK, GUARD = 256, MOST_BYTES = MOST_POINTS * MAX_PLANES * 8 };

struct memory {
    alignas(64) char bytes[GUARD + MOST_BYTES + GUARD];
};

/* Where a loop is pointed: aligned for any element, and never for a vector. */
static inline char *inside(struct memory *memory)
{
    return memory->bytes + GUARD + 8;
}

/* Extremes, NaN, ties, small numbers and random bits. */
void fill_awkward(struct random *random, void *elements, enum scalar_type type, int64_t count);
/* Small numbers, so that sums of floats stay finite and extremes repeat. */
void fill_small(struct random *random, void *elements, enum scalar_type type, int64_t count);
void fill_guards(struct memory *memory);

/* Fails unless the first `count` elements agree, all NaNs being equal, and no byte outside the
 * first `writable` has changed. */
void assert_same(const char *what, struct memory *expected, struct memory *got,
                 enum scalar_type type, int64_t count, int64_t writable);

#endif
