/* Walks a stage that has no windows. The domain is cut into pieces, and a warp takes a piece: BATCH
 * rows of `width` points, or in a domain of one row, BATCH times `width` points of it.
 *
 * A stage is a struct that the emitter writes: its layers `body` and `finish`, GROUP_RANK, ONE_ROW,
 * ORDERED, and width(a), pieces_across(a), pieces_down(a), pieces_in_group(a). */
#pragma once

#include "cuda/kernels/load.cuh"

/* Sets the axes between the group's and y, and gives the piece's place across and down. */
template <class Stage>
DEVICE void place_piece(const arguments &a, point &p, coord piece, coord &across, coord &down)
{
    if constexpr (Stage::ONE_ROW) {
        across = piece;
        down = 0;
#pragma unroll
        for (int axis = Stage::GROUP_RANK; axis < Y; axis++)
            p.at[axis] = 0;
    } else {
        across = split_off(piece, Stage::pieces_across(a));
        down = Stage::GROUP_RANK < Y ? split_off(piece, Stage::pieces_down(a)) : piece;
        place_axes<Stage::GROUP_RANK, Y>(a, p, piece);
    }
}

/* The warp's points from `x` on, in p's row. */
template <class Stage>
DEVICE point stretch_at(const arguments &a, point p, coord x)
{
    p.at[X] = x + lane() * Stage::body::V;
    p.from = x;
    p.to = most(x, least<coord>(x + Stage::width(a), (coord)a.words[X]));
    return p;
}

struct flat_walk {
    /* Runs the block's share of a group, which `parts` blocks divide. */
    template <class Stage, class Take>
    DEVICE void run(const arguments &a, point p, coord part, coord parts, Take take)
    {
        using Body = typename Stage::body;
        coord pieces = Stage::pieces_in_group(a);
        int own = warp();
#pragma unroll 1
        for (coord first = part * WARPS; first < pieces; first += parts * WARPS) {
            coord across, down;
            bool idle = first + own >= pieces;
            place_piece<Stage>(a, p, idle ? 0 : first + own, across, down);
            coord x = across * Stage::width(a) * (Stage::ONE_ROW ? Body::BATCH : 1);
            p.at[Y] = down * Body::BATCH;
            int count = 0;
#pragma unroll
            for (int i = 0; i < Body::BATCH; i++)
                count += Stage::ONE_ROW ? x + i * Stage::width(a) < (coord)a.words[X]
                                        : p.at[Y] + i < (coord)a.words[Y];
            nothing context;
            run_batch<Body, Stage::ORDERED>(
                a, idle ? 0 : count, context,
                [&](int i) {
                    point row = p;
                    row.at[Y] += Stage::ONE_ROW ? 0 : i;
                    return stretch_at<Stage>(a, row,
                                             x + (Stage::ONE_ROW ? i * Stage::width(a) : 0));
                },
                [&](int, const point &at, const typename Body::results &results) {
                    take(at, results);
                });
        }
    }
};

template <class Stage>
DEVICE void run_map(const arguments &a)
{
    Stage::walk::template run<Stage>(a, point{}, (coord)blockIdx.x, (coord)gridDim.x,
                                     [](const point &, const typename Stage::body::results &) {});
}
