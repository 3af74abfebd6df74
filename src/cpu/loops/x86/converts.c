#include "cpu/loops/x86/vectors.h"

#define DEFINE(FROM, THROUGH, TO)                                                                  \
    static void convert_##FROM##_##TO##_loop(void *out, const struct operand *in, int64_t count)   \
    {                                                                                              \
        const struct operand x = in[0];                                                            \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            THROUGH##s block[BLOCK_VECTORS(THROUGH)];                                              \
            UNROLLED                                                                               \
            for (int64_t i = 0; i < BLOCK_VECTORS(THROUGH); i++)                                   \
                block[i] = load_##FROM##_##THROUGH(BLOCK_OF(FROM, x, at) + i * LANES(THROUGH));    \
            store_##THROUGH##_##TO((TO *)out + at, block);                                         \
        }                                                                                          \
    }

#define BOTH_WAYS(F, NARROW, WIDER) F(NARROW, WIDER, WIDER) F(WIDER, WIDER, NARROW)
#define CONVERSIONS(F)                                                                             \
    BOTH_WAYS(F, u8, i16)                                                                          \
    BOTH_WAYS(F, u8, i32)                                                                          \
    BOTH_WAYS(F, u16, i32)                                                                         \
    BOTH_WAYS(F, i16, i32)                                                                         \
    BOTH_WAYS(F, u8, f32)                                                                          \
    BOTH_WAYS(F, u16, f32)                                                                         \
    BOTH_WAYS(F, i16, f32)                                                                         \
    BOTH_WAYS(F, f16, f32)                                                                         \
    BOTH_WAYS(F, u8, u16)                                                                          \
    F(f32, f64, f64)                                                                               \
    F(u8, f32, f16)                                                                                \
    F(u16, f32, f16) F(i16, f32, f16) F(f16, f32, u8) F(f16, f32, u16) F(f16, f32, i16)

CONVERSIONS(DEFINE)

/* Small integers reach f64, and leave it, by way of i32, whose vectors hold twice as many. */
#define DEFINE_WITH_F64(T, most)                                                                   \
    static void convert_##T##_f64_loop(void *out, const struct operand *in, int64_t count)         \
    {                                                                                              \
        const struct operand x = in[0];                                                            \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            UNROLLED                                                                               \
            for (int64_t i = 0; i < BLOCK; i += LANES(i32)) {                                      \
                union halves whole = {load_##T##_i32(BLOCK_OF(T, x, at) + i)};                     \
                put_f64((f64 *)out + at + i, WIDE(cvtepi32_pd)(whole.halves[0]));                  \
                put_f64((f64 *)out + at + i + LANES(f64), WIDE(cvtepi32_pd)(whole.halves[1]));     \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
    static void convert_f64_##T##_loop(void *out, const struct operand *in, int64_t count)         \
    {                                                                                              \
        const struct operand x = in[0];                                                            \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            i32s block[BLOCK_VECTORS(i32)];                                                        \
            UNROLLED                                                                               \
            for (int64_t i = 0; i < BLOCK_VECTORS(i32); i++) {                                     \
                const f64 *from = BLOCK_OF(f64, x, at) + i * LANES(i32);                           \
                block[i] = joined(rounded(from, most), rounded(from + LANES(f64), most));          \
            }                                                                                      \
            store_i32_##T((T *)out + at, block);                                                   \
        }                                                                                          \
    }

union halves {
    i32s whole;
    half_bits halves[2];
};

INLINE i32s joined(half_bits low, half_bits high)
{
#ifdef __AVX512BW__
    return (i32s)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
#else
    return (i32s)_mm256_set_m128i(high, low);
#endif
}

/* All below the range of i32 converts to its least. */
INLINE half_bits rounded(const f64 *from, f64 most)
{
    f64s x = load_f64_f64(from);
    return WIDE(cvtpd_epi32)(WIDE(min_pd)((f64s)((i64s)x & (x == x)), all_f64(most)));
}

#define SMALL_INTEGERS(F) F(u8, UINT8_MAX) F(u16, UINT16_MAX) F(i16, INT16_MAX)
SMALL_INTEGERS(DEFINE_WITH_F64)

#define ENTER_WITH_F64(T, most) ENTER(T, _, f64) ENTER(f64, _, T)
#define ENTER(FROM, THROUGH, TO)                                                                   \
    loops->converts[SCALAR_##FROM][SCALAR_##TO] = convert_##FROM##_##TO##_loop;

void VARIANT(override_converts)(struct loops *loops)
{
    CONVERSIONS(ENTER)
    SMALL_INTEGERS(ENTER_WITH_F64)
    /* To widen without loss is also to wrap. */
    loops->wraps[SCALAR_u8][SCALAR_u16] = loops->wraps[SCALAR_u8][SCALAR_i16] = convert_u8_i16_loop;
    loops->wraps[SCALAR_u8][SCALAR_u32] = loops->wraps[SCALAR_u8][SCALAR_i32] = convert_u8_i32_loop;
    loops->wraps[SCALAR_u16][SCALAR_u32] = loops->wraps[SCALAR_u16][SCALAR_i32] =
        convert_u16_i32_loop;
    loops->wraps[SCALAR_i16][SCALAR_u32] = loops->wraps[SCALAR_i16][SCALAR_i32] =
        convert_i16_i32_loop;
}
