/* Taps whose running results stay in registers. */
#include "cpu/loops/taps.h"

#include "cpu/loops/x86/vectors.h"

/* So that reading a tap's pointer and weight is shared among at least four vectors. */
#define BLOCKS_AT_ONCE(T) (BLOCK_VECTORS(T) < 4 ? 4 / BLOCK_VECTORS(T) : 1)

/* Integers are added as unsigned, so that they wrap. */
#define DEFINE_INTEGER(T, U, minimum, maximum)                                                     \
    INLINE T##s weigh_##T(T##s x, T##s weight, T##s so_far)                                        \
    {                                                                                              \
        return (T##s)((U##s)x * (U##s)weight + (U##s)so_far);                                      \
    }                                                                                              \
    INLINE T##s take_ADD_##T(T##s x, T##s so_far)                                                  \
    {                                                                                              \
        return (T##s)((U##s)x + (U##s)so_far);                                                     \
    }                                                                                              \
    INLINE T##s take_MIN_##T(T##s x, T##s so_far)                                                  \
    {                                                                                              \
        return (T##s)WIDE(minimum)((bits)x, (bits)so_far);                                         \
    }                                                                                              \
    INLINE T##s take_MAX_##T(T##s x, T##s so_far)                                                  \
    {                                                                                              \
        return (T##s)WIDE(maximum)((bits)x, (bits)so_far);                                         \
    }                                                                                              \
    INLINE T##s shifted_##T(T##s x, int shift, bool to_even)                                       \
    {                                                                                              \
        T##s whole = x >> shift;                                                                   \
        U##s dropped = all_##U((U)((1U << shift) - 1));                                            \
        U##s carry = (((U##s)x & dropped) + (dropped >> 1) + ((U##s)whole & 1)) >> shift;          \
        return to_even ? whole + (T##s)carry : whole;                                              \
    }
DEFINE_INTEGER(u8, u8, min_epu8, max_epu8)
DEFINE_INTEGER(u16, u16, min_epu16, max_epu16)
DEFINE_INTEGER(i16, u16, min_epi16, max_epi16)
DEFINE_INTEGER(u32, u32, min_epu32, max_epu32)
DEFINE_INTEGER(i32, u32, min_epi32, max_epi32)

INLINE f32s weigh_f32(f32s x, f32s weight, f32s so_far)
{
    return WIDE(fmadd_ps)(x, weight, so_far);
}

INLINE f32s take_ADD_f32(f32s x, f32s so_far)
{
    return x + so_far;
}

INLINE f32s take_MIN_f32(f32s x, f32s so_far)
{
    return minimum_f32s(x, so_far);
}

INLINE f32s take_MAX_f32(f32s x, f32s so_far)
{
    return maximum_f32s(x, so_far);
}

INLINE f32s shifted_f32(f32s x, int shift, bool to_even)
{
    (void)shift, (void)to_even;
    return x;
}

#define EACH_VECTOR(i) UNROLLED for (int64_t i = 0; i < vectors; i++)

#define DEFINE_TAPS(combine, FROM, SUM, TO)                                                        \
    INLINE void blocks_##combine##_##FROM##_##SUM##_##TO(TO *out, const struct taps *taps,         \
                                                         int64_t at, int64_t blocks)               \
    {                                                                                              \
        const int64_t vectors = blocks * BLOCK_VECTORS(SUM);                                       \
        const bool adds = COMBINE_##combine == COMBINE_ADD;                                        \
        SUM##s sums[BLOCKS_AT_ONCE(SUM) * BLOCK_VECTORS(SUM)];                                     \
        EACH_VECTOR(i) sums[i] = all_##SUM(taps->start.as_##SUM);                                  \
        if (taps->partial) {                                                                       \
            EACH_VECTOR(i)                                                                         \
            sums[i] = load_##SUM##_##SUM((const SUM *)taps->partial + at + i * LANES(SUM));        \
        }                                                                                          \
        for (int tap = 0; tap < taps->count; tap++) {                                              \
            const FROM *source = (const FROM *)taps->sources[tap] + at;                            \
            if (adds && taps->weights) {                                                           \
                SUM##s weight = all_##SUM(((const SUM *)taps->weights)[tap]);                      \
                EACH_VECTOR(i)                                                                     \
                sums[i] =                                                                          \
                    weigh_##SUM(load_##FROM##_##SUM(source + i * LANES(SUM)), weight, sums[i]);    \
            } else {                                                                               \
                EACH_VECTOR(i)                                                                     \
                sums[i] =                                                                          \
                    take_##combine##_##SUM(load_##FROM##_##SUM(source + i * LANES(SUM)), sums[i]); \
            }                                                                                      \
        }                                                                                          \
        if (adds && taps->shift && taps->to_even) {                                                \
            EACH_VECTOR(i) sums[i] = shifted_##SUM(sums[i], taps->shift, true);                    \
        } else if (adds && taps->shift) {                                                          \
            EACH_VECTOR(i) sums[i] = shifted_##SUM(sums[i], taps->shift, false);                   \
        }                                                                                          \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < blocks; i++)                                                       \
            store_##SUM##_##TO(out + at + i * BLOCK, sums + i * BLOCK_VECTORS(SUM));               \
    }                                                                                              \
    static void taps_##combine##_##FROM##_##SUM##_##TO(void *out, const struct taps *given,        \
                                                       int64_t count)                              \
    {                                                                                              \
        const struct taps taps = *given;                                                           \
        const int64_t blocks = BLOCKS_AT_ONCE(SUM);                                                \
        int64_t at = 0;                                                                            \
        for (; blocks > 1 && at + (blocks - 1) * BLOCK < count; at += blocks * BLOCK)              \
            blocks_##combine##_##FROM##_##SUM##_##TO(out, &taps, at, blocks);                      \
        for (; at < count; at += BLOCK)                                                            \
            blocks_##combine##_##FROM##_##SUM##_##TO(out, &taps, at, 1);                           \
    }

#define IN_ONE_TYPE(F, T) F(ADD, T, T, T) F(MIN, T, T, T) F(MAX, T, T, T)
#define ALL_TAPS(F)                                                                                \
    IN_ONE_TYPE(F, u8)                                                                             \
    IN_ONE_TYPE(F, u16)                                                                            \
    IN_ONE_TYPE(F, i16)                                                                            \
    IN_ONE_TYPE(F, u32)                                                                            \
    IN_ONE_TYPE(F, i32)                                                                            \
    IN_ONE_TYPE(F, f32)                                                                            \
    MIXED_INTEGER_SUMS(F, ADD)                                                                     \
    MIXED_FLOAT_SUMS(F, ADD)

ALL_TAPS(DEFINE_TAPS)

#define ENTER(combine, FROM, SUM, TO)                                                              \
    loops->taps[COMBINE_##combine][SCALAR_##FROM][SCALAR_##SUM][SCALAR_##TO] =                     \
        taps_##combine##_##FROM##_##SUM##_##TO;

void VARIANT(override_taps)(struct loops *loops)
{
    ALL_TAPS(ENTER)
}
