#include "ops/border.h"

#include <stdckdint.h>

#include "ops/operand.h"
#include "ops/reindex.h"

weft_border call_border(struct weft_call *call, int argument)
{
    weft_border border = (weft_border)call_integer(call, argument);
    if (!call_has(call, argument + 1))
        return border;
    if (call_has(call, argument) && border != WEFT_CONSTANT)
        call_refuse(call, argument + 1, "goes with a constant border, got %s",
                    border_choices[border]);
    return WEFT_CONSTANT;
}

enum border coordinate_border(weft_border border)
{
    static const enum border borders[] = {[WEFT_REPLICATE] = BORDER_REPLICATE,
                                          [WEFT_CONSTANT] = BORDER_UNUSED,
                                          [WEFT_REFLECT] = BORDER_REFLECT,
                                          [WEFT_MIRROR] = BORDER_MIRROR,
                                          [WEFT_WRAP] = BORDER_WRAP};
    return borders[border];
}

static void widen(struct reindex *reindex, int axis, int64_t before, int64_t after,
                  weft_border border)
{
    if (axis == NO_AXIS || (before == 0 && after == 0))
        return;
    int64_t length;
    if (ckd_add(&length, before, after) || ckd_add(&length, length, reindex->shape.sizes[axis]))
        length = INT64_MAX; /* for the node to refuse */
    reindex_range(reindex, axis, -before, length);
    reindex->indices[axis].border = coordinate_border(border);
}

/* 1 at the points that come from inside the source; NO_NODE if all do. */
static node_id inside_flags(weft_pipeline *pipeline, const struct reindex *reindex,
                            const struct shape *source)
{
    node_id inside = NO_NODE;
    for (int axis = 0; axis < source->rank; axis++) {
        if (reindex->indices[axis].border == BORDER_NONE)
            continue;
        int64_t start = -reindex->indices[axis].offset;
        node_id at = node_coordinate(pipeline, &reindex->shape, axis);
        node_id begun =
            node_binary(pipeline, PRIMITIVE_less_equal, size_like(pipeline, at, start), at);
        node_id unended = node_binary(pipeline, PRIMITIVE_less, at,
                                      size_like(pipeline, at, start + source->sizes[axis]));
        node_id within = node_binary(pipeline, PRIMITIVE_bit_and, begun, unended);
        inside =
            inside == NO_NODE ? within : node_binary(pipeline, PRIMITIVE_bit_and, inside, within);
    }
    return inside;
}

static struct value *border_constant(struct weft_call *call, const struct value *x,
                                     const struct shape *shape, int argument)
{
    weft_value given = call_has(call, argument) ? call->arguments[argument].value : weft_integer(0);
    struct operand constant = operand_of(call, argument, given, ACCEPTS_ANY_TYPE);
    struct frame frame = frame_fitting(call, shape, NO_NODE, &constant);
    return frame_cast(&frame, &constant, x->type, x->record);
}

const struct value *value_padded(struct weft_call *call, const struct value *x, struct plane plane,
                                 struct margins margins, int argument)
{
    weft_pipeline *pipeline = call->pipeline;
    weft_border border = call_border(call, argument);
    struct shape shape = value_shape(pipeline, x);
    struct reindex reindex = reindex_identity(&shape);
    widen(&reindex, plane.y, margins.top, margins.bottom, border);
    widen(&reindex, plane.x, margins.left, margins.right, border);
    struct value *fill = border == WEFT_CONSTANT
                             ? border_constant(call, x, &reindex.shape, argument + 1)
                             : value_of_zeros(pipeline, x, &reindex.shape);
    if (!pipeline_ok(pipeline))
        return nullptr;
    if (shape_length(&shape) == 0) {
        if (border != WEFT_CONSTANT && shape_length(&reindex.shape) > 0)
            call_refuse(call, 0, "an empty image (%s) has no edge to %s: give a value",
                        shape_text(&shape).text, border_choices[border]);
        return fill;
    }
    struct value *result = value_reindexed(pipeline, x, reindex);
    node_id inside = border == WEFT_CONSTANT ? inside_flags(pipeline, &reindex, &shape) : NO_NODE;
    for (int i = 0; inside != NO_NODE && i < result->leaf_count; i++)
        result->leaves[i].node =
            node_select(pipeline, inside, result->leaves[i].node, fill->leaves[i].node);
    return result;
}
