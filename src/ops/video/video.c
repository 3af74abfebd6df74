#include "weft/video.h"

#include "ops/color/matrix.h"
#include "ops/reindex.h"

enum { LUMA, CHROMA, MATRIX, RANGE, CHANNEL_ORDER };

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
        struct mix mix = rgb_mix(color_in_order(i, call_integer(call, CHANNEL_ORDER)),
                                 (weft_matrix)call_integer(call, MATRIX),
                                 (weft_range)call_integer(call, RANGE), y->type);
        colors[i] = mix_result(pipeline, planes, mix, y->type);
    }
    node_id pixels = node_stack(pipeline, colors, 3, (int)shape.rank, 'C');
    return call_result(call, value_of_node(pipeline, y->type, pixels, NO_NODE));
}

static const weft_operation from_nv12_operation = {
    "from_nv12",
    "video",
    "Three channels from luma and half-size chroma pairs, which are repeated.",
    {{"y", WEFT_TAKES_VALUE},
     {"uv", WEFT_TAKES_VALUE},
     {"matrix", WEFT_TAKES_CHOICE, nullptr, matrix_choices},
     {"range", WEFT_TAKES_CHOICE, nullptr, range_choices},
     {"order", WEFT_TAKES_CHOICE, "rgb", order_choices}},
    lower_from_nv12};

const weft_operation *const video_family[] = {&from_nv12_operation, nullptr};

weft_value weft_from_nv12(weft_value y, weft_value uv, weft_matrix matrix, weft_range range,
                          const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(y), pass_value(uv), pass_integer(matrix),
                                 pass_integer(range),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(&from_nv12_operation, arguments);
}
