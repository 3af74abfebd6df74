/* Products, and sums of logarithms. Complex numbers are multiplied in polar form. */
#include "ops/statistics/lowerings.h"
#include "ops/statistics/terms.h"
#include "ops/sum.h"

/* As an f64. Each phase is from -pi to pi. */
static node_id sum_of_phases(const struct reduction *reduction)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id real = node_convert(pipeline, reduction_selected(reduction, 0, 0), SCALAR_f64);
    node_id imag = node_convert(pipeline, reduction_selected(reduction, 0, 1), SCALAR_f64);
    return reduced_to_total(reduction, node_binary(pipeline, PRIMITIVE_arctan2, imag, real));
}

static node_id magnitudes(const struct reduction *reduction)
{
    return magnitude_of(reduction->pipeline, operand_sizes(reduction, 0));
}

static weft_value complex_result(struct weft_call *call, weft_type type, struct complex_nodes z)
{
    struct value *result = value_create(call->pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = number_as(call->pipeline, i ? z.imag : z.real, type_real(type));
    return call_result(call, result);
}

static weft_value lower_complex_prod(const struct reduction *reduction)
{
    struct weft_call *call = reduction->frame.call;
    weft_pipeline *pipeline = call->pipeline;
    weft_type own = reduction->operands[0].array->type == WEFT_CF32 ? WEFT_CF32 : WEFT_CF64;
    node_id size = reduction_joined(reduction, magnitudes(reduction), COMBINE_MULTIPLY, 1);
    node_id phase = sum_of_phases(reduction);
    struct complex_nodes z;
    z.real =
        node_binary(pipeline, PRIMITIVE_multiply, size, node_unary(pipeline, PRIMITIVE_cos, phase));
    z.imag =
        node_binary(pipeline, PRIMITIVE_multiply, size, node_unary(pipeline, PRIMITIVE_sin, phase));
    return complex_result(call, call_result_type(call, 1 + OPTION_RESULT_TYPE, own), z);
}

weft_value lower_prod(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    if (operand_is_complex(&reduction.operands[0]))
        return lower_complex_prod(&reduction);
    weft_type elements = reduction.operands[0].array->type;
    weft_type type = call_sum_type(call, 1 + OPTION_RESULT_TYPE, elements);
    node_id factors = node_convert(pipeline, reduction_elements(&reduction, 0, 0),
                                   accumulator_type(type_is_float(type) ? type : elements));
    node_id product = reduction_joined(&reduction, factors, COMBINE_MULTIPLY, 1);
    return call_result(call,
                       value_of_node(pipeline, type, sum_as(pipeline, product, type), NO_NODE));
}

static node_id sum_of_logarithms(const struct reduction *reduction, node_id x)
{
    node_id logarithms = node_unary(reduction->pipeline, PRIMITIVE_log, x);
    return reduced_to_total(reduction, reduction_masked(reduction, logarithms, 0));
}

weft_value lower_sum_log(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type elements = reduction.operands[0].array->type;
    enum scalar_type real = working_float(type_scalar(elements));
    weft_type own = scalar_public_type(real);
    weft_type type = call_result_type(call, 1 + OPTION_RESULT_TYPE,
                                      type_is_complex(elements) ? type_complex(own) : own);
    if (type_is_complex(elements)) {
        struct complex_nodes z = {sum_of_logarithms(&reduction, magnitudes(&reduction))};
        z.imag = sum_of_phases(&reduction);
        return complex_result(call, type, z);
    }
    if (working_float(type_scalar(type)) == SCALAR_f64)
        real = SCALAR_f64;
    node_id x = node_convert(pipeline, reduction_elements(&reduction, 0, 0), real);
    return reduction_result(&reduction, sum_of_logarithms(&reduction, x), type);
}
