#include "ops/arithmetic/task.h"

struct format call_format(struct weft_call *call, int first, weft_type type)
{
    struct format format = {
        .type = type_real(type),
        .scale = (int)call_integer_within(call, first + OPTION_SCALE, EXACT_LEAST_SCALE,
                                          EXACT_MOST_SCALE),
        .rounding = (weft_rounding)call_integer(call, first + OPTION_ROUNDING),
        .wrap = call_integer(call, first + OPTION_WRAP),
    };
    if (type_is_float(type) && (format.wrap || format.rounding != WEFT_TIES_TO_EVEN))
        call_refuse(call, first + (format.wrap ? OPTION_WRAP : OPTION_ROUNDING),
                    "applies to integer results, not to %s", weft_type_name(type));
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
    for (int i = 0; i < count; i++)
        if (rule == KEEPS_COMPLEX && operand_is_complex(&task->operands[i]) &&
            !type_is_complex(type))
            call_refuse(
                call, i,
                "a complex operand needs a complex result, got %s: name one with type, or cast",
                weft_type_name(type));
    return type;
}

static enum scalar_type type_to_compute_in(const struct task *task, int count)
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
        if (scalar_is_float(type) && !scalar_is_float(lead) && !call_has(call, count + OPTION_TYPE))
            call_refuse(call, operand->argument,
                        "expected integers or a constant beside an array of %s, got an array of "
                        "%s: cast one of them",
                        weft_type_name(task->frame.lead->array->type), scalar_name(type));
    }
    if (!floats)
        return NO_SCALAR;
    return wide ? SCALAR_f64 : SCALAR_f32;
}

bool task_begin(struct task *task, struct weft_call *call, int operand_count,
                enum complex_rule rule)
{
    unsigned accepts =
        ACCEPTS_ANY_EXTENT | (rule == REFUSES_COMPLEX ? ACCEPTS_REAL : ACCEPTS_COMPLEX);
    for (int i = 0; i < operand_count; i++)
        task->operands[i] = call_operand(call, i, accepts);
    task->frame =
        frame_around(call, task->operands, operand_count, operand_count + OPTION_KEEP_ALPHA);
    if (!pipeline_ok(call->pipeline))
        return false;
    task->type = result_type(task, operand_count, rule);
    task->format = call_format(call, operand_count, task->type);
    task->real = type_to_compute_in(task, operand_count);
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
