/* The sums that convert their sources or their result within the loop, as F(..., sources, sum,
 * result). Any other pair of types takes a conversion of its own. */
#ifndef WEFT_CPU_LOOPS_TAPS_H
#define WEFT_CPU_LOOPS_TAPS_H

#include "cpu/loops/variant.h"

/* Into the sum, through it, and out of it again. */
#define AROUND(F, NARROW, SUM, ...)                                                                \
    F(__VA_ARGS__, NARROW, SUM, SUM)                                                               \
    F(__VA_ARGS__, NARROW, SUM, NARROW) F(__VA_ARGS__, SUM, SUM, NARROW)

#define MIXED_INTEGER_SUMS(F, ...)                                                                 \
    AROUND(F, u8, u16, __VA_ARGS__)                                                                \
    AROUND(F, u8, i16, __VA_ARGS__)                                                                \
    AROUND(F, u8, i32, __VA_ARGS__)                                                                \
    AROUND(F, u16, i32, __VA_ARGS__) AROUND(F, i16, i32, __VA_ARGS__)

#define MIXED_FLOAT_SUMS(F, ...)                                                                   \
    AROUND(F, u8, f32, __VA_ARGS__)                                                                \
    AROUND(F, u16, f32, __VA_ARGS__) AROUND(F, i16, f32, __VA_ARGS__)

#endif
