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

static struct shape result_shape(const struct reduction *reduction)
{
    return shape_without(&reduction->shape, reduction->axes);
}

static node_id reduced_with(const struct reduction *reduction, node_id x, node_id positions,
                            enum scalar_type type, enum combine combine)
{
    struct shape shape = result_shape(reduction);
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

node_id reduced_to_total(const struct reduction *reduction, node_id x)
{
    weft_pipeline *pipeline = reduction->pipeline;
    enum scalar_type type = node_type(pipeline, x);
    if (!scalar_is_float(type) &&
        interval_magnitude(integer_interval(type)) * reduction->length >= 0x1p63L)
        x = node_convert(pipeline, x, SCALAR_f64);
    enum scalar_type sum = accumulator_type(scalar_public_type(node_type(pipeline, x)));
    return node_convert(pipeline, reduced(reduction, x, sum, COMBINE_ADD), SCALAR_f64);
}

node_id reduction_count(const struct reduction *reduction)
{
    if (reduction->mask != NO_NODE)
        return reduced(reduction, node_nonzero(reduction->pipeline, reduction->mask), SCALAR_i64,
                       COMBINE_ADD);
    struct shape shape = result_shape(reduction);
    return node_parameter(reduction->pipeline, SCALAR_i64, &shape,
                          (union scalar){.as_i64 = reduction->length});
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
