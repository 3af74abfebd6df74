/* Colour spaces, by their textbook formulas with white at 1. */
#include <string.h>

#include "reference/color.h"

typedef void formula(const struct call *call, real *x);

static const real xyz_rows[3][3] = {{0.412453L, 0.35758L, 0.180423L},
                                    {0.212671L, 0.71516L, 0.072169L},
                                    {0.019334L, 0.119193L, 0.950227L}};
static const real white_xyz[] = {0.950456L, 1, 1.088754L};

static weft_type type_of(const struct call *call)
{
    return call->operands[0].view.type;
}

static bool is_space(const struct call *call, const char *space)
{
    return strstr(call->operation->name, space) != nullptr;
}

/* Y, B - Y and R - Y, each scaled and shifted. */
struct differences {
    real red, blue; /* their shares of luma */
    real gains[3], origins[3];
};

static struct differences differences_of(const struct call *call)
{
    weft_type type = type_of(call);
    real step = is_float(type) ? 1 / 256.0L : (highest(type) + 1) / 256 / highest(type);
    if (is_space(call, "yuv"))
        return (struct differences){
            0.299L, 0.114L, {1, 0.492L, 0.877L}, {0, 128 * step, 128 * step}};
    if (is_space(call, "ycc") && !is_space(call, "ycck"))
        return (struct differences){
            0.299L, 0.114L, {1 / 1.402L, 111.4L / 255, 135.64L / 255}, {0, 156 * step, 137 * step}};
    step = is_float(type) ? 1 / 255.0L : step;
    bool hd = option_is(call, "matrix", "bt709"), uhd = option_is(call, "matrix", "bt2020");
    real red = hd ? 0.2126L : uhd ? 0.2627L : 0.299L;
    real blue = hd ? 0.0722L : uhd ? 0.0593L : 0.114L;
    bool limited = option_is(call, "range", "limited");
    real chroma = limited ? 112 * step : 0.5L;
    return (struct differences){red,
                                blue,
                                {limited ? 219 * step : 1, chroma / (1 - blue), chroma / (1 - red)},
                                {limited ? 16 * step : 0, 128 * step, 128 * step}};
}

static void to_differences(const struct call *call, real *x)
{
    struct differences d = differences_of(call);
    for (int i = 0; i < 3 && is_space(call, "ycck"); i++)
        x[i] = 1 - x[i];
    real y = d.red * x[0] + (1 - d.red - d.blue) * x[1] + d.blue * x[2];
    const real plain[] = {y, x[2] - y, x[0] - y};
    for (int i = 0; i < 3; i++)
        x[i] = plain[i] * d.gains[i] + d.origins[i];
}

static void from_differences(const struct call *call, real *x)
{
    struct differences d = differences_of(call);
    real y = (x[0] - d.origins[0]) / d.gains[0];
    x[0] = y + (x[2] - d.origins[2]) / d.gains[2];
    x[2] = y + (x[1] - d.origins[1]) / d.gains[1];
    x[1] = (y - d.red * x[0] - d.blue * x[2]) / (1 - d.red - d.blue);
    for (int i = 0; i < 3 && is_space(call, "ycck"); i++)
        x[i] = 1 - x[i];
}

static void to_xyz(const struct call *, real *x)
{
    const real rgb[] = {x[0], x[1], x[2]};
    for (int i = 0; i < 3; i++)
        x[i] = xyz_rows[i][0] * rgb[0] + xyz_rows[i][1] * rgb[1] + xyz_rows[i][2] * rgb[2];
}

/* By elimination. */
static void from_xyz(const struct call *, real *x)
{
    real rows[3][3];
    memcpy(rows, xyz_rows, sizeof rows);
    for (int pivot = 0; pivot < 3; pivot++) {
        for (int i = 0; i < 3; i++) {
            real factor = i == pivot ? 0 : rows[i][pivot] / rows[pivot][pivot];
            x[i] -= factor * x[pivot];
            for (int j = 0; j < 3; j++)
                rows[i][j] -= factor * rows[pivot][j];
        }
    }
    for (int i = 0; i < 3; i++)
        x[i] /= rows[i][i];
}

static real root_of(const struct call *call, real t)
{
    return t > 216 / 24389.0L || option_is(call, "pure_root", "true")
               ? cbrtl(t)
               : (24389 / 27.0L * t + 16) / 116;
}

static real cube_of(const struct call *call, real f)
{
    return f > 6 / 29.0L || option_is(call, "pure_root", "true") ? f * f * f
                                                                 : (116 * f - 16) * 27 / 24389;
}

/* u' or v', for component 1 or 2. */
static real chromaticity(const real *xyz, int component)
{
    real total = xyz[0] + 15 * xyz[1] + 3 * xyz[2];
    return total == 0 ? 0 : (component == 1 ? 4 * xyz[0] : 9 * xyz[1]) / total;
}

/* The least value of an integer, and its span. */
static const real *extent_of(const struct call *call, int component)
{
    static const real extents[][2] = {{0, 1}, {0, 100}, {-128, 255}, {-134, 354}, {-140, 262}};
    if (is_float(type_of(call)))
        return extents[0];
    return extents[component == 0 ? 1 : is_space(call, "lab") ? 2 : 2 + component];
}

static void to_cie(const struct call *call, real *x)
{
    for (int i = 0; i < 3 && !option_is(call, "linear", "true"); i++)
        x[i] = decoded(x[i], true);
    to_xyz(call, x);
    real f[3];
    for (int i = 0; i < 3; i++)
        f[i] = root_of(call, x[i] / white_xyz[i]);
    real cie[] = {116 * f[1] - 16, 500 * (f[0] - f[1]), 200 * (f[1] - f[2])};
    if (is_space(call, "luv") && option_is(call, "pure_root", "true"))
        cie[0] = fmaxl(cie[0], 0);
    for (int i = 1; i < 3 && is_space(call, "luv"); i++)
        cie[i] = 13 * cie[0] * (chromaticity(x, i) - chromaticity(white_xyz, i));
    for (int i = 0; i < 3; i++)
        x[i] = (cie[i] - extent_of(call, i)[0]) / extent_of(call, i)[1];
}

static void from_cie(const struct call *call, real *x)
{
    real cie[3];
    for (int i = 0; i < 3; i++)
        cie[i] = x[i] * extent_of(call, i)[1] + extent_of(call, i)[0];
    real f = (cie[0] + 16) / 116;
    x[0] = white_xyz[0] * cube_of(call, f + cie[1] / 500);
    x[1] = cube_of(call, f);
    x[2] = white_xyz[2] * cube_of(call, f - cie[2] / 200);
    if (is_space(call, "luv")) {
        real u = cie[1] / (13 * cie[0]) + chromaticity(white_xyz, 1);
        real v = cie[2] / (13 * cie[0]) + chromaticity(white_xyz, 2);
        x[0] = x[1] * 9 * u / (4 * v);
        x[2] = x[1] * (12 - 3 * u - 20 * v) / (4 * v);
    }
    from_xyz(call, x);
    for (int i = 0; i < 3 && !option_is(call, "linear", "true"); i++)
        x[i] = encoded(x[i], true);
}

static real turn_of(const struct call *call)
{
    weft_type type = type_of(call);
    real fallback = type == WEFT_U8 ? 180 : type == WEFT_U16 ? 65536 : 360;
    const struct operand *turn = option(call, "turn");
    return (is_given(turn) ? number_in(turn, 0) : fallback) / white_level(type);
}

static void to_hue(const struct call *call, real *x)
{
    real top = fmaxl(x[0], fmaxl(x[1], x[2])), bottom = fminl(x[0], fminl(x[1], x[2]));
    real chroma = top - bottom, lightness = (top + bottom) / 2;
    real sixths = top == x[0]   ? 6 + (x[1] - x[2]) / chroma
                  : top == x[1] ? 2 + (x[2] - x[0]) / chroma
                                : 4 + (x[0] - x[1]) / chroma;
    x[0] = chroma == 0 ? 0 : fmodl(sixths, 6) / 6 * turn_of(call);
    bool rounds = !is_float(type_of(call)) && !option_is(call, "truncate", "true");
    if (rounds && x[0] >= turn_of(call) - 0.5L / white_level(type_of(call)))
        x[0] = 0;
    bool hls = is_space(call, "hls");
    x[hls ? 1 : 2] = hls ? lightness : top;
    x[hls ? 2 : 1] = chroma == 0 ? 0 : chroma / (hls ? 1 - fabsl(2 * lightness - 1) : top);
}

static void from_hue(const struct call *call, real *x)
{
    /* In each sixth, whether red, green and blue are greatest, in the middle or least. */
    static const char *const ranks[] = {"210", "120", "021", "012", "102", "201", "210"};
    real turns = x[0] / turn_of(call);
    real sixths = 6 * (turns - floorl(turns));
    bool hls = is_space(call, "hls");
    real chroma = hls ? (1 - fabsl(2 * x[1] - 1)) * x[2] : x[2] * x[1];
    real bottom = hls ? x[1] - chroma / 2 : x[2] - chroma;
    const real heights[] = {0, chroma * (1 - fabsl(fmodl(sixths, 2) - 1)), chroma};
    for (int i = 0; i < 3; i++)
        x[i] = bottom + heights[ranks[(int)sixths][i] - '0'];
}

static void to_cmyk(const struct call *, real *x)
{
    real top = fmaxl(x[0], fmaxl(x[1], x[2]));
    for (int i = 0; i < 3; i++)
        x[i] = top == 0 ? -x[i] : 1 - x[i] / top;
    x[3] = 1 - top;
}

static void from_cmyk(const struct call *, real *x)
{
    for (int i = 0; i < 3; i++)
        x[i] = (1 - x[i]) * (1 - x[3]);
}

static struct pixel converted(const struct call *call, struct pixel pixel)
{
    static const struct {
        const char *space;
        formula *to, *from;
    } spaces[] = {{"xyz", to_xyz, from_xyz},
                  {"lab", to_cie, from_cie},
                  {"luv", to_cie, from_cie},
                  {"hsv", to_hue, from_hue},
                  {"hls", to_hue, from_hue},
                  {"cmyk", to_cmyk, from_cmyk},
                  {"", to_differences, from_differences}};
    int at = 0;
    while (!is_space(call, spaces[at].space))
        at++;
    bool to = is_space(call, "to_");
    pixel = to ? in_order(call, pixel) : pixel;
    (to ? spaces[at].to : spaces[at].from)(call, pixel.channels);
    return to ? pixel : in_order(call, pixel);
}

/* A result may be that of a pixel a few roundings away, so it is loosely held only where it is
 * ill-conditioned, as the hue of a near grey is. It may also err by a few roundings of its own. */
static real tolerance_for(const struct call *call, struct pixel pixel, int channel, real exact)
{
    weft_type type = type_of(call);
    bool cie = is_space(call, "lab") || is_space(call, "luv");
    real size = cie && is_float(type) && is_space(call, "from_") ? 100 : 1;
    /* HSV never meets white, so a dark pixel's errors are as small as it is. */
    bool to_hsv = is_operation(call, "to_hsv");
    size = to_hsv ? 0 : size;
    int count = is_operation(call, "from_cmyk") ? 4 : 3;
    for (int i = 0; i < count; i++)
        size = fmaxl(size, fabsl(pixel.channels[i]));
    /* Products of larger numbers overflow. */
    if (!(size < 0x1p20L))
        return INFINITY;
    real error = 8 * working_error(type);
    /* CIE's chroma is a difference of terms of up to 6 (L* + 16). */
    bool has_lightness = cie && is_float(type) && is_space(call, "to_");
    real terms = has_lightness ? 6 * (fabsl(converted(call, pixel).channels[0]) + 16) : 1;
    if (to_hsv && channel != 1)
        terms = channel == 0 ? turn_of(call) : 0;
    real tolerance = error * (fabsl(exact) + terms);
    for (int i = 0; i < 2 * count; i++) {
        struct pixel near = pixel;
        near.channels[i / 2] += i % 2 ? error * size : -error * size;
        tolerance += fabsl(converted(call, near).channels[channel] - exact);
    }
    /* Each of three weights with 16 bits after the point errs by half of the last. */
    bool fixed = type == WEFT_U8 && (is_space(call, "_y") || is_space(call, "xyz"));
    /* sRGB's curve may err by 0.01 of an 8-bit level. */
    if (type == WEFT_U8 && cie && is_space(call, "from_") && !option_is(call, "linear", "true"))
        tolerance += 0.01L / 255;
    return fixed ? 0x2p-16L : tolerance;
}

void judge_conversion(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    bool inks = is_space(call, "cmyk");
    weft_view layout = inks ? with_channels(image, is_space(call, "to_") ? 4 : 3) : *image;
    bool clips = is_operation(call, "from_lab") || is_operation(call, "from_luv");
    real white = white_level(image->type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct pixel pixel = pixel_at(image, w.point);
        int channel = (int)w.point.at[axis_of(image, 'C')];
        if (channel == 3 && !inks) {
            expect_exactly(verdict, &w.point, 0, pixel.channels[3]);
            continue;
        }
        bool finite = true;
        for (int i = 0; i < pixel.count; i++) {
            pixel.channels[i] /= white;
            finite &= isfinite(pixel.channels[i]);
        }
        if (!finite)
            continue;
        real exact = converted(call, pixel).channels[channel];
        real tolerance = tolerance_for(call, pixel, channel, exact);
        expect_level(call, verdict, &w.point, white * (clips ? fminl(fmaxl(exact, 0), 1) : exact),
                     white * tolerance);
    }
}
