#ifndef WEFT_OPS_STATISTICS_LOWERINGS_H
#define WEFT_OPS_STATISTICS_LOWERINGS_H

#include "ops/statistics/reduction.h"

/* moments.c */
weft_value lower_sum(struct weft_call *call);
weft_value lower_mean(struct weft_call *call);
weft_value lower_std(struct weft_call *call);
weft_value lower_count_nonzero(struct weft_call *call);

/* extremes.c */
weft_value lower_min(struct weft_call *call);
weft_value lower_max(struct weft_call *call);
weft_value lower_minmax(struct weft_call *call);
weft_value lower_argmin(struct weft_call *call);
weft_value lower_argmax(struct weft_call *call);
weft_value lower_min_with_index(struct weft_call *call);
weft_value lower_max_with_index(struct weft_call *call);

/* norms.c */
weft_value lower_norm(struct weft_call *call);
weft_value lower_norm_difference(struct weft_call *call);
weft_value lower_norm_relative(struct weft_call *call);

#endif
