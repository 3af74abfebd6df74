/* program   = { statement ( new line | ";" ) }
 * statement = [ "out" ] name "=" expression | "out" name | expression */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "text/parser.h"

enum { TEXT_BYTES_PER_BUCKET = 8 };

struct output {
    weft_named_value named;
    struct output *earlier;
};

struct program {
    struct output *last_output;
    int output_count;
    const char *last_name;
    struct operand last_operand;
};

static void add_output(struct parser *parser, struct program *program, const char *name,
                       struct operand operand)
{
    struct output *output = text_allocate(parser, 1, sizeof *output);
    if (!output)
        return;
    *output = (struct output){{name, text_array(parser, operand)}, program->last_output};
    program->last_output = output;
    program->output_count++;
}

static void mark_output(struct parser *parser, struct program *program, struct span name,
                        struct variable *variable)
{
    if (variable->is_output)
        text_fail(parser, WEFT_INVALID, name, "there is already an output named '%.*s'",
                  SHOWN(name));
    variable->is_output = true;
    add_output(parser, program, variable->name, variable->operand);
}

static void parse_statement(struct parser *parser, struct program *program)
{
    bool is_output = parser->token.kind == TOKEN_NAME && parser->next.kind == TOKEN_NAME &&
                     text_word_is(parser->token.place, "out");
    if (is_output)
        text_take(parser);
    struct span name = parser->token.place;
    bool assigns = parser->token.kind == TOKEN_NAME && parser->next.kind == '=';
    if (assigns) {
        text_take(parser);
        text_take(parser);
    } else if (is_output && parser->next.kind != TOKEN_BREAK && parser->next.kind != TOKEN_END) {
        text_fail(parser, WEFT_INVALID, name, "an output needs a name: out NAME = ...");
    }
    program->last_operand = text_resolved(parser, text_expression(parser));
    program->last_name = "result";
    if (text_failed(parser) || (!assigns && !is_output))
        return;
    struct variable *variable = text_assign(parser, name, program->last_operand);
    if (!variable)
        return;
    program->last_name = variable->name;
    if (is_output)
        mark_output(parser, program, name, variable);
}

static void parse_program(struct parser *parser, struct program *program)
{
    while (parser->token.kind != TOKEN_END) {
        if (text_take_if(parser, TOKEN_BREAK))
            continue;
        parse_statement(parser, program);
        if (parser->token.kind != TOKEN_END)
            text_expect(parser, TOKEN_BREAK, "'|' or the end of the statement");
    }
    if (!program->last_name)
        text_fail(parser, WEFT_INVALID, parser->token.place, "the program is empty");
    else if (program->output_count == 0 && !text_failed(parser))
        add_output(parser, program, program->last_name, program->last_operand);
}

static void declare_inputs(struct parser *parser, const weft_named_value *inputs, int count)
{
    struct span start = {parser->text, 0};
    parser->bucket_count =
        (size_t)(parser->end - parser->text) / TEXT_BYTES_PER_BUCKET + (size_t)count + 1;
    parser->buckets = text_allocate(parser, parser->bucket_count, sizeof(struct variable *));
    text_check_pipeline(parser, start);
    for (int i = 0; i < count && !text_failed(parser); i++) {
        const char *given = inputs[i].name;
        struct span name = {given, given ? (int)strnlen(given, WEFT_MAX_TEXT_SIZE) : 0};
        if (inputs[i].value.kind == WEFT_ABSENT)
            text_fail(parser, WEFT_INVALID, start, "input %d has no value", i + 1);
        else if (!given && parser->unnamed_input.kind != WEFT_ABSENT)
            text_fail(parser, WEFT_INVALID, start, "only one input may be unnamed");
        else if (!given)
            parser->unnamed_input = inputs[i].value;
        else if (text_variable(parser, name))
            text_fail(parser, WEFT_INVALID, start, "two inputs are named '%.*s'", SHOWN(name));
        else
            text_assign(parser, name, (struct operand){OPERAND_VALUE, start, inputs[i].value});
    }
}

/* One allocation: the header, the items, then their names. */
static weft_text_outputs *packed_outputs(const struct program *program)
{
    size_t size = sizeof(weft_text_outputs);
    for (const struct output *each = program->last_output; each; each = each->earlier)
        size += sizeof each->named + strlen(each->named.name) + 1;
    weft_text_outputs *outputs = malloc(size);
    if (!outputs)
        return nullptr;
    weft_named_value *items = (weft_named_value *)(outputs + 1);
    weft_named_value *item = items + program->output_count;
    char *names = (char *)item;
    for (const struct output *each = program->last_output; each; each = each->earlier) {
        *--item = (weft_named_value){names, each->named.value};
        names = stpcpy(names, each->named.name) + 1;
    }
    *outputs = (weft_text_outputs){program->output_count, items};
    return outputs;
}

weft_status weft_text_record(weft_pipeline *pipeline, const char *text, size_t size,
                             const weft_named_value *inputs, int input_count,
                             weft_text_outputs **outputs, weft_error *error)
{
    if (outputs)
        *outputs = nullptr;
    if (!outputs || !text || input_count < 0 || (input_count > 0 && !inputs))
        return fail(error, WEFT_INVALID, "weft_text_record: text, inputs or outputs is missing");
    struct parser parser = {.pipeline = pipeline, .text = text, .end = text + size};
    parser.c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!parser.c_locale)
        return fail_no_memory(error);

    struct program program = {};
    text_start(&parser);
    if (!text_failed(&parser))
        declare_inputs(&parser, inputs, input_count);
    parse_program(&parser, &program);
    if (!text_failed(&parser)) {
        *outputs = packed_outputs(&program);
        if (!*outputs)
            fail_no_memory(&parser.error);
    }
    if (text_failed(&parser) && error)
        *error = parser.error;
    freelocale(parser.c_locale);
    arena_free(&parser.arena);
    return parser.error.status;
}

void weft_text_outputs_destroy(weft_text_outputs *outputs)
{
    free(outputs);
}
