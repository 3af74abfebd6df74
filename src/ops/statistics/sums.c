/* Sums of elements and of their products with others. */
#include "ops/statistics/lowerings.h"
#include "ops/statistics/terms.h"
#include "ops/sum.h"

weft_value lower_sum(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type elements = reduction.operands[0].array->type;
    struct value *result = value_create(
        call->pipeline, call_sum_type(call, 1 + OPTION_RESULT_TYPE, elements), nullptr);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id sum = reduced(&reduction, reduction_selected(&reduction, 0, i),
                              accumulator_type(elements), COMBINE_ADD);
        result->leaves[i].node = sum_as(call->pipeline, sum, result->type);
    }
    return call_result(call, result);
}

/* The type of a sum of products of these types, before `type` has its say. */
static weft_type dot_type(enum scalar_type a, enum scalar_type b)
{
    if (scalar_is_float(a) || scalar_is_float(b))
        return scalar_public_type(common_float(a, b));
    return scalar_is_signed(a) || scalar_is_signed(b) ? WEFT_I64 : WEFT_U64;
}

/* Of one part of each operand: an f64, or else 64 bits that wrap. */
static node_id sum_of_products(const struct reduction *reduction, int a_part, int b_part,
                               weft_type result)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id a = reduction_selected(reduction, 0, a_part);
    node_id b = reduction_selected(reduction, 1, b_part);
    weft_type own = dot_type(node_type(pipeline, a), node_type(pipeline, b));
    if (type_is_float(own) || type_is_float(result))
        return reduced_to_total(reduction, wide_product(pipeline, a, b));
    if (has_exact_product(pipeline, a, b))
        return reduced(reduction, wide_product(pipeline, a, b), type_scalar(own), COMBINE_ADD);
    a = node_wrap(pipeline, a, type_scalar(own));
    b = node_wrap(pipeline, b, type_scalar(own));
    return reduced_to_sum(reduction, node_binary(pipeline, PRIMITIVE_multiply, a, b));
}

/* A real operand has no imaginary part, which would make NaN of an infinity. */
static node_id part_of_dot(const struct reduction *reduction, int part, weft_type result)
{
    bool a_is_complex = operand_is_complex(&reduction->operands[0]);
    if (!operand_is_complex(&reduction->operands[1]))
        return sum_of_products(reduction, part, 0, result);
    node_id first = sum_of_products(reduction, 0, part, result);
    if (!a_is_complex)
        return first;
    return node_binary(reduction->pipeline, part == 0 ? PRIMITIVE_subtract : PRIMITIVE_add, first,
                       sum_of_products(reduction, 1, 1 - part, result));
}

weft_value lower_dot(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 2, 2, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    const struct operand *a = &reduction.operands[0], *b = &reduction.operands[1];
    weft_type type =
        dot_type(frame_own_type(&reduction.frame, a), frame_own_type(&reduction.frame, b));
    if (operand_is_complex(a) || operand_is_complex(b))
        type = type_complex(type);
    type = call_result_type(call, 2 + OPTION_RESULT_TYPE, type);
    struct value *result = value_create(call->pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = sum_as(call->pipeline, part_of_dot(&reduction, i, type), type);
    return call_result(call, result);
}
