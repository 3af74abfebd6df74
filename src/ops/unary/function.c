#include "ops/unary/function.h"

weft_value lower_function(struct weft_call *call)
{
    const struct function *function = (const struct function *)call->operation;
    int count = function->operand_count;
    weft_argument arguments[2 + OPTION_KEEP_ALPHA + 1];
    memcpy(arguments, call->arguments, (size_t)(count + OPTION_KEEP_ALPHA + 1) * sizeof *arguments);
    if (count == 2 && !call_has(call, 1))
        arguments[1] = pass_value(weft_number(function->fallback));
    struct weft_call complete = {call->pipeline, call->operation, arguments};
    struct task task;
    if (!task_begin(&task, &complete, count, function->takes))
        return call_result(call, nullptr);
    if (type_is_complex(task.type))
        return task_result(&task, function->parts(&task));
    return task_result(&task, (struct complex_nodes){function->real(&task, function), NO_NODE});
}

/* Binary places and truncation bring results so near a rounding boundary that f32 misjudges some
 * of those of 16 bits. */
static bool outgrows_f32(const struct task *task, enum scalar_type type)
{
    struct format format = task->format;
    bool is_fine = format.scale < 0 || format.rounding == WEFT_TOWARD_ZERO;
    return working_float(type) == SCALAR_f64 ||
           (is_fine && !type_is_float(format.type) && scalar_size(type) > 1);
}

enum scalar_type function_float(const struct task *task)
{
    const struct function *function = (const struct function *)task->frame.call->operation;
    bool wide = outgrows_f32(task, type_scalar(task->type));
    for (const struct operand *each = task->operands;
         each < task->operands + function->operand_count; each++)
        wide |= !each->is_constant && outgrows_f32(task, operand_type(each, SCALAR_f32));
    return wide ? SCALAR_f64 : SCALAR_f32;
}

node_id by_primitive(const struct task *task, const struct function *function)
{
    node_id a = function_node(task, 0, 0);
    node_id b = function->operand_count == 2 ? function_node(task, 1, 0) : NO_NODE;
    return task_formatted(task, node_binary(task_pipeline(task), function->primitive, a, b));
}
