/* Correctly rounded f32 quotients and roots of all a lane's points at once. The compiler's own
 * sequences, which these follow, branch at every point and take their slow path for each zero. */
#pragma once

#include "cuda/kernels/hardware.cuh"

#ifdef __CUDA_ARCH__

DEVICE f32 rough_reciprocal(f32 x)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

DEVICE f32 rough_reciprocal_root(f32 x)
{
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

#else

DEVICE f32 rough_reciprocal(f32 x)
{
    return 1 / x;
}

DEVICE f32 rough_reciprocal_root(f32 x)
{
    return (f32)(1 / square_root_f64(x));
}

#endif

/* Between these, no step of a refinement overflows or loses bits to underflow. */
constexpr f32 LEAST_MODERATE = 0x1p-60F, MOST_MODERATE = 0x1p60F;

/* With SHIFT 1 the sign is ignored; with 0, no negative number passes. */
template <int SHIFT, int V>
DEVICE bool are_moderate_or_zero(const f32 (&values)[V])
{
    u32 below_least = ~0U, greatest = 0;
#pragma unroll
    for (f32 value : values) {
        below_least = least(below_least, (f32_bits(value) << SHIFT) - 1);
        greatest = most(greatest, f32_bits(value) << SHIFT);
    }
    return below_least >= f32_bits(LEAST_MODERATE) << SHIFT && greatest <= f32_bits(MOST_MODERATE)
                                                                               << SHIFT;
}

static __device__ __noinline__ f32 divide_slowly(f32 a, f32 b)
{
    return divide_f32(a, b);
}

static __device__ __noinline__ f32 square_root_slowly(f32 a)
{
    return square_root_f32(a);
}

template <int V>
DEVICE void divide_points(f32 (&quotients)[V], const f32 (&a)[V], const f32 (&b)[V])
{
    bool moderate = are_moderate_or_zero<1>(a);
#pragma unroll
    for (f32 divisor : b)
        moderate &=
            (absolute_f32(divisor) >= LEAST_MODERATE) & (absolute_f32(divisor) <= MOST_MODERATE);
    if (__builtin_expect(!moderate, 0)) {
#pragma unroll
        for (int i = 0; i < V; i++)
            quotients[i] = divide_slowly(a[i], b[i]);
        return;
    }
#pragma unroll
    for (int i = 0; i < V; i++) {
        f32 rough = rough_reciprocal(b[i]);
        f32 reciprocal = multiply_add_f32(rough, multiply_add_f32(-b[i], rough, 1), rough);
        f32 first = a[i] * reciprocal;
        f32 refined = multiply_add_f32(multiply_add_f32(-b[i], first, a[i]), reciprocal, first);
        /* Refining loses the sign of a zero. */
        quotients[i] = f32_from_bits(f32_bits(refined) | (f32_bits(first) & 0x80000000));
    }
}

template <int V>
DEVICE void square_root_points(f32 (&roots)[V], const f32 (&a)[V])
{
    if (__builtin_expect(!are_moderate_or_zero<0>(a), 0)) {
#pragma unroll
        for (int i = 0; i < V; i++)
            roots[i] = square_root_slowly(a[i]);
        return;
    }
#pragma unroll
    for (int i = 0; i < V; i++) {
        f32 reciprocal = rough_reciprocal_root(maximum_f32(a[i], LEAST_MODERATE));
        f32 first = a[i] * reciprocal;
        roots[i] =
            multiply_add_f32(multiply_add_f32(-first, first, a[i]), reciprocal * 0.5F, first);
    }
}
