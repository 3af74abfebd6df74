/* How a reduction joins positions, and the totals of a warp's lanes.
 *
 * The functions for a warp give every lane the join of the first WIDTH lanes' values, which the
 * other lanes repeat. From sm_80 on, 32 bits of integer take one instruction in place of five
 * dependent shuffles. */
#pragma once

#include "cuda/kernels/point.cuh"

/* Keeps the more extreme of two values, or the earlier of equal ones. NaN is the most extreme. */
template <bool LEAST, class T>
DEVICE void keep_extreme(T &kept, i64 &kept_at, T value, i64 at)
{
    bool both_nan = value != value && kept != kept;
    bool beyond = (LEAST ? value < kept : value > kept) || (value != value && !both_nan);
    if (beyond || ((value == kept || both_nan) && at < kept_at)) {
        kept = value;
        kept_at = at;
    }
}

/* The same for a lane's narrow integers, whose positions rise in equal steps. A key has the value
 * above the point's number, so only the winner's position is worked out. */
template <bool LEAST, class T, int V>
DEVICE void keep_extreme_of_points(T &kept, i64 &kept_at, const point &p, const T (&values)[V],
                                   const i64 (&positions)[V])
{
    constexpr int FLIP = LEAST ? 0 : 255;
    if (count_wanted<V>(p) <= 0)
        return;
    i32 best = values[0] * 256 + FLIP;
    for_wanted<V>(p, [&](int i) {
        i32 key = values[i] * 256 + (i ^ FLIP);
        best = LEAST ? least(best, key) : most(best, key);
    });
    i64 step = positions[V > 1] - positions[0];
    keep_extreme<LEAST>(kept, kept_at, (T)(best >> 8), positions[0] + ((best ^ FLIP) & 255) * step);
}

DEVICE u32 sum_of_words(u32 word)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, word);
#else
    return warp_reduce(word, [](u32 a, u32 b) { return a + b; });
#endif
}

/* In pieces whose sums cannot carry out of a word. */
template <int WIDTH>
DEVICE u64 sum_of_lanes(u64 value)
{
    constexpr int PIECE = 27;
    u64 own = lane() < WIDTH ? value : 0, sum = 0;
#pragma unroll
    for (int shift = 0; shift < 64; shift += PIECE)
        sum += (u64)sum_of_words((u32)(own >> shift) & ((1U << PIECE) - 1)) << shift;
    return sum;
}

/* Of integers. */
template <bool LEAST, class T>
DEVICE T extreme_of_lanes(T value)
{
    if constexpr (sizeof(T) < 4) {
        return (T)warp_extreme<LEAST>((i32)value);
    } else if constexpr (sizeof(T) == 4) {
        return warp_extreme<LEAST>(value);
    } else {
        constexpr u64 SIGN = (T)-1 < 0 ? 1ULL << 63 : 0;
        u32 own = (u32)(((u64)value ^ SIGN) >> 32), high = warp_extreme<LEAST>(own);
        u32 low = warp_extreme<LEAST>(own == high ? (u32)value : LEAST ? ~0U : 0);
        return (T)(((u64)high << 32 | low) ^ SIGN);
    }
}

/* The first position among the lanes that hold the warp's extreme, which is NaN if any does. */
template <class T>
DEVICE i64 position_of_lanes(T extreme, T value, i64 at)
{
    return extreme_of_lanes<true>(value == extreme || value != value ? at : 0x7fffffffffffffff);
}
