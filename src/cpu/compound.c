#include "cpu/compound.h"

struct ending ending_at(const struct search *search, int32_t index)
{
    const struct instruction *all = search->instructions;
    struct ending ending = {index};
    bool wraps = all[index].kind == DO_WRAP;
    if ((wraps || all[index].kind == DO_CONVERT) && is_inner(search, all[index].operands[0]))
        ending = (struct ending){all[index].operands[0], .wraps = wraps};
    bool to_even = is_primitive(search, ending.sum, PRIMITIVE_shift_right_even);
    if (!to_even && !is_primitive(search, ending.sum, PRIMITIVE_shift_right))
        return ending;
    const int32_t *operands = all[ending.sum].operands;
    const struct instruction *count = &all[operands[1]];
    if (count->kind == DO_LITERAL && count->literal.bits < (u64)8 * scalar_size(count->type) &&
        is_inner(search, operands[0]))
        return (struct ending){operands[0], (int)count->literal.bits, to_even, ending.wraps};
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

/* The f32 that instruction `index` widens for one reader, or NO_VALUE. */
static int32_t widened_f32(const struct search *search, int32_t index)
{
    const struct instruction *wide = &search->instructions[index];
    bool widens = wide->kind == DO_CONVERT && wide->type == SCALAR_f64 &&
                  search->readers[index] == 1 &&
                  search->instructions[wide->operands[0]].type == SCALAR_f32;
    return widens ? wide->operands[0] : NO_VALUE;
}

bool find_distance(struct search *search, int32_t index, struct compound *compound)
{
    if (!is_primitive(search, index, PRIMITIVE_absdiff))
        return false;
    int32_t a = widened_f32(search, search->instructions[index].operands[0]);
    int32_t b = widened_f32(search, search->instructions[index].operands[1]);
    if (a == NO_VALUE || b == NO_VALUE)
        return false;
    *compound = (struct compound){
        .map = search->compiler->pass->loops->distance, .input_count = 2, .inputs = {a, b}};
    return true;
}

bool keep_plan(struct search *search, struct compound *compound, const void *plan, size_t size)
{
    compound->plan = arena_copy(search->compiler->arena, plan, 1, size);
    search->out_of_memory |= !compound->plan;
    return compound->plan != nullptr;
}
