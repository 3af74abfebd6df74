/* The loops that stages are made of: one table for each instruction set.
 *
 * A loop works in whole blocks unless it says "exactly": it rounds its count up to BLOCK, and reads
 * and writes that many points. A result may lie on an operand whose elements have the same size.
 * Pointers need only their elements' alignment. Every table gives the same bits. */
#ifndef WEFT_CPU_LOOPS_LOOPS_H
#define WEFT_CPU_LOOPS_LOOPS_H

#include <stddef.h>

#include "graph/scalar.h"
#include "math/coordinates.h"

enum {
    BLOCK = 64,
    CACHE_LINE = 64,
    LONGEST_STRIP = 8192, /* no count is larger */
    MAX_PLANES = 4,
    COLUMN_GROUP = 16,
    SIZE_CLASSES = 4, /* elements of 1, 2, 4 and 8 bytes */
    COMBINE_COUNT = COMBINE_ARGMAX + 1
};

/* With `step` 0 it is one block of equal elements, which stands for every block; else `step` is 1.
 */
struct operand {
    const char *at;
    int64_t step;
};

typedef void map_loop(void *out, const struct operand *in, int64_t count);

/* What a formula does to its running value x, with operands a and b. */
enum move {
    MOVE_ADD,
    MOVE_SUBTRACT,      /* x - a */
    MOVE_SUBTRACT_FROM, /* a - x */
    MOVE_MULTIPLY,
    MOVE_DIVIDE,       /* x / a */
    MOVE_DIVIDE_INTO,  /* a / x */
    MOVE_MULTIPLY_ADD, /* x * a + b */
    MOVE_MINIMUM,
    MOVE_MAXIMUM,
    MOVE_ABSDIFF,
    MOVE_ABSOLUTE,
    MOVE_SQUARE_ROOT,
    MOVE_THROUGH_F16, /* converts f32 to f16 and back */
    MOVE_COUNT
};

/* Converts a strip to the loop's float type, applies primitives to it one after another, and
 * converts the result. */
#define FOR_F32_FORMULA_ENDS(F) F(u8) F(u16) F(i16) F(f16) F(f32)
#define FOR_F64_FORMULA_ENDS(F) F(u8) F(u16) F(i16) F(f32) F(f64)
struct formula {
    enum scalar_type from, to;
    const char *source;
    int count;
    bool streams; /* `out` is not converted, starts a cache line, and is written as stream_loop does
                   */
    const struct formula_move {
        enum move move;
        const struct operand *a, *b; /* floats; readable even where they are not used */
    } *moves;
};
typedef void formula_loop(void *out, const struct formula *formula, int64_t count);

/* Between packed pixels and one plane for each of their fields. They never overlap. */
typedef void split_loop(char *const *planes, const char *pixels, int64_t count);
typedef void merge_loop(char *pixels, const struct operand *planes, int64_t count);
/* Exactly `count` elements, of any alignment. Strides are in bytes. */
typedef void copy_loop(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                       int64_t count);
/* Exactly BLOCK rows of BLOCK elements, of any alignment. Pitches are in bytes. */
typedef void transpose_loop(char *to, int64_t to_pitch, const char *from, int64_t from_pitch);
/* Copies exactly `size` bytes, past the caches where it can. Other threads see them after
 * stream_fence. */
typedef void stream_loop(char *to, const char *from, int64_t size);
/* Exactly `count` of first, first + step and so on, wrapping. */
typedef void ramp_loop(void *out, int64_t first, int64_t step, int64_t count);

/* Bytes through a table of 256. */
typedef void byte_lookup_loop(u8 *out, const u8 *indices, const u8 *table, int64_t count);

/* Joins several strips point by point, in order. A sum converts each source to the sum's type and
 * takes it in by multiply_add. The result is shifted, if an integer, then converted. */
struct taps {
    int count;
    const char *const *sources;
    const void *weights; /* of the sum's type; NULL when all are 1 */
    const void *partial; /* a strip of the sum's type to go on from; NULL to begin at `start` */
    union scalar start;
    int shift;    /* less than the sum's bits */
    bool to_even; /* shift_right_even, not shift_right */
    bool wraps;   /* an integer sum keeps its low bits, where it would saturate */
};
typedef void taps_loop(void *out, const struct taps *taps, int64_t count);

/* Exactly `count` results take in the part of their span that lies in [begin, end), which is what
 * `source` holds. A span that starts there begins at `start`; one that started earlier goes on. */
struct spans {
    const struct span *spans;
    const void *source;
    const void *weights; /* NULL when all are 1 */
    int64_t begin, end;
    union scalar start;
    int64_t weight_step; /* as in struct sweep */
};
typedef void spans_loop(void *out, const struct spans *spans, int64_t count);

/* Exactly `count` elements of the source: the first of each span. */
typedef void picks_loop(void *out, const struct spans *spans, int64_t count);

/* Weighted sums of f32 over spans that are laid out for vectors. Each group of COLUMN_GROUP results
 * has `longest` rows of weights, which are -0 beyond a span. The source is read up to a block
 * beyond `longest` from any start. */
struct columns {
    const i32 *starts, *counts;
    const f32 *weights;
    int longest;
    int spreads[2]; /* in each 8 and each 16 results, starts lie 0 to this many after the first */
};
/* Lays out weighted spans, whose source starts at their `begin`. `tables` has room for 2 +
 * `longest` elements for each result, in whole blocks. */
struct columns columns_of(const struct spans *spans, int64_t count, i32 *tables);
typedef void columns_loop(f32 *out, const f32 *source, const struct columns *columns,
                          int64_t count);

struct total {
    union scalar value;
    i64 position; /* for ARGMIN and ARGMAX */
};
/* Takes in exactly `count` values. A sum is 64 bits wide. */
typedef void total_loop(struct total *total, const void *values, const i64 *positions,
                        int64_t count);
/* For exactly `count` values: each is joined to `*running`, which joined to `carry` is a result. */
typedef void scan_loop(void *out, const void *values, union scalar *running, union scalar carry,
                       int64_t count);

/* An entry is NULL where its types have no such loop. */
struct loops {
    const char *name;
    map_loop *primitives[PRIMITIVE_COUNT][SCALAR_TYPE_COUNT];
    map_loop *converts[SCALAR_TYPE_COUNT][SCALAR_TYPE_COUNT];
    map_loop *wraps[SCALAR_TYPE_COUNT][SCALAR_TYPE_COUNT];
    map_loop *distance; /* absdiff of two f32, in f64 */
    formula_loop *formulas[SCALAR_TYPE_COUNT];
    split_loop *splits[SIZE_CLASSES][MAX_PLANES + 1]; /* by the count of fields, from 2 */
    merge_loop *merges[SIZE_CLASSES][MAX_PLANES + 1];
    copy_loop *copies[SIZE_CLASSES];
    transpose_loop *transposes[SIZE_CLASSES];
    stream_loop *stream;
    ramp_loop *ramps[SIZE_CLASSES];
    byte_lookup_loop *byte_lookup; /* only where it beats a load for each byte */
    /* By combine, then the types of the sources, the sum and the result. */
    taps_loop *taps[COMBINE_MAX + 1][SCALAR_TYPE_COUNT][SCALAR_TYPE_COUNT][SCALAR_TYPE_COUNT];
    spans_loop *spans[COMBINE_MAX + 1][SCALAR_TYPE_COUNT];
    picks_loop *picks[SIZE_CLASSES];
    columns_loop *columns;
    total_loop *totals[COMBINE_COUNT][SCALAR_TYPE_COUNT];
    total_loop *squares[SCALAR_TYPE_COUNT]; /* sums of the values squared in f64 */
    scan_loop *scans[COMBINE_MAX + 1][SCALAR_TYPE_COUNT];
};

static inline int size_class(int size)
{
    return __builtin_ctz((unsigned)size);
}

static inline void stream_fence(void)
{
#ifdef __x86_64__
    __builtin_ia32_sfence();
#endif
}

/* This processor's tables, from plain C at 0 up to the best; NULL beyond that. */
const struct loops *loops_at_level(int level);
/* The best, unless WEFT_CPU_ISA names a lower one. */
const struct loops *loops_in_use(void);

#endif
