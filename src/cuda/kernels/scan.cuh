/* Scans in one pass. A block takes a piece of a row, and learns the total before it from what
 * earlier blocks have posted. Pieces form batches of 32: the total before a piece is that before
 * its batch, summed batch by batch from the left, joined with a fixed tree over the pieces before
 * it in the batch. So floats are added in the same order however the blocks are timed.
 *
 * Beyond reduce.cuh's, the stage has batch_board(a), and its body has extended(totals, results, i).
 */
#pragma once

#include "cuda/kernels/walk.cuh"

enum posting : u32 { NOT_POSTED, OWN_TOTAL, RUNNING_TOTAL };

/* Totals on a board that starts as zeros. Each word carries the posting's kind with it, so a reader
 * needs no fence: it has a whole value when all the kinds agree. */
template <class Totals>
struct notice {
    static constexpr int WORDS = (Totals::BYTES + 3) / 4;
    u64 words[WORDS];

    __device__ __forceinline__ void post(const Totals &totals, posting kind) volatile
    {
        u32 halves[WORDS];
        memcpy(halves, &totals, sizeof halves);
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] = (u64)kind << 32 | halves[i];
    }

    __device__ __forceinline__ posting read(Totals &totals) const volatile
    {
        u64 seen[WORDS];
        u32 halves[WORDS];
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            seen[i] = words[i];
        bool whole = true;
#pragma unroll
        for (int i = 0; i < WORDS; i++) {
            halves[i] = (u32)seen[i];
            whole &= seen[i] >> 32 == seen[0] >> 32;
        }
        memcpy(&totals, halves, sizeof halves);
        return whole ? (posting)(seen[0] >> 32) : NOT_POSTED;
    }
};

/* The total of the first `count` pieces of a batch; for a whole warp. */
template <class Totals>
DEVICE Totals total_of_pieces(const notice<Totals> *pieces, int count)
{
    Totals seen = Totals::none();
    while (__any_sync(ALL_LANES, lane() < count && pieces[lane()].read(seen) == NOT_POSTED)) {
    }
    return from_lane(warp_scan(seen, [](Totals a, Totals b) { return Totals::join(a, b); }),
                     LANES - 1);
}

/* The total of the batches before `batch`; for a whole warp. Lane i looks i + 1 batches back. */
template <class Totals>
DEVICE Totals total_of_batches(const notice<Totals> *batches, coord batch)
{
    Totals seen = Totals::none();
    u32 running, missing;
    do {
        posting kind = lane() < batch ? batches[batch - 1 - lane()].read(seen) : RUNNING_TOTAL;
        running = __ballot_sync(ALL_LANES, kind == RUNNING_TOTAL);
        missing = __ballot_sync(ALL_LANES, kind == NOT_POSTED);
    } while (running == 0 || (missing & ((running & -running) - 1)) != 0);
    int nearest = __ffs(running) - 1;
    Totals total = from_lane(seen, nearest);
    for (int i = nearest - 1; i >= 0; i--)
        total = Totals::join(total, from_lane(seen, i));
    return total;
}

/* Posts the piece's own total, and gives every thread the total before the piece. */
template <class Stage, class Totals>
DEVICE Totals total_before_piece(const arguments &a, coord group, coord piece, const Totals &own)
{
    __shared__ Totals before[2];
    coord pieces = Stage::pieces_in_group(a);
    if (WARPS == 1 || pieces == 1)
        return Totals::none();
    auto *board = (notice<Totals> *)Stage::scratch(a) + group * pieces;
    auto *batches = (notice<Totals> *)Stage::batch_board(a) + group * (pieces / LANES);
    coord batch = piece / LANES;
    int place = (int)(piece % LANES);
    bool ends_batch = place == LANES - 1;
    if (warp() == 0) {
        if (lane() == 0)
            board[piece].post(own, OWN_TOTAL);
        Totals total = total_of_pieces(board + batch * LANES, place);
        if (lane() == 0 && ends_batch)
            batches[batch].post(Totals::join(total, own), OWN_TOTAL);
        if (lane() == 0)
            before[1] = total;
    } else if (warp() == 1) {
        Totals total = total_of_batches(batches, batch);
        if (lane() == 0)
            before[0] = total;
    }
    __syncthreads();
    if (threadIdx.x == 0 && ends_batch)
        batches[batch].post(Totals::join(before[0], Totals::join(before[1], own)), RUNNING_TOTAL);
    return Totals::join(before[0], before[1]);
}

/* Gives the total of the warps before this one, and sets that of the whole block. */
template <class Totals>
DEVICE Totals total_before_warp(const Totals &of_warp, Totals &of_block)
{
    __shared__ Totals of_warps[WARPS];
    if (lane() == 0)
        of_warps[threadIdx.x / LANES] = of_warp;
    __syncthreads();
    Totals running = warp_scan<WARPS>(of_warps[lane() % WARPS],
                                      [](Totals a, Totals b) { return Totals::join(a, b); });
    of_block = from_lane(running, WARPS - 1);
    Totals before = from_lane(running, most(warp() - 1, 0));
    return warp() == 0 ? Totals::none() : before;
}

template <class Stage>
DEVICE void scan_piece(const arguments &a, coord group, coord piece)
{
    using Totals = typename Stage::totals;
    using Body = typename Stage::body;
    constexpr int V = Body::V, BATCH = Body::BATCH;
    point p = {};
    coord across;
    place_axes<0, Stage::GROUP_RANK>(a, p, group);
    place_piece<Stage>(a, p, piece, across, p.at[Y]);
    coord first = (across * WARPS + warp()) * BATCH;
    auto point_of = [&](int i) { return stretch_at<Stage>(a, p, (first + i) * (LANES * V)); };

    typename Body::results kept[BATCH];
    Totals before_lane[BATCH];
    Totals of_warp = Totals::none();
    nothing context;
    run_stretches<Body>(a, BATCH, context, point_of,
                        [&](int i, const point &at, const typename Body::results &results) {
                            kept[i] = results;
                            Totals own = Totals::none();
                            Body::accumulate(own, at, results);
                            own = warp_scan(own,
                                            [](Totals a, Totals b) { return Totals::join(a, b); });
                            Totals below = from_lane_below(own, 1);
                            before_lane[i] = lane() == 0 ? of_warp : Totals::join(of_warp, below);
                            of_warp = Totals::join(of_warp, from_lane(own, LANES - 1));
                        });

    Totals of_block;
    Totals before_warp = total_before_warp(of_warp, of_block);
    before_warp = Totals::join(total_before_piece<Stage>(a, group, piece, of_block), before_warp);
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        Totals running[V];
#pragma unroll
        for (int k = 0; k < V; k++)
            running[k] = Body::extended(k == 0 ? Totals::join(before_warp, before_lane[i])
                                               : running[most(k - 1, 0)],
                                        kept[i], k);
        run_finish<Stage>(a, point_of(i), running);
    }
}

/* Blocks start in the order of their indices, so one that is waited for has always started. Only
 * groups of one piece, which wait for nothing, can be too many for the grid. */
template <class Stage>
DEVICE void run_scan(const arguments &a)
{
    coord pieces = Stage::pieces_in_group(a);
    if constexpr (Stage::GROUP_RANK == 0) {
        scan_piece<Stage>(a, 0, blockIdx.x);
    } else {
#pragma unroll 1
        for (i64 index = blockIdx.x; index < Stage::groups(a) * pieces; index += gridDim.x) {
            coord group = (coord)index;
            coord piece = split_off(group, pieces);
            scan_piece<Stage>(a, group, piece);
            __syncthreads();
        }
    }
}
