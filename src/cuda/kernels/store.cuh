/* Stores. Accesses are as in load.cuh; a store's column is x itself. */
#pragma once

#include "cuda/kernels/point.cuh"

/* Copies the start of the warp's memory, up to BYTES a lane, to any address: in aligned chunks but
 * for its two ends. */
template <int CHUNK, int BYTES>
static __device__ __noinline__ void flush_skewed(i64 address, int size)
{
    const char *bytes = warp_memory();
    int head = least((int)-address & (CHUNK - 1), size);
    int tail = head + ((size - head) & -CHUNK);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < BYTES / CHUNK; i++) {
        int at = (i * LANES + lane()) * CHUNK;
        u32 words[CHUNK / 2];
        load_shared<CHUNK>(words, bytes + at);
        load_shared<CHUNK>(words + CHUNK / 4, bytes + at + CHUNK);
        drop_bytes<CHUNK / 4, CHUNK>(words, head);
        store_chunk<CHUNK>(address + head + at, words, head + at < tail);
    }
    int odd = lane() < 16 ? lane() : tail + lane() - 16;
    if (odd < (lane() < 16 ? head : size))
        write_global(address + odd, bytes[odd]);
    __syncwarp();
}

/* The same for up to BYTES a lane, where the address and the size are multiples of CHUNK. */
template <int CHUNK, int BYTES>
DEVICE void flush_in_chunks(i64 address, int size)
{
    __syncwarp();
#pragma unroll
    for (int i = 0; i < BYTES / CHUNK; i++) {
        int at = (i * LANES + lane()) * CHUNK;
        u32 words[CHUNK / 4];
        load_shared<CHUNK>(words, warp_memory() + at);
        store_chunk<CHUNK>(address + at, words, at < size);
    }
    __syncwarp();
}

/* The packed pixels of a lane's V points. Unless each lane has one aligned chunk, they go through
 * the warp's memory, so that whole sectors are written at once. */
template <class Access, int V, int PIXEL, class Unit>
struct packed_store {
    static constexpr int BYTES = V * PIXEL, CHUNK = chunk_size(BYTES);
    u32 words[BYTES / 4] = {};

    template <class T>
    __device__ __forceinline__ void set(int i, int offset, T value)
    {
        pack(words, i * PIXEL + offset, value);
    }

    template <class Bytes>
    __device__ __forceinline__ void set_all(const Bytes &values)
    {
        copy_words<BYTES>(words, values.words);
    }

    __device__ __forceinline__ void write(const arguments &a, const point &p) const
    {
        int count = p.inner ? LANES * V : (int)(p.to - p.from);
        int place = p.inner ? lane() * V : (int)(p.at[X] - p.from);
        bool wanted = (u32)place < (u32)count;
        bool aligned = is_aligned<Access, CHUNK>(a, p, (i64)p.from * PIXEL) & (count % V == 0);
        if (BYTES == CHUNK && aligned) {
            store_chunk<CHUNK>(Access::row(a, p, (i64)p.at[X] * PIXEL), words, wanted);
            return;
        }
        i64 start = Access::row(a, p, (i64)p.from * PIXEL);
        if (wanted)
            store_shared<BYTES>(warp_memory() + place * PIXEL, words);
        if (aligned)
            flush_in_chunks<CHUNK, BYTES>(start, count * PIXEL);
        else if (sizeof(Unit) >= 4)
            flush_in_chunks<4, BYTES>(start, count * PIXEL);
        else
            flush_skewed<CHUNK, BYTES>(start, count * PIXEL);
    }
};

/* The word of two or four numbers, each saturated to T. */
template <class T>
DEVICE u32 saturated_word(const i32 *n)
{
    u32 word = 0;
#ifdef __CUDA_ARCH__
    if constexpr (sizeof(T) == 2 && INTEGER_SIGNED(T))
        asm("cvt.pack.sat.s16.s32 %0, %1, %2;" : "=r"(word) : "r"(n[1]), "r"(n[0]));
    else if constexpr (sizeof(T) == 2)
        asm("cvt.pack.sat.u16.s32 %0, %1, %2;" : "=r"(word) : "r"(n[1]), "r"(n[0]));
#pragma unroll
    for (int i = 2; i >= 0 && sizeof(T) == 1; i -= 2) {
        if constexpr (INTEGER_SIGNED(T))
            asm("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(n[i + 1]), "r"(n[i]));
        else
            asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(n[i + 1]), "r"(n[i]));
    }
#else
    for (int at = 0; at < 4; at += sizeof(T))
        pack(&word, at, (T)most<i32>(least<i32>(*n++, INTEGER_MAX(T)), INTEGER_MIN(T)));
#endif
    return word;
}

/* A packed store of 8- or 16-bit integers, which takes them as i32. One instruction then saturates
 * and packs two of them. */
template <class Access, int V, int PIXEL, class T>
struct saturating_store {
    i32 numbers[V * PIXEL / sizeof(T)] = {};

    __device__ __forceinline__ void set(int i, int offset, i32 number)
    {
        numbers[(i * PIXEL + offset) / sizeof(T)] = number;
    }

    __device__ __forceinline__ void write(const arguments &a, const point &p) const
    {
        packed_store<Access, V, PIXEL, T> pixels;
#pragma unroll
        for (int w = 0; w < V * PIXEL / 4; w++)
            pixels.words[w] = saturated_word<T>(numbers + w * 4 / sizeof(T));
        pixels.write(a, p);
    }
};

template <class Access, int V, class T>
DEVICE void store_field(const arguments &a, const point &p, int i, int offset, T value)
{
    if (i < count_wanted<V>(p))
        write_global(Access::row(a, p, (i64)(p.at[X] + i) * Access::stride(a)) + offset, value);
}

template <class Access, int V, class T>
DEVICE void scatter_field(const arguments &a, const point &p, int i, int offset, T value, i64 at,
                          u8 flag, i64 stride, i64 limit)
{
    if (flag && i < count_wanted<V>(p) && (u64)at < (u64)limit)
        write_global(Access::row(a, p) + offset + at * stride, value);
}
