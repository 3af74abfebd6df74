/* Grey, twists, demosaicing and gamma. */
#include "reference/color.h"

struct pixel pixel_at(const weft_view *image, struct point point)
{
    int axis = axis_of(image, 'C');
    struct pixel pixel = {.count = axis < 0 ? 1 : (int)image->shape[axis]};
    for (int c = 0; c < pixel.count; c++) {
        if (axis >= 0)
            point.at[axis] = c;
        pixel.channels[c] = number_at(image, &point, 0);
    }
    return pixel;
}

struct pixel in_order(const struct call *call, struct pixel pixel)
{
    struct pixel reversed = pixel;
    reversed.channels[0] = pixel.channels[2];
    reversed.channels[2] = pixel.channels[0];
    return option_is(call, "order", "bgr") ? reversed : pixel;
}

weft_view with_channels(const weft_view *image, int count)
{
    int axis = axis_of(image, 'C');
    if (axis < 0)
        return with_axis(image, image->rank, count, 'C');
    weft_view layout = *image;
    layout.shape[axis] = count;
    return layout;
}

/* As expect_near, but an integer result is rounded in that way. */
static void expect_rounded(struct verdict *verdict, const struct point *point, real value,
                           real tolerance, weft_rounding rounding)
{
    if (is_float(verdict->result->type))
        expect_near(verdict, point, 0, value, tolerance);
    else if (isfinite(tolerance))
        expect_between(verdict, point, 0, whole(value - tolerance, rounding),
                       whole(value + tolerance, rounding));
}

static weft_view plane_of(const weft_view *image)
{
    return axis_of(image, 'C') < 0 ? *image : without_axis(image, axis_of(image, 'C'));
}

/* The pixel at a point of the image's plane. */
static struct pixel pixel_over(const weft_view *image, struct point point)
{
    int channels = axis_of(image, 'C');
    for (int axis = image->rank - 1; channels >= 0 && axis > channels; axis--)
        point.at[axis] = point.at[axis - 1];
    return pixel_at(image, point);
}

static real element_of(const struct operand *operand, int64_t index)
{
    struct point point = point_numbered(&operand->view, index);
    return number_at(&operand->view, &point, 0);
}

/* 8-bit weights have 15 bits after the point, are each within one unit, and truncate downward. */
static void expect_luma(const struct call *call, struct verdict *verdict, const struct point *point,
                        struct pixel rgb)
{
    weft_type type = verdict->result->type;
    const real *x = rgb.channels;
    real luma = 0.299L * x[0] + 0.587L * x[1] + 0.114L * x[2];
    real size = fabsl(x[0]) + fabsl(x[1]) + fabsl(x[2]);
    if (weft_type_size(type) > 1)
        expect_rounded(verdict, point, luma, rounding_tolerance(type, 4, size),
                       rounding_option(call));
    else if (rounding_option(call) == WEFT_TOWARD_ZERO)
        expect_between(verdict, point, 0, floorl(luma - size * 0x1p-15L),
                       floorl(luma + size * 0x1p-15L));
    else
        expect_near(verdict, point, 0, luma, size * 0x1p-15L);
}

/* The weights begin at element `first` of the operand. Each weight and each addition rounds. */
static void expect_weighted(const struct call *call, struct verdict *verdict,
                            const struct point *point, struct pixel pixel,
                            const struct operand *weights, int first, real offset)
{
    real sum = offset, size = fabsl(offset);
    for (int c = 0; c < pixel.count; c++) {
        real term = pixel.channels[c] * element_of(weights, first + c);
        sum += term;
        size += fabsl(term);
    }
    expect_rounded(verdict, point, sum,
                   rounding_tolerance(verdict->result->type, pixel.count + 2, size),
                   rounding_option(call));
}

static void gray(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    const struct operand *weights = option(call, "weights");
    weft_view layout = plane_of(image);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct pixel pixel = pixel_over(image, w.point);
        if (pixel.count < 3) {
            expect_exactly(verdict, &w.point, 0, pixel.channels[0]);
        } else if (is_given(weights)) {
            pixel.count = (int)length_of(&weights->view);
            expect_weighted(call, verdict, &w.point, in_order(call, pixel), weights, 0, 0);
        } else {
            expect_luma(call, verdict, &w.point, in_order(call, pixel));
        }
    }
}

static void from_gray(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    int axis = axis_of(image, 'C');
    weft_view layout = with_channels(image, axis < 0 ? 3 : 2 + (int)image->shape[axis]);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);)
        expect_exactly(verdict, &w.point, 0,
                       pixel_at(image, w.point).channels[w.point.at[axis_of(&layout, 'C')] == 3]);
}

static void color_norm(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    weft_view layout = plane_of(image);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct pixel pixel = pixel_over(image, w.point);
        real share = option_is(call, "average", "true") ? 1.0L / pixel.count : 1;
        real largest = 0, sum = 0, squares = 0;
        for (int c = 0; c < pixel.count; c++) {
            real x = fabsl(pixel.channels[c]);
            largest = isnan(x) || x > largest ? x : largest;
            sum += x * share;
            squares += x * x * share;
        }
        if (option_is(call, "norm", "linf")) {
            expect_exactly(verdict, &w.point, 0, largest);
        } else if (option_is(call, "norm", "l1")) {
            expect_rounded(verdict, &w.point, sum, rounding_tolerance(image->type, 6, sum),
                           rounding_option(call));
        } else {
            real error = rounding_tolerance(image->type, 10, squares);
            expect_rounded(verdict, &w.point, sqrtl(squares),
                           squares > error ? error / sqrtl(squares) : sqrtl(error),
                           rounding_option(call));
        }
    }
}

static void color_twist(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    const struct operand *matrix = option(call, "matrix");
    const struct operand *offsets = option(call, "offsets");
    int rows = (int)sqrtl(length_of(&matrix->view));
    int columns = (int)length_of(&matrix->view) / rows;
    int axis = axis_of(image, 'C');
    for (struct walk w = expect_layout(verdict, image); walk_next(&w);) {
        struct pixel pixel = pixel_at(image, w.point);
        int row = axis < 0 ? 0 : (int)w.point.at[axis];
        if (row == rows) {
            expect_exactly(verdict, &w.point, 0, pixel.channels[row]);
            continue;
        }
        real offset = columns > rows ? element_of(matrix, row * columns + rows) : 0;
        if (is_given(offsets))
            offset = element_of(offsets, row % length_of(&offsets->view));
        pixel.count = rows;
        expect_weighted(call, verdict, &w.point, pixel, matrix, row * columns, offset);
    }
}

struct site {
    const weft_view *raw;
    const char *pattern;
    struct point point;
};

static char color_at(const struct site *site, int right, int down)
{
    int64_t x = site->point.at[axis_of(site->raw, 'W')] + right;
    int64_t y = site->point.at[axis_of(site->raw, 'H')] + down;
    return site->pattern[2 * (y & 1) + (x & 1)];
}

static real sample_at(const struct site *site, int right, int down)
{
    struct point point = site->point;
    for (const char *role = "HW"; *role; role++) {
        int axis = axis_of(site->raw, *role);
        point.at[axis] += *role == 'W' ? right : down;
        bring_inside(&point.at[axis], site->raw->shape[axis], WEFT_MIRROR);
    }
    return pixel_at(site->raw, point).channels[0];
}

/* Negative where the mosaic is smoother across than down. NaN where rounding may decide. */
static real roughness_across(const struct site *site)
{
    real own = sample_at(site, 0, 0);
    const real far[] = {sample_at(site, -2, 0), sample_at(site, 2, 0), sample_at(site, 0, -2),
                        sample_at(site, 0, 2)};
    real excess = fabsl(own - (far[0] + far[1]) / 2) - fabsl(own - (far[2] + far[3]) / 2);
    real size = fabsl(own) + fabsl(far[0]) + fabsl(far[1]) + fabsl(far[2]) + fabsl(far[3]);
    weft_type type = site->raw->type;
    bool exact = !is_float(type) && weft_type_size(type) < 8;
    return exact || fabsl(excess) > rounding_tolerance(type, 4, size) ? excess : NAN;
}

/* The mean of the neighbours of that colour, less those in the rougher direction. */
static void expect_interpolated(const struct call *call, struct verdict *verdict,
                                const struct site *site, char color)
{
    bool adapts = color == 'g' && option_is(call, "method", "adaptive");
    real roughness = adapts ? roughness_across(site) : 0;
    real sum = 0, size = 0, count = 0;
    for (int down = -1; down <= 1; down++) {
        for (int right = -1; right <= 1; right++) {
            if (color_at(site, right, down) != color || (right ? roughness > 0 : roughness < 0))
                continue;
            sum += sample_at(site, right, down);
            size += fabsl(sample_at(site, right, down));
            count++;
        }
    }
    weft_type type = site->raw->type;
    real mean = sum / count;
    if (!is_float(type))
        mean = floorl(mean + (option_is(call, "truncate", "true") ? 0 : 0.5L));
    bool exact = !is_float(type) && (weft_type_size(type) < 8 || size < 0x1p52L);
    if (!isnan(roughness))
        expect_near(verdict, &site->point, 0, mean, exact ? 0 : rounding_tolerance(type, 4, size));
}

static void demosaic(const struct call *call, struct verdict *verdict)
{
    const weft_view *raw = &call->operands[0].view;
    weft_view layout = with_channels(raw, 3);
    const char *colors = option_is(call, "order", "bgr") ? "bgr" : "rgb";
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct site site = {raw, option(call, "pattern")->word, w.point};
        char color = colors[w.point.at[axis_of(&layout, 'C')]];
        if (color_at(&site, 0, 0) == color)
            expect_exactly(verdict, &w.point, 0, sample_at(&site, 0, 0));
        else
            expect_interpolated(call, verdict, &site, color);
    }
}

real encoded(real light, bool srgb)
{
    if (srgb)
        return light < 0.0031308L ? 12.92L * light : 1.055L * powl(light, 5 / 12.0L) - 0.055L;
    return light < 0.018L ? 4.5L * light : 1.099L * powl(light, 0.45L) - 0.099L;
}

real decoded(real level, bool srgb)
{
    if (srgb)
        return level < 0.04045L ? level / 12.92L : powl((level + 0.055L) / 1.055L, 2.4L);
    return level < 0.081L ? level / 4.5L : powl((level + 0.099L) / 1.099L, 1 / 0.45L);
}

void expect_level(const struct call *call, struct verdict *verdict, const struct point *point,
                  real value, real tolerance)
{
    bool truncates = option_is(call, "truncate", "true") && !is_float(verdict->result->type);
    /* What falls this little short of a level counts as that level. */
    weft_type type = verdict->result->type;
    real grace = fminl(8 * working_error(type) * white_level(type), 0x1p-5L);
    real above = tolerance < grace ? tolerance + grace : tolerance;
    if (truncates && isfinite(tolerance))
        expect_between(verdict, point, 0, floorl(value - tolerance), floorl(value + above));
    else
        expect_near(verdict, point, 0, value, tolerance);
}

/* The input may err by a rounding too, which matters where BT.709's curve jumps. */
static void transfer(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    real (*curve)(real, bool) = is_operation(call, "gamma_encode") ? encoded : decoded;
    bool srgb = option_is(call, "curve", "srgb");
    real white = white_level(image->type);
    for (struct walk w = expect_layout(verdict, image); walk_next(&w);) {
        real x = number_at(image, &w.point, 0);
        real y = white * curve(x / white, srgb);
        real jump = white * (curve(x / white * (1 + 2 * working_error(image->type)), srgb) -
                             curve(x / white * (1 - 2 * working_error(image->type)), srgb));
        /* Both curves are straight up to here, and a product errs only by its own size. */
        real size = fabsl(y);
        if (x / white > 0.003L)
            size = size * (is_float(image->type) ? 1 + logl(1 + size) : 0) + white;
        if (is_kept_alpha(call, image, &w.point))
            expect_exactly(verdict, &w.point, 0, x);
        else if (!isfinite(x))
            expect_exactly(verdict, &w.point, 0, y);
        else
            expect_level(call, verdict, &w.point, y,
                         fabsl(jump) + rounding_tolerance(image->type, 16, size));
    }
}

const struct rule color_rules[] = {{"gray", gray},
                                   {"from_gray", from_gray},
                                   {"color_norm", color_norm},
                                   {"color_twist", color_twist},
                                   {"demosaic", demosaic},
                                   {"gamma_encode", transfer},
                                   {"gamma_decode", transfer},
                                   {"to_ycbcr", judge_conversion},
                                   {"from_ycbcr", judge_conversion},
                                   {"to_analog_yuv", judge_conversion},
                                   {"from_analog_yuv", judge_conversion},
                                   {"to_ycc", judge_conversion},
                                   {"from_ycc", judge_conversion},
                                   {"to_xyz", judge_conversion},
                                   {"from_xyz", judge_conversion},
                                   {"to_lab", judge_conversion},
                                   {"from_lab", judge_conversion},
                                   {"to_luv", judge_conversion},
                                   {"from_luv", judge_conversion},
                                   {"to_hsv", judge_conversion},
                                   {"from_hsv", judge_conversion},
                                   {"to_hls", judge_conversion},
                                   {"from_hls", judge_conversion},
                                   {"to_cmyk", judge_conversion},
                                   {"from_cmyk", judge_conversion},
                                   {"to_ycck", judge_conversion},
                                   {"from_ycck", judge_conversion},
                                   {nullptr, nullptr}};
