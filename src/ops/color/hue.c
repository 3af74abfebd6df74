/* HSV and HLS. */
#include "ops/color/operations.h"
#include "ops/color/spaces.h"

enum { IMAGE, ORDER, TURN, TRUNCATE };

/* The hue of a full turn. */
static double call_turn(struct weft_call *call, weft_type type)
{
    if (!call_has(call, TURN))
        return type == WEFT_U8 ? 180 : type == WEFT_U16 ? 65536 : 360;
    double turn = call->arguments[TURN].number;
    double most = type == WEFT_U8 ? 256 : 65536;
    if (!(turn >= 1 && turn <= most))
        call_refuse(call, TURN, "expected 1 to %g for %s, got %g", most, weft_type_name(type),
                    turn);
    return turn;
}

/* The hue in sixths of a turn, times the chroma. It is exact for integers. */
static node_id hue_times_chroma(struct pixels rgb, node_id top, node_id chroma)
{
    weft_pipeline *pipeline = rgb.pipeline;
    node_id hue = NO_NODE;
    for (int i = 2; i >= 0; i--) {
        node_id lean = node_binary(pipeline, PRIMITIVE_subtract, rgb.channels[(i + 1) % 3],
                                   rgb.channels[(i + 2) % 3]);
        node_id own = node_map(pipeline, PRIMITIVE_multiply_add, chroma,
                               literal_like(pipeline, chroma, i == 0 ? 6 : 2 * i), lean);
        if (i == 0) /* red lies on both sides of 0 */
            own = node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, lean, 0), own,
                              lean);
        hue = i == 2 ? own
                     : node_select(pipeline,
                                   node_binary(pipeline, PRIMITIVE_equal, rgb.channels[i], top),
                                   own, hue);
    }
    return hue;
}

static node_id hue_of(struct weft_call *call, struct pixels rgb, node_id top, node_id chroma)
{
    weft_pipeline *pipeline = rgb.pipeline;
    double turn = call_turn(call, rgb.type);
    node_id sixths = hue_times_chroma(rgb, top, chroma);
    node_id scaled =
        node_binary(pipeline, PRIMITIVE_multiply, sixths, parameter_like(pipeline, top, turn));
    node_id hue =
        node_guarded_quotient(pipeline, scaled, node_scaled(pipeline, chroma, 6, 0), chroma);
    bool whole = !type_is_float(rgb.type);
    if (whole && call_integer(call, TRUNCATE))
        return hue;
    /* What would round to a full turn is 0. */
    node_id wraps = node_binary(pipeline, PRIMITIVE_less_equal,
                                parameter_like(pipeline, hue, whole ? turn - 0.5 : turn), hue);
    return node_select(pipeline, wraps, literal_like(pipeline, hue, 0), hue);
}

/* The most chroma that a lightness allows, from twice that lightness. */
static node_id widest_chroma(weft_pipeline *pipeline, node_id twice, double white)
{
    return node_binary(pipeline, PRIMITIVE_minimum, twice,
                       node_scaled(pipeline, twice, -1, 2 * white));
}

static weft_value lower_to_hue(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    bool hls = call->operation == &to_hls_operation;
    struct pixels rgb =
        colors_as_floats(pixels_in_order(call_colors(call, 3), call_integer(call, ORDER)));
    double white = white_of(rgb.type);
    node_id top = colors_extreme(rgb, PRIMITIVE_maximum);
    node_id bottom = colors_extreme(rgb, PRIMITIVE_minimum);
    node_id chroma = node_binary(pipeline, PRIMITIVE_subtract, top, bottom);
    node_id widest = top;
    struct pixels result = rgb;
    result.channels[0] = hue_of(call, rgb, top, chroma);
    result.channels[2] = top;
    if (hls) {
        node_id sum = node_binary(pipeline, PRIMITIVE_add, top, bottom);
        result.channels[1] = node_scaled(pipeline, sum, 0.5, 0);
        widest = widest_chroma(pipeline, sum, white);
    }
    result.channels[hls ? 2 : 1] =
        node_guarded_quotient(pipeline, node_scaled(pipeline, chroma, white, 0), widest, chroma);
    return colors_result(call, result, call_integer(call, TRUNCATE));
}

/* How far a colour lies below the largest, as a part of the chroma. `turns` is from 0 to 1. */
static node_id shortfall(weft_pipeline *pipeline, node_id turns, int color)
{
    /* Red is least at 3 sixths of a turn; green and blue are greatest at 2 and 4. */
    node_id away = node_unary(pipeline, PRIMITIVE_absolute,
                              node_scaled(pipeline, turns, 6, color == 0 ? -3 : -2 * color));
    return node_unit_clamped(pipeline, color == 0 ? node_scaled(pipeline, away, -1, 2)
                                                  : node_scaled(pipeline, away, 1, -1));
}

static weft_value lower_from_hue(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    bool hls = call->operation == &from_hls_operation;
    struct pixels image = colors_as_floats(call_colors(call, 3));
    double white = white_of(image.type);
    node_id top = image.channels[hls ? 1 : 2];
    node_id widest = hls ? widest_chroma(pipeline, node_scaled(pipeline, top, 2, 0), white) : top;
    node_id product =
        node_binary(pipeline, PRIMITIVE_multiply, widest, image.channels[hls ? 2 : 1]);
    node_id fall = node_scaled(pipeline, product, -1 / white, 0);
    if (hls)
        top = node_map(pipeline, PRIMITIVE_multiply_add, fall, literal_like(pipeline, fall, -0.5),
                       top);
    node_id turns = node_binary(pipeline, PRIMITIVE_multiply, image.channels[0],
                                parameter_like(pipeline, top, 1 / call_turn(call, image.type)));
    turns = node_binary(pipeline, PRIMITIVE_subtract, turns,
                        node_unary(pipeline, PRIMITIVE_round_down, turns));
    for (int i = 0; i < 3; i++)
        image.channels[i] =
            node_map(pipeline, PRIMITIVE_multiply_add, fall, shortfall(pipeline, turns, i), top);
    return colors_result(call, pixels_in_order(image, call_integer(call, ORDER)),
                         call_integer(call, TRUNCATE));
}

// clang-format off
#define HUE_PARAMETERS \
    {IMAGE_PARAMETER, \
     ORDER_PARAMETER, \
     {"turn", WEFT_TAKES_NUMBER, "180 for u8, 65536 for u16, 360 for floats"}, \
     TRUNCATE_PARAMETER}

const weft_operation to_hsv_operation = {"to_hsv", "color",
    "Hue, saturation and value. Hue runs from 0 up to `turn`.", HUE_PARAMETERS, lower_to_hue};
const weft_operation from_hsv_operation = {"from_hsv", "color",
    "Red, green and blue from hue, saturation and value.", HUE_PARAMETERS, lower_from_hue};
const weft_operation to_hls_operation = {"to_hls", "color",
    "Hue, lightness and saturation. Hue runs from 0 up to `turn`.", HUE_PARAMETERS, lower_to_hue};
const weft_operation from_hls_operation = {"from_hls", "color",
    "Red, green and blue from hue, lightness and saturation.", HUE_PARAMETERS, lower_from_hue};
// clang-format on

static weft_value apply_hue(const weft_operation *operation, weft_value image,
                            const weft_hue_options *options)
{
    weft_hue_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image),
                                 pass_option(given.order),
                                 {.given = given.turn != 0, .number = given.turn},
                                 pass_option(given.truncate)};
    return apply_operation(operation, arguments);
}

weft_value weft_to_hsv(weft_value image, const weft_hue_options *options)
{
    return apply_hue(&to_hsv_operation, image, options);
}

weft_value weft_from_hsv(weft_value image, const weft_hue_options *options)
{
    return apply_hue(&from_hsv_operation, image, options);
}

weft_value weft_to_hls(weft_value image, const weft_hue_options *options)
{
    return apply_hue(&to_hls_operation, image, options);
}

weft_value weft_from_hls(weft_value image, const weft_hue_options *options)
{
    return apply_hue(&from_hls_operation, image, options);
}
