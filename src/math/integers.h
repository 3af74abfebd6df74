/* The primitives on integers. */
#ifndef WEFT_MATH_INTEGERS_H
#define WEFT_MATH_INTEGERS_H

#include "math/floats.h"

#define INTEGER_BITS(T) ((int)(8 * sizeof(T)))
#define INTEGER_SIGNED(T) ((T) - 1 < (T)1)
#define INTEGER_MAX(T) ((T)(~0ULL >> (64 - INTEGER_BITS(T) + INTEGER_SIGNED(T))))
#define INTEGER_MIN(T) ((T)~INTEGER_MAX(T))

/* A GPU keeps a narrow integer in 32 bits, where nothing overflows. A CPU's lanes have no room. */
#ifndef REGISTER_BYTES
#ifdef __CUDA_ARCH__
#define REGISTER_BYTES 4
#else
#define REGISTER_BYTES 1
#endif
#endif
#define INTEGER_HAS_ROOM(T) (sizeof(T) < REGISTER_BYTES)

/* U is T without a sign, and W is U made at least as wide as an int, so that it wraps. */
#define DEFINE_WRAPPING(T, U, W)                                                                   \
    MATH T add_##T(T a, T b)                                                                       \
    {                                                                                              \
        return (T)((W)a + (W)b);                                                                   \
    }                                                                                              \
    MATH T subtract_##T(T a, T b)                                                                  \
    {                                                                                              \
        return (T)((W)a - (W)b);                                                                   \
    }                                                                                              \
    MATH T multiply_##T(T a, T b)                                                                  \
    {                                                                                              \
        return (T)((W)a * (W)b);                                                                   \
    }                                                                                              \
    MATH T multiply_add_##T(T a, T b, T c)                                                         \
    {                                                                                              \
        return (T)((W)a * (W)b + (W)c);                                                            \
    }                                                                                              \
    MATH T minimum_##T(T a, T b)                                                                   \
    {                                                                                              \
        return a < b ? a : b;                                                                      \
    }                                                                                              \
    MATH T maximum_##T(T a, T b)                                                                   \
    {                                                                                              \
        return a > b ? a : b;                                                                      \
    }                                                                                              \
    MATH T bit_and_##T(T a, T b)                                                                   \
    {                                                                                              \
        return (T)(a & b);                                                                         \
    }                                                                                              \
    MATH T bit_xor_##T(T a, T b)                                                                   \
    {                                                                                              \
        return (T)(a ^ b);                                                                         \
    }                                                                                              \
    MATH T bit_or_##T(T a, T b)                                                                    \
    {                                                                                              \
        return (T)(a | b);                                                                         \
    }

/* Without room, the second operand is clamped to what the first can take. */
#define DEFINE_SATURATING(T, U, W)                                                                 \
    MATH T narrowed_##T(i32 x)                                                                     \
    {                                                                                              \
        x = x > (i32)INTEGER_MIN(T) ? x : (i32)INTEGER_MIN(T);                                     \
        return (T)(x < (i32)INTEGER_MAX(T) ? x : (i32)INTEGER_MAX(T));                             \
    }                                                                                              \
    MATH T add_saturate_##T(T a, T b)                                                              \
    {                                                                                              \
        if (INTEGER_HAS_ROOM(T))                                                                   \
            return narrowed_##T((i32)a + (i32)b);                                                  \
        T least = subtract_##T(INTEGER_MIN(T), minimum_##T(a, 0));                                 \
        T most = subtract_##T(INTEGER_MAX(T), maximum_##T(a, 0));                                  \
        return add_##T(a, minimum_##T(maximum_##T(b, least), most));                               \
    }                                                                                              \
    MATH T subtract_saturate_##T(T a, T b)                                                         \
    {                                                                                              \
        if (INTEGER_HAS_ROOM(T))                                                                   \
            return narrowed_##T((i32)a - (i32)b);                                                  \
        if (!INTEGER_SIGNED(T))                                                                    \
            return subtract_##T(maximum_##T(a, b), b);                                             \
        T least = subtract_##T(maximum_##T(a, (T) - 1), INTEGER_MAX(T));                           \
        T most = subtract_##T(minimum_##T(a, (T) - 1), INTEGER_MIN(T));                            \
        return subtract_##T(a, minimum_##T(maximum_##T(b, least), most));                          \
    }                                                                                              \
    MATH T absdiff_##T(T a, T b)                                                                   \
    {                                                                                              \
        if (INTEGER_HAS_ROOM(T)) {                                                                 \
            i32 difference = (i32)a - (i32)b;                                                      \
            difference = difference < 0 ? -difference : difference;                                \
            return (T)(difference < (i32)INTEGER_MAX(T) ? difference : (i32)INTEGER_MAX(T));       \
        }                                                                                          \
        U distance = (U)subtract_##T(maximum_##T(a, b), minimum_##T(a, b));                        \
        return (T)minimum_##U(distance, (U)INTEGER_MAX(T));                                        \
    }                                                                                              \
    MATH T absolute_##T(T a)                                                                       \
    {                                                                                              \
        return absdiff_##T(a, 0);                                                                  \
    }

/* The low 16 bits of x / 2^count, for a narrow x and a count up to 22. Floats near the bias are
 * whole numbers that count up with their bits, so one multiply-add does the rounding. */
MATH u16 narrow_shift_even(i32 x, u32 count)
{
    const f32 bias = 12582912.0F;
    f32 factor = f32_from_bits(f32_bits(1) - (count << 23));
    f32 biased = f32_from_bits(f32_bits(bias) + (u32)x);
    u32 bits = f32_bits(multiply_add_f32(biased, factor, bias - bias * factor));
    u16 low = (u16)bits;
#ifdef __CUDA_ARCH__
    /* With the cast in view, the compiler makes a clamp that follows into four instructions. */
    asm("cvt.u16.u32 %0, %1;" : "=h"(low) : "r"(bits));
#endif
    return low;
}

/* A count is read as unsigned, and may be the type's width or more. */
#define DEFINE_SHIFTS(T, U, W)                                                                     \
    MATH T shift_left_##T(T a, T count)                                                            \
    {                                                                                              \
        T shifted = (T)((W)a << ((U)count & (INTEGER_BITS(T) - 1)));                               \
        return (U)count < INTEGER_BITS(T) ? shifted : (T)0;                                        \
    }                                                                                              \
    MATH T shift_right_##T(T a, T count)                                                           \
    {                                                                                              \
        T shifted = (T)(a >> minimum_##U((U)count, INTEGER_BITS(T) - 1));                          \
        return INTEGER_SIGNED(T) || (U)count < INTEGER_BITS(T) ? shifted : (T)0;                   \
    }                                                                                              \
    MATH T shift_right_even_##T(T a, T count)                                                      \
    {                                                                                              \
        if (INTEGER_HAS_ROOM(T))                                                                   \
            return (T)narrow_shift_even((i32)a, minimum_##U((U)count, 20));                        \
        /* A GPU multiplies in a unit of its own, where a CPU's vectors would rather shift. */     \
        U rise = (U)(INTEGER_BITS(T) - minimum_##U((U)count, INTEGER_BITS(T)));                    \
        rise = INTEGER_SIGNED(T) || (U)count <= INTEGER_BITS(T) ? rise : (U)INTEGER_BITS(T);       \
        U fraction = REGISTER_BYTES > 1 ? multiply_##U((U)a, shift_left_##U(1, rise))              \
                                        : shift_left_##U((U)a, rise);                              \
        T whole = shift_right_##T(a, count);                                                       \
        return add_##T(whole, (U)(fraction | (whole & 1)) > (U)((W)1 << (INTEGER_BITS(T) - 1)));   \
    }

/* A CPU's vectors divide only floats, whose quotient truncates to the right integer if they have
 * more digits than T. The divisors 0 and -1 would trap. */
#define DEFINE_DIVISION(T)                                                                         \
    MATH T quotient_##T(T a, T b)                                                                  \
    {                                                                                              \
        bool negates = INTEGER_SIGNED(T) && b == (T) - 1;                                          \
        T divisor = negates || !b ? (T)1 : b;                                                      \
        T whole = REGISTER_BYTES > 1 || sizeof(T) == 8 ? (T)(a / divisor)                          \
                  : sizeof(T) == 4                     ? (T)((f64)a / (f64)divisor)                \
                                                       : (T)(i32)((f32)a / (f32)divisor);          \
        return negates || !b ? multiply_##T(a, b) : whole;                                         \
    }                                                                                              \
    MATH T remainder_##T(T a, T b)                                                                 \
    {                                                                                              \
        T rest = subtract_##T(a, multiply_##T(quotient_##T(a, b), b));                             \
        return b ? rest : (T)0;                                                                    \
    }

#define DEFINE_INTEGER(T, U, W)                                                                    \
    DEFINE_WRAPPING(T, U, W) DEFINE_SATURATING(T, U, W) DEFINE_SHIFTS(T, U, W) DEFINE_DIVISION(T)

DEFINE_INTEGER(u8, u8, u32)
DEFINE_INTEGER(i8, u8, u32)
DEFINE_INTEGER(u16, u16, u32)
DEFINE_INTEGER(i16, u16, u32)
DEFINE_INTEGER(u32, u32, u32)
DEFINE_INTEGER(i32, u32, u32)
DEFINE_INTEGER(u64, u64, u64)
DEFINE_INTEGER(i64, u64, u64)

#endif
