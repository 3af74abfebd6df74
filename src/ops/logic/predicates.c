/* Tests of closeness, of kind and of truth. */
#include "ops/logic/operations.h"
#include "ops/number.h"
#include "weft/logic.h"

static struct frame frame_of_numbers(struct weft_call *call, struct operand *operands, int count)
{
    for (int i = 0; i < count; i++)
        operands[i] = call_operand(call, i, ACCEPTS_ANY_EXTENT | ACCEPTS_COMPLEX);
    return frame_around(call, operands, count, -1);
}

static weft_value bool_result(const struct frame *frame, node_id x)
{
    return frame_result(frame, value_of_node(frame->call->pipeline, WEFT_BOOL, x, NO_NODE));
}

static node_id inverted(weft_pipeline *pipeline, node_id flags)
{
    return node_with_literal(pipeline, PRIMITIVE_bit_xor, flags, 1);
}

/* Gives a u8 that is 0 or 1. */
typedef node_id test(weft_pipeline *pipeline, node_id x);

static node_id is_nan(weft_pipeline *pipeline, node_id x)
{
    return node_binary(pipeline, PRIMITIVE_not_equal, x, x);
}

static node_id is_infinite(weft_pipeline *pipeline, node_id x)
{
    if (!scalar_is_float(node_type(pipeline, x)))
        return is_nan(pipeline, x);
    return node_with_literal(pipeline, PRIMITIVE_equal, node_unary(pipeline, PRIMITIVE_absolute, x),
                             INFINITY);
}

static node_id is_not_finite(weft_pipeline *pipeline, node_id x)
{
    return is_nan(pipeline, node_binary(pipeline, PRIMITIVE_subtract, x, x));
}

static node_id in_any_part(const struct frame *frame, const struct operand *operand, test *holds)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    node_id flags = NO_NODE;
    for (int leaf = 0; leaf < 1 + operand_is_complex(operand); leaf++) {
        node_id x = frame_node(frame, operand, leaf, operand_type(operand, SCALAR_u8));
        x = holds(pipeline, node_computable(pipeline, x));
        flags = leaf ? node_binary(pipeline, PRIMITIVE_bit_or, flags, x) : x;
    }
    return flags;
}

static node_id truth_of(const struct frame *frame, const struct operand *operand)
{
    if (operand->array && operand->array->type == WEFT_BOOL)
        return frame_mask(frame, operand);
    return in_any_part(frame, operand, node_nonzero);
}

static weft_value lower_test(struct weft_call *call, test *holds, bool inverts)
{
    struct operand x;
    struct frame frame = frame_of_numbers(call, &x, 1);
    node_id flags = in_any_part(&frame, &x, holds);
    return bool_result(&frame, inverts ? inverted(call->pipeline, flags) : flags);
}

static weft_value lower_isnan(struct weft_call *call)
{
    return lower_test(call, is_nan, false);
}

static weft_value lower_isinf(struct weft_call *call)
{
    return lower_test(call, is_infinite, false);
}

static weft_value lower_isfinite(struct weft_call *call)
{
    return lower_test(call, is_not_finite, true);
}

static weft_value lower_logical_not(struct weft_call *call)
{
    return lower_test(call, node_nonzero, true);
}

static weft_value lower_logical(struct weft_call *call, enum primitive primitive)
{
    struct operand operands[2];
    struct frame frame = frame_of_numbers(call, operands, 2);
    node_id a = truth_of(&frame, &operands[0]);
    return bool_result(&frame,
                       node_binary(call->pipeline, primitive, a, truth_of(&frame, &operands[1])));
}

static weft_value lower_logical_and(struct weft_call *call)
{
    return lower_logical(call, PRIMITIVE_bit_and);
}

static weft_value lower_logical_or(struct weft_call *call)
{
    return lower_logical(call, PRIMITIVE_bit_or);
}

static weft_value lower_logical_xor(struct weft_call *call)
{
    return lower_logical(call, PRIMITIVE_bit_xor);
}

enum { A, B, RTOL, ATOL, EQUAL_NAN };

/* `imag` is NO_NODE for a real number. */
static node_id size_of(weft_pipeline *pipeline, struct complex_nodes z)
{
    if (z.imag == NO_NODE)
        return node_unary(pipeline, PRIMITIVE_absolute, z.real);
    enum scalar_type type = node_type(pipeline, z.real);
    return node_convert(pipeline, complex_magnitude(pipeline, z), type);
}

static node_id within_tolerance(const struct frame *frame, const struct operand *operands,
                                int leaves)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    enum scalar_type real = working_float(frame_own_type(frame, &operands[A]));
    if (real == SCALAR_f32)
        real = working_float(frame_own_type(frame, &operands[B]));
    node_id b[] = {NO_NODE, NO_NODE};
    node_id difference[] = {NO_NODE, NO_NODE};
    for (int leaf = 0; leaf < leaves; leaf++) {
        b[leaf] = frame_node(frame, &operands[B], leaf, real);
        difference[leaf] = node_binary(pipeline, PRIMITIVE_subtract,
                                       frame_node(frame, &operands[A], leaf, real), b[leaf]);
    }
    node_id tolerance = size_of(pipeline, (struct complex_nodes){b[0], b[1]});
    node_id finite = node_with_literal(pipeline, PRIMITIVE_less, tolerance, INFINITY);
    tolerance = node_binary(pipeline, PRIMITIVE_multiply, tolerance,
                            frame_node(frame, &operands[RTOL], 0, real));
    tolerance = node_binary(pipeline, PRIMITIVE_add, tolerance,
                            frame_node(frame, &operands[ATOL], 0, real));
    node_id distance = size_of(pipeline, (struct complex_nodes){difference[0], difference[1]});
    return node_binary(pipeline, PRIMITIVE_bit_and, finite,
                       node_binary(pipeline, PRIMITIVE_less_equal, distance, tolerance));
}

static weft_value lower_isclose(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct operand operands[EQUAL_NAN];
    for (int i = A; i <= B; i++)
        operands[i] = call_operand(call, i, ACCEPTS_ANY_EXTENT | ACCEPTS_COMPLEX);
    operands[RTOL] = call_operand_or(call, RTOL, weft_number(1e-5), ACCEPTS_ANY_EXTENT);
    operands[ATOL] = call_operand_or(call, ATOL, weft_number(1e-8), ACCEPTS_ANY_EXTENT);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), -1);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    const struct operand *a = &operands[A];
    const struct operand *b = &operands[B];
    int leaves = 1 + (operand_is_complex(a) || operand_is_complex(b));
    node_id same = operands_compared(&frame, PRIMITIVE_equal, a, b, 0);
    if (leaves == 2)
        same = node_binary(pipeline, PRIMITIVE_bit_and, same,
                           operands_compared(&frame, PRIMITIVE_equal, a, b, 1));
    if (call_integer(call, EQUAL_NAN)) {
        node_id first = in_any_part(&frame, a, is_nan);
        same = node_binary(
            pipeline, PRIMITIVE_bit_or, same,
            node_binary(pipeline, PRIMITIVE_bit_and, first, in_any_part(&frame, b, is_nan)));
    }
    return bool_result(&frame, node_binary(pipeline, PRIMITIVE_bit_or, same,
                                           within_tolerance(&frame, operands, leaves)));
}

// clang-format off
#define ONE_OPERAND {{"x", WEFT_TAKES_VALUE}}
#define TWO_OPERANDS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}}
// clang-format on

const weft_operation isclose_operation = {"isclose",
                                          "logic",
                                          "|a - b| <= atol + rtol * |b|, as bool.",
                                          {{"a", WEFT_TAKES_VALUE},
                                           {"b", WEFT_TAKES_VALUE},
                                           {"rtol", WEFT_TAKES_VALUE, "1e-5"},
                                           {"atol", WEFT_TAKES_VALUE, "1e-8"},
                                           {"equal_nan", WEFT_TAKES_FLAG, "false"}},
                                          lower_isclose};
const weft_operation isnan_operation = {"isnan", "logic", "Whether x is NaN.", ONE_OPERAND,
                                        lower_isnan};
const weft_operation isinf_operation = {"isinf", "logic", "Whether x is infinite.", ONE_OPERAND,
                                        lower_isinf};
const weft_operation isfinite_operation = {
    "isfinite", "logic", "Whether x is neither NaN nor infinite.", ONE_OPERAND, lower_isfinite};
const weft_operation logical_and_operation = {
    "logical_and", "logic", "Whether neither a nor b is 0.", TWO_OPERANDS, lower_logical_and};
const weft_operation logical_or_operation = {"logical_or", "logic", "Whether a or b is not 0.",
                                             TWO_OPERANDS, lower_logical_or};
const weft_operation logical_xor_operation = {
    "logical_xor", "logic", "Whether just one of a and b is 0.", TWO_OPERANDS, lower_logical_xor};
const weft_operation logical_not_operation = {"logical_not", "logic", "Whether x is 0.",
                                              ONE_OPERAND, lower_logical_not};

weft_value weft_isclose(weft_value a, weft_value b, const weft_isclose_options *options)
{
    weft_isclose_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(a), pass_value(b), pass_value(chosen.rtol),
                                 pass_value(chosen.atol), pass_option(chosen.equal_nan)};
    return apply_operation(&isclose_operation, arguments);
}

weft_value weft_isnan(weft_value x)
{
    return apply_operation(&isnan_operation, (weft_argument[]){pass_value(x)});
}

weft_value weft_isinf(weft_value x)
{
    return apply_operation(&isinf_operation, (weft_argument[]){pass_value(x)});
}

weft_value weft_isfinite(weft_value x)
{
    return apply_operation(&isfinite_operation, (weft_argument[]){pass_value(x)});
}

weft_value weft_logical_not(weft_value x)
{
    return apply_operation(&logical_not_operation, (weft_argument[]){pass_value(x)});
}

weft_value weft_logical_and(weft_value a, weft_value b)
{
    return apply_operation(&logical_and_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_logical_or(weft_value a, weft_value b)
{
    return apply_operation(&logical_or_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_logical_xor(weft_value a, weft_value b)
{
    return apply_operation(&logical_xor_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}
