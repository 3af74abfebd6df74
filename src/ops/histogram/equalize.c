/* Histogram equalisation. */
#include "ops/histogram/binning.h"
#include "ops/operand.h"
#include "ops/reindex.h"
#include "weft/histogram.h"

enum { X, MASK, KEEP_ALPHA };

/* For each level, how many elements are not above it. */
static node_id cumulative_counts(struct binning *binning, node_id level, uint32_t last)
{
    weft_pipeline *pipeline = binning->pipeline;
    if (!binning->folds)
        return node_scan(pipeline, binned_count(binning), SCALAR_i64, COMBINE_ADD, last);
    binning->firsts = literal_like(pipeline, level, 0);
    binning->ends = node_with_literal(pipeline, PRIMITIVE_add, level, 1);
    return binned_count(binning);
}

/* The least level that occurs becomes 0, and the others follow the counts up to the type's
 * greatest. With fewer than two, nothing changes. */
static node_id equalizing_table(struct binning *binning)
{
    weft_pipeline *pipeline = binning->pipeline;
    enum scalar_type type = node_type(pipeline, binning->indices);
    struct shape shape = binned_shape(binning, binning->indices, binning->bins);
    int last = (int)shape.rank - 1;
    node_id level = node_coordinate(pipeline, &shape, last);
    node_id counts = cumulative_counts(binning, level, axis_bit(last));
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    /* Less 1, a count of 0 wraps to the largest. */
    node_id lessened =
        node_with_literal(pipeline, PRIMITIVE_subtract, node_wrap(pipeline, counts, SCALAR_u64), 1);
    node_id least = along_bins(
        pipeline, node_reduce(pipeline, lessened, NO_NODE, SCALAR_u64, COMBINE_MIN, axis_bit(last)),
        &shape);
    node_id all =
        along_bins(pipeline, node_taken(pipeline, lessened, last, binning->bins - 1), &shape);
    enum scalar_type work = type == SCALAR_u8 ? SCALAR_f32 : SCALAR_f64;
    node_id rest =
        node_convert(pipeline, node_binary(pipeline, PRIMITIVE_subtract, all, least), work);
    node_id above =
        node_wrap(pipeline, node_binary(pipeline, PRIMITIVE_subtract, lessened, least), SCALAR_i64);
    node_id scale = node_binary(pipeline, PRIMITIVE_divide,
                                literal_like(pipeline, rest, (double)binning->bins - 1), rest);
    node_id spread =
        node_binary(pipeline, PRIMITIVE_multiply, node_convert(pipeline, above, work), scale);
    node_id varies = node_nonzero(pipeline, rest);
    spread = node_convert(pipeline, spread, type);
    return node_select(pipeline, varies, spread, node_wrap(pipeline, level, type));
}

static weft_value lower_equalize(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct operand x = call_operand(call, X, ACCEPTS_REAL);
    struct frame frame = frame_around(call, &x, 1, KEEP_ALPHA);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    enum scalar_type type = type_scalar(x.array->type);
    if (x.array->type == WEFT_BOOL || scalar_is_float(type) || scalar_size(type) > 2)
        return call_refuse(call, X, "expected integers of 8 or 16 bits, got %s",
                           weft_type_name(x.array->type));
    struct binning binning = {pipeline, axes_within_channel(&frame.shape),
                              frame_selection(&frame, MASK), .bins = 1 << 8 * scalar_size(type),
                              .folds = scalar_size(type) == 1};
    binning.indices = counter_of(pipeline, x.array->leaves[0].node);
    if (shape_length(&frame.shape) == 0)
        return call_result(call, value_of_zeros(pipeline, x.array, &frame.shape));
    node_id table = value_of_counter(pipeline, equalizing_table(&binning), type);
    node_id result = binned_entry(&binning, table);
    return frame_result(&frame, value_of_node(pipeline, x.array->type, result, NO_NODE));
}

const weft_operation equalize_operation = {"equalize",
                                           "histogram",
                                           "Flattens the histogram of each channel of each image.",
                                           {{"x", WEFT_TAKES_VALUE},
                                            {"mask", WEFT_TAKES_VALUE, "none"},
                                            {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
                                           lower_equalize};

weft_value weft_equalize(weft_value x, const weft_equalize_options *options)
{
    weft_equalize_options chosen = OPTIONS_OR_DEFAULTS(options);
    return apply_operation(
        &equalize_operation,
        (weft_argument[]){pass_value(x), pass_value(chosen.mask), pass_option(chosen.keep_alpha)});
}
