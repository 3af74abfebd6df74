#ifndef WEFT_BASE_SIZES_H
#define WEFT_BASE_SIZES_H

#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* For a count of 0 or more and a positive unit. */
static inline int64_t divide_up(int64_t count, int64_t unit)
{
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every caller has a positive unit
    return count / unit + (count % unit != 0);
}

static inline int64_t round_up(int64_t count, int64_t unit)
{
    return divide_up(count, unit) * unit;
}

#endif
