/* A lane's u8 points, kept four to a register for as long as CUDA's SIMD functions can work on
 * them. emit/bytes.c says which function stands for which primitive. */
#pragma once

#include "cuda/kernels/memory.cuh"

template <int V>
struct bytes {
    u32 words[V / 4];

    __device__ __forceinline__ u8 operator[](int i) const
    {
        return unpack<u8>(words, i);
    }
};

/* Each word is `word(w)`. */
template <int V, class Word>
DEVICE bytes<V> bytes_of(Word word)
{
    bytes<V> all;
#pragma unroll
    for (int w = 0; w < V / 4; w++)
        all.words[w] = word(w);
    return all;
}

DEVICE u32 four_times(u8 value)
{
    return value * 0x01010101U;
}

/* Each byte from `a` where the mask's is not 0, else from `b`. */
DEVICE u32 select_bytes(u32 mask, u32 a, u32 b)
{
    u32 signs = ((mask & 0x7f7f7f7f) + 0x7f7f7f7f) | mask;
#ifdef __CUDA_ARCH__
    asm("prmt.b32 %0, %0, 0, 0xba98;" : "+r"(signs));
#else
    signs = (signs >> 7 & 0x01010101) * 255;
#endif
    return (a & signs) | (b & ~signs);
}

/* The four bytes from `offset` on, which is constant once loops are unrolled. The first may lie
 * before the words, and is then any value. */
DEVICE u32 word_at(const u32 *words, int offset)
{
    if (offset < 0)
        return words[0] << 8;
    return offset % 4 == 0
               ? words[offset / 4]
               : __funnelshift_r(words[offset / 4], words[offset / 4 + 1], offset % 4 * 8);
}

/* The four bytes at `offset` and then every STEP, which lie in four words or fewer. */
template <int STEP>
DEVICE u32 word_of_every(const u32 *words, int offset)
{
    u32 word = words[offset / 4];
    int places = offset % 4, merged = offset / 4;
#pragma unroll
    for (int i = 1; i < 4; i++) {
        int at = offset + i * STEP;
        bool is_last_of_word = i == 3 || (at + STEP) / 4 > at / 4;
        places |= (at % 4 + (at / 4 > merged ? 4 : 0)) << 4 * i;
        if (is_last_of_word && at / 4 > merged) {
            word = __byte_perm(word, words[at / 4], places);
            places = 0x3210 & ((16 << 4 * i) - 1);
        }
    }
    return word;
}

/* Adds the products of four u8 and four i8. */
DEVICE i32 add_products(i32 sum, u32 values, u32 weights)
{
#ifdef __CUDA_ARCH__
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(values), "r"(weights));
#else
    for (int i = 0; i < 4; i++)
        sum = multiply_add_i32(unpack<u8>(&values, i), unpack<i8>(&weights, i), sum);
#endif
    return sum;
}
