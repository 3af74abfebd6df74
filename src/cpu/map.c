/* Steps for constants, primitives and conversions. */
#include "cpu/compiler.h"
#include "cpu/worker.h"

static void run_constant(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct instruction *instruction = step->instruction;
    const union scalar *value = instruction->kind == DO_LITERAL
                                    ? &instruction->literal
                                    : &worker->bindings->parameters[instruction->source];
    fill_block(worker, &strip->slots[step->outputs[0]], value, instruction->type);
}

bool add_constant(struct compiler *compiler, int32_t index)
{
    struct step *step = add_step(compiler, run_constant, VARIES_NEVER, 0, 1);
    if (!step)
        return false;
    step->instruction = &compiler->layer->instructions[index];
    step->outputs[0] = index;
    return true;
}

static bool add_loop(struct compiler *compiler, map_loop *loop, const int32_t *inputs,
                     int32_t input_count, int32_t output)
{
    struct step *step =
        add_step(compiler, nullptr, compiler->routine->values[output].varies, input_count, 1);
    if (!step)
        return false;
    step->map = loop;
    step->may_overwrite = true;
    step->outputs[0] = output;
    for (int i = 0; i < input_count; i++)
        step->inputs[i] = inputs[i];
    return true;
}

bool add_map(struct compiler *compiler, int32_t index)
{
    const struct loops *loops = compiler->pass->loops;
    const struct instruction *instruction = &compiler->layer->instructions[index];
    int count = operand_count(instruction);
    enum scalar_type last = compiler->routine->values[instruction->operands[count - 1]].type;
    map_loop *loop = instruction->kind == DO_PRIMITIVE
                         ? loops->primitives[instruction->primitive][last]
                     : instruction->kind == DO_WRAP ? loops->wraps[last][instruction->type]
                                                    : loops->converts[last][instruction->type];
    return add_loop(compiler, loop, instruction->operands, count, index);
}

int32_t add_conversion(struct compiler *compiler, int32_t value, enum scalar_type type, bool wraps)
{
    const struct loops *loops = compiler->pass->loops;
    struct routine *routine = compiler->routine;
    enum scalar_type from = routine->values[value].type;
    int32_t result = routine->value_count++;
    routine->values[result] = (struct value){.type = type, .varies = VARIES_BY_POINT};
    map_loop *loop =
        wraps && loops->wraps[from][type] ? loops->wraps[from][type] : loops->converts[from][type];
    return add_loop(compiler, loop, &value, 1, result) ? result : NO_VALUE;
}

int32_t add_strip_of(struct compiler *compiler, int32_t value, enum scalar_type type)
{
    const struct value *given = &compiler->routine->values[value];
    if (given->type == type && given->varies == VARIES_BY_POINT)
        return value;
    return add_conversion(compiler, value, type, true);
}
