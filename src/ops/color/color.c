#include "weft/color.h"

#include "ops/color/matrix.h"
#include "ops/reindex.h"

static weft_value lower_gray(struct weft_call *call)
{
    enum { IMAGE, ORDER };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_MIXED_SIZES);
    node_id pixels = image->leaves[0].node;
    struct shape shape = node_shape(pipeline, pixels);
    int axis = shape_axis(&shape, 'C');
    int64_t channels = axis_size(&shape, axis);
    if (channels < 1 || channels > 4 || (axis == NO_AXIS && shape_axis(&shape, 'W') == NO_AXIS))
        return call_refuse(call, IMAGE,
                           "expected an image of 1 to 4 channels, got shape %s with axes \"%.*s\"",
                           shape_text(&shape).text, (int)shape.rank, shape.roles);
    if (channels < 3)
        return call_result(
            call, value_of_node(pipeline, image->type,
                                axis == NO_AXIS ? pixels : node_taken(pipeline, pixels, axis, 0),
                                NO_NODE));
    node_id colors[3];
    for (int i = 0; i < 3; i++)
        colors[i] =
            node_taken(pipeline, pixels, axis, color_in_order(i, call_integer(call, ORDER)));
    struct mix mix = ycbcr_mix(0, WEFT_BT601, WEFT_FULL, image->type);
    if (weft_type_size(image->type) == 1) /* OpenCV's weights */
        mix = (struct mix){.weights = {9798 / 32768.0, 19235 / 32768.0, 3735 / 32768.0},
                           .places = 15};
    node_id gray = mix_result(pipeline, colors, mix, image->type);
    return call_result(call, value_of_node(pipeline, image->type, gray, NO_NODE));
}

static const weft_operation gray_operation = {
    "gray",
    "color",
    "BT.601's luma, without the channel axis. Alpha is ignored.",
    {{"image", WEFT_TAKES_VALUE}, {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}},
    lower_gray};

const weft_operation *const color_family[] = {&gray_operation, nullptr};

weft_value weft_gray(weft_value image, const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(image),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(&gray_operation, arguments);
}
