/* Colour spaces that are a matrix away from red, green and blue. */
#include "ops/color/operations.h"
#include "ops/color/spaces.h"

struct matrix {
    struct mix rows[3];
};

/* Offsets are in 8-bit levels. */
static const struct matrix yuv = {
    {{.weights = {0.299, 0.587, 0.114}},
     {.weights = {0.492 * -0.299, 0.492 * -0.587, 0.492 * 0.886}, .offset = 128},
     {.weights = {0.877 * 0.701, 0.877 * -0.587, 0.877 * -0.114}, .offset = 128}}};
static const struct matrix ycc = {
    {{.weights = {0.299 / 1.402, 0.587 / 1.402, 0.114 / 1.402}},
     {.weights = {111.4 / 255 * -0.299, 111.4 / 255 * -0.587, 111.4 / 255 * 0.886}, .offset = 156},
     {.weights = {135.64 / 255 * 0.701, 135.64 / 255 * -0.587, 135.64 / 255 * -0.114},
      .offset = 137}}};
static const struct matrix xyz = {{{.weights = {0.412453, 0.35758, 0.180423}},
                                   {.weights = {0.212671, 0.71516, 0.072169}},
                                   {.weights = {0.019334, 0.119193, 0.950227}}}};

static double cofactor(const struct matrix *matrix, int row, int column)
{
    const double *a = matrix->rows[(row + 1) % 3].weights;
    const double *b = matrix->rows[(row + 2) % 3].weights;
    return a[(column + 1) % 3] * b[(column + 2) % 3] - a[(column + 2) % 3] * b[(column + 1) % 3];
}

/* What should cancel to 0 is made so, and then costs nothing. */
static struct mix inverse_row(const struct matrix *matrix, int row)
{
    double determinant = 0;
    for (int i = 0; i < 3; i++)
        determinant += matrix->rows[0].weights[i] * cofactor(matrix, 0, i);
    struct mix mix = {};
    for (int i = 0; i < 3; i++) {
        double weight = cofactor(matrix, i, row) / determinant;
        mix.weights[i] = fabs(weight) < 1e-12 ? 0 : weight;
        mix.origins[i] = matrix->rows[i].offset;
    }
    return mix;
}

struct mix xyz_mix(int component)
{
    return xyz.rows[component];
}

struct mix rgb_of_xyz_mix(int color)
{
    return inverse_row(&xyz, color);
}

/* Level 128 is the middle of every type. */
static struct mix for_type(struct mix mix, weft_type type)
{
    double step = (type_is_float(type) ? 1 : white_of(type) + 1) / 256;
    mix.offset *= step;
    for (int i = 0; i < 3; i++)
        mix.origins[i] *= step;
    mix.places = type == WEFT_U8 ? 16 : 0;
    return mix;
}

static struct pixels multiplied(struct pixels image, const struct matrix *matrix)
{
    struct pixels result = image;
    for (int i = 0; i < 3; i++)
        result.channels[i] =
            mix_result(image.pipeline, image.channels, matrix->rows[i], image.type);
    return result;
}

static weft_value lower_to(struct weft_call *call, const struct matrix *space)
{
    struct pixels rgb = pixels_in_order(call_colors(call, 3), call_integer(call, 1));
    struct matrix matrix;
    for (int i = 0; i < 3; i++)
        matrix.rows[i] = for_type(space->rows[i], rgb.type);
    return pixels_result(call, multiplied(rgb, &matrix));
}

static weft_value lower_from(struct weft_call *call, const struct matrix *space)
{
    struct pixels image = call_colors(call, 3);
    struct matrix matrix;
    for (int i = 0; i < 3; i++)
        matrix.rows[i] = for_type(inverse_row(space, i), image.type);
    return pixels_result(call, pixels_in_order(multiplied(image, &matrix), call_integer(call, 1)));
}

static weft_value lower_yuv(struct weft_call *call)
{
    return (call->operation == &to_analog_yuv_operation ? lower_to : lower_from)(call, &yuv);
}

static weft_value lower_ycc(struct weft_call *call)
{
    return (call->operation == &to_ycc_operation ? lower_to : lower_from)(call, &ycc);
}

static weft_value lower_xyz(struct weft_call *call)
{
    return (call->operation == &to_xyz_operation ? lower_to : lower_from)(call, &xyz);
}

static weft_value lower_ycbcr(struct weft_call *call)
{
    enum { MATRIX = 1, RANGE, ORDER };
    bool encodes = call->operation == &to_ycbcr_operation;
    int64_t order = call_integer(call, ORDER);
    struct pixels image = call_colors(call, 3);
    struct matrix matrix;
    for (int i = 0; i < 3; i++)
        matrix.rows[i] =
            (encodes ? ycbcr_mix : rgb_mix)(i, (weft_matrix)call_integer(call, MATRIX),
                                            (weft_range)call_integer(call, RANGE), image.type);
    return pixels_result(call, encodes ? multiplied(pixels_in_order(image, order), &matrix)
                                       : pixels_in_order(multiplied(image, &matrix), order));
}

/* JPEG's YCbCr of the light that each ink leaves. */
static weft_value lower_ycck(struct weft_call *call)
{
    bool encodes = call->operation == &to_ycck_operation;
    struct pixels image = call_colors(call, 4);
    double white = white_of(image.type);
    struct matrix matrix;
    for (int i = 0; i < 3; i++) {
        struct mix mix = (encodes ? ycbcr_mix : rgb_mix)(i, WEFT_BT601, WEFT_FULL, image.type);
        for (int j = 0; j < 3; j++) {
            mix.weights[j] = -mix.weights[j];
            mix.origins[j] = encodes ? white : mix.origins[j];
        }
        mix.offset = encodes ? mix.offset : white;
        matrix.rows[i] = mix;
    }
    return pixels_result(call, multiplied(image, &matrix));
}

// clang-format off
#define YCBCR_PARAMETERS \
    {IMAGE_PARAMETER, \
     {"matrix", WEFT_TAKES_CHOICE, nullptr, matrix_choices}, \
     {"range", WEFT_TAKES_CHOICE, nullptr, range_choices}, \
     ORDER_PARAMETER}

const weft_operation to_ycbcr_operation = {"to_ycbcr", "color",
    "Luma, Cb and Cr as the channels of each pixel.", YCBCR_PARAMETERS, lower_ycbcr};
const weft_operation from_ycbcr_operation = {"from_ycbcr", "color",
    "Red, green and blue from channels of luma, Cb and Cr.", YCBCR_PARAMETERS, lower_ycbcr};
const weft_operation to_analog_yuv_operation = {"to_analog_yuv", "color",
    "PAL's Y, U and V, as OpenCV's RGB2YUV gives them.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_yuv};
const weft_operation from_analog_yuv_operation = {"from_analog_yuv", "color",
    "Red, green and blue from PAL's Y, U and V.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_yuv};
const weft_operation to_ycc_operation = {"to_ycc", "color",
    "Photo CD's luma and two chromas.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_ycc};
const weft_operation from_ycc_operation = {"from_ycc", "color",
    "Red, green and blue from Photo CD's YCC.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_ycc};
const weft_operation to_xyz_operation = {"to_xyz", "color",
    "CIE XYZ from linear sRGB: no gamma is removed.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_xyz};
const weft_operation from_xyz_operation = {"from_xyz", "color",
    "Linear sRGB from CIE XYZ: no gamma is applied.", {IMAGE_PARAMETER, ORDER_PARAMETER}, lower_xyz};
const weft_operation to_ycck_operation = {"to_ycck", "color",
    "JPEG's YCCK from CMYK.", {IMAGE_PARAMETER}, lower_ycck};
const weft_operation from_ycck_operation = {"from_ycck", "color",
    "CMYK from JPEG's YCCK.", {IMAGE_PARAMETER}, lower_ycck};
// clang-format on

static weft_value apply_ycbcr(const weft_operation *operation, weft_value image, weft_matrix matrix,
                              weft_range range, const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(image), pass_integer(matrix), pass_integer(range),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(operation, arguments);
}

static weft_value apply_space(const weft_operation *operation, weft_value image,
                              const weft_color_options *options)
{
    weft_argument arguments[] = {pass_value(image),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).order)};
    return apply_operation(operation, arguments);
}

weft_value weft_to_ycbcr(weft_value image, weft_matrix matrix, weft_range range,
                         const weft_color_options *options)
{
    return apply_ycbcr(&to_ycbcr_operation, image, matrix, range, options);
}

weft_value weft_from_ycbcr(weft_value image, weft_matrix matrix, weft_range range,
                           const weft_color_options *options)
{
    return apply_ycbcr(&from_ycbcr_operation, image, matrix, range, options);
}

weft_value weft_to_analog_yuv(weft_value image, const weft_color_options *options)
{
    return apply_space(&to_analog_yuv_operation, image, options);
}

weft_value weft_from_analog_yuv(weft_value image, const weft_color_options *options)
{
    return apply_space(&from_analog_yuv_operation, image, options);
}

weft_value weft_to_ycc(weft_value image, const weft_color_options *options)
{
    return apply_space(&to_ycc_operation, image, options);
}

weft_value weft_from_ycc(weft_value image, const weft_color_options *options)
{
    return apply_space(&from_ycc_operation, image, options);
}

weft_value weft_to_xyz(weft_value image, const weft_color_options *options)
{
    return apply_space(&to_xyz_operation, image, options);
}

weft_value weft_from_xyz(weft_value image, const weft_color_options *options)
{
    return apply_space(&from_xyz_operation, image, options);
}

weft_value weft_to_ycck(weft_value image)
{
    return apply_space(&to_ycck_operation, image, nullptr);
}

weft_value weft_from_ycck(weft_value image)
{
    return apply_space(&from_ycck_operation, image, nullptr);
}
