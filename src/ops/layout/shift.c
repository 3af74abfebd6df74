/* Moves an image by whole pixels and fractions of them. */
#include "ops/border.h"
#include "ops/layout/operations.h"
#include "ops/number.h"
#include "ops/reindex.h"
#include "weft/layout.h"

enum { IMAGE, DX, DY, BORDER, VALUE, ROUNDING };

/* Along one axis, result i lies `fraction` past source i + whole. */
struct offset {
    int64_t whole;
    double fraction;
};

static struct offset offset_of(struct weft_call *call, int argument)
{
    double shift = call_has(call, argument) ? call->arguments[argument].number : 0;
    if (!(fabs(shift) <= 0x1p53)) {
        call_refuse(call, argument, "expected a number between -2^53 and 2^53, got %g", shift);
        return (struct offset){};
    }
    struct offset offset = {(int64_t)-ceil(shift), ceil(shift) - shift};
    /* A tiny positive shift rounds the fraction up to a whole pixel. */
    return offset.fraction == 1 ? (struct offset){} : offset;
}

static int tap_count(struct offset offset)
{
    return offset.fraction == 0 ? 1 : 2;
}

static double tap_weight(struct offset offset, int tap)
{
    return tap ? offset.fraction : 1 - offset.fraction;
}

/* The source of each result's first tap, within a padded image. */
struct taps {
    struct plane plane;
    struct offset x, y;
    struct reindex first;
};

static node_id interpolated(weft_pipeline *pipeline, node_id padded, const struct taps *taps)
{
    padded = node_convert(pipeline, padded, working_float(node_type(pipeline, padded)));
    node_id sum = NO_NODE;
    for (int row = 0; row < tap_count(taps->y); row++) {
        for (int column = 0; column < tap_count(taps->x); column++) {
            struct reindex reindex = taps->first;
            reindex.indices[taps->plane.x].offset += column;
            if (row)
                reindex.indices[taps->plane.y].offset++;
            node_id tap = node_reindexed(pipeline, padded, reindex);
            node_id weight = parameter_like(pipeline, tap,
                                            tap_weight(taps->y, row) * tap_weight(taps->x, column));
            sum = sum == NO_NODE ? node_binary(pipeline, PRIMITIVE_multiply, tap, weight)
                                 : node_map(pipeline, PRIMITIVE_multiply_add, tap, weight, sum);
        }
    }
    return sum;
}

static weft_value lower_shift(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct taps taps = {.x = offset_of(call, DX), .y = offset_of(call, DY)};
    bool is_whole = tap_count(taps.x) * tap_count(taps.y) == 1;
    const struct value *x = call_array(call, IMAGE, is_whole ? ACCEPTS_ANY_TYPE : ACCEPTS_COMPLEX);
    struct shape shape = value_shape(pipeline, x);
    taps.plane = call_plane(call, IMAGE, &shape);
    if (taps.plane.y == NO_AXIS && (taps.y.whole != 0 || taps.y.fraction != 0))
        return call_refuse(call, DY, "a signal moves only along dx");
    if (!is_whole && x->type == WEFT_BOOL)
        return call_refuse(call, IMAGE, "expected numbers to interpolate, got bool: cast it");
    struct margins margins = {
        larger(-taps.y.whole, 0), larger(taps.y.whole + tap_count(taps.y) - 1, 0),
        larger(-taps.x.whole, 0), larger(taps.x.whole + tap_count(taps.x) - 1, 0)};
    if (shape_length(&shape) == 0)
        return call_result(call, value_of_zeros(pipeline, x, &shape));
    const struct value *padded = value_padded(call, x, taps.plane, margins, BORDER);
    if (!padded)
        return call_result(call, nullptr);
    taps.first = reindex_identity(&shape);
    reindex_range(&taps.first, taps.plane.x, larger(taps.x.whole, 0), shape.sizes[taps.plane.x]);
    reindex_range(&taps.first, taps.plane.y, larger(taps.y.whole, 0),
                  axis_size(&shape, taps.plane.y));
    if (is_whole)
        return call_result(call, value_reindexed(pipeline, padded, taps.first));
    struct format format = {.type = type_real(x->type)};
    if (!type_is_float(x->type))
        format.rounding = (weft_rounding)call_integer(call, ROUNDING);
    struct value *result = value_like(pipeline, x);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = number_formatted(
            pipeline, interpolated(pipeline, padded->leaves[i].node, &taps), format);
    return call_result(call, result);
}

const weft_operation shift_operation = {
    "shift",
    "layout",
    "Moves an image right and down, with linear interpolation for fractions of a pixel.",
    {{"image", WEFT_TAKES_VALUE},
     {"dx", WEFT_TAKES_NUMBER},
     {"dy", WEFT_TAKES_NUMBER, "0"},
     BORDER_PARAMETERS,
     {"rounding", WEFT_TAKES_CHOICE, "even", rounding_choices}},
    lower_shift};

weft_value weft_shift(weft_value image, double dx, double dy, const weft_shift_options *options)
{
    weft_shift_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {
        pass_value(image),          {.given = true, .number = dx}, {.given = true, .number = dy},
        pass_option(chosen.border), pass_value(chosen.value),      pass_option(chosen.rounding)};
    return apply_operation(&shift_operation, arguments);
}
