#include "weft/histogram.h"

#include "ops/histogram/binning.h"
#include "ops/statistics/reduction.h"
#include "ops/sum.h"

enum { X, BINS, LOW, HIGH, WHOLE_WIDTHS, EVEN_WEIGHTS };
enum { EDGES = 1, EDGES_WEIGHTS };

/* One block of a GPU folds all the bins. */
enum { MOST_FOLDED_BINS = 4096 };

struct counting {
    struct reduction reduction;
    struct binning binning;
    node_id x, weights; /* NO_NODE for no weights */
};

/* The options of reductions follow the weights. False if the arguments were refused. */
static bool counting_begin(struct counting *counting, struct weft_call *call, int weights_argument)
{
    struct reduction *reduction = &counting->reduction;
    if (!reduction_begin(reduction, call, 1, weights_argument + 1, ACCEPTS_REAL))
        return false;
    counting->binning =
        (struct binning){call->pipeline, reduction->axes, reduction->mask, .indices = NO_NODE};
    counting->x = reduction_elements(reduction, 0, 0);
    counting->weights = NO_NODE;
    if (call_has(call, weights_argument)) {
        reduction->operands[1] = call_operand(call, weights_argument, ACCEPTS_COUNTED);
        frame_fitting(call, &reduction->frame.shape, reduction->frame.count,
                      &reduction->operands[1]);
        counting->weights = reduction_elements(reduction, 1, 0);
    }
    return pipeline_ok(call->pipeline);
}

static bool may_fold(const struct counting *counting)
{
    weft_pipeline *pipeline = counting->binning.pipeline;
    return scalar_size(node_type(pipeline, counting->x)) == 1 &&
           !scalar_is_float(node_type(pipeline, counting->weights)) &&
           counting->binning.bins <= MOST_FOLDED_BINS &&
           reduction_result_shape(&counting->reduction).rank + 2 <= WEFT_MAX_RANK;
}

static weft_value counting_result(const struct counting *counting)
{
    weft_pipeline *pipeline = counting->binning.pipeline;
    if (counting->weights == NO_NODE)
        return reduction_result(&counting->reduction, binned_count(&counting->binning), WEFT_I64);
    const struct value *array = counting->reduction.operands[1].array;
    enum scalar_type own = node_type(pipeline, counting->weights);
    enum scalar_type type = accumulator_type(array                  ? array->type
                                             : scalar_is_float(own) ? WEFT_F64
                                                                    : WEFT_I64);
    node_id sums = binned_sum(&counting->binning, counting->weights);
    return reduction_result(&counting->reduction, node_wrap(pipeline, sums, type),
                            scalar_public_type(type));
}

static weft_value lower_histogram(struct weft_call *call)
{
    struct counting counting;
    int64_t bins = call_integer_within(call, BINS, 1, MAX_BINS);
    if (!counting_begin(&counting, call, EVEN_WEIGHTS))
        return call_result(call, nullptr);
    counting.binning.bins = bins;
    counting.binning.folds = may_fold(&counting);
    bin_evenly(call, LOW, &counting.binning, counting.x);
    return pipeline_ok(call->pipeline) ? counting_result(&counting) : call_result(call, nullptr);
}

static weft_value lower_histogram_with_edges(struct weft_call *call)
{
    struct counting counting;
    if (!counting_begin(&counting, call, EDGES_WEIGHTS))
        return call_result(call, nullptr);
    node_id edges = call_edges(call, EDGES, &counting.binning, counting.x);
    counting.binning.folds = may_fold(&counting);
    bin_by_edges(&counting.binning, counting.x, edges);
    return pipeline_ok(call->pipeline) ? counting_result(&counting) : call_result(call, nullptr);
}

static const weft_operation histogram_operation = {
    "histogram",
    "histogram",
    "Counts in equal bins, from low up to but not including high.",
    {{"x", WEFT_TAKES_VALUE},
     {"bins", WEFT_TAKES_INTEGER},
     {"low", WEFT_TAKES_VALUE, "the least of an 8- or 16-bit type"},
     {"high", WEFT_TAKES_VALUE, "its greatest plus 1"},
     {"whole_widths", WEFT_TAKES_FLAG, "false"},
     {"weights", WEFT_TAKES_VALUE, "none"},
     REDUCTION_OPTIONS},
    lower_histogram};

static const weft_operation histogram_with_edges_operation = {
    "histogram_with_edges",
    "histogram",
    "Counts from each edge up to but not including the next.",
    {{"x", WEFT_TAKES_VALUE},
     {"edges", WEFT_TAKES_VALUE},
     {"weights", WEFT_TAKES_VALUE, "none"},
     REDUCTION_OPTIONS},
    lower_histogram_with_edges};

const weft_operation *const histogram_family[] = {
    &histogram_operation, &histogram_with_edges_operation, &equalize_operation,
    &radial_profile_operation, nullptr};

static weft_value apply_counting(const weft_operation *operation, int count,
                                 const weft_argument *own, const weft_histogram_options *chosen)
{
    return apply_reduction(operation, count, own,
                           &(weft_reduce_options){chosen->mask, chosen->axis, chosen->per,
                                                  chosen->one_channel, chosen->channel,
                                                  chosen->type});
}

weft_value weft_histogram(weft_value x, int64_t bins, const weft_histogram_options *options)
{
    weft_histogram_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument own[] = {pass_value(x),
                           pass_integer(bins),
                           pass_value(chosen.low),
                           pass_value(chosen.high),
                           pass_option(chosen.whole_widths),
                           pass_value(chosen.weights)};
    return apply_counting(&histogram_operation, COUNT_OF(own), own, &chosen);
}

weft_value weft_histogram_with_edges(weft_value x, weft_value edges,
                                     const weft_histogram_options *options)
{
    weft_histogram_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument own[] = {pass_value(x), pass_value(edges), pass_value(chosen.weights)};
    return apply_counting(&histogram_with_edges_operation, COUNT_OF(own), own, &chosen);
}
