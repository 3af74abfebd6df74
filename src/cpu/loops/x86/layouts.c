/* Pixels of three and four fields, transposes, and stores that pass the caches. */
#include "base/sizes.h"
#include "cpu/loops/x86/vectors.h"

/* Three parts of 16 bytes hold 16 bytes of each field. At any one place, each part has another
 * field. So two blends gather a field's bytes in one part, and a shuffle puts them in order. */
struct thirds {
    u8s field_at[3]; /* for each part, the field of each byte */
    u8s from[3];     /* for each field, where each byte of its plane lies after the blends */
    u8s to[3];       /* and the reverse */
};

static struct thirds thirds[SIZE_CLASSES];

static void fill_thirds(struct thirds *table, int size)
{
    for (int lane = 0; lane < VECTOR; lane += 16) {
        for (int byte = 0; byte < 48; byte++) {
            int field = byte / size % 3, in_plane = byte / size / 3 * size + byte % size;
            table->field_at[byte / 16][lane + byte % 16] = (u8)field;
            table->from[field][lane + in_plane] = (u8)(byte % 16);
            table->to[field][lane + byte % 16] = (u8)in_plane;
        }
    }
}

INLINE bits blend_where(u8s fields, u8 field, bits there, bits elsewhere)
{
#ifdef __AVX512BW__
    return _mm512_mask_blend_epi8(_mm512_cmpeq_epi8_mask((bits)fields, (bits)all_u8(field)),
                                  elsewhere, there);
#else
    return _mm256_blendv_epi8(elsewhere, there, (bits)(fields == field));
#endif
}

INLINE void split_three(char *const *given, const char *pixels, int64_t count, int size)
{
    const struct thirds table = thirds[size_class(size)];
    char *const planes[] = {given[0], given[1], given[2]};
    for (int64_t at = 0; at < round_up(count, BLOCK) * size; at += VECTOR) {
        bits parts[3];
        UNROLLED
        for (int64_t i = 0; i < 3; i++)
            parts[i] = load_parts(pixels + 3 * at + 16 * i, 48, 0, 1, 2, 3);
        UNROLLED
        for (int field = 0; field < 3; field++) {
            bits mixed = blend_where(table.field_at[1], field, parts[1], parts[2]);
            mixed = blend_where(table.field_at[0], field, parts[0], mixed);
            put_u8((u8 *)planes[field] + at,
                   (u8s)WIDE(shuffle_epi8)(mixed, (bits)table.from[field]));
        }
    }
}

/* Each vector holds one part of every three. */
INLINE void put_parts(u8 *to, const bits *parts)
{
#ifdef __AVX512BW__
    static const i64s firsts[] = {
        {0, 1, 8, 9, 0, 0, 2, 3}, {10, 11, 0, 0, 4, 5, 12, 13}, {0, 0, 6, 7, 14, 15, 0, 0}};
    static const i64s lasts[] = {
        {0, 1, 2, 3, 8, 9, 6, 7}, {0, 1, 10, 11, 4, 5, 6, 7}, {12, 13, 2, 3, 4, 5, 14, 15}};
    UNROLLED
    for (int64_t i = 0; i < 3; i++) {
        bits two = _mm512_permutex2var_epi64(parts[0], (bits)firsts[i], parts[1]);
        put_u8(to + i * VECTOR, (u8s)_mm512_permutex2var_epi64(two, (bits)lasts[i], parts[2]));
    }
#else
    put_u8(to, (u8s)_mm256_permute2x128_si256(parts[0], parts[1], 0x20));
    put_u8(to + 32, (u8s)_mm256_permute2x128_si256(parts[2], parts[0], 0x30));
    put_u8(to + 64, (u8s)_mm256_permute2x128_si256(parts[1], parts[2], 0x31));
#endif
}

INLINE void merge_three(char *pixels, const struct operand *given, int64_t count, int size)
{
    const struct thirds table = thirds[size_class(size)];
    const struct operand planes[] = {given[0], given[1], given[2]};
    for (int64_t at = 0; at < round_up(count, BLOCK) * size; at += VECTOR) {
        bits mixed[3], parts[3];
        int64_t in_block = at % ((int64_t)BLOCK * size);
        UNROLLED
        for (int field = 0; field < 3; field++) {
            u8s plane = load_u8_u8(BLOCK_OF(u8, planes[field], at - in_block) + in_block);
            mixed[field] = WIDE(shuffle_epi8)((bits)plane, (bits)table.to[field]);
        }
        UNROLLED
        for (int i = 0; i < 3; i++)
            parts[i] = blend_where(table.field_at[i], 0, mixed[0],
                                   blend_where(table.field_at[i], 1, mixed[1], mixed[2]));
        put_parts((u8 *)pixels + 3 * at, parts);
    }
}

#define DEFINE_PLANES(name, size)                                                                  \
    static void split_##name##_##size(char *const *planes, const char *pixels, int64_t count)      \
    {                                                                                              \
        split_##name(planes, pixels, count, size);                                                 \
    }                                                                                              \
    static void merge_##name##_##size(char *pixels, const struct operand *planes, int64_t count)   \
    {                                                                                              \
        merge_##name(pixels, planes, count, size);                                                 \
    }
DEFINE_PLANES(three, 1)

/* For the others, AVX-512 permutes across a whole vector, as the compiler knows. */
#ifndef __AVX512BW__

DEFINE_PLANES(three, 2)
DEFINE_PLANES(three, 4)
DEFINE_PLANES(three, 8)

/* Each 16 bytes of `two` take elements of `size` bytes from those of a and b in turn. */
INLINE void unpack(bits *two, bits a, bits b, int size)
{
    two[0] = size == 1   ? _mm256_unpacklo_epi8(a, b)
             : size == 2 ? _mm256_unpacklo_epi16(a, b)
             : size == 4 ? _mm256_unpacklo_epi32(a, b)
                         : _mm256_unpacklo_epi64(a, b);
    two[1] = size == 1   ? _mm256_unpackhi_epi8(a, b)
             : size == 2 ? _mm256_unpackhi_epi16(a, b)
             : size == 4 ? _mm256_unpackhi_epi32(a, b)
                         : _mm256_unpackhi_epi64(a, b);
}

/* The same for four vectors. With a size of 4, it is a transpose. */
INLINE void unpack_four(bits *four, int size)
{
    bits first[2], second[2];
    unpack(first, four[0], four[1], size);
    unpack(second, four[2], four[3], size);
    unpack(four, first[0], second[0], 2 * size);
    unpack(four + 2, first[1], second[1], 2 * size);
}

/* A shuffle gathers each field of 16 bytes in one word, and a transpose gathers the words. */
INLINE void split_four(char *const *given, const char *pixels, int64_t count, int size)
{
    char *const planes[] = {given[0], given[1], given[2], given[3]};
    const bits order = _mm256_broadcastsi128_si256(
        size == 1 ? _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)
                  : _mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    for (int64_t at = 0; at < round_up(count, BLOCK) * size; at += VECTOR) {
        bits parts[4];
        UNROLLED
        for (int64_t i = 0; i < 4; i++) {
            parts[i] = load_parts(pixels + 4 * at + 16 * i, 64, 0, 1, 2, 3);
            parts[i] = size < 4 ? _mm256_shuffle_epi8(parts[i], order) : parts[i];
        }
        unpack_four(parts, 4);
        UNROLLED
        for (int field = 0; field < 4; field++)
            put_u8((u8 *)planes[field] + at, (u8s)parts[field]);
    }
}

INLINE void merge_four(char *pixels, const struct operand *given, int64_t count, int size)
{
    const struct operand planes[] = {given[0], given[1], given[2], given[3]};
    for (int64_t at = 0; at < round_up(count, BLOCK) * size; at += VECTOR) {
        bits parts[4];
        int64_t in_block = at % ((int64_t)BLOCK * size);
        UNROLLED
        for (int field = 0; field < 4; field++)
            parts[field] = (bits)load_u8_u8(BLOCK_OF(u8, planes[field], at - in_block) + in_block);
        unpack_four(parts, size);
        u8 *to = (u8 *)pixels + 4 * at;
        put_u8(to, (u8s)_mm256_permute2x128_si256(parts[0], parts[1], 0x20));
        put_u8(to + 32, (u8s)_mm256_permute2x128_si256(parts[2], parts[3], 0x20));
        put_u8(to + 64, (u8s)_mm256_permute2x128_si256(parts[0], parts[1], 0x31));
        put_u8(to + 96, (u8s)_mm256_permute2x128_si256(parts[2], parts[3], 0x31));
    }
}

DEFINE_PLANES(four, 1)
DEFINE_PLANES(four, 2)
DEFINE_PLANES(four, 4)

#endif

/* Each 16 bytes of the vectors hold a square, which rounds of interleaving transpose. */
#define DEFINE_TRANSPOSE(T, unit)                                                                  \
    INLINE void interleave_##T(bits *rows, int64_t side)                                           \
    {                                                                                              \
        bits before[16];                                                                           \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < side; i++)                                                         \
            before[i] = rows[i];                                                                   \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < side / 2; i++) {                                                   \
            rows[2 * i] = WIDE(unpacklo_##unit)(before[i], before[i + side / 2]);                  \
            rows[2 * i + 1] = WIDE(unpackhi_##unit)(before[i], before[i + side / 2]);              \
        }                                                                                          \
    }                                                                                              \
    static void transpose_##T(char *to, int64_t to_pitch, const char *from, int64_t from_pitch)    \
    {                                                                                              \
        const int64_t size = sizeof(T), side = 16 / size;                                          \
        for (int64_t x = 0; x < BLOCK; x += LANES(T)) {                                            \
            for (int64_t y = 0; y < BLOCK; y += side) {                                            \
                bits rows[16];                                                                     \
                UNROLLED                                                                           \
                for (int64_t i = 0; i < side; i++)                                                 \
                    rows[i] = load_parts(from + (x + i) * from_pitch + y * size,                   \
                                         side * from_pitch, 0, 1, 2, 3);                           \
                UNROLLED                                                                           \
                for (int round = 0; round < __builtin_ctz(16 / sizeof(T)); round++)                \
                    interleave_##T(rows, side);                                                    \
                UNROLLED                                                                           \
                for (int64_t i = 0; i < side; i++)                                                 \
                    put_u8((u8 *)to + (y + i) * to_pitch + x * size, (u8s)rows[i]);                \
            }                                                                                      \
        }                                                                                          \
    }
#define TRANSPOSES(F) F(u8, epi8) F(u16, epi16) F(u32, epi32) F(u64, epi64)
TRANSPOSES(DEFINE_TRANSPOSE)

/* Only whole cache lines are streamed. */
static void stream(char *to, const char *from, int64_t size)
{
    int64_t at = smaller(size, (int64_t)(-(uintptr_t)to % 64));
    int64_t end = at + (size - at) / 64 * 64;
    if (at)
        memcpy(to, from, (size_t)at);
    for (; at < end; at += VECTOR)
        put_past_caches(to + at, (bits)load_u8_u8((const u8 *)from + at));
    if (end < size)
        memcpy(to + end, from + end, (size_t)(size - end));
}

#define ENTER_PLANES(name, fields, size)                                                           \
    loops->splits[size_class(size)][fields] = split_##name##_##size;                               \
    loops->merges[size_class(size)][fields] = merge_##name##_##size;
#define ENTER_TRANSPOSE(T, unit) loops->transposes[size_class(sizeof(T))] = transpose_##T;

void VARIANT(override_layouts)(struct loops *loops)
{
    for (int i = 0; i < SIZE_CLASSES; i++)
        fill_thirds(&thirds[i], 1 << i);
    ENTER_PLANES(three, 3, 1)
#ifndef __AVX512BW__
    ENTER_PLANES(three, 3, 2)
    ENTER_PLANES(three, 3, 4)
    ENTER_PLANES(three, 3, 8)
    ENTER_PLANES(four, 4, 1)
    ENTER_PLANES(four, 4, 2)
    ENTER_PLANES(four, 4, 4)
#endif
    TRANSPOSES(ENTER_TRANSPOSE)
    loops->stream = stream;
}
