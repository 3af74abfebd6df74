#include "ops/histogram/binning.h"

#include <math.h>

#include "ops/reindex.h"

node_id counter_of(weft_pipeline *pipeline, node_id x)
{
    enum scalar_type type = node_type(pipeline, x);
    if (!scalar_is_signed(type))
        return x;
    return node_with_literal(pipeline, PRIMITIVE_bit_xor,
                             node_wrap(pipeline, x, type == SCALAR_i8 ? SCALAR_u8 : SCALAR_u16),
                             type == SCALAR_i8 ? 0x80 : 0x8000);
}

node_id value_of_counter(weft_pipeline *pipeline, node_id level, enum scalar_type type)
{
    return node_wrap(pipeline, counter_of(pipeline, node_wrap(pipeline, level, type)), type);
}

struct shape binned_shape(const struct binning *binning, node_id elements, int64_t length)
{
    struct shape groups =
        shape_without(&node_at(binning->pipeline, elements)->shape, binning->axes);
    if (groups.rank < WEFT_MAX_RANK)
        return shape_with(&groups, (int)groups.rank, length, '_');
    step_fail(binning->pipeline, WEFT_OVER_LIMIT, "the result has more than %d axes",
              WEFT_MAX_RANK);
    return signal_shape(length);
}

node_id along_bins(weft_pipeline *pipeline, node_id each, const struct shape *shape)
{
    return node_reindexed(pipeline, each, reindex_spreading(shape, axis_bit((int)shape->rank - 1)));
}

uint32_t axes_of_table(const struct binning *binning, node_id table, node_id elements)
{
    if (node_at(binning->pipeline, table)->shape.rank <= 1)
        return 0;
    return all_axes(&node_at(binning->pipeline, elements)->shape) & ~binning->axes;
}

node_id binned_entry(const struct binning *binning, node_id table)
{
    return node_gather_along(binning->pipeline, table, binning->indices,
                             axes_of_table(binning, table, binning->indices));
}

static node_id joined(const struct binning *binning, node_id weights, enum combine combine)
{
    weft_pipeline *pipeline = binning->pipeline;
    node_id indices = binning->indices, ranges = NO_NODE;
    struct shape shape = binned_shape(binning, indices, binning->bins);
    if (shape_length(&node_at(pipeline, indices)->shape) == 0)
        return node_literal(pipeline, SCALAR_i64, &shape, (union scalar){});
    if (binning->mask != NO_NODE) {
        indices = node_convert(pipeline, indices, SCALAR_i32);
        indices =
            node_select(pipeline, binning->mask, indices, literal_like(pipeline, indices, -1));
    }
    if (binning->folds)
        ranges = node_stack(pipeline, (node_id[]){binning->firsts, binning->ends}, 2,
                            (int)shape.rank, '_');
    int32_t counters = binning->folds ? UINT8_MAX + 1 : (int32_t)binning->bins;
    return node_histogram(
        pipeline, (struct histogram){indices, weights, ranges, combine, binning->axes, counters});
}

node_id binned_count(const struct binning *binning)
{
    return joined(binning, NO_NODE, COMBINE_ADD);
}

/* Floats are added as integers, so that their order does not matter. A first pass finds the largest
 * exponent in each bin. A second scales each weight by that, and cuts it into two whole numbers
 * that are short enough for their sums to fit 64 bits. */

enum { FRACTION_BITS = 52, NOT_FINITE = 0x7ff, BIAS = 1023 };

/* As it is stored: NOT_FINITE for NaN and infinities. */
static node_id exponent_of(weft_pipeline *pipeline, node_id x)
{
    node_id bits = node_unary(pipeline, PRIMITIVE_reinterpret, x);
    bits = node_with_literal(pipeline, PRIMITIVE_shift_right, bits, FRACTION_BITS);
    return node_with_literal(pipeline, PRIMITIVE_bit_and, node_wrap(pipeline, bits, SCALAR_u32),
                             NOT_FINITE);
}

/* Two to the power that a stored exponent stands for, or to its opposite. Both stay normal. */
static node_id power_of(weft_pipeline *pipeline, node_id exponent, bool opposite)
{
    exponent = node_wrap(pipeline, exponent, SCALAR_u32);
    exponent = node_with_literal(pipeline, PRIMITIVE_maximum, exponent, 1);
    exponent = node_with_literal(pipeline, PRIMITIVE_minimum, exponent, 2 * BIAS - 1);
    if (opposite)
        exponent = node_binary(pipeline, PRIMITIVE_subtract,
                               literal_like(pipeline, exponent, 2 * BIAS), exponent);
    node_id bits = node_with_literal(pipeline, PRIMITIVE_shift_left,
                                     node_wrap(pipeline, exponent, SCALAR_u64), FRACTION_BITS);
    return node_unary(pipeline, PRIMITIVE_reinterpret, bits);
}

static node_id scaled(weft_pipeline *pipeline, node_id x, int power)
{
    return node_binary(pipeline, PRIMITIVE_multiply, x,
                       parameter_like(pipeline, x, ldexp(1, power)));
}

/* The sums of `part`, as f64. A bin with a weight that is not finite counts those that are NaN or
 * `infinity` instead. */
static node_id sum_of_part(const struct binning *binning, node_id part, node_id weights,
                           node_id is_finite, double infinity)
{
    weft_pipeline *pipeline = binning->pipeline;
    node_id limit = literal_like(pipeline, weights, infinity);
    node_id falls_short = infinity > 0 ? node_binary(pipeline, PRIMITIVE_less, weights, limit)
                                       : node_binary(pipeline, PRIMITIVE_less, limit, weights);
    node_id reaches = node_with_literal(pipeline, PRIMITIVE_bit_xor, falls_short, 1);
    node_id whole = node_select(pipeline, is_finite, node_convert(pipeline, part, SCALAR_i64),
                                node_wrap(pipeline, reaches, SCALAR_i64));
    return node_convert(pipeline, joined(binning, whole, COMBINE_ADD), SCALAR_f64);
}

static node_id sum_of_floats(const struct binning *binning, node_id weights)
{
    weft_pipeline *pipeline = binning->pipeline;
    struct shape group = shape_without(&node_at(pipeline, weights)->shape, ~binning->axes);
    /* A weight over its bin's power is below 4. */
    int bits = __builtin_clzll((u64)shape_length(&group) | 1) - 3;
    node_id largest = joined(binning, exponent_of(pipeline, weights), COMBINE_MAX);
    node_id own = binned_entry(binning, largest);
    node_id is_finite = node_with_literal(pipeline, PRIMITIVE_less, own, NOT_FINITE);
    node_id units = scaled(
        pipeline, node_binary(pipeline, PRIMITIVE_multiply, weights, power_of(pipeline, own, true)),
        bits);
    node_id whole = node_unary(pipeline, PRIMITIVE_round_even, units);
    node_id rest = scaled(pipeline, node_binary(pipeline, PRIMITIVE_subtract, units, whole), bits);
    node_id high = sum_of_part(binning, whole, weights, is_finite, INFINITY);
    node_id low = sum_of_part(binning, rest, weights, is_finite, -INFINITY);

    node_id sum = node_binary(pipeline, PRIMITIVE_add, high, scaled(pipeline, low, -bits));
    sum = node_binary(pipeline, PRIMITIVE_multiply, scaled(pipeline, sum, -bits),
                      power_of(pipeline, largest, false));
    node_id signs = node_binary(pipeline, PRIMITIVE_subtract,
                                node_with_literal(pipeline, PRIMITIVE_minimum, high, 1),
                                node_with_literal(pipeline, PRIMITIVE_minimum, low, 1));
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, largest, NOT_FINITE),
                       sum, node_with_literal(pipeline, PRIMITIVE_multiply, signs, INFINITY));
}

node_id binned_sum(const struct binning *binning, node_id weights)
{
    weft_pipeline *pipeline = binning->pipeline;
    if (scalar_is_float(node_type(pipeline, weights)))
        return sum_of_floats(binning, node_convert(pipeline, weights, SCALAR_f64));
    return joined(binning, weights, COMBINE_ADD);
}
