/* Which elements a statistic covers, and the few reductions that all statistics are made of. */
#ifndef WEFT_OPS_STATISTICS_REDUCTION_H
#define WEFT_OPS_STATISTICS_REDUCTION_H

#include "ops/operand.h"

/* These follow an operation's own arguments, in this order. */
enum { OPTION_MASK, OPTION_AXIS, OPTION_PER, OPTION_CHANNEL, OPTION_RESULT_TYPE, OPTION_COUNT };

struct reduction {
    weft_pipeline *pipeline;
    struct operand operands[2];
    struct frame frame;
    int first_option;
    int64_t channel;    /* the chosen one, or -1 */
    struct shape shape; /* of the elements; a chosen channel keeps its axis */
    uint32_t axes;
    int64_t length; /* of a group, masked or not */
    node_id mask;   /* NO_NODE where all elements count */
};

/* Over the first one or two arguments. False if the arguments were refused. */
bool reduction_begin(struct reduction *reduction, struct weft_call *call, int operand_count,
                     int first_option, unsigned accepts);

/* A leaf of an operand, with f16 and bf16 as f32. */
node_id reduction_elements(const struct reduction *reduction, int operand, int leaf);

/* `fill` where the mask is 0. */
node_id reduction_masked(const struct reduction *reduction, node_id x, double fill);

/* NODE_REDUCE, or what stands for it where there are no axes or no elements. These three do not
 * apply the mask. */
node_id reduced(const struct reduction *reduction, node_id x, enum scalar_type type,
                enum combine combine);
node_id reduced_to_position(const struct reduction *reduction, node_id x, node_id positions,
                            enum combine combine);
/* The sum as an f64. Integers are added exactly where they cannot overflow. */
node_id reduced_to_total(const struct reduction *reduction, node_id x);

/* How many elements of each group the mask selects, as an i64. */
node_id reduction_count(const struct reduction *reduction);

/* Gives each element its group's result. */
node_id reduction_spread(const struct reduction *reduction, node_id result);

/* The result as an array of the type that was asked for, or else `fallback`. */
struct value *reduction_value(const struct reduction *reduction, node_id result,
                              weft_type fallback);

#endif
