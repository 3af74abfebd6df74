/* Takes whole quarters of a turn out of an angle of any size, by the method of Payne and Hanek. */
#ifndef WEFT_MATH_FAR_ANGLES_H
#define WEFT_MATH_FAR_ANGLES_H

#include "math/exact.h"
#include "math/floats.h"

#ifdef __CUDACC_RTC__
#define RARE static __device__ __noinline__
#else
#define RARE static __attribute__((noinline, unused))
#endif

struct far_angle {
    f64 rest;
    u32 quarters;
};

/* 64 binary digits of 2 / pi, the first of which is worth 2^(63 - first). */
RARE u64 quarters_in_radian(u32 first)
{
    static const u64 digits[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
        0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
        0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
        0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
        0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    return digits[first / 64] << first % 64 | digits[first / 64 + 1] >> 1 >> (63 - first % 64);
}

/* For a finite x of 1 or more. Digits of 2 / pi before those taken add only whole turns. */
RARE struct far_angle far_angle_of(f64 x)
{
    u64 digits = (f64_bits(x) & ~0ULL >> 12) | 1ULL << 52;
    u32 first = (u32)(f64_bits(x) >> 52) - 1075 + 62;
    struct exact_number middle = exact_product(digits, quarters_in_radian(first + 64), false);
    u64 low = middle.low + exact_product(digits, quarters_in_radian(first + 128), false).high;
    u64 high = digits * quarters_in_radian(first) + middle.high + (low < middle.low);
    f64 fraction = multiply_add_f64((f64)(low << 2), 0x1p-64, (f64)(i64)(high << 2 | low >> 62));
    struct far_angle angle = {fraction * (0x1p-64 * 1.5707963267948966),
                              (u32)((high + (1ULL << 61)) >> 62)};
    return angle;
}

#endif
