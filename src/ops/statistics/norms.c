/* Norms of an array, of a difference, and of one relative to the other. */
#include "ops/number.h"
#include "ops/statistics/lowerings.h"

/* Masking the narrow elements lets all the norms of one pass share what follows. */
static node_id selected(const struct reduction *reduction, int operand, int leaf)
{
    return reduction_masked(reduction, reduction_elements(reduction, operand, leaf), 0);
}

static node_id magnitudes(const struct reduction *reduction, int operand)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id x = selected(reduction, operand, 0);
    if (operand_is_complex(&reduction->operands[operand]))
        return complex_magnitude(pipeline,
                                 (struct complex_nodes){x, selected(reduction, operand, 1)});
    enum scalar_type type = node_type(pipeline, x);
    if (scalar_is_float(type))
        return node_unary(pipeline, PRIMITIVE_absolute, x);
    return scalar_is_signed(type)
               ? integer_widened(pipeline, EXACT_ABSDIFF, x, literal_like(pipeline, x, 0))
               : x;
}

static node_id part_distances(const struct reduction *reduction, int leaf)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id a = selected(reduction, 0, leaf);
    node_id b = selected(reduction, 1, leaf);
    if (!scalar_is_float(node_type(pipeline, a)) && !scalar_is_float(node_type(pipeline, b)))
        return integer_widened(pipeline, EXACT_ABSDIFF, a, b);
    a = node_convert(pipeline, a, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_absdiff, a, node_convert(pipeline, b, SCALAR_f64));
}

static node_id distances(const struct reduction *reduction)
{
    node_id real = part_distances(reduction, 0);
    if (!operand_is_complex(&reduction->operands[0]) &&
        !operand_is_complex(&reduction->operands[1]))
        return real;
    return complex_magnitude(reduction->pipeline,
                             (struct complex_nodes){real, part_distances(reduction, 1)});
}

static node_id squares(weft_pipeline *pipeline, node_id x)
{
    if (scalar_size(node_type(pipeline, x)) <= 2)
        return integer_widened(pipeline, EXACT_MULTIPLY, x, x);
    x = node_convert(pipeline, x, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_multiply, x, x);
}

/* The norm follows the operands. */
static node_id norm_of(const struct reduction *reduction, node_id sizes)
{
    weft_pipeline *pipeline = reduction->pipeline;
    switch (call_integer(reduction->frame.call, reduction->first_option - 1)) {
    case WEFT_LINF:
        return node_convert(pipeline,
                            reduced(reduction, sizes, node_type(pipeline, sizes), COMBINE_MAX),
                            SCALAR_f64);
    case WEFT_L1:
        return reduced_to_total(reduction, sizes);
    default:
        return node_unary(pipeline, PRIMITIVE_square_root,
                          reduced_to_total(reduction, squares(pipeline, sizes)));
    }
}

static weft_value lower_any_norm(struct weft_call *call, int operand_count, bool relative)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, operand_count, operand_count + 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    node_id norm =
        norm_of(&reduction, operand_count == 2 ? distances(&reduction) : magnitudes(&reduction, 0));
    if (relative)
        norm = node_binary(call->pipeline, PRIMITIVE_divide, norm,
                           norm_of(&reduction, magnitudes(&reduction, 1)));
    return call_result(call, reduction_value(&reduction, norm, WEFT_F64));
}

weft_value lower_norm(struct weft_call *call)
{
    return lower_any_norm(call, 1, false);
}

weft_value lower_norm_difference(struct weft_call *call)
{
    return lower_any_norm(call, 2, false);
}

weft_value lower_norm_relative(struct weft_call *call)
{
    return lower_any_norm(call, 2, true);
}
