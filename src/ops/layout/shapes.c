/* Arrays of a given shape: generated, or from another's elements. */
#include "graph/view.h"
#include "ops/layout/operations.h"
#include "ops/number.h"
#include "ops/operand.h"
#include "ops/reindex.h"
#include "weft/layout.h"

static struct shape checked_shape(struct weft_call *call, int argument, int rank,
                                  const int64_t *sizes)
{
    weft_error error;
    if (check_sizes(rank, sizes, 1, &error) == WEFT_OK)
        return default_shape(rank, sizes);
    step_fail(call->pipeline, error.status, "%s: %s", call->operation->parameters[argument].name,
              error.message);
    return (struct shape){};
}

static weft_value lower_full(struct weft_call *call)
{
    enum { TYPE, SHAPE, VALUE };
    const weft_argument *sizes = &call->arguments[SHAPE];
    struct shape shape = checked_shape(call, SHAPE, sizes->count, sizes->integers);
    struct operand value = call_operand(call, VALUE, ACCEPTS_COMPLEX);
    struct frame frame = frame_fitting(call, &shape, NO_NODE, &value);
    return call_result(call,
                       frame_cast(&frame, &value, (weft_type)call_integer(call, TYPE), nullptr));
}

static weft_value lower_fill(struct weft_call *call)
{
    enum { X, VALUE, KEEP_ALPHA };
    struct operand operands[] = {call_operand(call, X, ACCEPTS_ANY_TYPE | ACCEPTS_COUNTED),
                                 call_operand(call, VALUE, ACCEPTS_ANY_TYPE | ACCEPTS_COUNTED)};
    const struct value *x = call_array(call, X, ACCEPTS_ANY_TYPE | ACCEPTS_COUNTED);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), KEEP_ALPHA);
    if (!shapes_equal(&frame.shape, &operands[X].shape))
        return call_refuse(call, VALUE, "expected a shape that broadcasts to %s, got %s",
                           shape_text(&operands[X].shape).text,
                           shape_text(&operands[VALUE].shape).text);
    return frame_result(&frame, frame_cast(&frame, &operands[VALUE], x->type, x->record));
}

static weft_value lower_arange(struct weft_call *call)
{
    enum { TYPE, COUNT };
    weft_pipeline *pipeline = call->pipeline;
    weft_type type = (weft_type)call_integer(call, TYPE);
    struct shape shape = signal_shape(call_integer_within(call, COUNT, 0, INT64_MAX));
    node_id real = number_as(pipeline, node_coordinate(pipeline, &shape, 0), type_real(type));
    struct value *result = value_create(pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = i == 0 ? real : literal_like(pipeline, real, 0);
    return call_result(call, result);
}

static weft_value lower_reshape(struct weft_call *call)
{
    enum { X, SHAPE };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *x = call_array(call, X, ACCEPTS_ANY_TYPE);
    const weft_argument *given = &call->arguments[SHAPE];
    struct shape before = value_shape(pipeline, x);
    int64_t length = shape_length(&before);
    int64_t sizes[WEFT_MAX_RANK] = {};
    int open = NO_AXIS;
    for (int axis = 0; axis < given->count; axis++) {
        if (given->integers[axis] == -1 && open == NO_AXIS)
            open = axis;
        sizes[axis] = axis == open ? 1 : given->integers[axis];
    }
    struct shape shape = checked_shape(call, SHAPE, given->count, sizes);
    if (open != NO_AXIS)
        shape.sizes[open] = length / larger(shape_length(&shape), 1);
    if (shape_length(&shape) != length)
        return call_refuse(call, SHAPE, "expected room for the %" PRId64 " elements of %s, got %s",
                           length, shape_text(&before).text, shape_text(&shape).text);
    if (length == 0)
        return call_result(call, value_of_zeros(pipeline, x, &shape));
    struct value *result = value_like(pipeline, x);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = node_reshape(pipeline, x->leaves[i].node, &shape);
    return call_result(call, result);
}

const weft_operation full_operation = {
    "full",
    "layout",
    "An array with one value, or one a channel.",
    {{"type", WEFT_TAKES_TYPE}, {"shape", WEFT_TAKES_INTEGERS}, {"value", WEFT_TAKES_VALUE}},
    lower_full};
const weft_operation fill_operation = {"fill",
                                       "layout",
                                       "An array like x with one value, or one a channel.",
                                       {{"x", WEFT_TAKES_VALUE},
                                        {"value", WEFT_TAKES_VALUE},
                                        {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
                                       lower_fill};
const weft_operation arange_operation = {"arange",
                                         "layout",
                                         "0, 1, ... count - 1.",
                                         {{"type", WEFT_TAKES_TYPE}, {"count", WEFT_TAKES_INTEGER}},
                                         lower_arange};
const weft_operation reshape_operation = {"reshape",
                                          "layout",
                                          "The same elements in another shape. One size may be -1.",
                                          {{"x", WEFT_TAKES_VALUE}, {"shape", WEFT_TAKES_INTEGERS}},
                                          lower_reshape};

weft_value weft_full(weft_pipeline *pipeline, weft_type type, int rank, const int64_t *shape,
                     weft_value value)
{
    weft_argument arguments[] = {pass_integer(type), pass_integers(rank, shape), pass_value(value)};
    return weft_apply(pipeline, &full_operation, arguments);
}

weft_value weft_fill(weft_value x, weft_value value, const weft_fill_options *options)
{
    weft_argument arguments[] = {pass_value(x), pass_value(value),
                                 pass_option(OPTIONS_OR_DEFAULTS(options).keep_alpha)};
    return apply_operation(&fill_operation, arguments);
}

weft_value weft_arange(weft_pipeline *pipeline, weft_type type, int64_t count)
{
    weft_argument arguments[] = {pass_integer(type), pass_integer(count)};
    return weft_apply(pipeline, &arange_operation, arguments);
}

weft_value weft_reshape(weft_value x, int rank, const int64_t *shape)
{
    weft_argument arguments[] = {pass_value(x), pass_integers(rank, shape)};
    return apply_operation(&reshape_operation, arguments);
}
