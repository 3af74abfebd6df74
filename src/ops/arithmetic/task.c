#include "ops/arithmetic/task.h"

static int64_t integer_option(struct weft_call *call, int argument, weft_type type)
{
    if (type_is_float(type) && call_integer(call, argument))
        call_refuse(call, argument, "applies to integer results, not to %s", weft_type_name(type));
    return call_integer(call, argument);
}

weft_rounding call_rounding(struct weft_call *call, int argument, weft_type type)
{
    return (weft_rounding)integer_option(call, argument, type);
}

struct format call_format(struct weft_call *call, int first, weft_type type)
{
    struct format format = {.type = type_real(type)};
    format.scale =
        (int)call_integer_within(call, first + OPTION_SCALE, EXACT_LEAST_SCALE, EXACT_MOST_SCALE);
    format.wrap = integer_option(call, first + OPTION_WRAP, type);
    format.rounding = call_rounding(call, first + OPTION_ROUNDING, type);
    return format;
}

static weft_type result_type(const struct task *task, int count, enum complex_rule rule)
{
    struct weft_call *call = task->frame.call;
    weft_type lead = task->frame.lead->array->type;
    weft_type type = (weft_type)call_integer(call, count + OPTION_TYPE);
    if (type == WEFT_NO_TYPE)
        type = rule == GIVES_MAGNITUDE ? type_real(lead) : lead;
    if (type_is_complex(type) && rule != KEEPS_COMPLEX)
        call_refuse(call, count + OPTION_TYPE, "expected a real type, got %s",
                    weft_type_name(type));
    return type;
}

static void check_complex_operands(const struct task *task, int count, const char *advice)
{
    for (int i = 0; i < count; i++)
        if (operand_is_complex(&task->operands[i]) && !type_is_complex(task->type))
            call_refuse(task->frame.call, i, "a complex operand needs a complex result, got %s: %s",
                        weft_type_name(task->type), advice);
}

static enum scalar_type type_to_compute_in(const struct task *task, int count, bool type_is_named)
{
    struct weft_call *call = task->frame.call;
    enum scalar_type lead = type_scalar(task->frame.lead->array->type);
    bool floats = type_is_float(task->type);
    bool wide = !floats || type_scalar(task->type) == SCALAR_f64;
    for (const struct operand *operand = task->operands; operand < task->operands + count;
         operand++) {
        enum scalar_type type = operand_type(operand, lead);
        floats |= scalar_is_float(type);
        if (operand->is_constant)
            continue;
        wide |= working_float(type) == SCALAR_f64;
        if (scalar_is_float(type) && !scalar_is_float(lead) && !type_is_named)
            call_refuse(call, operand->argument,
                        "expected integers or a constant beside an array of %s, got an array of "
                        "%s: cast one of them",
                        weft_type_name(task->frame.lead->array->type), scalar_name(type));
    }
    if (!floats)
        return NO_SCALAR;
    return wide ? SCALAR_f64 : SCALAR_f32;
}

static void read_operands(struct task *task, struct weft_call *call, int count,
                          enum complex_rule rule)
{
    unsigned accepts =
        ACCEPTS_ANY_EXTENT | (rule == REFUSES_COMPLEX ? ACCEPTS_REAL : ACCEPTS_COMPLEX);
    for (int i = 0; i < count; i++)
        task->operands[i] = call_operand(call, i, accepts);
}

bool task_begin(struct task *task, struct weft_call *call, int operand_count,
                enum complex_rule rule)
{
    read_operands(task, call, operand_count, rule);
    task->frame =
        frame_around(call, task->operands, operand_count, operand_count + OPTION_KEEP_ALPHA);
    if (!pipeline_ok(call->pipeline))
        return false;
    task->type = result_type(task, operand_count, rule);
    if (rule == KEEPS_COMPLEX)
        check_complex_operands(task, operand_count, "name one with type, or cast");
    task->format = call_format(call, operand_count, task->type);
    task->real =
        type_to_compute_in(task, operand_count, call_has(call, operand_count + OPTION_TYPE));
    return pipeline_ok(call->pipeline);
}

bool task_begin_plain(struct task *task, struct weft_call *call, struct plain_form form)
{
    int count = form.operand_count;
    bool masked = form.mask && call_has(call, form.mask);
    read_operands(task, call, count, form.rule);
    if (masked)
        task->operands[count] = call_mask(call, form.mask, ACCEPTS_ANY_EXTENT);
    task->frame = frame_around(call, task->operands, count + masked, form.keep_alpha);
    if (!pipeline_ok(call->pipeline))
        return false;
    task->type = task->frame.lead->array->type;
    check_complex_operands(task, count, "cast the first array");
    task->format = (struct format){.type = type_real(task->type)};
    task->real = type_to_compute_in(task, count, false);
    return pipeline_ok(call->pipeline);
}

node_id task_node(const struct task *task, int operand, int leaf)
{
    enum scalar_type type = task->real;
    if (type == NO_SCALAR)
        type = operand_type(&task->operands[operand], type_scalar(task->frame.lead->array->type));
    return frame_node(&task->frame, &task->operands[operand], leaf, type);
}

struct complex_nodes task_complex(const struct task *task, int operand)
{
    node_id real = task_node(task, operand, 0);
    return (struct complex_nodes){real, task_node(task, operand, 1)};
}

weft_value task_result(const struct task *task, struct complex_nodes parts)
{
    struct value *result = value_create(task->frame.call->pipeline, task->type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = i == 0 ? parts.real : parts.imag;
    return frame_result(&task->frame, result);
}

weft_value apply_arithmetic(const weft_operation *operation, int count, const weft_value *operands,
                            const weft_arithmetic_options *options)
{
    weft_arithmetic_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[3 + OPTION_KEEP_ALPHA + 1];
    for (int i = 0; i < count; i++)
        arguments[i] = pass_value(operands[i]);
    arguments[count + OPTION_TYPE] = pass_option(chosen.type);
    arguments[count + OPTION_SCALE] = pass_option(chosen.scale);
    arguments[count + OPTION_ROUNDING] = pass_option(chosen.rounding);
    arguments[count + OPTION_WRAP] = pass_option(chosen.wrap);
    arguments[count + OPTION_KEEP_ALPHA] = pass_option(chosen.keep_alpha);
    return apply_operation(operation, arguments);
}

weft_value apply_to_elements(const weft_operation *operation, int count, const weft_value *operands,
                             const weft_element_options *options)
{
    weft_argument arguments[3 + 1];
    for (int i = 0; i < count; i++)
        arguments[i] = pass_value(operands[i]);
    arguments[count] = pass_option(OPTIONS_OR_DEFAULTS(options).keep_alpha);
    return apply_operation(operation, arguments);
}
