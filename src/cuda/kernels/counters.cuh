/* Where the blocks of a histogram count. Everything here adds integers or keeps the greatest, so
 * the order of the threads changes no result.
 *
 * Each of the stage's TALLIES accumulators has counters(a) counters. Those with a bit in MAXIMA
 * keep their greatest weight, which is a u32. Unless the stage is WEIGHTED, a block's counters have
 * 32 bits. The kernel defines COUNTER_WORDS, the shared memory that they may take. */
#pragma once

#include "cuda/kernels/point.cuh"

static __shared__ chunk<16> counter_memory[COUNTER_WORDS / 4];

DEVICE u32 *counter_words()
{
    return counter_memory[0].words;
}

/* For the whole block. */
DEVICE void clear_counters(int words)
{
#pragma unroll 1
    for (int i = threadIdx.x; i * 4 < words; i += THREADS)
        counter_memory[i] = {};
    __syncthreads();
}

template <class Stage>
DEVICE bool keeps_greatest(int tally)
{
    return Stage::MAXIMA && Stage::MAXIMA >> tally & 1;
}

DEVICE u64 join_amounts(bool greatest, u64 a, u64 b)
{
    return greatest ? most(a, b) : a + b;
}

/* Shared memory has no 64-bit addition, but whoever wraps the low word knows that it did. */
DEVICE void join_shared(bool greatest, u32 *low, u32 *high, u64 amount)
{
    if (greatest) {
        atomicMax(low, (u32)amount);
        return;
    }
    u32 carried = (u32)((atomicAdd(low, (u32)amount) + amount) >> 32);
    if (carried)
        atomicAdd(high, carried);
}

DEVICE void join_global(bool greatest, u64 *total, u64 amount)
{
    if (amount == 0)
        return;
#ifdef __CUDA_ARCH__
    if (greatest)
        asm volatile("red.global.max.u64 [%0], %1;" ::"l"(total), "l"(amount) : "memory");
    else
        asm volatile("red.global.add.u64 [%0], %1;" ::"l"(total), "l"(amount) : "memory");
#else
    *total = join_amounts(greatest, *total, amount);
#endif
}

/* Every counter is in shared memory, in copies(a) copies that lie in different banks. With a copy
 * for each lane, no data can make two lanes collide. A counter's high words follow its low ones,
 * and a spare counter after each tally's takes the indices that are out of range. */
template <class Stage>
struct private_counters {
    u32 length, copies;
    u32 stride; /* in bytes, and at least two words */
    u32 own;    /* the bytes to the lane's copy */

    __device__ __forceinline__ explicit private_counters(const arguments &a)
        : length(Stage::counters(a)), copies(Stage::copies(a)),
          stride(opaque(4 * copies << Stage::WEIGHTED)), own(opaque((lane() & (copies - 1)) * 4))
    {
        clear_counters(Stage::TALLIES * (length + 1) * stride / 4);
    }

    /* With the sum hidden, a point's address takes one multiply-add. */
    __device__ __forceinline__ u32 *word_of(int tally, u32 index, u32 offset = 0) const
    {
        offset += tally * (length + 1) * stride;
#ifdef __CUDA_ARCH__
        u32 first = opaque((u32)__cvta_generic_to_shared(counter_words()) + offset);
        return (u32 *)__cvta_shared_to_generic(index * stride + first);
#else
        return counter_words() + (index * stride + offset) / 4;
#endif
    }

    /* Without CHECKS, every value of the index's type has a counter. */
    template <int TALLY, bool CHECKS>
    __device__ __forceinline__ void take(u32 index)
    {
        if constexpr (Stage::WEIGHTED)
            take<TALLY, CHECKS>(index, 1);
        else
            atomicAdd(word_of(TALLY, CHECKS ? least(index, length) : index, own), 1);
    }

    template <int TALLY, bool CHECKS>
    __device__ __forceinline__ void take(u32 index, u64 weight)
    {
        u32 *low = word_of(TALLY, index, own);
        if (!CHECKS || index < length)
            join_shared(keeps_greatest<Stage>(TALLY), low, low + copies, weight);
    }

    /* Each lane starts at its own copy, so that they read different banks. */
    __device__ __forceinline__ u64 join_copies(int tally, u32 index) const
    {
        u64 total = 0;
#pragma unroll 4
        for (u32 i = 0; i < copies; i++) {
            const u32 *low = word_of(tally, index) + ((threadIdx.x + i) & (copies - 1));
            u64 amount = Stage::WEIGHTED ? (u64)low[copies] << 32 | *low : *low;
            total = join_amounts(keeps_greatest<Stage>(tally), total, amount);
        }
        return total;
    }

    /* A finished total takes the place of its counter's copies. */
    __device__ __forceinline__ void set_total(int tally, u32 index, u64 total) const
    {
        word_of(tally, index)[0] = (u32)total;
        word_of(tally, index)[1] = (u32)(total >> 32);
    }

    __device__ __forceinline__ u64 total(int tally, u32 index) const
    {
        return (u64)word_of(tally, index)[1] << 32 | word_of(tally, index)[0];
    }
};

/* The counters are too many for shared memory, and are the group's totals themselves. Two things
 * keep crowds of threads off any one of them: a lane joins a run of equal indices first, and each
 * place of a cache in shared memory serves the first counter that asks for it. */
template <class Stage>
struct cached_counters {
    static constexpr u32 PLACES = Stage::WEIGHTED ? 2048 : 4096;
    static_assert(PLACES * (2 + Stage::WEIGHTED) <= COUNTER_WORDS);

    u32 length;
    u64 *totals;
    u32 indices[Stage::TALLIES] = {};
    u64 runs[Stage::TALLIES] = {};

    __device__ __forceinline__ cached_counters(const arguments &a, u64 *of_group)
        : length(Stage::counters(a)), totals(of_group)
    {
        clear_counters(PLACES * (2 + Stage::WEIGHTED));
    }

    /* A place has an owner, which is its counter plus 1, then a low and a high word. */
    static __device__ __noinline__ void add_run(bool greatest, u64 *totals, u32 counter, u64 run)
    {
        u32 *place = counter_words() + (counter ^ counter / PLACES) % PLACES;
        u32 owner = *(volatile u32 *)place;
        if (owner == 0)
            owner = atomicCAS(place, 0, counter + 1);
        if (owner != 0 && owner != counter + 1)
            join_global(greatest, totals + counter, run);
        else if constexpr (Stage::WEIGHTED)
            join_shared(greatest, place + PLACES, place + 2 * PLACES, run);
        else
            atomicAdd(place + PLACES, (u32)run);
    }

    __device__ __forceinline__ void end_run(int tally)
    {
        if (runs[tally] != 0 && indices[tally] < length)
            add_run(keeps_greatest<Stage>(tally), totals, tally * length + indices[tally],
                    runs[tally]);
        runs[tally] = 0;
    }

    template <int TALLY, bool>
    __device__ __forceinline__ void take(u32 index, u64 weight = 1)
    {
        if (index != indices[TALLY])
            end_run(TALLY);
        indices[TALLY] = index;
        runs[TALLY] = join_amounts(keeps_greatest<Stage>(TALLY), runs[TALLY], weight);
    }

    /* For the whole block. */
    __device__ __forceinline__ void flush()
    {
#pragma unroll
        for (int tally = 0; tally < Stage::TALLIES; tally++)
            end_run(tally);
        __syncthreads();
#pragma unroll 1
        for (u32 i = threadIdx.x; i < PLACES; i += THREADS) {
            const u32 *place = counter_words() + i;
            u64 high = Stage::WEIGHTED ? place[2 * PLACES] : 0;
            if (*place != 0)
                join_global(keeps_greatest<Stage>((*place - 1) / length), totals + (*place - 1),
                            high << 32 | place[PLACES]);
        }
    }
};
