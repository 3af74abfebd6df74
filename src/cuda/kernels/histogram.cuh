/* Histograms. parts(a) blocks share a group, and join their counts in its totals.
 *
 * If the counters are PRIVATE, the group's last block runs the finish and leaves the totals zero.
 * Otherwise the kernel is launched again, with finishes(a) set, and all blocks share the finish.
 *
 * Beyond walk.cuh's and counters.cuh's, the stage has groups(a), bins(a) and totals(a). The last is
 * zeroed memory: for each group, a u64 for each counter and one more to count the blocks that have
 * arrived. The body has count(counters, p, results). */
#pragma once

#include "cuda/kernels/counters.cuh"
#include "cuda/kernels/reduce.cuh"

/* The finish's context. `read(tally, index)` gives a total. */
template <class Read>
struct bin_totals {
    i32 length;
    Read read;

    /* Unwanted points lie beyond the last bin. */
    __device__ __forceinline__ u64 at(int tally, coord bin) const
    {
        return read(tally, least<i32>(bin, length - 1));
    }

    __device__ __forceinline__ u64 between(int tally, i32 first, i32 end) const
    {
        u64 sum = 0;
        end = opaque(least(end, length));
#pragma unroll 4
        for (i32 i = opaque(most(first, 0)); i < end; i++)
            sum += read(tally, i);
        return sum;
    }
};

template <class Stage>
DEVICE u64 *totals_of(const arguments &a, coord group)
{
    return (u64 *)Stage::totals(a) + (i64)group * ((i64)Stage::TALLIES * Stage::counters(a) + 1);
}

template <class Stage>
DEVICE point corner_of(const arguments &a, coord group)
{
    point p = {};
    place_axes<0, Stage::GROUP_RANK>(a, p, group);
    return p;
}

/* A bin for each thread of the block, from `first` on. */
template <class Stage, class Read>
DEVICE void finish_bins(const arguments &a, coord group, coord first, Read read)
{
    bin_totals<Read> totals = {(i32)Stage::counters(a), read};
    point p = corner_of<Stage>(a, group);
    p.from = first + warp() * LANES;
    p.to = least<coord>(p.from + LANES, Stage::bins(a));
    p.at[X] = p.from + lane();
    if (p.from < p.to)
        run_finish<Stage>(a, p, totals);
}

template <class Stage, class Counters>
DEVICE void count_part(const arguments &a, coord group, coord part, Counters &counters)
{
    Stage::walk::template run<Stage>(
        a, corner_of<Stage>(a, group), part, Stage::parts(a),
        [&](const point &at, const typename Stage::body::results &results) {
            Stage::body::count(counters, at, results);
        });
}

/* Shares the counters among the block's threads: `each(tally, index, place among the totals)`. */
template <class Stage, class Each>
DEVICE void for_counters(const arguments &a, Each each)
{
    u32 length = Stage::counters(a);
#pragma unroll 1
    for (u32 i = threadIdx.x; i < Stage::TALLIES * length; i += THREADS) {
        u32 tally = Stage::TALLIES > 1 ? i / length : 0;
        each(tally, i - tally * length, i);
    }
    __syncthreads();
}

template <class Stage>
DEVICE void run_private_part(const arguments &a, coord group, coord part)
{
    private_counters<Stage> counters(a);
    count_part<Stage>(a, group, part, counters);
    __syncthreads();
    u64 *totals = totals_of<Stage>(a, group);
    u32 others = Stage::parts(a) - 1;
    for_counters<Stage>(a, [&](int tally, u32 index, u32 place) {
        u64 amount = counters.join_copies(tally, index);
        if (others)
            join_global(keeps_greatest<Stage>(tally), totals + place, amount);
        else
            counters.set_total(tally, index, amount);
    });
    if (others) {
        u32 *arrivals = (u32 *)(totals + Stage::TALLIES * counters.length);
        if (!__syncthreads_or(threadIdx.x == 0 && count_arrival(arrivals, others) == others))
            return;
        for_counters<Stage>(a, [&](int tally, u32 index, u32 place) {
            counters.set_total(tally, index, read_fresh(totals + place));
            totals[place] = 0;
        });
    }
#pragma unroll 1
    for (coord first = 0; first < Stage::bins(a); first += THREADS)
        finish_bins<Stage>(a, group, first,
                           [&](int tally, u32 index) { return counters.total(tally, index); });
}

template <class Stage>
DEVICE void finish_all_groups(const arguments &a)
{
    i64 pieces = (Stage::bins(a) + THREADS - 1) / THREADS;
#pragma unroll 1
    for (i64 slot = blockIdx.x; slot < Stage::groups(a) * pieces; slot += gridDim.x) {
        coord group = Stage::GROUP_RANK ? (coord)(slot / pieces) : 0;
        const u64 *totals = totals_of<Stage>(a, group);
        finish_bins<Stage>(
            a, group, (coord)(slot - group * pieces) * THREADS, [&](int tally, u32 index) {
                return read_global<u64>((i64)(totals + (i64)tally * Stage::counters(a) + index));
            });
    }
}

template <class Stage>
DEVICE void run_histogram(const arguments &a)
{
    if constexpr (!Stage::PRIVATE) {
        if (Stage::finishes(a)) {
            finish_all_groups<Stage>(a);
            return;
        }
    }
#pragma unroll 1
    for (coord slot = blockIdx.x; slot < Stage::groups(a) * Stage::parts(a); slot += gridDim.x) {
        coord group = Stage::GROUP_RANK ? slot : 0;
        coord part = Stage::GROUP_RANK ? split_off(group, Stage::parts(a)) : slot;
        if constexpr (Stage::PRIVATE) {
            run_private_part<Stage>(a, group, part);
        } else {
            cached_counters<Stage> counters(a, totals_of<Stage>(a, group));
            count_part<Stage>(a, group, part, counters);
            counters.flush();
        }
        __syncthreads();
    }
}
