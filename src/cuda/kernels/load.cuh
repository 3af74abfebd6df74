/* Loads. An access is a struct that the emitter writes:
 *   row(a, p, offset)           the address of the row's pixel 0, plus `offset`
 *   origin(a, p), pitches(a, p) that address is the origin plus multiples of strides; their bits
 *   columns::of(a, x)           the pixel that x stands for
 *   stride(a)                   bytes between pixels
 *   run_begin(a), run_end(a, p) the x between which column is (x + run_offset(a)) >> SHIFT
 *   STEP, COLUMNS               a point takes COLUMNS pixels from x * STEP on, each of which then
 *                               stands for x in `columns` and the run
 *   ONLY_RUN                    what lies outside the run is not used
 *   BACKWARD                    the stride is minus a pixel, and column is x itself */
#pragma once

#include "cuda/kernels/edges.cuh"

/* A lane's packed pixels (see lane_pixels), moved in aligned chunks whatever their own alignment.
 */
template <class Access, int V, int PIXEL, class Unit, int SHIFT, int PHASE>
struct packed_load {
    using Pixels =
        lane_pixels<Access::BACKWARD, V, PIXEL, Unit, SHIFT, PHASE, Access::STEP, Access::COLUMNS>;
    static constexpr int BYTES = Pixels::BYTES, CHUNK = chunk_size(BYTES);
    static constexpr bool MAY_SKEW = CHUNK > sizeof(Unit);
    u32 words[(BYTES + CHUNK) / 4];
    int skew;            /* bytes between the first chunk and the first pixel */
    i64 offset;          /* of the lane's first pixel in a row */
    u32 inside, reaches; /* whether the lane loads its own chunks, and the one after them */
    u32 edges;           /* the lanes whose pixels are gathered */
    u32 irregular;       /* those, and the lanes that reach */

    static constexpr __device__ int points_in(int bytes)
    {
        return (bytes + PIXEL - 1) / PIXEL << SHIFT;
    }

    /* Whether the lanes from `first` to `last` may load. A skewed load takes in up to a chunk on
     * each side, which must be in the row too. */
    DEVICE bool fits(const arguments &a, const point &p, coord first, coord last, bool skewed)
    {
        int margin = skewed ? points_in(CHUNK) : 0;
        return (first * Access::STEP - margin >= Access::run_begin(a)) &
               (last * Access::STEP + points_in(BYTES) + margin <= Access::run_end(a, p));
    }

    DEVICE bool covers(const arguments &a, const point &p)
    {
        return fits(a, p, p.from, p.to - V, may_skew(a, p, p.from));
    }

    DEVICE i64 offset_of(const arguments &a, coord x)
    {
        coord first =
            Access::BACKWARD ? x + V - 1 : (x * Access::STEP + Access::run_offset(a)) >> SHIFT;
        return (i64)first * Access::stride(a);
    }

    /* In any row. Lanes that overlap differ in their skews. */
    DEVICE bool may_skew(const arguments &a, const point &p, coord x)
    {
        constexpr bool SAME_SKEWS = (V >> SHIFT) * Access::STEP * PIXEL % CHUNK == 0;
        return MAY_SKEW && (!SAME_SKEWS || !is_aligned<Access, CHUNK>(a, p, offset_of(a, x)));
    }

    __device__ __forceinline__ void aim(const arguments &a, const point &p)
    {
        coord x = p.at[X];
        bool skews = may_skew(a, p, x);
        bool in_run = (x + V > Access::run_begin(a)) & (x < Access::run_end(a, p));
        bool wanted = is_wanted<V>(p) & (!Access::ONLY_RUN | p.inner | in_run);
        bool loads = wanted & fits(a, p, x, x, skews);
        offset = opaque(offset_of(a, x));
        inside = p.inner ? 1 : opaque<u32>(loads);
        reaches = opaque<u32>(inside & skews);
        edges = p.inner ? 0 : __ballot_sync(ALL_LANES, wanted & !loads);
        irregular =
            p.inner && !MAY_SKEW ? 0 : __ballot_sync(ALL_LANES, reaches | (wanted & !inside));
    }

    __device__ __forceinline__ void fetch(const arguments &a, const point &p)
    {
        /* Inner stretches share their aim, though not their columns. */
        i64 address = Access::row(a, p, p.inner ? offset_of(a, p.at[X]) : offset);
        skew = MAY_SKEW ? (int)address & (CHUNK - 1) : 0;
        address &= -(i64)(MAY_SKEW ? CHUNK : 1);
        load_global_if<BYTES>(inside, words, address);
        if constexpr (MAY_SKEW)
            load_global_if<CHUNK>(reaches, words + BYTES / 4, address + BYTES);
    }

    /* `load_of(i)` is that of row i. */
    template <int ROWS, class LoadOf>
    DEVICE void complete(const arguments &a, const point *p, LoadOf load_of)
    {
        const packed_load &aimed = *load_of(0);
        if (aimed.irregular == 0)
            return;
        if constexpr (MAY_SKEW) {
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                drop_bytes<BYTES / 4, CHUNK, sizeof(Unit)>(load_of(i)->words, load_of(i)->skew);
        }
        using Edges = edge_lanes<typename Access::columns, Pixels, ROWS>;
#pragma unroll 1
        for (u32 edges = aimed.edges; edges;) {
            int first = __ffs(edges) - 1;
            typename Edges::row_starts rows;
#pragma unroll
            for (int i = 0; i < ROWS; i++)
                rows.at[i] = Access::row(a, p[i]);
            Edges::gather(a, rows, p->at[X] + (first - lane()) * V, p->from, p->to);
            if ((u32)(lane() - first) < Edges::OWNERS && edges >> lane() & 1) {
#pragma unroll
                for (int i = 0; i < ROWS; i++)
                    load_shared<BYTES>(load_of(i)->words, Edges::place(i, lane() - first));
            }
            __syncwarp();
            edges &= ~(u32)(((1ULL << Edges::OWNERS) - 1) << first);
        }
    }

    template <class T>
    __device__ __forceinline__ T field(int i, int in_pixel) const
    {
        return unpack<T>(words, ((Pixels::in_memory(i) + PHASE) >> SHIFT) * Access::STEP * PIXEL +
                                    in_pixel);
    }

    /* A u8 field of four points, where they go forward and have a pixel each. */
    __device__ __forceinline__ u32 four_fields(int w, int in_pixel) const
    {
        return word_of_every<PIXEL>(words, 4 * w * PIXEL + in_pixel);
    }
};

/* One field at any stride. COUNT is V, or 1 where all the lane's points share a pixel. */
template <class Access, int V, int COUNT, class T, int OFFSET>
struct field_load {
    T values[COUNT];

    __device__ __forceinline__ void fetch(const arguments &a, const point &p)
    {
        i64 row = Access::row(a, p, OFFSET);
        if (is_wanted<V>(p)) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                values[i] = read_global<T>(row + (i64)Access::columns::of(a, wanted_x(p, i)) *
                                                     Access::stride(a));
        }
    }

    __device__ __forceinline__ T operator[](int i) const
    {
        return values[COUNT == 1 ? 0 : i];
    }
};

template <class Access>
DEVICE i64 position(const arguments &a, const point &p, int i)
{
    return Access::row(a, p) +
           (i64)Access::columns::of(a, p.scattered ? p.columns[i] : p.at[X] + i) *
               Access::stride(a);
}
