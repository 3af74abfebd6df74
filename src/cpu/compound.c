#include "cpu/compound.h"

struct ending ending_at(const struct search *search, int32_t index)
{
    const struct instruction *all = search->instructions;
    struct ending ending = {index};
    if (all[index].kind == DO_CONVERT && is_inner(search, all[index].operands[0]))
        ending.sum = all[index].operands[0];
    bool to_even = is_primitive(search, ending.sum, PRIMITIVE_shift_right_even);
    if (!to_even && !is_primitive(search, ending.sum, PRIMITIVE_shift_right))
        return ending;
    const int32_t *operands = all[ending.sum].operands;
    const struct instruction *count = &all[operands[1]];
    if (count->kind == DO_LITERAL && count->literal.bits < 8U * scalar_size(count->type) &&
        is_inner(search, operands[0]))
        return (struct ending){operands[0], (int)count->literal.bits, to_even};
    return ending;
}

int32_t narrow_source(const struct loops *loops, const struct instruction *instructions,
                      int32_t index)
{
    const struct instruction *wide = &instructions[index];
    if (wide->kind != DO_CONVERT && wide->kind != DO_WRAP)
        return index;
    /* Every such loop widens without loss, so wrapping and converting are alike. */
    enum scalar_type narrow = instructions[wide->operands[0]].type;
    return loops->taps[COMBINE_ADD][narrow][wide->type][wide->type] ? wide->operands[0] : index;
}

bool keep_plan(struct search *search, struct compound *compound, const void *plan, size_t size)
{
    compound->plan = arena_copy(search->compiler->arena, plan, 1, size);
    search->out_of_memory |= !compound->plan;
    return compound->plan != NULL;
}
