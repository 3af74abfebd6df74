/* A loop for each conversion between two types. */
#include "math/arithmetic.h"

#include "cpu/loops/variant.h"

/* A macro cannot expand within itself, so pairs of types need these beside the FOR_ sets. */
#define FROM_INTEGERS(F) F(u8) F(u16) F(u32) F(u64) F(i8) F(i16) F(i32) F(i64)
#define FROM_SCALARS(F) FROM_INTEGERS(F) F(f32) F(f64) F(f16) F(bf16)

#define DEFINE(how, FROM, TO)                                                                      \
    static void how##_##FROM##_##TO##_loop(void *out, const struct operand *in, int64_t count)     \
    {                                                                                              \
        const struct operand x = in[0];                                                            \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            const FROM *a = BLOCK_OF(FROM, x, at);                                                 \
            VECTORISED                                                                             \
            for (int i = 0; i < BLOCK; i++)                                                        \
                ((TO *)out)[at + i] = how##_##FROM##_##TO(a[i]);                                   \
        }                                                                                          \
    }
#define DEFINE_CONVERTS(FROM) FOR_SCALARS(DEFINE, convert, FROM)
#define DEFINE_WRAPS(FROM) FOR_INTEGERS(DEFINE, wrap, FROM)
FROM_SCALARS(DEFINE_CONVERTS)
FROM_INTEGERS(DEFINE_WRAPS)

#define ENTER(how, FROM, TO) loops->how##s[SCALAR_##FROM][SCALAR_##TO] = how##_##FROM##_##TO##_loop;
#define ENTER_CONVERTS(FROM) FOR_SCALARS(ENTER, convert, FROM)
#define ENTER_WRAPS(FROM) FOR_INTEGERS(ENTER, wrap, FROM)

void VARIANT(fill_converts)(struct loops *loops)
{
    FROM_SCALARS(ENTER_CONVERTS)
    FROM_INTEGERS(ENTER_WRAPS)
}
