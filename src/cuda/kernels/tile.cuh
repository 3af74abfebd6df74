/* Walks a stage with windows or sweeps. A block takes a tile: it computes each windowed layer over
 * the tile and its halo into shared memory, then the body. A lane has the same columns in every
 * layer, and HALO_LANES on each side serve only the halo.
 *
 * Beyond walk.cuh's, the stage has tile_height(a), at most TILE_HEIGHT, HALO_LANES and
 * fill_layers(a, tile). A layer has
 * HALO_Y, HALO_X, BORDER, its bounds top(a), bottom(a), left(a), right(a), and a `sliders` context
 * with prime(a, p, row). A windowed layer also has planes(), N of them. */
#pragma once

#include "cuda/kernels/walk.cuh"
#include "cuda/kernels/window.cuh"

struct tile {
    point corner; /* the body's first point, with the body's columns wanted */
    coord left;   /* the x of lane 0 */
    int height;
};

/* Each warp runs its own band of the rows of the tile and its halo that lie in the layer's bounds.
 */
template <class Stage, class Layer, class Take>
DEVICE void run_band(const arguments &a, const tile &t, Take take)
{
    point p = t.corner;
    coord top = most<coord>(p.at[Y] - Layer::HALO_Y, Layer::top(a));
    coord bottom = least<coord>(p.at[Y] + t.height + Layer::HALO_Y, Layer::bottom(a));
    p.at[X] = t.left + lane() * Layer::V;
    p.from = opaque(most<coord>(p.from - Layer::HALO_X, Layer::left(a)));
    p.to = opaque(least<coord>(p.to + Layer::HALO_X, Layer::right(a)));
    if (top >= bottom || p.from >= p.to)
        return;
    int rows = (int)(bottom - top);
    int band = (rows + WARPS - 1) / WARPS;
    int above = warp() * band;
    int count = (int)opaque(least(band, rows - above));
    if (count <= 0)
        return;
    p.at[Y] = opaque(top + above);
    int first = (int)(p.at[Y] - t.corner.at[Y]);
    typename Layer::sliders sliders;
    sliders.prime(a, p, first);
    run_rows<Layer>(a, p, count, sliders,
                    [&](int row, const point &at, const typename Layer::results &results) {
                        take(first + row, at, results);
                    });
}

/* Gives a cell outside the layer's bounds the results of the one that its border names. */
template <class Stage, class Layer>
DEVICE void mend_cell(const arguments &a, const tile &t, coord y, coord x)
{
    coord top = Layer::top(a), left = Layer::left(a);
    coord rows[2] = {y, top + keep_inside<Layer::BORDER>(y - top, Layer::bottom(a) - top)};
    coord columns[2] = {x, left + keep_inside<Layer::BORDER>(x - left, Layer::right(a) - left)};
    bool in_tile = true;
#pragma unroll
    for (int i = 0; i < 2; i++) {
        rows[i] -= t.corner.at[Y];
        columns[i] -= t.left;
        in_tile &= rows[i] >= -Layer::HALO_Y && rows[i] < Stage::TILE_HEIGHT + Layer::HALO_Y &&
                   columns[i] >= 0 && columns[i] < LANES * Layer::V;
    }
    if (in_tile) {
#pragma unroll
        for (int n = 0; n < Layer::N; n++)
            Layer::planes()[n].cell((int)rows[0], (int)columns[0]) =
                Layer::planes()[n].cell((int)rows[1], (int)columns[1]);
    }
}

/* The `i`th of the 2 * `halo` coordinates just outside [begin, end). */
DEVICE coord just_outside(coord begin, coord end, int halo, int i)
{
    return i < halo ? begin - 1 - i : end + i - halo;
}

template <class Stage, class Layer>
DEVICE void mend_borders(const arguments &a, const tile &t)
{
    constexpr int HALO_Y = Layer::HALO_Y, HALO_X = Layer::HALO_X;
    constexpr int ROWS = Stage::TILE_HEIGHT + 2 * HALO_Y, COLUMNS = LANES * Layer::V;
    coord top = Layer::top(a), bottom = Layer::bottom(a);
    coord first_row = t.corner.at[Y] - HALO_Y;
    bool at_side =
        t.corner.from - HALO_X < Layer::left(a) || t.corner.to + HALO_X > Layer::right(a);
    bool at_end = first_row < top || first_row + t.height + 2 * HALO_Y > bottom;
    if (!at_side && !at_end)
        return;
#pragma unroll 1
    for (int i = threadIdx.x; at_side && i < 2 * HALO_X * ROWS; i += THREADS) {
        coord y = first_row + i % ROWS;
        if (y >= top && y < bottom)
            mend_cell<Stage, Layer>(
                a, t, y, just_outside(Layer::left(a), Layer::right(a), HALO_X, i / ROWS));
    }
#pragma unroll 1
    for (int i = 0; at_end && i < 2 * HALO_Y; i++) {
        coord y = just_outside(top, bottom, HALO_Y, i);
#pragma unroll 1
        for (int column = threadIdx.x; y >= first_row && y < first_row + ROWS && column < COLUMNS;
             column += THREADS)
            mend_cell<Stage, Layer>(a, t, y, t.left + column);
    }
    __syncthreads();
}

template <class Stage, class Layer>
DEVICE void fill_layer(const arguments &a, const tile &t)
{
    run_band<Stage, Layer>(a, t,
                           [](int row, const point &, const typename Layer::results &results) {
#pragma unroll
                               for (int n = 0; n < Layer::N; n++)
                                   Layer::planes()[n].write(row, results.values[n]);
                           });
    __syncthreads();
    mend_borders<Stage, Layer>(a, t);
}

struct tile_walk {
    template <class Stage, class Take>
    DEVICE void run(const arguments &a, point p, coord part, coord parts, Take take)
    {
        using Body = typename Stage::body;
#pragma unroll 1
        for (coord piece = part; piece < Stage::pieces_in_group(a); piece += parts) {
            coord across, down;
            place_piece<Stage>(a, p, piece, across, down);
            p.at[Y] = opaque(down * Stage::tile_height(a));
            tile t = {stretch_at<Stage>(a, p, across * Stage::width(a))};
            t.corner.from = opaque(t.corner.from);
            t.corner.to = opaque(t.corner.to);
            t.left = t.corner.from - Stage::HALO_LANES * Body::V;
            t.height =
                (int)opaque(least<coord>(Stage::tile_height(a), (coord)a.words[Y] - p.at[Y]));
            Stage::fill_layers(a, t);
            run_band<Stage, Body>(a, t,
                                  [&](int, const point &at, const typename Body::results &results) {
                                      take(at, results);
                                  });
            if constexpr (Stage::ONE_ROUND)
                break;
            __syncthreads();
        }
    }
};
