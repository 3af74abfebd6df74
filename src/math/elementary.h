/* The primitives that ELEMENTARY_FUNCTIONS lists, for the C compiler and for NVRTC.
 *
 * They are made of correctly rounded operations alone, so they give the same bits on every device
 * and instruction set, which no two libraries do. They choose between values and never branch, so
 * loops over them vectorise; the exceptions are an angle that is_far and the power of an integer.
 */
#ifndef WEFT_MATH_ELEMENTARY_H
#define WEFT_MATH_ELEMENTARY_H

#include "math/far_angles.h"
#include "math/series.h"

/* The .inc files are written once for a type REAL, whose bits a WORD holds. */
#define NAME_WITH(name, type) name##_##type
#define NAME_FOR(name, type) NAME_WITH(name, type)
#define OF(name) NAME_FOR(name, REAL)
#define EITHER(for_f32, for_f64) (sizeof(REAL) == 4 ? (for_f32) : (for_f64))

#define FMA OF(multiply_add)
#define ABS OF(absolute)
#define BITS OF(reinterpret)
#define FROM_BITS NAME_FOR(reinterpret, WORD)

#define FRACTION_BITS EITHER(23, 52)
#define EXPONENT_BIAS EITHER(127, 1023)
#define SIGN_BIT ((WORD)1 << EITHER(31, 63))
#define ENDLESS FROM_BITS((WORD)(2 * EXPONENT_BIAS + 1) << FRACTION_BITS)
#define UNDEFINED FROM_BITS(SIGN_BIT - 1)
/* Adding this leaves a small number, rounded, in the low bits. */
#define ROUNDER ((REAL)EITHER(0x1.8p23, 0x1.8p52))
#define LOG_2 ((REAL)0.6931471805599453)
#define LOG_2_REST ((REAL)EITHER(-1.9046542121259336e-9, 2.3190468138462996e-17))

#define REAL f32
#define WORD u32
#include "math/exponential.inc"
#include "math/trigonometric.inc"
#undef REAL
#undef WORD

#define REAL f64
#define WORD u64
#include "math/exponential.inc"
#include "math/trigonometric.inc"
#undef REAL
#undef WORD

MATH u64 power_u64(u64 x, u64 exponent)
{
    u64 product = 1;
    for (; exponent; exponent >>= 1, x *= x)
        product *= exponent & 1 ? x : 1;
    return product;
}

#endif
