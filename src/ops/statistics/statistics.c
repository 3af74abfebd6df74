#include "weft/statistics.h"

#include "ops/statistics/lowerings.h"

static const char *const per_choices[] = {"array", "channel", "image", nullptr};

// clang-format off
#define REDUCTION_OPTIONS \
    {"mask", WEFT_TAKES_VALUE, "none"}, \
    {"axis", WEFT_TAKES_INTEGERS, "all"}, \
    {"per", WEFT_TAKES_CHOICE, "array", per_choices}, \
    {"channel", WEFT_TAKES_INTEGER, "all"}, \
    {"type", WEFT_TAKES_TYPE, "the statistic's own"}

#define NORM_OPTIONS {"norm", WEFT_TAKES_CHOICE, "l2", norm_choices}, REDUCTION_OPTIONS
#define OF_ONE_ARRAY {{"x", WEFT_TAKES_VALUE}, REDUCTION_OPTIONS}
#define OF_TWO_ARRAYS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, NORM_OPTIONS}
// clang-format on

static const weft_operation sum_operation = {
    "sum", "statistics", "The sum. Integers widen to 64 bits.", OF_ONE_ARRAY, lower_sum};
static const weft_operation mean_operation = {"mean", "statistics", "The mean, as f64.",
                                              OF_ONE_ARRAY, lower_mean};
static const weft_operation std_operation = {
    "std", "statistics", "The population's standard deviation, as f64.", OF_ONE_ARRAY, lower_std};
static const weft_operation count_nonzero_operation = {"count_nonzero", "statistics",
                                                       "How many elements are not 0.", OF_ONE_ARRAY,
                                                       lower_count_nonzero};
static const weft_operation min_operation = {
    "min", "statistics", "The smallest element; NaN if any is.", OF_ONE_ARRAY, lower_min};
static const weft_operation max_operation = {
    "max", "statistics", "The largest element; NaN if any is.", OF_ONE_ARRAY, lower_max};
static const weft_operation minmax_operation = {
    "minmax", "statistics", "Both extremes, as the parts min and max.", OF_ONE_ARRAY, lower_minmax};
static const weft_operation argmin_operation = {"argmin", "statistics",
                                                "The position of the first smallest element.",
                                                OF_ONE_ARRAY, lower_argmin};
static const weft_operation argmax_operation = {"argmax", "statistics",
                                                "The position of the first largest element.",
                                                OF_ONE_ARRAY, lower_argmax};
static const weft_operation min_with_index_operation = {
    "min_with_index", "statistics", "The first smallest element, as the parts value and index.",
    OF_ONE_ARRAY, lower_min_with_index};
static const weft_operation max_with_index_operation = {
    "max_with_index", "statistics", "The first largest element, as the parts value and index.",
    OF_ONE_ARRAY, lower_max_with_index};
static const weft_operation norm_operation = {"norm",
                                              "statistics",
                                              "The L1, L2 or L-infinity norm, as f64.",
                                              {{"x", WEFT_TAKES_VALUE}, NORM_OPTIONS},
                                              lower_norm};
static const weft_operation norm_difference_operation = {
    "norm_difference", "statistics", "The norm of a - b.", OF_TWO_ARRAYS, lower_norm_difference};
static const weft_operation norm_relative_operation = {"norm_relative", "statistics",
                                                       "The norm of a - b over the norm of b.",
                                                       OF_TWO_ARRAYS, lower_norm_relative};

const weft_operation *const statistics_family[] = {&sum_operation,
                                                   &mean_operation,
                                                   &std_operation,
                                                   &count_nonzero_operation,
                                                   &min_operation,
                                                   &max_operation,
                                                   &minmax_operation,
                                                   &argmin_operation,
                                                   &argmax_operation,
                                                   &min_with_index_operation,
                                                   &max_with_index_operation,
                                                   &norm_operation,
                                                   &norm_difference_operation,
                                                   &norm_relative_operation,
                                                   nullptr};

static weft_value apply_reduction(const weft_operation *operation, int count,
                                  const weft_argument *own, const weft_reduce_options *options)
{
    weft_reduce_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[3 + OPTION_COUNT];
    memcpy(arguments, own, (size_t)count * sizeof *own);
    arguments[count + OPTION_MASK] = pass_value(chosen.mask);
    arguments[count + OPTION_AXIS] = pass_axes(&chosen.axis);
    arguments[count + OPTION_PER] = pass_option(chosen.per);
    arguments[count + OPTION_CHANNEL] =
        chosen.one_channel ? pass_integer(chosen.channel) : pass_option(chosen.channel);
    arguments[count + OPTION_RESULT_TYPE] = pass_option(chosen.type);
    return apply_operation(operation, arguments);
}

weft_value weft_sum(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&sum_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_mean(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&mean_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_std(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&std_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_count_nonzero(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&count_nonzero_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_min(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&min_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_max(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&max_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_minmax(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&minmax_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_argmin(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&argmin_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_argmax(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&argmax_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_min_with_index(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&min_with_index_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_max_with_index(weft_value x, const weft_reduce_options *options)
{
    return apply_reduction(&max_with_index_operation, 1, (weft_argument[]){pass_value(x)}, options);
}

weft_value weft_norm(weft_value x, weft_norm_kind norm, const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(x), pass_integer(norm)};
    return apply_reduction(&norm_operation, COUNT_OF(own), own, options);
}

weft_value weft_norm_difference(weft_value a, weft_value b, weft_norm_kind norm,
                                const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(a), pass_value(b), pass_integer(norm)};
    return apply_reduction(&norm_difference_operation, COUNT_OF(own), own, options);
}

weft_value weft_norm_relative(weft_value a, weft_value b, weft_norm_kind norm,
                              const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(a), pass_value(b), pass_integer(norm)};
    return apply_reduction(&norm_relative_operation, COUNT_OF(own), own, options);
}
