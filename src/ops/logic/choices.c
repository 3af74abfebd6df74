/* Operations that replace some elements: by a mask, or beyond a level. */
#include "ops/arithmetic/task.h"
#include "ops/logic/operations.h"
#include "weft/logic.h"

/* Takes `chosen` in place of `other` where the condition holds. Both are NULL after a failure. */
static struct value *chosen_by(weft_pipeline *pipeline, node_id condition, struct value *chosen,
                               const struct value *other)
{
    for (int i = 0; chosen && other && i < other->leaf_count; i++)
        chosen->leaves[i].node =
            node_select(pipeline, condition, chosen->leaves[i].node, other->leaves[i].node);
    return chosen;
}

static void refuse_float_array(const struct frame *frame, const struct operand *operand)
{
    if (frame->lead && !operand_is_float(frame->lead) && !operand->is_constant &&
        operand_is_float(operand))
        call_refuse(
            frame->call, operand->argument,
            "expected integers or a constant beside an array of %s, got floats: cast one of them",
            weft_type_name(frame->lead->array->type));
}

static struct value *cast_like(const struct frame *frame, const struct operand *operand,
                               const struct value *like)
{
    refuse_float_array(frame, operand);
    return frame_cast(frame, operand, like->type, like->record);
}

/* `a` where the mask selects, else `b`. */
static weft_value masked_result(const struct frame *frame, const struct operand *mask,
                                const struct operand *a, const struct operand *b,
                                const struct value *like)
{
    node_id flags = frame_mask(frame, mask);
    struct value *chosen = cast_like(frame, a, like);
    return frame_result(frame,
                        chosen_by(frame->call->pipeline, flags, chosen, cast_like(frame, b, like)));
}

static weft_value lower_where(struct weft_call *call)
{
    enum { MASK, A, B, COUNT };
    struct operand operands[COUNT] = {call_mask(call, MASK, ACCEPTS_ANY_EXTENT)};
    for (int i = A; i <= B; i++)
        operands[i] = call_operand(call, i, ACCEPTS_ANY_EXTENT | ACCEPTS_ANY_TYPE);
    struct frame frame = frame_around(call, operands, COUNT, -1);
    bool floats = operand_is_float(&operands[A]) || operand_is_float(&operands[B]);
    struct value numbers = {.type = floats ? WEFT_F64 : WEFT_I64};
    return masked_result(&frame, &operands[MASK], &operands[A], &operands[B],
                         frame.lead ? frame.lead->array : &numbers);
}

/* The first argument, which may not be a number on the host. */
static struct operand array_operand(struct weft_call *call, unsigned accepts)
{
    call_array(call, 0, accepts | ACCEPTS_ANY_EXTENT);
    return call_operand(call, 0, accepts | ACCEPTS_ANY_EXTENT);
}

static weft_value lower_masked_fill(struct weft_call *call)
{
    enum { X, MASK, VALUE, KEEP_ALPHA };
    struct operand operands[KEEP_ALPHA] = {array_operand(call, ACCEPTS_ANY_TYPE)};
    operands[MASK] = call_mask(call, MASK, ACCEPTS_ANY_EXTENT);
    operands[VALUE] = call_operand(call, VALUE, ACCEPTS_ANY_EXTENT | ACCEPTS_ANY_TYPE);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), KEEP_ALPHA);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    return masked_result(&frame, &operands[MASK], &operands[VALUE], &operands[X],
                         frame.lead->array);
}

/* Conversions keep order, so the bound may be converted first. */
static node_id bounded(const struct frame *frame, node_id x, enum primitive extreme,
                       const struct operand *bound)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    refuse_float_array(frame, bound);
    return node_binary(pipeline, extreme, x, frame_node(frame, bound, 0, node_type(pipeline, x)));
}

static weft_value lower_clip(struct weft_call *call)
{
    enum { X, LOW, HIGH, KEEP_ALPHA };
    weft_pipeline *pipeline = call->pipeline;
    struct operand operands[KEEP_ALPHA] = {array_operand(call, ACCEPTS_REAL)};
    int count = 1;
    for (int i = LOW; i <= HIGH; i++)
        if (call_has(call, i))
            operands[count++] = call_operand(call, i, ACCEPTS_ANY_EXTENT);
    if (count == 1)
        call_refuse(call, LOW, "expected low, high or both, got neither");
    struct frame frame = frame_around(call, operands, count, KEEP_ALPHA);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    weft_type type = frame.lead->array->type;
    node_id x = node_computable(pipeline, frame_node(&frame, &operands[X], 0, type_scalar(type)));
    for (const struct operand *bound = operands + 1; bound < operands + count; bound++)
        x = bounded(&frame, x, bound->argument == LOW ? PRIMITIVE_maximum : PRIMITIVE_minimum,
                    bound);
    return frame_result(&frame,
                        value_of_node(pipeline, type, number_as(pipeline, x, type), NO_NODE));
}

/* One test of a threshold, and what it puts in. */
struct side {
    bool less;
    const struct operand *level;
    const struct operand *value; /* the level again, if none was given */
};

static bool has_value(struct side side)
{
    return side.value->argument != side.level->argument;
}

static struct side read_side(struct weft_call *call, struct operand *room, bool less, int level,
                             int value)
{
    room[0] = call_operand(call, level, ACCEPTS_ANY_EXTENT);
    room[1] = call_has(call, value)
                  ? call_operand(call, value, ACCEPTS_ANY_EXTENT | ACCEPTS_COMPLEX)
                  : room[0];
    return (struct side){less, &room[0], &room[1]};
}

static node_id is_beyond(weft_pipeline *pipeline, struct side side, node_id x, node_id level)
{
    return number_compared(pipeline, PRIMITIVE_less, side.less ? x : level, side.less ? level : x);
}

/* `z` with the level as its magnitude. 0 has no phase, and stays. */
static struct value *rescaled(const struct frame *frame, struct complex_nodes z, node_id magnitude,
                              node_id level)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    enum scalar_type real = node_type(pipeline, magnitude);
    level = node_with_literal(pipeline, PRIMITIVE_maximum, node_convert(pipeline, level, real), 0);
    node_id has_phase = node_nonzero(pipeline, magnitude);
    struct value *result = value_like(pipeline, frame->lead->array);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id part = node_convert(pipeline, i ? z.imag : z.real, real);
        node_id share = node_binary(pipeline, PRIMITIVE_divide, part, magnitude);
        part = node_select(pipeline, has_phase,
                           node_binary(pipeline, PRIMITIVE_multiply, share, level), part);
        result->leaves[i].node = number_as(pipeline, part, type_real(result->type));
    }
    return result;
}

static struct value *complex_thresholded(const struct frame *frame, const struct operand *x,
                                         struct side side, const struct value *others)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    enum scalar_type type = frame_own_type(frame, x);
    struct complex_nodes z = {frame_node(frame, x, 0, type), NO_NODE};
    z.imag = frame_node(frame, x, 1, type);
    node_id level = frame_node(frame, side.level, 0, frame_own_type(frame, side.level));
    node_id magnitude = NO_NODE;
    node_id beyond = NO_NODE;
    if (type == SCALAR_i16 && node_type(pipeline, level) == SCALAR_i16) {
        /* Squares compare exactly, and need no f64. */
        node_id power = integer_widened(pipeline, EXACT_MULTIPLY, z.real, z.real);
        power = node_binary(pipeline, PRIMITIVE_add, power,
                            integer_widened(pipeline, EXACT_MULTIPLY, z.imag, z.imag));
        power = node_wrap(pipeline, power, SCALAR_u32);
        node_id limit = integer_widened(pipeline, EXACT_MULTIPLY, level,
                                        node_unary(pipeline, PRIMITIVE_absolute, level));
        beyond = is_beyond(pipeline, side, power, limit);
        magnitude =
            node_unary(pipeline, PRIMITIVE_square_root, node_convert(pipeline, power, SCALAR_f32));
    } else {
        magnitude = complex_magnitude(pipeline, z);
        beyond = is_beyond(pipeline, side, magnitude, level);
    }
    struct value *replacement = has_value(side) ? cast_like(frame, side.value, frame->lead->array)
                                                : rescaled(frame, z, magnitude, level);
    return chosen_by(pipeline, beyond, replacement, others);
}

/* `others`, with the replacement wherever x is beyond the level. */
static struct value *thresholded(const struct frame *frame, const struct operand *x,
                                 struct side side, const struct value *others)
{
    if (operand_is_complex(x))
        return complex_thresholded(frame, x, side, others);
    node_id beyond = operands_compared(frame, PRIMITIVE_less, side.less ? x : side.level,
                                       side.less ? side.level : x, 0);
    return chosen_by(frame->call->pipeline, beyond,
                     cast_like(frame, side.value, frame->lead->array), others);
}

static weft_value lower_threshold(struct weft_call *call)
{
    enum { X, COMPARISON, LEVEL, VALUE, KEEP_ALPHA };
    struct operand operands[3] = {array_operand(call, ACCEPTS_COMPLEX)};
    struct side side =
        read_side(call, &operands[1], call_integer(call, COMPARISON) == WEFT_LESS, LEVEL, VALUE);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), KEEP_ALPHA);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    weft_type type = frame.lead->array->type;
    struct value *x = cast_like(&frame, &operands[X], frame.lead->array);
    if (!x || has_value(side) || operand_is_float(&operands[X]) || operand_is_float(side.level) ||
        type == WEFT_BOOL || type_is_complex(type))
        return frame_result(&frame, thresholded(&frame, &operands[X], side, x));
    x->leaves[0].node = bounded(&frame, x->leaves[0].node,
                                side.less ? PRIMITIVE_maximum : PRIMITIVE_minimum, side.level);
    return frame_result(&frame, x);
}

static weft_value lower_threshold_outside(struct weft_call *call)
{
    enum { X, LOW, HIGH, BELOW, ABOVE, KEEP_ALPHA };
    struct operand operands[KEEP_ALPHA] = {array_operand(call, ACCEPTS_COMPLEX)};
    struct side lower = read_side(call, &operands[1], true, LOW, BELOW);
    struct side upper = read_side(call, &operands[3], false, HIGH, ABOVE);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), KEEP_ALPHA);
    if (!pipeline_ok(call->pipeline))
        return call_result(call, nullptr);
    struct value *result = cast_like(&frame, &operands[X], frame.lead->array);
    result = thresholded(&frame, &operands[X], upper, result);
    return frame_result(&frame, thresholded(&frame, &operands[X], lower, result));
}

static const char *const comparison_choices[] = {"less", "greater", nullptr};

const weft_operation where_operation = {
    "where",
    "logic",
    "a where the mask is not 0, else b.",
    {{"mask", WEFT_TAKES_VALUE}, {"a", WEFT_TAKES_VALUE}, {"b", WEFT_TAKES_VALUE}},
    lower_where};
const weft_operation masked_fill_operation = {
    "masked_fill",
    "logic",
    "Puts a constant, or another array's elements, where the mask is not 0.",
    {{"x", WEFT_TAKES_VALUE},
     {"mask", WEFT_TAKES_VALUE},
     {"value", WEFT_TAKES_VALUE},
     KEEP_ALPHA_PARAMETER},
    lower_masked_fill};
const weft_operation clip_operation = {"clip",
                                       "logic",
                                       "Limits x to the range from low to high.",
                                       {{"x", WEFT_TAKES_VALUE},
                                        {"low", WEFT_TAKES_VALUE, "none"},
                                        {"high", WEFT_TAKES_VALUE, "none"},
                                        KEEP_ALPHA_PARAMETER},
                                       lower_clip};
const weft_operation threshold_operation = {
    "threshold",
    "logic",
    "Replaces what is less, or greater, than the level.",
    {{"x", WEFT_TAKES_VALUE},
     {"comparison", WEFT_TAKES_CHOICE, nullptr, comparison_choices},
     {"level", WEFT_TAKES_VALUE},
     {"value", WEFT_TAKES_VALUE, "the level"},
     KEEP_ALPHA_PARAMETER},
    lower_threshold};
const weft_operation threshold_outside_operation = {
    "threshold_outside",
    "logic",
    "Replaces what is less than low, and what is greater than high.",
    {{"x", WEFT_TAKES_VALUE},
     {"low", WEFT_TAKES_VALUE},
     {"high", WEFT_TAKES_VALUE},
     {"below", WEFT_TAKES_VALUE, "low"},
     {"above", WEFT_TAKES_VALUE, "high"},
     KEEP_ALPHA_PARAMETER},
    lower_threshold_outside};

weft_value weft_where(weft_value mask, weft_value a, weft_value b)
{
    weft_argument arguments[] = {pass_value(mask), pass_value(a), pass_value(b)};
    return apply_operation(&where_operation, arguments);
}

weft_value weft_masked_fill(weft_value x, weft_value mask, weft_value value,
                            const weft_element_options *options)
{
    return apply_to_elements(&masked_fill_operation, 3, (weft_value[]){x, mask, value}, options);
}

weft_value weft_clip(weft_value x, weft_value low, weft_value high,
                     const weft_element_options *options)
{
    return apply_to_elements(&clip_operation, 3, (weft_value[]){x, low, high}, options);
}

weft_value weft_threshold(weft_value x, weft_comparison comparison, weft_value level,
                          const weft_threshold_options *options)
{
    weft_threshold_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_integer(comparison), pass_value(level),
                                 pass_value(chosen.value), pass_option(chosen.keep_alpha)};
    return apply_operation(&threshold_operation, arguments);
}

weft_value weft_threshold_outside(weft_value x, weft_value low, weft_value high,
                                  const weft_threshold_outside_options *options)
{
    weft_threshold_outside_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x),
                                 pass_value(low),
                                 pass_value(high),
                                 pass_value(chosen.below),
                                 pass_value(chosen.above),
                                 pass_option(chosen.keep_alpha)};
    return apply_operation(&threshold_outside_operation, arguments);
}
