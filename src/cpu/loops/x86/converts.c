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
    BOTH_WAYS(F, i8, f32)                                                                          \
    BOTH_WAYS(F, u16, f32)                                                                         \
    BOTH_WAYS(F, i16, f32)                                                                         \
    BOTH_WAYS(F, f16, f32)                                                                         \
    BOTH_WAYS(F, u8, u16)                                                                          \
    BOTH_WAYS(F, u8, f64)                                                                          \
    BOTH_WAYS(F, u16, f64)                                                                         \
    BOTH_WAYS(F, i16, f64)                                                                         \
    BOTH_WAYS(F, f32, f64)                                                                         \
    F(u8, f32, f16)                                                                                \
    F(u16, f32, f16) F(i16, f32, f16) F(f16, f32, u8) F(f16, f32, u16) F(f16, f32, i16)

CONVERSIONS(DEFINE)

#define ENTER(FROM, THROUGH, TO)                                                                   \
    loops->converts[SCALAR_##FROM][SCALAR_##TO] = convert_##FROM##_##TO##_loop;

void VARIANT(override_converts)(struct loops *loops)
{
    CONVERSIONS(ENTER)
    /* To widen without loss is also to wrap. */
    loops->wraps[SCALAR_u8][SCALAR_u16] = loops->wraps[SCALAR_u8][SCALAR_i16] = convert_u8_i16_loop;
    loops->wraps[SCALAR_u8][SCALAR_u32] = loops->wraps[SCALAR_u8][SCALAR_i32] = convert_u8_i32_loop;
    loops->wraps[SCALAR_u16][SCALAR_u32] = loops->wraps[SCALAR_u16][SCALAR_i32] =
        convert_u16_i32_loop;
    loops->wraps[SCALAR_i16][SCALAR_u32] = loops->wraps[SCALAR_i16][SCALAR_i32] =
        convert_i16_i32_loop;
}
