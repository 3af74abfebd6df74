/* Minima, maxima and their positions. */
#include "ops/statistics/lowerings.h"

static bool extremes_begin(struct reduction *reduction, struct weft_call *call)
{
    if (reduction_begin(reduction, call, 1, 1, ACCEPTS_REAL) && reduction->length == 0 &&
        reduction->frame.count == NO_NODE)
        call_refuse(call, 0, "expected elements to take an extreme of, got none: the shape is %s",
                    shape_text(&reduction->shape).text);
    return pipeline_ok(call->pipeline);
}

static double identity(const struct reduction *reduction, enum combine combine)
{
    if (combine == COMBINE_MAX)
        return -INFINITY;
    return reduction->operands[0].array->type == WEFT_BOOL ? 1 : INFINITY;
}

static node_id candidates(const struct reduction *reduction, enum combine combine)
{
    return reduction_masked(reduction, reduction_elements(reduction, 0, 0),
                            identity(reduction, combine));
}

static const struct value *extreme(const struct reduction *reduction, enum combine combine)
{
    node_id x = candidates(reduction, combine);
    node_id result = reduced(reduction, x, node_type(reduction->pipeline, x), combine);
    if (reduction->length == 0)
        result = literal_like(reduction->pipeline, result, identity(reduction, combine));
    return reduction_value(reduction, result, reduction->operands[0].array->type);
}

/* Elements left out take the last of all positions, which wins only if no other is selected. */
static node_id position(const struct reduction *reduction, enum combine combine)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id x = candidates(reduction, combine);
    node_id positions = node_position(pipeline, SCALAR_i64, &reduction->shape, reduction->axes);
    node_id found =
        reduced_to_position(reduction, x, reduction_masked(reduction, positions, INFINITY),
                            combine == COMBINE_MIN ? COMBINE_ARGMIN : COMBINE_ARGMAX);
    if (reduction->mask == NO_NODE)
        return found;
    node_id none = literal_like(pipeline, found, -1);
    if (reduction->length == 0)
        return none;
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_equal, found, INFINITY),
                       none, found);
}

static weft_value two_parts(struct weft_call *call, struct part first, struct part second)
{
    struct value *group = pipeline_allocate(call->pipeline, 1, sizeof *group);
    struct part *parts = pipeline_allocate(call->pipeline, 2, sizeof *parts);
    if (parts) {
        parts[0] = first;
        parts[1] = second;
        *group = (struct value){.parts = parts, .part_count = 2, .count = NO_NODE, .input = -1};
    }
    return call_result(call, group);
}

enum wanted { WANTS_VALUE, WANTS_INDEX, WANTS_BOTH };

static weft_value lower_one_extreme(struct weft_call *call, enum combine combine,
                                    enum wanted wanted)
{
    struct reduction reduction;
    if (!extremes_begin(&reduction, call))
        return call_result(call, nullptr);
    if (wanted == WANTS_INDEX)
        return call_result(call,
                           reduction_value(&reduction, position(&reduction, combine), WEFT_I64));
    const struct value *value = extreme(&reduction, combine);
    if (wanted == WANTS_VALUE)
        return call_result(call, value);
    const struct value *index =
        value_of_node(call->pipeline, WEFT_I64, position(&reduction, combine), NO_NODE);
    return two_parts(call, (struct part){"value", value}, (struct part){"index", index});
}

weft_value lower_minmax(struct weft_call *call)
{
    struct reduction reduction;
    if (!extremes_begin(&reduction, call))
        return call_result(call, nullptr);
    struct part least = {"min", extreme(&reduction, COMBINE_MIN)};
    return two_parts(call, least, (struct part){"max", extreme(&reduction, COMBINE_MAX)});
}

weft_value lower_min(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_VALUE);
}

weft_value lower_max(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_VALUE);
}

weft_value lower_argmin(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_INDEX);
}

weft_value lower_argmax(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_INDEX);
}

weft_value lower_min_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MIN, WANTS_BOTH);
}

weft_value lower_max_with_index(struct weft_call *call)
{
    return lower_one_extreme(call, COMBINE_MAX, WANTS_BOTH);
}
