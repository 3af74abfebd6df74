/* The square around each pixel, or the run around each sample, with any border and of any size. */
#ifndef WEFT_OPS_FILTER_NEIGHBOURHOOD_H
#define WEFT_OPS_FILTER_NEIGHBOURHOOD_H

#include "ops/border.h"
#include "ops/number.h"

struct neighbourhood {
    weft_pipeline *pipeline;
    const struct value *source; /* with margins, where `padded` */
    struct shape shape;         /* of the image and of the results */
    struct plane plane;
    int size;
    enum border border;
    bool padded;
    bool swept;   /* it takes neighbourhood_swept, else neighbourhood_window */
    bool trivial; /* the image is empty or the size is 1 */
};

/* Over argument 0, with the BORDER_PARAMETERS at `border_argument`. False if they were refused. */
bool neighbourhood_begin(struct neighbourhood *near, struct weft_call *call,
                         const struct value *image, int size, int border_argument, bool swept);

/* A separable window, with the same weights down as along unless `down` names others. */
struct window separable_window(const struct neighbourhood *near, const double *along,
                               const double *down);

/* The range of a window's weighted sum over integers of that type. */
struct interval window_interval(const struct window *window, enum scalar_type type);

/* These take a leaf of `source`, or a map of one. */
node_id neighbourhood_window(const struct neighbourhood *near, node_id x, enum scalar_type type,
                             enum combine combine, struct window window);
/* COMBINE_ADD has a Gaussian's weights, or all 1 for a `sigma` of 0. */
node_id neighbourhood_swept(const struct neighbourhood *near, node_id x, enum scalar_type type,
                            enum combine combine, double sigma);

/* The integer type that holds `headroom` times any sum of the window, or else a float type. */
enum scalar_type window_sum_type(const struct window *window, enum scalar_type type, int headroom);

/* The sum with the window's integer weights (all 1, if swept) over a divisor that is odd or a power
 * of two. Converting it to the type of an integer `x` gives the exact value, rounded once. */
node_id neighbourhood_quotient(const struct neighbourhood *near, node_id x, struct window window,
                               int divisor);

#endif
