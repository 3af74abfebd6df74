/* The elements of an array that share a scale: all, those at one place on an axis, or a block. */
#ifndef WEFT_OPS_CONVERSION_GROUPS_H
#define WEFT_OPS_CONVERSION_GROUPS_H

#include "ops/operand.h"

// clang-format off
#define GROUP_PARAMETERS {"axis", WEFT_TAKES_INTEGERS, "none"}, {"block", WEFT_TAKES_INTEGER, "none"}
// clang-format on

struct groups {
    struct weft_call *call;
    struct shape elements;
    struct shape shape; /* one for each group */
    int axis;           /* NO_AXIS where all the elements are one group */
    int64_t block;      /* 0 without blocks */
};

/* From GROUP_PARAMETERS, which begin at argument `first`. */
struct groups call_groups(struct weft_call *call, int first, const struct shape *elements);

/* An operand that has one number for all, or one for each group, in the shape of the elements. */
node_id groups_operand(const struct groups *groups, struct operand *operand, enum scalar_type type);

/* Gives each element its group's number. */
node_id groups_spread(const struct groups *groups, node_id numbers);

/* Each group's minimum or maximum, in a type that primitives take; 0 where there are no elements.
 */
node_id groups_extreme(const struct groups *groups, node_id x, enum combine combine);

#endif
