/* Inks without a profile: each takes its share of the light. */
#include "ops/color/operations.h"
#include "ops/color/spaces.h"

enum { IMAGE, ORDER, TRUNCATE };

/* Black takes all that it can. */
static weft_value lower_to_cmyk(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct pixels image =
        colors_as_floats(pixels_in_order(call_colors(call, 3), call_integer(call, ORDER)));
    double white = white_of(image.type);
    node_id top = colors_extreme(image, PRIMITIVE_maximum);
    for (int i = 0; i < 3; i++) {
        node_id lack = node_binary(pipeline, PRIMITIVE_subtract, top, image.channels[i]);
        image.channels[i] =
            node_guarded_quotient(pipeline, node_scaled(pipeline, lack, white, 0), top, top);
    }
    image.channels[3] =
        level_as(pipeline, node_scaled(pipeline, top, -1, white), image.type, false);
    image.count = 4;
    return colors_result(call, image, call_integer(call, TRUNCATE));
}

static weft_value lower_from_cmyk(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct pixels image = colors_as_floats(call_colors(call, 4));
    double white = white_of(image.type);
    node_id black =
        node_convert(pipeline, image.channels[3], node_type(pipeline, image.channels[0]));
    node_id share = node_scaled(pipeline, node_scaled(pipeline, black, -1, white), 1 / white, 0);
    for (int i = 0; i < 3; i++)
        image.channels[i] = node_binary(pipeline, PRIMITIVE_multiply, share,
                                        node_scaled(pipeline, image.channels[i], -1, white));
    image.count = 3;
    return colors_result(call, pixels_in_order(image, call_integer(call, ORDER)),
                         call_integer(call, TRUNCATE));
}

const weft_operation to_cmyk_operation = {
    "to_cmyk",
    "color",
    "Cyan, magenta, yellow and as much black as possible. Alpha is ignored.",
    {IMAGE_PARAMETER, ORDER_PARAMETER, TRUNCATE_PARAMETER},
    lower_to_cmyk};
const weft_operation from_cmyk_operation = {
    "from_cmyk",
    "color",
    "Red, green and blue from cyan, magenta, yellow and black: (1 - ink) (1 - black).",
    {IMAGE_PARAMETER, ORDER_PARAMETER, TRUNCATE_PARAMETER},
    lower_from_cmyk};

static weft_value apply_cmyk(const weft_operation *operation, weft_value image,
                             const weft_cmyk_options *options)
{
    weft_cmyk_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_option(given.order),
                                 pass_option(given.truncate)};
    return apply_operation(operation, arguments);
}

weft_value weft_to_cmyk(weft_value image, const weft_cmyk_options *options)
{
    return apply_cmyk(&to_cmyk_operation, image, options);
}

weft_value weft_from_cmyk(weft_value image, const weft_cmyk_options *options)
{
    return apply_cmyk(&from_cmyk_operation, image, options);
}
