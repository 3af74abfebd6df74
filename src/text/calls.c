/* Matches a call's arguments with its operation's parameters, and records the step. */
#include <stdio.h>
#include <string.h>

#include "text/parser.h"

struct text_call {
    const weft_operation *operation;
    struct span name;
    int parameter_count, positional_count;
    struct operand positional[WEFT_MAX_PARAMETERS + 1];
    struct operand bound[WEFT_MAX_PARAMETERS]; /* by parameter */
};

static int parameter_named(struct parser *parser, const struct text_call *call, struct span name)
{
    weft_spelling spelling = text_spelling(name);
    char advice[200];
    snprintf(advice, sizeof advice, "%s takes", call->operation->name);
    for (int i = 0; i < call->parameter_count; i++)
        if (text_word_is(name, call->operation->parameters[i].name))
            return i;
    for (int i = 0; i < call->parameter_count; i++) {
        const char *valid = call->operation->parameters[i].name;
        size_t used = strlen(advice);
        snprintf(advice + used, sizeof advice - used, "%s %s", i ? "," : "", valid);
        weft_spelling_offer(&spelling, valid);
    }
    text_fail_name(parser, "unknown parameter", &spelling, advice);
    return 0;
}

static void bind_operand(struct parser *parser, struct text_call *call, int parameter,
                         struct operand operand)
{
    if (parameter >= call->parameter_count)
        text_fail(parser, WEFT_INVALID, operand.place,
                  "too many arguments: %s takes %d, counting the one that it works on",
                  call->operation->name, call->parameter_count);
    else if (call->bound[parameter].kind != OPERAND_ABSENT)
        text_fail(parser, WEFT_INVALID, operand.place, "%s is given '%s' twice",
                  call->operation->name, call->operation->parameters[parameter].name);
    else
        call->bound[parameter] = operand;
}

static void parse_arguments(struct parser *parser, struct text_call *call)
{
    bool named_before = false;
    text_take(parser);
    while (parser->token.kind != ')' && !text_failed(parser)) {
        if (parser->token.kind == TOKEN_NAME && parser->next.kind == '=') {
            int parameter = parameter_named(parser, call, text_take(parser).place);
            text_take(parser);
            bind_operand(parser, call, parameter, text_expression(parser));
            named_before = true;
        } else if (named_before) {
            text_fail_expected(parser, "name=value after another named argument");
        } else if (call->positional_count < call->parameter_count) {
            call->positional[call->positional_count++] = text_expression(parser);
        } else {
            bind_operand(parser, call, call->parameter_count, text_expression(parser));
        }
        if (!text_take_if(parser, ','))
            break;
    }
    text_expect(parser, ')', "',' or ')'");
}

static bool is_array(const struct parser *parser, struct operand operand)
{
    if (operand.kind != OPERAND_WORD)
        return operand.value.kind == WEFT_STEP;
    const struct variable *variable = text_variable(parser, operand.place);
    return variable && variable->operand.value.kind == WEFT_STEP;
}

static bool has_array_operand(const struct parser *parser, const struct text_call *call)
{
    for (int i = 0; i < call->positional_count; i++) {
        struct operand operand = call->positional[i];
        /* In sum(abs) the word is an operation; in threshold(less, 5) it is a choice. */
        bool is_call = i == 0 && operand.kind == OPERAND_WORD &&
                       call->operation->parameters[1].kind != WEFT_TAKES_CHOICE &&
                       call->operation->parameters[1].kind != WEFT_TAKES_TYPE &&
                       text_operation(operand.place) && !text_variable(parser, operand.place);
        if (call->operation->parameters[i].kind == WEFT_TAKES_VALUE &&
            (is_call || is_array(parser, operand)))
            return true;
    }
    return false;
}

/* The first required parameter from `first` on that has no argument, or -1. */
static int first_missing(const struct text_call *call, int first)
{
    for (int i = first; i < call->parameter_count; i++)
        if (!call->operation->parameters[i].fallback && call->bound[i].kind == OPERAND_ABSENT)
            return i;
    return -1;
}

static bool takes_unnamed_input(const struct parser *parser, const struct text_call *call)
{
    if (parser->unnamed_input.kind == WEFT_ABSENT || call->bound[0].kind != OPERAND_ABSENT ||
        call->operation->parameters[0].kind != WEFT_TAKES_VALUE ||
        call->positional_count == call->parameter_count)
        return false;
    return first_missing(call, call->positional_count) >= 0 || !has_array_operand(parser, call);
}

static void bind_positional(struct parser *parser, struct text_call *call, struct operand first)
{
    if (first.kind == OPERAND_ABSENT && takes_unnamed_input(parser, call))
        first = (struct operand){OPERAND_VALUE, call->name, parser->unnamed_input};
    int shift = first.kind != OPERAND_ABSENT;
    if (shift)
        bind_operand(parser, call, 0, first);
    for (int i = 0; i < call->positional_count; i++)
        bind_operand(parser, call, i + shift, call->positional[i]);

    int missing = first_missing(call, 0);
    if (missing < 0)
        return;
    const weft_parameter *parameters = call->operation->parameters;
    if (!shift && parameters[0].kind == WEFT_TAKES_VALUE && !has_array_operand(parser, call) &&
        (call->bound[0].kind != OPERAND_WORD || missing == 0) && !is_array(parser, call->bound[0]))
        text_fail(parser, WEFT_INVALID, call->name,
                  "%s has nothing to work on: pipe a value into it, or give an unnamed input",
                  call->operation->name);
    else
        text_fail(parser, WEFT_INVALID, call->name, "%s needs the argument '%s'",
                  call->operation->name, parameters[missing].name);
}

static weft_value record_step(struct parser *parser, struct text_call *call)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {};
    bool any_array = false;
    for (int i = 0; i < call->parameter_count && !text_failed(parser); i++) {
        if (call->bound[i].kind != OPERAND_ABSENT)
            arguments[i] = text_argument(parser, call->operation, i, call->bound[i]);
        any_array |= arguments[i].value.kind == WEFT_STEP;
    }
    if (!any_array && arguments[0].value.kind != WEFT_ABSENT)
        arguments[0].value = text_array(parser, text_resolved(parser, call->bound[0]));
    if (text_failed(parser))
        return (weft_value){};
    weft_value result = weft_apply(parser->pipeline, call->operation, arguments);
    text_check_pipeline(parser, call->name);
    return result;
}

struct operand text_call(struct parser *parser, struct span name, struct operand piped,
                         bool has_arguments)
{
    struct operand result = {.kind = OPERAND_VALUE, .place = name};
    if (text_failed(parser))
        return result;
    struct text_call call = {.operation = text_required_operation(parser, name), .name = name};
    if (!call.operation)
        return result;
    while (call.operation->parameters[call.parameter_count].name)
        call.parameter_count++;
    if (has_arguments)
        parse_arguments(parser, &call);
    if (!text_failed(parser))
        bind_positional(parser, &call, piped);
    result.value = record_step(parser, &call);
    return result;
}
