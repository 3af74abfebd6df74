#include "ops/color/spaces.h"

#include "ops/number.h"

struct pixels call_colors(struct weft_call *call, int least)
{
    struct pixels image = call_pixels(call, least, MAX_COLORS, ACCEPTS_MIXED_SIZES);
    if (image.type != WEFT_U8 && image.type != WEFT_U16 && !type_is_float(image.type))
        call_refuse(call, 0, "expected u8, u16 or floats, got %s", weft_type_name(image.type));
    return image;
}

struct pixels colors_as_floats(struct pixels image)
{
    for (int i = 0; i < 3; i++)
        image.channels[i] =
            node_convert(image.pipeline, image.channels[i], working_float(type_scalar(image.type)));
    return image;
}

weft_value colors_result(struct weft_call *call, struct pixels image, bool truncate)
{
    for (int i = 0; i < 3; i++)
        image.channels[i] = level_as(image.pipeline, image.channels[i], image.type, truncate);
    return pixels_result(call, image);
}

node_id colors_extreme(struct pixels rgb, enum primitive primitive)
{
    node_id of_two = node_binary(rgb.pipeline, primitive, rgb.channels[0], rgb.channels[1]);
    return node_binary(rgb.pipeline, primitive, of_two, rgb.channels[2]);
}

node_id node_scaled(weft_pipeline *pipeline, node_id x, double scale, double offset)
{
    if (offset == 0)
        return scale == 1 ? x : node_with_literal(pipeline, PRIMITIVE_multiply, x, scale);
    node_id factor = literal_like(pipeline, x, scale);
    return node_map(pipeline, PRIMITIVE_multiply_add, x, factor, literal_like(pipeline, x, offset));
}

node_id node_unit_clamped(weft_pipeline *pipeline, node_id x)
{
    return node_with_literal(pipeline, PRIMITIVE_minimum,
                             node_with_literal(pipeline, PRIMITIVE_maximum, x, 0), 1);
}

node_id node_guarded_quotient(weft_pipeline *pipeline, node_id dividend, node_id divisor,
                              node_id zero)
{
    node_id usable = node_nonzero(pipeline, zero);
    return node_binary(pipeline, PRIMITIVE_divide, dividend,
                       node_select(pipeline, usable, divisor, literal_like(pipeline, divisor, 1)));
}
