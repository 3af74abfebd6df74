/* In a block, each element's place within it is known while planning, and so is whatever is chosen
 * by that place: the colour of a mosaic's site, or the weights of chroma. */
#include "plan/draft.h"

enum { DEEPEST_SEARCH = 6 };

static bool literal_of(const struct instruction *instruction, int64_t *number)
{
    if (instruction->kind != DO_LITERAL || scalar_is_float(instruction->type) ||
        instruction->type == SCALAR_u64)
        return false;
    *number = scalar_convert(instruction->literal, instruction->type, SCALAR_i64).as_i64;
    return true;
}

static bool evaluate(enum primitive primitive, int64_t a, int64_t b, int64_t *result)
{
    switch (primitive) {
    case PRIMITIVE_add:
        *result = (int64_t)((uint64_t)a + (uint64_t)b);
        return true;
    case PRIMITIVE_subtract:
        *result = (int64_t)((uint64_t)a - (uint64_t)b);
        return true;
    case PRIMITIVE_bit_and:
        *result = a & b;
        return true;
    case PRIMITIVE_bit_or:
        *result = a | b;
        return true;
    case PRIMITIVE_bit_xor:
        *result = a ^ b;
        return true;
    case PRIMITIVE_less:
        *result = a < b;
        return true;
    case PRIMITIVE_equal:
    case PRIMITIVE_not_equal:
        *result = (a == b) == (primitive == PRIMITIVE_equal);
        return true;
    default:
        return false;
    }
}

/* Where the position's remainder varies, asks for a block in which it would not. */
static bool position_remainder(struct draft *draft, const struct access *position, int64_t period,
                               int64_t *remainder)
{
    bool known = true;
    for (int axis = 0; axis < draft->domain.rank; axis++) {
        if (position->terms[axis].stride % period != 0) {
            draft_wish_for_block(draft, axis, period);
            known = false;
        }
    }
    *remainder = position->offset;
    return known;
}

/* A number that equals the value modulo `period`, a small power of two. */
static bool remainder_of(struct draft *draft, int32_t index, int64_t period, int depth,
                         int64_t *remainder)
{
    const struct layer *body = &draft->layers[BODY].layer;
    const struct instruction *value = &body->instructions[index];
    if (depth == DEEPEST_SEARCH)
        return false;
    if (value->kind == DO_POSITION)
        return position_remainder(draft, &body->accesses[value->source], period, remainder);
    if (value->kind == DO_WRAP)
        return remainder_of(draft, value->operands[0], period, depth + 1, remainder);
    if (value->kind != DO_PRIMITIVE)
        return literal_of(value, remainder);
    if (scalar_is_float(value->type) ||
        (value->primitive != PRIMITIVE_add && value->primitive != PRIMITIVE_subtract &&
         value->primitive != PRIMITIVE_bit_xor))
        return false;
    int64_t a = 0, b = 0;
    bool knows_a = remainder_of(draft, value->operands[0], period, depth + 1, &a);
    bool knows_b = remainder_of(draft, value->operands[1], period, depth + 1, &b);
    return knows_a && knows_b && evaluate(value->primitive, a, b, remainder);
}

static bool known_value(struct draft *draft, const struct instruction *value, int64_t *number)
{
    const struct instruction *all = draft->layers[BODY].instructions;
    int64_t a, b;
    if (value->kind == DO_WRAP)
        return literal_of(&all[value->operands[0]], number);
    if (value->kind == DO_CONVERT)
        return literal_of(&all[value->operands[0]], number) && *number >= 0 && *number <= INT8_MAX;
    if (value->kind != DO_PRIMITIVE || primitive_arity(value->primitive) != 2 ||
        !literal_of(&all[value->operands[1]], &b))
        return false;
    bool takes_low_bits = value->primitive == PRIMITIVE_bit_and && b > 0 && b < WIDEST_BLOCK;
    return (literal_of(&all[value->operands[0]], &a) ||
            (takes_low_bits && remainder_of(draft, value->operands[0], b > 1 ? 4 : 2, 0, &a))) &&
           evaluate(value->primitive, a, b, number);
}

void draft_fold(struct draft *draft, struct instruction *instruction)
{
    int64_t number;
    if (draft->verdict != FITS || scalar_is_float(instruction->type) ||
        !known_value(draft, instruction, &number))
        return;
    *instruction = instruction_of(DO_LITERAL, instruction->type);
    instruction->literal.bits =
        (u64)number & UINT64_MAX >> (64 - 8 * scalar_size(instruction->type));
    draft->has_folded = true;
}

static void mark_operands(const struct instruction *instruction, bool *live)
{
    for (int i = 0; i < 3 && instruction->operands[i] >= 0; i++)
        live[instruction->operands[i]] = true;
}

static void rename_operands(struct instruction *instruction, const int32_t *place)
{
    for (int i = 0; i < 3 && instruction->operands[i] >= 0; i++)
        instruction->operands[i] = place[instruction->operands[i]];
}

void draft_drop_folded(struct draft *draft)
{
    struct draft_layer *body = &draft->layers[BODY];
    bool live[MAX_INSTRUCTIONS] = {}, is_taken[MAX_ACCESSES] = {};
    int32_t place[MAX_INSTRUCTIONS] = {}, count = 0;
    for (int32_t i = 0; i < body->effect_count; i++)
        mark_operands(&body->effects[i], live);
    for (int32_t i = body->layer.instruction_count - 1; i >= 0; i--)
        if (live[i])
            mark_operands(&body->instructions[i], live);
    for (int32_t i = 0; i < body->layer.instruction_count; i++) {
        struct instruction kept = body->instructions[i];
        if (!live[i])
            continue;
        if (kept.kind == DO_POSITION)
            is_taken[kept.source] = true;
        rename_operands(&kept, place);
        place[i] = count;
        body->instructions[count++] = kept;
    }
    for (int32_t i = 0; i < body->effect_count; i++)
        rename_operands(&body->effects[i], place);
    body->layer.instruction_count = count;
    for (int32_t i = 0; i < body->layer.access_count; i++)
        if (body->accesses[i].buffer == NO_BUFFER && !is_taken[i])
            body->accesses[i] = (struct access){.buffer = NO_BUFFER};
}
