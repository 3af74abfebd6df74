#include "weft/filter.h"

#include "ops/filter/neighbourhood.h"

enum { IMAGE, SIZE };

static const double ones[MAX_WINDOW_SIDE] = {1, 1, 1, 1, 1, 1, 1, 1, 1};

static int checked_size(struct weft_call *call, int argument, double size)
{
    if (size >= 1 && size <= WEFT_MAX_WINDOW && (int)size % 2 == 1)
        return (int)size;
    step_fail(call->pipeline, size > WEFT_MAX_WINDOW ? WEFT_OVER_LIMIT : WEFT_INVALID,
              "%s: expected an odd window size from 1 to %d, got %.15g",
              call->operation->parameters[argument].name, WEFT_MAX_WINDOW, size);
    return 1;
}

static int size_argument(struct weft_call *call)
{
    return checked_size(call, SIZE, (double)call_integer(call, SIZE));
}

/* Filters one leaf. Its result may still have to be rounded and saturated. */
typedef node_id leaf_filter(const struct neighbourhood *near, node_id x, double setting);

static weft_value filtered(struct weft_call *call, const struct neighbourhood *near,
                           leaf_filter *filter, double setting)
{
    const struct value *source = near->source;
    struct value *result = value_like(call->pipeline, source);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id x = source->leaves[i].node;
        result->leaves[i].node = near->trivial ? x
                                               : number_as(call->pipeline, filter(near, x, setting),
                                                           type_real(source->type));
    }
    return call_result(call, result);
}

static node_id box_leaf(const struct neighbourhood *near, node_id x, double area)
{
    return neighbourhood_quotient(
        near, x, near->swept ? (struct window){} : separable_window(near, ones, nullptr),
        (int)area);
}

static weft_value lower_box(struct weft_call *call)
{
    const struct value *image = call_array(call, IMAGE, ACCEPTS_COMPLEX);
    struct neighbourhood near;
    if (!neighbourhood_begin(&near, call, image, size_argument(call), SIZE + 1, false))
        return call_result(call, nullptr);
    return filtered(call, &near, box_leaf, near.size * (near.plane.y == NO_AXIS ? 1 : near.size));
}

static node_id gaussian_leaf(const struct neighbourhood *near, node_id x, double sigma)
{
    /* OpenCV's weights for the sizes from 3 to 9, over 2^shift. */
    static const struct {
        int shift;
        double weights[MAX_WINDOW_SIDE];
    } fixed[] = {{2, {1, 2, 1}},
                 {4, {1, 4, 6, 4, 1}},
                 {6, {2, 7, 14, 18, 14, 7, 2}},
                 {8, {4, 13, 30, 51, 60, 51, 30, 13, 4}}};
    if (near->swept)
        return neighbourhood_swept(near, x, working_float(node_type(near->pipeline, x)),
                                   COMBINE_ADD, sigma);
    int entry = near->size / 2 - 1;
    int passes = near->plane.y == NO_AXIS ? 1 : 2;
    return neighbourhood_quotient(near, x, separable_window(near, fixed[entry].weights, nullptr),
                                  1 << passes * fixed[entry].shift);
}

/* A given sigma is swept, so that its weights are data and a new one compiles nothing. */
static weft_value lower_gaussian(struct weft_call *call)
{
    enum { SIGMA = SIZE + 1, BORDER };
    const struct value *image = call_array(call, IMAGE, ACCEPTS_COMPLEX);
    bool has_sigma = call_has(call, SIGMA);
    double sigma = call->arguments[SIGMA].number;
    if (has_sigma && !(sigma > 0 && isfinite(sigma)))
        return call_refuse(call, SIGMA, "expected a positive number, got %g", sigma);
    if (!has_sigma && !call_has(call, SIZE))
        return call_refuse(call, SIZE, "expected a size or a sigma, got neither");
    double reach = weft_type_size(image->type) == 1 ? 3 : 4;
    int size = call_has(call, SIZE)
                   ? size_argument(call)
                   : checked_size(call, SIGMA, 2 * floor(rint(2 * reach * sigma + 1) / 2) + 1);
    struct neighbourhood near;
    if (!neighbourhood_begin(&near, call, image, size, BORDER, has_sigma))
        return call_result(call, nullptr);
    return filtered(call, &near, gaussian_leaf, has_sigma ? sigma : 0.15 * size + 0.35);
}

static bool begin_3x3(struct neighbourhood *near, struct weft_call *call, unsigned accepts,
                      int border_argument)
{
    if (neighbourhood_begin(near, call, call_array(call, IMAGE, accepts), 3, border_argument,
                            false) &&
        near->plane.y == NO_AXIS)
        call_refuse(call, IMAGE, "expected an image, got a signal");
    return pipeline_ok(call->pipeline);
}

static node_id sharpen_leaf(const struct neighbourhood *near, node_id x, double centre)
{
    struct window window = {
        .height = 3, .width = 3, .weights = {-1, -1, -1, -1, centre, -1, -1, -1, -1}};
    return neighbourhood_quotient(near, x, window, 8);
}

static weft_value lower_sharpen(struct weft_call *call)
{
    struct neighbourhood near;
    if (!begin_3x3(&near, call, ACCEPTS_COMPLEX, IMAGE + 1))
        return call_result(call, nullptr);
    return filtered(call, &near, sharpen_leaf, 16);
}

/* `most` bounds integer derivatives. f32 has the digits to round the root of small squares. */
static node_id gradient_norm(weft_pipeline *pipeline, node_id dx, node_id dy, weft_norm_kind norm,
                             long double most)
{
    if (norm != WEFT_L2) {
        dx = node_unary(pipeline, PRIMITIVE_absolute, dx);
        return node_binary(pipeline, norm == WEFT_L1 ? PRIMITIVE_add : PRIMITIVE_maximum, dx,
                           node_unary(pipeline, PRIMITIVE_absolute, dy));
    }
    enum scalar_type type = node_type(pipeline, dx);
    if (!scalar_is_float(type))
        type = 2 * most * most < 0x1p21L ? SCALAR_f32 : SCALAR_f64;
    dx = node_convert(pipeline, dx, type);
    dy = node_convert(pipeline, dy, type);
    node_id squares = node_map(pipeline, PRIMITIVE_multiply_add, dy, dy,
                               node_binary(pipeline, PRIMITIVE_multiply, dx, dx));
    return node_unary(pipeline, PRIMITIVE_square_root, squares);
}

static weft_type derivative_type(weft_type type)
{
    static const weft_type by_size[] = {
        [1] = WEFT_I16, [2] = WEFT_I32, [4] = WEFT_I64, [8] = WEFT_I64};
    return type_is_float(type) ? type : by_size[weft_type_size(type)];
}

static weft_value lower_gradient_magnitude(struct weft_call *call)
{
    enum { KERNEL = IMAGE + 1, NORM, BORDER, VALUE, TYPE };
    static const double difference[] = {-1, 0, 1};
    static const double smoothings[][3] = {
        [WEFT_SOBEL] = {1, 2, 1}, [WEFT_SCHARR] = {3, 10, 3}, [WEFT_PREWITT] = {1, 1, 1}};
    weft_pipeline *pipeline = call->pipeline;
    struct neighbourhood near;
    if (!begin_3x3(&near, call, ACCEPTS_REAL, BORDER))
        return call_result(call, nullptr);
    weft_type type = call_has(call, TYPE) ? (weft_type)call_integer(call, TYPE)
                                          : derivative_type(near.source->type);
    if (type_is_complex(type))
        return call_refuse(call, TYPE, "expected a real type, got %s", weft_type_name(type));
    const double *smoothing = smoothings[call_integer(call, KERNEL)];
    struct window along = separable_window(&near, difference, smoothing);
    node_id x = near.source->leaves[0].node;
    enum scalar_type own = node_type(pipeline, x);
    enum scalar_type work = window_sum_type(&along, own, 2);
    node_id dx = neighbourhood_window(&near, x, work, COMBINE_ADD, along);
    node_id dy = neighbourhood_window(&near, x, work, COMBINE_ADD,
                                      separable_window(&near, smoothing, difference));
    long double most =
        scalar_is_float(own) || type == WEFT_F64 ? INFINITY : window_interval(&along, own).high;
    node_id magnitude =
        gradient_norm(pipeline, dx, dy, (weft_norm_kind)call_integer(call, NORM), most);
    return call_result(
        call, value_of_node(pipeline, type, number_as(pipeline, magnitude, type), NO_NODE));
}

static weft_value lower_extreme(struct weft_call *call, enum combine combine)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_REAL);
    struct neighbourhood near;
    if (!neighbourhood_begin(&near, call, image, size_argument(call), SIZE + 1, false))
        return call_result(call, nullptr);
    node_id x = node_computable(pipeline, near.source->leaves[0].node);
    enum scalar_type type = node_type(pipeline, x);
    x = near.swept
            ? neighbourhood_swept(&near, x, type, combine, 0)
            : neighbourhood_window(&near, x, type, combine, separable_window(&near, ones, nullptr));
    return call_result(call,
                       value_of_node(pipeline, image->type,
                                     node_convert(pipeline, x, type_scalar(image->type)), NO_NODE));
}

static weft_value lower_erode(struct weft_call *call)
{
    return lower_extreme(call, COMBINE_MIN);
}

static weft_value lower_dilate(struct weft_call *call)
{
    return lower_extreme(call, COMBINE_MAX);
}

// clang-format off
#define SQUARE_PARAMETERS {{"image", WEFT_TAKES_VALUE}, {"size", WEFT_TAKES_INTEGER}, BORDER_PARAMETERS}
// clang-format on

static const char *const kernel_choices[] = {"sobel", "scharr", "prewitt", nullptr};

static const weft_operation box_operation = {"box", "filter", "The mean of a square.",
                                             SQUARE_PARAMETERS, lower_box};
static const weft_operation gaussian_operation = {"gaussian",
                                                  "filter",
                                                  "Gaussian blur with OpenCV's weights.",
                                                  {{"image", WEFT_TAKES_VALUE},
                                                   {"size", WEFT_TAKES_INTEGER, "from sigma"},
                                                   {"sigma", WEFT_TAKES_NUMBER, "from size"},
                                                   BORDER_PARAMETERS},
                                                  lower_gaussian};
static const weft_operation sharpen_operation = {"sharpen",
                                                 "filter",
                                                 "16 in the centre and -1 around it, over 8.",
                                                 {{"image", WEFT_TAKES_VALUE}, BORDER_PARAMETERS},
                                                 lower_sharpen};
static const weft_operation gradient_magnitude_operation = {
    "gradient_magnitude",
    "filter",
    "The norm of the two 3x3 derivatives.",
    {{"image", WEFT_TAKES_VALUE},
     {"kernel", WEFT_TAKES_CHOICE, "sobel", kernel_choices},
     {"norm", WEFT_TAKES_CHOICE, "l2", norm_choices},
     BORDER_PARAMETERS,
     {"type", WEFT_TAKES_TYPE, "for integers, signed and twice as wide"}},
    lower_gradient_magnitude};
static const weft_operation erode_operation = {"erode", "filter", "The minimum of a square.",
                                               SQUARE_PARAMETERS, lower_erode};
static const weft_operation dilate_operation = {"dilate", "filter", "The maximum of a square.",
                                                SQUARE_PARAMETERS, lower_dilate};

const weft_operation *const filter_family[] = {&box_operation,
                                               &gaussian_operation,
                                               &sharpen_operation,
                                               &gradient_magnitude_operation,
                                               &erode_operation,
                                               &dilate_operation,
                                               nullptr};

static weft_value apply_square(const weft_operation *operation, weft_value image, int size,
                               const weft_border_options *options)
{
    weft_border_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_integer(size), pass_option(chosen.border),
                                 pass_value(chosen.value)};
    return apply_operation(operation, arguments);
}

weft_value weft_gaussian(weft_value image, int size, const weft_gaussian_options *options)
{
    weft_gaussian_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image),
                                 pass_option(size),
                                 {.given = chosen.sigma != 0, .number = chosen.sigma},
                                 pass_option(chosen.border),
                                 pass_value(chosen.value)};
    return apply_operation(&gaussian_operation, arguments);
}

weft_value weft_sharpen(weft_value image, const weft_border_options *options)
{
    weft_border_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_option(chosen.border),
                                 pass_value(chosen.value)};
    return apply_operation(&sharpen_operation, arguments);
}

weft_value weft_gradient_magnitude(weft_value image, const weft_gradient_options *options)
{
    weft_gradient_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image),        pass_option(chosen.kernel),
                                 pass_option(chosen.norm), pass_option(chosen.border),
                                 pass_value(chosen.value), pass_option(chosen.type)};
    return apply_operation(&gradient_magnitude_operation, arguments);
}

weft_value weft_box(weft_value image, int size, const weft_border_options *options)
{
    return apply_square(&box_operation, image, size, options);
}

weft_value weft_erode(weft_value image, int size, const weft_border_options *options)
{
    return apply_square(&erode_operation, image, size, options);
}

weft_value weft_dilate(weft_value image, int size, const weft_border_options *options)
{
    return apply_square(&dilate_operation, image, size, options);
}
