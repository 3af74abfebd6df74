/* Small windows, which slide down a plane of shared memory through registers. A window is a struct
 * that the emitter writes: WIDTH, HEIGHT, SEPARABLE, type, none(), widen(value), and
 * join(sum, value, index of the weight, whether the sum is still none()). */
#pragma once

#include "cuda/kernels/point.cuh"

/* The bytes of the words that hold RADIUS points. */
template <class T, int RADIUS>
constexpr int SIDE_BYTES = (RADIUS * sizeof(T) + 3) / 4 * 4;

/* One result of a layer over a tile's columns, and ROWS rows from `top` rows above the tile. The
 * margins let the outer lanes read beside themselves; what they get is never used. */
template <class T, int V, int HALO, int TILE_HEIGHT>
struct __align__(16) plane {
    using type = T;
    static constexpr int WIDTH = LANES * V, ROWS = TILE_HEIGHT + 2 * HALO, BYTES = V * sizeof(T);
    static constexpr int MARGIN = 32 / sizeof(T);
    T cells[MARGIN + ROWS * WIDTH + MARGIN];

    __device__ __forceinline__ T &cell(int row, int column)
    {
        return cells[MARGIN + (row + HALO) * WIDTH + column];
    }

    __device__ __forceinline__ void write(int row, const T (&values)[V])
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

    template <class Bytes>
    __device__ __forceinline__ void write(int row, const Bytes &values)
    {
        store_shared<BYTES>(&cell(row, lane() * V), values.words);
    }

    /* The lane's points, and SIDE bytes more on each side. */
    template <int SIDE>
    __device__ __forceinline__ void read_words(int row, u32 *words)
    {
        const u32 *own = (const u32 *)&cell(row, lane() * V);
        load_shared<BYTES>(words + SIDE / 4, own);
#pragma unroll
        for (int i = 0; i < SIDE / 4; i++) {
            words[i] = own[i - SIDE / 4];
            words[(SIDE + BYTES) / 4 + i] = own[BYTES / 4 + i];
        }
    }
};

/* Three ways to take a row of the source. Each has COLUMNS sums a lane, and fold(sum, i, first)
 * joins the row's values for sum i, with the weights from `first` on. Weight 0 starts a sum. */
template <class Window, int V>
struct by_points {
    using Sum = typename Window::type;
    static constexpr int COLUMNS = V, RADIUS = Window::WIDTH / 2;
    Sum values[V + 2 * RADIUS];

    template <class Plane>
    __device__ __forceinline__ by_points(Plane &source, int row)
    {
        using T = typename Plane::type;
        if constexpr (Plane::BYTES % 4 == 0) {
            constexpr int SIDE = SIDE_BYTES<T, RADIUS>;
            u32 words[(Plane::BYTES + 2 * SIDE) / 4];
            source.template read_words<SIDE>(row, words);
#pragma unroll
            for (int i = 0; i < V + 2 * RADIUS; i++)
                values[i] = Window::widen(unpack<T>(words, SIDE + (i - RADIUS) * (int)sizeof(T)));
        } else {
#pragma unroll
            for (int i = 0; i < V + 2 * RADIUS; i++)
                values[i] = Window::widen(source.cell(row, lane() * V + i - RADIUS));
        }
    }

    __device__ __forceinline__ Sum fold(Sum sum, int i, int first) const
    {
#pragma unroll
        for (int j = 0; j < Window::WIDTH; j++)
            sum = Window::join(sum, values[i + j], first + j, first + j == 0);
        return sum;
    }
};

template <class Window, int V>
struct row_of_bytes {
    static constexpr int RADIUS = Window::WIDTH / 2, SIDE = SIDE_BYTES<u8, RADIUS>;
    static constexpr int START = SIDE - RADIUS; /* of the first point's window */
    u32 words[(V + 2 * SIDE) / 4];

    template <class Plane>
    __device__ __forceinline__ row_of_bytes(Plane &source, int row)
    {
        source.template read_words<SIDE>(row, words);
    }
};

/* For sums of u8 with weights that fit an i8. The weights are moved to where the bytes lie:
 * byte_weights(first, w) has the row's eight from its 4 * (w - 1)th on. */
template <class Window, int V>
struct by_products : row_of_bytes<Window, V> {
    using row_of_bytes<Window, V>::row_of_bytes;
    static constexpr int COLUMNS = V;

    __device__ __forceinline__ i32 fold(i32 sum, int i, int first) const
    {
        int start = this->START + i;
#pragma unroll
        for (int w = 0; w < (Window::WIDTH + 6) / 4; w++) {
            u32 weights = (u32)(Window::byte_weights(first, w) >> (32 - start % 4 * 8));
            if (weights != 0)
                sum = add_products(sum, this->words[start / 4 + w], weights);
        }
        return sum;
    }
};

/* For extremes of u8. The extreme of u16 has that of their high bytes, whatever the low ones hold;
 * so a sum is two u16, for the even points of a word or for its odd ones. */
template <class Window, int V>
struct by_pairs : row_of_bytes<Window, V> {
    using row_of_bytes<Window, V>::row_of_bytes;
    static constexpr int COLUMNS = V / 2;

    __device__ __forceinline__ u32 fold(u32 sum, int i, int first) const
    {
        int start = this->START + i / 2 * 4 + i % 2 - 1;
#pragma unroll
        for (int j = 0; j < Window::WIDTH; j++)
            sum = Window::join(sum, word_at(this->words, start + j), first + j, first + j == 0);
        return sum;
    }
};

/* Keeps the unfinished sums of the next HEIGHT - 1 rows. Each new row of the source adds to all of
 * them and finishes one, so the source is read once and no register is copied. */
template <class Window, class Row>
struct slider {
    using Sum = typename Window::type;
    static constexpr int WIDTH = Window::WIDTH, HEIGHT = Window::HEIGHT;
    Sum sums[HEIGHT][Row::COLUMNS]; /* sums[0] is the finished row */

    template <class Plane>
    __device__ __forceinline__ void take_row(Plane &source, int index)
    {
        Row row(source, index);
#pragma unroll
        for (int i = 0; i < Row::COLUMNS; i++) {
            Sum across = Window::none();
            if constexpr (Window::SEPARABLE)
                across = row.fold(across, i, 0);
#pragma unroll
            for (int k = 0; k < HEIGHT; k++) {
                int down = HEIGHT - 1 - k;
                Sum sum = down == 0 ? Window::none() : sums[(k + 1) % HEIGHT][i];
                if constexpr (Window::SEPARABLE)
                    sums[k][i] = Window::join(sum, across, WIDTH + down, down == 0);
                else
                    sums[k][i] = row.fold(sum, i, down * WIDTH);
            }
        }
    }

    __device__ __forceinline__ void clear()
    {
#pragma unroll
        for (int k = 0; k < HEIGHT; k++)
#pragma unroll
            for (int i = 0; i < Row::COLUMNS; i++)
                sums[k][i] = Window::none();
    }

    /* With by_pairs. */
    __device__ __forceinline__ u32 finished_word(int w) const
    {
        return __byte_perm(sums[0][2 * w], sums[0][2 * w + 1], 0x7351);
    }
};
