/* Norms, and the measures of how far one array is from another. */
#include "ops/number.h"
#include "ops/statistics/lowerings.h"
#include "ops/statistics/terms.h"

/* As an f64, of terms that are not negative. Such floats are in the order of their bits, with NaN
 * last, and integers compare faster. */
static node_id largest_term(const struct reduction *reduction, node_id terms)
{
    weft_pipeline *pipeline = reduction->pipeline;
    bool by_bits = scalar_is_float(node_type(pipeline, terms));
    if (by_bits)
        terms = node_unary(pipeline, PRIMITIVE_reinterpret, terms);
    node_id largest = reduced(reduction, terms, node_type(pipeline, terms), COMBINE_MAX);
    if (by_bits)
        largest = node_unary(pipeline, PRIMITIVE_reinterpret, largest);
    return node_convert(pipeline, largest, SCALAR_f64);
}

static node_id largest_magnitude(const struct reduction *reduction, struct sizes sizes)
{
    weft_pipeline *pipeline = reduction->pipeline;
    if (is_cheaper_squared(sizes))
        return root_of(pipeline, largest_term(reduction, squared_magnitude_of(pipeline, sizes)));
    return largest_term(reduction, magnitude_of(pipeline, sizes));
}

/* The norm follows the operands. */
static node_id norm_of(const struct reduction *reduction, struct sizes sizes)
{
    weft_pipeline *pipeline = reduction->pipeline;
    switch (call_integer(reduction->frame.call, reduction->first_option - 1)) {
    case WEFT_LINF:
        return largest_magnitude(reduction, sizes);
    case WEFT_L1:
        return reduced_to_total(reduction, magnitude_of(pipeline, sizes));
    default:
        return root_of(pipeline,
                       reduced_to_total(reduction, squared_magnitude_of(pipeline, sizes)));
    }
}

weft_value lower_norm(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 2, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    return reduction_result(&reduction, norm_of(&reduction, operand_sizes(&reduction, 0)),
                            WEFT_F64);
}

/* `measure` gives an f64 from two operands, which `own_count` other arguments follow. */
static weft_value lower_measure(struct weft_call *call, int own_count,
                                node_id (*measure)(const struct reduction *reduction))
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 2, 2 + own_count, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    return reduction_result(&reduction, measure(&reduction), WEFT_F64);
}

static node_id norm_difference(const struct reduction *reduction)
{
    return norm_of(reduction, difference_sizes(reduction));
}

static node_id norm_relative(const struct reduction *reduction)
{
    node_id difference = norm_difference(reduction);
    return node_binary(reduction->pipeline, PRIMITIVE_divide, difference,
                       norm_of(reduction, operand_sizes(reduction, 1)));
}

static node_id max_error(const struct reduction *reduction)
{
    return largest_magnitude(reduction, difference_sizes(reduction));
}

static node_id mean_error(const struct reduction *reduction)
{
    return reduced_to_mean(reduction,
                           magnitude_of(reduction->pipeline, difference_sizes(reduction)));
}

static node_id mse(const struct reduction *reduction)
{
    return reduced_to_mean(reduction,
                           squared_magnitude_of(reduction->pipeline, difference_sizes(reduction)));
}

/* The argument that follows the operands, or else the span of their type; 1 for floats. */
static node_id peak_of(const struct reduction *reduction)
{
    struct weft_call *call = reduction->frame.call;
    struct shape shape = reduction_result_shape(reduction);
    if (call_has(call, 2)) {
        struct operand peak = call_operand(call, 2, ACCEPTS_REAL);
        struct frame frame = frame_fitting(call, &shape, NO_NODE, &peak);
        return frame_node(&frame, &peak, 0, SCALAR_f64);
    }
    weft_type type = reduction->frame.lead->array->type;
    bool is_unit = type == WEFT_BOOL || type_is_float(type);
    double span = is_unit ? 1 : ldexp(1, 8 * scalar_size(type_scalar(type))) - 1;
    return node_literal(call->pipeline, SCALAR_f64, &shape, (union scalar){.as_f64 = span});
}

static node_id psnr(const struct reduction *reduction)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id peak = peak_of(reduction);
    node_id power = node_binary(pipeline, PRIMITIVE_multiply, peak, peak);
    node_id ratio = node_binary(pipeline, PRIMITIVE_divide, power, mse(reduction));
    return node_with_literal(pipeline, PRIMITIVE_multiply,
                             node_unary(pipeline, PRIMITIVE_log10, ratio), 10);
}

/* error / max(a, b), which is 0 where all three are. Narrow integers divide in f32. */
static node_id over_larger(weft_pipeline *pipeline, node_id error, node_id a, node_id b)
{
    enum scalar_type type = node_type(pipeline, a);
    if (type != node_type(pipeline, b))
        type = SCALAR_f64;
    a = node_convert(pipeline, a, type);
    node_id larger = node_binary(pipeline, PRIMITIVE_maximum, a, node_convert(pipeline, b, type));
    if (scalar_is_float(type))
        larger = node_select(pipeline, node_nonzero(pipeline, larger), larger,
                             literal_like(pipeline, larger, 1));
    else
        larger = node_with_literal(pipeline, PRIMITIVE_maximum, larger, 1);
    enum scalar_type real = working_float(node_type(pipeline, error));
    error = node_convert(pipeline, error, real);
    return node_binary(pipeline, PRIMITIVE_divide, error, node_convert(pipeline, larger, real));
}

/* |a - b| / max(|a|, |b|), or its square where that is cheaper. */
static node_id relative_errors(const struct reduction *reduction, bool *is_squared)
{
    weft_pipeline *pipeline = reduction->pipeline;
    struct sizes difference = difference_sizes(reduction);
    *is_squared = is_cheaper_squared(difference);
    auto measure = *is_squared ? squared_magnitude_of : magnitude_of;
    node_id error = measure(pipeline, difference);
    node_id a = measure(pipeline, operand_sizes(reduction, 0));
    return over_larger(pipeline, error, a, measure(pipeline, operand_sizes(reduction, 1)));
}

static node_id max_relative_error(const struct reduction *reduction)
{
    bool is_squared;
    node_id largest = largest_term(reduction, relative_errors(reduction, &is_squared));
    return is_squared ? root_of(reduction->pipeline, largest) : largest;
}

static node_id mean_relative_error(const struct reduction *reduction)
{
    bool is_squared;
    node_id errors = relative_errors(reduction, &is_squared);
    return reduced_to_mean(reduction, is_squared ? root_of(reduction->pipeline, errors) : errors);
}

weft_value lower_norm_difference(struct weft_call *call)
{
    return lower_measure(call, 1, norm_difference);
}

weft_value lower_norm_relative(struct weft_call *call)
{
    return lower_measure(call, 1, norm_relative);
}

weft_value lower_max_error(struct weft_call *call)
{
    return lower_measure(call, 0, max_error);
}

weft_value lower_mean_error(struct weft_call *call)
{
    return lower_measure(call, 0, mean_error);
}

weft_value lower_mse(struct weft_call *call)
{
    return lower_measure(call, 0, mse);
}

weft_value lower_psnr(struct weft_call *call)
{
    return lower_measure(call, 1, psnr);
}

weft_value lower_max_relative_error(struct weft_call *call)
{
    return lower_measure(call, 0, max_relative_error);
}

weft_value lower_mean_relative_error(struct weft_call *call)
{
    return lower_measure(call, 0, mean_relative_error);
}
