#include "core/arguments.h"

static weft_type part_type(weft_type type)
{
    static const weft_type parts[] = {WEFT_I16, WEFT_I32, WEFT_I64, WEFT_F32, WEFT_F64};
    return type >= WEFT_CI16 ? parts[type - WEFT_CI16] : type;
}

static double number_at(const void *data, weft_type type, int at)
{
    switch (type) {
    case WEFT_U8:
        return ((const Npp8u *)data)[at];
    case WEFT_I8:
        return ((const Npp8s *)data)[at];
    case WEFT_U16:
        return ((const Npp16u *)data)[at];
    case WEFT_I16:
        return ((const Npp16s *)data)[at];
    case WEFT_U32:
        return ((const Npp32u *)data)[at];
    case WEFT_I32:
        return ((const Npp32s *)data)[at];
    case WEFT_U64:
        return (double)((const Npp64u *)data)[at];
    case WEFT_I64:
        return (double)((const Npp64s *)data)[at];
    case WEFT_F32:
        return ((const Npp32f *)data)[at];
    default:
        return ((const Npp64f *)data)[at];
    }
}

void npp_read_numbers(struct npp_constant *constant)
{
    weft_type type = constant->word->type;
    int count = constant->word->count * (type == part_type(type) ? 1 : 2);
    for (int i = 0; i < count; i++)
        constant->numbers[i] = number_at(constant->data, part_type(type), i);
}

/* A double does not hold every 64-bit integer. */
static weft_value exact_number(const struct npp_constant *constant, int at)
{
    weft_type type = part_type(constant->word->type);
    if (type == WEFT_I64)
        return weft_integer(((const Npp64s *)constant->data)[at]);
    if (type == WEFT_U64)
        return weft_unsigned(((const Npp64u *)constant->data)[at]);
    return weft_number(constant->numbers[at]);
}

/* The real parts for 0, the imaginary ones for 1. A literal would need a plan for each value. */
static weft_value complex_part(struct npp_call *call, const struct npp_constant *constant, int part)
{
    int count = constant->word->count;
    double numbers[NPP_MAX_NUMBERS];
    for (int i = 0; i < count; i++)
        numbers[i] = constant->numbers[2 * i + part];
    return weft_full(call->pipeline, part_type(constant->word->type), count > 1, &(int64_t){count},
                     count > 1 ? weft_list(numbers, count) : exact_number(constant, part));
}

weft_value npp_constant(struct npp_call *call, int index)
{
    const struct npp_constant *constant = call->constants[index];
    const struct npp_word *word = constant->word;
    if (word->device)
        return npp_load(call, (weft_view){.data = (void *)constant->data,
                                          .type = word->type,
                                          .rank = word->count > 1,
                                          .shape = {word->count},
                                          .strides = {(int64_t)weft_type_size(word->type)}});
    if (word->type != part_type(word->type)) {
        weft_value real = complex_part(call, constant, 0);
        return weft_complex(real, complex_part(call, constant, 1), nullptr);
    }
    return word->count > 1 ? weft_list(constant->numbers, word->count) : exact_number(constant, 0);
}
