/* Coordinates beyond an edge, and the tables that both devices read. */
#ifndef WEFT_MATH_COORDINATES_H
#define WEFT_MATH_COORDINATES_H

#include "math/prelude.h"

enum border {
    BORDER_NONE,      /* the coordinate is known to be inside */
    BORDER_REPLICATE, /* a a | a b c */
    BORDER_REFLECT,   /* b a | a b c */
    BORDER_MIRROR,    /* c b | a b c */
    BORDER_WRAP,      /* b c | a b c */
    BORDER_UNUSED     /* what lies outside is discarded later: clamp, or skip the work */
};

/* The coordinate in [0, length) that stands for `at`. */
MATH i64 border_index(i64 at, i64 length, enum border border)
{
    if (border == BORDER_NONE || (at >= 0 && at < length))
        return at;
    if (border == BORDER_REPLICATE || border == BORDER_UNUSED || length == 1)
        return at < 0 ? 0 : length - 1;
    i64 period = border == BORDER_WRAP ? length : 2 * length - (border == BORDER_MIRROR ? 2 : 0);
    i64 phase = at % period;
    phase += phase < 0 ? period : 0;
    return phase < length ? phase : period - phase - (border == BORDER_REFLECT);
}

/* The sources of one result of a sweep: `count` (at least 1) from `start`, all inside the source.
 * Their weights begin at element `weights` of the sweep's weight table. */
struct span {
    i64 start;
    i32 count;
    u32 weights;
};

/* One image of a batch of mixed sizes. Its pixels are packed within a row. */
struct batch_item {
    char *data;
    i64 row_stride;
    i64 width, height;
};

#endif
