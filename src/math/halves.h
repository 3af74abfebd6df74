/* Between f32 and the 16-bit float formats. */
#ifndef WEFT_MATH_HALVES_H
#define WEFT_MATH_HALVES_H

#include "math/floats.h"
#include "math/integers.h"

MATH f32 convert_f16_f32(f16 x)
{
#ifdef __CUDA_ARCH__
    f32 result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(x));
    return result;
#else
    i32 magnitude = x & 0x7fff;
    i32 rebias = magnitude >= 0x7c00 ? 255 - 31 : 127 - 15;
    u32 normal = (u32)((magnitude << 13) + (rebias << 23));
    u32 subnormal = f32_bits((f32)magnitude * (1.0F / (1 << 24)));
    return f32_from_bits((magnitude < 0x400 ? subnormal : normal) | (u32)(x & 0x8000) << 16);
#endif
}

MATH f16 convert_f32_f16(f32 x)
{
#ifdef __CUDA_ARCH__
    f16 result;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(x));
    return result;
#else
    i32 magnitude = (i32)(f32_bits(x) & 0x7fffffff);
    i32 normal = (magnitude - ((127 - 15) << 23) + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    /* The last place of 0.5 is worth the smallest f16, so the addition does the rounding. */
    i32 subnormal = (i32)(f32_bits(absolute_f32(x) + 0.5F) - f32_bits(0.5F));
    i32 bits = magnitude < (127 - 14) << 23 ? subnormal : minimum_i32(normal, 0x7c00);
    bits = magnitude > 0x7f800000 ? 0x7e00 : bits;
    return (f16)((u32)bits | ((f32_bits(x) >> 16) & 0x8000));
#endif
}

MATH f32 convert_bf16_f32(bf16 x)
{
    return f32_from_bits((u32)x << 16);
}

MATH bf16 convert_f32_bf16(f32 x)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    bf16 result;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(x));
    return result;
#else
    u32 bits = f32_bits(x);
    return (bf16)(x != x ? 0x7fff : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
#endif
}

/* A wide number reaches 16 bits by way of these. They give the odd neighbour of what they cannot
 * hold, which is never a tie for the narrower format, so the whole way rounds once. */
MATH f32 odd_f32_from_f64(f64 x)
{
    f32 nearest = (f32)x;
    u32 inward = f32_bits(nearest) - (u32)(absolute_f64(nearest) > absolute_f64(x));
    return f32_from_bits(inward | (u32)((f64)nearest != x));
}

MATH u64 odd_top_53_bits(u64 x)
{
    return (x | ((x & 0x7ff) + 0x7ff)) & ~(u64)0x7ff;
}

MATH f32 odd_f32_from_u64(u64 x)
{
    return odd_f32_from_f64((f64)(x >> 53 ? odd_top_53_bits(x) : x));
}

MATH f32 odd_f32_from_i64(i64 x)
{
    return x < 0 ? -odd_f32_from_u64(0 - (u64)x) : odd_f32_from_u64((u64)x);
}

#endif
