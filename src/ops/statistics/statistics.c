#include "weft/statistics.h"

#include "ops/statistics/lowerings.h"

const char *const per_choices[] = {"array", "channel", "image", nullptr};
static const char *const crossing_choices[] = {"opposite", "negative", "halves", nullptr};

// clang-format off
#define NORM_OPTIONS {"norm", WEFT_TAKES_CHOICE, "l2", norm_choices}, REDUCTION_OPTIONS
#define OF_ONE_ARRAY {{"x", WEFT_TAKES_VALUE}, REDUCTION_OPTIONS}
#define OF_SPREAD {{"x", WEFT_TAKES_VALUE}, REDUCTION_OPTIONS, {"ddof", WEFT_TAKES_INTEGER, "0"}}
#define OF_TWO_ARRAYS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, REDUCTION_OPTIONS}
#define OF_TWO_WITH_NORM {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, NORM_OPTIONS}
// clang-format on

static const weft_operation sum_operation = {
    "sum", "statistics", "The sum. Integers widen to 64 bits.", OF_ONE_ARRAY, lower_sum};
static const weft_operation prod_operation = {"prod", "statistics",
                                              "The product. Integers widen to 64 bits, and wrap.",
                                              OF_ONE_ARRAY, lower_prod};
static const weft_operation sum_log_operation = {
    "sum_log", "statistics", "The sum of the natural logarithms.", OF_ONE_ARRAY, lower_sum_log};
static const weft_operation dot_operation = {
    "dot", "statistics", "The sum of the products of a and b, neither conjugated.", OF_TWO_ARRAYS,
    lower_dot};
static const weft_operation mean_operation = {"mean", "statistics", "The mean, as f64.",
                                              OF_ONE_ARRAY, lower_mean};
static const weft_operation var_operation = {
    "var", "statistics", "The variance, as f64. It divides by the count less ddof.", OF_SPREAD,
    lower_var};
static const weft_operation std_operation = {
    "std", "statistics", "The standard deviation, as f64. It divides by the count less ddof.",
    OF_SPREAD, lower_std};
static const weft_operation mean_std_operation = {
    "mean_std", "statistics", "The mean and the standard deviation, as the parts mean and std.",
    OF_SPREAD, lower_mean_std};
static const weft_operation count_nonzero_operation = {"count_nonzero", "statistics",
                                                       "How many elements are not 0.", OF_ONE_ARRAY,
                                                       lower_count_nonzero};
static const weft_operation count_in_range_operation = {
    "count_in_range",
    "statistics",
    "How many elements lie from low to high, both included.",
    {{"x", WEFT_TAKES_VALUE},
     {"low", WEFT_TAKES_VALUE},
     {"high", WEFT_TAKES_VALUE},
     REDUCTION_OPTIONS},
    lower_count_in_range};
static const weft_operation count_zero_crossings_operation = {
    "count_zero_crossings",
    "statistics",
    "How often the sign changes between neighbours.",
    {{"x", WEFT_TAKES_VALUE},
     {"kind", WEFT_TAKES_CHOICE, "opposite", crossing_choices},
     REDUCTION_OPTIONS},
    lower_count_zero_crossings};
static const weft_operation any_operation = {"any", "statistics", "Whether any element is not 0.",
                                             OF_ONE_ARRAY, lower_any};
static const weft_operation all_operation = {"all", "statistics", "Whether no element is 0.",
                                             OF_ONE_ARRAY, lower_all};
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
static const weft_operation minmax_with_index_operation = {
    "minmax_with_index", "statistics",
    "Both extremes, as the parts min, min_index, max and max_index.", OF_ONE_ARRAY,
    lower_minmax_with_index};
static const weft_operation min_abs_operation = {"min_abs", "statistics", "The smallest magnitude.",
                                                 OF_ONE_ARRAY, lower_min_abs};
static const weft_operation max_abs_operation = {"max_abs", "statistics", "The largest magnitude.",
                                                 OF_ONE_ARRAY, lower_max_abs};
static const weft_operation min_abs_with_index_operation = {
    "min_abs_with_index", "statistics",
    "The first smallest magnitude, as the parts value and index.", OF_ONE_ARRAY,
    lower_min_abs_with_index};
static const weft_operation max_abs_with_index_operation = {
    "max_abs_with_index", "statistics",
    "The first largest magnitude, as the parts value and index.", OF_ONE_ARRAY,
    lower_max_abs_with_index};
static const weft_operation norm_operation = {"norm",
                                              "statistics",
                                              "The L1, L2 or L-infinity norm, as f64.",
                                              {{"x", WEFT_TAKES_VALUE}, NORM_OPTIONS},
                                              lower_norm};
static const weft_operation norm_difference_operation = {
    "norm_difference", "statistics", "The norm of a - b.", OF_TWO_WITH_NORM, lower_norm_difference};
static const weft_operation norm_relative_operation = {"norm_relative", "statistics",
                                                       "The norm of a - b over the norm of b.",
                                                       OF_TWO_WITH_NORM, lower_norm_relative};
static const weft_operation max_error_operation = {
    "max_error", "statistics", "The largest |a - b|.", OF_TWO_ARRAYS, lower_max_error};
static const weft_operation mean_error_operation = {
    "mean_error", "statistics", "The mean of |a - b|.", OF_TWO_ARRAYS, lower_mean_error};
static const weft_operation max_relative_error_operation = {
    "max_relative_error", "statistics", "The largest |a - b| / max(|a|, |b|).", OF_TWO_ARRAYS,
    lower_max_relative_error};
static const weft_operation mean_relative_error_operation = {
    "mean_relative_error", "statistics", "The mean of |a - b| / max(|a|, |b|).", OF_TWO_ARRAYS,
    lower_mean_relative_error};
static const weft_operation mse_operation = {
    "mse", "statistics", "The mean of the squares of |a - b|.", OF_TWO_ARRAYS, lower_mse};
static const weft_operation psnr_operation = {
    "psnr",
    "statistics",
    "The peak signal-to-noise ratio, in decibels.",
    {{"a", WEFT_TAKES_VALUE},
     {"b", WEFT_TAKES_VALUE},
     {"peak", WEFT_TAKES_VALUE, "the span of the type; 1 for floats"},
     REDUCTION_OPTIONS},
    lower_psnr};
static const weft_operation quality_index_operation = {
    "quality_index", "statistics",
    "Wang and Bovik's universal quality index, from -1 to 1, with no window.", OF_TWO_ARRAYS,
    lower_quality_index};

// clang-format off
const weft_operation *const statistics_family[] = {
    &sum_operation, &prod_operation, &sum_log_operation, &dot_operation, &mean_operation,
    &var_operation, &std_operation, &mean_std_operation, &count_nonzero_operation,
    &count_in_range_operation, &count_zero_crossings_operation, &any_operation, &all_operation,
    &min_operation, &max_operation, &minmax_operation, &argmin_operation, &argmax_operation,
    &min_with_index_operation, &max_with_index_operation, &minmax_with_index_operation,
    &min_abs_operation, &max_abs_operation, &min_abs_with_index_operation,
    &max_abs_with_index_operation, &norm_operation, &norm_difference_operation,
    &norm_relative_operation, &max_error_operation, &mean_error_operation,
    &max_relative_error_operation, &mean_relative_error_operation, &mse_operation, &psnr_operation,
    &quality_index_operation, nullptr};
// clang-format on

weft_value apply_reduction(const weft_operation *operation, int count, const weft_argument *own,
                           const weft_reduce_options *options)
{
    weft_reduce_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[WEFT_MAX_PARAMETERS];
    memcpy(arguments, own, (size_t)count * sizeof *own);
    arguments[count + OPTION_MASK] = pass_value(chosen.mask);
    arguments[count + OPTION_AXIS] = pass_axes(&chosen.axis);
    arguments[count + OPTION_PER] = pass_option(chosen.per);
    arguments[count + OPTION_CHANNEL] =
        chosen.one_channel ? pass_integer(chosen.channel) : pass_option(chosen.channel);
    arguments[count + OPTION_RESULT_TYPE] = pass_option(chosen.type);
    arguments[count + OPTION_DDOF] = pass_option(chosen.ddof);
    return apply_operation(operation, arguments);
}

static weft_value of_one(const weft_operation *operation, weft_value x,
                         const weft_reduce_options *options)
{
    return apply_reduction(operation, 1, (weft_argument[]){pass_value(x)}, options);
}

static weft_value of_two(const weft_operation *operation, weft_value a, weft_value b,
                         const weft_reduce_options *options)
{
    return apply_reduction(operation, 2, (weft_argument[]){pass_value(a), pass_value(b)}, options);
}

weft_value weft_sum(weft_value x, const weft_reduce_options *options)
{
    return of_one(&sum_operation, x, options);
}

weft_value weft_prod(weft_value x, const weft_reduce_options *options)
{
    return of_one(&prod_operation, x, options);
}

weft_value weft_sum_log(weft_value x, const weft_reduce_options *options)
{
    return of_one(&sum_log_operation, x, options);
}

weft_value weft_dot(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&dot_operation, a, b, options);
}

weft_value weft_mean(weft_value x, const weft_reduce_options *options)
{
    return of_one(&mean_operation, x, options);
}

weft_value weft_var(weft_value x, const weft_reduce_options *options)
{
    return of_one(&var_operation, x, options);
}

weft_value weft_std(weft_value x, const weft_reduce_options *options)
{
    return of_one(&std_operation, x, options);
}

weft_value weft_mean_std(weft_value x, const weft_reduce_options *options)
{
    return of_one(&mean_std_operation, x, options);
}

weft_value weft_count_nonzero(weft_value x, const weft_reduce_options *options)
{
    return of_one(&count_nonzero_operation, x, options);
}

weft_value weft_count_in_range(weft_value x, weft_value low, weft_value high,
                               const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(x), pass_value(low), pass_value(high)};
    return apply_reduction(&count_in_range_operation, COUNT_OF(own), own, options);
}

weft_value weft_count_zero_crossings(weft_value x, weft_crossing kind,
                                     const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(x), pass_integer(kind)};
    return apply_reduction(&count_zero_crossings_operation, COUNT_OF(own), own, options);
}

weft_value weft_any(weft_value x, const weft_reduce_options *options)
{
    return of_one(&any_operation, x, options);
}

weft_value weft_all(weft_value x, const weft_reduce_options *options)
{
    return of_one(&all_operation, x, options);
}

weft_value weft_min(weft_value x, const weft_reduce_options *options)
{
    return of_one(&min_operation, x, options);
}

weft_value weft_max(weft_value x, const weft_reduce_options *options)
{
    return of_one(&max_operation, x, options);
}

weft_value weft_minmax(weft_value x, const weft_reduce_options *options)
{
    return of_one(&minmax_operation, x, options);
}

weft_value weft_argmin(weft_value x, const weft_reduce_options *options)
{
    return of_one(&argmin_operation, x, options);
}

weft_value weft_argmax(weft_value x, const weft_reduce_options *options)
{
    return of_one(&argmax_operation, x, options);
}

weft_value weft_min_with_index(weft_value x, const weft_reduce_options *options)
{
    return of_one(&min_with_index_operation, x, options);
}

weft_value weft_max_with_index(weft_value x, const weft_reduce_options *options)
{
    return of_one(&max_with_index_operation, x, options);
}

weft_value weft_minmax_with_index(weft_value x, const weft_reduce_options *options)
{
    return of_one(&minmax_with_index_operation, x, options);
}

weft_value weft_min_abs(weft_value x, const weft_reduce_options *options)
{
    return of_one(&min_abs_operation, x, options);
}

weft_value weft_max_abs(weft_value x, const weft_reduce_options *options)
{
    return of_one(&max_abs_operation, x, options);
}

weft_value weft_min_abs_with_index(weft_value x, const weft_reduce_options *options)
{
    return of_one(&min_abs_with_index_operation, x, options);
}

weft_value weft_max_abs_with_index(weft_value x, const weft_reduce_options *options)
{
    return of_one(&max_abs_with_index_operation, x, options);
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

weft_value weft_max_error(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&max_error_operation, a, b, options);
}

weft_value weft_mean_error(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&mean_error_operation, a, b, options);
}

weft_value weft_max_relative_error(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&max_relative_error_operation, a, b, options);
}

weft_value weft_mean_relative_error(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&mean_relative_error_operation, a, b, options);
}

weft_value weft_mse(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&mse_operation, a, b, options);
}

weft_value weft_psnr(weft_value a, weft_value b, weft_value peak,
                     const weft_reduce_options *options)
{
    weft_argument own[] = {pass_value(a), pass_value(b), pass_value(peak)};
    return apply_reduction(&psnr_operation, COUNT_OF(own), own, options);
}

weft_value weft_quality_index(weft_value a, weft_value b, const weft_reduce_options *options)
{
    return of_two(&quality_index_operation, a, b, options);
}
