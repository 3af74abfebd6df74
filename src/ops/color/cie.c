/* CIE L*a*b* and L*u*v*, with sRGB's primaries and white. */
#include "ops/color/operations.h"
#include "ops/color/spaces.h"
#include "ops/number.h"

enum { IMAGE, ORDER, LINEAR, PURE_ROOT, TRUNCATE };

/* Below this root, the curve of lightness is a straight line. */
static constexpr double KNEE = 6.0 / 29;
static constexpr double TOE_SLOPE = 1 / (3 * KNEE * KNEE);
static constexpr double TOE_START = 4.0 / 29;

/* The values that an integer type spreads its levels over. */
struct extent {
    double least, length;
};

static const struct extent lab_extents[] = {{0, 100}, {-128, 255}, {-128, 255}};
static const struct extent luv_extents[] = {{0, 100}, {-134, 354}, {-140, 262}};

struct conversion {
    weft_pipeline *pipeline;
    weft_type type;
    const struct extent *extents;
    bool pure_root;
};

/* The level that stands for x * scale + offset in that component. */
static node_id stored(const struct conversion *to, int component, node_id x, double scale,
                      double offset)
{
    struct extent extent = type_is_float(to->type) ? (struct extent){0, 1} : to->extents[component];
    double step = white_of(to->type) / extent.length;
    return node_scaled(to->pipeline, x, scale * step, (offset - extent.least) * step);
}

/* The value that a level stands for, times `scale`, plus `offset`. */
static node_id loaded(const struct conversion *from, int component, node_id level, double scale,
                      double offset)
{
    struct extent extent =
        type_is_float(from->type) ? (struct extent){0, 1} : from->extents[component];
    return node_scaled(from->pipeline, level, scale * extent.length / white_of(from->type),
                       extent.least * scale + offset);
}

static double white_point(int component)
{
    struct mix mix = xyz_mix(component);
    return mix.weights[0] + mix.weights[1] + mix.weights[2];
}

/* 13 times white's u' or v'. */
static double white_chroma(int component)
{
    return 13 * (component == 1 ? 4 * white_point(0) : 9 * white_point(1)) /
           (white_point(0) + 15 * white_point(1) + 3 * white_point(2));
}

static node_id root_of(const struct conversion *conversion, node_id light)
{
    weft_pipeline *pipeline = conversion->pipeline;
    node_id root = node_unary(pipeline, PRIMITIVE_cbrt, light);
    if (conversion->pure_root)
        return root;
    node_id low = node_with_literal(pipeline, PRIMITIVE_less, light, KNEE * KNEE * KNEE);
    return node_select(pipeline, low, node_scaled(pipeline, light, TOE_SLOPE, TOE_START), root);
}

static node_id cube_of(const struct conversion *conversion, node_id root)
{
    weft_pipeline *pipeline = conversion->pipeline;
    node_id cube = node_binary(pipeline, PRIMITIVE_multiply, root,
                               node_binary(pipeline, PRIMITIVE_multiply, root, root));
    if (conversion->pure_root)
        return cube;
    node_id low = node_with_literal(pipeline, PRIMITIVE_less, root, KNEE);
    /* Subtracting first keeps black at 0. */
    node_id toe =
        node_scaled(pipeline, node_scaled(pipeline, root, 1, -TOE_START), 1 / TOE_SLOPE, 0);
    return node_select(pipeline, low, toe, cube);
}

/* These four take X, Y and Z as parts of white's, or give them so. */

static void lab_from_xyz(const struct conversion *to, node_id *colors)
{
    node_id roots[3];
    for (int i = 0; i < 3; i++)
        roots[i] = root_of(to, colors[i]);
    colors[0] = node_scaled(to->pipeline, roots[1], 1, -TOE_START);
    colors[0] = stored(to, 0, colors[0], 116, 0);
    for (int i = 1; i < 3; i++)
        colors[i] =
            stored(to, i, node_binary(to->pipeline, PRIMITIVE_subtract, roots[i - 1], roots[i]),
                   i == 1 ? 500 : 200, 0);
}

static void xyz_from_lab(const struct conversion *from, node_id *colors)
{
    node_id y = loaded(from, 0, colors[0], 1.0 / 116, TOE_START);
    node_id x =
        node_binary(from->pipeline, PRIMITIVE_add, y, loaded(from, 1, colors[1], 1.0 / 500, 0));
    node_id z =
        node_binary(from->pipeline, PRIMITIVE_add, y, loaded(from, 2, colors[2], -1.0 / 200, 0));
    colors[0] = cube_of(from, x);
    colors[1] = cube_of(from, y);
    colors[2] = cube_of(from, z);
}

static void luv_from_xyz(const struct conversion *to, node_id *colors)
{
    weft_pipeline *pipeline = to->pipeline;
    enum scalar_type work = node_type(pipeline, colors[0]);
    node_id lightness =
        node_scaled(pipeline, node_scaled(pipeline, root_of(to, colors[1]), 1, -TOE_START), 116, 0);
    if (to->pure_root)
        lightness = node_with_literal(pipeline, PRIMITIVE_maximum, lightness, 0);
    struct mix total = {.weights = {white_point(0), 15 * white_point(1), 3 * white_point(2)}};
    node_id divisor = mix_sum(pipeline, colors, total, work);
    node_id share = node_guarded_quotient(pipeline, lightness, divisor, divisor);
    for (int i = 2; i > 0; i--) {
        const node_id terms[] = {node_binary(pipeline, PRIMITIVE_multiply, colors[i - 1], share),
                                 lightness};
        struct mix mix = {
            .weights = {13 * (i == 1 ? 4 : 9) * white_point(i - 1), -white_chroma(i)}};
        colors[i] = stored(to, i, mix_sum(pipeline, terms, mix, work), 1, 0);
    }
    colors[0] = stored(to, 0, lightness, 1, 0);
}

/* With u' and v' multiplied by 13 L, one division is left. */
static void xyz_from_luv(const struct conversion *from, node_id *colors)
{
    weft_pipeline *pipeline = from->pipeline;
    node_id luv[3];
    luv[0] = loaded(from, 0, colors[0], 1, 0);
    for (int i = 1; i < 3; i++) {
        node_id weight = literal_like(pipeline, luv[0], white_chroma(i));
        luv[i] = node_map(pipeline, PRIMITIVE_multiply_add, luv[0], weight,
                          loaded(from, i, colors[i], 1, 0));
    }
    colors[1] = cube_of(from, loaded(from, 0, colors[0], 1.0 / 116, TOE_START));
    node_id share = node_guarded_quotient(pipeline, colors[1], luv[2], luv[2]);
    double z = white_point(2);
    const struct mix mixes[] = {[0] = {.weights = {0, 2.25 / white_point(0), 0}},
                                [2] = {.weights = {39 / z, -0.75 / z, -5 / z}}};
    for (int i = 0; i < 3; i += 2)
        colors[i] = node_binary(pipeline, PRIMITIVE_multiply, share,
                                mix_sum(pipeline, luv, mixes[i], node_type(pipeline, share)));
}

static struct conversion call_conversion(struct weft_call *call, weft_type type, bool lab)
{
    return (struct conversion){call->pipeline, type, lab ? lab_extents : luv_extents,
                               call_integer(call, PURE_ROOT)};
}

static weft_value lower_to_cie(struct weft_call *call)
{
    bool lab = call->operation == &to_lab_operation;
    bool linear = call_integer(call, LINEAR);
    struct pixels rgb = pixels_in_order(call_colors(call, 3), call_integer(call, ORDER));
    for (int i = 0; i < 3 && !linear; i++)
        rgb.channels[i] = light_of(rgb.pipeline, rgb.channels[i], rgb.type, WEFT_SRGB_CURVE);
    struct pixels result = rgb;
    for (int i = 0; i < 3; i++) {
        struct mix mix = xyz_mix(i);
        for (int j = 0; j < 3; j++)
            mix.weights[j] /= white_point(i) * (linear ? white_of(rgb.type) : 1);
        result.channels[i] =
            mix_sum(rgb.pipeline, rgb.channels, mix, working_float(type_scalar(rgb.type)));
    }
    struct conversion to = call_conversion(call, rgb.type, lab);
    (lab ? lab_from_xyz : luv_from_xyz)(&to, result.channels);
    return colors_result(call, result, call_integer(call, TRUNCATE));
}

static weft_value lower_from_cie(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    bool lab = call->operation == &from_lab_operation;
    bool linear = call_integer(call, LINEAR);
    struct pixels image = colors_as_floats(call_colors(call, 3));
    struct conversion from = call_conversion(call, image.type, lab);
    (lab ? xyz_from_lab : xyz_from_luv)(&from, image.channels);
    struct pixels rgb = image;
    for (int i = 0; i < 3; i++) {
        struct mix mix = rgb_of_xyz_mix(i);
        for (int j = 0; j < 3; j++)
            mix.weights[j] *= white_point(j) * (linear ? white_of(rgb.type) : 1);
        node_id light =
            mix_sum(pipeline, image.channels, mix, working_float(type_scalar(rgb.type)));
        if (type_is_float(rgb.type))
            light = node_unit_clamped(pipeline, light);
        rgb.channels[i] = linear ? light : level_of(pipeline, light, rgb.type, WEFT_SRGB_CURVE);
    }
    return colors_result(call, pixels_in_order(rgb, call_integer(call, ORDER)),
                         call_integer(call, TRUNCATE));
}

// clang-format off
#define CIE_PARAMETERS \
    {IMAGE_PARAMETER, \
     ORDER_PARAMETER, \
     {"linear", WEFT_TAKES_FLAG, "false"}, \
     {"pure_root", WEFT_TAKES_FLAG, "false"}, \
     TRUNCATE_PARAMETER}

const weft_operation to_lab_operation = {"to_lab", "color",
    "CIE L*a*b* from sRGB. Integers are scaled as in OpenCV.", CIE_PARAMETERS, lower_to_cie};
const weft_operation from_lab_operation = {"from_lab", "color",
    "sRGB from CIE L*a*b*, clipped to its gamut.", CIE_PARAMETERS, lower_from_cie};
const weft_operation to_luv_operation = {"to_luv", "color",
    "CIE L*u*v* from sRGB. Integers are scaled as in OpenCV.", CIE_PARAMETERS, lower_to_cie};
const weft_operation from_luv_operation = {"from_luv", "color",
    "sRGB from CIE L*u*v*, clipped to its gamut.", CIE_PARAMETERS, lower_from_cie};
// clang-format on

static weft_value apply_cie(const weft_operation *operation, weft_value image,
                            const weft_cie_options *options)
{
    weft_cie_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_option(given.order),
                                 pass_option(given.linear), pass_option(given.pure_root),
                                 pass_option(given.truncate)};
    return apply_operation(operation, arguments);
}

weft_value weft_to_lab(weft_value image, const weft_cie_options *options)
{
    return apply_cie(&to_lab_operation, image, options);
}

weft_value weft_from_lab(weft_value image, const weft_cie_options *options)
{
    return apply_cie(&from_lab_operation, image, options);
}

weft_value weft_to_luv(weft_value image, const weft_cie_options *options)
{
    return apply_cie(&to_luv_operation, image, options);
}

weft_value weft_from_luv(weft_value image, const weft_cie_options *options)
{
    return apply_cie(&from_luv_operation, image, options);
}
