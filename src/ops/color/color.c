#include "weft/color.h"

#include "ops/number.h"
#include "ops/reindex.h"

/* The shares of red and blue in luma; green has the rest. */
static const struct luma {
    double red, blue;
} lumas[] = {[WEFT_BT601] = {0.299, 0.114},
             [WEFT_BT709] = {0.2126, 0.0722},
             [WEFT_BT2020] = {0.2627, 0.0593}};

/* One row of a colour matrix. With `places`, it is in fixed point and rounds ties up. */
struct mix {
    double weights[3];
    double origins[3]; /* subtracted first */
    int places;
};

static double fixed(double number, int places)
{
    return places ? rint(ldexp(number, places)) : number;
}

/* Luma goes in last, so that pixels which share chroma may share the work on it. */
static node_id mixed(weft_pipeline *pipeline, const node_id inputs[3], struct mix mix,
                     weft_type type)
{
    enum scalar_type work = mix.places ? SCALAR_i32 : working_float(type_scalar(type));
    double bias = mix.places ? ldexp(0.5, mix.places) : 0;
    for (int i = 0; i < 3; i++)
        bias -= fixed(mix.weights[i], mix.places) * mix.origins[i];
    node_id sum = NO_NODE;
    for (int i = 2; i >= 0; i--) {
        if (mix.weights[i] == 0)
            continue;
        node_id x = node_convert(pipeline, inputs[i], work);
        if (sum == NO_NODE)
            sum = literal_like(pipeline, x, bias);
        node_id weight = literal_like(pipeline, x, fixed(mix.weights[i], mix.places));
        sum = node_map(pipeline, PRIMITIVE_multiply_add, x, weight, sum);
    }
    if (mix.places)
        sum = node_with_literal(pipeline, PRIMITIVE_shift_right, sum, mix.places);
    return sum;
}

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
            node_taken(pipeline, pixels, axis, call_integer(call, ORDER) == WEFT_BGR ? 2 - i : i);
    struct luma luma = lumas[WEFT_BT601];
    struct mix mix = {.weights = {luma.red, 1 - luma.red - luma.blue, luma.blue}};
    node_id gray;
    if (weft_type_size(image->type) == 1) {
        /* OpenCV's weights. They sum to 1, so the result needs no saturation. */
        mix = (struct mix){.weights = {9798 / 32768.0, 19235 / 32768.0, 3735 / 32768.0},
                           .places = 15};
        gray = node_wrap(pipeline, mixed(pipeline, colors, mix, image->type),
                         type_scalar(image->type));
    } else {
        gray = number_as(pipeline, mixed(pipeline, colors, mix, image->type), image->type);
    }
    return call_result(call, value_of_node(pipeline, image->type, gray, NO_NODE));
}

enum { LUMA, CHROMA, MATRIX, RANGE, CHANNEL_ORDER };

/* Red, green or blue from luma, Cb and Cr. */
static struct mix color_from_luma(int color, struct luma luma, weft_range range, weft_type type)
{
    /* The worth of one step of the 8-bit levels that the standards give. */
    double step = type == WEFT_U8 ? 1 : type == WEFT_U16 ? 256 : 1 / 255.0;
    double white = type == WEFT_U16 ? 65535 : 255 * step;
    bool limited = range == WEFT_LIMITED;
    double chroma_gain = limited ? white / (224 * step) : 1;
    double red = 2 * (1 - luma.red) * chroma_gain;
    double blue = 2 * (1 - luma.blue) * chroma_gain;
    double green = 1 - luma.red - luma.blue;
    const double chroma[3][2] = {
        {0, red}, {-blue * luma.blue / green, -red * luma.red / green}, {blue, 0}};
    return (struct mix){
        .weights = {limited ? white / (219 * step) : 1, chroma[color][0], chroma[color][1]},
        .origins = {limited ? 16 * step : 0, 128 * step, 128 * step},
        .places = type == WEFT_U8 ? 16 : 0,
    };
}

static node_id luma_plane(struct weft_call *call, const struct value *y)
{
    struct shape shape = value_shape(call->pipeline, y);
    int channels = shape_axis(&shape, 'C');
    if (y->type != WEFT_U8 && y->type != WEFT_U16 && !type_is_float(y->type))
        call_refuse(call, LUMA, "expected u8, u16 or floats, got %s", weft_type_name(y->type));
    if (call_plane(call, LUMA, &shape).y == NO_AXIS || axis_size(&shape, channels) != 1)
        call_refuse(call, LUMA, "expected an image of one channel, got shape %s with axes \"%.*s\"",
                    shape_text(&shape).text, (int)shape.rank, shape.roles);
    return channels == NO_AXIS ? y->leaves[0].node
                               : node_taken(call->pipeline, y->leaves[0].node, channels, 0);
}

/* One of the pair, repeated to the luma's shape. */
static node_id chroma_plane(struct weft_call *call, node_id uv, const struct shape *luma, int which)
{
    struct shape given = node_shape(call->pipeline, uv);
    int pairs = shape_axis(&given, 'C');
    struct reindex reindex = reindex_identity(luma);
    struct shape half = *luma;
    for (int axis = 0; axis < luma->rank; axis++) {
        if (luma->roles[axis] == 'H' || luma->roles[axis] == 'W') {
            half.sizes[axis] = divide_up(luma->sizes[axis], 2);
            reindex.indices[axis].shift = 1;
        }
    }
    struct shape plane = shape_without(&given, axis_bit(pairs));
    if (axis_size(&given, pairs) != 2 || !shapes_equal(&plane, &half)) {
        call_refuse(
            call, CHROMA,
            "expected shape %sx2 with axes \"%.*sC\" for luma of %s, got %s with axes \"%.*s\"",
            shape_text(&half).text, (int)half.rank, half.roles, shape_text(luma).text,
            shape_text(&given).text, (int)given.rank, given.roles);
        return NO_NODE;
    }
    return node_reindexed(call->pipeline, node_taken(call->pipeline, uv, pairs, which), reindex);
}

static weft_value lower_from_nv12(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *y = call_array(call, LUMA, ACCEPTS_REAL);
    const struct value *uv = call_array(call, CHROMA, ACCEPTS_REAL);
    node_id planes[3] = {luma_plane(call, y)};
    if (uv->type != y->type)
        return call_refuse(call, CHROMA, "expected %s, as y is, got %s", weft_type_name(y->type),
                           weft_type_name(uv->type));
    struct shape shape = node_shape(pipeline, planes[0]);
    for (int i = 0; i < 2; i++)
        planes[1 + i] = chroma_plane(call, uv->leaves[0].node, &shape, i);
    node_id colors[3];
    for (int i = 0; i < 3; i++) {
        int color = call_integer(call, CHANNEL_ORDER) == WEFT_BGR ? 2 - i : i;
        struct mix mix = color_from_luma(color, lumas[call_integer(call, MATRIX)],
                                         (weft_range)call_integer(call, RANGE), y->type);
        colors[i] = number_as(pipeline, mixed(pipeline, planes, mix, y->type), y->type);
    }
    node_id pixels = node_stack(pipeline, colors, 3, (int)shape.rank, 'C');
    return call_result(call, value_of_node(pipeline, y->type, pixels, NO_NODE));
}

static const char *const order_choices[] = {"rgb", "bgr", nullptr};
static const char *const matrix_choices[] = {"bt601", "bt709", "bt2020", nullptr};
static const char *const range_choices[] = {"limited", "full", nullptr};

static const weft_operation gray_operation = {
    "gray",
    "color",
    "BT.601's luma, without the channel axis. Alpha is ignored.",
    {{"image", WEFT_TAKES_VALUE}, {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}},
    lower_gray};
static const weft_operation from_nv12_operation = {
    "from_nv12",
    "color",
    "Three channels from luma and half-size chroma pairs, which are repeated.",
    {{"y", WEFT_TAKES_VALUE},
     {"uv", WEFT_TAKES_VALUE},
     {"matrix", WEFT_TAKES_CHOICE, nullptr, matrix_choices},
     {"range", WEFT_TAKES_CHOICE, nullptr, range_choices},
     {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}},
    lower_from_nv12};

const weft_operation *const color_family[] = {&gray_operation, &from_nv12_operation, nullptr};

weft_value weft_gray(weft_value image, const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(image),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(&gray_operation, arguments);
}

weft_value weft_from_nv12(weft_value y, weft_value uv, weft_matrix matrix, weft_range range,
                          const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(y), pass_value(uv), pass_integer(matrix),
                                 pass_integer(range),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(&from_nv12_operation, arguments);
}
