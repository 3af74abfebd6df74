/* How many elements pass a test, and whether any or all do. */
#include "ops/number.h"
#include "ops/reindex.h"
#include "ops/statistics/lowerings.h"
#include "weft/statistics.h"

/* A u8 that is 1 where the first operand is not 0. */
static node_id truths(const struct reduction *reduction)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id flags = reduction_elements(reduction, 0, 0);
    if (reduction->operands[0].array->type != WEFT_BOOL)
        flags = node_nonzero(pipeline, flags);
    if (!operand_is_complex(&reduction->operands[0]))
        return flags;
    return node_binary(pipeline, PRIMITIVE_bit_or, flags,
                       node_nonzero(pipeline, reduction_elements(reduction, 0, 1)));
}

/* Of small u8. */
static node_id selected_sum(const struct reduction *reduction, node_id x)
{
    return reduced(reduction, reduction_masked(reduction, x, 0), SCALAR_i64, COMBINE_ADD);
}

weft_value lower_count_nonzero(struct weft_call *call)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    return reduction_result(&reduction, selected_sum(&reduction, truths(&reduction)), WEFT_I64);
}

static weft_value lower_quantifier(struct weft_call *call, enum combine combine)
{
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 1, ACCEPTS_COMPLEX))
        return call_result(call, nullptr);
    node_id holds =
        reduction_joined(&reduction, truths(&reduction), combine, combine == COMBINE_MIN);
    return reduction_result(&reduction, holds, WEFT_BOOL);
}

weft_value lower_any(struct weft_call *call)
{
    return lower_quantifier(call, COMBINE_MAX);
}

weft_value lower_all(struct weft_call *call)
{
    return lower_quantifier(call, COMBINE_MIN);
}

weft_value lower_count_in_range(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 3, 3, ACCEPTS_REAL))
        return call_result(call, nullptr);
    node_id x = reduction_elements(&reduction, 0, 0);
    node_id above =
        number_compared(pipeline, PRIMITIVE_less_equal, reduction_elements(&reduction, 1, 0), x);
    node_id below =
        number_compared(pipeline, PRIMITIVE_less_equal, x, reduction_elements(&reduction, 2, 0));
    node_id inside = node_binary(pipeline, PRIMITIVE_bit_and, above, below);
    return reduction_result(&reduction, selected_sum(&reduction, inside), WEFT_I64);
}

/* Of the reduced axes: the width, or else the last, which is the channels only if it must be. */
static int crossing_axis(const struct reduction *reduction)
{
    const struct shape *shape = &reduction->shape;
    if (reduction->axes & axis_bit(shape_axis(shape, 'W')))
        return shape_axis(shape, 'W');
    uint32_t others = reduction->axes & ~axis_bit(shape_axis(shape, 'C'));
    uint32_t axes = others ? others : reduction->axes;
    return axes ? 31 - __builtin_clz(axes) : NO_AXIS;
}

/* The first element is its own neighbour, and so makes no crossing. */
static node_id previous(const struct reduction *reduction, node_id x)
{
    int axis = crossing_axis(reduction);
    if (axis == NO_AXIS)
        return x;
    struct reindex before = reindex_identity(&reduction->shape);
    before.indices[axis].offset = -1;
    before.indices[axis].border = BORDER_REPLICATE;
    return node_reindexed(reduction->pipeline, x, before);
}

/* Whether each element differs from the one before in being negative, or else positive. */
static node_id changes_side(const struct reduction *reduction, node_id x, bool negative)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id zero = literal_like(pipeline, x, 0);
    node_id on_side =
        node_binary(pipeline, PRIMITIVE_less, negative ? x : zero, negative ? zero : x);
    return node_binary(pipeline, PRIMITIVE_bit_xor, on_side, previous(reduction, on_side));
}

weft_value lower_count_zero_crossings(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct reduction reduction;
    if (!reduction_begin(&reduction, call, 1, 2, ACCEPTS_REAL))
        return call_result(call, nullptr);
    weft_crossing kind = (weft_crossing)call_integer(call, 1);
    node_id x = reduction_elements(&reduction, 0, 0);
    node_id changes = changes_side(&reduction, x, true);
    if (kind != WEFT_CROSSING_NEGATIVE)
        changes =
            node_binary(pipeline, kind == WEFT_CROSSING_HALVES ? PRIMITIVE_add : PRIMITIVE_bit_and,
                        changes, changes_side(&reduction, x, false));
    if (reduction.mask != NO_NODE) {
        node_id none = literal_like(pipeline, changes, 0);
        changes = node_select(pipeline, previous(&reduction, reduction.mask), changes, none);
    }
    node_id count = selected_sum(&reduction, changes);
    if (kind != WEFT_CROSSING_HALVES)
        return reduction_result(&reduction, count, WEFT_I64);
    count = node_convert(pipeline, count, SCALAR_f64);
    return reduction_result(&reduction, node_with_literal(pipeline, PRIMITIVE_multiply, count, 0.5),
                            WEFT_F64);
}
