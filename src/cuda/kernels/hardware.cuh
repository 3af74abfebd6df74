/* The thread's place, and what the lanes of a warp do together. */
#pragma once

#include "math/arithmetic.h"

#define DEVICE static __device__ __forceinline__

constexpr int LANES = 32;
constexpr u32 ALL_LANES = 0xffffffff;

/* From sm_90 on, a kernel is launched while the one before it still runs, so that starting costs
 * no time. It must call this before it touches memory. */
DEVICE void await_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* Hides where an integer came from, at no cost. The compiler then keeps it, where it would work it
 * out again in each turn of a loop; and it does not analyse a loop's bounds, which takes very long
 * over nested minima and maxima. */
template <class T>
DEVICE T opaque(T value)
{
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 4)
        asm("" : "+r"(value));
    else
        asm("" : "+l"(value));
#endif
    return value;
}

DEVICE int lane()
{
    return opaque(threadIdx.x) % LANES;
}

/* For a whole warp. The shuffle shows the compiler that its lanes agree, so that what follows from
 * this is computed once a warp, and branches on it need no care for divergence. */
DEVICE int warp()
{
    return (int)__shfl_sync(ALL_LANES, threadIdx.x / LANES, 0);
}

template <class T>
DEVICE constexpr T least(T a, T b)
{
    return a < b ? a : b;
}

template <class T>
DEVICE constexpr T most(T a, T b)
{
    return a > b ? a : b;
}

/* The low bytes of `bits` as a T. */
template <class T, class Bits>
DEVICE T from_bits(Bits bits)
{
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

template <class T>
union as_words {
    static constexpr int COUNT = (sizeof(T) + 3) / 4;
    T value;
    u32 words[COUNT];
};

/* Passes each word of a value through `move`, a shuffle. */
template <class T, class Move>
DEVICE T shuffle_words(T value, Move move)
{
    as_words<T> moved = {value};
#pragma unroll
    for (int i = 0; i < moved.COUNT; i++)
        moved.words[i] = move(moved.words[i]);
    return moved.value;
}

template <class T>
DEVICE T from_lane(T value, int source)
{
    return shuffle_words(value, [=](u32 word) { return __shfl_sync(ALL_LANES, word, source); });
}

template <class T>
DEVICE T from_lane_below(T value, int distance)
{
    return shuffle_words(value,
                         [=](u32 word) { return __shfl_up_sync(ALL_LANES, word, distance); });
}

/* Every lane gets the join of the first WIDTH lanes' values, or of its own run of WIDTH. `join`
 * must commute. */
template <int WIDTH = LANES, class T, class Join>
DEVICE T warp_reduce(T value, Join join)
{
#pragma unroll
    for (int distance = 1; distance < WIDTH; distance *= 2)
        value = join(value, shuffle_words(value, [=](u32 word) {
                         return __shfl_xor_sync(ALL_LANES, word, distance);
                     }));
    return value;
}

template <bool LEAST, class T>
DEVICE T warp_extreme(T value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4)
        return LEAST ? __reduce_min_sync(ALL_LANES, value) : __reduce_max_sync(ALL_LANES, value);
    else
#endif
        return warp_reduce(value, [](T a, T b) { return LEAST ? least(a, b) : most(a, b); });
}

/* Each lane gets the join of the values up to its own, in order. */
template <int WIDTH = LANES, class T, class Join>
DEVICE T warp_scan(T value, Join join)
{
#pragma unroll
    for (int distance = 1; distance < WIDTH; distance *= 2) {
        T below = from_lane_below(value, distance);
        if (lane() >= distance)
            value = join(below, value);
    }
    return value;
}
