/* The thread's place, and the ways in which memory and a warp are reached. */
#pragma once

#include "math/arithmetic.h"

#define DEVICE static __device__ __forceinline__

constexpr int LANES = 32;
constexpr u32 ALL_LANES = 0xffffffff;

DEVICE int lane()
{
    return threadIdx.x % LANES;
}

DEVICE int warp()
{
    return threadIdx.x / LANES;
}

template <class T>
DEVICE T least(T a, T b)
{
    return a < b ? a : b;
}

template <class T>
DEVICE T most(T a, T b)
{
    return a > b ? a : b;
}

/* The low bytes of `bits` as a T. */
template <class T, class Bits>
DEVICE T from_bits(Bits bits)
{
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Addresses are integers until they are used; this tells the compiler which memory they are in. */
template <class T>
DEVICE T *global(i64 address)
{
#ifdef __CUDA_ARCH__
    return (T *)__cvta_global_to_generic((size_t)address);
#else
    return (T *)address;
#endif
}

/* BYTES moved by one instruction. */
template <int BYTES>
struct __align__(BYTES) chunk
{
    u32 words[BYTES / 4];
};

/* The widest such move that divides `bytes`, itself a multiple of 4. */
constexpr __device__ int chunk_size(int bytes)
{
    return bytes % 16 == 0 ? 16 : bytes % 8 == 0 ? 8 : 4;
}

template <int BYTES>
DEVICE void load_words(u32 *words, const void *from)
{
    constexpr int SIZE = chunk_size(BYTES);
#pragma unroll
    for (int i = 0; i < BYTES / SIZE; i++) {
        chunk<SIZE> loaded = ((const chunk<SIZE> *)from)[i];
#pragma unroll
        for (int k = 0; k < SIZE / 4; k++)
            words[i * SIZE / 4 + k] = loaded.words[k];
    }
}

template <int BYTES>
DEVICE void store_words(void *to, const u32 *words)
{
    constexpr int SIZE = chunk_size(BYTES);
#pragma unroll
    for (int i = 0; i < BYTES / SIZE; i++) {
        chunk<SIZE> stored;
#pragma unroll
        for (int k = 0; k < SIZE / 4; k++)
            stored.words[k] = words[i * SIZE / 4 + k];
        ((chunk<SIZE> *)to)[i] = stored;
    }
}

/* The T that lies `offset` bytes into registers; `offset` is constant once loops are unrolled. */
template <class T>
DEVICE T unpack(const u32 *words, int offset)
{
    u32 word = words[offset / 4];
    if constexpr (sizeof(T) == 8)
        return from_bits<T>((u64)words[offset / 4 + 1] << 32 | word);
    else if constexpr (sizeof(T) == 4)
        return from_bits<T>(word);
    else if constexpr (sizeof(T) == 2)
        return (T)(word >> offset % 4 * 8);
    else
        return (T)__byte_perm(word, 0, 0x4440 + offset % 4);
}

template <class T>
DEVICE void pack(u32 *words, int offset, T value)
{
    u32 &word = words[offset / 4];
    if constexpr (sizeof(T) == 8) {
        word = (u32)from_bits<u64>(value);
        words[offset / 4 + 1] = (u32)(from_bits<u64>(value) >> 32);
    } else if constexpr (sizeof(T) == 4) {
        word = from_bits<u32>(value);
    } else {
        u32 place = (sizeof(T) == 1 ? 0xf : 0xff) << offset % 4 * 4;
        word = __byte_perm(word, (u32)value, (0x3210 & ~place) | (0x54 << offset % 4 * 4 & place));
    }
}

/* Drops the first `skew` bytes, fewer than SPARE, of WORDS words and SPARE bytes more. */
template <int WORDS, int SPARE>
DEVICE void drop_bytes(u32 *words, int skew)
{
#pragma unroll
    for (int step = SPARE / 8; step > 0; step /= 2) {
#pragma unroll
        for (int i = 0; i < WORDS + step; i++)
            words[i] = skew & step * 4 ? words[i + step] : words[i];
    }
#pragma unroll
    for (int i = 0; i < WORDS; i++)
        words[i] = __funnelshift_r(words[i], words[i + 1], skew * 8);
}

/* Passes each word of a value through `move`, a shuffle. */
template <class T, class Move>
DEVICE T shuffle_words(T value, Move move)
{
    u32 words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
#pragma unroll
    for (u32 &word : words)
        word = move(word);
    memcpy(&value, words, sizeof value);
    return value;
}

template <class T>
DEVICE T from_lane(T value, int source)
{
    return shuffle_words(value, [=](u32 word) { return __shfl_sync(ALL_LANES, word, source); });
}

template <class T>
DEVICE T from_lane_below(T value, int distance)
{
    return shuffle_words(value,
                         [=](u32 word) { return __shfl_up_sync(ALL_LANES, word, distance); });
}

/* Every lane gets the join of the first WIDTH lanes' values, or of its own run of WIDTH. `join`
 * must commute. */
template <int WIDTH = LANES, class T, class Join>
DEVICE T warp_reduce(T value, Join join)
{
#pragma unroll
    for (int distance = 1; distance < WIDTH; distance *= 2)
        value = join(value, shuffle_words(value, [=](u32 word) {
                         return __shfl_xor_sync(ALL_LANES, word, distance);
                     }));
    return value;
}

template <class T>
DEVICE T warp_least(T value)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(T) == 4)
        return __reduce_min_sync(ALL_LANES, value);
    else
#endif
        return warp_reduce(value, [](T a, T b) { return least(a, b); });
}

/* Each lane gets the join of the values up to its own, in order. */
template <int WIDTH = LANES, class T, class Join>
DEVICE T warp_scan(T value, Join join)
{
#pragma unroll
    for (int distance = 1; distance < WIDTH; distance *= 2) {
        T below = from_lane_below(value, distance);
        if (lane() >= distance)
            value = join(below, value);
    }
    return value;
}
