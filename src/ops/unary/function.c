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

enum scalar_type function_float(const struct task *task)
{
    const struct function *function = (const struct function *)task->frame.call->operation;
    bool wide = working_float(type_scalar(task->type)) == SCALAR_f64;
    for (const struct operand *each = task->operands;
         each < task->operands + function->operand_count; each++)
        wide |= !each->is_constant && working_float(operand_type(each, SCALAR_f32)) == SCALAR_f64;
    return wide ? SCALAR_f64 : SCALAR_f32;
}

node_id by_primitive(const struct task *task, const struct function *function)
{
    node_id a = function_node(task, 0, 0);
    node_id b = function->operand_count == 2 ? function_node(task, 1, 0) : NO_NODE;
    return task_formatted(task, node_binary(task_pipeline(task), function->primitive, a, b));
}
