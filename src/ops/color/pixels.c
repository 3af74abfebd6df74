#include "ops/color/pixels.h"

#include <stdio.h>

#include "ops/channel_axis.h"
#include "ops/number.h"
#include "ops/reindex.h"

static void refuse_channels(struct weft_call *call, const struct shape *shape, int least, int most)
{
    char counts[32];
    if (least == most)
        snprintf(counts, sizeof counts, "%d channel%s", least, least == 1 ? "" : "s");
    else
        snprintf(counts, sizeof counts, "%d %s %d channels", least, most > least + 1 ? "to" : "or",
                 most);
    call_refuse(call, 0, "expected an image of %s, got shape %s with axes \"%.*s\"", counts,
                shape_text(shape).text, (int)shape->rank, shape->roles);
}

struct pixels call_pixels(struct weft_call *call, int least, int most, unsigned accepts)
{
    const struct value *image = call_array(call, 0, accepts);
    node_id x = image->leaves[0].node;
    struct shape shape = node_shape(call->pipeline, x);
    int axis = channel_axis(&shape);
    int64_t count = axis_size(&shape, axis);
    if (count < least || count > most || (axis == NO_AXIS && shape_axis(&shape, 'W') == NO_AXIS))
        refuse_channels(call, &shape, least, most);
    struct pixels pixels = {call->pipeline,
                            image->type,
                            axis,
                            pipeline_ok(call->pipeline) ? (int)count : least,
                            {NO_NODE, NO_NODE, NO_NODE, NO_NODE}};
    for (int i = 0; i < pixels.count; i++)
        pixels.channels[i] = node_channel(call->pipeline, x, i);
    return pixels;
}

struct pixels pixels_in_order(struct pixels pixels, int64_t order)
{
    struct pixels ordered = pixels;
    for (int i = 0; i < 3; i++)
        ordered.channels[i] = pixels.channels[color_in_order(i, order)];
    return ordered;
}

weft_value pixels_result(struct weft_call *call, struct pixels pixels)
{
    node_id image = pixels.channels[0];
    int axis = pixels.axis == NO_AXIS ? (int)node_shape(call->pipeline, image).rank : pixels.axis;
    if (pixels.count > 1 || pixels.axis != NO_AXIS)
        image = node_stack(call->pipeline, pixels.channels, pixels.count, axis, 'C');
    return call_result(call, value_of_node(call->pipeline, pixels.type, image, NO_NODE));
}

static node_id array_element(weft_pipeline *pipeline, node_id array, int64_t at,
                             const struct shape *shape, enum scalar_type type)
{
    const struct node *node = node_at(pipeline, array);
    if (node->kind == NODE_TABLE) {
        const char *table = node_details(&pipeline->graph, node);
        union scalar element = {};
        memcpy(&element, table + at * scalar_size(node->type), (size_t)scalar_size(node->type));
        return node_parameter(pipeline, type, shape, scalar_convert(element, node->type, type));
    }
    struct reindex reindex = {.shape = *shape};
    for (int axis = (int)node->shape.rank - 1; axis >= 0; axis--) {
        reindex.indices[axis] = index_from(NO_AXIS);
        reindex.indices[axis].offset = at % node->shape.sizes[axis];
        at /= node->shape.sizes[axis];
    }
    return node_reindexed(pipeline, node_convert(pipeline, array, type), reindex);
}

node_id operand_element(weft_pipeline *pipeline, const struct operand *operand, int64_t at,
                        node_id like, enum scalar_type type)
{
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    struct shape shape = node_shape(pipeline, like);
    if (operand->array)
        return array_element(pipeline, operand->array->leaves[0].node, at, &shape, type);
    return node_parameter(pipeline, type, &shape, host_scalar(operand->numbers, at, type));
}

double white_of(weft_type type)
{
    return type_is_float(type) ? 1 : (double)integer_interval(type_scalar(type)).high;
}

/* One addition and the conversion's own rounding cost less than a rounding before it. */
node_id level_as(weft_pipeline *pipeline, node_id x, weft_type type, bool truncate)
{
    if (truncate && !type_is_float(type)) {
        double error = ldexp(white_of(type), node_type(pipeline, x) == SCALAR_f32 ? -21 : -50);
        x = node_with_literal(pipeline, PRIMITIVE_add, x, fmin(error, 0x1p-5) - 0.5);
    }
    return number_as(pipeline, x, type);
}
