/* Walks a stage that has no windows or sweeps. The domain is cut into pieces, and a warp takes a
 * piece: BATCH rows of `width` points, or in a domain of one row, BATCH times `width` points of it.
 *
 * A stage is a struct that the emitter writes: its layers `body` and `finish`, GROUP_RANK, ONE_ROW,
 * ORDERED, HAS_INNER, and width(a), pieces_across(a), pieces_down(a), pieces_in_group(a).
 * With ONE_ROUND the grid covers all pieces, which spares a loop that is slow to compile. */
#pragma once

#include "cuda/kernels/byte_totals.cuh"
#include "cuda/kernels/rows.cuh"

/* Sets the axes between the group's and y, and gives the place down of the `index`th rows. */
template <class Stage>
DEVICE coord place_rows(const arguments &a, point &p, coord index)
{
    coord down = Stage::GROUP_RANK < Y ? split_off(index, Stage::pieces_down(a)) : index;
    place_axes<Stage::GROUP_RANK, Y>(a, p, index);
    return down;
}

/* The same for a piece, with its place across. */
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
        down = place_rows<Stage>(a, p, piece);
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

/* A piece of several rows. */
template <class Stage, class Take>
DEVICE void run_piece(const arguments &a, point p, coord x, Take take)
{
    using Body = typename Stage::body;
    nothing context;
    batch<Body> rows;
    p = stretch_at<Stage>(a, p, x);
    rows.aim_alike(a, p);
    rows.run_down(a, p, (int)least<coord>((coord)a.words[Y] - p.at[Y], Body::BATCH), context, take);
}

/* Every warp of the block calls this, even one that is `idle`. */
template <class Stage, class Take>
DEVICE void run_ordered_piece(const arguments &a, const point &p, coord x, bool idle, Take take)
{
    using Body = typename Stage::body;
    coord stretches = ((coord)a.words[X] - x + Stage::width(a) - 1) / Stage::width(a);
    nothing context;
    run_stretches<Body, Body::BATCH, true>(
        a, idle ? 0 : (int)least<coord>(stretches, Body::BATCH), context,
        [&](int i) { return stretch_at<Stage>(a, p, x + i * Stage::width(a)); }, take);
}

/* Nearly all pieces of one long row are far from its ends, and get code that tests nothing. The
 * others go a stretch at a time, which keeps their code short. */
template <class Stage, class Take>
DEVICE void run_piece_of_row(const arguments &a, point p, coord x, Take take)
{
    using Body = typename Stage::body;
    constexpr int WIDTH = LANES * Body::V;
    nothing context;
    p.from = x;
    p.to = x + Body::BATCH * WIDTH;
    if (Stage::HAS_INNER && (p.to <= (coord)a.words[X]) & Body::covers(a, p)) {
        auto inner_stretch = [&](int i) {
            point inner = p;
            inner.from = x + i * WIDTH;
            inner.to = inner.from + WIDTH;
            inner.at[X] = inner.from + lane() * Body::V;
            inner.inner = true;
            return inner;
        };
        batch<Body> stretches;
        stretches.aim_alike(a, inner_stretch(0));
        stretches.run(a, Body::BATCH, context, inner_stretch, take);
        return;
    }
#pragma unroll 1
    for (coord end = least<coord>(p.to, (coord)a.words[X]); x < end; x += WIDTH)
        run_stretches<Body, 1>(
            a, 1, context, [&](int) { return stretch_at<Stage>(a, p, x); }, take);
}

/* `totals` has one element for each of the lane's points. */
template <class Stage, class Totals>
DEVICE void run_finish(const arguments &a, const point &p, Totals &totals)
{
    using Finish = typename Stage::finish;
    run_stretches<Finish>(
        a, 1, totals, [&](int) { return p; },
        [](int, const point &, const typename Finish::results &) {});
}

struct flat_walk {
    /* Runs the block's share of a group, which `parts` blocks divide. */
    template <class Stage, class Take>
    DEVICE void run(const arguments &a, point p, coord part, coord parts, Take take)
    {
        using Body = typename Stage::body;
        auto take_row = [&](int, const point &at, const typename Body::results &results) {
            take(at, results);
        };
        coord pieces = Stage::pieces_in_group(a);
        int own = warp();
#pragma unroll 1
        for (coord first = part * WARPS; first < pieces; first += parts * WARPS) {
            coord across, down;
            bool idle = first + own >= pieces;
            if (idle && !Stage::ORDERED)
                break;
            place_piece<Stage>(a, p, idle ? 0 : first + own, across, down);
            coord x = across * Stage::width(a) * (Stage::ONE_ROW ? Body::BATCH : 1);
            p.at[Y] = down * Body::BATCH;
            if constexpr (Stage::ORDERED)
                run_ordered_piece<Stage>(a, p, x, idle, take_row);
            else if constexpr (Stage::ONE_ROW)
                run_piece_of_row<Stage>(a, p, x, take_row);
            else
                run_piece<Stage>(a, p, x, take_row);
            if constexpr (Stage::ONE_ROUND)
                break;
        }
    }
};

template <class Stage>
DEVICE void run_map(const arguments &a)
{
    Stage::walk::template run<Stage>(a, point{}, (coord)blockIdx.x, (coord)gridDim.x,
                                     [](const point &, const typename Stage::body::results &) {});
}
