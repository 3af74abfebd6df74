/* Taps whose running results stay in registers. */
#include "cpu/loops/taps.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "cpu/loops/x86/vectors.h"

/* So that reading a tap's pointer and weight is shared among eight vectors. */
#define BLOCKS_AT_ONCE(T) (8 / BLOCK_VECTORS(T))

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
    INLINE T##s wrapped_##T(T##s x, int size, bool is_signed)                                      \
    {                                                                                              \
        int excess = 8 * ((int)sizeof(T) - size);                                                  \
        return is_signed ? (T##s)((U##s)x << excess) >> excess : x & (T)((U) - 1 >> excess);       \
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
    return minima_f32(x, so_far);
}

INLINE f32s take_MAX_f32(f32s x, f32s so_far)
{
    return maxima_f32(x, so_far);
}

INLINE f32s shifted_f32(f32s x, int, bool)
{
    return x;
}

INLINE f32s wrapped_f32(f32s x, int, bool)
{
    return x;
}

enum { MOST_PAIRS = 41, HEAVIEST_PAIRED = 64 };

/* One instruction weighs two bytes and adds them, if their sum cannot saturate. */
struct pairs {
    u32 weights[MOST_PAIRS]; /* the two bytes, twice */
};

/* For a sum of 16 bits. A last tap that is left over pairs with itself, at a weight of 0. */
INLINE bool pair_up(struct pairs *pairs, const struct taps *taps)
{
    const i16 *weights = taps->weights;
    bool light = true;
    if (taps->count > 2 * MOST_PAIRS)
        return false;
    for (int tap = 0; tap < taps->count; tap += 2) {
        int first = weights ? weights[tap] : 1;
        int second = tap + 1 == taps->count ? 0 : weights ? weights[tap + 1] : 1;
        light &= abs(first) <= HEAVIEST_PAIRED && abs(second) <= HEAVIEST_PAIRED;
        pairs->weights[tap / 2] = ((u8)first | (u32)(u8)second << 8) * 0x10001;
    }
    return light;
}

/* Unpacking works within 128 bits. This puts the two vectors that it made in order. */
INLINE void after_unpacking(u16s *two)
{
    bits low = (bits)two[0], high = (bits)two[1];
#ifdef __AVX512BW__
    two[0] =
        (u16s)_mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11), high);
    two[1] =
        (u16s)_mm512_permutex2var_epi64(low, _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15), high);
#else
    two[0] = (u16s)_mm256_inserti128_si256(low, _mm256_castsi256_si128(high), 1);
    two[1] = (u16s)_mm256_permute2x128_si256(low, high, 0x31);
#endif
}

#define EACH_VECTOR(i) UNROLLED for (int64_t i = 0; i < vectors; i++)

INLINE void sum_pairs(u16s *sums, const struct taps *taps, const struct pairs *pairs, int64_t at,
                      int64_t vectors)
{
    EACH_VECTOR(i) sums[i] = all_u16(taps->start.as_u16);
    for (int64_t pair = 0; 2 * pair < taps->count; pair++) {
        const u8 *first = (const u8 *)taps->sources[2 * pair] + at;
        const u8 *second = (const u8 *)taps->sources[smaller(2 * pair + 1, taps->count - 1)] + at;
        bits weights = (bits)all_u32(pairs->weights[pair]);
        UNROLLED
        for (int64_t i = 0; i < vectors; i += 2) {
            bits a = (bits)load_u8_u8(first + i * LANES(u16));
            bits b = (bits)load_u8_u8(second + i * LANES(u16));
            sums[i] += (u16s)WIDE(maddubs_epi16)(WIDE(unpacklo_epi8)(a, b), weights);
            sums[i + 1] += (u16s)WIDE(maddubs_epi16)(WIDE(unpackhi_epi8)(a, b), weights);
        }
    }
    UNROLLED
    for (int64_t i = 0; i < vectors; i += 2)
        after_unpacking(&sums[i]);
}

/* In one loop for both kinds of taps, GCC would load a whole tap first, and run out of registers.
 */
#define DEFINE_JOIN(combine, FROM, SUM, name)                                                      \
    INLINE void join_##name(SUM##s *sums, const struct taps *taps, int64_t at, int64_t vectors)    \
    {                                                                                              \
        EACH_VECTOR(i) sums[i] = all_##SUM(taps->start.as_##SUM);                                  \
        if (taps->partial) {                                                                       \
            EACH_VECTOR(i)                                                                         \
            sums[i] = load_##SUM##_##SUM((const SUM *)taps->partial + at + i * LANES(SUM));        \
        }                                                                                          \
        if (COMBINE_##combine == COMBINE_ADD && taps->weights) {                                   \
            for (int tap = 0; tap < taps->count; tap++) {                                          \
                const FROM *source = (const FROM *)taps->sources[tap] + at;                        \
                SUM##s weight = all_##SUM(((const SUM *)taps->weights)[tap]);                      \
                EACH_VECTOR(i)                                                                     \
                sums[i] =                                                                          \
                    weigh_##SUM(load_##FROM##_##SUM(source + i * LANES(SUM)), weight, sums[i]);    \
            }                                                                                      \
            return;                                                                                \
        }                                                                                          \
        for (int tap = 0; tap < taps->count; tap++) {                                              \
            const FROM *source = (const FROM *)taps->sources[tap] + at;                            \
            EACH_VECTOR(i)                                                                         \
            sums[i] =                                                                              \
                take_##combine##_##SUM(load_##FROM##_##SUM(source + i * LANES(SUM)), sums[i]);     \
        }                                                                                          \
    }

#define DEFINE_BLOCKS(combine, SUM, TO, name)                                                      \
    INLINE void blocks_##name(TO *out, const struct taps *taps, const struct pairs *pairs,         \
                              int64_t at, int64_t blocks)                                          \
    {                                                                                              \
        const int64_t vectors = blocks * BLOCK_VECTORS(SUM);                                       \
        const bool adds = COMBINE_##combine == COMBINE_ADD;                                        \
        SUM##s sums[8];                                                                            \
        if (pairs) {                                                                               \
            u16s paired[8];                                                                        \
            sum_pairs(paired, taps, pairs, at, vectors);                                           \
            EACH_VECTOR(i) sums[i] = (SUM##s)paired[i];                                            \
        } else {                                                                                   \
            join_##name(sums, taps, at, vectors);                                                  \
        }                                                                                          \
        if (adds && taps->shift && taps->to_even) {                                                \
            EACH_VECTOR(i) sums[i] = shifted_##SUM(sums[i], taps->shift, true);                    \
        } else if (adds && taps->shift) {                                                          \
            EACH_VECTOR(i) sums[i] = shifted_##SUM(sums[i], taps->shift, false);                   \
        }                                                                                          \
        if (sizeof(TO) < sizeof(SUM) && taps->wraps) {                                             \
            EACH_VECTOR(i) sums[i] = wrapped_##SUM(sums[i], sizeof(TO), (TO) - 1 < (TO)1);         \
        }                                                                                          \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < blocks; i++)                                                       \
            store_##SUM##_##TO(out + at + i * BLOCK, sums + i * BLOCK_VECTORS(SUM));               \
    }

#define DEFINE_NAMED(combine, FROM, SUM, TO, name)                                                 \
    DEFINE_JOIN(combine, FROM, SUM, name)                                                          \
    DEFINE_BLOCKS(combine, SUM, TO, name)                                                          \
    static void taps_##name(void *out, const struct taps *given, int64_t count)                    \
    {                                                                                              \
        const struct taps taps = *given;                                                           \
        const int64_t blocks = BLOCKS_AT_ONCE(SUM);                                                \
        struct pairs pairs;                                                                        \
        bool paired =                                                                              \
            sizeof(FROM) == 1 && sizeof(SUM) == 2 && !taps.partial && pair_up(&pairs, &taps);      \
        int64_t at = 0;                                                                            \
        for (; blocks > 1 && at + (blocks - 1) * BLOCK < count; at += blocks * BLOCK)              \
            blocks_##name(out, &taps, paired ? &pairs : nullptr, at, blocks);                      \
        for (; at < count; at += BLOCK)                                                            \
            blocks_##name(out, &taps, paired ? &pairs : nullptr, at, 1);                           \
    }
#define DEFINE_TAPS(combine, FROM, SUM, TO)                                                        \
    DEFINE_NAMED(combine, FROM, SUM, TO, combine##_##FROM##_##SUM##_##TO)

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
