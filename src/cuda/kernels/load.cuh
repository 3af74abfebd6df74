/* Loads. An access is a struct that the emitter writes:
 *   row(a, p)                   the address of the row's pixel 0
 *   column(a, x)                the pixel that x stands for
 *   stride(a)                   bytes between pixels
 *   run_begin(a), run_end(a, p) the x between which column is (x + run_offset(a)) >> SHIFT
 *   ONLY_RUN                    what lies outside the run is not used
 *   BACKWARD                    the stride is minus a pixel, and column is x itself */
#pragma once

#include "cuda/kernels/point.cuh"

/* The packed pixels of a lane's V points, moved in aligned chunks whatever their own alignment.
 * UNIT is a type that pixels are aligned to. With SHIFT 1, two points share a pixel, and PHASE is 1
 * if the first point is the second of its pair. */
template <class Access, int V, int PIXEL, class Unit, int SHIFT, int PHASE>
struct packed_load {
    static constexpr int COUNT = ((V - 1 + PHASE) >> SHIFT) + 1;
    static constexpr int BYTES = (COUNT * PIXEL + 3) / 4 * 4, CHUNK = chunk_size(BYTES);
    static constexpr bool MAY_SKEW = CHUNK > sizeof(Unit);
    u32 words[(BYTES + CHUNK) / 4];
    int skew; /* bytes between the first chunk and the first pixel */
    bool at_edge;

    static constexpr __device__ int points_in(int bytes)
    {
        return (bytes + PIXEL - 1) / PIXEL << SHIFT;
    }

    /* Whether the lanes from `first` to `last` may load. A skewed load takes in up to a chunk on
     * each side, which must be in the row too. */
    DEVICE bool fits(const arguments &a, const point &p, coord first, coord last, bool skewed)
    {
        int margin = skewed ? points_in(CHUNK) : 0;
        return (first - margin >= Access::run_begin(a)) &
               (last + points_in(BYTES) + margin <= Access::run_end(a, p));
    }

    DEVICE bool covers(const arguments &a, const point &p)
    {
        return fits(a, p, p.from, p.to - V, is_skewed(a, p));
    }

    /* A point's place among the lane's in memory, and the other way round. */
    DEVICE int in_memory(int i)
    {
        return Access::BACKWARD ? V - 1 - i : i;
    }

    DEVICE i64 address_of(const arguments &a, const point &p, coord x)
    {
        coord first = Access::BACKWARD ? x + V - 1 : (x + Access::run_offset(a)) >> SHIFT;
        return Access::row(a, p) + (i64)first * Access::stride(a);
    }

    /* Lanes that overlap differ in their skews. */
    DEVICE bool is_skewed(const arguments &a, const point &p)
    {
        constexpr bool SAME_SKEWS = (V >> SHIFT) * PIXEL % CHUNK == 0;
        return MAY_SKEW && (!SAME_SKEWS || ((int)address_of(a, p, p.from) & (CHUNK - 1)) != 0);
    }

    /* All that depends on x alone is kept apart, so that the rows of a band share it. */
    __device__ __forceinline__ void fetch(const arguments &a, const point &p)
    {
        coord x = p.at[X];
        i64 address = address_of(a, p, x);
        skew = MAY_SKEW ? (int)address & (CHUNK - 1) : 0;
        bool inside = p.inner | fits(a, p, x, x, true) | (fits(a, p, x, x, false) & (skew == 0));
        bool in_run = (x + V > Access::run_begin(a)) & (x < Access::run_end(a, p));
        bool wanted = is_wanted<V>(p) & (!Access::ONLY_RUN | p.inner | in_run);
        at_edge = wanted & !inside;
        load_global_if<BYTES>(wanted & inside, words, address & -(i64)(MAY_SKEW ? CHUNK : 1));
        if constexpr (MAY_SKEW)
            load_global_if<CHUNK>(wanted & inside & (skew != 0), words + BYTES / 4,
                                  (address & -(i64)CHUNK) + BYTES);
    }

    __device__ __forceinline__ void complete(const arguments &a, const point &p)
    {
        if (!__any_sync(ALL_LANES, (skew != 0) | at_edge))
            return;
        if constexpr (MAY_SKEW)
            drop_bytes<BYTES / 4, CHUNK, sizeof(Unit)>(words, skew);
        u32 edges = p.inner ? 0 : __ballot_sync(ALL_LANES, at_edge);
        if (edges == 0)
            return;
        gather(a, Access::row(a, p), p.at[X] - lane() * V, p.from, p.to, edges);
        if (at_edge)
            load_shared<BYTES>(words, warp_memory() + lane() * BYTES);
        __syncwarp();
    }

    /* The whole warp brings the pixels of the lanes in `edges` to its memory, a unit each. Kept out
     * of line, since each copy of its loops would cost much time to compile. */
    static __device__ __noinline__ void gather(const arguments &a, i64 row, coord left, coord from,
                                               coord to, u32 edges)
    {
        constexpr int UNITS = PIXEL / sizeof(Unit);
#pragma unroll 1
        for (; edges; edges &= edges - 1) {
            int owner = __ffs(edges) - 1;
#pragma unroll 1
            for (int i = lane(); i < COUNT * UNITS; i += LANES) {
                coord x = left + owner * V + in_memory(i / UNITS << SHIFT) - PHASE;
                coord column = Access::column(a, most(least<coord>(x, to - 1), from));
                ((Unit *)(warp_memory() + owner * BYTES))[i] = read_global<Unit>(
                    row + (i64)column * Access::stride(a) + i % UNITS * sizeof(Unit));
            }
        }
        __syncwarp();
    }

    template <class T>
    __device__ __forceinline__ T field(int i, int offset) const
    {
        return unpack<T>(words, ((in_memory(i) + PHASE) >> SHIFT) * PIXEL + offset);
    }
};

/* One field at any stride. COUNT is V, or 1 where all the lane's points share a pixel. */
template <class Access, int V, int COUNT, class T, int OFFSET>
struct field_load {
    T values[COUNT];

    __device__ __forceinline__ void fetch(const arguments &a, const point &p)
    {
        i64 row = Access::row(a, p) + OFFSET;
#pragma unroll
        for (T &value : values)
            value = 0;
        if (is_wanted<V>(p)) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                values[i] = read_global<T>(row + (i64)Access::column(a, wanted_x(p, i)) *
                                                     Access::stride(a));
        }
    }

    __device__ __forceinline__ T operator[](int i) const
    {
        return values[COUNT == 1 ? 0 : i];
    }
};

template <class Access>
DEVICE void prefetch_first_point(const arguments &a, const point &p)
{
    prefetch(Access::row(a, p) + (i64)Access::column(a, wanted_x(p, 0)) * Access::stride(a));
}

template <class Access>
DEVICE i64 position(const arguments &a, const point &p, int i)
{
    return Access::row(a, p) +
           (i64)Access::column(a, p.scattered ? p.columns[i] : p.at[X] + i) * Access::stride(a);
}

/* One row of a layer that needs no context. */
template <class Layer>
DEVICE void evaluate(const arguments &a, const point &p, typename Layer::results &results)
{
    typename Layer::fetched fetched;
    nothing context;
    Layer::fetch(a, p, fetched);
    typename Layer::constants constants{a};
    Layer::complete(a, p, fetched);
    Layer::compute(a, p, fetched, constants, context, results);
}

/* Runs `count` rows of a layer, at most BATCH, with all their loads in flight together.
 * `point_of(i)` places row i, and `take(i, p, results)` takes its results. If ORDERED, the whole
 * block's loads end before its stores begin. */
template <class Layer, int BATCH = Layer::BATCH, bool ORDERED = false, class Context, class PointOf,
          class Take>
DEVICE void run_batch(const arguments &a, int count, Context &context, PointOf point_of, Take take)
{
    typename Layer::fetched fetched[BATCH];
    point points[BATCH];
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        points[i] = point_of(i);
        points[i].idle = i >= count;
        Layer::fetch(a, points[i], fetched[i]);
    }
    typename Layer::constants constants{a};
    if constexpr (ORDERED) {
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            if (i < count)
                Layer::complete(a, points[i], fetched[i]);
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
        if (i < count) {
            typename Layer::results results;
            if constexpr (!ORDERED)
                Layer::complete(a, points[i], fetched[i]);
            Layer::compute(a, points[i], fetched[i], constants, context, results);
            take(i, points[i], results);
        }
    }
}

/* Runs `count` rows of a layer, downward from `first`. They are all asked for at the start, so that
 * later batches, and the lanes at an edge, wait only for the cache. */
template <class Layer, class Context, class Take>
DEVICE void run_rows(const arguments &a, point first, int count, Context &context, Take take)
{
    if (count > Layer::BATCH) {
#pragma unroll 2
        for (point p = first; p.at[Y] < first.at[Y] + count; p.at[Y]++)
            Layer::expect(a, p);
    }
#pragma unroll 1
    for (int row = 0; row < count; row += Layer::BATCH) {
        run_batch<Layer>(
            a, count - row, context,
            [&](int i) {
                point p = first;
                p.at[Y] += row + i;
                return p;
            },
            [&](int i, const point &p, const typename Layer::results &results) {
                take(row + i, p, results);
            });
    }
}
