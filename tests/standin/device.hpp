// The part of CUDA C++ that the kernels use, for a host compiler. Included before each kernel.
// Like NVRTC, it brings no standard header.
#pragma once

#include "module.h"

extern "C" __attribute__((visibility("default"), externally_visible)) standin_module standin_self;

#define __global__
#define __device__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ static
#define __builtin_assume(fact) ((fact) ? (void)0 : standin_self.fault("untrue: " #fact))

#define threadIdx (standin_self.place.thread)
#define blockIdx (standin_self.place.block)
#define blockDim (standin_self.place.block_size)
#define gridDim (standin_self.place.grid_size)

typedef decltype(sizeof 0) size_t;
extern "C" void *memcpy(void *to, const void *from, size_t size);

struct __align__(8) uint2
{
    unsigned x, y;
};

struct __align__(16) uint4
{
    unsigned x, y, z, w;
};

inline uint2 make_uint2(unsigned x, unsigned y)
{
    return {x, y};
}

inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w)
{
    return {x, y, z, w};
}

inline void __syncthreads()
{
    standin_self.meet_block();
}

// Shared memory starts as garbage, so the vote is cleared first.
inline int __syncthreads_or(int vote)
{
    static int any;
    __syncthreads();
    any = 0;
    __syncthreads();
    any |= vote != 0;
    __syncthreads();
    return any;
}

inline const unsigned *standin_meet(unsigned mask, unsigned offer)
{
    if (mask != ~0U)
        standin_self.fault("a warp met with the mask %x, and not in full", mask);
    return standin_self.meet_warp(offer);
}

inline unsigned standin_lane()
{
    return threadIdx.x % STANDIN_WARP;
}

inline void __syncwarp(unsigned mask = ~0U)
{
    standin_meet(mask, 0);
}

template <class T>
inline T standin_shuffle(unsigned mask, T value, unsigned lane)
{
    static_assert(sizeof value == sizeof(unsigned), "shuffles move 32 bits");
    unsigned bits;
    memcpy(&bits, &value, sizeof bits);
    memcpy(&value, &standin_meet(mask, bits)[lane < STANDIN_WARP ? lane : standin_lane()],
           sizeof bits);
    return value;
}

template <class T>
inline T __shfl_sync(unsigned mask, T value, int lane)
{
    return standin_shuffle(mask, value, (unsigned)lane % STANDIN_WARP);
}

template <class T>
inline T __shfl_up_sync(unsigned mask, T value, unsigned distance)
{
    return standin_shuffle(mask, value, standin_lane() - distance % STANDIN_WARP);
}

template <class T>
inline T __shfl_down_sync(unsigned mask, T value, unsigned distance)
{
    return standin_shuffle(mask, value, standin_lane() + distance % STANDIN_WARP);
}

template <class T>
inline T __shfl_xor_sync(unsigned mask, T value, int bits)
{
    return standin_shuffle(mask, value, standin_lane() ^ (unsigned)bits % STANDIN_WARP);
}

inline unsigned __ballot_sync(unsigned mask, int vote)
{
    const unsigned *votes = standin_meet(mask, vote != 0);
    unsigned ballot = 0;
    for (int lane = 0; lane < STANDIN_WARP; lane++)
        ballot |= votes[lane] << lane;
    return ballot;
}

inline int __any_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, vote) != 0;
}

inline int __all_sync(unsigned mask, int vote)
{
    return __ballot_sync(mask, !vote) == 0;
}

// Threads change over only where they meet, so these need no locking.
inline unsigned atomicAdd(unsigned *place, unsigned value)
{
    unsigned old = *place;
    *place = old + value;
    return old;
}

inline unsigned atomicMax(unsigned *place, unsigned value)
{
    unsigned old = *place;
    *place = old > value ? old : value;
    return old;
}

inline unsigned atomicCAS(unsigned *place, unsigned expected, unsigned value)
{
    unsigned old = *place;
    *place = old == expected ? value : old;
    return old;
}

inline unsigned atomicInc(unsigned *place, unsigned last)
{
    unsigned old = *place;
    *place = old >= last ? 0 : old + 1;
    return old;
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned long long bytes = (unsigned long long)high << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (unsigned)(bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    return result;
}

inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return (unsigned)(((unsigned long long)high << 32 | low) >> shift % 32);
}

inline unsigned __umulhi(unsigned a, unsigned b)
{
    return (unsigned)((unsigned long long)a * b >> 32);
}

inline int __ffs(int bits)
{
    return __builtin_ffs(bits);
}

inline int __clz(int bits)
{
    return bits ? __builtin_clz((unsigned)bits) : 32;
}

inline int __popc(unsigned bits)
{
    return __builtin_popcount(bits);
}

/* CUDA's SIMD functions on unsigned parts of a word. */
#define STANDIN_SIMD(name, BITS, result)                                                           \
    inline unsigned name(unsigned left, unsigned right)                                            \
    {                                                                                              \
        unsigned word = 0, most = (1U << (BITS)) - 1;                                              \
        for (int at = 0; at < 32; at += (BITS)) {                                                  \
            unsigned a = left >> at & most, b = right >> at & most;                                \
            word |= ((result)&most) << at;                                                         \
        }                                                                                          \
        return word;                                                                               \
    }

STANDIN_SIMD(__vadd4, 8, a + b)
STANDIN_SIMD(__vsub4, 8, a - b)
STANDIN_SIMD(__vaddus4, 8, a + b > most ? most : a + b)
STANDIN_SIMD(__vsubus4, 8, a > b ? a - b : 0)
STANDIN_SIMD(__vabsdiffu4, 8, a > b ? a - b : b - a)
STANDIN_SIMD(__vminu4, 8, a < b ? a : b)
STANDIN_SIMD(__vmaxu4, 8, a > b ? a : b)
STANDIN_SIMD(__vsetltu4, 8, a < b)
STANDIN_SIMD(__vsetleu4, 8, a <= b)
STANDIN_SIMD(__vseteq4, 8, a == b)
STANDIN_SIMD(__vsetne4, 8, a != b)
STANDIN_SIMD(__vminu2, 16, a < b ? a : b)
STANDIN_SIMD(__vmaxu2, 16, a > b ? a : b)
