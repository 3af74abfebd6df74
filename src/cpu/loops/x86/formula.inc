/* A formula in the type WORK, which starts and ends in the types of FOR_ENDS. Its running value
 * stays in eight registers or more, which is enough work to hide the choice of each move. */
#define FLOATS TYPED(vector)
#define BLOCKS_AT_ONCE (BLOCK_VECTORS(WORK) < 8 ? 2 : 1)
#define EACH_VECTOR(i) UNROLLED for (int64_t i = 0; i < blocks * BLOCK_VECTORS(WORK); i++)

INLINE FLOATS TYPED(vector_of)(struct operand operand, int64_t at, int64_t i)
{
    return TYPED(TYPED(load))(BLOCK_OF(WORK, operand, at + i / BLOCK_VECTORS(WORK) * BLOCK) +
                              i % BLOCK_VECTORS(WORK) * LANES(WORK));
}

#define A TYPED(vector_of)(a, at, i)
#define B TYPED(vector_of)(b, at, i)
#define CASE(move, expression)                                                                     \
    case MOVE_##move:                                                                              \
        EACH_VECTOR(i) x[i] = expression;                                                          \
        break

INLINE void TYPED(apply)(const struct formula_move *move, FLOATS *x, int64_t at, int64_t blocks)
{
    const struct operand a = *move->a, b = *move->b;
    switch (move->move) {
        CASE(ADD, x[i] + A);
        CASE(SUBTRACT, x[i] - A);
        CASE(SUBTRACT_FROM, A - x[i]);
        CASE(MULTIPLY, x[i] * A);
        CASE(DIVIDE, x[i] / A);
        CASE(DIVIDE_INTO, A / x[i]);
        CASE(MULTIPLY_ADD, TYPED(multiply_adds)(x[i], A, B));
        CASE(MINIMUM, TYPED(minima)(x[i], A));
        CASE(MAXIMUM, TYPED(maxima)(x[i], A));
        CASE(ABSDIFF, TYPED(absolutes)(x[i] - A));
        CASE(ABSOLUTE, TYPED(absolutes)(x[i]));
        CASE(SQUARE_ROOT, TYPED(square_roots)(x[i]));
    default:
        if (sizeof(WORK) == 4) {
            EACH_VECTOR(i)
            x[i] = (FLOATS)WIDE(cvtph_ps)(WIDE(cvtps_ph)((f32s)x[i], _MM_FROUND_TO_NEAREST_INT));
        }
    }
}

#define LOAD(T)                                                                                    \
    if (formula->from == SCALAR_##T) {                                                             \
        EACH_VECTOR(i) x[i] = TYPED(load_##T)((const T *)formula->source + at + i * LANES(WORK));  \
    }
#define STORE(T)                                                                                   \
    if (formula->to == SCALAR_##T) {                                                               \
        UNROLLED                                                                                   \
        for (int64_t i = 0; i < blocks; i++)                                                       \
            SUFFIXED(TYPED(store), T)((T *)out + at + i * BLOCK, x + i * BLOCK_VECTORS(WORK));     \
    }

INLINE void TYPED(run_blocks)(void *out, const struct formula *formula, int64_t at, int64_t blocks)
{
    FLOATS x[BLOCKS_AT_ONCE * BLOCK_VECTORS(WORK)] = {};
    FOR_ENDS(LOAD)
    for (int i = 0; i < formula->count; i++)
        TYPED(apply)(&formula->moves[i], x, at, blocks);
    if (formula->streams) {
        EACH_VECTOR(i) put_past_caches((WORK *)out + at + i * LANES(WORK), (bits)x[i]);
        return;
    }
    FOR_ENDS(STORE)
}

static void TYPED(run_formula)(void *out, const struct formula *given, int64_t count)
{
    const struct formula formula = *given;
    int64_t at = 0;
    for (; BLOCKS_AT_ONCE > 1 && at + BLOCK < count; at += (int64_t)BLOCKS_AT_ONCE * BLOCK)
        TYPED(run_blocks)(out, &formula, at, BLOCKS_AT_ONCE);
    for (; at < count; at += BLOCK)
        TYPED(run_blocks)(out, &formula, at, 1);
}

#undef WORK
#undef FOR_ENDS
