/* Vectors of the widest registers, so that one source serves AVX2 and AVX-512.
 *
 * load_FROM_TO gives one vector of TO. store_FROM_TO converts the vectors of one block as
 * convert_FROM_TO does. */
#ifndef WEFT_CPU_LOOPS_X86_VECTORS_H
#define WEFT_CPU_LOOPS_X86_VECTORS_H

#include <immintrin.h>
#include <string.h>

#include "cpu/loops/variant.h"

#ifdef __AVX512BW__
enum { VECTOR = 64 };
#define WIDE(name) _mm512_##name
typedef __m512i bits;
typedef __m256i half_bits;
#else
enum { VECTOR = 32 };
#define WIDE(name) _mm256_##name
typedef __m256i bits;
typedef __m128i half_bits;
#endif

#define LANES(T) (VECTOR / (int)sizeof(T))
#define BLOCK_VECTORS(T) (BLOCK / LANES(T))

#define DEFINE_VECTOR(unused, T)                                                                   \
    typedef T T##s __attribute__((vector_size(VECTOR)));                                           \
    INLINE T##s load_##T##_##T(const T *from)                                                      \
    {                                                                                              \
        T##s vector;                                                                               \
        memcpy(&vector, from, sizeof vector);                                                      \
        return vector;                                                                             \
    }                                                                                              \
    INLINE void put_##T(T *to, T##s vector)                                                        \
    {                                                                                              \
        memcpy(to, &vector, sizeof vector);                                                        \
    }                                                                                              \
    INLINE void store_##T##_##T(T *to, const T##s *block)                                          \
    {                                                                                              \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < BLOCK_VECTORS(T); i++)                                             \
            put_##T(to + i * LANES(T), block[i]);                                                  \
    }                                                                                              \
    /* Subtracting 0 keeps the sign of a zero; adding it would not. */                             \
    INLINE T##s all_##T(T value)                                                                   \
    {                                                                                              \
        return value - (T##s){};                                                                   \
    }
FOR_NUMBERS(DEFINE_VECTOR, _)

/* U is an unsigned integer of T's size. */
#define DEFINE_FLOATS(T, U, suffix)                                                                \
    typedef T##s vector_##T;                                                                       \
    INLINE T##s minima_##T(T##s a, T##s b)                                                         \
    {                                                                                              \
        return (T##s)((U##s)WIDE(min_##suffix)(a, b) | (U##s)WIDE(min_##suffix)(b, a));            \
    }                                                                                              \
    INLINE T##s maxima_##T(T##s a, T##s b)                                                         \
    {                                                                                              \
        return -minima_##T(-a, -b);                                                                \
    }                                                                                              \
    INLINE T##s absolutes_##T(T##s x)                                                              \
    {                                                                                              \
        return (T##s)((U##s)x & ((U) - 1 >> 1));                                                   \
    }                                                                                              \
    INLINE T##s square_roots_##T(T##s x)                                                           \
    {                                                                                              \
        return WIDE(sqrt_##suffix)(x);                                                             \
    }                                                                                              \
    INLINE T##s multiply_adds_##T(T##s a, T##s b, T##s c)                                          \
    {                                                                                              \
        return WIDE(fmadd_##suffix)(a, b, c);                                                      \
    }
DEFINE_FLOATS(f32, u32, ps)
DEFINE_FLOATS(f64, u64, pd)

/* By a count from 1 to one less than T's bits. U is T without a sign. */
#define DEFINE_SHIFTED(T, U)                                                                       \
    INLINE T##s shifted_##T(T##s x, int shift, bool to_even)                                       \
    {                                                                                              \
        T##s whole = x >> shift;                                                                   \
        U##s dropped = all_##U((U)((1U << shift) - 1));                                            \
        U##s carry = (((U##s)x & dropped) + (dropped >> 1) + ((U##s)whole & 1)) >> shift;          \
        return to_even ? (T##s)((U##s)whole + carry) : whole;                                      \
    }
DEFINE_SHIFTED(u8, u8)
DEFINE_SHIFTED(u16, u16)
DEFINE_SHIFTED(i16, u16)
DEFINE_SHIFTED(u32, u32)
DEFINE_SHIFTED(i32, u32)

/* `to` is aligned for a vector. */
INLINE void put_past_caches(void *to, bits vector)
{
#ifdef __AVX512BW__
    _mm512_stream_si512(to, vector);
#else
    _mm256_stream_si256(to, vector);
#endif
}

INLINE half_bits load_half(const void *from)
{
    half_bits half;
    memcpy(&half, from, sizeof half);
    return half;
}

INLINE __m128i load_quarter(const void *from)
{
    return VECTOR == 64 ? _mm_loadu_si128(from) : _mm_loadl_epi64(from);
}

#define DEFINE_LOAD(FROM, TO, widen, load)                                                         \
    INLINE TO##s load_##FROM##_##TO(const FROM *from)                                              \
    {                                                                                              \
        return (TO##s)WIDE(widen)(load(from));                                                     \
    }
DEFINE_LOAD(u8, u16, cvtepu8_epi16, load_half)
DEFINE_LOAD(u8, i16, cvtepu8_epi16, load_half)
DEFINE_LOAD(u8, i32, cvtepu8_epi32, load_quarter)
DEFINE_LOAD(i8, i32, cvtepi8_epi32, load_quarter)
DEFINE_LOAD(u16, i32, cvtepu16_epi32, load_half)
DEFINE_LOAD(i16, i32, cvtepi16_epi32, load_half)
DEFINE_LOAD(f16, f32, cvtph_ps, load_half)

#ifdef __AVX512BW__
#define HALF(name) _mm256_##name
#define HALF_AS_FLOATS _mm256_castsi256_ps
#else
#define HALF(name) _mm_##name
#define HALF_AS_FLOATS _mm_castsi128_ps
#endif

INLINE f64s load_f32_f64(const f32 *from)
{
    return WIDE(cvtps_pd)(HALF_AS_FLOATS(load_half(from)));
}

/* Packing works within 128 bits. These put in order what one round of it, or two, has mixed. */
INLINE bits after_one_pack(bits packed)
{
#ifdef __AVX512BW__
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
#else
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
#endif
}

INLINE bits after_two_packs(bits packed)
{
#ifdef __AVX512BW__
    return _mm512_permutexvar_epi32(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), packed);
#else
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
#endif
}

/* Packing takes its operands as signed. */
#define AS_SIGNED_i16(vector) ((bits)(vector))
#define AS_SIGNED_i32(vector) ((bits)(vector))
#define AS_SIGNED_u16(vector) WIDE(min_epu16)((bits)(vector), (bits)all_u16(INT16_MAX))

#define DEFINE_HALVING_STORE(FROM, TO, pack)                                                       \
    INLINE void store_##FROM##_##TO(TO *to, const FROM##s *block)                                  \
    {                                                                                              \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < BLOCK_VECTORS(FROM); i += 2) {                                     \
            bits packed = WIDE(pack)(AS_SIGNED_##FROM(block[i]), AS_SIGNED_##FROM(block[i + 1]));  \
            put_##TO(to + i * LANES(FROM), (TO##s)after_one_pack(packed));                         \
        }                                                                                          \
    }
DEFINE_HALVING_STORE(u16, u8, packus_epi16)
DEFINE_HALVING_STORE(i16, u8, packus_epi16)
DEFINE_HALVING_STORE(i32, u16, packus_epi32)
DEFINE_HALVING_STORE(i32, i16, packs_epi32)

#define DEFINE_QUARTERING_STORE(TO, pack)                                                          \
    INLINE void store_i32_##TO(TO *to, const i32s *block)                                          \
    {                                                                                              \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < BLOCK_VECTORS(i32); i += 4) {                                      \
            bits low = WIDE(packs_epi32)((bits)block[i], (bits)block[i + 1]);                      \
            bits high = WIDE(packs_epi32)((bits)block[i + 2], (bits)block[i + 3]);                 \
            put_##TO(to + i * LANES(i32), (TO##s)after_two_packs(WIDE(pack)(low, high)));          \
        }                                                                                          \
    }
DEFINE_QUARTERING_STORE(u8, packus_epi16)
DEFINE_QUARTERING_STORE(i8, packs_epi16)

/* The minimum lets NaN through. That, and all below the range of i32, converts to its least. */
#define DEFINE_THROUGH_I32(T, most)                                                                \
    INLINE f32s load_##T##_f32(const T *from)                                                      \
    {                                                                                              \
        return WIDE(cvtepi32_ps)((bits)load_##T##_i32(from));                                      \
    }                                                                                              \
    INLINE void store_f32_##T(T *to, const f32s *block)                                            \
    {                                                                                              \
        i32s whole[BLOCK_VECTORS(f32)];                                                            \
        UNROLLED                                                                                   \
        for (int i = 0; i < BLOCK_VECTORS(f32); i++) {                                             \
            whole[i] = (i32s)WIDE(cvtps_epi32)(WIDE(min_ps)(all_f32(most), block[i]));             \
            if ((T) - 1 < 0)                                                                       \
                whole[i] &= block[i] == block[i];                                                  \
        }                                                                                          \
        store_i32_##T(to, whole);                                                                  \
    }
DEFINE_THROUGH_I32(u8, UINT8_MAX)
DEFINE_THROUGH_I32(i8, INT8_MAX)
DEFINE_THROUGH_I32(u16, UINT16_MAX)
DEFINE_THROUGH_I32(i16, INT16_MAX)

INLINE i32s joined(half_bits low, half_bits high)
{
#ifdef __AVX512BW__
    return (i32s)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#else
    return (i32s)_mm256_set_m128i(high, low);
#endif
}

/* As above, with two vectors of f64 to each of i32. */
#define DEFINE_F64_THROUGH_I32(T, widen, most)                                                     \
    INLINE f64s load_##T##_f64(const T *from)                                                      \
    {                                                                                              \
        __m128i narrow = sizeof(T) == 2 ? load_quarter(from)                                       \
                         : VECTOR == 64 ? _mm_loadu_si64(from)                                     \
                                        : _mm_loadu_si32(from);                                    \
        return WIDE(cvtepi32_pd)(HALF(widen)(narrow));                                             \
    }                                                                                              \
    INLINE half_bits rounded_for_##T(f64s x)                                                       \
    {                                                                                              \
        x = (T) - 1 < 0 ? (f64s)((i64s)x & (x == x)) : x;                                          \
        return WIDE(cvtpd_epi32)(WIDE(min_pd)(all_f64(most), x));                                  \
    }                                                                                              \
    INLINE void store_f64_##T(T *to, const f64s *block)                                            \
    {                                                                                              \
        i32s whole[BLOCK_VECTORS(i32)];                                                            \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < BLOCK_VECTORS(i32); i++)                                           \
            whole[i] = joined(rounded_for_##T(block[2 * i]), rounded_for_##T(block[2 * i + 1]));   \
        store_i32_##T(to, whole);                                                                  \
    }
DEFINE_F64_THROUGH_I32(u8, cvtepu8_epi32, UINT8_MAX)
DEFINE_F64_THROUGH_I32(u16, cvtepu16_epi32, UINT16_MAX)
DEFINE_F64_THROUGH_I32(i16, cvtepi16_epi32, INT16_MAX)

INLINE void store_f64_f32(f32 *to, const f64s *block)
{
    UNROLLED
    for (int64_t i = 0; i < BLOCK_VECTORS(f64); i++)
        HALF(storeu_ps)(to + i * LANES(f64), WIDE(cvtpd_ps)(block[i]));
}

INLINE void store_f32_f16(f16 *to, const f32s *block)
{
    UNROLLED
    for (int64_t i = 0; i < BLOCK_VECTORS(f32); i++) {
        half_bits halves = WIDE(cvtps_ph)(block[i], _MM_FROUND_TO_NEAREST_INT);
        memcpy(to + i * LANES(f32), &halves, sizeof halves);
    }
}

/* A vector of parts of 16 bytes, each that many units from `start`. AVX2 takes only two. */
INLINE bits load_parts(const void *start, int64_t unit, int64_t a, int64_t b, int64_t c, int64_t d)
{
    const char *from = start;
    __m256i two =
        _mm256_loadu2_m128i((const void *)(from + b * unit), (const void *)(from + a * unit));
#ifdef __AVX512BW__
    __m512i parts = _mm512_castsi256_si512(two);
    parts = _mm512_inserti32x4(parts, _mm_loadu_si128((const void *)(from + c * unit)), 2);
    return _mm512_inserti32x4(parts, _mm_loadu_si128((const void *)(from + d * unit)), 3);
#else
    (void)c, (void)d;
    return two;
#endif
}

#endif
