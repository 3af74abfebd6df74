/* What lies beyond an image's edge. */
#ifndef WEFT_OPS_BORDER_H
#define WEFT_OPS_BORDER_H

#include "ops/call.h"

// clang-format off
#define BORDER_PARAMETERS \
    {"border", WEFT_TAKES_CHOICE, "replicate, or constant with a value", border_choices}, \
    {"value", WEFT_TAKES_VALUE, "0"}
// clang-format on

/* Reads BORDER_PARAMETERS, which begin at that argument. */
weft_border call_border(struct weft_call *call, int argument);

/* The rule for coordinates; what a constant border reads is discarded. */
enum border coordinate_border(weft_border border);

struct margins {
    int64_t top, bottom, left, right;
};

/* `x`, which is argument 0, with margins filled as the BORDER_PARAMETERS at `argument` say. NULL
 * once the pipeline has failed. */
const struct value *value_padded(struct weft_call *call, const struct value *x, struct plane plane,
                                 struct margins margins, int argument);

#endif
