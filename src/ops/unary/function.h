/* What the functions of one or two elements are written with. */
#ifndef WEFT_OPS_UNARY_FUNCTION_H
#define WEFT_OPS_UNARY_FUNCTION_H

#include "ops/arithmetic/task.h"
#include "weft/unary.h"

struct function;

/* Gives the result in the task's format. */
typedef node_id real_rule(const struct task *task, const struct function *function);
typedef struct complex_nodes parts_rule(const struct task *task);

struct function {
    weft_operation operation; /* first, so that the lowering finds the rest */
    int operand_count;
    real_rule *real;
    enum primitive primitive; /* for a rule that several functions share */
    enum complex_rule takes;
    parts_rule *parts; /* with KEEPS_COMPLEX */
    double fallback;   /* for a second operand that may be left out */
};

weft_value lower_function(struct weft_call *call);

/* Each defines name_function and the C function weft_name. The rest fills the struct from `real`.
 */
// clang-format off
#define FUNCTION_OF_ONE(name, summary, ...) \
    static const struct function name##_function = { \
        {#name, "unary", summary, {{"x", WEFT_TAKES_VALUE}, ARITHMETIC_PARAMETERS}, \
         lower_function}, 1, __VA_ARGS__}; \
    weft_value weft_##name(weft_value x, const weft_arithmetic_options *options) \
    { \
        return apply_arithmetic(&name##_function.operation, 1, &x, options); \
    }

#define FUNCTION_OF_TWO(name, first, second, second_default, summary, ...) \
    static const struct function name##_function = { \
        {#name, "unary", summary, \
         {{#first, WEFT_TAKES_VALUE}, {#second, WEFT_TAKES_VALUE, second_default}, \
          ARITHMETIC_PARAMETERS}, \
         lower_function}, 2, __VA_ARGS__}; \
    weft_value weft_##name(weft_value first, weft_value second, \
                           const weft_arithmetic_options *options) \
    { \
        return apply_arithmetic(&name##_function.operation, 2, (weft_value[]){first, second}, \
                                options); \
    }
// clang-format on

static inline weft_pipeline *task_pipeline(const struct task *task)
{
    return task->frame.call->pipeline;
}

static inline node_id task_formatted(const struct task *task, node_id x)
{
    return number_formatted(task_pipeline(task), x, task->format);
}

/* For a result that cannot be exact: f32 if that holds the values of its type and of every array
 * but the constants, and is enough to round an integer result; else f64. */
enum scalar_type function_float(const struct task *task);

/* A leaf of an operand, in that type. */
static inline node_id function_node(const struct task *task, int operand, int leaf)
{
    return frame_node(&task->frame, &task->operands[operand], leaf, function_float(task));
}

/* The rule that applies the function's primitive to such nodes. */
real_rule by_primitive;
real_rule power_rule;

#endif
