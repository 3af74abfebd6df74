/* Means, variances, and what follows from them. */
#include "ops/reindex.h"
#include "ops/statistics/lowerings.h"
#include "ops/statistics/terms.h"
#include "ops/sum.h"

static node_id minus(weft_pipeline *pipeline, node_id a, node_id b)
{
    return node_binary(pipeline, PRIMITIVE_subtract, a, b);
}

static node_id times(weft_pipeline *pipeline, node_id a, node_id b)
{
    return node_binary(pipeline, PRIMITIVE_multiply, a, b);
}

static struct value *mean_value(const struct reduction *reduction, weft_type type)
{
    struct value *result = value_create(reduction->pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id mean = reduced_to_mean(reduction, reduction_selected(reduction, 0, i));
        result->leaves[i].node = number_as(reduction->pipeline, mean, type_real(type));
    }
    return result;
}

weft_value lower_mean(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type own = operand_is_complex(&reduction.operands[0]) ? WEFT_CF64 : WEFT_F64;
    return call_result(call,
                       mean_value(&reduction, call_result_type(call, 1 + OPTION_RESULT_TYPE, own)));
}

/* A covariance is the mean product less the product of the means. That cancels, unless each operand
 * has first lost a number near its mean. The three ways below differ in that number. */
static node_id covariance_as_it_is(const struct reduction *reduction, node_id a, node_id b)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id mean_product = reduced_to_mean(reduction, wide_product(pipeline, a, b));
    node_id mean = reduced_to_mean(reduction, a);
    return minus(pipeline, mean_product, times(pipeline, mean, reduced_to_mean(reduction, b)));
}

struct integer_sum {
    node_id plain;
    node_id centre; /* the rounded mean */
    node_id moved;  /* the sum of the elements less that */
};

static struct integer_sum integer_sum_of(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    struct integer_sum sum = {node_wrap(pipeline, reduced_to_sum(reduction, x), SCALAR_i64)};
    sum.centre = node_convert(pipeline, reduction_per_element(reduction, sum.plain), SCALAR_i64);
    sum.moved = minus(pipeline, sum.plain, times(pipeline, sum.centre, reduction_count(reduction)));
    return sum;
}

/* Exact sums can be moved to the rounded means afterwards. */
static node_id covariance_of_small_integers(const struct reduction *reduction, node_id a, node_id b)
{
    weft_pipeline *pipeline = reduction->pipeline;
    struct integer_sum of_a = integer_sum_of(reduction, a);
    struct integer_sum of_b = a == b ? of_a : integer_sum_of(reduction, b);
    node_id products =
        node_wrap(pipeline, reduced_to_sum(reduction, wide_product(pipeline, a, b)), SCALAR_i64);
    products = minus(pipeline, products, times(pipeline, of_a.centre, of_b.plain));
    products = minus(pipeline, products, times(pipeline, of_b.centre, of_a.moved));
    node_id mean_product = reduction_per_element(reduction, products);
    node_id mean_a = reduction_per_element(reduction, of_a.moved);
    node_id mean_b = a == b ? mean_a : reduction_per_element(reduction, of_b.moved);
    return minus(pipeline, mean_product, times(pipeline, mean_a, mean_b));
}

/* Each element less the one in the middle of its group. */
static node_id less_sample(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    struct reindex middle = reindex_identity(&reduction->shape);
    for (int axis = 0; axis < reduction->shape.rank; axis++) {
        if (reduction->axes & axis_bit(axis)) {
            middle.indices[axis] = index_from(NO_AXIS);
            middle.indices[axis].offset = reduction->shape.sizes[axis] / 2;
        }
    }
    node_id sample = node_convert(pipeline, node_reindexed(pipeline, x, middle), SCALAR_f64);
    return minus(pipeline, node_convert(pipeline, x, SCALAR_f64), sample);
}

/* What the rounding errors of a covariance grow with. */
static node_id energy(const struct reduction *reduction, node_id a, node_id b)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id of_a = reduced_to_total(reduction, wide_product(pipeline, a, a));
    return times(pipeline, of_a, reduced_to_total(reduction, wide_product(pipeline, b, b)));
}

static node_id as_float(weft_pipeline *pipeline, node_id x)
{
    return node_convert(pipeline, x, working_float(node_type(pipeline, x)));
}

/* A sample is usually near the mean. Where it is an outlier, 0 may be nearer. */
static node_id covariance_about_a_sample(const struct reduction *reduction, node_id a, node_id b)
{
    weft_pipeline *pipeline = reduction->pipeline;
    a = as_float(pipeline, a);
    b = as_float(pipeline, b);
    node_id moved_a = less_sample(reduction, a);
    node_id moved_b = a == b ? moved_a : less_sample(reduction, b);
    node_id moved_energy = energy(reduction, moved_a, moved_b);
    node_id helps = node_binary(pipeline, PRIMITIVE_less, moved_energy, energy(reduction, a, b));
    node_id moved = covariance_as_it_is(reduction, moved_a, moved_b);
    return node_select(pipeline, helps, moved, covariance_as_it_is(reduction, a, b));
}

static node_id less_mean(const struct reduction *reduction, node_id x)
{
    node_id mean = reduction_spread(reduction, reduced_to_mean(reduction, x));
    x = node_convert(reduction->pipeline, x, SCALAR_f64);
    return reduction_masked(reduction, minus(reduction->pipeline, x, mean), 0);
}

static node_id covariance_in_two_passes(const struct reduction *reduction, node_id a, node_id b)
{
    node_id moved_a = less_mean(reduction, a);
    return covariance_as_it_is(reduction, moved_a, a == b ? moved_a : less_mean(reduction, b));
}

static long double largest_small_integer(enum scalar_type type)
{
    return scalar_is_float(type) || scalar_size(type) > 2
               ? INFINITY
               : interval_magnitude(integer_interval(type));
}

/* Of masked elements. A mask may leave out any sample, and f64 has no digits to spare for 64 bits.
 */
static node_id covariance(const struct reduction *reduction, node_id a, node_id b)
{
    enum scalar_type first = node_type(reduction->pipeline, a);
    enum scalar_type second = node_type(reduction->pipeline, b);
    if (largest_small_integer(first) * largest_small_integer(second) * reduction->length < 0x1p63L)
        return covariance_of_small_integers(reduction, a, b);
    if (reduction->mask == NO_NODE && scalar_size(first) <= 4 && scalar_size(second) <= 4)
        return covariance_about_a_sample(reduction, a, b);
    return covariance_in_two_passes(reduction, a, b);
}

static node_id variance_of(const struct reduction *reduction, node_id x)
{
    return node_with_literal(reduction->pipeline, PRIMITIVE_maximum, covariance(reduction, x, x),
                             0);
}

/* Divides by the count less `ddof` instead, or by 0 where that is negative. */
static node_id corrected(const struct reduction *reduction, node_id variance)
{
    weft_pipeline *pipeline = reduction->pipeline;
    int64_t ddof = call_integer_within(reduction->frame.call, 1 + OPTION_DDOF, 0, INT64_MAX);
    node_id count = node_convert(pipeline, reduction_count(reduction), SCALAR_f64);
    node_id freedom = minus(pipeline, count, size_like(pipeline, count, ddof));
    freedom = node_with_literal(pipeline, PRIMITIVE_maximum, freedom, 0);
    return node_binary(pipeline, PRIMITIVE_divide, times(pipeline, variance, count), freedom);
}

static node_id variance(const struct reduction *reduction)
{
    node_id total = variance_of(reduction, reduction_selected(reduction, 0, 0));
    if (operand_is_complex(&reduction->operands[0]))
        total = node_binary(reduction->pipeline, PRIMITIVE_add, total,
                            variance_of(reduction, reduction_selected(reduction, 0, 1)));
    return call_has(reduction->frame.call, 1 + OPTION_DDOF) ? corrected(reduction, total) : total;
}

weft_value lower_var(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    return reduction_result(&reduction, variance(&reduction), WEFT_F64);
}

weft_value lower_std(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    return reduction_result(&reduction, root_of(call->pipeline, variance(&reduction)), WEFT_F64);
}

weft_value lower_mean_std(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    weft_type real = call_result_type(call, 1 + OPTION_RESULT_TYPE, WEFT_F64);
    weft_type type = operand_is_complex(&reduction.operands[0]) ? type_complex(real) : real;
    if (type == WEFT_NO_TYPE)
        return call_refuse(call, 1 + OPTION_RESULT_TYPE,
                           "expected a type that the parts of a complex mean can have, got %s",
                           weft_type_name(real));
    struct part parts[] = {{"mean", mean_value(&reduction, type)}, {"std"}};
    parts[1].value =
        reduction_value(&reduction, root_of(call->pipeline, variance(&reduction)), real);
    return reduction_parts(&reduction, COUNT_OF(parts), parts);
}

/* 2 product / (first + second), or 1 where both of those are 0. */
static node_id likeness(weft_pipeline *pipeline, node_id product, node_id first, node_id second)
{
    node_id both = node_binary(pipeline, PRIMITIVE_add, first, second);
    node_id ratio = node_binary(pipeline, PRIMITIVE_divide,
                                node_with_literal(pipeline, PRIMITIVE_multiply, product, 2), both);
    node_id one = literal_like(pipeline, ratio, 1);
    return node_select(pipeline, node_nonzero(pipeline, both), ratio, one);
}

weft_value lower_quality_index(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 2, 2, ACCEPTS_REAL))
        return call_result(call, nullptr);
    node_id elements[2], means[2], squared_means[2], variances[2];
    for (int i = 0; i < 2; i++) {
        elements[i] = reduction_selected(&reduction, i, 0);
        means[i] = reduced_to_mean(&reduction, elements[i]);
        squared_means[i] = times(pipeline, means[i], means[i]);
        variances[i] = variance_of(&reduction, elements[i]);
    }
    node_id structure = likeness(pipeline, covariance(&reduction, elements[0], elements[1]),
                                 variances[0], variances[1]);
    node_id level =
        likeness(pipeline, times(pipeline, means[0], means[1]), squared_means[0], squared_means[1]);
    return reduction_result(&reduction, times(pipeline, structure, level), WEFT_F64);
}
