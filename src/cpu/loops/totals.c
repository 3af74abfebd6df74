/* The loops of reductions and scans. Lanes are the same for every instruction set, and are folded
 * in one order, so float sums are too. */
#include "math/arithmetic.h"

#include "cpu/loops/variant.h"

#define JOIN_ADD(T) add_##T
#define JOIN_MIN(T) minimum_##T
#define JOIN_MAX(T) maximum_##T
#define JOIN_MULTIPLY(T) multiply_##T

#define ITSELF(T, x) (x)
#define SQUARED(T, x) multiply_##T(x, x)

/* Joins a term for each value in lanes of type LANE; what does not fill them goes one by one. */
#define DEFINE_TERMS(name, combine, TERM, T, LANE, TOTAL, LANES)                                   \
    static void name(struct total *total, const void *values, const i64 *, int64_t count)          \
    {                                                                                              \
        const T *in = values;                                                                      \
        TOTAL so_far = total->value.as_##TOTAL;                                                    \
        int64_t at = 0;                                                                            \
        if (count >= (LANES)) {                                                                    \
            LANE lanes[LANES];                                                                     \
            for (int i = 0; i < (LANES); i++)                                                      \
                lanes[i] = TERM(LANE, (LANE)in[i]);                                                \
            for (at = (LANES); at + (LANES) <= count; at += (LANES)) {                             \
                VECTORISED                                                                         \
                for (int i = 0; i < (LANES); i++)                                                  \
                    lanes[i] = JOIN_##combine(LANE)(lanes[i], TERM(LANE, (LANE)in[at + i]));       \
            }                                                                                      \
            so_far = JOIN_##combine(TOTAL)(so_far, fold_##combine##_##LANE(lanes, LANES));         \
        }                                                                                          \
        for (; at < count; at++)                                                                   \
            so_far = JOIN_##combine(TOTAL)(so_far, TERM(TOTAL, (TOTAL)in[at]));                    \
        total->value.as_##TOTAL = so_far;                                                          \
    }
#define DEFINE_TOTAL(combine, T, ...)                                                              \
    DEFINE_TERMS(total_##combine##_##T, combine, ITSELF, T, __VA_ARGS__)

#define DEFINE_FOLD_INTEGERS(combine, TOTAL, LANE)                                                 \
    INLINE TOTAL fold_##combine##_##LANE(const LANE *lanes, int count)                             \
    {                                                                                              \
        TOTAL so_far = COMBINE_##combine == COMBINE_ADD        ? 0                                 \
                       : COMBINE_##combine == COMBINE_MULTIPLY ? 1                                 \
                                                               : (TOTAL)lanes[0];                  \
        for (int i = 0; i < count; i++)                                                            \
            so_far = JOIN_##combine(TOTAL)(so_far, (TOTAL)lanes[i]);                               \
        return so_far;                                                                             \
    }
#define DEFINE_FOLD_FLOATS(combine, T)                                                             \
    INLINE T fold_##combine##_##T(T *lanes, int count)                                             \
    {                                                                                              \
        _Pragma("GCC unroll 6") for (int half = count / 2; half > 0; half /= 2)                    \
        {                                                                                          \
            for (int i = 0; i < half; i++)                                                         \
                lanes[i] = JOIN_##combine(T)(lanes[i], lanes[half + i]);                           \
        }                                                                                          \
        return lanes[0];                                                                           \
    }
#define DEFINE_FOLD_EXTREME(combine, T) DEFINE_FOLD_INTEGERS(combine, T, T)

DEFINE_FOLD_INTEGERS(ADD, i32, i16)
DEFINE_FOLD_INTEGERS(ADD, i64, i32)
DEFINE_FOLD_INTEGERS(ADD, u64, u64)
DEFINE_FOLD_FLOATS(ADD, f64)
DEFINE_FOLD_INTEGERS(MULTIPLY, u64, u64)
DEFINE_FOLD_FLOATS(MULTIPLY, f64)
FOR_INTEGERS(DEFINE_FOLD_EXTREME, MIN)
FOR_INTEGERS(DEFINE_FOLD_EXTREME, MAX)

static_assert(LONGEST_STRIP / 64 * 255 <= INT16_MAX, "a lane holds the sum of a strip's bytes");
DEFINE_TOTAL(ADD, u8, i16, i64, 64)
DEFINE_TOTAL(ADD, i8, i16, i64, 64)
DEFINE_TOTAL(ADD, u16, i32, i64, 32)
DEFINE_TOTAL(ADD, i16, i32, i64, 32)
DEFINE_TOTAL(ADD, u32, u64, u64, 32)
DEFINE_TOTAL(ADD, i32, u64, u64, 32)
DEFINE_TOTAL(ADD, u64, u64, u64, 32)
DEFINE_TOTAL(ADD, i64, u64, u64, 32)
DEFINE_TOTAL(ADD, f32, f64, f64, 32)
DEFINE_TOTAL(ADD, f64, f64, f64, 32)
DEFINE_TOTAL(MULTIPLY, u64, u64, u64, 8)
DEFINE_TOTAL(MULTIPLY, i64, u64, u64, 8)
DEFINE_TOTAL(MULTIPLY, f64, f64, f64, 32)

DEFINE_TERMS(squares_f32, ADD, SQUARED, f32, f64, f64, 32)
DEFINE_TERMS(squares_f64, ADD, SQUARED, f64, f64, f64, 32)

#define DEFINE_EXTREME(combine, T) DEFINE_TOTAL(combine, T, T, T, (sizeof(T) == 8 ? 32 : 64))
FOR_INTEGERS(DEFINE_EXTREME, MIN)
FOR_INTEGERS(DEFINE_EXTREME, MAX)

/* Both extremes, and a NaN if there is any, are among three extremes of the bits as integers. */
#define DEFINE_FLOAT_EXTREME(combine, T, U, I)                                                     \
    static void total_##combine##_##T(struct total *total, const void *values, const i64 *,        \
                                      int64_t count)                                               \
    {                                                                                              \
        const T *in = values;                                                                      \
        U highest = T##_bits(total->value.as_##T);                                                 \
        I most = (I)highest, least = most;                                                         \
        for (int64_t i = 0; i < count; i++) {                                                      \
            highest = maximum_##U(highest, T##_bits(in[i]));                                       \
            most = maximum_##I(most, (I)T##_bits(in[i]));                                          \
            least = minimum_##I(least, (I)T##_bits(in[i]));                                        \
        }                                                                                          \
        T two = JOIN_##combine(T)(T##_from_bits((U)most), T##_from_bits((U)least));                \
        total->value.as_##T = JOIN_##combine(T)(two, T##_from_bits(highest));                      \
    }
DEFINE_FLOAT_EXTREME(MIN, f32, u32, i32)
DEFINE_FLOAT_EXTREME(MAX, f32, u32, i32)
DEFINE_FLOAT_EXTREME(MIN, f64, u64, i64)
DEFINE_FLOAT_EXTREME(MAX, f64, u64, i64)

/* Most strips hold no new extreme, and their positions are never read. */
#define DEFINE_ARG(combine, T)                                                                     \
    INLINE bool ties_##combine##_##T(T a, T b)                                                     \
    {                                                                                              \
        return equal_##T(a, b) | (not_equal_##T(a, a) & not_equal_##T(b, b));                      \
    }                                                                                              \
    static void total_ARG##combine##_##T(struct total *total, const void *values,                  \
                                         const i64 *positions, int64_t count)                      \
    {                                                                                              \
        const T *in = values;                                                                      \
        struct total strip = {.value.as_##T = in[0]};                                              \
        total_##combine##_##T(&strip, values, nullptr, count);                                     \
        T extreme = JOIN_##combine(T)(total->value.as_##T, strip.value.as_##T);                    \
        if (!ties_##combine##_##T(extreme, strip.value.as_##T))                                    \
            return;                                                                                \
        i64 first =                                                                                \
            ties_##combine##_##T(extreme, total->value.as_##T) ? total->position : INT64_MAX;      \
        for (int64_t i = 0; i < count; i++) {                                                      \
            i64 position = positions[i];                                                           \
            first =                                                                                \
                minimum_i64(first, ties_##combine##_##T(extreme, in[i]) ? position : INT64_MAX);   \
        }                                                                                          \
        total->value.as_##T = extreme;                                                             \
        total->position = first;                                                                   \
    }
FOR_NUMBERS(DEFINE_ARG, MIN)
FOR_NUMBERS(DEFINE_ARG, MAX)

#define DEFINE_SCAN(combine, T)                                                                    \
    static void scan_##combine##_##T(void *out, const void *values, union scalar *running,         \
                                     union scalar carry, int64_t count)                            \
    {                                                                                              \
        T so_far = running->as_##T;                                                                \
        _Pragma("GCC unroll 4") for (int64_t i = 0; i < count; i++)                                \
        {                                                                                          \
            so_far = JOIN_##combine(T)(so_far, ((const T *)values)[i]);                            \
            ((T *)out)[i] = JOIN_##combine(T)(carry.as_##T, so_far);                               \
        }                                                                                          \
        running->as_##T = so_far;                                                                  \
    }
FOR_NUMBERS(DEFINE_SCAN, ADD)
FOR_NUMBERS(DEFINE_SCAN, MIN)
FOR_NUMBERS(DEFINE_SCAN, MAX)

#define ENTER(kind, combine, T)                                                                    \
    loops->kind##s[COMBINE_##combine][SCALAR_##T] = kind##_##combine##_##T;

void VARIANT(fill_totals)(struct loops *loops)
{
    FOR_NUMBERS(ENTER, total, ADD)
    FOR_NUMBERS(ENTER, total, MIN)
    FOR_NUMBERS(ENTER, total, MAX)
    ENTER(total, MULTIPLY, u64)
    ENTER(total, MULTIPLY, i64)
    ENTER(total, MULTIPLY, f64)
    FOR_NUMBERS(ENTER, total, ARGMIN)
    FOR_NUMBERS(ENTER, total, ARGMAX)
    loops->squares[SCALAR_f32] = squares_f32;
    loops->squares[SCALAR_f64] = squares_f64;
    FOR_NUMBERS(ENTER, scan, ADD)
    FOR_NUMBERS(ENTER, scan, MIN)
    FOR_NUMBERS(ENTER, scan, MAX)
}
