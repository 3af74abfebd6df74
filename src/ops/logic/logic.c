#include "weft/logic.h"

#include "ops/number.h"
#include "ops/operand.h"

static node_id compared(const struct frame *frame, enum primitive comparison,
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
    node_id result = compared(&frame, comparison, &operands[swapped], &operands[!swapped], 0);
    if (operand_is_complex(&operands[0]) || operand_is_complex(&operands[1])) {
        node_id imag = compared(&frame, comparison, &operands[0], &operands[1], 1);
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

static struct value *chosen_by(const struct frame *frame, node_id condition,
                               const struct operand *a, const struct operand *b,
                               const struct value *like)
{
    struct value *result = frame_cast(frame, a, like->type, like->record);
    const struct value *other = frame_cast(frame, b, like->type, like->record);
    for (int i = 0; other && i < other->leaf_count; i++)
        result->leaves[i].node = node_select(frame->call->pipeline, condition,
                                             result->leaves[i].node, other->leaves[i].node);
    return result;
}

static bool is_float(const struct operand *operand)
{
    return scalar_is_float(operand_type(operand, SCALAR_i64));
}

static void refuse_float_array(const struct frame *frame, const struct operand *operand)
{
    if (frame->lead && !is_float(frame->lead) && !operand->is_constant && is_float(operand))
        call_refuse(
            frame->call, operand->argument,
            "expected integers or a constant beside an array of %s, got floats: cast one of them",
            weft_type_name(frame->lead->array->type));
}

static weft_value lower_where(struct weft_call *call)
{
    enum { MASK, A, B, COUNT };
    struct operand operands[COUNT] = {call_mask(call, MASK, ACCEPTS_ANY_EXTENT)};
    for (int i = A; i <= B; i++)
        operands[i] = call_operand(call, i, ACCEPTS_ANY_EXTENT | ACCEPTS_ANY_TYPE);
    struct frame frame = frame_around(call, operands, COUNT, -1);
    refuse_float_array(&frame, &operands[B]);
    struct value numbers = {.type = is_float(&operands[A]) || is_float(&operands[B]) ? WEFT_F64
                                                                                     : WEFT_I64};
    const struct value *like = frame.lead ? frame.lead->array : &numbers;
    node_id mask = frame_mask(&frame, &operands[MASK]);
    return frame_result(&frame, chosen_by(&frame, mask, &operands[A], &operands[B], like));
}

static weft_value lower_threshold(struct weft_call *call)
{
    enum { X, COMPARISON, LEVEL, VALUE, KEEP_ALPHA };
    weft_pipeline *pipeline = call->pipeline;
    call_array(call, X, ACCEPTS_ANY_EXTENT);
    struct operand operands[3];
    const int arguments[] = {X, LEVEL, call_has(call, VALUE) ? VALUE : LEVEL};
    for (int i = 0; i < COUNT_OF(operands); i++)
        operands[i] = call_operand(call, arguments[i], ACCEPTS_ANY_EXTENT);
    const struct operand *x = &operands[0];
    const struct operand *level = &operands[1];
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), KEEP_ALPHA);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    refuse_float_array(&frame, &operands[2]);
    const struct value *like = frame.lead->array;
    bool less = call_integer(call, COMPARISON) == WEFT_LESS;
    if (call_has(call, VALUE) || is_float(x) || is_float(level) || like->type == WEFT_BOOL) {
        node_id beyond = compared(&frame, PRIMITIVE_less, less ? x : level, less ? level : x, 0);
        return frame_result(&frame, chosen_by(&frame, beyond, &operands[2], x, like));
    }
    node_id limit = frame_node(&frame, level, 0, type_scalar(like->type));
    node_id clamped = node_binary(pipeline, less ? PRIMITIVE_maximum : PRIMITIVE_minimum,
                                  frame_node(&frame, x, 0, type_scalar(like->type)), limit);
    return frame_result(&frame, value_of_node(pipeline, like->type, clamped, NO_NODE));
}

// clang-format off
#define COMPARISON_PARAMETERS {{"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}}
// clang-format on

static const char *const comparison_choices[] = {"less", "greater", nullptr};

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
static const weft_operation where_operation = {
    "where",
    "logic",
    "a where the mask is not 0, else b.",
    {{"mask", WEFT_TAKES_VALUE}, {"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}},
    lower_where};
static const weft_operation threshold_operation = {
    "threshold",
    "logic",
    "Replaces what is less, or greater, than the level.",
    {{"x", WEFT_TAKES_VALUE},
     {"comparison", WEFT_TAKES_CHOICE, nullptr, comparison_choices},
     {"level", WEFT_TAKES_VALUE},
     {"value", WEFT_TAKES_VALUE, "the level"},
     {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
    lower_threshold};

const weft_operation *const logic_family[] = {
    &less_operation,          &less_equal_operation, &greater_operation,
    &greater_equal_operation, &equal_operation,      &not_equal_operation,
    &where_operation,         &threshold_operation,  nullptr};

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

weft_value weft_where(weft_value mask, weft_value a, weft_value b)
{
    weft_argument arguments[] = {pass_value(mask), pass_value(a), pass_value(b)};
    return apply_operation(&where_operation, arguments);
}

weft_value weft_threshold(weft_value x, weft_comparison comparison, weft_value level,
                          const weft_threshold_options *options)
{
    weft_threshold_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_integer(comparison), pass_value(level),
                                 pass_value(chosen.value), pass_option(chosen.keep_alpha)};
    return apply_operation(&threshold_operation, arguments);
}
