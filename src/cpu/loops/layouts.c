/* Loops that move elements without looking at them. */
#include <string.h>

#include "cpu/loops/variant.h"

#define DEFINE_PLANES(fields, T)                                                                   \
    INLINE void split_block_##fields##_##T(T *restrict a, T *restrict b, T *restrict c,            \
                                           T *restrict d, const T *restrict pixels)                \
    {                                                                                              \
        for (int i = 0; i < BLOCK; i++) {                                                          \
            T *const planes[] = {a, b, c, d};                                                      \
            UNROLLED                                                                               \
            for (int field = 0; field < (fields); field++)                                         \
                planes[field][i] = pixels[i * (fields) + field];                                   \
        }                                                                                          \
    }                                                                                              \
    static void split_##fields##_##T(char *const *planes, const char *pixels, int64_t count)       \
    {                                                                                              \
        T *a = (T *)planes[0], *b = (T *)planes[1];                                                \
        T *c = (T *)planes[(fields) > 2 ? 2 : 0], *d = (T *)planes[(fields) - 1];                  \
        for (int64_t at = 0; at < count; at += BLOCK)                                              \
            split_block_##fields##_##T(a + at, b + at, c + at, d + at,                             \
                                       (const T *)pixels + at * (fields));                         \
    }                                                                                              \
    INLINE void merge_block_##fields##_##T(T *restrict pixels, const T *a, const T *b, const T *c, \
                                           const T *d)                                             \
    {                                                                                              \
        for (int i = 0; i < BLOCK; i++) {                                                          \
            const T *const planes[] = {a, b, c, d};                                                \
            UNROLLED                                                                               \
            for (int field = 0; field < (fields); field++)                                         \
                pixels[i * (fields) + field] = planes[field][i];                                   \
        }                                                                                          \
    }                                                                                              \
    static void merge_##fields##_##T(char *pixels, const struct operand *planes, int64_t count)    \
    {                                                                                              \
        const struct operand a = planes[0], b = planes[1];                                         \
        const struct operand c = planes[(fields) > 2 ? 2 : 0], d = planes[(fields) - 1];           \
        for (int64_t at = 0; at < count; at += BLOCK)                                              \
            merge_block_##fields##_##T((T *)pixels + at * (fields), BLOCK_OF(T, a, at),            \
                                       BLOCK_OF(T, b, at), BLOCK_OF(T, c, at),                     \
                                       BLOCK_OF(T, d, at));                                        \
    }
FOR_UNSIGNED(DEFINE_PLANES, 2)
FOR_UNSIGNED(DEFINE_PLANES, 3)
FOR_UNSIGNED(DEFINE_PLANES, 4)

INLINE void copy_each(char *restrict to, int64_t to_stride, const char *restrict from,
                      int64_t from_stride, int64_t count, size_t size)
{
    _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_stride, from + i * from_stride, size);
}

/* The common strides are constants in calls of their own, so that those are vectorised. */
INLINE void copy(char *to, int64_t to_stride, const char *from, int64_t from_stride, int64_t count,
                 int64_t size)
{
    if (to_stride == size && from_stride == size)
        memmove(to, from, (size_t)(count * size));
    else if (to_stride == size && from_stride == 0)
        copy_each(to, size, from, 0, count, (size_t)size);
    else if (to_stride == size && from_stride == -size)
        copy_each(to, size, from, -size, count, (size_t)size);
    else if (to_stride == size && from_stride == 2 * size)
        copy_each(to, size, from, 2 * size, count, (size_t)size);
    else
        copy_each(to, to_stride, from, from_stride, count, (size_t)size);
}

#define DEFINE_COPY(name, T)                                                                       \
    static void name##_##T(char *to, int64_t to_stride, const char *from, int64_t from_stride,     \
                           int64_t count)                                                          \
    {                                                                                              \
        copy(to, to_stride, from, from_stride, count, sizeof(T));                                  \
    }
FOR_UNSIGNED(DEFINE_COPY, copy)

#define DEFINE_TRANSPOSE(name, T)                                                                  \
    static void name##_##T(char *to, int64_t to_pitch, const char *from, int64_t from_pitch)       \
    {                                                                                              \
        for (size_t row = 0; row < BLOCK; row++, to += to_pitch)                                   \
            copy_each(to, sizeof(T), from + row * sizeof(T), from_pitch, BLOCK, sizeof(T));        \
    }
FOR_UNSIGNED(DEFINE_TRANSPOSE, transpose)

static void stream(char *to, const char *from, int64_t size)
{
    memcpy(to, from, (size_t)size);
}

#define DEFINE_RAMP(name, T)                                                                       \
    static void name##_##T(void *out, int64_t first, int64_t step, int64_t count)                  \
    {                                                                                              \
        T value = (T)first;                                                                        \
        for (int64_t i = 0; i < count; i++, value += (T)step)                                      \
            ((T *)out)[i] = value;                                                                 \
    }
FOR_UNSIGNED(DEFINE_RAMP, ramp)

#define ENTER_PLANES(fields, T)                                                                    \
    loops->splits[size_class(sizeof(T))][fields] = split_##fields##_##T;                           \
    loops->merges[size_class(sizeof(T))][fields] = merge_##fields##_##T;
#define ENTER(table, name, T) loops->table[size_class(sizeof(T))] = name##_##T;

void VARIANT(fill_layouts)(struct loops *loops)
{
    FOR_UNSIGNED(ENTER_PLANES, 2)
    FOR_UNSIGNED(ENTER_PLANES, 3)
    FOR_UNSIGNED(ENTER_PLANES, 4)
    FOR_UNSIGNED(ENTER, copies, copy)
    FOR_UNSIGNED(ENTER, transposes, transpose)
    FOR_UNSIGNED(ENTER, ramps, ramp)
    loops->stream = stream;
}
