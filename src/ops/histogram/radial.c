/* Statistics of the rings around a centre. */
#include <math.h>

#include "ops/histogram/binning.h"
#include "ops/reindex.h"
#include "ops/statistics/terms.h"
#include "weft/histogram.h"

enum { X, RINGS, CENTER_X, CENTER_Y, RATIO, ANGLE, MASK };

/* Each pixel's distance from the centre along one axis. */
static node_id offset_along(const struct frame *frame, int axis, int argument)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    weft_value middle = weft_number((double)(frame->shape.sizes[axis] - 1) / 2);
    struct operand centre = call_operand_or(frame->call, argument, middle, ACCEPTS_REAL);
    struct frame fitted = frame_fitting(frame->call, &frame->shape, NO_NODE, &centre);
    node_id at = node_convert(pipeline, node_coordinate(pipeline, &frame->shape, axis), SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_subtract, at,
                       frame_node(&fitted, &centre, 0, SCALAR_f64));
}

static node_id weighted(weft_pipeline *pipeline, node_id a, double of_a, node_id b, double of_b)
{
    node_id second =
        node_binary(pipeline, PRIMITIVE_multiply, b, parameter_like(pipeline, b, of_b));
    return node_map(pipeline, PRIMITIVE_multiply_add, a, parameter_like(pipeline, a, of_a), second);
}

static double call_number_or(const struct weft_call *call, int argument, double fallback)
{
    return call_has(call, argument) ? call->arguments[argument].number : fallback;
}

static node_id ring_of(const struct frame *frame, struct plane plane)
{
    struct weft_call *call = frame->call;
    weft_pipeline *pipeline = call->pipeline;
    double ratio = call_number_or(call, RATIO, 1), angle = call_number_or(call, ANGLE, 0);
    if (!(ratio > 0) || !isnormal(ratio))
        call_refuse(call, RATIO, "expected a finite number above 0, got %g", ratio);
    if (!isfinite(angle))
        call_refuse(call, ANGLE, "expected a finite number, got %g", angle);
    angle = ratio == 1 ? 0 : angle;
    node_id x = offset_along(frame, plane.x, CENTER_X), y = offset_along(frame, plane.y, CENTER_Y);
    node_id across = weighted(pipeline, x, cos(angle), y, sin(angle));
    node_id along = weighted(pipeline, x, sin(angle) / ratio, y, -cos(angle) / ratio);
    node_id square = node_map(pipeline, PRIMITIVE_multiply_add, along, along,
                              node_binary(pipeline, PRIMITIVE_multiply, across, across));
    node_id is_number = node_binary(pipeline, PRIMITIVE_equal, square, square);
    node_id ring = node_convert(pipeline, root_of(pipeline, square), SCALAR_i32);
    return node_select(pipeline, is_number, ring, literal_like(pipeline, ring, -1));
}

static node_id over_count(weft_pipeline *pipeline, node_id sum, node_id count)
{
    sum = node_convert(pipeline, sum, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_divide, sum, node_convert(pipeline, count, SCALAR_f64));
}

static node_id less_product(weft_pipeline *pipeline, node_id from, node_id a, node_id b)
{
    return node_binary(pipeline, PRIMITIVE_subtract, from,
                       node_binary(pipeline, PRIMITIVE_multiply, a, b));
}

/* In the same pass as the sums: exact sums can be moved to the rounded mean afterwards. */
static node_id variance_of_small_integers(const struct binning *rings, node_id x, node_id count,
                                          node_id sum)
{
    weft_pipeline *pipeline = rings->pipeline;
    node_id centre = node_convert(pipeline, over_count(pipeline, sum, count), SCALAR_i64);
    node_id moved = less_product(pipeline, sum, centre, count);
    node_id squares = binned_sum(rings, wide_product(pipeline, x, x));
    squares =
        less_product(pipeline, squares, centre, node_binary(pipeline, PRIMITIVE_add, sum, moved));
    node_id mean = over_count(pipeline, moved, count);
    return less_product(pipeline, over_count(pipeline, squares, count), mean, mean);
}

static node_id variance_about(const struct binning *rings, node_id x, node_id count, node_id mean)
{
    weft_pipeline *pipeline = rings->pipeline;
    node_id d = node_binary(pipeline, PRIMITIVE_subtract, x, binned_entry(rings, mean));
    return over_count(pipeline, binned_sum(rings, node_binary(pipeline, PRIMITIVE_multiply, d, d)),
                      count);
}

static weft_value lower_radial_profile(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct operand image = call_operand(call, X, ACCEPTS_REAL);
    struct frame frame = frame_around(call, &image, 1, -1);
    struct plane plane = call_plane(call, X, &frame.shape);
    int64_t ring_count = call_integer_within(call, RINGS, 1, MAX_BINS);
    if (plane.y == NO_AXIS)
        call_refuse(call, X, "expected an image, got a signal");
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    struct binning rings = {pipeline, axes_within_channel(&frame.shape),
                            frame_selection(&frame, MASK), ring_count};
    rings.indices = ring_of(&frame, plane);
    bool is_small = !type_is_float(image.array->type) && weft_type_size(image.array->type) <= 2;
    node_id x = image.array->leaves[0].node;
    x = is_small ? x : node_convert(pipeline, x, SCALAR_f64);
    node_id count = binned_count(&rings), sum = binned_sum(&rings, x);
    node_id mean = over_count(pipeline, sum, count);
    node_id variance = is_small ? variance_of_small_integers(&rings, x, count, sum)
                                : variance_about(&rings, x, count, mean);
    struct part parts[] = {
        {"count", value_of_node(pipeline, WEFT_I64, count, NO_NODE)},
        {"mean", value_of_node(pipeline, WEFT_F64, mean, NO_NODE)},
        {"std", value_of_node(pipeline, WEFT_F64, root_of(pipeline, variance), NO_NODE)}};
    return reduction_parts(&(struct reduction){pipeline, .frame = frame}, COUNT_OF(parts), parts);
}

const weft_operation radial_profile_operation = {
    "radial_profile",
    "histogram",
    "For each circular or elliptical ring, the parts count, mean and std.",
    {{"x", WEFT_TAKES_VALUE},
     {"rings", WEFT_TAKES_INTEGER},
     {"center_x", WEFT_TAKES_VALUE, "the middle"},
     {"center_y", WEFT_TAKES_VALUE, "the middle"},
     {"ratio", WEFT_TAKES_NUMBER, "1"},
     {"angle", WEFT_TAKES_NUMBER, "0"},
     {"mask", WEFT_TAKES_VALUE, "none"}},
    lower_radial_profile};

weft_value weft_radial_profile(weft_value x, int64_t rings,
                               const weft_radial_profile_options *options)
{
    weft_radial_profile_options chosen = OPTIONS_OR_DEFAULTS(options);
    return apply_operation(&radial_profile_operation,
                           (weft_argument[]){pass_value(x),
                                             pass_integer(rings),
                                             pass_value(chosen.center_x),
                                             pass_value(chosen.center_y),
                                             {.given = chosen.ratio != 0, .number = chosen.ratio},
                                             {.given = true, .number = chosen.angle},
                                             pass_value(chosen.mask)});
}
