#include "ops/statistics/reduction.h"

#include "ops/reindex.h"
#include "ops/sum.h"
#include "weft/statistics.h"

static node_id in_chosen_channel(const struct reduction *reduction, node_id x)
{
    if (reduction->channel < 0)
        return x;
    struct reindex reindex = reindex_identity(&reduction->shape);
    reindex_range(&reindex, shape_axis(&reduction->shape, 'C'), reduction->channel, 1);
    return node_reindexed(reduction->pipeline, x, reindex);
}

static void choose_channel(struct reduction *reduction, struct weft_call *call, int argument)
{
    int axis = shape_axis(&reduction->shape, 'C');
    int64_t channel =
        call_integer_within(call, argument, 0, axis_size(&reduction->shape, axis) - 1);
    if (axis != NO_AXIS) {
        reduction->channel = channel;
        reduction->shape.sizes[axis] = 1;
    }
}

static uint32_t reduced_axes(struct weft_call *call, int first_option, const struct shape *shape)
{
    weft_per per = (weft_per)call_integer(call, first_option + OPTION_PER);
    if (!call_has(call, first_option + OPTION_AXIS)) {
        int kept = per == WEFT_PER_ARRAY ? NO_AXIS
                                         : shape_axis(shape, per == WEFT_PER_CHANNEL ? 'C' : 'N');
        return all_axes(shape) & ~axis_bit(kept);
    }
    if (per != WEFT_PER_ARRAY)
        call_refuse(call, first_option + OPTION_PER, "expected either this or axis, got both");
    return call_axes(call, first_option + OPTION_AXIS, shape, nullptr);
}

bool reduction_begin(struct reduction *reduction, struct weft_call *call, int operand_count,
                     int first_option, unsigned accepts)
{
    *reduction =
        (struct reduction){.pipeline = call->pipeline, .first_option = first_option, .channel = -1};
    for (int i = 0; i < operand_count; i++)
        reduction->operands[i] = call_operand(call, i, accepts | ACCEPTS_COUNTED);
    reduction->frame = frame_around(call, reduction->operands, operand_count, -1);
    reduction->shape = reduction->frame.shape;
    if (call_has(call, first_option + OPTION_CHANNEL))
        choose_channel(reduction, call, first_option + OPTION_CHANNEL);
    reduction->axes = reduced_axes(call, first_option, &reduction->shape);
    if (reduction->frame.count != NO_NODE && reduction->axes == 0)
        call_refuse(call, first_option + OPTION_AXIS,
                    "a selection must be reduced along its length");
    node_id mask = frame_selection(&reduction->frame, first_option + OPTION_MASK);
    reduction->mask = mask == NO_NODE ? NO_NODE : in_chosen_channel(reduction, mask);
    if (!pipeline_ok(call->pipeline))
        return false;
    /* A node refuses a broadcast shape whose length overflows. */
    struct shape group = shape_without(&reduction->shape, ~reduction->axes);
    if (node_literal(call->pipeline, SCALAR_u8, &group, (union scalar){}) == NO_NODE)
        return false;
    reduction->length = shape_length(&group);
    return true;
}

node_id reduction_elements(const struct reduction *reduction, int operand, int leaf)
{
    const struct operand *source = &reduction->operands[operand];
    enum scalar_type type = frame_own_type(&reduction->frame, source);
    node_id x = in_chosen_channel(reduction, frame_node(&reduction->frame, source, leaf, type));
    return node_computable(reduction->pipeline, x);
}

node_id reduction_masked(const struct reduction *reduction, node_id x, double fill)
{
    if (reduction->mask == NO_NODE)
        return x;
    return node_select(reduction->pipeline, reduction->mask, x,
                       literal_like(reduction->pipeline, x, fill));
}

node_id reduction_selected(const struct reduction *reduction, int operand, int leaf)
{
    return reduction_masked(reduction, reduction_elements(reduction, operand, leaf), 0);
}

struct shape reduction_result_shape(const struct reduction *reduction)
{
    return shape_without(&reduction->shape, reduction->axes);
}

static node_id reduced_with(const struct reduction *reduction, node_id x, node_id positions,
                            enum scalar_type type, enum combine combine)
{
    struct shape shape = reduction_result_shape(reduction);
    if (shape_length(&reduction->shape) == 0)
        return node_literal(reduction->pipeline, type, &shape, (union scalar){});
    if (reduction->axes == 0)
        return node_convert(reduction->pipeline, positions == NO_NODE ? x : positions, type);
    return node_reduce(reduction->pipeline, x, positions, type, combine, reduction->axes);
}

node_id reduced(const struct reduction *reduction, node_id x, enum scalar_type type,
                enum combine combine)
{
    return reduced_with(reduction, x, NO_NODE, type, combine);
}

node_id reduced_to_position(const struct reduction *reduction, node_id x, node_id positions,
                            enum combine combine)
{
    return reduced_with(reduction, x, positions, SCALAR_i64, combine);
}

node_id reduced_to_sum(const struct reduction *reduction, node_id x)
{
    weft_type type = scalar_public_type(node_type(reduction->pipeline, x));
    return reduced(reduction, x, accumulator_type(type), COMBINE_ADD);
}

/* 64-bit integers have their halves added apart, so the exact sum is rounded once. */
static node_id total_by_halves(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id high =
        reduced_to_sum(reduction, node_with_literal(pipeline, PRIMITIVE_shift_right, x, 32));
    node_id low = reduced_to_sum(reduction, node_wrap(pipeline, x, SCALAR_u32));
    node_id carry = node_with_literal(pipeline, PRIMITIVE_shift_right, low, 32);
    high = node_binary(pipeline, PRIMITIVE_add, high,
                       node_wrap(pipeline, carry, node_type(pipeline, x)));
    high = node_convert(pipeline, high, SCALAR_f64);
    low = node_convert(pipeline, node_wrap(pipeline, low, SCALAR_u32), SCALAR_f64);
    return node_map(pipeline, PRIMITIVE_multiply_add, high, literal_like(pipeline, high, 0x1p32),
                    low);
}

node_id reduced_to_total(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    enum scalar_type type = node_type(pipeline, x);
    bool may_wrap = !scalar_is_float(type) &&
                    interval_magnitude(integer_interval(type)) * reduction->length >= 0x1p63L;
    if (may_wrap && scalar_size(type) == sizeof(i64) && reduction->length <= INT32_MAX)
        return total_by_halves(reduction, x);
    if (may_wrap)
        x = node_convert(pipeline, x, SCALAR_f64);
    return node_convert(pipeline, reduced_to_sum(reduction, x), SCALAR_f64);
}

node_id reduced_to_mean(const struct reduction *reduction, node_id x)
{
    return reduction_per_element(reduction, reduced_to_total(reduction, x));
}

node_id reduction_joined(const struct reduction *reduction, node_id x, enum combine combine,
                         double identity)
{
    node_id result = reduced(reduction, reduction_masked(reduction, x, identity),
                             node_type(reduction->pipeline, x), combine);
    return reduction->length == 0 ? literal_like(reduction->pipeline, result, identity) : result;
}

node_id reduction_count(const struct reduction *reduction)
{
    if (reduction->mask != NO_NODE)
        return reduced(reduction, node_nonzero(reduction->pipeline, reduction->mask), SCALAR_i64,
                       COMBINE_ADD);
    struct shape shape = reduction_result_shape(reduction);
    return node_parameter(reduction->pipeline, SCALAR_i64, &shape,
                          (union scalar){.as_i64 = reduction->length});
}

node_id reduction_per_element(const struct reduction *reduction, node_id total)
{
    weft_pipeline *pipeline = reduction->pipeline;
    total = node_convert(pipeline, total, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_divide, total,
                       node_convert(pipeline, reduction_count(reduction), SCALAR_f64));
}

node_id reduction_spread(const struct reduction *reduction, node_id result)
{
    return node_reindexed(reduction->pipeline, result,
                          reindex_spreading(&reduction->shape, reduction->axes));
}

struct value *reduction_value(const struct reduction *reduction, node_id result, weft_type fallback)
{
    weft_type type = call_result_type(reduction->frame.call,
                                      reduction->first_option + OPTION_RESULT_TYPE, fallback);
    return value_of_node(reduction->pipeline, type, number_as(reduction->pipeline, result, type),
                         NO_NODE);
}

weft_value reduction_result(const struct reduction *reduction, node_id result, weft_type fallback)
{
    return call_result(reduction->frame.call, reduction_value(reduction, result, fallback));
}

weft_value reduction_parts(const struct reduction *reduction, int count, const struct part *parts)
{
    struct value *group = pipeline_allocate(reduction->pipeline, 1, sizeof *group);
    struct part *copy = pipeline_allocate(reduction->pipeline, count, sizeof *copy);
    if (copy) {
        memcpy(copy, parts, (size_t)count * sizeof *copy);
        *group = (struct value){.parts = copy, .part_count = count, .count = NO_NODE, .input = -1};
    }
    return call_result(reduction->frame.call, group);
}
