/* Loads for the lanes at a row's ends, whose chunks would reach outside it. */
#pragma once

#include "cuda/kernels/point.cuh"

/* The packed pixels of a lane's V points. Unit is a type that they are aligned to. With SHIFT 1,
 * two points share a pixel, and PHASE is 1 if the first point is the second of its pair. STEP and
 * COLUMNS are 1 but for a cluster, which has no SHIFT and goes forward. */
template <bool BACKWARD, int V, int PIXEL, class Unit, int SHIFT, int PHASE, int STEP, int COLUMNS>
struct lane_pixels {
    using unit = Unit;
    static constexpr int COUNT = ((V - 1 + PHASE) >> SHIFT) * STEP + COLUMNS,
                         BYTES = (COUNT * PIXEL + 3) / 4 * 4;
    static constexpr int PIXEL_UNITS = PIXEL / sizeof(Unit), UNITS = COUNT * PIXEL_UNITS;

    /* A point's place among the lane's in memory, and the other way round. */
    DEVICE int in_memory(int i)
    {
        return BACKWARD ? V - 1 - i : i;
    }

    /* The x of a unit of one of several lanes, whose points begin at `left`; or the nearest x that
     * a point between `from` and `to` takes. */
    DEVICE coord x_of(coord left, int owner, int index, coord from, coord to)
    {
        coord x = (left + owner * V) * STEP + in_memory(index / PIXEL_UNITS << SHIFT) - PHASE;
        return most(least<coord>(x, (to - 1) * STEP + COLUMNS - 1), from * STEP);
    }

    DEVICE i64 offset_of(coord column, int index)
    {
        return (i64)column * (BACKWARD ? -PIXEL : PIXEL) + index % PIXEL_UNITS * (int)sizeof(Unit);
    }
};

/* The `columns` of every access whose x stands for itself, so that they share one gather. */
struct same_columns {
    DEVICE coord of(const arguments &, coord x)
    {
        return x;
    }
};

template <class Columns, class Pixels, int ROWS>
struct edge_lanes {
    using Unit = typename Pixels::unit;
    /* A gather serves neighbouring lanes, as many as the warp has loads and memory for. */
    static constexpr int OWNERS = most(least(LANES / ROWS, 2 * LANES / Pixels::UNITS), 1);
    static constexpr int UNITS = OWNERS * Pixels::UNITS, TURNS = (UNITS + LANES - 1) / LANES;

    struct row_starts {
        i64 at[ROWS];
    };

    DEVICE char *place(int row, int owner)
    {
        return warp_memory() + (row * OWNERS + owner) * Pixels::BYTES;
    }

    /* The whole warp brings the owners' pixels, from point `left` on, to their places: a unit each,
     * and all rows at once. Kept out of line, since each copy would cost much time to compile. */
    static __device__ __noinline__ void gather(const arguments &a, row_starts rows, coord left,
                                               coord from, coord to)
    {
        Unit units[TURNS][ROWS];
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            u32 index = least(turn * LANES + lane(), UNITS - 1);
            coord column = Columns::of(
                a, Pixels::x_of(left, index / Pixels::UNITS, index % Pixels::UNITS, from, to));
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                units[turn][i] = read_global<Unit>(
                    rows.at[i] + Pixels::offset_of(column, index % Pixels::UNITS));
        }
#pragma unroll
        for (int turn = 0; turn < TURNS; turn++) {
            u32 index = turn * LANES + lane();
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                if (index < UNITS)
                    ((Unit *)place(i, index / Pixels::UNITS))[index % Pixels::UNITS] =
                        units[turn][i];
        }
        __syncwarp();
    }
};
