#include "ops/alpha/layer.h"

#include "ops/number.h"
#include "ops/operand.h"

node_id given_alpha(struct weft_call *call, int argument, node_id colors)
{
    enum scalar_type own = node_type(call->pipeline, colors);
    struct shape pixels = pixel_shape(&node_at(call->pipeline, colors)->shape);
    struct operand alpha = call_operand(call, argument, ACCEPTS_REAL);
    bool is_constant = shape_length(&alpha.shape) == 1;
    if (!is_constant && (!alpha.array || alpha.array->type != scalar_public_type(own)))
        call_refuse(call, argument, "expected a number or a plane of %s, got %s", scalar_name(own),
                    alpha.array ? weft_type_name(alpha.array->type) : "a list");
    if (!is_constant && node_at(call->pipeline, colors)->batch >= 0)
        call_refuse(call, argument, "expected a number for a batch of mixed sizes, got shape %s",
                    shape_text(&alpha.shape).text);
    struct frame frame = frame_fitting(call, &pixels, NO_NODE, &alpha);
    bool fits = operand_type(&alpha, own) == own && !scalar_is_float(own);
    return frame_node(&frame, &alpha, 0, fits ? own : working_float(own));
}

struct alpha_layer source_layer(struct weft_call *call, const struct value *image,
                                int alpha_argument)
{
    weft_pipeline *pipeline = call->pipeline;
    node_id pixels = image->leaves[0].node;
    int64_t channels = channel_count(&node_at(pipeline, pixels)->shape);
    if (image->type == WEFT_BOOL)
        call_refuse(call, 0, "expected numbers, got bool: cast it");
    if (call_has(call, alpha_argument)) {
        node_id colors = node_first_channels(pipeline, pixels, channels);
        return (struct alpha_layer){colors, given_alpha(call, alpha_argument, colors)};
    }
    if (channels < 2)
        call_refuse(call, 0, "expected colours and alpha, got %" PRId64 " channels: give alpha",
                    channels);
    return (struct alpha_layer){node_first_channels(pipeline, pixels, channels - 1),
                                node_channel(pipeline, pixels, channels - 1), true};
}

weft_value layer_result(struct weft_call *call, weft_type type, node_id colors, node_id alpha,
                        const struct shape *like)
{
    weft_pipeline *pipeline = call->pipeline;
    node_id pixels = number_as(pipeline, colors, type);
    if (alpha != NO_NODE)
        pixels = node_channel_appended(pipeline, pixels, number_as(pipeline, alpha, type));
    else if (channel_axis(like) == NO_AXIS)
        pixels = node_channel(pipeline, pixels, 0);
    return call_result(call, value_of_node(pipeline, type, pixels, NO_NODE));
}
