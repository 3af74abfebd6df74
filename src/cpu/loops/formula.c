#include "math/arithmetic.h"

#include "cpu/loops/variant.h"

#define EACH_POINT(i) VECTORISED for (int i = 0; i < BLOCK; i++)

#define CASE(move, expression)                                                                     \
    case MOVE_##move:                                                                              \
        EACH_POINT(i) x[i] = expression;                                                           \
        break

INLINE void apply(enum move move, f32 *x, const f32 *a, const f32 *b)
{
    switch (move) {
        CASE(ADD, add_f32(x[i], a[i]));
        CASE(SUBTRACT, subtract_f32(x[i], a[i]));
        CASE(SUBTRACT_FROM, subtract_f32(a[i], x[i]));
        CASE(MULTIPLY, multiply_f32(x[i], a[i]));
        CASE(DIVIDE, divide_f32(x[i], a[i]));
        CASE(DIVIDE_INTO, divide_f32(a[i], x[i]));
        CASE(MULTIPLY_ADD, multiply_add_f32(x[i], a[i], b[i]));
        CASE(MINIMUM, minimum_f32(x[i], a[i]));
        CASE(MAXIMUM, maximum_f32(x[i], a[i]));
        CASE(ABSDIFF, absdiff_f32(x[i], a[i]));
        CASE(ABSOLUTE, absolute_f32(x[i]));
        CASE(SQUARE_ROOT, square_root_f32(x[i]));
    default:
        EACH_POINT(i) x[i] = convert_f16_f32(convert_f32_f16(x[i]));
    }
}

#define LOAD(T)                                                                                    \
    if (formula->from == SCALAR_##T) {                                                             \
        EACH_POINT(i) x[i] = convert_##T##_f32(((const T *)formula->source)[at + i]);              \
    }
#define STORE(T)                                                                                   \
    if (formula->to == SCALAR_##T) {                                                               \
        EACH_POINT(i)((T *)out)[at + i] = convert_f32_##T(x[i]);                                   \
    }

static void run_formula(void *out, const struct formula *formula, int64_t count)
{
    f32 x[BLOCK] = {0};
    for (int64_t at = 0; at < count; at += BLOCK) {
        FOR_FORMULA_TYPES(LOAD)
        for (const struct formula_move *move = formula->moves;
             move < formula->moves + formula->count; move++)
            apply(move->move, x, BLOCK_OF(f32, *move->a, at), BLOCK_OF(f32, *move->b, at));
        FOR_FORMULA_TYPES(STORE)
    }
}

void VARIANT(fill_formula)(struct loops *loops)
{
    loops->formula = run_formula;
}
