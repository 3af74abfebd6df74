/* Converts an operand to what a parameter takes. */
#include <stdio.h>
#include <string.h>

#include "text/parser.h"

static bool is_number(struct operand operand)
{
    weft_value_kind kind = operand.value.kind;
    return kind == WEFT_NUMBER || kind == WEFT_INTEGER || kind == WEFT_UNSIGNED;
}

static bool read_choice(struct parser *parser, const weft_parameter *parameter,
                        struct operand operand, weft_argument *argument)
{
    if (operand.kind != OPERAND_WORD && !is_number(operand))
        return false;
    for (int i = 0; parameter->choices[i]; i++) {
        if (text_word_is(operand.place, parameter->choices[i])) {
            argument->integer = i;
            return true;
        }
    }
    weft_spelling spelling = text_spelling(operand.place);
    char problem[64], advice[200] = "the choices are";
    for (int i = 0; parameter->choices[i]; i++) {
        size_t used = strlen(advice);
        snprintf(advice + used, sizeof advice - used, "%s %s", i ? "," : "", parameter->choices[i]);
        weft_spelling_offer(&spelling, parameter->choices[i]);
    }
    snprintf(problem, sizeof problem, "unknown %s", parameter->name);
    text_fail_name(parser, problem, &spelling, advice);
    return false;
}

static bool read_integers(struct parser *parser, struct operand operand, weft_argument *argument)
{
    struct item single = {operand.value, operand.place};
    const struct list *list = operand.list;
    const struct item *items = list ? list->items : &single;
    argument->count = list ? list->count : 1;
    int64_t *integers = text_allocate(parser, (size_t)argument->count, sizeof *integers);
    if (!integers || (list && list->rank > 1))
        return false;
    for (int i = 0; i < argument->count; i++)
        if (!text_whole_number(items[i].number, &integers[i]))
            return false;
    argument->integers = integers;
    return true;
}

static weft_value apply_to_pair(weft_value first, weft_value second, void *operation)
{
    weft_argument arguments[WEFT_MAX_PARAMETERS] = {{.given = true, .value = first},
                                                    {.given = true, .value = second}};
    return weft_apply(first.pipeline, operation, arguments);
}

static bool read_operator(struct parser *parser, struct operand operand, weft_argument *argument)
{
    if (operand.kind != OPERAND_WORD)
        return false;
    const weft_operation *operation = text_required_operation(parser, operand.place);
    argument->user_operator = (weft_operator){apply_to_pair, (void *)operation};
    return operation && operation->parameters[0].kind == WEFT_TAKES_VALUE &&
           operation->parameters[1].name && operation->parameters[1].kind == WEFT_TAKES_VALUE;
}

static bool read_argument(struct parser *parser, const weft_parameter *parameter,
                          struct operand operand, weft_argument *argument)
{
    switch (parameter->kind) {
    case WEFT_TAKES_VALUE:
        argument->value = text_value(parser, text_resolved(parser, operand));
        return true;
    case WEFT_TAKES_INTEGER:
        return text_whole_number(text_resolved(parser, operand).value, &argument->integer);
    case WEFT_TAKES_NUMBER:
        operand = text_resolved(parser, operand);
        argument->number = text_real_number(operand.value);
        return is_number(operand);
    case WEFT_TAKES_FLAG:
        if (operand.kind == OPERAND_WORD && !text_variable(parser, operand.place))
            operand.value = text_named_constant(operand.place);
        else
            operand = text_resolved(parser, operand);
        return text_whole_number(operand.value, &argument->integer) &&
               (argument->integer == 0 || argument->integer == 1);
    case WEFT_TAKES_CHOICE:
        return read_choice(parser, parameter, operand, argument);
    case WEFT_TAKES_TYPE:
        if (operand.kind == OPERAND_WORD)
            argument->integer = text_required_type(parser, operand.place);
        return operand.kind == OPERAND_WORD;
    case WEFT_TAKES_INTEGERS:
        return read_integers(parser, text_resolved(parser, operand), argument);
    case WEFT_TAKES_WORD:
        argument->word = text_string(parser, operand.place);
        return operand.kind == OPERAND_WORD;
    case WEFT_TAKES_OPERATOR:
        return read_operator(parser, operand, argument);
    }
    return false;
}

weft_argument text_argument(struct parser *parser, const weft_operation *operation, int parameter,
                            struct operand operand)
{
    static const char *const expected[] = {
        [WEFT_TAKES_VALUE] = "an array or a constant",
        [WEFT_TAKES_INTEGER] = "a whole number that fits i64",
        [WEFT_TAKES_NUMBER] = "a number",
        [WEFT_TAKES_FLAG] = "true or false",
        [WEFT_TAKES_CHOICE] = "the name of a choice",
        [WEFT_TAKES_TYPE] = "a type, such as u8 or f32",
        [WEFT_TAKES_INTEGERS] = "a flat list of whole numbers",
        [WEFT_TAKES_WORD] = "a word",
        [WEFT_TAKES_OPERATOR] = "the name of an operation on two values",
    };
    const weft_parameter *taker = &operation->parameters[parameter];
    weft_argument argument = {.given = true};
    if (!read_argument(parser, taker, operand, &argument))
        text_fail(parser, WEFT_INVALID, operand.place, "%s: '%s' takes %s", operation->name,
                  taker->name, expected[taker->kind]);
    return argument;
}
