#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/program.h"
#include "reference/judge.h"
#include "support/require.h"

struct parser {
    struct program *program;
    const char *at;
};

static void expect(const struct parser *parser, bool found, const char *what)
{
    if (!found)
        give_up("expected %s before \"%.40s\"", what, parser->at);
}

static char next_character(struct parser *parser)
{
    parser->at += strspn(parser->at, " ");
    if (*parser->at == '#')
        parser->at += strcspn(parser->at, "\n");
    return *parser->at;
}

static bool take(struct parser *parser, char character)
{
    bool found = next_character(parser) == character;
    parser->at += found;
    return found;
}

static bool take_name(struct parser *parser, char *name)
{
    size_t length = 0;
    if (isalpha(next_character(parser)) || *parser->at == '_')
        while (length < NAME_SIZE - 1 && (isalnum(*parser->at) || *parser->at == '_'))
            name[length++] = *parser->at++;
    name[length] = '\0';
    return length > 0;
}

/* Takes "name =", or nothing. */
static bool take_label(struct parser *parser, char *name)
{
    const char *start = parser->at;
    if (take_name(parser, name) && take(parser, '='))
        return true;
    parser->at = start;
    name[0] = '\0';
    return false;
}

static int append(struct program *program, const struct step *step)
{
    if (program->count == program->capacity) {
        program->capacity = 2 * program->capacity + 8;
        struct step *steps = require_memory(program->capacity * sizeof *steps);
        if (program->steps)
            memcpy(steps, program->steps, program->count * sizeof *steps);
        free(program->steps);
        program->steps = steps;
    }
    program->steps[program->count] = *step;
    return program->count++;
}

static weft_value parse_number(struct parser *parser)
{
    bool negative = next_character(parser) == '-';
    const char *start = parser->at;
    char *end = nullptr;
    double number = strtod(start, &end);
    expect(parser, end > start, "a number");
    parser->at = end;
    if (start + strspn(start, "-0123456789") < end)
        return weft_number(number);
    uint64_t natural = strtoull(start, nullptr, 10);
    return negative || natural <= INT64_MAX ? weft_integer((int64_t)natural)
                                            : weft_unsigned(natural);
}

static struct argument parse_list(struct parser *parser)
{
    struct argument argument = {A_LIST};
    while (!take(parser, ']')) {
        char *end = nullptr;
        expect(parser, argument.count < LONGEST_LIST, "a shorter list");
        argument.list[argument.count++] = strtod(parser->at, &end);
        expect(parser, end > parser->at, "a number");
        parser->at = end;
        take(parser, ',');
    }
    return argument;
}

static int parse_chain(struct parser *parser);

static struct argument parse_argument(struct parser *parser, weft_parameter_kind kind)
{
    if (take(parser, '['))
        return parse_list(parser);
    if (isdigit(next_character(parser)) || *parser->at == '-')
        return (struct argument){A_NUMBER, .number = parse_number(parser)};
    if (kind == WEFT_TAKES_VALUE)
        return (struct argument){A_STEP, .step = parse_chain(parser)};
    struct argument argument = {A_WORD};
    expect(parser, take_name(parser, argument.word), "a word");
    return argument;
}

/* `piped` is the step before the bar, or -1. */
static int parse_call(struct parser *parser, const char *name, int piped)
{
    struct step step = {.operation = weft_operation_named(name)};
    expect(parser, step.operation != nullptr, "an operation");
    const weft_parameter *parameters = step.operation->parameters;
    int position = 0;
    if (piped >= 0)
        step.arguments[position++] = (struct argument){A_STEP, .step = piped};
    for (bool open = take(parser, '('); open && !take(parser, ')'); take(parser, ',')) {
        char label[NAME_SIZE];
        int slot = position++;
        if (take_label(parser, label))
            for (slot = 0; parameters[slot].name && strcmp(parameters[slot].name, label) != 0;)
                slot++;
        expect(parser, parameters[slot].name != nullptr, "a parameter");
        step.arguments[slot] = parse_argument(parser, parameters[slot].kind);
    }
    if (take(parser, '.'))
        expect(parser, take_name(parser, step.part), "a part");
    return append(parser->program, &step);
}

static int parse_chain(struct parser *parser)
{
    char name[NAME_SIZE];
    expect(parser, take_name(parser, name), "a name");
    int step = parser->program->count - 1;
    if (next_character(parser) == '(')
        step = parse_call(parser, name, -1);
    else
        while (step >= 0 && strcmp(parser->program->steps[step].name, name) != 0)
            step--;
    expect(parser, step >= 0, "a variable");
    while (take(parser, '|')) {
        expect(parser, take_name(parser, name), "an operation");
        step = parse_call(parser, name, step);
    }
    return step;
}

void program_add_statements(struct program *program, const char *text)
{
    struct parser parser = {program, text};
    while (next_character(&parser)) {
        if (take(&parser, '\n') || take(&parser, ';'))
            continue;
        bool is_output = strncmp(parser.at, "out ", 4) == 0;
        parser.at += is_output ? 4 : 0;
        char name[NAME_SIZE];
        take_label(&parser, name);
        int step = parse_chain(&parser);
        memcpy(program->steps[step].name, name, NAME_SIZE);
        program->steps[step].is_output = is_output;
    }
}

void program_add_inputs(struct program *program, const char *inputs)
{
    struct parser parser = {program, inputs};
    while (next_character(&parser)) {
        struct step step = {};
        char type[NAME_SIZE];
        expect(&parser,
               take_label(&parser, step.name) && take_name(&parser, type) && take(&parser, ':'),
               "NAME=TYPE:SHAPE");
        step.layout.type = type_named(type);
        while (isdigit(*parser.at) && step.layout.rank < WEFT_MAX_RANK) {
            char *end = nullptr;
            step.layout.shape[step.layout.rank++] = strtoll(parser.at, &end, 10);
            parser.at = end + (*end == 'x');
        }
        step.layout = packed(&step.layout);
        append(program, &step);
    }
}
