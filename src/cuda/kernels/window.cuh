/* Small windows, which slide down a plane of shared memory through registers. A window is a struct
 * that the emitter writes: WIDTH, HEIGHT, SEPARABLE, type, none(), widen(value), and
 * join(sum, value, index of the weight). */
#pragma once

#include "cuda/kernels/point.cuh"

/* One result of a layer over a tile's columns, and ROWS rows from `top` rows above the tile. The
 * margins let the outer lanes read beside themselves; what they get is never used. */
template <class T, int V, int HALO, int TILE_HEIGHT>
struct __align__(16) plane
{
    static constexpr int WIDTH = LANES * V, ROWS = TILE_HEIGHT + 2 * HALO, BYTES = V * sizeof(T);
    static constexpr int MARGIN = 32 / sizeof(T);
    T cells[MARGIN + ROWS * WIDTH + MARGIN];

    __device__ __forceinline__ T &cell(int row, int column)
    {
        return cells[MARGIN + (row + HALO) * WIDTH + column];
    }

    __device__ __forceinline__ void write(int row, const T(&values)[V])
    {
        if constexpr (BYTES % 4 == 0) {
            u32 words[BYTES / 4] = {};
#pragma unroll
            for (int i = 0; i < V; i++)
                pack(words, i * (int)sizeof(T), values[i]);
            store_shared<BYTES>(&cell(row, lane() * V), words);
        } else {
#pragma unroll
            for (int i = 0; i < V; i++)
                cell(row, lane() * V + i) = values[i];
        }
    }

    /* The lane's points, and RADIUS more on each side. */
    template <int RADIUS>
    __device__ __forceinline__ void read(int row, T(&values)[V + 2 * RADIUS])
    {
        const T *own = &cell(row, lane() * V);
        if constexpr (BYTES % 4 == 0) {
            constexpr int SIDE = (RADIUS * sizeof(T) + 3) / 4 * 4;
            u32 words[(BYTES + 2 * SIDE) / 4];
            load_shared<BYTES>(words + SIDE / 4, own);
#pragma unroll
            for (int i = 0; i < SIDE / 4; i++) {
                words[i] = ((const u32 *)own)[i - SIDE / 4];
                words[(SIDE + BYTES) / 4 + i] = ((const u32 *)own)[BYTES / 4 + i];
            }
#pragma unroll
            for (int i = 0; i < V + 2 * RADIUS; i++)
                values[i] = unpack<T>(words, SIDE + (i - RADIUS) * (int)sizeof(T));
        } else {
#pragma unroll
            for (int i = 0; i < V + 2 * RADIUS; i++)
                values[i] = own[i - RADIUS];
        }
    }
};

/* Keeps the unfinished sums of the next HEIGHT - 1 rows. Each new row of the source adds to all of
 * them and finishes one, so the source is read once and no register is copied. */
template <class Window, int V>
struct slider {
    using Sum = typename Window::type;
    static constexpr int WIDTH = Window::WIDTH, HEIGHT = Window::HEIGHT;
    Sum sums[HEIGHT][V]; /* sums[0] is the finished row */

    template <class T, int HALO, int TILE_HEIGHT>
    __device__ __forceinline__ void take_row(plane<T, V, HALO, TILE_HEIGHT> &source, int row)
    {
        T narrow[V + WIDTH - 1];
        Sum values[V + WIDTH - 1];
        source.template read<WIDTH / 2>(row, narrow);
#pragma unroll
        for (int i = 0; i < V + WIDTH - 1; i++)
            values[i] = Window::widen(narrow[i]);
#pragma unroll
        for (int i = 0; i < V; i++) {
            Sum across = Window::none();
#pragma unroll
            for (int j = 0; j < (Window::SEPARABLE ? WIDTH : 0); j++)
                across = Window::join(across, values[i + j], j);
#pragma unroll
            for (int k = 0; k < HEIGHT; k++) {
                int down = HEIGHT - 1 - k;
                Sum sum = down == 0 ? Window::none() : sums[(k + 1) % HEIGHT][i];
                if constexpr (Window::SEPARABLE) {
                    sum = Window::join(sum, across, WIDTH + down);
                } else {
#pragma unroll
                    for (int j = 0; j < WIDTH; j++)
                        sum = Window::join(sum, values[i + j], down * WIDTH + j);
                }
                sums[k][i] = sum;
            }
        }
    }

    __device__ __forceinline__ void clear()
    {
#pragma unroll
        for (int k = 0; k < HEIGHT; k++)
#pragma unroll
            for (int i = 0; i < V; i++)
                sums[k][i] = Window::none();
    }
};
