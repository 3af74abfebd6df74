/* convert_FROM_TO for every pair of scalars, and wrap_FROM_TO for every pair of integers.
 * truncate_FROM_TO, from a float to an integer, is a conversion after round_to_zero. */
#ifndef WEFT_MATH_CONVERT_H
#define WEFT_MATH_CONVERT_H

#include "math/halves.h"
#include "math/primitives.h"

#define DEFINE_CAST(FROM, TO)                                                                      \
    MATH TO convert_##FROM##_##TO(FROM x)                                                          \
    {                                                                                              \
        return (TO)x;                                                                              \
    }

#define DEFINE_BETWEEN_INTEGERS(FROM, TO)                                                          \
    MATH TO wrap_##FROM##_##TO(FROM x)                                                             \
    {                                                                                              \
        return (TO)x;                                                                              \
    }                                                                                              \
    MATH TO convert_##FROM##_##TO(FROM x)                                                          \
    {                                                                                              \
        FROM least = (FROM)maximum_i64((i64)INTEGER_MIN(FROM), (i64)INTEGER_MIN(TO));              \
        FROM most = (FROM)minimum_u64((u64)INTEGER_MAX(FROM), (u64)INTEGER_MAX(TO));               \
        return (TO)minimum_##FROM(maximum_##FROM(x, least), most);                                 \
    }

#define DEFINE_TO_HALVES(FROM, to_f32)                                                             \
    MATH f16 convert_##FROM##_f16(FROM x)                                                          \
    {                                                                                              \
        return convert_f32_f16(to_f32(x));                                                         \
    }                                                                                              \
    MATH bf16 convert_##FROM##_bf16(FROM x)                                                        \
    {                                                                                              \
        return convert_f32_bf16(to_f32(x));                                                        \
    }

/* A GPU converts whole words four times as fast as the narrow types that its compiler would see. */
#ifdef __CUDA_ARCH__
#define DEFINE_TO_F32(FROM)                                                                        \
    MATH f32 convert_##FROM##_f32(FROM x)                                                          \
    {                                                                                              \
        f32 result = (f32)x;                                                                       \
        if (sizeof(FROM) < 4)                                                                      \
            asm("cvt.rn.f32.s32 %0, %1;" : "=f"(result) : "r"((i32)x));                            \
        return result;                                                                             \
    }
#else
#define DEFINE_TO_F32(FROM) DEFINE_CAST(FROM, f32)
#endif

#define DEFINE_FROM_INTEGER(FROM, to_f32)                                                          \
    FOR_INTEGERS(DEFINE_BETWEEN_INTEGERS, FROM)                                                    \
    DEFINE_TO_F32(FROM)                                                                            \
    DEFINE_CAST(FROM, f64)                                                                         \
    DEFINE_TO_HALVES(FROM, to_f32)

DEFINE_FROM_INTEGER(u8, convert_u8_f32)
DEFINE_FROM_INTEGER(i8, convert_i8_f32)
DEFINE_FROM_INTEGER(u16, convert_u16_f32)
DEFINE_FROM_INTEGER(i16, convert_i16_f32)
DEFINE_FROM_INTEGER(u32, odd_f32_from_f64)
DEFINE_FROM_INTEGER(i32, odd_f32_from_f64)
DEFINE_FROM_INTEGER(u64, odd_f32_from_u64)
DEFINE_FROM_INTEGER(i64, odd_f32_from_i64)

FOR_FLOATS(DEFINE_CAST, f32)
FOR_FLOATS(DEFINE_CAST, f64)
DEFINE_TO_HALVES(f64, odd_f32_from_f64)

#ifdef __CUDA_ARCH__

/* The instruction saturates, but takes NaN to 0 only where both types have 32 bits or fewer. */
#define DEFINE_CVT_AS(verb, rounding, FROM, in, TO, name, REGISTER, out)                           \
    MATH TO verb##_##FROM##_##TO(FROM x)                                                           \
    {                                                                                              \
        REGISTER result;                                                                           \
        asm("cvt." rounding "." name "." #FROM " %0, %1;" : out(result) : in(x));                  \
        return (sizeof(FROM) == 8 || sizeof(TO) == 8) && x != x ? (TO)0 : (TO)result;              \
    }

#define DEFINE_CVT(...)                                                                            \
    DEFINE_CVT_AS(convert, "rni", __VA_ARGS__) DEFINE_CVT_AS(truncate, "rzi", __VA_ARGS__)

#define DEFINE_TO_INTEGERS(FROM, in)                                                               \
    DEFINE_CVT(FROM, in, u8, "u8", u32, "=r")                                                      \
    DEFINE_CVT(FROM, in, i8, "s8", i32, "=r")                                                      \
    DEFINE_CVT(FROM, in, u16, "u16", u32, "=r")                                                    \
    DEFINE_CVT(FROM, in, i16, "s16", i32, "=r")                                                    \
    DEFINE_CVT(FROM, in, u32, "u32", u32, "=r")                                                    \
    DEFINE_CVT(FROM, in, i32, "s32", i32, "=r")                                                    \
    DEFINE_CVT(FROM, in, u64, "u64", u64, "=l")                                                    \
    DEFINE_CVT(FROM, in, i64, "s64", i64, "=l")

DEFINE_TO_INTEGERS(f32, "f")
DEFINE_TO_INTEGERS(f64, "d")

#else

/* Adding this leaves a small number, rounded, in the low bits. */
#define ROUNDING_BIAS_f32 12582912.0F
#define ROUNDING_BIAS_f64 6755399441055744.0

/* Where FROM lacks the digits for TO's maximum, `most` is the power of two above it. */
#define DEFINE_TO_INTEGER(FROM, TO)                                                                \
    MATH TO convert_##FROM##_##TO(FROM x)                                                          \
    {                                                                                              \
        FROM least = (FROM)INTEGER_MIN(TO);                                                        \
        FROM most = (FROM)INTEGER_MAX(TO);                                                         \
        x = INTEGER_SIGNED(TO) && x != x ? 0 : x;                                                  \
        x = x > least ? x : least;                                                                 \
        if (sizeof(TO) < sizeof(FROM))                                                             \
            return (TO)FROM##_bits((x < most ? x : most) + ROUNDING_BIAS_##FROM);                  \
        TO below = (TO)round_even_##FROM(x < most ? x : 0);                                        \
        return x < most ? below : INTEGER_MAX(TO);                                                 \
    }                                                                                              \
    MATH TO truncate_##FROM##_##TO(FROM x)                                                         \
    {                                                                                              \
        return convert_##FROM##_##TO(round_to_zero_##FROM(x));                                     \
    }

FOR_INTEGERS(DEFINE_TO_INTEGER, f32)
FOR_INTEGERS(DEFINE_TO_INTEGER, f64)

#endif

#define DEFINE_THROUGH_F32(FROM, TO)                                                               \
    MATH TO convert_##FROM##_##TO(FROM x)                                                          \
    {                                                                                              \
        return convert_f32_##TO(convert_##FROM##_f32(x));                                          \
    }

#define DEFINE_FROM_HALF(FROM, OTHER_HALF)                                                         \
    DEFINE_CAST(FROM, FROM)                                                                        \
    FOR_INTEGERS(DEFINE_THROUGH_F32, FROM)                                                         \
    DEFINE_THROUGH_F32(FROM, f64)                                                                  \
    DEFINE_THROUGH_F32(FROM, OTHER_HALF)

DEFINE_FROM_HALF(f16, bf16)
DEFINE_FROM_HALF(bf16, f16)

#endif
