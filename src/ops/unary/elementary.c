/* The functions that are computed in floats whatever their operands. */
#include "ops/unary/function.h"

static node_id rsqrt_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id root = node_unary(pipeline, PRIMITIVE_square_root, function_node(task, 0, 0));
    return task_formatted(
        task, node_binary(pipeline, PRIMITIVE_divide, literal_like(pipeline, root, 1), root));
}

/* Between unsigned integers the one special case is 0, and any negative result will do for that. */
static node_id log_rule(const struct task *task, const struct function *function)
{
    if (scalar_is_signed(operand_type(&task->operands[0], SCALAR_f32)) ||
        scalar_is_signed(type_scalar(task->type)) || task->format.wrap)
        return by_primitive(task, function);
    return task_formatted(
        task, node_unary(task_pipeline(task), PRIMITIVE_log_of_count, function_node(task, 0, 0)));
}

static node_id squared(weft_pipeline *pipeline, node_id x)
{
    return node_binary(pipeline, PRIMITIVE_multiply, x, x);
}

static node_id cauchy_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = function_node(task, 0, 0);
    node_id ratio = node_binary(pipeline, PRIMITIVE_divide, x, function_node(task, 1, 0));
    node_id twice = node_unary(pipeline, PRIMITIVE_log1p, squared(pipeline, ratio));
    return task_formatted(task, node_with_literal(pipeline, PRIMITIVE_multiply, twice, 0.5));
}

/* a / (c^2 + x^2) */
static node_id over_squares(weft_pipeline *pipeline, node_id a, node_id x, node_id c)
{
    return node_binary(pipeline, PRIMITIVE_divide, a,
                       node_map(pipeline, PRIMITIVE_multiply_add, x, x, squared(pipeline, c)));
}

static node_id cauchy_derivative_rule(const struct task *task, const struct function *)
{
    node_id x = function_node(task, 0, 0);
    return task_formatted(task, over_squares(task_pipeline(task), x, x, function_node(task, 1, 0)));
}

/* The difference of squares goes as two factors, which cannot cancel. */
static node_id cauchy_second_derivative_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = function_node(task, 0, 0);
    node_id c = function_node(task, 1, 0);
    node_id first = over_squares(pipeline, node_binary(pipeline, PRIMITIVE_subtract, c, x), x, c);
    node_id second = over_squares(pipeline, node_binary(pipeline, PRIMITIVE_add, c, x), x, c);
    return task_formatted(task, node_binary(pipeline, PRIMITIVE_multiply, first, second));
}

#define PRIMITIVE_OF_ONE(name, summary)                                                            \
    FUNCTION_OF_ONE(name, summary, by_primitive, PRIMITIVE_##name)

FUNCTION_OF_ONE(rsqrt, "1 / sqrt(x).", rsqrt_rule)
PRIMITIVE_OF_ONE(cbrt, "The cube root, with the sign of x.")
PRIMITIVE_OF_ONE(exp, "e to the power of x.")
PRIMITIVE_OF_ONE(expm1, "exp(x) - 1, accurate near 0.")
FUNCTION_OF_ONE(log, "The natural logarithm.", log_rule, PRIMITIVE_log)
PRIMITIVE_OF_ONE(log1p, "log(1 + x), accurate near 0.")
PRIMITIVE_OF_ONE(log10, "The logarithm to base 10.")
PRIMITIVE_OF_ONE(erf, "The error function.")
PRIMITIVE_OF_ONE(sin, "The sine of an angle in radians.")
PRIMITIVE_OF_ONE(cos, "The cosine of an angle in radians.")
PRIMITIVE_OF_ONE(tan, "The tangent of an angle in radians.")
PRIMITIVE_OF_ONE(arcsin, "The inverse sine, from -pi / 2 to pi / 2.")
PRIMITIVE_OF_ONE(arccos, "The inverse cosine, from 0 to pi.")
PRIMITIVE_OF_ONE(arctan, "The inverse tangent, from -pi / 2 to pi / 2.")
FUNCTION_OF_TWO(arctan2, y, x, nullptr, "The angle of the point (x, y), from -pi to pi.",
                by_primitive, PRIMITIVE_arctan2)
PRIMITIVE_OF_ONE(sinh, "The hyperbolic sine.")
PRIMITIVE_OF_ONE(cosh, "The hyperbolic cosine.")
PRIMITIVE_OF_ONE(tanh, "The hyperbolic tangent.")
PRIMITIVE_OF_ONE(arcsinh, "The inverse hyperbolic sine.")
PRIMITIVE_OF_ONE(arccosh, "The inverse hyperbolic cosine.")
PRIMITIVE_OF_ONE(arctanh, "The inverse hyperbolic tangent.")
FUNCTION_OF_TWO(cauchy, x, c, nullptr, "Cauchy's robust loss, log(1 + x^2 / c^2) / 2.", cauchy_rule)
FUNCTION_OF_TWO(cauchy_derivative, x, c, nullptr, "x / (c^2 + x^2).", cauchy_derivative_rule)
FUNCTION_OF_TWO(cauchy_second_derivative, x, c, nullptr, "(c^2 - x^2) / (c^2 + x^2)^2.",
                cauchy_second_derivative_rule)

const weft_operation *const elementary_family[] = {&rsqrt_function.operation,
                                                   &cbrt_function.operation,
                                                   &exp_function.operation,
                                                   &expm1_function.operation,
                                                   &log_function.operation,
                                                   &log1p_function.operation,
                                                   &log10_function.operation,
                                                   &erf_function.operation,
                                                   &sin_function.operation,
                                                   &cos_function.operation,
                                                   &tan_function.operation,
                                                   &arcsin_function.operation,
                                                   &arccos_function.operation,
                                                   &arctan_function.operation,
                                                   &arctan2_function.operation,
                                                   &sinh_function.operation,
                                                   &cosh_function.operation,
                                                   &tanh_function.operation,
                                                   &arcsinh_function.operation,
                                                   &arccosh_function.operation,
                                                   &arctanh_function.operation,
                                                   &cauchy_function.operation,
                                                   &cauchy_derivative_function.operation,
                                                   &cauchy_second_derivative_function.operation,
                                                   nullptr};
