#include "weft/logic.h"

#include "ops/logic/operations.h"
#include "ops/number.h"

node_id operands_compared(const struct frame *frame, enum primitive comparison,
                          const struct operand *first, const struct operand *second, int leaf)
{
    node_id a = frame_node(frame, first, leaf, frame_own_type(frame, first));
    return number_compared(frame->call->pipeline, comparison, a,
                           frame_node(frame, second, leaf, frame_own_type(frame, second)));
}

static weft_value lower_comparison(struct weft_call *call, enum primitive comparison, bool swapped)
{
    weft_pipeline *pipeline = call->pipeline;
    bool orders = comparison == PRIMITIVE_less || comparison == PRIMITIVE_less_equal;
    struct operand operands[2];
    for (int i = 0; i < 2; i++)
        operands[i] =
            call_operand(call, i, ACCEPTS_ANY_EXTENT | (orders ? ACCEPTS_REAL : ACCEPTS_COMPLEX));
    struct frame frame = frame_around(call, operands, 2, -1);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    node_id result =
        operands_compared(&frame, comparison, &operands[swapped], &operands[!swapped], 0);
    if (operand_is_complex(&operands[0]) || operand_is_complex(&operands[1])) {
        node_id imag = operands_compared(&frame, comparison, &operands[0], &operands[1], 1);
        result = node_binary(pipeline,
                             comparison == PRIMITIVE_equal ? PRIMITIVE_bit_and : PRIMITIVE_bit_or,
                             result, imag);
    }
    return frame_result(&frame, value_of_node(pipeline, WEFT_BOOL, result, NO_NODE));
}

static weft_value lower_less(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_less, false);
}

static weft_value lower_less_equal(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_less_equal, false);
}

static weft_value lower_greater(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_less, true);
}

static weft_value lower_greater_equal(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_less_equal, true);
}

static weft_value lower_equal(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_equal, false);
}

static weft_value lower_not_equal(struct weft_call *call)
{
    return lower_comparison(call, PRIMITIVE_not_equal, false);
}

// clang-format off
#define COMPARISON_PARAMETERS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}}
// clang-format on

static const weft_operation less_operation = {"less", "logic", "a < b, as bool.",
                                              COMPARISON_PARAMETERS, lower_less};
static const weft_operation less_equal_operation = {"less_equal", "logic", "a <= b, as bool.",
                                                    COMPARISON_PARAMETERS, lower_less_equal};
static const weft_operation greater_operation = {"greater", "logic", "a > b, as bool.",
                                                 COMPARISON_PARAMETERS, lower_greater};
static const weft_operation greater_equal_operation = {"greater_equal", "logic", "a >= b, as bool.",
                                                       COMPARISON_PARAMETERS, lower_greater_equal};
static const weft_operation equal_operation = {"equal", "logic", "a == b, as bool.",
                                               COMPARISON_PARAMETERS, lower_equal};
static const weft_operation not_equal_operation = {"not_equal", "logic", "a != b, as bool.",
                                                   COMPARISON_PARAMETERS, lower_not_equal};
const weft_operation *const logic_family[] = {&less_operation,
                                              &less_equal_operation,
                                              &greater_operation,
                                              &greater_equal_operation,
                                              &equal_operation,
                                              &not_equal_operation,
                                              &isclose_operation,
                                              &isnan_operation,
                                              &isinf_operation,
                                              &isfinite_operation,
                                              &logical_and_operation,
                                              &logical_or_operation,
                                              &logical_xor_operation,
                                              &logical_not_operation,
                                              &bitwise_and_operation,
                                              &bitwise_or_operation,
                                              &bitwise_xor_operation,
                                              &bitwise_not_operation,
                                              &left_shift_operation,
                                              &right_shift_operation,
                                              &where_operation,
                                              &masked_fill_operation,
                                              &clip_operation,
                                              &threshold_operation,
                                              &threshold_outside_operation,
                                              nullptr};

weft_value weft_less(weft_value a, weft_value b)
{
    return apply_operation(&less_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_less_equal(weft_value a, weft_value b)
{
    return apply_operation(&less_equal_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_greater(weft_value a, weft_value b)
{
    return apply_operation(&greater_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_greater_equal(weft_value a, weft_value b)
{
    return apply_operation(&greater_equal_operation,
                           (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_equal(weft_value a, weft_value b)
{
    return apply_operation(&equal_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}

weft_value weft_not_equal(weft_value a, weft_value b)
{
    return apply_operation(&not_equal_operation, (weft_argument[]){pass_value(a), pass_value(b)});
}
