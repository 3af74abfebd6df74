/* A formula's running value stays in eight registers, which is enough work to hide the choice of
 * each move. */
#include "cpu/loops/x86/vectors.h"

enum { REGISTERS = 8, BLOCKS_AT_ONCE = REGISTERS / BLOCK_VECTORS(f32) };

#define EACH_VECTOR(i) UNROLLED for (int64_t i = 0; i < blocks * BLOCK_VECTORS(f32); i++)

INLINE f32s vector_of(struct operand operand, int64_t at, int64_t i)
{
    return load_f32_f32(BLOCK_OF(f32, operand, at + i / BLOCK_VECTORS(f32) * BLOCK) +
                        i % BLOCK_VECTORS(f32) * LANES(f32));
}

INLINE f32s absolute(f32s x)
{
    return (f32s)((i32s)x & INT32_MAX);
}

#define A vector_of(a, at, i)
#define CASE(move, expression)                                                                     \
    case MOVE_##move:                                                                              \
        EACH_VECTOR(i) x[i] = expression;                                                          \
        break

INLINE void apply(const struct formula_move *move, f32s *x, int64_t at, int64_t blocks)
{
    const struct operand a = *move->a, b = *move->b;
    switch (move->move) {
        CASE(ADD, x[i] + A);
        CASE(SUBTRACT, x[i] - A);
        CASE(SUBTRACT_FROM, A - x[i]);
        CASE(MULTIPLY, x[i] * A);
        CASE(DIVIDE, x[i] / A);
        CASE(DIVIDE_INTO, A / x[i]);
        CASE(MULTIPLY_ADD, WIDE(fmadd_ps)(x[i], A, vector_of(b, at, i)));
        CASE(MINIMUM, minimum_f32s(x[i], A));
        CASE(MAXIMUM, maximum_f32s(x[i], A));
        CASE(ABSDIFF, absolute(x[i] - A));
        CASE(ABSOLUTE, absolute(x[i]));
        CASE(SQUARE_ROOT, WIDE(sqrt_ps)(x[i]));
    default:
        EACH_VECTOR(i) x[i] = WIDE(cvtph_ps)(WIDE(cvtps_ph)(x[i], _MM_FROUND_TO_NEAREST_INT));
    }
}

#define LOAD(T)                                                                                    \
    if (formula->from == SCALAR_##T) {                                                             \
        EACH_VECTOR(i) x[i] = load_##T##_f32((const T *)formula->source + at + i * LANES(f32));    \
    }
#define STORE(T)                                                                                   \
    if (formula->to == SCALAR_##T) {                                                               \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < blocks; i++)                                                       \
            store_f32_##T((T *)out + at + i * BLOCK, x + i * BLOCK_VECTORS(f32));                  \
    }

INLINE void run_blocks(void *out, const struct formula *formula, int64_t at, int64_t blocks)
{
    f32s x[REGISTERS] = {0};
    FOR_FORMULA_TYPES(LOAD)
    for (int i = 0; i < formula->count; i++)
        apply(&formula->moves[i], x, at, blocks);
    if (formula->streams) {
        EACH_VECTOR(i) put_past_caches((f32 *)out + at + i * LANES(f32), (bits)x[i]);
        return;
    }
    FOR_FORMULA_TYPES(STORE)
}

static void run_formula(void *out, const struct formula *given, int64_t count)
{
    const struct formula formula = *given;
    int64_t at = 0;
    for (; BLOCKS_AT_ONCE > 1 && at + BLOCK < count; at += (int64_t)BLOCKS_AT_ONCE * BLOCK)
        run_blocks(out, &formula, at, BLOCKS_AT_ONCE);
    for (; at < count; at += BLOCK)
        run_blocks(out, &formula, at, 1);
}

void VARIANT(override_formula)(struct loops *loops)
{
    loops->formula = run_formula;
}
