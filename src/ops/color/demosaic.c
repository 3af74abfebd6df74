/* Three channels from a Bayer mosaic. Every pixel has the estimates of every kind of site, and its
 * coordinates' parities select among them. */
#include "ops/color/operations.h"
#include "ops/color/pixels.h"
#include "ops/number.h"
#include "ops/reindex.h"

enum { RAW, PATTERN, METHOD, ORDER, TRUNCATE };

struct mosaic {
    weft_pipeline *pipeline;
    weft_type type;
    node_id samples;
    struct plane plane;
    bool truncate;
};

/* Holds sums and differences of four samples; only roughly where they have 64 bits. */
static enum scalar_type sum_type(weft_type type)
{
    if (type_is_float(type) || weft_type_size(type) == 8)
        return working_float(type_scalar(type));
    return weft_type_size(type) == 4 ? SCALAR_i64 : SCALAR_i32;
}

/* Mirroring keeps a coordinate's parity, and so a sample's colour. */
static node_id sample_at(const struct mosaic *mosaic, int right, int down)
{
    struct shape shape = node_shape(mosaic->pipeline, mosaic->samples);
    struct reindex reindex = reindex_identity(&shape);
    const int axes[] = {mosaic->plane.x, mosaic->plane.y};
    const int offsets[] = {right, down};
    for (int i = 0; i < 2; i++) {
        reindex.indices[axes[i]].offset = offsets[i];
        reindex.indices[axes[i]].border = offsets[i] ? BORDER_MIRROR : BORDER_NONE;
    }
    node_id x = node_reindexed(mosaic->pipeline, mosaic->samples, reindex);
    return node_convert(mosaic->pipeline, x, sum_type(mosaic->type));
}

static node_id pair_sum(const struct mosaic *mosaic, int left, int top, int right, int bottom)
{
    node_id first = sample_at(mosaic, left, top);
    return node_binary(mosaic->pipeline, PRIMITIVE_add, first, sample_at(mosaic, right, bottom));
}

/* Of 2^`shift` samples, in the mosaic's type. */
static node_id mean_from(const struct mosaic *mosaic, node_id sum, int shift)
{
    weft_pipeline *pipeline = mosaic->pipeline;
    bool whole = !type_is_float(mosaic->type);
    if (whole && !mosaic->truncate)
        sum = node_with_literal(pipeline, PRIMITIVE_add, sum, 1 << (shift - 1));
    if (!scalar_is_float(node_type(pipeline, sum)))
        return node_wrap(pipeline, node_with_literal(pipeline, PRIMITIVE_shift_right, sum, shift),
                         type_scalar(mosaic->type));
    node_id mean = node_with_literal(pipeline, PRIMITIVE_multiply, sum, ldexp(1, -shift));
    return number_as(pipeline, whole ? node_unary(pipeline, PRIMITIVE_round_down, mean) : mean,
                     mosaic->type);
}

/* Twice the distance of a sample from the mean of the two of its colour in that direction. */
static node_id bend(const struct mosaic *mosaic, int right, int down)
{
    weft_pipeline *pipeline = mosaic->pipeline;
    node_id own = sample_at(mosaic, 0, 0);
    node_id twice = node_binary(pipeline, PRIMITIVE_add, own, own);
    node_id others = pair_sum(mosaic, -2 * right, -2 * down, 2 * right, 2 * down);
    node_id rise = node_binary(pipeline, PRIMITIVE_subtract, others, twice);
    if (scalar_is_float(node_type(pipeline, rise)))
        return node_unary(pipeline, PRIMITIVE_absolute, rise);
    /* For integers, `absolute` also saturates. */
    return node_binary(pipeline, PRIMITIVE_maximum, rise,
                       node_binary(pipeline, PRIMITIVE_subtract, twice, others));
}

/* The sum of four greens at a red or blue site, where the smoother direction counts twice. */
static node_id adaptive_sum(const struct mosaic *mosaic, node_id across, node_id down)
{
    weft_pipeline *pipeline = mosaic->pipeline;
    node_id bend_across = bend(mosaic, 1, 0);
    node_id bend_down = bend(mosaic, 0, 1);
    node_id first = node_select(
        pipeline, node_binary(pipeline, PRIMITIVE_less, bend_down, bend_across), down, across);
    node_id second = node_select(
        pipeline, node_binary(pipeline, PRIMITIVE_less, bend_across, bend_down), across, down);
    return node_binary(pipeline, PRIMITIVE_add, first, second);
}

/* The means of each sample's neighbours. */
struct estimates {
    node_id across, down, green, diagonal;
};

static struct estimates estimates_of(const struct mosaic *mosaic, bool adaptive)
{
    weft_pipeline *pipeline = mosaic->pipeline;
    node_id across = pair_sum(mosaic, -1, 0, 1, 0);
    node_id down = pair_sum(mosaic, 0, -1, 0, 1);
    node_id green = adaptive ? adaptive_sum(mosaic, across, down)
                             : node_binary(pipeline, PRIMITIVE_add, across, down);
    /* Paired by rows, these are the sums across of the pixels above and below. */
    node_id above = pair_sum(mosaic, -1, -1, 1, -1);
    node_id diagonal = node_binary(pipeline, PRIMITIVE_add, above, pair_sum(mosaic, -1, 1, 1, 1));
    struct estimates means;
    means.across = mean_from(mosaic, across, 1);
    means.down = mean_from(mosaic, down, 1);
    means.green = mean_from(mosaic, green, 2);
    means.diagonal = mean_from(mosaic, diagonal, 2);
    return means;
}

static node_id is_odd(const struct mosaic *mosaic, int axis)
{
    weft_pipeline *pipeline = mosaic->pipeline;
    struct shape shape = node_shape(pipeline, mosaic->samples);
    node_id coordinate = node_coordinate(pipeline, &shape, axis);
    return node_wrap(pipeline, node_with_literal(pipeline, PRIMITIVE_bit_and, coordinate, 1),
                     SCALAR_u8);
}

static weft_value lower_demosaic(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct pixels image = call_pixels(call, 1, 1, ACCEPTS_REAL);
    node_id own = image.channels[0];
    struct shape shape = node_shape(pipeline, own);
    struct mosaic mosaic = {pipeline, image.type, own, call_plane(call, RAW, &shape),
                            call_integer(call, TRUNCATE)};
    if (mosaic.plane.y == NO_AXIS)
        return call_refuse(call, RAW, "expected an image, got a signal");
    struct estimates mean =
        estimates_of(&mosaic, call_integer(call, METHOD) == WEFT_ADAPTIVE_GREEN);
    /* Each colour at the four sites of RGGB. */
    const node_id sites[3][4] = {{own, mean.across, mean.down, mean.diagonal},
                                 {mean.green, own, own, mean.green},
                                 {mean.diagonal, mean.down, mean.across, own}};
    int64_t red = call_integer(call, PATTERN); /* patterns are numbered by red's site */
    node_id odd_x = is_odd(&mosaic, mosaic.plane.x);
    node_id odd_y = is_odd(&mosaic, mosaic.plane.y);
    image.count = 3;
    for (int i = 0; i < 3; i++) {
        node_id even_row = node_select(pipeline, odd_x, sites[i][red ^ 1], sites[i][red]);
        node_id odd_row = node_select(pipeline, odd_x, sites[i][red ^ 3], sites[i][red ^ 2]);
        image.channels[i] = node_select(pipeline, odd_y, odd_row, even_row);
    }
    return pixels_result(call, pixels_in_order(image, call_integer(call, ORDER)));
}

static const char *const pattern_choices[] = {"rggb", "grbg", "gbrg", "bggr", nullptr};
static const char *const method_choices[] = {"bilinear", "adaptive", nullptr};

const weft_operation demosaic_operation = {
    "demosaic",
    "color",
    "Three channels from a Bayer mosaic. The pattern names its top left 2 x 2 pixels by rows.",
    {{"raw", WEFT_TAKES_VALUE},
     {"pattern", WEFT_TAKES_CHOICE, nullptr, pattern_choices},
     {"method", WEFT_TAKES_CHOICE, "bilinear", method_choices},
     {"order", WEFT_TAKES_CHOICE, "rgb", order_choices},
     {"truncate", WEFT_TAKES_FLAG, "false"}},
    lower_demosaic};

weft_value weft_demosaic(weft_value raw, weft_bayer_pattern pattern,
                         const weft_demosaic_options *options)
{
    weft_demosaic_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(raw), pass_integer(pattern), pass_option(given.method),
                                 pass_option(given.order), pass_option(given.truncate)};
    return apply_operation(&demosaic_operation, arguments);
}
