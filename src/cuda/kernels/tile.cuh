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

/* One axis of a plane, counted from its first cell: the layer's bounds, and how many cells beyond
 * them are read. */
struct plane_axis {
    coord begin, end;
    int halo, cells;

    /* The `i`th of the 2 * `halo` cells just outside the bounds. */
    __device__ __forceinline__ coord just_outside(int i) const
    {
        return i < halo ? begin - 1 - i : end + i - halo;
    }

    __device__ __forceinline__ bool holds(coord at) const
    {
        return (at >= 0) & (at < cells);
    }

    template <enum border BORDER>
    __device__ __forceinline__ coord source_of(coord at) const
    {
        return begin + keep_inside<BORDER>(at - begin, end - begin);
    }
};

/* Gives each cell just outside the bounds the value of the one that the border names. The planes
 * lie `spacing` cells apart. One copy serves all layers, since it costs much time to compile. */
template <enum border BORDER, int WIDTH, class T>
static __device__ __noinline__ void mend_planes(T *cells, int planes, int spacing, plane_axis y,
                                                plane_axis x, int at_sides, int at_ends)
{
#pragma unroll 1
    for (u32 i = threadIdx.x; i < at_sides + at_ends; i += THREADS) {
        u32 in_ends = i - at_sides;
        coord row = i < at_sides ? i / (2 * x.halo) : y.just_outside(in_ends / WIDTH);
        coord column = i < at_sides ? x.just_outside(i % (2 * x.halo)) : in_ends % WIDTH;
        coord from_row = y.source_of<BORDER>(row), from_column = x.source_of<BORDER>(column);
        bool is_once = i >= at_sides || row == from_row;
        if (!(is_once & y.holds(row) & y.holds(from_row) & x.holds(column) & x.holds(from_column)))
            continue;
#pragma unroll 1
        for (int n = 0; n < planes; n++)
            cells[n * spacing + row * WIDTH + column] =
                cells[n * spacing + from_row * WIDTH + from_column];
    }
}

template <class Layer>
DEVICE void mend_borders(const arguments &a, const tile &t)
{
    using Plane = typename Layer::result_plane;
    coord top = t.corner.at[Y] - Layer::HALO_Y;
    plane_axis y = {Layer::top(a) - top, Layer::bottom(a) - top, Layer::HALO_Y,
                    t.height + 2 * Layer::HALO_Y};
    plane_axis x = {Layer::left(a) - t.left, Layer::right(a) - t.left, Layer::HALO_X, Plane::WIDTH};
    bool at_side =
        t.corner.from - x.halo < Layer::left(a) || t.corner.to + x.halo > Layer::right(a);
    bool at_end = y.begin > 0 || y.end < y.cells;
    if (!at_side && !at_end)
        return;
    mend_planes<Layer::BORDER, Plane::WIDTH>(
        &Layer::planes()->cell(-y.halo, 0), Layer::N, sizeof(Plane) / sizeof(typename Plane::type),
        y, x, at_side ? 2 * x.halo * y.cells : 0, at_end ? 2 * y.halo * Plane::WIDTH : 0);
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
    mend_borders<Layer>(a, t);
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
