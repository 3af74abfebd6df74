/* A formula in the type WORK, which starts and ends in the types of FOR_ENDS. */
#define EACH_POINT(i) VECTORISED for (int i = 0; i < BLOCK; i++)

#define CASE(move, expression)                                                                     \
    case MOVE_##move:                                                                              \
        EACH_POINT(i) x[i] = expression;                                                           \
        break

INLINE void TYPED(apply)(enum move move, WORK *x, const WORK *a, const WORK *b)
{
    switch (move) {
        CASE(ADD, TYPED(add)(x[i], a[i]));
        CASE(SUBTRACT, TYPED(subtract)(x[i], a[i]));
        CASE(SUBTRACT_FROM, TYPED(subtract)(a[i], x[i]));
        CASE(MULTIPLY, TYPED(multiply)(x[i], a[i]));
        CASE(DIVIDE, TYPED(divide)(x[i], a[i]));
        CASE(DIVIDE_INTO, TYPED(divide)(a[i], x[i]));
        CASE(MULTIPLY_ADD, TYPED(multiply_add)(x[i], a[i], b[i]));
        CASE(MINIMUM, TYPED(minimum)(x[i], a[i]));
        CASE(MAXIMUM, TYPED(maximum)(x[i], a[i]));
        CASE(ABSDIFF, TYPED(absdiff)(x[i], a[i]));
        CASE(ABSOLUTE, TYPED(absolute)(x[i]));
        CASE(SQUARE_ROOT, TYPED(square_root)(x[i]));
    default:
        EACH_POINT(i) x[i] = TYPED(convert_f16)(SUFFIXED(TYPED(convert), f16)(x[i]));
    }
}

#define LOAD(T)                                                                                    \
    if (formula->from == SCALAR_##T) {                                                             \
        EACH_POINT(i) x[i] = TYPED(convert_##T)(((const T *)formula->source)[at + i]);             \
    }
#define STORE(T)                                                                                   \
    if (formula->to == SCALAR_##T) {                                                               \
        EACH_POINT(i)((T *)out)[at + i] = SUFFIXED(TYPED(convert), T)(x[i]);                       \
    }

static void TYPED(run_formula)(void *out, const struct formula *formula, int64_t count)
{
    WORK x[BLOCK] = {};
    for (int64_t at = 0; at < count; at += BLOCK) {
        FOR_ENDS(LOAD)
        for (const struct formula_move *move = formula->moves;
             move < formula->moves + formula->count; move++)
            TYPED(apply)(move->move, x, BLOCK_OF(WORK, *move->a, at), BLOCK_OF(WORK, *move->b, at));
        FOR_ENDS(STORE)
    }
}

#undef WORK
#undef FOR_ENDS
