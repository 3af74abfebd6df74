/* Between packed pixels and one plane for each of their fields. */
#ifndef WEFT_CPU_PLANES_H
#define WEFT_CPU_PLANES_H

#include "cpu/loops/loops.h"

enum { LARGEST_PIXEL = 128 }; /* in bytes */

struct planes {
    int32_t count, size; /* of a pixel's fields */
};

/* Whether the functions below take such pixels. */
bool planes_have_loops(struct planes planes);

/* Skips the planes that are NULL. May write up to a block too many, but reads no more than
 * `readable` pixels. */
void planes_split(const struct loops *loops, struct planes planes, char *const *to,
                  const char *pixels, int64_t count, int64_t readable);

/* Writes exactly `count` pixels. */
void planes_merge(const struct loops *loops, struct planes planes, char *pixels,
                  const struct operand *from, int64_t count);

#endif
