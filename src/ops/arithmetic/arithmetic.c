#include "weft/arithmetic.h"

#include "ops/arithmetic/operations.h"
#include "ops/arithmetic/task.h"

/* An operation that treats each part of a complex number alike. */
typedef node_id part_rule(const struct task *task, enum exact_operation operation, int leaf);

static weft_value by_parts(const struct task *task, part_rule *rule, enum exact_operation operation)
{
    node_id real = rule(task, operation, 0);
    node_id imag = type_is_complex(task->type) ? rule(task, operation, 1) : NO_NODE;
    return task_result(task, (struct complex_nodes){real, imag});
}

static weft_value real_result(const struct task *task, node_id x)
{
    x = number_formatted(task->frame.call->pipeline, x, task->format);
    return task_result(task, (struct complex_nodes){x, NO_NODE});
}

/* A real factor or divisor scales both parts. */
static node_id binary_part(const struct task *task, enum exact_operation operation, int leaf)
{
    bool scales = operation == EXACT_MULTIPLY || operation == EXACT_DIVIDE;
    bool second_scales = scales && !operand_is_complex(&task->operands[1]);
    node_id a = task_node(task, 0, scales && !second_scales ? 0 : leaf);
    node_id b = task_node(task, 1, second_scales ? 0 : leaf);
    return number_result(task->frame.call->pipeline, operation, a, b, task->format);
}

static weft_value lower_binary(struct weft_call *call, enum exact_operation operation,
                               enum complex_rule rule)
{
    struct task task;
    if (!task_begin(&task, call, 2, rule))
        return call_result(call, nullptr);
    bool mixes = operation == EXACT_DIVIDE ||
                 (operation == EXACT_MULTIPLY && operand_is_complex(&task.operands[0]));
    if (!mixes || !operand_is_complex(&task.operands[1]))
        return by_parts(&task, binary_part, operation);
    struct complex_nodes a = task_complex(&task, 0);
    struct complex_nodes b = task_complex(&task, 1);
    return task_result(&task, (operation == EXACT_DIVIDE ? complex_quotient : complex_product)(
                                  call->pipeline, a, b, task.format));
}

static weft_value lower_add(struct weft_call *call)
{
    return lower_binary(call, EXACT_ADD, KEEPS_COMPLEX);
}

static weft_value lower_subtract(struct weft_call *call)
{
    return lower_binary(call, EXACT_SUBTRACT, KEEPS_COMPLEX);
}

static weft_value lower_multiply(struct weft_call *call)
{
    return lower_binary(call, EXACT_MULTIPLY, KEEPS_COMPLEX);
}

static weft_value lower_divide(struct weft_call *call)
{
    return lower_binary(call, EXACT_DIVIDE, KEEPS_COMPLEX);
}

static weft_value lower_minimum(struct weft_call *call)
{
    return lower_binary(call, EXACT_MINIMUM, REFUSES_COMPLEX);
}

static weft_value lower_maximum(struct weft_call *call)
{
    return lower_binary(call, EXACT_MAXIMUM, REFUSES_COMPLEX);
}

/* The first operand less the second, neither scaled nor narrowed. */
static node_id full_difference(const struct task *task, int leaf)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    node_id a = task_node(task, 0, leaf);
    node_id b = task_node(task, 1, leaf);
    if (task->real == NO_SCALAR)
        return integer_widened(pipeline, EXACT_SUBTRACT, a, b);
    return node_binary(pipeline, PRIMITIVE_subtract, a, b);
}

static weft_value lower_absdiff(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 2, GIVES_MAGNITUDE))
        return call_result(call, nullptr);
    if (!operand_is_complex(&task.operands[0]) && !operand_is_complex(&task.operands[1]))
        return by_parts(&task, binary_part, EXACT_ABSDIFF);
    node_id real = full_difference(&task, 0);
    struct complex_nodes difference = {real, full_difference(&task, 1)};
    return real_result(&task, complex_magnitude(call->pipeline, difference));
}

/* |x| is the distance from 0, and -x the difference; but 0 - 0 lacks the sign of -0. */
static node_id unary_part(const struct task *task, enum exact_operation operation, int leaf)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    node_id x = task_node(task, 0, leaf);
    if (operation == EXACT_ROOT)
        return number_result(pipeline, operation, x, x, task->format);
    if (operation == EXACT_ABSDIFF && task->real != NO_SCALAR)
        return number_formatted(pipeline, node_unary(pipeline, PRIMITIVE_absolute, x),
                                task->format);
    return number_result(pipeline, operation, literal_like(pipeline, x, -0.0), x, task->format);
}

static weft_value lower_abs(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 1, GIVES_MAGNITUDE))
        return call_result(call, nullptr);
    if (operand_is_complex(&task.operands[0]))
        return real_result(&task, complex_magnitude(call->pipeline, task_complex(&task, 0)));
    return by_parts(&task, unary_part, EXACT_ABSDIFF);
}

static weft_value lower_negative(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 1, KEEPS_COMPLEX))
        return call_result(call, nullptr);
    return by_parts(&task, unary_part, EXACT_SUBTRACT);
}

static weft_value lower_sqrt(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 1, KEEPS_COMPLEX))
        return call_result(call, nullptr);
    if (type_is_complex(task.type))
        return task_result(&task,
                           complex_root(call->pipeline, task_complex(&task, 0), task.format));
    return by_parts(&task, unary_part, EXACT_ROOT);
}

/* A difference of 64-bit integers needs 65 bits, so its magnitude and sign go apart. */
static node_id long_normalized(const struct task *task, int leaf, node_id divisor)
{
    weft_pipeline *pipeline = task->frame.call->pipeline;
    node_id a = task_node(task, 0, leaf);
    node_id b = task_node(task, 1, leaf);
    node_id distance = integer_widened(pipeline, EXACT_ABSDIFF, a, b);
    struct format format = task->format;
    node_id above = number_result(pipeline, EXACT_DIVIDE, distance, divisor, format);
    format.negated = true;
    node_id below = number_result(pipeline, EXACT_DIVIDE, distance, divisor, format);
    return node_select(pipeline, number_compared(pipeline, PRIMITIVE_less, a, b), below, above);
}

static node_id normalized_part(const struct task *task, enum exact_operation operation, int leaf)
{
    enum scalar_type lead = type_scalar(task->frame.lead->array->type);
    node_id divisor = task_node(task, 2, 0);
    if (task->real == NO_SCALAR && (scalar_size(operand_type(&task->operands[0], lead)) == 8 ||
                                    scalar_size(operand_type(&task->operands[1], lead)) == 8))
        return long_normalized(task, leaf, divisor);
    return number_result(task->frame.call->pipeline, operation, full_difference(task, leaf),
                         divisor, task->format);
}

static weft_value lower_normalize(struct weft_call *call)
{
    struct task task;
    if (!task_begin(&task, call, 3, KEEPS_COMPLEX))
        return call_result(call, nullptr);
    if (operand_is_complex(&task.operands[2]))
        return call_refuse(call, 2, "expected real numbers, got %s",
                           weft_type_name(task.operands[2].array->type));
    return by_parts(&task, normalized_part, EXACT_DIVIDE);
}

// clang-format off
#define BINARY_PARAMETERS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, ARITHMETIC_PARAMETERS}
#define UNARY_PARAMETERS {{"x", WEFT_TAKES_VALUE}, ARITHMETIC_PARAMETERS}
// clang-format on

static const weft_operation add_operation = {"add", "arithmetic", "a + b.", BINARY_PARAMETERS,
                                             lower_add};
static const weft_operation subtract_operation = {"subtract", "arithmetic", "a - b.",
                                                  BINARY_PARAMETERS, lower_subtract};
static const weft_operation multiply_operation = {"multiply", "arithmetic", "a * b.",
                                                  BINARY_PARAMETERS, lower_multiply};
static const weft_operation divide_operation = {
    "divide", "arithmetic", "a / b. For integers, x / 0 saturates and 0 / 0 is 0.",
    BINARY_PARAMETERS, lower_divide};
static const weft_operation absdiff_operation = {"absdiff", "arithmetic", "|a - b|.",
                                                 BINARY_PARAMETERS, lower_absdiff};
static const weft_operation minimum_operation = {"minimum", "arithmetic",
                                                 "The smaller of a and b; NaN if either is.",
                                                 BINARY_PARAMETERS, lower_minimum};
static const weft_operation maximum_operation = {"maximum", "arithmetic",
                                                 "The larger of a and b; NaN if either is.",
                                                 BINARY_PARAMETERS, lower_maximum};
static const weft_operation abs_operation = {
    "abs", "arithmetic", "|x|, or a complex number's magnitude.", UNARY_PARAMETERS, lower_abs};
static const weft_operation negative_operation = {"negative", "arithmetic", "-x.", UNARY_PARAMETERS,
                                                  lower_negative};
static const weft_operation sqrt_operation = {"sqrt", "arithmetic", "The square root.",
                                              UNARY_PARAMETERS, lower_sqrt};
static const weft_operation normalize_operation = {"normalize",
                                                   "arithmetic",
                                                   "(x - subtract) / divide.",
                                                   {{"x", WEFT_TAKES_VALUE},
                                                    {"subtract", WEFT_TAKES_VALUE},
                                                    {"divide", WEFT_TAKES_VALUE},
                                                    ARITHMETIC_PARAMETERS},
                                                   lower_normalize};

const weft_operation *const arithmetic_family[] = {&add_operation,
                                                   &subtract_operation,
                                                   &multiply_operation,
                                                   &divide_operation,
                                                   &absdiff_operation,
                                                   &minimum_operation,
                                                   &maximum_operation,
                                                   &abs_operation,
                                                   &negative_operation,
                                                   &sqrt_operation,
                                                   &normalize_operation,
                                                   &multiply_add_operation,
                                                   &multiply_scaled_operation,
                                                   &accumulate_square_operation,
                                                   &accumulate_product_operation,
                                                   &accumulate_weighted_operation,
                                                   &floor_divide_operation,
                                                   &remainder_operation,
                                                   nullptr};

weft_value weft_add(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&add_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_subtract(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&subtract_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_multiply(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&multiply_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_divide(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&divide_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_absdiff(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&absdiff_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_minimum(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&minimum_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_maximum(weft_value a, weft_value b, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&maximum_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_abs(weft_value x, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&abs_operation, 1, &x, options);
}

weft_value weft_negative(weft_value x, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&negative_operation, 1, &x, options);
}

weft_value weft_sqrt(weft_value x, const weft_arithmetic_options *options)
{
    return apply_arithmetic(&sqrt_operation, 1, &x, options);
}

weft_value weft_normalize(weft_value x, weft_value subtract, weft_value divide,
                          const weft_arithmetic_options *options)
{
    return apply_arithmetic(&normalize_operation, 3, (weft_value[]){x, subtract, divide}, options);
}
