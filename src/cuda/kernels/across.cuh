/* Reductions and scans that go across (see plan/across.h): each of a lane's points has totals of
 * its own. A group here is a strip of one warp's width; its pieces are batches of its rows.
 *
 * The stage is as in reduce.cuh, and its body has extended(totals, results, i). */
#pragma once

#include "cuda/kernels/reduce.cuh"

template <class Totals, int V>
struct lane_totals {
    Totals of[V];

    DEVICE lane_totals none()
    {
        lane_totals all;
#pragma unroll
        for (Totals &totals : all.of)
            totals = Totals::none();
        return all;
    }

    __device__ __forceinline__ void join(const lane_totals &next)
    {
#pragma unroll
        for (int i = 0; i < V; i++)
            of[i] = Totals::join(of[i], next.of[i]);
    }
};

/* The first warp gets the join of every warp's totals, lane by lane. */
template <class Totals>
DEVICE void join_warps(Totals &own)
{
    __shared__ Totals passed[LANES];
#pragma unroll 1
    for (int other = 1; other < WARPS; other++) {
        if (warp() == other)
            passed[lane()] = own;
        __syncthreads();
        if (warp() == 0)
            own.join(passed[lane()]);
        __syncthreads();
    }
}

/* Joins the totals of a strip's blocks, in the block that ends last. False in the others. */
template <class Stage, class Totals>
DEVICE bool join_blocks(const arguments &a, Totals &own, coord strip, coord part, coord parts)
{
    Totals *slots = (Totals *)Stage::scratch(a) + strip * parts * LANES + lane();
    if (!publish<LANES>(slots + part * LANES, own, (u32 *)Stage::counters(a) + strip, parts))
        return false;
    own = Totals::none();
#pragma unroll 4
    for (int i = warp(); i < parts; i += WARPS)
        own.join(read_fresh(slots + i * LANES));
    join_warps(own);
    return true;
}

/* Gives the totals of the warp's share of a strip. A scan has one warp, which does it all. */
template <class Stage, class Totals>
DEVICE Totals run_strip(const arguments &a, point p, coord part, coord parts)
{
    using Body = typename Stage::body;
    Totals own = Totals::none();
    auto take = [&](int, const point &at, const typename Body::results &results) {
#pragma unroll
        for (int i = 0; i < Body::V; i++)
            own.of[i] = Body::extended(own.of[i], results, i);
        if constexpr (Stage::SCANS)
            run_finish<Stage>(a, at, own.of);
    };
#pragma unroll 1
    for (coord piece = part * WARPS + warp(); piece < Stage::pieces_in_group(a);
         piece += parts * WARPS) {
        p.at[Y] = place_rows<Stage>(a, p, piece) * Body::BATCH;
        run_piece<Stage>(a, p, p.from, take);
    }
    return own;
}

template <class Stage>
DEVICE void run_across(const arguments &a)
{
    using Totals = lane_totals<typename Stage::totals, Stage::body::V>;
    coord parts = WARPS > 1 ? most<coord>((coord)gridDim.x / Stage::groups(a), 1) : 1;
#pragma unroll 1
    for (coord slot = blockIdx.x; slot < Stage::groups(a) * parts; slot += gridDim.x) {
        coord strip = slot;
        coord part = split_off(strip, parts), group = strip;
        coord across = split_off(group, Stage::pieces_across(a));
        point p = stretch_at<Stage>(a, point{}, across * Stage::width(a));
        place_axes<0, Stage::GROUP_RANK>(a, p, group);
        Totals own = run_strip<Stage, Totals>(a, p, part, parts);
        if constexpr (WARPS > 1) {
            join_warps(own);
            if (parts > 1 && !join_blocks<Stage>(a, own, strip, part, parts))
                return;
        }
        if (!Stage::SCANS && warp() == 0)
            run_finish<Stage>(a, p, own.of);
    }
}
