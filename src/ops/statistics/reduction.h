/* Which elements a statistic covers, and the few reductions that all statistics are made of. */
#ifndef WEFT_OPS_STATISTICS_REDUCTION_H
#define WEFT_OPS_STATISTICS_REDUCTION_H

#include "ops/operand.h"
#include "weft/statistics.h"

/* These follow an operation's own arguments, in this order. */
enum { OPTION_MASK, OPTION_AXIS, OPTION_PER, OPTION_CHANNEL, OPTION_RESULT_TYPE, OPTION_COUNT };
/* This follows them in the operations that have it. */
enum { OPTION_DDOF = OPTION_COUNT };

extern const char *const per_choices[];

// clang-format off
#define REDUCTION_OPTIONS \
    {"mask", WEFT_TAKES_VALUE, "none"}, \
    {"axis", WEFT_TAKES_INTEGERS, "all"}, \
    {"per", WEFT_TAKES_CHOICE, "array", per_choices}, \
    {"channel", WEFT_TAKES_INTEGER, "all"}, \
    {"type", WEFT_TAKES_TYPE, "the statistic's own"}
// clang-format on

/* For C functions: applies the operation to `count` arguments of its own, and then the options. */
weft_value apply_reduction(const weft_operation *operation, int count, const weft_argument *own,
                           const weft_reduce_options *options);

struct reduction {
    weft_pipeline *pipeline;
    struct operand operands[3];
    struct frame frame;
    int first_option;
    int64_t channel;    /* the chosen one, or -1 */
    struct shape shape; /* of the elements; a chosen channel keeps its axis */
    uint32_t axes;
    int64_t length; /* of a group, masked or not */
    node_id mask;   /* NO_NODE where all elements count */
};

/* Over the first one to three arguments. False if the arguments were refused. */
bool reduction_begin(struct reduction *reduction, struct weft_call *call, int operand_count,
                     int first_option, unsigned accepts);

/* A leaf of an operand, with f16 and bf16 as f32. */
node_id reduction_elements(const struct reduction *reduction, int operand, int leaf);

/* `fill` where the mask is 0. */
node_id reduction_masked(const struct reduction *reduction, node_id x, double fill);
/* A leaf of an operand, with 0 where the mask is. */
node_id reduction_selected(const struct reduction *reduction, int operand, int leaf);

struct shape reduction_result_shape(const struct reduction *reduction);

/* NODE_REDUCE, or what stands for it where there are no axes or no elements (0). These five do not
 * apply the mask. */
node_id reduced(const struct reduction *reduction, node_id x, enum scalar_type type,
                enum combine combine);
node_id reduced_to_position(const struct reduction *reduction, node_id x, node_id positions,
                            enum combine combine);
/* The sum in its accumulator's type, in which integers wrap. */
node_id reduced_to_sum(const struct reduction *reduction, node_id x);
/* The sum as an f64, which never wraps. */
node_id reduced_to_total(const struct reduction *reduction, node_id x);
node_id reduced_to_mean(const struct reduction *reduction, node_id x);

/* Joins the selected elements in their own type; gives `identity` where there are none. */
node_id reduction_joined(const struct reduction *reduction, node_id x, enum combine combine,
                         double identity);

/* How many elements of each group the mask selects, as an i64. */
node_id reduction_count(const struct reduction *reduction);
/* A total over that count, as an f64. */
node_id reduction_per_element(const struct reduction *reduction, node_id total);

/* Gives each element its group's result. */
node_id reduction_spread(const struct reduction *reduction, node_id result);

/* The result as an array of the type that was asked for, or else `fallback`. */
struct value *reduction_value(const struct reduction *reduction, node_id result,
                              weft_type fallback);
/* Publishes that array. */
weft_value reduction_result(const struct reduction *reduction, node_id result, weft_type fallback);
/* Publishes separate arrays. */
weft_value reduction_parts(const struct reduction *reduction, int count, const struct part *parts);

#endif
