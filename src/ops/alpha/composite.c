/* Porter and Duff's operators. */
#include "ops/alpha/layer.h"
#include "ops/number.h"
#include "ops/operand.h"
#include "weft/alpha.h"

enum { SOURCE, BACKDROP, MODE, PREMULTIPLIED, ALPHA, BACKDROP_ALPHA };

/* The part of one layer that remains, in terms of the other layer. */
enum share { NOTHING, ALL, INSIDE, OUTSIDE };

static const enum share shares[][2] = {
    [WEFT_SOURCE_OVER] = {ALL, OUTSIDE},      [WEFT_SOURCE_IN] = {INSIDE, NOTHING},
    [WEFT_SOURCE_OUT] = {OUTSIDE, NOTHING},   [WEFT_SOURCE_ATOP] = {INSIDE, OUTSIDE},
    [WEFT_SOURCE_XOR] = {OUTSIDE, OUTSIDE},   [WEFT_SOURCE_PLUS] = {ALL, ALL},
    [WEFT_SOURCE_ONLY] = {ALL, NOTHING},      [WEFT_BACKDROP_OVER] = {OUTSIDE, ALL},
    [WEFT_BACKDROP_IN] = {NOTHING, INSIDE},   [WEFT_BACKDROP_OUT] = {NOTHING, OUTSIDE},
    [WEFT_BACKDROP_ATOP] = {OUTSIDE, INSIDE}, [WEFT_BACKDROP_ONLY] = {NOTHING, ALL},
    [WEFT_CLEAR] = {NOTHING, NOTHING}};

/* The shape that the backdrop must fit, which is the result's. */
static struct shape backdrop_shape(struct weft_call *call, const struct operand *backdrop,
                                   const struct shape *source, int64_t colors)
{
    struct shape pixels = pixel_shape(source);
    int64_t channels = channel_count(&backdrop->shape);
    bool is_constant = !backdrop->array || backdrop->shape.rank < smaller(pixels.rank, 2);
    if (is_constant)
        channels = shape_length(&backdrop->shape) == 1 ? colors : shape_length(&backdrop->shape);
    if (channels != colors && channels != colors + 1)
        call_refuse(call, BACKDROP,
                    "expected %" PRId64 " channels, or %" PRId64 " with alpha, got %" PRId64,
                    colors, colors + 1, channels);
    bool is_plane =
        channels == 1 && channel_axis(is_constant ? source : &backdrop->shape) == NO_AXIS;
    return is_plane ? pixels : shape_with_channels(call->pipeline, source, channels);
}

static struct alpha_layer backdrop_layer(struct weft_call *call, const struct value *source,
                                         node_id source_colors, struct shape *shape)
{
    weft_pipeline *pipeline = call->pipeline;
    struct shape lifted = node_shape(pipeline, source_colors);
    int64_t colors = channel_count(&lifted);
    struct operand backdrop = call_operand(call, BACKDROP, ACCEPTS_REAL);
    struct shape own = value_shape(pipeline, source);
    *shape = backdrop_shape(call, &backdrop, &own, colors);
    if (backdrop.array && backdrop.shape.rank > 1 && backdrop.array->type != source->type)
        call_refuse(call, BACKDROP, "expected %s, as the source is, got %s",
                    weft_type_name(source->type), weft_type_name(backdrop.array->type));
    struct frame frame = frame_fitting(call, shape, NO_NODE, &backdrop);
    enum scalar_type type = type_scalar(source->type);
    node_id pixels = frame_node(&frame, &backdrop, 0, working_float(type));
    struct alpha_layer layer = {.colors = node_first_channels(pipeline, pixels, colors),
                                .alpha = NO_NODE,
                                .has_alpha_channel = channel_count(shape) > colors};
    if (layer.has_alpha_channel && call_has(call, BACKDROP_ALPHA))
        call_refuse(call, BACKDROP_ALPHA, "the backdrop has an alpha channel already");
    if (layer.has_alpha_channel)
        layer.alpha = node_channel(pipeline, pixels, colors);
    else if (call_has(call, BACKDROP_ALPHA))
        layer.alpha = given_alpha(call, BACKDROP_ALPHA, source_colors);
    if (layer.alpha != NO_NODE)
        return layer;
    struct shape plane = pixel_shape(&lifted);
    node_id like = node_literal(pipeline, working_float(type), &plane, (union scalar){});
    layer.alpha = literal_like(pipeline, like, opaque_level(type));
    return layer;
}

/* Alphas stay in the image's levels, so that their complements are exact. */
struct blend {
    weft_pipeline *pipeline;
    double opaque;
    struct alpha_layer layers[2];
    const enum share *shares;
    weft_premultiplied premultiplied;
    bool stays_opaque; /* the result's alpha is known to be `opaque` */
};

static node_id as_fraction(const struct blend *blend, node_id level)
{
    return blend->opaque == 1
               ? level
               : node_with_literal(blend->pipeline, PRIMITIVE_multiply, level, 1 / blend->opaque);
}

/* The fraction of a layer that remains; NO_NODE for all of it. */
static node_id remaining(const struct blend *blend, int layer)
{
    weft_pipeline *pipeline = blend->pipeline;
    node_id other = blend->layers[1 - layer].alpha;
    if (blend->shares[layer] == OUTSIDE)
        other = node_binary(pipeline, PRIMITIVE_subtract,
                            literal_like(pipeline, other, blend->opaque), other);
    return blend->shares[layer] == ALL ? NO_NODE : as_fraction(blend, other);
}

/* sum + x * factor, where NO_NODE is a sum of 0 or a factor of 1. */
static node_id accumulated(weft_pipeline *pipeline, node_id sum, node_id x, node_id factor)
{
    if (factor == NO_NODE)
        return sum == NO_NODE ? x : node_binary(pipeline, PRIMITIVE_add, x, sum);
    return sum == NO_NODE ? node_binary(pipeline, PRIMITIVE_multiply, x, factor)
                          : node_map(pipeline, PRIMITIVE_multiply_add, x, factor, sum);
}

/* What the layer's colours are multiplied by. `covered` is its part of the result's `alpha`. */
static node_id color_weight(const struct blend *blend, node_id covered, node_id alpha)
{
    weft_pipeline *pipeline = blend->pipeline;
    if (blend->premultiplied == WEFT_PREMULTIPLIED_RESULT || blend->stays_opaque)
        return as_fraction(blend, covered);
    node_id weight = node_binary(pipeline, PRIMITIVE_divide, covered, alpha);
    return node_select(pipeline, node_nonzero(pipeline, alpha), weight,
                       literal_like(pipeline, alpha, 0));
}

static struct alpha_layer blended(const struct blend *blend)
{
    weft_pipeline *pipeline = blend->pipeline;
    struct shape shape = node_shape(pipeline, blend->layers[0].colors);
    node_id weights[2];
    node_id covered[2];
    struct alpha_layer result = {NO_NODE, NO_NODE};
    for (int i = 0; i < 2; i++) {
        if (blend->shares[i] == NOTHING)
            continue;
        weights[i] = remaining(blend, i);
        covered[i] = accumulated(pipeline, NO_NODE, blend->layers[i].alpha, weights[i]);
        result.alpha = accumulated(pipeline, result.alpha, covered[i], NO_NODE);
    }
    if (result.alpha == NO_NODE)
        return (struct alpha_layer){literal_like(pipeline, blend->layers[0].colors, 0),
                                    literal_like(pipeline, blend->layers[0].alpha, 0)};
    if (blend->shares[0] == ALL && blend->shares[1] == ALL)
        result.alpha = node_with_literal(pipeline, PRIMITIVE_minimum, result.alpha, blend->opaque);
    for (int i = 0; i < 2; i++) {
        if (blend->shares[i] == NOTHING)
            continue;
        if (blend->premultiplied != WEFT_PREMULTIPLIED_ALL)
            weights[i] = color_weight(blend, covered[i], result.alpha);
        if (weights[i] != NO_NODE)
            weights[i] = node_over_channels(pipeline, weights[i], &shape);
        result.colors = accumulated(pipeline, result.colors, blend->layers[i].colors, weights[i]);
    }
    return result;
}

static weft_value lower_composite(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *source = call_array(call, SOURCE, ACCEPTS_REAL);
    enum scalar_type type = type_scalar(source->type);
    int64_t mode = call_integer(call, MODE);
    struct blend blend = {.pipeline = pipeline,
                          .opaque = opaque_level(type),
                          .layers = {source_layer(call, source, ALPHA)},
                          .shares = shares[mode],
                          .premultiplied = (weft_premultiplied)call_integer(call, PREMULTIPLIED)};
    struct shape shape;
    blend.layers[1] = backdrop_layer(call, source, blend.layers[0].colors, &shape);
    bool has_alpha = blend.layers[1].has_alpha_channel;
    blend.stays_opaque = !has_alpha && !call_has(call, BACKDROP_ALPHA) &&
                         (mode == WEFT_SOURCE_OVER || mode == WEFT_SOURCE_ATOP);
    for (struct alpha_layer *layer = blend.layers; layer < blend.layers + 2; layer++) {
        layer->colors = node_convert(pipeline, layer->colors, working_float(type));
        layer->alpha = node_convert(pipeline, layer->alpha, working_float(type));
    }
    struct alpha_layer result = blended(&blend);
    return layer_result(call, source->type, result.colors, has_alpha ? result.alpha : NO_NODE,
                        &shape);
}

static const char *const mode_choices[] = {
    "over",          "in",          "out",          "atop",          "xor",      "plus",  "source",
    "backdrop_over", "backdrop_in", "backdrop_out", "backdrop_atop", "backdrop", "clear", nullptr};
static const char *const premultiplied_choices[] = {"none", "all", "result", nullptr};

const weft_operation composite_operation = {
    "composite",
    "alpha",
    "Lays an image over a backdrop, or joins them by another Porter-Duff operator.",
    {{"source", WEFT_TAKES_VALUE},
     {"backdrop", WEFT_TAKES_VALUE},
     {"mode", WEFT_TAKES_CHOICE, "over", mode_choices},
     {"premultiplied", WEFT_TAKES_CHOICE, "none", premultiplied_choices},
     {"alpha", WEFT_TAKES_VALUE, "the source's last channel"},
     {"backdrop_alpha", WEFT_TAKES_VALUE, "its channel after the colours, or else opaque"}},
    lower_composite};

weft_value weft_composite(weft_value source, weft_value backdrop,
                          const weft_composite_options *options)
{
    weft_composite_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(source),       pass_value(backdrop),
                                 pass_option(chosen.mode), pass_option(chosen.premultiplied),
                                 pass_value(chosen.alpha), pass_value(chosen.backdrop_alpha)};
    return apply_operation(&composite_operation, arguments);
}
