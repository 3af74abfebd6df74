/* Sweeps. A sweep is a struct that the emitter writes:
 *   source, type              its layer, and the type of its results and weights
 *   none(), widen(value), join(sum, value, weight)
 *   spans(a, p), weights(a)   its tables; WEIGHTED if it has weights, weight_step(a) apart
 *   place(a, c, unused)       the span for coordinate c
 *   skips_row(a, p)           along x: nothing of this row is used */
#pragma once

#include "cuda/kernels/rows.cuh"

template <class Sweep>
DEVICE span span_across(const arguments &a, const point &p, int i)
{
    bool unused = false;
    return read_table(Sweep::spans(a, p) + Sweep::place(a, wanted_x(p, i), unused));
}

template <class Sweep>
DEVICE typename Sweep::type weight_of(const arguments &a, const span &of, u32 tap)
{
    if constexpr (Sweep::WEIGHTED)
        return read_table(Sweep::weights(a) + (of.weights + tap * (u32)Sweep::weight_step(a)));
    else
        return 0;
}

template <class Sweep, int N, int V>
DEVICE void clear_sums(typename Sweep::type (&sums)[N][V])
{
#pragma unroll
    for (int n = 0; n < N; n++)
#pragma unroll
        for (int i = 0; i < V; i++)
            sums[n][i] = Sweep::none();
}

/* Joins up to LANES rows from `first` on. Each lane has loaded the weight of one of them. */
template <class Sweep, int N, int V>
DEVICE void join_rows(const arguments &a, const point &first, int count,
                      typename Sweep::type weights, typename Sweep::type (&sums)[N][V])
{
    using Source = typename Sweep::source;
    nothing context;
    run_rows<Source>(a, first, count, context,
                     [&](int row, const point &, const typename Source::results &results) {
                         auto weight = Sweep::WEIGHTED ? from_lane(weights, row) : weights;
#pragma unroll
                         for (int n = 0; n < N; n++)
#pragma unroll
                             for (int i = 0; i < V; i++) {
                                 auto value = results.values[n][i];
                                 if constexpr (Sweep::AS_SUBNORMALS)
                                     sums[n][i] = Sweep::join(sums[n][i], f32_from_bits(value),
                                                              weight * 0x1p120F);
                                 else
                                     sums[n][i] =
                                         Sweep::join(sums[n][i], Sweep::widen(value), weight);
                             }
                     });
}

/* Along y, the source's rows are computed as they are needed and never kept.
 *
 * A narrow unsigned integer's bits, read as an f32, are its value times 2^-149. With AS_SUBNORMALS
 * that spares converting it. The weights' range (see takes_coarse_weights) keeps every bit the
 * same. */
template <class Sweep, int N, int V>
DEVICE void sweep_down(const arguments &a, const point &p, typename Sweep::type (&sums)[N][V])
{
    clear_sums<Sweep>(sums);
    bool unused = false;
    coord place = Sweep::place(a, p.at[Y], unused);
    if (unused)
        return;
    span rows = read_table(Sweep::spans(a, p) + place);
    point first = p;
    int done = 0;
#pragma unroll 1
    do {
        int count = least(rows.count - done, LANES);
        first.at[Y] = (coord)rows.start + done;
        join_rows<Sweep>(a, first, count,
                         weight_of<Sweep>(a, rows, done + least(lane(), count - 1)), sums);
        done += LANES;
    } while (done < rows.count);
    if constexpr (Sweep::AS_SUBNORMALS) {
#pragma unroll
        for (int n = 0; n < N; n++)
#pragma unroll
            for (int i = 0; i < V; i++)
                sums[n][i] *= 0x1p29F;
    }
}

/* A source point's N results in the warp's memory, in as few moves as hold them. geometry.c makes
 * room for these. */
template <class T, int N>
struct cell {
    static constexpr int USED = N * sizeof(T), BYTES = USED <= 4   ? 4
                                                       : USED <= 8 ? 8
                                                                   : (USED + 15) / 16 * 16;
    u32 words[BYTES / 4] = {};

    /* A gap after each round of the banks spreads lanes that read at a regular stride. */
    DEVICE char *at(int index)
    {
        return warp_memory() + (index + (u32)index / (BYTES < 16 ? 128 / BYTES : 8)) * BYTES;
    }
};

/* Computes the source's points of `piece` into the warp's memory. */
template <class Sweep, int N>
DEVICE void fill_piece(const arguments &a, const point &piece)
{
    using Source = typename Sweep::source;
    using T = typename Sweep::type;
    using Cell = cell<T, N>;
    static_assert(Source::V <= 8, "a lane's cells have no gap between them");
    typename Source::results results;
    evaluate<Source>(a, piece, results);
#pragma unroll
    for (int i = 0; i < Source::V; i++) {
        Cell own;
#pragma unroll
        for (int n = 0; n < N; n++)
            pack(own.words, n * (int)sizeof(T), Sweep::widen(results.values[n][i]));
        store_shared<Cell::BYTES>(Cell::at(lane() * Source::V) + i * Cell::BYTES, own.words);
    }
}

/* The two ways along x. prime(a, p) looks up what serves every row of p's columns. */

/* For short spans that lie far apart: a lane computes just its own spans' points. */
template <class Sweep, int V>
struct sweep_scattered {
    using Source = typename Sweep::source;
    static constexpr int TAPS = Source::V / V;
    int counts[V];
    coord columns[Source::V];
    typename Sweep::type weights[Source::V];

    __device__ __forceinline__ void prime(const arguments &a, const point &p)
    {
#pragma unroll
        for (int i = 0; i < V; i++) {
            span own = span_across<Sweep>(a, p, i);
            counts[i] = own.count;
#pragma unroll
            for (int k = 0; k < TAPS; k++) {
                int tap = k == 0 ? 0 : least(k, own.count - 1);
                columns[i * TAPS + k] = (coord)own.start + tap;
                weights[i * TAPS + k] = weight_of<Sweep>(a, own, tap);
            }
        }
    }

    template <int N>
    __device__ __forceinline__ void run(const arguments &a, point p,
                                        typename Sweep::type (&sums)[N][V]) const
    {
        clear_sums<Sweep>(sums);
        if (Sweep::skips_row(a, p))
            return;
        p.scattered = true;
#pragma unroll
        for (int tap = 0; tap < Source::V; tap++)
            p.columns[tap] = columns[tap];
        typename Source::results results;
        evaluate<Source>(a, p, results);
#pragma unroll
        for (int tap = 0; tap < Source::V; tap++) {
#pragma unroll
            for (int n = 0; n < N; n++) {
                auto &sum = sums[n][tap / TAPS];
                if (tap % TAPS == 0 || tap % TAPS < counts[tap / TAPS])
                    sum = Sweep::join(sum, Sweep::widen(results.values[n][tap]), weights[tap]);
            }
        }
    }
};

/* The warp computes the source a piece at a time, and each point joins the part of its span that
 * lies in the piece. So spans of any length need the same memory. */
template <class Sweep, int V>
struct sweep_across {
    using T = typename Sweep::type;
    static constexpr int SOURCE_V = Sweep::source::V, PIECE = LANES * SOURCE_V;
    span spans[V];
    coord begin, end; /* of all the warp's spans */

    __device__ __forceinline__ void prime(const arguments &a, const point &p)
    {
#pragma unroll
        for (int i = 0; i < V; i++) {
            spans[i] = span_across<Sweep>(a, p, i);
            coord start = (coord)spans[i].start;
            begin = i == 0 ? start : least(begin, start);
            end = i == 0 ? start + spans[i].count : most(end, start + spans[i].count);
        }
        begin = warp_extreme<true>(begin);
        end = warp_extreme<false>(end);
    }

    /* The points take their taps in step, so that the loads of all are in flight together. */
    template <int N>
    __device__ __forceinline__ void join_piece(const arguments &a, coord first, coord last,
                                               T (&sums)[N][V]) const
    {
        constexpr int AT_ONCE = V < 4 ? 4 / V : 1;
        int cells[V], counts[V], done_before[V], longest = 0;
#pragma unroll
        for (int i = 0; i < V; i++) {
            coord start = (coord)spans[i].start, from = most(start, first);
            counts[i] = (int)opaque(most(least<coord>(start + spans[i].count, last), from) - from);
            cells[i] = counts[i] > 0 ? (int)(from - first) : 0;
            done_before[i] = counts[i] > 0 ? (int)(from - start) : 0;
            longest = most(longest, counts[i]);
        }
        longest = warp_extreme<false>(longest);
#pragma unroll 1
        for (int done = 0; done < longest; done += AT_ONCE) {
#pragma unroll
            for (int k = 0; k < AT_ONCE * V; k++) {
                int i = k % V, tap = done + k / V;
                bool wanted = tap < counts[i];
                tap = wanted ? tap : 0;
                T weight = weight_of<Sweep>(a, spans[i], done_before[i] + tap);
                cell<T, N> source;
                load_shared<source.BYTES>(source.words, source.at(cells[i] + tap));
#pragma unroll
                for (int n = 0; n < N; n++) {
                    T value = unpack<T>(source.words, n * (int)sizeof(T));
                    sums[n][i] = wanted ? Sweep::join(sums[n][i], value, weight) : sums[n][i];
                }
            }
        }
    }

    template <int N>
    __device__ __forceinline__ void run(const arguments &a, point piece, T (&sums)[N][V]) const
    {
        clear_sums<Sweep>(sums);
        if (Sweep::skips_row(a, piece))
            return;
#pragma unroll 1
        for (coord first = begin & -SOURCE_V; first < end; first += PIECE) {
            piece.at[X] = first + lane() * SOURCE_V;
            piece.from = most(first, begin);
            piece.to = least<coord>(first + PIECE, end);
            fill_piece<Sweep, N>(a, piece);
            __syncwarp();
            join_piece(a, first, piece.to, sums);
            __syncwarp();
        }
    }
};
