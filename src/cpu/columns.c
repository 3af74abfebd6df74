#include "base/sizes.h"
#include "cpu/loops/loops.h"

static int spread(const i32 *starts, int64_t count, int64_t group)
{
    int64_t widest = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t distance = starts[i] - starts[i & -group];
        widest = larger(widest, distance < 0 ? INT32_MAX : distance);
    }
    return (int)widest;
}

/* The last span is repeated up to a whole block. */
struct columns columns_of(const struct spans *spans, int64_t count, i32 *tables)
{
    const f32 *table = spans->weights;
    int64_t padded = round_up(count, BLOCK);
    i32 *starts = tables, *counts = starts + padded;
    f32 *weights = (f32 *)(counts + padded);
    int longest = 1;
    for (int64_t i = 0; i < count; i++)
        longest = (int)larger(longest, spans->spans[i].count);
    for (int64_t i = 0; i < padded; i++) {
        struct span span = spans->spans[smaller(i, count - 1)];
        f32 *column = weights + i / COLUMN_GROUP * COLUMN_GROUP * longest + i % COLUMN_GROUP;
        starts[i] = (i32)(span.start - spans->begin);
        counts[i] = span.count;
        for (int64_t tap = 0; tap < longest; tap++)
            column[tap * COLUMN_GROUP] =
                tap < span.count ? table[span.weights + tap * spans->weight_step] : -0.0F;
    }
    return (struct columns){
        starts, counts, weights, longest, {spread(starts, padded, 8), spread(starts, padded, 16)}};
}
