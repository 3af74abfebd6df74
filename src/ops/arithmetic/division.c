/* Quotients that are rounded down, and their remainders. */
#include "ops/arithmetic/integers.h"
#include "ops/arithmetic/operations.h"
#include "ops/arithmetic/task.h"

enum { A, B, KEEP_ALPHA };

static node_id is_negative(weft_pipeline *pipeline, node_id x)
{
    return node_with_literal(pipeline, PRIMITIVE_less, x, 0);
}

/* `x`, or where that is 0 a zero with the sign of `sign`. */
static node_id with_signed_zero(weft_pipeline *pipeline, node_id x, node_id sign)
{
    node_id bounded = node_with_literal(
        pipeline, PRIMITIVE_minimum, node_with_literal(pipeline, PRIMITIVE_maximum, sign, -1), 1);
    node_id zero = node_with_literal(pipeline, PRIMITIVE_multiply, bounded, 0);
    return node_select(pipeline, node_nonzero(pipeline, x), x, zero);
}

/* The floor of a rounded quotient can be one too high, so both come from the exact remainder. */
static struct division float_division(weft_pipeline *pipeline, node_id a, node_id b)
{
    node_id rest = node_binary(pipeline, PRIMITIVE_remainder, a, b);
    node_id opposed = is_negative(pipeline, rest);
    opposed = node_binary(pipeline, PRIMITIVE_bit_xor, opposed, is_negative(pipeline, b));
    node_id steps = node_binary(pipeline, PRIMITIVE_bit_and, opposed, node_nonzero(pipeline, rest));

    node_id nearly = node_binary(pipeline, PRIMITIVE_divide,
                                 node_binary(pipeline, PRIMITIVE_subtract, a, rest), b);
    nearly = node_binary(pipeline, PRIMITIVE_subtract, nearly,
                         node_convert(pipeline, steps, node_type(pipeline, a)));
    node_id whole = node_unary(pipeline, PRIMITIVE_round_down, nearly);
    node_id fraction = node_binary(pipeline, PRIMITIVE_subtract, nearly, whole);
    node_id stays = node_with_literal(pipeline, PRIMITIVE_less_equal, fraction, 0.5);
    whole =
        node_select(pipeline, stays, whole, node_with_literal(pipeline, PRIMITIVE_add, whole, 1));
    node_id plain = node_binary(pipeline, PRIMITIVE_divide, a, b);
    whole = with_signed_zero(pipeline, whole, plain);
    whole = node_select(pipeline, node_nonzero(pipeline, b), whole, plain);

    rest = node_select(pipeline, steps, node_binary(pipeline, PRIMITIVE_add, rest, b), rest);
    return (struct division){whole, with_signed_zero(pipeline, rest, b)};
}

static weft_value lower_division(struct weft_call *call, bool gives_quotient)
{
    weft_pipeline *pipeline = call->pipeline;
    struct task task;
    if (!task_begin_plain(&task, call, (struct plain_form){2, .keep_alpha = KEEP_ALPHA}))
        return call_result(call, nullptr);
    node_id a = task_node(&task, A, 0);
    node_id b = task_node(&task, B, 0);
    struct division division = task.real == NO_SCALAR ? integer_division(pipeline, a, b, task.type)
                                                      : float_division(pipeline, a, b);
    node_id x =
        number_as(pipeline, gives_quotient ? division.quotient : division.remainder, task.type);
    return task_result(&task, (struct complex_nodes){x, NO_NODE});
}

static weft_value lower_floor_divide(struct weft_call *call)
{
    return lower_division(call, true);
}

static weft_value lower_remainder(struct weft_call *call)
{
    return lower_division(call, false);
}

const weft_operation floor_divide_operation = {
    "floor_divide",
    "arithmetic",
    "a / b, rounded down.",
    {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, KEEP_ALPHA_PARAMETER},
    lower_floor_divide};
const weft_operation remainder_operation = {
    "remainder",
    "arithmetic",
    "What floor_divide leaves. It has the sign of b.",
    {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}, KEEP_ALPHA_PARAMETER},
    lower_remainder};

weft_value weft_floor_divide(weft_value a, weft_value b, const weft_element_options *options)
{
    return apply_to_elements(&floor_divide_operation, 2, (weft_value[]){a, b}, options);
}

weft_value weft_remainder(weft_value a, weft_value b, const weft_element_options *options)
{
    return apply_to_elements(&remainder_operation, 2, (weft_value[]){a, b}, options);
}
