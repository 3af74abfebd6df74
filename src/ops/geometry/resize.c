#include "ops/call.h"
#include "ops/number.h"
#include "weft/geometry.h"

static double triangle(double x)
{
    return 1 - x;
}

/* Keys' cubic with a = -1/2. */
static double cubic(double x)
{
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
}

static double lanczos(double x)
{
    double angle = M_PI * x;
    if (x == floor(x))
        return x == 0;
    return 3 * sin(angle) * sin(angle / 3) / (angle * angle);
}

/* Each weighs a distance from 0 up to its reach. */
static const struct {
    double (*weight)(double distance);
    double reach;
} filters[] = {
    [WEFT_LINEAR] = {triangle, 1}, [WEFT_CUBIC] = {cubic, 2}, [WEFT_LANCZOS] = {lanczos, 3}};

enum { SETTING_FILTER, SETTING_ANTIALIAS };

static int64_t nearest_run(const struct sweep_rule *, int64_t source_length, int64_t result_length,
                           int64_t at, int64_t *start, double *weights)
{
    *start = (int64_t)(((__int128_t)at * 2 + 1) * source_length / ((__int128_t)result_length * 2));
    if (weights)
        *weights = 1;
    return 1;
}

static int64_t filtered_run(const struct sweep_rule *rule, int64_t source_length,
                            int64_t result_length, int64_t at, int64_t *start, double *weights)
{
    if (source_length == result_length)
        return nearest_run(rule, source_length, result_length, at, start, weights);
    int filter = (int)rule->settings[SETTING_FILTER];
    double ratio = (double)source_length / (double)result_length;
    double stretch = rule->settings[SETTING_ANTIALIAS] != 0 && ratio > 1 ? ratio : 1;
    double centre = ((double)at + 0.5) * ratio;
    double reach = filters[filter].reach * stretch;
    *start = larger((int64_t)(centre - reach + 0.5), 0);
    int64_t count = smaller((int64_t)(centre + reach + 0.5), source_length) - *start;
    double sum = 0;
    for (int64_t i = 0; weights && i < count; i++) {
        double distance = fabs((double)(*start + i) + 0.5 - centre) / stretch;
        weights[i] = distance < filters[filter].reach ? filters[filter].weight(distance) : 0;
        sum += weights[i];
    }
    for (int64_t i = 0; weights && i < count; i++)
        weights[i] /= sum;
    return count;
}

static node_id resampled(weft_pipeline *pipeline, node_id x, int axis, int64_t length,
                         const struct sweep_rule *rule)
{
    const struct node *node = node_at(pipeline, x);
    if (axis == NO_AXIS || (node->shape.sizes[axis] == length && node->batch < 0))
        return x;
    enum scalar_type type = rule->weighted ? working_float(node->type) : node->type;
    return node_sweep(pipeline, x, type, COMBINE_ADD, axis, length, rule);
}

static weft_value lower_resize(struct weft_call *call)
{
    enum { IMAGE, WIDTH, HEIGHT, FILTER, ANTIALIAS };
    weft_pipeline *pipeline = call->pipeline;
    weft_filter filter = (weft_filter)call_integer(call, FILTER);
    bool weighted = filter != WEFT_NEAREST;
    const struct value *image = call_array(
        call, IMAGE, ACCEPTS_MIXED_SIZES | (weighted ? ACCEPTS_COMPLEX : ACCEPTS_ANY_TYPE));
    struct shape source = value_shape(pipeline, image);
    struct plane plane = call_plane(call, IMAGE, &source);
    bool is_signal = plane.y == NO_AXIS;
    struct shape shape = source;
    int64_t width = shape.sizes[plane.x] = call_integer_within(call, WIDTH, 0, INT64_MAX);
    int64_t height = call_integer_within(call, HEIGHT, is_signal, is_signal ? 1 : INT64_MAX);
    if (!is_signal)
        shape.sizes[plane.y] = height;
    if (shape_length(&source) == 0 || width == 0 || height == 0) {
        const struct value *empty = value_of_zeros(pipeline, image, &shape);
        if (pipeline_ok(pipeline) && shape_length(&shape) > 0)
            return call_refuse(call, IMAGE, "expected pixels to resize, got an empty image (%s)",
                               shape_text(&source).text);
        return call_result(call, empty);
    }
    struct sweep_rule rule = {.run = weighted ? filtered_run : nearest_run, .weighted = weighted};
    rule.settings[SETTING_FILTER] = filter;
    rule.settings[SETTING_ANTIALIAS] = !call_has(call, ANTIALIAS) || call_integer(call, ANTIALIAS);
    struct value *result = value_like(pipeline, image);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id x = resampled(pipeline, image->leaves[i].node, plane.y, height, &rule);
        x = resampled(pipeline, x, plane.x, width, &rule);
        result->leaves[i].node = weighted ? number_as(pipeline, x, type_real(image->type)) : x;
    }
    return call_result(call, result);
}

static const char *const filter_choices[] = {"linear", "nearest", "cubic", "lanczos", nullptr};

static const weft_operation resize_operation = {
    "resize",
    "geometry",
    "Resamples to a new size, with pixel centres aligned.",
    {{"image", WEFT_TAKES_VALUE},
     {"width", WEFT_TAKES_INTEGER},
     {"height", WEFT_TAKES_INTEGER},
     {"filter", WEFT_TAKES_CHOICE, "linear", filter_choices},
     {"antialias", WEFT_TAKES_FLAG, "true"}},
    lower_resize};

const weft_operation *const geometry_family[] = {&resize_operation, nullptr};

weft_value weft_resize(weft_value image, int64_t width, int64_t height,
                       const weft_resize_options *options)
{
    weft_resize_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_integer(width), pass_integer(height),
                                 pass_option(chosen.filter), pass_integer(!chosen.no_antialias)};
    return apply_operation(&resize_operation, arguments);
}
