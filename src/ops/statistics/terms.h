/* What statistics compute of each element before they join them. */
#ifndef WEFT_OPS_STATISTICS_TERMS_H
#define WEFT_OPS_STATISTICS_TERMS_H

#include "ops/statistics/reduction.h"

/* Whether both are integers, and an integer type holds their product. */
bool has_exact_product(const weft_pipeline *pipeline, node_id a, node_id b);
/* In that type, or else in f64. */
node_id wide_product(weft_pipeline *pipeline, node_id a, node_id b);

/* The absolute values of a number's parts, with 0 where the mask is. Integers stay exact. */
struct sizes {
    node_id real;
    node_id imag;       /* NO_NODE for a real number */
    bool square_safely; /* their squares neither overflow nor underflow in f64 */
};

struct sizes operand_sizes(const struct reduction *reduction, int operand);
/* Of the first operand less the second. */
struct sizes difference_sizes(const struct reduction *reduction);

/* An f64 for a complex number. */
node_id magnitude_of(weft_pipeline *pipeline, struct sizes sizes);
node_id squared_magnitude_of(weft_pipeline *pipeline, struct sizes sizes);

/* Whether the squared magnitude can stand for the magnitude, which would cost a root. */
static inline bool is_cheaper_squared(struct sizes sizes)
{
    return sizes.imag != NO_NODE && sizes.square_safely;
}

/* As an f64. */
node_id root_of(weft_pipeline *pipeline, node_id x);

#endif
