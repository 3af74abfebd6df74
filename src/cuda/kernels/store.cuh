/* Stores. Accesses are as in load.cuh; a store's column is x itself. */
#pragma once

#include "cuda/kernels/point.cuh"

/* Copies the start of the warp's memory to any address, in aligned chunks but for its two ends. */
static __device__ __noinline__ void flush_warp_memory(i64 address, int size)
{
    const char *bytes = warp_memory();
    int head = least((int)-address & 15, size);
    int chunks = (size - head) / 16;
    __syncwarp();
#pragma unroll 1
    for (int i = lane(); i < chunks; i += LANES) {
        u32 words[8];
        load_shared<16>(words, bytes + i * 16);
        if (head) {
            load_shared<16>(words + 4, bytes + i * 16 + 16);
            drop_bytes<4, 16>(words, head);
        }
        store_chunk<16>(address + head + i * 16, words);
    }
    int odd = lane() < 16 ? lane() : head + chunks * 16 + lane() - 16;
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
        if (at < size)
            store_chunk<CHUNK>(address + at, words);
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
        i64 start = Access::row(a, p) + (i64)p.from * PIXEL;
        int count = p.inner ? LANES * V : (int)(p.to - p.from);
        int place = p.inner ? lane() * V : (int)(p.at[X] - p.from);
        bool wanted = (u32)place < (u32)count;
        bool aligned = (((int)start & (CHUNK - 1)) | (count & (V - 1))) == 0;
        if (BYTES == CHUNK && aligned) {
            if (wanted)
                store_chunk<CHUNK>(start + place * PIXEL, words);
            return;
        }
        if (wanted)
            store_shared<BYTES>(warp_memory() + place * PIXEL, words);
        if (aligned)
            flush_in_chunks<CHUNK, BYTES>(start, count * PIXEL);
        else if (sizeof(Unit) >= 4)
            flush_in_chunks<4, BYTES>(start, count * PIXEL);
        else
            flush_warp_memory(start, count * PIXEL);
    }
};

template <class Access, int V, class T>
DEVICE void store_field(const arguments &a, const point &p, int i, int offset, T value)
{
    if (i < count_wanted<V>(p))
        write_global(Access::row(a, p) + offset + (i64)(p.at[X] + i) * Access::stride(a), value);
}

template <class Access, int V, class T>
DEVICE void scatter_field(const arguments &a, const point &p, int i, int offset, T value, i64 at,
                          u8 flag, i64 stride, i64 limit)
{
    if (flag && i < count_wanted<V>(p) && (u64)at < (u64)limit)
        write_global(Access::row(a, p) + offset + at * stride, value);
}
