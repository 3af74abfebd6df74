/* The activation functions of neural networks. */
#include "ops/unary/function.h"

static node_id relu_rule(const struct task *task, const struct function *)
{
    return task_formatted(
        task, node_with_literal(task_pipeline(task), PRIMITIVE_maximum, task_node(task, 0, 0), 0));
}

static node_id times_second_operand(const struct task *task, node_id x)
{
    return node_binary(task_pipeline(task), PRIMITIVE_multiply, x, function_node(task, 1, 0));
}

/* `below` where x is negative. Elsewhere x, of which f64 may lack digits. */
static node_id bent_below_zero(const struct task *task, node_id x, node_id below)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id negative = node_with_literal(pipeline, PRIMITIVE_less, x, 0);
    enum scalar_type own = operand_type(&task->operands[0], SCALAR_f32);
    if (own != SCALAR_i64 && own != SCALAR_u64)
        return task_formatted(task, node_select(pipeline, negative, below, x));
    below = task_formatted(task, below);
    return node_select(pipeline, negative, below,
                       task_formatted(task, frame_node(&task->frame, &task->operands[0], 0, own)));
}

static node_id leaky_rule(const struct task *task, const struct function *)
{
    node_id x = function_node(task, 0, 0);
    return bent_below_zero(task, x, times_second_operand(task, x));
}

static node_id elu_rule(const struct task *task, const struct function *)
{
    node_id x = function_node(task, 0, 0);
    node_id curve = node_unary(task_pipeline(task), PRIMITIVE_expm1, x);
    return bent_below_zero(task, x, times_second_operand(task, curve));
}

/* exp(2 h) - 1 goes as two factors: with a small negative alpha, it overflows before the result. */
static node_id celu_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = function_node(task, 0, 0);
    node_id half = node_with_literal(pipeline, PRIMITIVE_multiply, x, 0.5);
    node_id h = node_binary(pipeline, PRIMITIVE_divide, half, function_node(task, 1, 0));
    node_id first = node_unary(pipeline, PRIMITIVE_expm1, h);
    node_id second = node_with_literal(pipeline, PRIMITIVE_add, first, 2);
    return bent_below_zero(
        task, x,
        node_binary(pipeline, PRIMITIVE_multiply, times_second_operand(task, first), second));
}

/* factor / (1 + exp(-x)), by way of exp(-|x|), which cannot overflow. */
static node_id times_sigmoid(const struct task *task, node_id factor, node_id x)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id falling = node_with_literal(pipeline, PRIMITIVE_multiply,
                                        node_unary(pipeline, PRIMITIVE_absolute, x), -1);
    node_id decay = node_unary(pipeline, PRIMITIVE_exp, falling);
    node_id negative = node_with_literal(pipeline, PRIMITIVE_less, x, 0);
    node_id above = node_select(pipeline, negative,
                                node_binary(pipeline, PRIMITIVE_multiply, decay, factor), factor);
    return task_formatted(task, node_binary(pipeline, PRIMITIVE_divide, above,
                                            node_with_literal(pipeline, PRIMITIVE_add, decay, 1)));
}

static node_id sigmoid_rule(const struct task *task, const struct function *)
{
    node_id x = function_node(task, 0, 0);
    return times_sigmoid(task, literal_like(task_pipeline(task), x, 1), x);
}

/* The limit keeps an infinity from meeting a sigmoid of 0. */
static node_id silu_rule(const struct task *task, const struct function *)
{
    node_id x = function_node(task, 0, 0);
    return times_sigmoid(task, node_with_literal(task_pipeline(task), PRIMITIVE_maximum, x, -1000),
                         x);
}

FUNCTION_OF_ONE(relu, "The larger of x and 0.", relu_rule)
FUNCTION_OF_TWO(leaky_relu, x, slope, "0.01", "x, or slope * x where x is negative.", leaky_rule,
                .fallback = 0.01)
FUNCTION_OF_TWO(prelu, x, slopes, nullptr, "leaky_relu with a slope for each channel.", leaky_rule)
FUNCTION_OF_TWO(elu, x, alpha, "1", "x, or alpha * (exp(x) - 1) where x is negative.", elu_rule,
                .fallback = 1)
FUNCTION_OF_TWO(celu, x, alpha, "1", "x, or alpha * (exp(x / alpha) - 1) where x is negative.",
                celu_rule, .fallback = 1)
FUNCTION_OF_ONE(gelu, "x * (1 + erf(x / sqrt(2))) / 2.", by_primitive, PRIMITIVE_gelu)
FUNCTION_OF_ONE(sigmoid, "1 / (1 + exp(-x)).", sigmoid_rule)
FUNCTION_OF_ONE(silu, "x * sigmoid(x).", silu_rule)

const weft_operation *const activation_family[] = {
    &relu_function.operation,    &leaky_relu_function.operation, &prelu_function.operation,
    &elu_function.operation,     &celu_function.operation,       &gelu_function.operation,
    &sigmoid_function.operation, &silu_function.operation,       nullptr};
