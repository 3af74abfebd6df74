/* From several channels to one, and back. */
#include "ops/color/operations.h"
#include "ops/color/pixels.h"
#include "ops/number.h"

static weft_value plane_result(struct weft_call *call, weft_type type, node_id plane)
{
    return call_result(call, value_of_node(call->pipeline, type, plane, NO_NODE));
}

enum { IMAGE, ORDER, WEIGHTS, ROUNDING };

static node_id standard_gray(struct pixels rgb, weft_rounding rounding)
{
    static const struct mix opencv = {.weights = {9798 / 32768.0, 19235 / 32768.0, 3735 / 32768.0},
                                      .places = 15};
    struct mix mix =
        weft_type_size(rgb.type) == 1 ? opencv : ycbcr_mix(0, WEFT_BT601, WEFT_FULL, rgb.type);
    mix.rounding = rounding;
    return mix_result(rgb.pipeline, rgb.channels, mix, rgb.type);
}

static node_id weighted_gray(struct weft_call *call, struct pixels rgb)
{
    struct operand weights = call_operand(call, WEIGHTS, ACCEPTS_REAL);
    int64_t count = shape_length(&weights.shape);
    if (weights.shape.rank != 1 || count < 3 || count > rgb.count) {
        call_refuse(call, WEIGHTS, "expected a list of %s numbers, got shape %s",
                    rgb.count == 3 ? "3" : "3 or 4", shape_text(&weights.shape).text);
        return NO_NODE;
    }
    struct given_mix mix = {.count = (int)count, .offset = NO_NODE};
    for (int i = 0; i < mix.count; i++)
        mix.weights[i] = operand_element(rgb.pipeline, &weights, i, rgb.channels[0],
                                         working_float(type_scalar(rgb.type)));
    return rounded_as(rgb.pipeline, given_mix_sum(rgb.pipeline, rgb.channels, mix), rgb.type,
                      call_integer(call, ROUNDING));
}

static weft_value lower_gray(struct weft_call *call)
{
    bool weighted = call_has(call, WEIGHTS);
    struct pixels image = call_pixels(call, weighted ? 3 : 1, 4, ACCEPTS_MIXED_SIZES);
    if (image.count < 3)
        return plane_result(call, image.type, image.channels[0]);
    struct pixels rgb = pixels_in_order(image, call_integer(call, ORDER));
    return plane_result(call, image.type,
                        weighted ? weighted_gray(call, rgb)
                                 : standard_gray(rgb, (weft_rounding)call_integer(call, ROUNDING)));
}

static weft_value lower_from_gray(struct weft_call *call)
{
    struct pixels image = call_pixels(call, 1, 2, ACCEPTS_MIXED_SIZES);
    image.channels[3] = image.channels[1];
    image.channels[2] = image.channels[1] = image.channels[0];
    image.count += 2;
    return pixels_result(call, image);
}

static node_id largest_magnitude(struct pixels image)
{
    node_id largest = NO_NODE;
    for (int i = 0; i < image.count; i++) {
        node_id x = node_computable(image.pipeline, image.channels[i]);
        if (type_is_float(image.type) || scalar_is_signed(type_scalar(image.type)))
            x = node_unary(image.pipeline, PRIMITIVE_absolute, x);
        largest = i == 0 ? x : node_binary(image.pipeline, PRIMITIVE_maximum, largest, x);
    }
    return largest;
}

/* Of the channels' squares, or else of their magnitudes. */
static node_id channel_sum(struct pixels image, bool squares)
{
    weft_pipeline *pipeline = image.pipeline;
    node_id sum = NO_NODE;
    for (int i = 0; i < image.count; i++) {
        node_id x =
            node_convert(pipeline, image.channels[i], working_float(type_scalar(image.type)));
        if (squares) {
            sum =
                node_map(pipeline, i == 0 ? PRIMITIVE_multiply : PRIMITIVE_multiply_add, x, x, sum);
        } else {
            x = node_unary(pipeline, PRIMITIVE_absolute, x);
            sum = i == 0 ? x : node_binary(pipeline, PRIMITIVE_add, sum, x);
        }
    }
    return sum;
}

static weft_value lower_color_norm(struct weft_call *call)
{
    enum { NORM = 1, AVERAGE, NORM_ROUNDING };
    weft_pipeline *pipeline = call->pipeline;
    struct pixels image = call_pixels(call, 1, 4, ACCEPTS_MIXED_SIZES);
    int64_t norm = call_integer(call, NORM);
    if (norm == WEFT_LINF)
        return plane_result(call, image.type,
                            number_as(pipeline, largest_magnitude(image), image.type));
    node_id x = channel_sum(image, norm == WEFT_L2);
    /* A multiple of 3 times the rounded third is still whole. */
    if (call_integer(call, AVERAGE))
        x = node_with_literal(pipeline, PRIMITIVE_multiply, x, 1.0 / image.count);
    if (norm == WEFT_L2)
        x = node_unary(pipeline, PRIMITIVE_square_root, x);
    return plane_result(call, image.type,
                        rounded_as(pipeline, x, image.type, call_integer(call, NORM_ROUNDING)));
}

const weft_operation gray_operation = {
    "gray",
    "color",
    "BT.601's luma or a weighted sum of red, green, blue and alpha, without the channel axis.",
    {{"image", WEFT_TAKES_VALUE},
     {"order", WEFT_TAKES_CHOICE, "rgb", order_choices},
     {"weights", WEFT_TAKES_VALUE, "[0.299, 0.587, 0.114]"},
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}},
    lower_gray};
const weft_operation from_gray_operation = {
    "from_gray",
    "color",
    "Three equal channels. A second channel stays as alpha.",
    {{"image", WEFT_TAKES_VALUE}},
    lower_from_gray};
const weft_operation color_norm_operation = {
    "color_norm",
    "color",
    "The norm of each pixel's channels, in the image's type: a colour gradient as grey.",
    {{"image", WEFT_TAKES_VALUE},
     {"norm", WEFT_TAKES_CHOICE, "l2", norm_choices},
     {"average", WEFT_TAKES_FLAG, "false"},
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}},
    lower_color_norm};

weft_value weft_gray(weft_value image, const weft_gray_options *options)
{
    weft_gray_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_option(given.order),
                                 pass_value(given.weights), pass_option(given.rounding)};
    return apply_operation(&gray_operation, arguments);
}

weft_value weft_from_gray(weft_value image)
{
    weft_argument arguments[] = {pass_value(image)};
    return apply_operation(&from_gray_operation, arguments);
}

weft_value weft_color_norm(weft_value image, const weft_color_norm_options *options)
{
    weft_color_norm_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_option(given.norm),
                                 pass_option(given.average), pass_option(given.rounding)};
    return apply_operation(&color_norm_operation, arguments);
}
