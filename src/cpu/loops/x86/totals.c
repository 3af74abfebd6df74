/* Totals and scans whose order does not matter. Each leaves what does not fill its vectors to the
 * loop that it replaces. */
#include "math/arithmetic.h"

#include "cpu/loops/x86/vectors.h"

enum { CHAINS = 4 };

static total_loop *any_sum_u8, *any_minimum_f64, *any_maximum_f64;

static void sum_u8(struct total *total, const void *values, const i64 *positions, int64_t count)
{
    const u8 *in = values;
    u64s sums = {};
    int64_t at = 0;
    for (; at + BLOCK <= count; at += BLOCK) {
        UNROLLED
        for (int i = 0; i < BLOCK; i += VECTOR)
            sums += (u64s)WIDE(sad_epu8)((bits)load_u8_u8(in + at + i), (bits){});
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

/* These move whole parts of 16 bytes: up by `count`, with zeros behind, and the last to all. */
#ifdef __AVX512BW__
#define PARTS_UP(x, count) _mm512_alignr_epi64((bits)(x), (bits){}, 8 - 2 * (count))
#define LAST_PART(x) _mm512_shuffle_i64x2((bits)(x), (bits)(x), 0xFF)
#else
#define PARTS_UP(x, count)                                                                         \
    _mm256_permute2x128_si256((bits)(x), (bits)(x), (count) == 1 ? 0x08 : 0x88)
#define LAST_PART(x) _mm256_permute2x128_si256((bits)(x), (bits)(x), 0x11)
#endif

/* Sums within each 16 bytes, then adds the totals of the parts before. */
#define DEFINE_SCAN(T, last_element)                                                               \
    static scan_loop *any_scan_##T;                                                                \
    static void scan_##T(void *out, const void *values, union scalar *running, union scalar carry, \
                         int64_t count)                                                            \
    {                                                                                              \
        T##s so_far = all_##T(running->as_##T + carry.as_##T);                                     \
        int64_t at = 0;                                                                            \
        for (; at + LANES(T) <= count; at += LANES(T)) {                                           \
            T##s x = load_##T##_##T((const T *)values + at);                                       \
            if (sizeof(T) == 4)                                                                    \
                x += (T##s)WIDE(bslli_epi128)((bits)x, 4);                                         \
            x += (T##s)WIDE(bslli_epi128)((bits)x, 8);                                             \
            T##s own = (T##s)WIDE(shuffle_epi32)((bits)x, last_element);                           \
            T##s through = own + (T##s)PARTS_UP(own, 1);                                           \
            through += (T##s)PARTS_UP(through, 2);                                                 \
            put_##T((T *)out + at, x + (through - own) + so_far);                                  \
            so_far += (T##s)LAST_PART(through);                                                    \
        }                                                                                          \
        running->as_##T = so_far[0] - carry.as_##T;                                                \
        any_scan_##T((T *)out + at, (const T *)values + at, running, carry, count - at);           \
    }
DEFINE_SCAN(u32, 0xFF)
DEFINE_SCAN(u64, 0xEE)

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
    scan_loop **sums = loops->scans[COMBINE_ADD];
    any_scan_u32 = sums[SCALAR_u32];
    any_scan_u64 = sums[SCALAR_u64];
    sums[SCALAR_u32] = sums[SCALAR_i32] = scan_u32;
    sums[SCALAR_u64] = sums[SCALAR_i64] = scan_u64;
}
