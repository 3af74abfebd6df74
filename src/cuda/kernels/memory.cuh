/* Moves between memory and registers, and scalars packed in registers. */
#pragma once

#include "cuda/kernels/hardware.cuh"

/* BYTES moved by one instruction. */
template <int BYTES>
struct __align__(BYTES) chunk {
    u32 words[BYTES / 4];
};

/* The widest such move that divides `bytes`, itself a multiple of 4. */
constexpr __device__ int chunk_size(int bytes)
{
    return bytes % 16 == 0 ? 16 : bytes % 8 == 0 ? 8 : 4;
}

template <int BYTES>
DEVICE void copy_words(u32 *to, const u32 *from)
{
#pragma unroll
    for (int i = 0; i < BYTES / 4; i++)
        to[i] = from[i];
}

template <int BYTES>
DEVICE void load_shared(u32 *words, const void *from)
{
    constexpr int SIZE = chunk_size(BYTES);
#pragma unroll
    for (int i = 0; i < BYTES / SIZE; i++) {
        chunk<SIZE> loaded = ((const chunk<SIZE> *)from)[i];
        copy_words<SIZE>(words + i * SIZE / 4, loaded.words);
    }
}

template <int BYTES>
DEVICE void store_shared(void *to, const u32 *words)
{
    constexpr int SIZE = chunk_size(BYTES);
#pragma unroll
    for (int i = 0; i < BYTES / SIZE; i++) {
        chunk<SIZE> stored;
        copy_words<SIZE>(stored.words, words + i * SIZE / 4);
        ((chunk<SIZE> *)to)[i] = stored;
    }
}

/* Addresses in global memory are integers, which the compiler would reach by slower generic moves.
 * (Told by __cvta_global_to_generic instead, NVRTC 13.0 never finishes compiling some kernels.)
 * These move 1, 2, 4, 8 or 16 aligned bytes. */
#ifdef __CUDA_ARCH__

#define IF_WANTED(flag, instruction)                                                               \
    "{ .reg .pred p; setp.ne.u32 p, " flag ", 0; @p " instruction "; }"

template <int SIZE>
DEVICE void load_chunk(u32 *w, i64 from, u32 wanted = true)
{
    if constexpr (SIZE == 16)
        asm volatile(IF_WANTED("%5", "ld.global.v4.u32 {%0, %1, %2, %3}, [%4]")
                     : "+r"(w[0]), "+r"(w[1]), "+r"(w[2]), "+r"(w[3])
                     : "l"(from), "r"(wanted));
    else if constexpr (SIZE == 8)
        asm volatile(IF_WANTED("%3", "ld.global.v2.u32 {%0, %1}, [%2]")
                     : "+r"(w[0]), "+r"(w[1])
                     : "l"(from), "r"(wanted));
    else if constexpr (SIZE == 4)
        asm volatile(IF_WANTED("%2", "ld.global.u32 %0, [%1]")
                     : "+r"(w[0])
                     : "l"(from), "r"(wanted));
    else if constexpr (SIZE == 2)
        asm volatile(IF_WANTED("%2", "ld.global.u16 %0, [%1]")
                     : "+r"(w[0])
                     : "l"(from), "r"(wanted));
    else
        asm volatile(IF_WANTED("%2", "ld.global.u8 %0, [%1]")
                     : "+r"(w[0])
                     : "l"(from), "r"(wanted));
}

template <int SIZE>
DEVICE void store_chunk(i64 to, const u32 *w, u32 wanted = true)
{
    if constexpr (SIZE == 16)
        asm volatile(IF_WANTED("%1", "st.global.v4.u32 [%0], {%2, %3, %4, %5}")::"l"(to),
                     "r"(wanted), "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]));
    else if constexpr (SIZE == 8)
        asm volatile(IF_WANTED("%1", "st.global.v2.u32 [%0], {%2, %3}")::"l"(to), "r"(wanted),
                     "r"(w[0]), "r"(w[1]));
    else if constexpr (SIZE == 4)
        asm volatile(IF_WANTED("%1", "st.global.u32 [%0], %2")::"l"(to), "r"(wanted), "r"(w[0]));
    else if constexpr (SIZE == 2)
        asm volatile(IF_WANTED("%1", "st.global.u16 [%0], %2")::"l"(to), "r"(wanted), "r"(w[0]));
    else
        asm volatile(IF_WANTED("%1", "st.global.u8 [%0], %2")::"l"(to), "r"(wanted), "r"(w[0]));
}

#else

template <int SIZE>
DEVICE void load_chunk(u32 *w, i64 from, bool wanted = true)
{
    if (!wanted)
        return;
    if constexpr (SIZE >= 4)
        load_shared<SIZE>(w, (const void *)from);
    else
        w[0] = SIZE == 2 ? *(const u16 *)from : *(const u8 *)from;
}

template <int SIZE>
DEVICE void store_chunk(i64 to, const u32 *w, bool wanted = true)
{
    if (!wanted)
        return;
    if constexpr (SIZE >= 4)
        store_shared<SIZE>((void *)to, w);
    else if constexpr (SIZE == 2)
        *(u16 *)to = (u16)w[0];
    else
        *(u8 *)to = (u8)w[0];
}

#endif

/* Leaves the words as they are where `wanted` is false. */
template <int BYTES>
DEVICE void load_global_if(u32 wanted, u32 *words, i64 from)
{
    constexpr int SIZE = chunk_size(BYTES);
#pragma unroll
    for (int i = 0; i < BYTES; i += SIZE)
        load_chunk<SIZE>(words + i / 4, from + i, wanted);
}

template <class T>
DEVICE T read_global(i64 from)
{
    as_words<T> loaded = {};
    load_chunk<sizeof(T)>(loaded.words, from);
    return loaded.value;
}

template <class T>
DEVICE void write_global(i64 to, T value)
{
    if constexpr (sizeof(T) < 4) {
        u32 word = (u32)value;
        store_chunk<sizeof(T)>(to, &word);
    } else {
        store_chunk<sizeof(T)>(to, as_words<T>{value}.words);
    }
}

/* For a plan's tables, which no kernel writes: the compiler may move and share these reads, and the
 * first cache keeps them in preference to the pixels that stream through it. */
template <class T>
DEVICE T read_table(const T *from)
{
#ifdef __CUDA_ARCH__
    as_words<T> loaded;
    u32 *w = loaded.words;
    if constexpr (sizeof(T) == 16)
        asm("ld.global.nc.L1::evict_last.v4.u32 {%0, %1, %2, %3}, [%4];"
            : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3])
            : "l"(from));
    else if constexpr (sizeof(T) == 8)
        asm("ld.global.nc.L1::evict_last.v2.u32 {%0, %1}, [%2];"
            : "=r"(w[0]), "=r"(w[1])
            : "l"(from));
    else
        asm("ld.global.nc.L1::evict_last.u32 %0, [%1];" : "=r"(w[0]) : "l"(from));
    return loaded.value;
#else
    return *from;
#endif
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

/* Drops the first `skew` bytes, a multiple of UNIT below SPARE, of WORDS words and SPARE bytes
 * more.
 */
template <int WORDS, int SPARE, int UNIT = 1>
DEVICE void drop_bytes(u32 *words, int skew)
{
    constexpr int STEP = SPARE / 8;
#pragma unroll
    for (int i = 0; i < WORDS + STEP; i++) {
        u32 kept = words[i], next = words[i + most(STEP, 1)];
        words[i] = STEP == 0         ? __funnelshift_r(kept, next, skew * 8)
                   : skew & STEP * 4 ? next
                                     : kept;
    }
    if constexpr (STEP > 0 && SPARE / 2 > UNIT)
        drop_bytes<WORDS, SPARE / 2, UNIT>(words, skew);
}
