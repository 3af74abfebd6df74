/* Finds operations, and applies them after the checks that their records allow. */
#include "ops/call.h"

static const weft_operation *const *const families[] = {
    arithmetic_family, algebraic_family,  elementary_family, activation_family,
    logic_family,      conversion_family, layout_family,     alpha_family,
    color_family,      lookup_family,     video_family,      filter_family,
    geometry_family,   statistics_family, histogram_family,  parallel_family,
};

const weft_operation *weft_operation_at(int index)
{
    for (int family = 0; family < COUNT_OF(families) && index >= 0; family++)
        for (const weft_operation *const *entry = families[family]; *entry; entry++)
            if (index-- == 0)
                return *entry;
    return nullptr;
}

const weft_operation *weft_operation_named(const char *name)
{
    for (int family = 0; family < COUNT_OF(families) && name; family++)
        for (const weft_operation *const *entry = families[family]; *entry; entry++)
            if (strcmp((*entry)->name, name) == 0)
                return *entry;
    return nullptr;
}

static void check_choice(struct weft_call *call, int argument, const char *const *choices)
{
    int64_t choice = call_integer(call, argument);
    for (int i = 0; choices[i]; i++)
        if (i == choice)
            return;
    struct name_list names = {};
    for (int i = 0; choices[i]; i++)
        name_list_add(&names, choices[i]);
    call_refuse(call, argument, "expected one of %s, got the number %" PRId64, names.text, choice);
}

static void check_integers(struct weft_call *call, int index, const weft_argument *argument)
{
    if (argument->count < 0 || argument->count > WEFT_MAX_RANK)
        step_fail(call->pipeline, argument->count < 0 ? WEFT_INVALID : WEFT_OVER_LIMIT,
                  "%s: expected at most %d axes, got %d", call->operation->parameters[index].name,
                  WEFT_MAX_RANK, argument->count);
    if (argument->count > 0 && !argument->integers)
        call_refuse(call, index, "expected %d integers, got NULL", argument->count);
}

static void check_given(struct weft_call *call, int index)
{
    const weft_parameter *parameter = &call->operation->parameters[index];
    const weft_argument *argument = &call->arguments[index];
    switch (parameter->kind) {
    case WEFT_TAKES_FLAG:
        call_integer_within(call, index, 0, 1);
        break;
    case WEFT_TAKES_CHOICE:
        check_choice(call, index, parameter->choices);
        break;
    case WEFT_TAKES_TYPE:
        if (argument->integer <= WEFT_NO_TYPE || argument->integer >= WEFT_RECORD)
            call_refuse(call, index, "expected bool or a type of number, got %s",
                        argument->integer == WEFT_RECORD ? "record" : "no type");
        break;
    case WEFT_TAKES_INTEGERS:
        check_integers(call, index, argument);
        break;
    case WEFT_TAKES_WORD:
        if (!argument->word)
            call_refuse(call, index, "expected a word, got NULL");
        break;
    case WEFT_TAKES_OPERATOR:
        if (!argument->user_operator.build)
            call_refuse(call, index, "expected an operator, got NULL");
        break;
    default:
        break;
    }
}

weft_value weft_apply(weft_pipeline *pipeline, const weft_operation *operation,
                      const weft_argument *arguments)
{
    if (!operation || !arguments) {
        pipeline_fail(pipeline, WEFT_INVALID, "expected an operation and its arguments, got NULL");
        return pipeline_publish(pipeline, nullptr);
    }
    if (!pipeline_begin_step(pipeline, operation->name))
        return pipeline_publish(pipeline, nullptr);
    struct weft_call call = {pipeline, operation, arguments};
    for (int i = 0; operation->parameters[i].name; i++) {
        if (arguments[i].given)
            check_given(&call, i);
        else if (!operation->parameters[i].fallback)
            call_refuse(&call, i, "this argument is required");
    }
    return pipeline_ok(pipeline) ? operation->lower(&call) : call_result(&call, nullptr);
}

weft_value apply_operation(const weft_operation *operation, const weft_argument *arguments)
{
    for (int i = 0; operation->parameters[i].name; i++)
        if (arguments[i].value.kind == WEFT_STEP)
            return weft_apply(arguments[i].value.pipeline, operation, arguments);
    return (weft_value){};
}
