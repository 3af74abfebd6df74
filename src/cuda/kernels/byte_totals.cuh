/* Totals of those of a lane's u8 points that count, four at a time. */
#pragma once

#include "cuda/kernels/point.cuh"

/* A word of a lane's bytes, with `filling` in place of those that do not count. */
template <int V>
DEVICE u32 wanted_bytes(const point &p, const bytes<V> &values, int w, u32 filling)
{
    coord count = count_wanted<V>(p) - 4 * w;
    u32 kept = count >= 4 ? ~0U : count > 0 ? (1U << 8 * count) - 1 : 0;
    return (values.words[w] & kept) | (filling & ~kept);
}

template <int V>
DEVICE i32 sum_of_bytes(const point &p, const bytes<V> &values)
{
    i32 sum = 0;
#pragma unroll
    for (int w = 0; w < V / 4; w++)
        sum = add_products(sum, values.words[w],
                           wanted_bytes(p, bytes_of<V>([](int) { return four_times(1); }), w, 0));
    return sum;
}

template <int V>
DEVICE i32 sum_of_byte_products(const point &p, const bytes<V> &a, const bytes<V> &b)
{
    u32 sum = 0;
#pragma unroll
    for (int w = 0; w < V / 4; w++) {
        u32 word = wanted_bytes(p, a, w, 0);
#ifdef __CUDA_ARCH__
        asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(b.words[w]));
#else
        for (int i = 0; i < 4; i++)
            sum += unpack<u8>(&word, i) * b[4 * w + i];
#endif
    }
    return (i32)sum;
}

/* The extreme of u16 has that of their high bytes. */
template <bool LEAST, int V>
DEVICE u8 extreme_of_bytes(const point &p, const bytes<V> &values)
{
    auto join = [](u32 a, u32 b) { return LEAST ? __vminu2(a, b) : __vmaxu2(a, b); };
    u32 pair = 0;
#pragma unroll
    for (int w = 0; w < V / 4; w++) {
        u32 word = wanted_bytes(p, values, w, LEAST ? ~0U : 0);
        pair = join(w ? join(pair, word) : word, word << 8);
    }
    return (u8)(join(pair, pair << 16) >> 24);
}
