/* expression = term { "|" name [arguments] parts }
 * term       = ( number | list | type list | name [arguments] | "(" expression ")" ) parts
 * parts      = { "." name } */
#include "text/parser.h"

static struct operand value_at(struct span place, weft_value value)
{
    return (struct operand){.kind = OPERAND_VALUE, .place = place, .value = value};
}

struct operand text_resolved(struct parser *parser, struct operand operand)
{
    if (operand.kind != OPERAND_WORD)
        return operand;
    struct span word = operand.place;
    const struct variable *variable = text_variable(parser, word);
    if (variable) {
        operand = variable->operand;
        operand.place = word;
        return operand;
    }
    weft_value constant = text_named_constant(word);
    if (constant.kind != WEFT_ABSENT)
        return value_at(word, constant);
    if (text_operation(word))
        return text_call(parser, word, (struct operand){}, false);

    weft_spelling spelling = text_spelling(word);
    text_offer_variables(parser, &spelling);
    text_offer_operations(&spelling);
    bool has_unnamed_input = parser->unnamed_input.kind != WEFT_ABSENT;
    text_fail_name(parser, "unknown name", &spelling,
                   has_unnamed_input ? "if it means the unnamed input, give that as NAME=FILE"
                                     : "no variable, named input or operation has it");
    return (struct operand){.place = word};
}

static struct operand part_of(struct parser *parser, struct operand whole, struct span name)
{
    weft_value value = whole.value;
    if (value.kind != WEFT_STEP || !weft_part_name(value, 0)) {
        text_fail(parser, WEFT_INVALID, name, "this value has no parts");
        return whole;
    }
    weft_spelling spelling = text_spelling(name);
    for (int i = 0; weft_part_name(value, i); i++) {
        if (text_word_is(name, weft_part_name(value, i))) {
            weft_value part = weft_part(value, weft_part_name(value, i));
            text_check_pipeline(parser, name);
            return value_at(name, part);
        }
        weft_spelling_offer(&spelling, weft_part_name(value, i));
    }
    if (!spelling.nearest)
        spelling.nearest = weft_part_name(value, 0);
    text_fail_name(parser, "unknown part", &spelling, "");
    return whole;
}

static struct operand parse_parts(struct parser *parser, struct operand operand)
{
    while (text_take_if(parser, '.')) {
        operand = text_resolved(parser, operand);
        struct span name = text_expect(parser, TOKEN_NAME, "a part's name after '.'").place;
        if (!text_failed(parser))
            operand = part_of(parser, operand, name);
    }
    return operand;
}

static struct operand parse_named_term(struct parser *parser)
{
    struct span name = text_take(parser).place;
    if (parser->token.kind == '(')
        return text_call(parser, name, (struct operand){}, true);
    if (parser->token.kind != '[')
        return (struct operand){.kind = OPERAND_WORD, .place = name};
    weft_type type = text_required_type(parser, name);
    const struct list *list = text_list(parser);
    return value_at(name, list ? text_typed_array(parser, list, type) : (weft_value){});
}

static struct operand parse_term(struct parser *parser)
{
    struct operand term = {.place = parser->token.place};
    switch (parser->token.kind) {
    case TOKEN_NAME:
        return parse_named_term(parser);
    case TOKEN_NUMBER:
        return value_at(term.place, text_take(parser).number);
    case '[':
        term.list = text_list(parser);
        term.kind = term.list ? OPERAND_LIST : OPERAND_ABSENT;
        return term;
    case '(':
        text_take(parser);
        term = text_resolved(parser, text_expression(parser));
        text_expect(parser, ')', "')'");
        return term;
    default:
        text_fail_expected(parser, "a name, a number or a list");
        return term;
    }
}

struct operand text_expression(struct parser *parser)
{
    struct operand operand = parse_parts(parser, parse_term(parser));
    while (text_take_if(parser, '|')) {
        operand = text_resolved(parser, operand);
        struct span name = text_expect(parser, TOKEN_NAME, "an operation after '|'").place;
        operand = parse_parts(parser, text_call(parser, name, operand, parser->token.kind == '('));
    }
    return operand;
}
