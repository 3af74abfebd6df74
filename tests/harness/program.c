#include "harness/program.h"

#include <stdlib.h>
#include <string.h>

#include "reference/judge.h"
#include "support/require.h"

void program_free(struct program *program)
{
    free(program->steps);
}

bool program_gives(const struct program *program, int step)
{
    if (program->steps[step].is_output || step < program->count - 1)
        return program->steps[step].is_output;
    for (int i = 0; i < program->count; i++)
        if (program->steps[i].is_output)
            return false;
    return true;
}

static struct operand operand_of(const struct argument *argument, const weft_view *views)
{
    weft_view numbers = {(void *)argument->list, .type = WEFT_F64, .rank = 1,
                         .shape = {argument->count}, .strides = {sizeof(double)}};
    switch (argument->kind) {
    case NOT_GIVEN:
        return (struct operand){};
    case A_STEP:
        return (struct operand){.view = views[argument->step]};
    case A_WORD:
        return (struct operand){.word = argument->word};
    case A_NUMBER:
        numbers = (weft_view){(void *)&argument->number.as, .type = WEFT_F64};
        if (argument->number.kind != WEFT_NUMBER)
            numbers.type = argument->number.kind == WEFT_INTEGER ? WEFT_I64 : WEFT_U64;
        break;
    case A_LIST:
        break;
    }
    return (struct operand){.view = numbers, .is_text = true};
}

struct call step_call(const struct step *step, const weft_view *views)
{
    struct call call = {step->operation, step->part[0] ? step->part : nullptr};
    for (int i = 0; i < WEFT_MAX_PARAMETERS; i++)
        call.operands[i] = operand_of(&step->arguments[i], views);
    return call;
}

static int64_t word_number(const weft_parameter *parameter, const char *word)
{
    if (parameter->kind == WEFT_TAKES_TYPE)
        return type_named(word);
    if (parameter->kind != WEFT_TAKES_CHOICE)
        return strcmp(word, "true") == 0;
    for (int i = 0; parameter->choices[i]; i++)
        if (strcmp(parameter->choices[i], word) == 0)
            return i;
    give_up("%s has no choice %s", parameter->name, word);
}

/* `integers` is room for a list. */
static weft_argument table_argument(const weft_parameter *parameter,
                                    const struct argument *argument, const weft_value *values,
                                    int64_t *integers)
{
    weft_argument result = {.given = argument->kind != NOT_GIVEN};
    if (argument->kind == A_STEP) {
        result.value = values[argument->step];
    } else if (argument->kind == A_WORD) {
        result.word = argument->word;
        result.integer = word_number(parameter, argument->word);
    } else if (parameter->kind == WEFT_TAKES_VALUE) {
        result.value = argument->kind == A_LIST ? weft_list(argument->list, argument->count)
                                                : argument->number;
    } else if (result.given) {
        struct operand numbers = operand_of(argument, nullptr);
        result.count = (int)length_of(&numbers.view);
        for (int i = 0; i < result.count; i++)
            integers[i] = (int64_t)number_in(&numbers, i);
        result.integers = integers;
        result.integer = integers[0];
        result.number = (double)number_in(&numbers, 0);
    }
    return result;
}

weft_value step_record(const struct step *step, weft_pipeline *pipeline, const weft_value *values)
{
    if (!step->operation)
        return weft_input(pipeline, step->name, &step->layout);
    weft_argument arguments[WEFT_MAX_PARAMETERS];
    int64_t integers[WEFT_MAX_PARAMETERS][LONGEST_LIST] = {{0}};
    for (int i = 0; i < WEFT_MAX_PARAMETERS; i++)
        arguments[i] = table_argument(&step->operation->parameters[i], &step->arguments[i], values,
                                      integers[i]);
    weft_value result = weft_apply(pipeline, step->operation, arguments);
    return step->part[0] ? weft_part(result, step->part) : result;
}
