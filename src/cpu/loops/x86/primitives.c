/* Primitives that have an instruction of their own, which compilers do not find. */
#include "cpu/loops/x86/vectors.h"

#define EACH_VECTOR(T, i) UNROLLED for (int64_t i = 0; i < BLOCK; i += LANES(T))

#define DEFINE_BINARY(name, T, expression)                                                         \
    static void name##_##T##_loop(void *out, const struct operand *in, int64_t count)              \
    {                                                                                              \
        const struct operand x = in[0], y = in[1];                                                 \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            EACH_VECTOR(T, i)                                                                      \
            {                                                                                      \
                bits a = (bits)load_##T##_##T(BLOCK_OF(T, x, at) + i);                             \
                bits b = (bits)load_##T##_##T(BLOCK_OF(T, y, at) + i);                             \
                put_##T((T *)out + at + i, (T##s)(expression));                                    \
            }                                                                                      \
        }                                                                                          \
    }

#define SATURATING(F, T, suffix)                                                                   \
    F(add_saturate, T, WIDE(adds_##suffix)(a, b))                                                  \
    F(subtract_saturate, T, WIDE(subs_##suffix)(a, b))                                             \
    F(absdiff, T, WIDE(subs_##suffix)(WIDE(max_##suffix)(a, b), WIDE(min_##suffix)(a, b)))
#define ALL_SATURATING(F)                                                                          \
    SATURATING(F, u8, epu8)                                                                        \
    SATURATING(F, i8, epi8) SATURATING(F, u16, epu16) SATURATING(F, i16, epi16)
ALL_SATURATING(DEFINE_BINARY)

static void absolute_i16_loop(void *out, const struct operand *in, int64_t count)
{
    const struct operand x = in[0];
    for (int64_t at = 0; at < count; at += BLOCK) {
        EACH_VECTOR(i16, i)
        {
            bits a = (bits)load_i16_i16(BLOCK_OF(i16, x, at) + i);
            put_i16((i16 *)out + at + i, (i16s)WIDE(max_epi16)(a, WIDE(subs_epi16)((bits){}, a)));
        }
    }
}

static void select_32_bits(void *out, const struct operand *in, int64_t count)
{
    const struct operand x = in[0], y = in[1], z = in[2];
    for (int64_t at = 0; at < count; at += BLOCK) {
        EACH_VECTOR(i32, i)
        {
            i32s unset = load_u8_i32(BLOCK_OF(u8, x, at) + i) == 0;
            put_i32((i32 *)out + at + i, (load_i32_i32(BLOCK_OF(i32, y, at) + i) & ~unset) |
                                             (load_i32_i32(BLOCK_OF(i32, z, at) + i) & unset));
        }
    }
}

static void distance_loop(void *out, const struct operand *in, int64_t count)
{
    const struct operand x = in[0], y = in[1];
    for (int64_t at = 0; at < count; at += BLOCK) {
        EACH_VECTOR(f64, i)
        {
            f64s difference =
                load_f32_f64(BLOCK_OF(f32, x, at) + i) - load_f32_f64(BLOCK_OF(f32, y, at) + i);
            put_f64((f64 *)out + at + i, absolutes_f64(difference));
        }
    }
}

/* Nearly every shift is by one small count. The others go to the loop that this one replaces. */
#define DEFINE_SHIFT(name, T, to_even)                                                             \
    static map_loop *any_##name##_##T;                                                             \
    static void name##_##T##_loop(void *out, const struct operand *in, int64_t count)              \
    {                                                                                              \
        const struct operand x = in[0], y = in[1];                                                 \
        const int64_t shift = *(const T *)y.at;                                                    \
        if (y.step || shift < 1 || shift >= 8 * (int64_t)sizeof(T)) {                              \
            any_##name##_##T(out, in, count);                                                      \
            return;                                                                                \
        }                                                                                          \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            EACH_VECTOR(T, i)                                                                      \
            {                                                                                      \
                T##s a = load_##T##_##T(BLOCK_OF(T, x, at) + i);                                   \
                put_##T((T *)out + at + i, shifted_##T(a, (int)shift, to_even));                   \
            }                                                                                      \
        }                                                                                          \
    }
#define SHIFTS(F, T) F(shift_right, T, false) F(shift_right_even, T, true)
#define ALL_SHIFTS(F) SHIFTS(F, u16) SHIFTS(F, i16) SHIFTS(F, u32) SHIFTS(F, i32)
ALL_SHIFTS(DEFINE_SHIFT)

#define ENTRY(name, T) loops->primitives[PRIMITIVE_##name][SCALAR_##T]
#define ENTER(name, T, unused) ENTRY(name, T) = name##_##T##_loop;
#define KEEP(name, T, unused) any_##name##_##T = ENTRY(name, T);

void VARIANT(override_primitives)(struct loops *loops)
{
    ALL_SATURATING(ENTER)
    ALL_SHIFTS(KEEP)
    ALL_SHIFTS(ENTER)
    ENTER(absolute, i16, _)
    loops->distance = distance_loop;
    ENTRY(select, u32) = ENTRY(select, i32) = ENTRY(select, f32) = select_32_bits;
}
