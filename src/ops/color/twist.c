/* A user's colour matrix. */
#include "ops/color/operations.h"
#include "ops/color/pixels.h"
#include "ops/number.h"

enum { IMAGE, MATRIX, OFFSETS, ROUNDING };

struct matrix_size {
    int rows, columns;
};

/* The matrix covers every channel, or all but alpha. No two such sizes have the same length, so a
 * flat list will do. It has no rows after a refusal. */
static struct matrix_size matrix_size_for(struct weft_call *call, const struct shape *given,
                                          int channels)
{
    int colors = channels % 2 ? channels : channels - 1;
    for (int rows = colors; rows <= channels; rows++) {
        for (int columns = rows; columns <= rows + 1; columns++) {
            bool has_rows = given->rank < 2 || (given->rank == 2 && given->sizes[0] == rows);
            if (has_rows && shape_length(given) == (int64_t)rows * columns)
                return (struct matrix_size){rows, columns};
        }
    }
    call_refuse(call, MATRIX, "expected %dx%d or %dx%d for %d channel%s%s, got shape %s", channels,
                channels, channels, channels + 1, channels, channels == 1 ? "" : "s",
                colors < channels ? ", or a row and a column less to keep alpha" : "",
                shape_text(given).text);
    return (struct matrix_size){};
}

static struct operand call_offsets(struct weft_call *call, struct matrix_size size)
{
    struct operand offsets = call_operand(call, OFFSETS, ACCEPTS_REAL);
    int64_t count = shape_length(&offsets.shape);
    if (size.columns > size.rows)
        call_refuse(call, OFFSETS, "expected none, as the last column of a %dx%d matrix has them",
                    size.rows, size.columns);
    if (offsets.shape.rank > 1 || (count != 1 && count != size.rows))
        call_refuse(call, OFFSETS, "expected one number or a list of %d, got shape %s", size.rows,
                    shape_text(&offsets.shape).text);
    return offsets;
}

static weft_value lower_color_twist(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct pixels image = call_pixels(call, 1, MAX_COLORS, ACCEPTS_MIXED_SIZES);
    struct operand matrix = call_operand(call, MATRIX, ACCEPTS_REAL);
    struct matrix_size size = matrix_size_for(call, &matrix.shape, image.count);
    struct operand offsets =
        call_has(call, OFFSETS) ? call_offsets(call, size) : (struct operand){};
    enum scalar_type work = working_float(type_scalar(image.type));
    node_id like = image.channels[0];
    struct pixels result = image;
    for (int row = 0; row < size.rows; row++) {
        struct given_mix mix = {.count = size.rows, .offset = NO_NODE};
        int first = row * size.columns;
        for (int i = 0; i < mix.count; i++)
            mix.weights[i] = operand_element(pipeline, &matrix, first + i, like, work);
        if (size.columns > size.rows)
            mix.offset = operand_element(pipeline, &matrix, first + size.rows, like, work);
        else if (call_has(call, OFFSETS))
            mix.offset = operand_element(pipeline, &offsets,
                                         shape_length(&offsets.shape) > 1 ? row : 0, like, work);
        result.channels[row] = rounded_as(pipeline, given_mix_sum(pipeline, image.channels, mix),
                                          image.type, call_integer(call, ROUNDING));
    }
    return pixels_result(call, result);
}

const weft_operation color_twist_operation = {
    "color_twist",
    "color",
    "Each pixel times a matrix, plus offsets, which may be its last column. Alpha may be left out.",
    {{"image", WEFT_TAKES_VALUE},
     {"matrix", WEFT_TAKES_VALUE},
     {"offsets", WEFT_TAKES_VALUE, "0"},
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}},
    lower_color_twist};

weft_value weft_color_twist(weft_value image, weft_value matrix, const weft_twist_options *options)
{
    weft_twist_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_value(matrix), pass_value(given.offsets),
                                 pass_option(given.rounding)};
    return apply_operation(&color_twist_operation, arguments);
}
