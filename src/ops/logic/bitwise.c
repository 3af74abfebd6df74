/* Operations on the bits of integers. */
#include "ops/arithmetic/integers.h"
#include "ops/arithmetic/task.h"
#include "ops/logic/operations.h"
#include "weft/logic.h"

/* The operands, which keep_alpha follows. */
static struct frame frame_of_integers(struct weft_call *call, struct operand *operands, int count)
{
    for (int i = 0; i < count; i++) {
        operands[i] = call_operand(call, i, ACCEPTS_ANY_EXTENT);
        if (operand_is_float(&operands[i]))
            call_refuse(call, i, "expected integers or bool, got %s",
                        operands[i].array ? weft_type_name(operands[i].array->type)
                                          : "a number that no 64-bit integer equals");
    }
    return frame_around(call, operands, count, count);
}

static node_id own_node(const struct frame *frame, const struct operand *operand)
{
    return frame_node(frame, operand, 0, frame_own_type(frame, operand));
}

/* The operand's low bits, in the result's type. */
static node_id low_bits(const struct frame *frame, const struct operand *operand)
{
    weft_type type = frame->lead->array->type;
    if (operand->array && operand->array->type == type)
        return own_node(frame, operand);
    if (type == WEFT_BOOL && operand->array && !operand->is_constant)
        call_refuse(frame->call, operand->argument,
                    "expected bool or a constant beside an array of bool, got %s: cast one of them",
                    weft_type_name(operand->array->type));
    return number_formatted(frame->call->pipeline, own_node(frame, operand),
                            (struct format){.type = type, .wrap = true});
}

static weft_value bits_result(const struct frame *frame, node_id x)
{
    return frame_result(frame,
                        value_of_node(frame->call->pipeline, frame->lead->array->type, x, NO_NODE));
}

static weft_value lower_bitwise(struct weft_call *call, enum primitive primitive)
{
    struct operand operands[2];
    struct frame frame = frame_of_integers(call, operands, 2);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    node_id a = low_bits(&frame, &operands[0]);
    return bits_result(&frame,
                       node_binary(call->pipeline, primitive, a, low_bits(&frame, &operands[1])));
}

static weft_value lower_bitwise_and(struct weft_call *call)
{
    return lower_bitwise(call, PRIMITIVE_bit_and);
}

static weft_value lower_bitwise_or(struct weft_call *call)
{
    return lower_bitwise(call, PRIMITIVE_bit_or);
}

static weft_value lower_bitwise_xor(struct weft_call *call)
{
    return lower_bitwise(call, PRIMITIVE_bit_xor);
}

static weft_value lower_bitwise_not(struct weft_call *call)
{
    struct operand x;
    struct frame frame = frame_of_integers(call, &x, 1);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    weft_type type = frame.lead->array->type;
    double ones = scalar_is_signed(type_scalar(type)) ? -1 : ldexp(1, integer_bits(type)) - 1;
    return bits_result(
        &frame, node_with_literal(call->pipeline, PRIMITIVE_bit_xor, own_node(&frame, &x), ones));
}

/* The primitives read a count as unsigned, so one of another type must stay large if it is
 * negative. */
static node_id shift_count(const struct frame *frame, const struct operand *count,
                           enum scalar_type type)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    node_id x = own_node(frame, count);
    if (node_type(pipeline, x) == type)
        return x;
    x = node_wrap(pipeline, x, integer_of_size(scalar_size(node_type(pipeline, x)), false));
    return node_convert(pipeline, x, type);
}

/* By a constant count. A product needs no test of the count, and a CPU's vectors shift no bytes. */
static node_id shifted_alike(weft_pipeline *pipeline, enum primitive shift, node_id x,
                             node_id count)
{
    if (shift == PRIMITIVE_shift_left)
        return node_binary(pipeline, PRIMITIVE_multiply, x,
                           node_binary(pipeline, shift, literal_like(pipeline, x, 1), count));
    enum scalar_type type = node_type(pipeline, x);
    enum scalar_type wide =
        scalar_size(type) == 1 ? integer_of_size(2, scalar_is_signed(type)) : type;
    x = node_wrap(pipeline, x, wide);
    return node_wrap(pipeline, node_binary(pipeline, shift, x, node_wrap(pipeline, count, wide)),
                     type);
}

static weft_value lower_shift(struct weft_call *call, enum primitive primitive)
{
    struct operand operands[2];
    struct frame frame = frame_of_integers(call, operands, 2);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    if (frame.lead->array->type == WEFT_BOOL)
        return call_refuse(call, frame.lead->argument, "expected integers, got bool: cast it");
    node_id x = low_bits(&frame, &operands[0]);
    node_id count = shift_count(&frame, &operands[1], node_type(call->pipeline, x));
    return bits_result(&frame, operands[1].is_constant
                                   ? shifted_alike(call->pipeline, primitive, x, count)
                                   : node_binary(call->pipeline, primitive, x, count));
}

static weft_value lower_left_shift(struct weft_call *call)
{
    return lower_shift(call, PRIMITIVE_shift_left);
}

static weft_value lower_right_shift(struct weft_call *call)
{
    return lower_shift(call, PRIMITIVE_shift_right);
}

// clang-format off
#define BITWISE_PARAMETERS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, KEEP_ALPHA_PARAMETER}
#define SHIFT_PARAMETERS {{"x", WEFT_TAKES_VALUE}, {"count", WEFT_TAKES_VALUE}, KEEP_ALPHA_PARAMETER}
// clang-format on

const weft_operation bitwise_and_operation = {"bitwise_and", "logic", "a & b.", BITWISE_PARAMETERS,
                                              lower_bitwise_and};
const weft_operation bitwise_or_operation = {"bitwise_or", "logic", "a | b.", BITWISE_PARAMETERS,
                                             lower_bitwise_or};
const weft_operation bitwise_xor_operation = {"bitwise_xor", "logic", "a ^ b.", BITWISE_PARAMETERS,
                                              lower_bitwise_xor};
const weft_operation bitwise_not_operation = {"bitwise_not",
                                              "logic",
                                              "~x.",
                                              {{"x", WEFT_TAKES_VALUE}, KEEP_ALPHA_PARAMETER},
                                              lower_bitwise_not};
const weft_operation left_shift_operation = {"left_shift", "logic",
                                             "x << count. The bits that leave are lost.",
                                             SHIFT_PARAMETERS, lower_left_shift};
const weft_operation right_shift_operation = {"right_shift", "logic",
                                              "x >> count. Signed integers keep their sign.",
                                              SHIFT_PARAMETERS, lower_right_shift};

weft_value weft_bitwise_and(weft_value a, weft_value b, const weft_element_options *options)
{
    return apply_to_elements(&bitwise_and_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_bitwise_or(weft_value a, weft_value b, const weft_element_options *options)
{
    return apply_to_elements(&bitwise_or_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_bitwise_xor(weft_value a, weft_value b, const weft_element_options *options)
{
    return apply_to_elements(&bitwise_xor_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_bitwise_not(weft_value x, const weft_element_options *options)
{
    return apply_to_elements(&bitwise_not_operation, 1, &x, options);
}

weft_value weft_left_shift(weft_value x, weft_value count, const weft_element_options *options)
{
    return apply_to_elements(&left_shift_operation, 2, (weft_value[]){x, count}, options);
}

weft_value weft_right_shift(weft_value x, weft_value count, const weft_element_options *options)
{
    return apply_to_elements(&right_shift_operation, 2, (weft_value[]){x, count}, options);
}
