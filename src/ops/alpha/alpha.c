#include "weft/alpha.h"

#include "ops/alpha/layer.h"
#include "ops/arithmetic/integers.h"
#include "ops/operand.h"

static node_id premultiplied(weft_pipeline *pipeline, node_id colors, node_id alpha)
{
    enum scalar_type type = node_type(pipeline, colors);
    if (!scalar_is_float(type) && node_type(pipeline, alpha) == type)
        return integer_scaled_product(pipeline, colors, alpha, scalar_public_type(type),
                                      WEFT_TIES_TO_EVEN);
    alpha = node_convert(pipeline, alpha, working_float(type));
    if (!scalar_is_float(type))
        alpha = node_with_literal(pipeline, PRIMITIVE_multiply, alpha, 1 / opaque_level(type));
    return node_binary(pipeline, PRIMITIVE_multiply,
                       node_convert(pipeline, colors, working_float(type)), alpha);
}

static node_id unpremultiplied(weft_pipeline *pipeline, node_id colors, node_id alpha)
{
    enum scalar_type type = node_type(pipeline, colors);
    alpha = node_convert(pipeline, alpha, working_float(type));
    colors = node_convert(pipeline, colors, working_float(type));
    if (!scalar_is_float(type))
        colors = node_with_literal(pipeline, PRIMITIVE_multiply, colors, opaque_level(type));
    node_id quotient = node_binary(pipeline, PRIMITIVE_divide, colors, alpha);
    return node_select(pipeline, node_nonzero(pipeline, alpha), quotient,
                       literal_like(pipeline, quotient, 0));
}

static weft_value with_colors(struct weft_call *call,
                              node_id (*change)(weft_pipeline *, node_id colors, node_id alpha))
{
    enum { IMAGE, ALPHA };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_MIXED_SIZES);
    struct alpha_layer layer = source_layer(call, image, ALPHA);
    struct shape shape = node_shape(pipeline, layer.colors);
    node_id colors =
        change(pipeline, layer.colors, node_over_channels(pipeline, layer.alpha, &shape));
    shape = value_shape(pipeline, image);
    return layer_result(call, image->type, colors, layer.has_alpha_channel ? layer.alpha : NO_NODE,
                        &shape);
}

static weft_value lower_premultiply(struct weft_call *call)
{
    return with_colors(call, premultiplied);
}

static weft_value lower_unpremultiply(struct weft_call *call)
{
    return with_colors(call, unpremultiplied);
}

enum { IMAGE, KEY, BACKDROP, TOLERANCE, FOREGROUND };

/* The operand at that argument in the image's shape, and in a type that loses nothing of it. */
static node_id beside_image(struct weft_call *call, int argument, const struct value *image)
{
    struct shape shape = value_shape(call->pipeline, image);
    struct operand operand = call_operand(call, argument, ACCEPTS_REAL);
    struct frame frame = frame_fitting(call, &shape, NO_NODE, &operand);
    enum scalar_type own = type_scalar(image->type);
    return frame_node(&frame, &operand, 0,
                      scalar_is_float(own) ? working_float(own) : operand_type(&operand, own));
}

/* 1 for each channel that matches the key. */
static node_id key_matches(struct weft_call *call, const struct value *image)
{
    weft_pipeline *pipeline = call->pipeline;
    node_id pixels = node_computable(pipeline, image->leaves[0].node);
    node_id key = node_computable(pipeline, beside_image(call, KEY, image));
    if (!call_has(call, TOLERANCE))
        return number_compared(pipeline, PRIMITIVE_equal, pixels, key);
    enum scalar_type type = node_type(pipeline, key);
    node_id distance =
        scalar_is_float(type)
            ? node_binary(pipeline, PRIMITIVE_absdiff, node_convert(pipeline, pixels, type), key)
            : integer_widened(pipeline, EXACT_ABSDIFF, pixels, key);
    return number_compared(pipeline, PRIMITIVE_less_equal, distance,
                           beside_image(call, TOLERANCE, image));
}

static node_id like_image(struct weft_call *call, int argument, const struct value *image)
{
    struct shape shape = value_shape(call->pipeline, image);
    struct operand operand = call_operand(call, argument, ACCEPTS_REAL);
    if (operand.array && operand.shape.rank > 1 && operand.array->type != image->type)
        call_refuse(call, argument, "expected %s, as the image is, got %s",
                    weft_type_name(image->type), weft_type_name(operand.array->type));
    struct frame frame = frame_fitting(call, &shape, NO_NODE, &operand);
    const struct value *cast = frame_cast(&frame, &operand, image->type, nullptr);
    return cast ? cast->leaves[0].node : NO_NODE;
}

static weft_value lower_color_key(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_REAL);
    struct shape shape = value_shape(pipeline, image);
    int64_t channels = channel_count(&shape);
    if (channels < 1 || channels > MAX_STACK)
        return call_refuse(call, IMAGE, "expected 1 to %d channels, got %" PRId64, MAX_STACK,
                           channels);
    node_id matches = key_matches(call, image);
    node_id keyed = node_channel(pipeline, matches, 0);
    for (int i = 1; i < channels; i++)
        keyed = node_binary(pipeline, PRIMITIVE_bit_and, keyed, node_channel(pipeline, matches, i));
    keyed = node_over_channels(pipeline, keyed, &shape);
    node_id backdrop = like_image(call, BACKDROP, image);
    node_id foreground = like_image(call, call_has(call, FOREGROUND) ? FOREGROUND : IMAGE, image);
    node_id pixels = node_select(pipeline, keyed, backdrop, foreground);
    return call_result(call, value_of_node(pipeline, image->type, pixels, NO_NODE));
}

static const weft_operation premultiply_operation = {
    "premultiply",
    "alpha",
    "Multiplies colours by their alpha.",
    {{"image", WEFT_TAKES_VALUE}, {"alpha", WEFT_TAKES_VALUE, "the last channel"}},
    lower_premultiply};
static const weft_operation unpremultiply_operation = {
    "unpremultiply",
    "alpha",
    "Divides colours by their alpha. They become 0 where it is 0.",
    {{"image", WEFT_TAKES_VALUE}, {"alpha", WEFT_TAKES_VALUE, "the last channel"}},
    lower_unpremultiply};
static const weft_operation color_key_operation = {
    "color_key",
    "alpha",
    "Shows a backdrop where all of a pixel's channels match the key.",
    {{"image", WEFT_TAKES_VALUE},
     {"key", WEFT_TAKES_VALUE},
     {"backdrop", WEFT_TAKES_VALUE},
     {"tolerance", WEFT_TAKES_VALUE, "0"},
     {"foreground", WEFT_TAKES_VALUE, "the image"}},
    lower_color_key};

const weft_operation *const alpha_family[] = {&composite_operation, &premultiply_operation,
                                              &unpremultiply_operation, &color_key_operation,
                                              nullptr};

weft_value weft_premultiply(weft_value image, const weft_premultiply_options *options)
{
    weft_argument arguments[] = {pass_value(image), pass_value(OPTIONS_OR_DEFAULTS(options).alpha)};
    return apply_operation(&premultiply_operation, arguments);
}

weft_value weft_unpremultiply(weft_value image, const weft_premultiply_options *options)
{
    weft_argument arguments[] = {pass_value(image), pass_value(OPTIONS_OR_DEFAULTS(options).alpha)};
    return apply_operation(&unpremultiply_operation, arguments);
}

weft_value weft_color_key(weft_value image, weft_value key, weft_value backdrop,
                          const weft_color_key_options *options)
{
    weft_color_key_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_value(key), pass_value(backdrop),
                                 pass_value(chosen.tolerance), pass_value(chosen.foreground)};
    return apply_operation(&color_key_operation, arguments);
}
