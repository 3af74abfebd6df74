/* Sums, and what follows from sums. */
#include "ops/statistics/lowerings.h"
#include "ops/sum.h"

static node_id selected(const struct reduction *reduction, int leaf)
{
    return reduction_masked(reduction, reduction_elements(reduction, 0, leaf), 0);
}

weft_value lower_sum(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type elements = reduction.operands[0].array->type;
    struct value *result = value_create(
        call->pipeline, call_sum_type(call, 1 + OPTION_RESULT_TYPE, elements), nullptr);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id sum =
            reduced(&reduction, selected(&reduction, i), accumulator_type(elements), COMBINE_ADD);
        result->leaves[i].node = sum_as(call->pipeline, sum, result->type);
    }
    return call_result(call, result);
}

static node_id per_element(const struct reduction *reduction, node_id total)
{
    weft_pipeline *pipeline = reduction->pipeline;
    total = node_convert(pipeline, total, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_divide, total,
                       node_convert(pipeline, reduction_count(reduction), SCALAR_f64));
}

static node_id mean_of(const struct reduction *reduction, node_id x)
{
    return per_element(reduction, reduced_to_total(reduction, x));
}

weft_value lower_mean(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type type =
        call_result_type(call, 1 + OPTION_RESULT_TYPE,
                         operand_is_complex(&reduction.operands[0]) ? WEFT_CF64 : WEFT_F64);
    struct value *result = value_create(call->pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = number_as(
            call->pipeline, mean_of(&reduction, selected(&reduction, i)), type_real(type));
    return call_result(call, result);
}

/* From the means of d and of d squared, where d is each element less a number near the mean. */
static node_id variance_from(weft_pipeline *pipeline, node_id mean, node_id mean_square)
{
    node_id square = node_binary(pipeline, PRIMITIVE_multiply, mean, mean);
    return node_with_literal(pipeline, PRIMITIVE_maximum,
                             node_binary(pipeline, PRIMITIVE_subtract, mean_square, square), 0);
}

/* One pass. The exact sums of x and of x squared are moved to the rounded mean, in integers. */
static node_id variance_of_small_integers(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id sum = reduced(reduction, x, SCALAR_i64, COMBINE_ADD);
    node_id squares = reduced(reduction, integer_widened(pipeline, EXACT_MULTIPLY, x, x),
                              SCALAR_i64, COMBINE_ADD);
    node_id centre = node_convert(pipeline, per_element(reduction, sum), SCALAR_i64);
    node_id moved_sum =
        node_binary(pipeline, PRIMITIVE_subtract, sum,
                    node_binary(pipeline, PRIMITIVE_multiply, centre, reduction_count(reduction)));
    node_id both_sums = node_binary(pipeline, PRIMITIVE_add, sum, moved_sum);
    node_id moved_squares =
        node_binary(pipeline, PRIMITIVE_subtract, squares,
                    node_binary(pipeline, PRIMITIVE_multiply, centre, both_sums));
    node_id mean = per_element(reduction, moved_sum);
    return variance_from(pipeline, mean, per_element(reduction, moved_squares));
}

static node_id variance_in_two_passes(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id centre = reduction_spread(reduction, mean_of(reduction, x));
    node_id moved =
        node_binary(pipeline, PRIMITIVE_subtract, node_convert(pipeline, x, SCALAR_f64), centre);
    moved = reduction_masked(reduction, moved, 0);
    node_id mean = mean_of(reduction, moved);
    return variance_from(
        pipeline, mean,
        mean_of(reduction, node_binary(pipeline, PRIMITIVE_multiply, moved, moved)));
}

static node_id variance(const struct reduction *reduction, int leaf)
{
    node_id x = selected(reduction, leaf);
    enum scalar_type type = node_type(reduction->pipeline, x);
    long double most =
        scalar_is_float(type) ? INFINITY : interval_magnitude(integer_interval(type));
    if (scalar_size(type) <= 2 && most * most * reduction->length < 0x1p63L)
        return variance_of_small_integers(reduction, x);
    return variance_in_two_passes(reduction, x);
}

weft_value lower_std(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    node_id total = variance(&reduction, 0);
    if (operand_is_complex(&reduction.operands[0]))
        total = node_binary(call->pipeline, PRIMITIVE_add, total, variance(&reduction, 1));
    node_id root = node_unary(call->pipeline, PRIMITIVE_square_root, total);
    return call_result(call, reduction_value(&reduction, root, WEFT_F64));
}

weft_value lower_count_nonzero(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    node_id flags = selected(&reduction, 0);
    if (reduction.operands[0].array->type != WEFT_BOOL)
        flags = node_nonzero(pipeline, flags);
    if (operand_is_complex(&reduction.operands[0]))
        flags = node_binary(pipeline, PRIMITIVE_bit_or, flags,
                            node_nonzero(pipeline, selected(&reduction, 1)));
    return call_result(
        call,
        reduction_value(&reduction, reduced(&reduction, flags, SCALAR_i64, COMBINE_ADD), WEFT_I64));
}
