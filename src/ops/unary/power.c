/* Powers. The float primitive is off by less than its last place, so it is exact wherever its type
 * holds the answer. Larger powers of integers take their digits from a product that wraps. */
#include "ops/arithmetic/integers.h"
#include "ops/unary/function.h"

/* Every power has left the range long before 2^20, and only the exponent's parity still counts. */
static node_id exponent_as(weft_pipeline *pipeline, node_id exponent, enum scalar_type real)
{
    if (scalar_size(node_type(pipeline, exponent)) > 2) {
        node_id held = node_with_literal(pipeline, PRIMITIVE_minimum, exponent, 0x1p20);
        held = node_with_literal(pipeline, PRIMITIVE_maximum, held, -0x1p20);
        exponent = node_binary(pipeline, PRIMITIVE_bit_or, held,
                               node_with_literal(pipeline, PRIMITIVE_bit_and, exponent, 1));
    }
    return node_convert(pipeline, exponent, real);
}

/* Takes the exact value in place of `rough`, the formatted `estimate`, where it can be had. */
static node_id with_all_digits(weft_pipeline *pipeline, node_id x, node_id exponent,
                               node_id estimate, node_id rough, struct format format)
{
    node_id size = split_sign(pipeline, x).magnitude;
    size = node_binary(pipeline, PRIMITIVE_power, size, node_wrap(pipeline, exponent, SCALAR_u64));
    node_id negative =
        node_wrap(pipeline, node_with_literal(pipeline, PRIMITIVE_less, estimate, 0), SCALAR_i8);
    node_id sign = node_with_literal(
        pipeline, PRIMITIVE_add, node_with_literal(pipeline, PRIMITIVE_multiply, negative, -2), 1);
    node_id exact = number_result(pipeline, EXACT_MULTIPLY, size, sign, format);
    if (!format.wrap) {
        node_id lost =
            node_binary(pipeline, PRIMITIVE_absdiff, node_convert(pipeline, size, SCALAR_f64),
                        node_unary(pipeline, PRIMITIVE_absolute, estimate));
        exact = node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, lost, 0x1p62),
                            exact, rough);
    }
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, exponent, 0), rough,
                       exact);
}

static node_id integer_power(const struct task *task)
{
    weft_pipeline *pipeline = task_pipeline(task);
    struct format format = task->format;
    if (format.wrap && format.scale > 0)
        call_refuse(task->frame.call, 2 + OPTION_SCALE,
                    "expected 0 or less for a power that wraps, got %d", format.scale);
    node_id x = task_node(task, 0, 0);
    node_id exponent = task_node(task, 1, 0);
    enum scalar_type real = format.scale || format.wrap ? SCALAR_f64 : function_float(task);
    node_id base = node_convert(pipeline, x, real);
    node_id estimate =
        node_binary(pipeline, PRIMITIVE_power, base, exponent_as(pipeline, exponent, real));
    node_id rough = task_formatted(task, estimate);
    if (format.wrap) {
        /* As in a division, 1 / 0 has no low bits to keep. */
        node_id saturated = number_as(pipeline, estimate, format.type);
        rough = node_select(pipeline, node_nonzero(pipeline, x), rough, saturated);
    }
    int bits = 8 * scalar_size(type_scalar(format.type));
    if (!format.wrap && bits < 64 && bits + format.scale <= 53)
        return rough;
    return with_all_digits(pipeline, x, exponent, estimate, rough, format);
}

node_id power_rule(const struct task *task, const struct function *function)
{
    return task->real == NO_SCALAR ? integer_power(task) : by_primitive(task, function);
}
