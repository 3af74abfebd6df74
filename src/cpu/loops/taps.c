/* Loops that join several elements for each result: the work of windows and sweeps. */
#include <string.h>

#include "base/sizes.h"
#include "math/arithmetic.h"

#include "cpu/loops/taps.h"

/* How each combine takes an element `x` of weight `w` into `so_far`. */
#define TAKE_ADD(T, x, w, so_far) multiply_add_##T(x, w, so_far)
#define TAKE_MIN(T, x, w, so_far) ((void)(w), minimum_##T(x, so_far))
#define TAKE_MAX(T, x, w, so_far) ((void)(w), maximum_##T(x, so_far))

#define END_FLOATS(T, TO, block, taps) (void)0
#define END_INTEGERS(T, TO, block, taps)                                                           \
    shift_block_##T(block, (T)(taps)->shift, (taps)->to_even);                                     \
    for (int i = 0; i < BLOCK && sizeof(TO) < sizeof(T) && (taps)->wraps; i++)                     \
    (block)[i] = convert_##TO##_##T(wrap_##T##_##TO((block)[i]))

#define DEFINE_SHIFT(unused, T)                                                                    \
    static void shift_block_##T(T *block, T shift, bool to_even)                                   \
    {                                                                                              \
        if (shift && to_even)                                                                      \
            for (int i = 0; i < BLOCK; i++)                                                        \
                block[i] = shift_right_even_##T(block[i], shift);                                  \
        else if (shift)                                                                            \
            for (int i = 0; i < BLOCK; i++)                                                        \
                block[i] = shift_right_##T(block[i], shift);                                       \
    }
FOR_INTEGERS(DEFINE_SHIFT, _)

#define DEFINE_TAPS(combine, kind, FROM, SUM, TO)                                                  \
    static void taps_##combine##_##FROM##_##SUM##_##TO(void *out, const struct taps *taps,         \
                                                       int64_t count)                              \
    {                                                                                              \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            SUM block[BLOCK];                                                                      \
            for (int i = 0; i < BLOCK; i++)                                                        \
                block[i] = taps->start.as_##SUM;                                                   \
            if (taps->partial)                                                                     \
                memcpy(block, (const SUM *)taps->partial + at, sizeof block);                      \
            for (int tap = 0; tap < taps->count; tap++) {                                          \
                const FROM *source = (const FROM *)taps->sources[tap] + at;                        \
                SUM weight = taps->weights ? ((const SUM *)taps->weights)[tap] : 1;                \
                VECTORISED                                                                         \
                for (int i = 0; i < BLOCK; i++)                                                    \
                    block[i] =                                                                     \
                        TAKE_##combine(SUM, convert_##FROM##_##SUM(source[i]), weight, block[i]);  \
            }                                                                                      \
            END_##kind(SUM, TO, block, taps);                                                      \
            VECTORISED                                                                             \
            for (int i = 0; i < BLOCK; i++)                                                        \
                ((TO *)out)[at + i] = convert_##SUM##_##TO(block[i]);                              \
        }                                                                                          \
    }

#define DEFINE_SPANS(combine, T)                                                                   \
    static void spans_##combine##_##T(void *out, const struct spans *spans, int64_t count)         \
    {                                                                                              \
        const T *source = spans->source, *weights = spans->weights;                                \
        for (int64_t i = 0; i < count; i++) {                                                      \
            struct span span = spans->spans[i];                                                    \
            int64_t end = smaller(span.start + span.count, spans->end);                            \
            T so_far = span.start < spans->begin ? ((T *)out)[i] : spans->start.as_##T;            \
            for (int64_t at = larger(span.start, spans->begin); at < end; at++)                    \
                so_far = TAKE_##combine(                                                           \
                    T, source[at - spans->begin],                                                  \
                    weights ? weights[span.weights + (at - span.start) * spans->weight_step] : 1,  \
                    so_far);                                                                       \
            ((T *)out)[i] = so_far;                                                                \
        }                                                                                          \
    }

#define FOR_COMBINES(F, ...) F(ADD, __VA_ARGS__) F(MIN, __VA_ARGS__) F(MAX, __VA_ARGS__)
#define IN_ONE_TYPE(F, kind, T) FOR_COMBINES(F, kind, T, T, T)
#define ALL_TAPS(F)                                                                                \
    FOR_INTEGERS(IN_ONE_TYPE, F, INTEGERS)                                                         \
    FOR_FLOATS(IN_ONE_TYPE, F, FLOATS)                                                             \
    MIXED_INTEGER_SUMS(F, ADD, INTEGERS)                                                           \
    MIXED_FLOAT_SUMS(F, ADD, FLOATS)

ALL_TAPS(DEFINE_TAPS)
FOR_NUMBERS(FOR_COMBINES, DEFINE_SPANS)

#define DEFINE_PICKS(name, T)                                                                      \
    static void name##_##T(void *out, const struct spans *spans, int64_t count)                    \
    {                                                                                              \
        const struct span *list = spans->spans;                                                    \
        const T *source = spans->source;                                                           \
        const int64_t begin = spans->begin;                                                        \
        _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++)((T *)out)[i] =                 \
            source[list[i].start - begin];                                                         \
    }
FOR_UNSIGNED(DEFINE_PICKS, picks)

static void sum_columns(f32 *out, const f32 *source, const struct columns *columns, int64_t count)
{
    for (int64_t i = 0; i < round_up(count, BLOCK); i++) {
        const f32 *weights = columns->weights + i / COLUMN_GROUP * COLUMN_GROUP * columns->longest +
                             i % COLUMN_GROUP;
        f32 sum = -0.0F;
        for (int64_t tap = 0; tap < columns->counts[i]; tap++)
            sum = multiply_add_f32(source[columns->starts[i] + tap], weights[tap * COLUMN_GROUP],
                                   sum);
        out[i] = sum;
    }
}

#define ENTER_TAPS(combine, kind, FROM, SUM, TO)                                                   \
    loops->taps[COMBINE_##combine][SCALAR_##FROM][SCALAR_##SUM][SCALAR_##TO] =                     \
        taps_##combine##_##FROM##_##SUM##_##TO;
#define ENTER_SPANS(combine, T) loops->spans[COMBINE_##combine][SCALAR_##T] = spans_##combine##_##T;

#define ENTER_PICKS(name, T) loops->picks[size_class(sizeof(T))] = name##_##T;

void VARIANT(fill_taps)(struct loops *loops)
{
    ALL_TAPS(ENTER_TAPS)
    FOR_NUMBERS(FOR_COMBINES, ENTER_SPANS)
    FOR_UNSIGNED(ENTER_PICKS, picks)
    loops->columns = sum_columns;
}
