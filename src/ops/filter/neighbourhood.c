#include "ops/filter/neighbourhood.h"

#include "ops/reindex.h"

bool neighbourhood_begin(struct neighbourhood *near, struct weft_call *call,
                         const struct value *image, int size, int border_argument, bool swept)
{
    weft_border border = call_border(call, border_argument);
    *near = (struct neighbourhood){.pipeline = call->pipeline,
                                   .source = image,
                                   .shape = value_shape(call->pipeline, image),
                                   .size = size,
                                   .swept = swept || size > MAX_WINDOW_SIDE};
    near->plane = call_plane(call, 0, &near->shape);
    near->trivial = size == 1 || shape_length(&near->shape) == 0;
    near->padded =
        !near->trivial && (near->swept || border == WEFT_CONSTANT || border == WEFT_WRAP);
    near->border = near->padded ? BORDER_REPLICATE : coordinate_border(border);
    int radius = size / 2;
    if (near->padded)
        near->source =
            value_padded(call, image, near->plane, (struct margins){radius, radius, radius, radius},
                         border_argument);
    return pipeline_ok(call->pipeline);
}

struct window separable_window(const struct neighbourhood *near, const double *along,
                               const double *down)
{
    bool is_signal = near->plane.y == NO_AXIS;
    struct window window = {
        .height = is_signal ? 1 : near->size, .width = near->size, .separable = true};
    for (int i = 0; i < window.width; i++)
        window.weights[i] = along[i];
    for (int i = 0; i < window.height; i++)
        window.weights[window.width + i] = is_signal ? 1 : (down ? down : along)[i];
    return window;
}

struct interval window_interval(const struct window *window, enum scalar_type type)
{
    double positive = 0;
    double negative = 0;
    for (int y = 0; y < window->height; y++) {
        for (int x = 0; x < window->width; x++) {
            double weight = window->separable
                                ? window->weights[x] * window->weights[window->width + y]
                                : window->weights[y * window->width + x];
            *(weight > 0 ? &positive : &negative) += weight;
        }
    }
    struct interval each = integer_interval(type);
    return (struct interval){positive * each.low + negative * each.high,
                             positive * each.high + negative * each.low};
}

node_id neighbourhood_window(const struct neighbourhood *near, node_id x, enum scalar_type type,
                             enum combine combine, struct window window)
{
    weft_pipeline *pipeline = near->pipeline;
    if (near->trivial)
        return node_convert(pipeline, x, type);
    window.border = near->border;
    if (near->plane.y == NO_AXIS) {
        struct shape row = {2, {1, node_shape(pipeline, x).sizes[0]}, "HW"};
        window.x_axis = 1;
        x = node_reindexed(pipeline, x, reindex_spreading(&row, axis_bit(0)));
        x = node_taken(pipeline, node_window(pipeline, x, type, combine, &window), 0, 0);
    } else {
        window.y_axis = near->plane.y;
        window.x_axis = near->plane.x;
        x = node_window(pipeline, x, type, combine, &window);
    }
    if (!near->padded && near->plane.y != NO_AXIS)
        return x;
    int margin = near->padded ? near->size / 2 : 0;
    struct reindex crop = reindex_identity(&near->shape);
    reindex_range(&crop, near->plane.y, margin, axis_size(&near->shape, near->plane.y));
    reindex_range(&crop, near->plane.x, margin, axis_size(&near->shape, near->plane.x));
    return node_reindexed(pipeline, x, crop);
}

static int64_t sliding_run(const struct sweep_rule *rule, int64_t source_length,
                           int64_t result_length, int64_t at, int64_t *start, double *weights)
{
    int64_t size = source_length - result_length + 1;
    int64_t radius = size / 2;
    double sigma = rule->settings[0];
    double sum = 0;
    for (int64_t i = 0; weights && i < size; i++) {
        double distance = sigma > 0 ? (double)(i - radius) / sigma : 0;
        weights[i] = exp(-0.5 * distance * distance);
        sum += weights[i];
    }
    for (int64_t i = 0; weights && sigma > 0 && i < size; i++)
        weights[i] /= sum;
    *start = at;
    return size;
}

node_id neighbourhood_swept(const struct neighbourhood *near, node_id x, enum scalar_type type,
                            enum combine combine, double sigma)
{
    if (near->trivial)
        return node_convert(near->pipeline, x, type);
    bool weighted = combine == COMBINE_ADD && scalar_is_float(type);
    struct sweep_rule rule = {
        .run = sliding_run, .weighted = weighted, .same_weights = weighted, .settings = {sigma}};
    const int axes[] = {near->plane.y, near->plane.x};
    for (int i = 0; i < 2; i++)
        if (axes[i] != NO_AXIS)
            x = node_sweep(near->pipeline, x, type, combine, axes[i], near->shape.sizes[axes[i]],
                           &rule);
    return x;
}
