/* Loads whose pixels follow each other down the rows, as after a transpose. A block copies each
 * column of its tile to shared memory as one run, and the lanes then read rows from there.
 *
 * Beyond load.cuh's, the access has UPWARD: its rows go down as addresses fall. */
#pragma once

#include "cuda/kernels/tile.cuh"

/* UNIT is the size that pixels are aligned to. A run keeps its place within a word. */
template <class Access, int V, int PIXEL, int UNIT, int ROWS>
struct turned_load {
    static constexpr int WORD = UNIT < 4 ? 4 : UNIT, SKEWS = UNIT < 4 ? 3 : 0;
    static constexpr int RUNS = LANES * V, WORDS = ROWS * PIXEL / WORD + 1, IN_FLIGHT = 9;
    const char *pixels[V];

    /* An odd pitch, with the lanes' runs side by side, spreads a row over all the banks. */
    DEVICE char *run_of(u32 column)
    {
        __shared__ chunk<WORD> runs[RUNS][WORDS];
        return (char *)runs[column % V * LANES + column / V];
    }

    /* Where a whole run would start in memory. */
    DEVICE i64 start_of(const arguments &a, point p, coord x)
    {
        p.at[Y] = (p.at[Y] & -ROWS) + (Access::UPWARD ? ROWS - 1 : 0);
        return moved(Access::row(a, p), x, Access::stride(a));
    }

    DEVICE void copy_tile(const arguments &a, const tile &t)
    {
        int columns = (int)(t.corner.to - t.left);
        int begin = Access::UPWARD ? (ROWS - t.height) * PIXEL : 0, end = begin + t.height * PIXEL;
#pragma unroll 1
        for (int first = threadIdx.x; first < columns * WORDS; first += IN_FLIGHT * THREADS)
            copy_whole_words(a, t, first, columns, begin, end);
#pragma unroll 1
        for (int column = threadIdx.x; SKEWS && column < columns; column += THREADS)
            copy_ends(start_of(a, t.corner, t.left + column), run_of(column), begin, end);
    }

    DEVICE void copy_whole_words(const arguments &a, const tile &t, int first, int columns,
                                 int begin, int end)
    {
        u32 words[IN_FLIGHT][WORD / 4] = {};
        bool whole[IN_FLIGHT];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            u32 index = first + i * THREADS;
            int column = index / WORDS;
            i64 start = start_of(a, t.corner, t.left + column);
            int at = (int)(index % WORDS) * WORD - ((int)start & SKEWS);
            whole[i] = (column < columns) & (at >= begin) & (at + WORD <= end);
            load_global_if<WORD>(whole[i], words[i], start + at);
        }
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            u32 index = first + i * THREADS;
            if (whole[i])
                store_shared<WORD>(run_of(index / WORDS) + index % WORDS * WORD, words[i]);
        }
    }

    /* The bytes of a run that share a word with what lies outside it. */
    DEVICE void copy_ends(i64 start, char *run, int begin, int end)
    {
        int skew = (int)start & SKEWS;
        int head = least(begin + (-(skew + begin) & 3), end);
        int tail = most(end - ((skew + end) & 3), head);
#pragma unroll
        for (int i = 0; i < 3; i++) {
            if (begin + i < head)
                run[skew + begin + i] = read_global<char>(start + begin + i);
            if (tail + i < end)
                run[skew + tail + i] = read_global<char>(start + tail + i);
        }
    }

    __device__ __forceinline__ void fetch(const arguments &a, const point &p)
    {
        int row = (int)(Access::UPWARD ? ~p.at[Y] : p.at[Y]) & (ROWS - 1);
#pragma unroll
        for (int i = 0; i < V; i++)
            pixels[i] =
                run_of(lane() * V + i) + ((int)start_of(a, p, p.at[X] + i) & SKEWS) + row * PIXEL;
    }

    template <class T>
    __device__ __forceinline__ T field(int i, int offset) const
    {
        return *(const T *)(pixels[i] + offset);
    }
};
