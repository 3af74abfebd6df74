/* The primitives on f32 and f64. */
#ifndef WEFT_MATH_FLOATS_H
#define WEFT_MATH_FLOATS_H

#include "math/prelude.h"

#ifdef __CUDA_ARCH__
#define LIBM(name) name
#else
#define LIBM(name) __builtin_##name
#endif

/* U holds T's bits, and `f` ends the names of T's functions in libm. */
#define DEFINE_FLOAT(T, U, f)                                                                      \
    union T##_pattern {                                                                            \
        T number;                                                                                  \
        U bits;                                                                                    \
    };                                                                                             \
    MATH U T##_bits(T x)                                                                           \
    {                                                                                              \
        union T##_pattern pattern;                                                                 \
        pattern.number = x;                                                                        \
        return pattern.bits;                                                                       \
    }                                                                                              \
    MATH T T##_from_bits(U x)                                                                      \
    {                                                                                              \
        union T##_pattern pattern;                                                                 \
        pattern.bits = x;                                                                          \
        return pattern.number;                                                                     \
    }                                                                                              \
    MATH U reinterpret_##T(T x)                                                                    \
    {                                                                                              \
        return T##_bits(x);                                                                        \
    }                                                                                              \
    MATH T reinterpret_##U(U x)                                                                    \
    {                                                                                              \
        return T##_from_bits(x);                                                                   \
    }                                                                                              \
    MATH T add_##T(T a, T b)                                                                       \
    {                                                                                              \
        return a + b;                                                                              \
    }                                                                                              \
    MATH T subtract_##T(T a, T b)                                                                  \
    {                                                                                              \
        return a - b;                                                                              \
    }                                                                                              \
    MATH T multiply_##T(T a, T b)                                                                  \
    {                                                                                              \
        return a * b;                                                                              \
    }                                                                                              \
    MATH T multiply_add_##T(T a, T b, T c)                                                         \
    {                                                                                              \
        return LIBM(fma##f)(a, b, c);                                                              \
    }                                                                                              \
    MATH T divide_##T(T a, T b)                                                                    \
    {                                                                                              \
        return a / b;                                                                              \
    }                                                                                              \
    MATH T remainder_##T(T a, T b)                                                                 \
    {                                                                                              \
        return LIBM(fmod##f)(a, b);                                                                \
    }                                                                                              \
    MATH T absolute_##T(T a)                                                                       \
    {                                                                                              \
        return LIBM(fabs##f)(a);                                                                   \
    }                                                                                              \
    MATH T absdiff_##T(T a, T b)                                                                   \
    {                                                                                              \
        return absolute_##T(a - b);                                                                \
    }                                                                                              \
    MATH T square_root_##T(T a)                                                                    \
    {                                                                                              \
        return LIBM(sqrt##f)(a);                                                                   \
    }                                                                                              \
    MATH T round_even_##T(T a)                                                                     \
    {                                                                                              \
        return LIBM(rint##f)(a);                                                                   \
    }                                                                                              \
    MATH T round_to_zero_##T(T a)                                                                  \
    {                                                                                              \
        return LIBM(trunc##f)(a);                                                                  \
    }                                                                                              \
    MATH T round_down_##T(T a)                                                                     \
    {                                                                                              \
        return LIBM(floor##f)(a);                                                                  \
    }                                                                                              \
    MATH T round_up_##T(T a)                                                                       \
    {                                                                                              \
        return LIBM(ceil##f)(a);                                                                   \
    }                                                                                              \
    MATH T round_away_##T(T a)                                                                     \
    {                                                                                              \
        T whole = round_to_zero_##T(a);                                                            \
        return absolute_##T(a - whole) >= (T)0.5 ? whole + LIBM(copysign##f)((T)1, a) : whole;     \
    }
DEFINE_FLOAT(f32, u32, f)
DEFINE_FLOAT(f64, u64, )

/* The two orders of comparison differ only for zeros and NaN, whose bits then win in the union. */
#define DEFINE_EXTREMES(T)                                                                         \
    MATH T minimum_##T(T a, T b)                                                                   \
    {                                                                                              \
        return T##_from_bits(T##_bits(a < b ? a : b) | T##_bits(b < a ? b : a));                   \
    }                                                                                              \
    MATH T maximum_##T(T a, T b)                                                                   \
    {                                                                                              \
        return -minimum_##T(-a, -b);                                                               \
    }
DEFINE_EXTREMES(f64)

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
MATH f32 minimum_f32(f32 a, f32 b)
{
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}

MATH f32 maximum_f32(f32 a, f32 b)
{
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}
#else
DEFINE_EXTREMES(f32)
#endif

#endif
