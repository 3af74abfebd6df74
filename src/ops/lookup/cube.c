/* Trilinear interpolation in a cube of colours. */
#include "ops/color/pixels.h"
#include "ops/lookup/entries.h"
#include "ops/number.h"
#include "ops/reindex.h"

enum { IMAGE, CUBE, TYPE, KEEP_ALPHA };
enum { SIDES = 3, CORNERS = 8 };

/* A pixel's place in the cube: planes. */
struct cell {
    node_id corners[CORNERS]; /* flat indices; bit i is the far side along channel i */
    node_id fractions[SIDES];
};

static struct cell cell_of(weft_pipeline *pipeline, node_id pixels, const struct shape *cube,
                           enum scalar_type work)
{
    struct cell cell;
    int64_t strides[SIDES] = {1, cube->sizes[2], cube->sizes[2] * cube->sizes[1]};
    double white = white_of(scalar_public_type(node_type(pipeline, pixels)));
    for (int i = 0; i < SIDES; i++) {
        double last = (double)cube->sizes[SIDES - 1 - i] - 1;
        node_id at = node_convert(pipeline, node_channel(pipeline, pixels, i), work);
        at = node_binary(pipeline, PRIMITIVE_multiply, at,
                         parameter_like(pipeline, at, last / white));
        at = node_with_literal(pipeline, PRIMITIVE_maximum, at, 0);
        at = node_binary(pipeline, PRIMITIVE_minimum, at, parameter_like(pipeline, at, last));
        node_id near = node_unary(pipeline, PRIMITIVE_round_down, at);
        near =
            node_binary(pipeline, PRIMITIVE_minimum, near, parameter_like(pipeline, at, last - 1));
        cell.fractions[i] = node_binary(pipeline, PRIMITIVE_subtract, at, near);
        near = node_convert(pipeline, near, SCALAR_i32);
        cell.corners[0] = i == 0 ? near
                                 : node_map(pipeline, PRIMITIVE_multiply_add, near,
                                            size_like(pipeline, near, strides[i]), cell.corners[0]);
    }
    for (int i = 0; i < SIDES; i++) {
        node_id stride = size_like(pipeline, cell.corners[0], strides[i]);
        for (int corner = 0; corner < 1 << i; corner++)
            cell.corners[corner + (1 << i)] =
                node_binary(pipeline, PRIMITIVE_add, cell.corners[corner], stride);
    }
    return cell;
}

/* Each point's channels, of up to four bytes, as one u32. */
static node_id packed_points(weft_pipeline *pipeline, node_id points)
{
    node_id word = NO_NODE;
    for (int64_t i = node_shape(pipeline, points).sizes[1] - 1; i >= 0; i--) {
        node_id byte = node_wrap(pipeline, node_channel(pipeline, points, i), SCALAR_u32);
        word = word == NO_NODE ? byte
                               : node_map(pipeline, PRIMITIVE_multiply_add, word,
                                          literal_like(pipeline, word, 256), byte);
    }
    return word;
}

/* The points at the corners, in the result's shape. A cube of bytes that is smaller than the image
 * is packed first, so that a corner costs one read. */
static void read_corners(weft_pipeline *pipeline, node_id points, const struct shape *result,
                         node_id corners[CORNERS])
{
    struct shape shape = node_shape(pipeline, points);
    int channels = (int)smaller(shape.sizes[1], MAX_STACK);
    if (node_type(pipeline, points) != SCALAR_u8 || channels < 2 || channels > 4 ||
        shape_length(&shape) > shape_length(result)) {
        node_id entries = entries_of_columns(pipeline, points);
        for (int i = 0; i < CORNERS; i++)
            corners[i] =
                entries_at(pipeline, entries, node_over_channels(pipeline, corners[i], result));
        return;
    }
    node_id words = packed_points(pipeline, points);
    for (int i = 0; i < CORNERS; i++) {
        node_id word = node_gather(pipeline, words, corners[i]);
        node_id bytes[4];
        for (int at = 0; at < channels; at++)
            bytes[at] = node_wrap(
                pipeline,
                at ? node_with_literal(pipeline, PRIMITIVE_shift_right, word, 8 * at) : word,
                SCALAR_u8);
        corners[i] = node_stack(pipeline, bytes, channels, channel_axis(result), 'C');
    }
}

static node_id trilinear(weft_pipeline *pipeline, node_id pixels, node_id cube,
                         enum scalar_type work)
{
    struct shape sides = node_shape(pipeline, cube);
    struct shape flat = {2, {shape_length(&sides) / sides.sizes[SIDES], sides.sizes[SIDES]}, "_C"};
    struct shape shape =
        shape_with_channels(pipeline, &node_at(pipeline, pixels)->shape, flat.sizes[1]);
    struct cell cell = cell_of(pipeline, pixels, &sides, work);
    node_id *colors = cell.corners;
    read_corners(pipeline, node_reshape(pipeline, cube, &flat), &shape, colors);
    for (int i = 0; i < CORNERS; i++)
        colors[i] = node_convert(pipeline, colors[i], work);
    for (int side = SIDES - 1; side >= 0; side--) {
        node_id fraction = node_over_channels(pipeline, cell.fractions[side], &shape);
        for (int i = 0; i < 1 << side; i++) {
            node_id rise =
                node_binary(pipeline, PRIMITIVE_subtract, colors[i + (1 << side)], colors[i]);
            colors[i] = node_map(pipeline, PRIMITIVE_multiply_add, rise, fraction, colors[i]);
        }
    }
    return colors[0];
}

static bool is_cube(const struct shape *shape)
{
    if (shape->rank != SIDES + 1 || shape->sizes[SIDES] < 1)
        return false;
    for (int axis = 0; axis < SIDES; axis++)
        if (shape->sizes[axis] < 2 || shape->sizes[axis] > 1024)
            return false;
    return true;
}

static weft_value lower_lookup3d(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct looked_up source = call_looked_up(call, KEEP_ALPHA, ACCEPTS_MIXED_SIZES);
    const struct value *cube = call_array(call, CUBE, ACCEPTS_REAL);
    struct shape sides = value_shape(pipeline, cube);
    int64_t channels = channel_count(&node_at(pipeline, source.x)->shape);
    if (channels != SIDES || source.whole->type == WEFT_BOOL)
        return call_refuse(
            call, IMAGE, "expected numbers in 3 channels, or 4 with keep_alpha, got %s of shape %s",
            weft_type_name(source.whole->type),
            shape_text(&node_at(pipeline, source.whole->leaves[0].node)->shape).text);
    if (!is_cube(&sides))
        return call_refuse(
            call, CUBE, "expected three sides of 2 to 1024 points and then channels, got shape %s",
            shape_text(&sides).text);
    struct interpolation how = call_interpolation(call, TYPE, CUBE);
    node_id colors = trilinear(pipeline, source.x, cube->leaves[0].node, how.work);
    return lookup_result(
        call, &source,
        value_of_node(pipeline, how.result, number_as(pipeline, colors, how.result), NO_NODE));
}

const weft_operation lookup3d_operation = {
    "lookup3d",
    "lookup",
    "Interpolates in a cube of colours, whose axes are blue, green, red and the channels.",
    {{"image", WEFT_TAKES_VALUE},
     {"cube", WEFT_TAKES_VALUE},
     {"type", WEFT_TAKES_TYPE, "the cube's"},
     {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
    lower_lookup3d};
