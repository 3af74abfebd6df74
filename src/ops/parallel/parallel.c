#include "weft/parallel.h"

#include "ops/operand.h"
#include "ops/reindex.h"
#include "ops/sum.h"

static int one_axis(struct weft_call *call, int argument, const struct shape *shape)
{
    int order[WEFT_MAX_RANK] = {};
    if (call->arguments[argument].count != 1)
        call_refuse(call, argument, "expected one axis, got %d", call->arguments[argument].count);
    call_axes(call, argument, shape, order);
    return order[0];
}

static const struct value *fieldwise_difference(weft_pipeline *pipeline, const struct value *x,
                                                const struct value *neighbours)
{
    struct element_scalars scalars;
    list_scalars(&scalars, x->type, x->record);
    struct value *result = value_like(pipeline, x);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id a = node_computable(pipeline, x->leaves[i].node);
        node_id b = node_computable(pipeline, neighbours->leaves[i].node);
        result->leaves[i].node = number_result(pipeline, EXACT_SUBTRACT, a, b,
                                               (struct format){.type = scalars.items[i].type});
    }
    return result;
}

/* What the user's operator gives for whole arrays, which must be like them; or NULL. */
static const struct value *operated(struct weft_call *call, int argument, const struct value *first,
                                    const struct value *second)
{
    weft_pipeline *pipeline = call->pipeline;
    weft_operator user = call->arguments[argument].user_operator;
    int32_t step = pipeline->step;
    uint64_t generation = pipeline->generation;
    weft_value a = pipeline_publish(pipeline, first);
    weft_value built = user.build(a, pipeline_publish(pipeline, second), user.context);
    if (pipeline->generation != generation) {
        pipeline_fail(pipeline, WEFT_INVALID, "%s: the operator reset the pipeline",
                      call->operation->name);
        return nullptr;
    }
    pipeline->step = step;
    const struct value *result = call_resolve(call, argument, built, ACCEPTS_ANY_TYPE);
    struct shape expected = value_shape(pipeline, first);
    struct shape shape = value_shape(pipeline, result);
    if (result->type != first->type || result->record != first->record ||
        !shapes_equal(&shape, &expected))
        call_refuse(call, argument, "expected a result like its operands, %s:%s, got %s%s:%s",
                    weft_type_name(first->type), shape_text(&expected).text,
                    result->record && result->record != first->record ? "another " : "",
                    weft_type_name(result->type), shape_text(&shape).text);
    return result;
}

static weft_value lower_adjacent_difference(struct weft_call *call)
{
    enum { X, SIDE, AXIS, DIFFERENCE };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *x = call_array(call, X, ACCEPTS_ANY_TYPE);
    struct shape shape = value_shape(pipeline, x);
    int axis = call_has(call, AXIS) ? one_axis(call, AXIS, &shape) : running_axis(&shape);
    if (axis == NO_AXIS)
        return call_refuse(call, X, "expected at least one axis, got a scalar");
    bool left = call_integer(call, SIDE) == WEFT_LEFT;
    struct reindex shifted = reindex_identity(&shape);
    if (shape.sizes[axis] > 0) {
        shifted.indices[axis].offset = left ? -1 : 1;
        shifted.indices[axis].border = BORDER_UNUSED;
    }
    const struct value *neighbours = value_reindexed(pipeline, x, shifted);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    const struct value *differences = call_has(call, DIFFERENCE)
                                          ? operated(call, DIFFERENCE, x, neighbours)
                                          : fieldwise_difference(pipeline, x, neighbours);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    node_id at = node_coordinate(pipeline, &shape, axis);
    node_id edge = node_binary(pipeline, PRIMITIVE_equal, at,
                               size_like(pipeline, at, left ? 0 : shape.sizes[axis] - 1));
    struct value *result = value_like(pipeline, x);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node =
            node_select(pipeline, edge, x->leaves[i].node, differences->leaves[i].node);
    return call_result(call, result);
}

/* A scalar, or an empty array, is its own prefix sum. */
static node_id prefix_sums(weft_pipeline *pipeline, node_id x, enum scalar_type type, uint32_t axes)
{
    struct shape shape = node_shape(pipeline, x);
    if (axes == 0 || shape_length(&shape) == 0)
        return node_convert(pipeline, x, type);
    return node_scan(pipeline, x, type, COMBINE_ADD, axes);
}

static node_id flattened(weft_pipeline *pipeline, node_id x)
{
    struct shape shape = node_shape(pipeline, x);
    struct shape signal = signal_shape(shape_length(&shape));
    if (signal.sizes[0] == 0)
        return node_literal(pipeline, node_type(pipeline, x), &signal, (union scalar){});
    return node_reshape(pipeline, x, &signal);
}

static weft_value lower_cumsum(struct weft_call *call)
{
    enum { X, AXIS, TYPE };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *x = call_array(call, X, ACCEPTS_COMPLEX | ACCEPTS_COUNTED);
    struct shape shape = value_shape(pipeline, x);
    uint32_t axes =
        call_has(call, AXIS) ? axis_bit(one_axis(call, AXIS, &shape)) : all_axes(&shape);
    weft_type type = call_sum_type(call, TYPE, x->type);
    /* Sums that end up wrapped to a narrow type can be added in it. */
    bool narrow =
        !type_is_float(x->type) && !type_is_float(type) && scalar_size(type_scalar(type)) < 8;
    enum scalar_type work = narrow ? type_scalar(type) : accumulator_type(x->type);
    struct value *result = value_create(pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id leaf = narrow ? node_wrap(pipeline, x->leaves[i].node, work)
                              : node_computable(pipeline, x->leaves[i].node);
        node_id sums = sum_as(pipeline, prefix_sums(pipeline, leaf, work, axes), type);
        result->leaves[i].node = call_has(call, AXIS) ? sums : flattened(pipeline, sums);
        result->count = x->count;
    }
    return call_result(call, result);
}

/* The last of the running counts, stored by the scan's own pass. */
static node_id final_count(weft_pipeline *pipeline, node_id counts)
{
    struct shape shape = node_shape(pipeline, counts);
    int64_t length = shape_length(&shape);
    node_id at = node_position(pipeline, length <= INT32_MAX ? SCALAR_i32 : SCALAR_i64, &shape,
                               all_axes(&shape));
    node_id last = node_binary(pipeline, PRIMITIVE_equal, at, size_like(pipeline, at, length - 1));
    return node_scatter(pipeline, counts, literal_like(pipeline, counts, 0), last,
                        &(struct shape){});
}

/* How many elements each flag of the mask keeps together: a short last axis over which it is
 * spread, or else 1. */
static int64_t kept_together(const struct frame *frame, int argument)
{
    enum { MOST_TOGETHER = 8 };
    int last = (int)frame->shape.rank - 1;
    if (last < 1 || frame->shape.sizes[last] > MOST_TOGETHER)
        return 1;
    struct operand mask = call_mask(frame->call, argument, ACCEPTS_COUNTED);
    frame_fitting(frame->call, &frame->shape, frame->count, &mask);
    for (int own = 0; own < mask.shape.rank; own++)
        if (mask.shape.sizes[own] > 1 && mask.from[own] == last)
            return 1;
    return frame->shape.sizes[last];
}

/* For each element that is kept, how many are kept up to it. Whole pixels are counted where they
 * can be, since a scan along rows of a few channels would be slow. */
static node_id running_counts(weft_pipeline *pipeline, node_id flags, int64_t together)
{
    struct shape shape = node_shape(pipeline, flags);
    bool narrow = shape_length(&shape) <= INT32_MAX;
    uint32_t within = together > 1 ? axis_bit((int)shape.rank - 1) : 0;
    node_id counts = prefix_sums(pipeline, narrow ? node_wrap(pipeline, flags, SCALAR_i32) : flags,
                                 narrow ? SCALAR_i32 : SCALAR_i64, all_axes(&shape) & ~within);
    counts = node_wrap(pipeline, counts, SCALAR_i64);
    if (!within)
        return counts;
    counts = node_with_literal(pipeline, PRIMITIVE_multiply, counts, (double)together);
    counts = node_with_literal(pipeline, PRIMITIVE_subtract, counts, (double)together - 1);
    return node_binary(pipeline, PRIMITIVE_add, counts,
                       node_position(pipeline, SCALAR_i64, &shape, within));
}

static weft_value lower_select(struct weft_call *call)
{
    enum { X, MASK };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *x = call_array(call, X, ACCEPTS_ANY_TYPE | ACCEPTS_COUNTED);
    struct frame frame = {.call = call, .shape = value_shape(pipeline, x), .count = x->count};
    node_id flags = node_nonzero(pipeline, frame_selection(&frame, MASK));
    struct shape signal = signal_shape(shape_length(&frame.shape));
    struct value *result = value_of_zeros(pipeline, x, &signal);
    if (!result || signal.sizes[0] == 0) {
        if (result)
            result->count = node_literal(pipeline, SCALAR_i64, &(struct shape){}, (union scalar){});
        return call_result(call, result);
    }
    node_id counts = running_counts(pipeline, flags, kept_together(&frame, MASK));
    node_id positions = node_with_literal(pipeline, PRIMITIVE_subtract, counts, 1);
    for (int i = 0; i < result->leaf_count; i++)
        result->leaves[i].node =
            node_scatter(pipeline, x->leaves[i].node, positions, flags, &signal);
    result->count = final_count(pipeline, counts);
    return call_result(call, result);
}

static const char *const side_choices[] = {"left", "right", nullptr};

static const weft_operation adjacent_difference_operation = {
    "adjacent_difference",
    "parallel",
    "Each element less its neighbour. The one without a neighbour is kept.",
    {{"x", WEFT_TAKES_VALUE},
     {"side", WEFT_TAKES_CHOICE, "left", side_choices},
     {"axis", WEFT_TAKES_INTEGERS, "the width, or else the last"},
     {"difference", WEFT_TAKES_OPERATOR, "subtract"}},
    lower_adjacent_difference};
static const weft_operation cumsum_operation = {"cumsum",
                                                "parallel",
                                                "Inclusive prefix sums. Integers widen to 64 bits.",
                                                {{"x", WEFT_TAKES_VALUE},
                                                 {"axis", WEFT_TAKES_INTEGERS, "all, flattened"},
                                                 {"type", WEFT_TAKES_TYPE, "as for sum"}},
                                                lower_cumsum};
static const weft_operation select_operation = {
    "select",
    "parallel",
    "The elements whose mask is not 0. Their count stays on the device.",
    {{"x", WEFT_TAKES_VALUE}, {"mask", WEFT_TAKES_VALUE}},
    lower_select};

const weft_operation *const parallel_family[] = {&adjacent_difference_operation, &cumsum_operation,
                                                 &select_operation, nullptr};

weft_value weft_adjacent_difference(weft_value x, const weft_adjacent_options *options)
{
    weft_adjacent_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {
        pass_value(x),
        pass_option(chosen.side),
        pass_axes(&chosen.axis),
        {.given = chosen.difference.build != nullptr, .user_operator = chosen.difference}};
    return apply_operation(&adjacent_difference_operation, arguments);
}

weft_value weft_cumsum(weft_value x, const weft_scan_options *options)
{
    weft_scan_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_axes(&chosen.axis), pass_option(chosen.type)};
    return apply_operation(&cumsum_operation, arguments);
}

weft_value weft_select(weft_value x, weft_value mask)
{
    return apply_operation(&select_operation, (weft_argument[]){pass_value(x), pass_value(mask)});
}
