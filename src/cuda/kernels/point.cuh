/* What every skeleton and layer shares. A kernel defines these before it includes a skeleton:
 *   coord        i32 or i64, wide enough for every coordinate and stride
 *   RANK, WARPS  of the domain, and in a block
 *   WARP_BYTES   the shared memory that a warp has to itself
 *   arguments    the kernel's parameter, whose first words are the domain's sizes
 *
 * A layer is a struct that the emitter writes. A lane takes V neighbouring points of a row at once,
 * in four calls, so that the loads of BATCH rows can be in flight together:
 *   aim(a, p, fetched)        finds how the lane loads; this serves every row of the same columns
 *   fetch(a, p, fetched)      starts the loads, and waits for none
 *   complete<N>(a, p, fetched) for arrays of N rows aimed alike: lines them up, and fetches edges
 *   compute(a, p, fetched, constants, context, results)
 * covers(a, p) says whether the loads of points p.from to p.to lie well within their rows.
 * Making a `constants` loads what is the same at every point.
 * All the lanes of a warp make each call together. */
#pragma once

#include "cuda/kernels/bytes.cuh"
#include "math/coordinates.h"

constexpr int THREADS = WARPS * LANES, Y = RANK - 2, X = RANK - 1, MOST_SCATTERED = 8;

struct point {
    coord at[RANK]; /* x is that of the lane's first point */
    coord from, to; /* the warp's wanted points of the row; others may get any value */
    bool idle;      /* the row is not wanted after all */
    /* All lanes' points are wanted, and the layer's `covers` holds. Set only as a constant, so that
     * the tests fold away. */
    bool inner;
    /* The lane's points lie anywhere in the row, at `columns`. Also set only as a constant. */
    bool scattered;
    coord columns[MOST_SCATTERED];
};

template <int V>
DEVICE bool is_wanted(const point &p)
{
    return p.scattered
               ? !p.idle
               : p.inner || ((p.at[X] + V > p.from) & (p.at[X] < p.to) & (p.from < p.to) & !p.idle);
}

/* The nearest wanted x to that of the lane's point `i`, so that memory can be touched there. */
DEVICE coord wanted_x(const point &p, int i)
{
    if (p.scattered)
        return p.columns[i];
    return p.inner ? p.at[X] + i : most(least<coord>(p.at[X] + i, p.to - 1), p.from);
}

/* In a body or a finish, where no lane straddles `from`: the lane's point i counts if it is less
 * than this. Clamping it would make a hazard: see driver/hazards.h. */
template <int V>
DEVICE coord count_wanted(const point &p)
{
    return p.inner ? V : p.at[X] < p.from ? 0 : p.to - p.at[X];
}

/* Calls `each(i)` for the points that count, without a test a point where all do. */
template <int V, class Each>
DEVICE void for_wanted(const point &p, Each each)
{
    coord count = count_wanted<V>(p);
    if (count >= V) {
#pragma unroll
        for (int i = 0; i < V; i++)
            each(i);
    } else if (count > 0) {
#pragma unroll
        for (int i = 0; i < V - 1; i++)
            if (i < count)
                each(i);
    }
}

/* Rare and long, so kept out of line. */
static __device__ __noinline__ i64 fold_index(i64 at, i64 length, enum border border)
{
    return border_index(at, length, border);
}

template <enum border BORDER>
DEVICE coord keep_inside(coord at, coord length)
{
    if constexpr (BORDER == BORDER_REPLICATE || BORDER == BORDER_UNUSED)
        return most<coord>(least<coord>(at, length - 1), 0);
    else
        return at >= 0 && at < length ? at : (coord)fold_index(at, length, BORDER);
}

DEVICE coord keep_inside_or_flag(coord at, coord length, bool &unused)
{
    unused |= at < 0 || at >= length;
    return keep_inside<BORDER_UNUSED>(at, length);
}

/* `address` plus `count` strides. Left to itself, the compiler often multiplies in 64 bits. */
template <class Stride>
DEVICE i64 moved(i64 address, coord count, Stride stride)
{
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(coord) == 4 && sizeof(Stride) == 4)
        asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(address) : "r"((i32)count), "r"((i32)stride));
    else
#endif
        address += (i64)count * stride;
    return address;
}

/* Whether the byte at `offset` starts a chunk in every row. See load.cuh for accesses. */
template <class Access, int CHUNK>
DEVICE bool is_aligned(const arguments &a, const point &p, i64 offset)
{
    return (((u32)(Access::origin(a, p) + offset) | Access::pitches(a, p)) & (CHUNK - 1)) == 0;
}

/* Divides `index` by `size`, and gives the remainder. */
DEVICE coord split_off(coord &index, coord size)
{
    if constexpr (sizeof(coord) == 4) {
        u32 whole = (u32)index;
        index = (coord)(whole / (u32)size);
        return (coord)whole - index * size;
    } else {
        coord rest = index % size;
        index /= size;
        return rest;
    }
}

/* Sets the axes in [FIRST, END) from their row-major `index`. */
template <int FIRST, int END>
DEVICE void place_axes(const arguments &a, point &p, coord index)
{
#pragma unroll
    for (int axis = END - 1; axis > FIRST; axis--)
        p.at[axis] = split_off(index, (coord)a.words[axis]);
    if constexpr (FIRST < END)
        p.at[FIRST] = index;
}

static __shared__ chunk<16> warp_memories[WARPS][WARP_BYTES / 16];

DEVICE char *warp_memory()
{
    return (char *)warp_memories[threadIdx.x / LANES];
}

/* The context of a layer that needs none. */
struct nothing {
};
