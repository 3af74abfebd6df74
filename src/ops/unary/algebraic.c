/* The functions whose integer results are exact, and those of complex numbers. */
#include "ops/unary/function.h"

static node_id sign_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = task_node(task, 0, 0);
    if (task->real != NO_SCALAR) {
        /* Takes the least subnormal beyond 1. */
        double large = task->real == SCALAR_f32 ? 0x1p100 : 0x1p600;
        x = node_with_literal(pipeline, PRIMITIVE_multiply, x, large);
        x = node_with_literal(pipeline, PRIMITIVE_multiply, x, large);
    }
    x = node_with_literal(pipeline, PRIMITIVE_maximum, x, -1);
    return task_formatted(task, node_with_literal(pipeline, PRIMITIVE_minimum, x, 1));
}

static node_id rounding_rule(const struct task *task, const struct function *function)
{
    node_id x = task_node(task, 0, 0);
    return task_formatted(task, task->real == NO_SCALAR
                                    ? x
                                    : node_unary(task_pipeline(task), function->primitive, x));
}

static node_id square_rule(const struct task *task, const struct function *)
{
    node_id x = task_node(task, 0, 0);
    return number_result(task_pipeline(task), EXACT_MULTIPLY, x, x, task->format);
}

static struct complex_nodes complex_square(const struct task *task)
{
    struct complex_nodes z = task_complex(task, 0);
    return complex_product(task_pipeline(task), z, z, task->format);
}

static node_id reciprocal_rule(const struct task *task, const struct function *)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = task_node(task, 0, 0);
    return number_result(pipeline, EXACT_DIVIDE, literal_like(pipeline, x, 1), x, task->format);
}

static struct complex_nodes complex_reciprocal(const struct task *task)
{
    weft_pipeline *pipeline = task_pipeline(task);
    struct complex_nodes z = task_complex(task, 0);
    node_id one = literal_like(pipeline, z.real, 1);
    return complex_quotient(pipeline, (struct complex_nodes){one, literal_like(pipeline, one, 0)},
                            z, task->format);
}

static node_id same_rule(const struct task *task, const struct function *)
{
    return task_formatted(task, task_node(task, 0, 0));
}

static struct complex_nodes complex_conjugate(const struct task *task)
{
    weft_pipeline *pipeline = task_pipeline(task);
    struct complex_nodes z = task_complex(task, 0);
    z.real = task_formatted(task, z.real);
    z.imag = number_result(pipeline, EXACT_SUBTRACT, literal_like(pipeline, z.imag, -0.0), z.imag,
                           task->format);
    return z;
}

/* The sum of two squares of i16 fits a u32, and of i32 a u64. */
static node_id part_squared(const struct task *task, int leaf)
{
    weft_pipeline *pipeline = task_pipeline(task);
    node_id x = task_node(task, 0, leaf);
    enum scalar_type type = node_type(pipeline, x);
    if (type == SCALAR_i16 || type == SCALAR_i32)
        x = node_wrap(pipeline, x, type == SCALAR_i16 ? SCALAR_u32 : SCALAR_u64);
    else if (type == SCALAR_i64)
        x = node_convert(pipeline, x, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_multiply, x, x);
}

static node_id squared_magnitude_rule(const struct task *task, const struct function *function)
{
    if (!operand_is_complex(&task->operands[0]))
        return square_rule(task, function);
    node_id real = part_squared(task, 0);
    return task_formatted(
        task, node_binary(task_pipeline(task), PRIMITIVE_add, real, part_squared(task, 1)));
}

static node_id phase_rule(const struct task *task, const struct function *)
{
    node_id real = function_node(task, 0, 0);
    return task_formatted(
        task, node_binary(task_pipeline(task), PRIMITIVE_arctan2, function_node(task, 0, 1), real));
}

/* The narrowest whose parts hold the values of `type`, but for those of u64. */
static weft_type complex_type_for(weft_type type)
{
    if (type_is_float(type))
        return type == WEFT_F64 ? WEFT_CF64 : WEFT_CF32;
    enum scalar_type part = common_integer_type(type_scalar(type), SCALAR_i16);
    return part == NO_SCALAR ? WEFT_CI64 : type_complex(scalar_public_type(part));
}

static weft_value lower_complex(struct weft_call *call)
{
    enum { REAL, IMAG, TYPE };
    for (int i = REAL; i <= IMAG; i++)
        call_operand(call, i, ACCEPTS_ANY_EXTENT);
    struct task task;
    if (!task_begin(&task, call, 2, KEEPS_COMPLEX))
        return call_result(call, nullptr);
    if (!call_has(call, TYPE))
        task.type = complex_type_for(task.type);
    if (!type_is_complex(task.type))
        return call_refuse(call, TYPE, "expected a complex type, got %s",
                           weft_type_name(task.type));
    task.format.type = type_real(task.type);
    node_id parts[2];
    for (int i = REAL; i <= IMAG; i++) {
        enum scalar_type own = frame_own_type(&task.frame, &task.operands[i]);
        parts[i] = task_formatted(&task, frame_node(&task.frame, &task.operands[i], 0,
                                                    type_is_float(task.type) ? task.real : own));
    }
    return task_result(&task, (struct complex_nodes){parts[REAL], parts[IMAG]});
}

FUNCTION_OF_ONE(sign, "-1, 0 or 1; NaN for NaN.", sign_rule)
FUNCTION_OF_ONE(round, "The nearest integer, with ties to even.", rounding_rule,
                PRIMITIVE_round_even)
FUNCTION_OF_ONE(floor, "The integer at or below x.", rounding_rule, PRIMITIVE_round_down)
FUNCTION_OF_ONE(ceil, "The integer at or above x.", rounding_rule, PRIMITIVE_round_up)
FUNCTION_OF_ONE(trunc, "x without its fraction.", rounding_rule, PRIMITIVE_round_to_zero)
FUNCTION_OF_ONE(square, "x * x.", square_rule, .takes = KEEPS_COMPLEX, complex_square)
FUNCTION_OF_ONE(reciprocal, "1 / x.", reciprocal_rule, .takes = KEEPS_COMPLEX, complex_reciprocal)
FUNCTION_OF_TWO(power, x, exponent, nullptr, "x to the power of the exponent.", power_rule,
                PRIMITIVE_power)
FUNCTION_OF_ONE(conjugate, "x with its imaginary part negated.", same_rule, .takes = KEEPS_COMPLEX,
                complex_conjugate)
FUNCTION_OF_ONE(squared_magnitude, "The sum of the squares of the two parts.",
                squared_magnitude_rule, .takes = GIVES_MAGNITUDE)
FUNCTION_OF_ONE(phase, "The angle of a complex number, from -pi to pi.", phase_rule,
                .takes = GIVES_MAGNITUDE)

static const weft_operation complex_operation = {
    "complex",
    "unary",
    "The complex numbers with these parts.",
    {{"real", WEFT_TAKES_VALUE},
     {"imag", WEFT_TAKES_VALUE},
     {"type", WEFT_TAKES_TYPE, "the narrowest that holds the first array's"},
     FORMAT_PARAMETERS,
     KEEP_ALPHA_PARAMETER},
    lower_complex};

weft_value weft_complex(weft_value real, weft_value imag, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&complex_operation, 2, (weft_value[]){real, imag}, options);
}

const weft_operation *const algebraic_family[] = {&sign_function.operation,
                                                  &round_function.operation,
                                                  &floor_function.operation,
                                                  &ceil_function.operation,
                                                  &trunc_function.operation,
                                                  &square_function.operation,
                                                  &reciprocal_function.operation,
                                                  &power_function.operation,
                                                  &conjugate_function.operation,
                                                  &squared_magnitude_function.operation,
                                                  &phase_function.operation,
                                                  &complex_operation,
                                                  nullptr};
