#ifndef WEFT_OPS_STATISTICS_LOWERINGS_H
#define WEFT_OPS_STATISTICS_LOWERINGS_H

#include "ops/statistics/reduction.h"

/* sums.c */
weft_value lower_sum(struct weft_call *call);
weft_value lower_dot(struct weft_call *call);

/* products.c */
weft_value lower_prod(struct weft_call *call);
weft_value lower_sum_log(struct weft_call *call);

/* moments.c */
weft_value lower_mean(struct weft_call *call);
weft_value lower_var(struct weft_call *call);
weft_value lower_std(struct weft_call *call);
weft_value lower_mean_std(struct weft_call *call);
weft_value lower_quality_index(struct weft_call *call);

/* counts.c */
weft_value lower_count_nonzero(struct weft_call *call);
weft_value lower_any(struct weft_call *call);
weft_value lower_all(struct weft_call *call);
weft_value lower_count_in_range(struct weft_call *call);
weft_value lower_count_zero_crossings(struct weft_call *call);

/* extremes.c */
weft_value lower_minmax(struct weft_call *call);
weft_value lower_minmax_with_index(struct weft_call *call);
weft_value lower_min(struct weft_call *call);
weft_value lower_max(struct weft_call *call);
weft_value lower_argmin(struct weft_call *call);
weft_value lower_argmax(struct weft_call *call);
weft_value lower_min_with_index(struct weft_call *call);
weft_value lower_max_with_index(struct weft_call *call);
weft_value lower_min_abs(struct weft_call *call);
weft_value lower_max_abs(struct weft_call *call);
weft_value lower_min_abs_with_index(struct weft_call *call);
weft_value lower_max_abs_with_index(struct weft_call *call);

/* norms.c */
weft_value lower_norm(struct weft_call *call);
weft_value lower_norm_difference(struct weft_call *call);
weft_value lower_norm_relative(struct weft_call *call);
weft_value lower_max_error(struct weft_call *call);
weft_value lower_mean_error(struct weft_call *call);
weft_value lower_mse(struct weft_call *call);
weft_value lower_psnr(struct weft_call *call);
weft_value lower_max_relative_error(struct weft_call *call);
weft_value lower_mean_relative_error(struct weft_call *call);

#endif
