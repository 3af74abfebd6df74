/* Every basic primitive and conversion of math/primitives.h, for the C compiler and for NVRTC.
 *
 * Each gives the same bits on both devices, NaNs aside. The portable forms have no branches, so
 * that loops over them vectorise; under __CUDA_ARCH__ some are single instructions instead. */
#ifndef WEFT_MATH_ARITHMETIC_H
#define WEFT_MATH_ARITHMETIC_H

#include "math/convert.h"
#include "math/exact.h"
#include "math/floats.h"
#include "math/integers.h"
#include "math/primitives.h"

#define DEFINE_COMPARISONS(unused, T)                                                              \
    MATH u8 less_##T(T a, T b)                                                                     \
    {                                                                                              \
        return a < b;                                                                              \
    }                                                                                              \
    MATH u8 less_equal_##T(T a, T b)                                                               \
    {                                                                                              \
        return a <= b;                                                                             \
    }                                                                                              \
    MATH u8 equal_##T(T a, T b)                                                                    \
    {                                                                                              \
        return a == b;                                                                             \
    }                                                                                              \
    MATH u8 not_equal_##T(T a, T b)                                                                \
    {                                                                                              \
        return a != b;                                                                             \
    }
FOR_NUMBERS(DEFINE_COMPARISONS, _)

#define DEFINE_SELECT(unused, T)                                                                   \
    MATH T select_##T(u8 condition, T a, T b)                                                      \
    {                                                                                              \
        return condition ? a : b;                                                                  \
    }
FOR_SCALARS(DEFINE_SELECT, _)

#endif
