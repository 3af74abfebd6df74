/* Reductions, finished by the kernel that starts them: each block leaves its totals in scratch, and
 * the last of a group to do so joins them, in an order that does not depend on which it is.
 *
 * Beyond walk.cuh's, the stage has `totals` (none(), join(a, b), of_lanes<WIDTH>(own)), groups(a),
 * scratch(a) and counters(a), and its body has accumulate(totals, p, results). */
#pragma once

#include "cuda/kernels/joins.cuh"
#include "cuda/kernels/walk.cuh"

/* The first warp gets the join of every thread's totals. */
template <class Totals>
DEVICE Totals block_reduce(Totals own)
{
    __shared__ Totals of_warps[WARPS];
    own = Totals::template of_lanes<LANES>(own);
    if constexpr (WARPS == 1)
        return own;
    if (lane() == 0)
        of_warps[threadIdx.x / LANES] = own;
    __syncthreads();
    if (warp() == 0)
        own = Totals::template of_lanes<WARPS>(of_warps[lane() % WARPS]);
    __syncthreads();
    return own;
}

/* Reads past the multiprocessor's cache, which may hold what was there before. */
template <class Totals>
DEVICE Totals read_fresh(const Totals *from)
{
    u64 words[sizeof(Totals) / 8];
#pragma unroll
    for (int i = 0; i < (int)sizeof(Totals) / 8; i++)
        words[i] = ((const volatile u64 *)from)[i];
    Totals totals;
    memcpy(&totals, words, sizeof totals);
    return totals;
}

/* Counts up to `last` and then back to 0. Whoever counts later sees what the warp wrote before. */
DEVICE u32 count_arrival(u32 *counter, u32 last)
{
#ifdef __CUDA_ARCH__
    u32 before;
    asm volatile("atom.acq_rel.gpu.global.inc.u32 %0, [%1], %2;"
                 : "=r"(before)
                 : "l"(counter), "r"(last)
                 : "memory");
    return before;
#else
    return atomicInc(counter, last);
#endif
}

/* Publishes the totals of the first WRITERS threads, and tells the whole block whether it was the
 * last to do so. */
template <int WRITERS, class Totals>
DEVICE bool publish(Totals *slot, const Totals &totals, u32 *counter, u32 parts)
{
    if (threadIdx.x < WRITERS)
        *slot = totals;
    __syncwarp();
    return __syncthreads_or(threadIdx.x == 0 && count_arrival(counter, parts - 1) == parts - 1);
}

/* The join of every THREADSth slot. Small totals are read several at once. */
template <class Totals>
DEVICE Totals share_of_slots(const Totals *slots, int count)
{
    constexpr int AT_ONCE = most<int>(64 / sizeof(Totals), 1);
    Totals share = Totals::none();
#pragma unroll 1
    for (int first = threadIdx.x; first < count; first += AT_ONCE * THREADS) {
        Totals read[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            read[i] = read_fresh(slots + least(first + i * THREADS, count - 1));
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            share = first + i * THREADS < count ? Totals::join(share, read[i]) : share;
    }
    return share;
}

template <class Stage>
DEVICE void run_reduce(const arguments &a)
{
    using Totals = typename Stage::totals;
    coord groups = Stage::GROUP_RANK ? Stage::groups(a) : 1;
    coord parts = WARPS > 1 ? most<coord>((coord)gridDim.x / groups, 1) : 1;
#pragma unroll 1
    for (coord slot = blockIdx.x; slot < groups * parts; slot += gridDim.x) {
        coord group = slot;
        coord part = Stage::GROUP_RANK ? split_off(group, parts) : slot;
        group = Stage::GROUP_RANK ? group : 0;
        point p = {};
        place_axes<0, Stage::GROUP_RANK>(a, p, group);
        Totals totals[1] = {Totals::none()};
        Stage::walk::template run<Stage>(
            a, p, part, parts, [&](const point &at, const typename Stage::body::results &results) {
                Stage::body::accumulate(totals[0], at, results);
            });

        /* The second turn joins the blocks. A loop compiles sooner than two copies do. */
#pragma unroll 1
        for (int turns = parts > 1 ? 2 : 1;;) {
            totals[0] = block_reduce(totals[0]);
            turns = opaque(turns - 1);
            if (turns == 0)
                break;
            Totals *slots = (Totals *)Stage::scratch(a) + group * parts;
            if (!publish<1>(slots + part, totals[0], (u32 *)Stage::counters(a) + group, parts))
                return;
            totals[0] = share_of_slots(slots, (int)parts);
        }
        if (warp() == 0) {
            p.at[X] = lane();
            p.to = 1;
            run_finish<Stage>(a, p, totals);
        }
        if constexpr (Stage::GROUP_RANK == 0)
            break;
    }
}
