/* Totals whose order does not matter. Each leaves what does not fill its vectors to the loop that
 * it replaces. */
#include "math/arithmetic.h"

#include "cpu/loops/x86/vectors.h"

enum { CHAINS = 4 };

static total_loop *any_sum_u8, *any_minimum_f64, *any_maximum_f64;

static void sum_u8(struct total *total, const void *values, const i64 *positions, int64_t count)
{
    const u8 *in = values;
    u64s sums = {0};
    int64_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK) {
        UNROLLED
        for (int i = 0; i < BLOCK; i += VECTOR)
            sums += (u64s)WIDE(sad_epu8)((bits)load_u8_u8(in + at + i), (bits){0});
    }
    for (int i = 0; i < LANES(u64); i++)
        total->value.as_u64 += sums[i];
    if (at < count)
        any_sum_u8(total, in + at, positions, count - at);
}

/* A maximum is the negated minimum of the negated values. */
#define DEFINE_EXTREME(name, sign)                                                                 \
    static void name##_of_f64(struct total *total, const void *values, const i64 *positions,       \
                              int64_t count)                                                       \
    {                                                                                              \
        const f64 *in = values;                                                                    \
        const int64_t step = (int64_t)CHAINS * LANES(f64);                                         \
        f64s least[CHAINS];                                                                        \
        int64_t at = 0;                                                                            \
        for (int i = 0; i < CHAINS; i++)                                                           \
            least[i] = all_f64(INFINITY);                                                          \
        for (; at + step <= count; at += step) {                                                   \
            UNROLLED                                                                               \
            for (int64_t i = 0; i < CHAINS; i++)                                                   \
                least[i] = minima_f64(least[i], sign load_f64_f64(in + at + i * LANES(f64)));      \
        }                                                                                          \
        f64s all =                                                                                 \
            sign minima_f64(minima_f64(least[0], least[1]), minima_f64(least[2], least[3]));       \
        for (int i = 0; i < LANES(f64); i++)                                                       \
            total->value.as_f64 = name##_f64(total->value.as_f64, all[i]);                         \
        if (at < count)                                                                            \
            any_##name##_f64(total, in + at, positions, count - at);                               \
    }
DEFINE_EXTREME(minimum, +)
DEFINE_EXTREME(maximum, -)

static total_loop *replace(total_loop **entry, total_loop *loop)
{
    total_loop *before = *entry;
    *entry = loop;
    return before;
}

void VARIANT(override_totals)(struct loops *loops)
{
    any_sum_u8 = replace(&loops->totals[COMBINE_ADD][SCALAR_u8], sum_u8);
    any_minimum_f64 = replace(&loops->totals[COMBINE_MIN][SCALAR_f64], minimum_of_f64);
    any_maximum_f64 = replace(&loops->totals[COMBINE_MAX][SCALAR_f64], maximum_of_f64);
}
