#include <stdlib.h>

#include "base/sizes.h"
#include "cpu/compound.h"
#include "cpu/worker.h"

int64_t reserve(struct compiler *compiler, int64_t size)
{
    int64_t place = compiler->pass->worker_size;
    compiler->pass->worker_size += round_up(size, BLOCK);
    return place;
}

int64_t reserve_hot(struct compiler *compiler, int64_t size)
{
    compiler->hot_size += size;
    return reserve(compiler, size);
}

int64_t strip_size(int64_t count, enum scalar_type type)
{
    return (round_up(count, BLOCK) + 3 * (int64_t)BLOCK) * scalar_size(type);
}

struct step *add_step(struct compiler *compiler, step_function *run, enum varies varies,
                      int32_t input_count, int32_t output_count)
{
    struct routine *routine = compiler->routine;
    int32_t *values =
        arena_allocate(compiler->arena, (size_t)input_count + output_count + 1, sizeof *values);
    if (!values)
        return nullptr;
    compiler->step_count += varies == VARIES_BY_POINT;
    if (varies == VARIES_BY_POINT)
        routine->cost += (double)larger(1, larger(input_count / 2, output_count));
    struct step *step = &routine->steps[routine->step_count++];
    *step = (struct step){.run = run,
                          .varies = varies,
                          .input_count = input_count,
                          .output_count = output_count,
                          .inputs = values,
                          .outputs = values + input_count};
    return step;
}

const struct product *product_for(struct compiler *compiler, int32_t layer, int32_t part,
                                  enum scalar_type type, bool widens)
{
    const struct loops *loops = compiler->pass->loops;
    struct routine *source = &compiler->pass->routines[layer];
    const struct instruction *instructions = source->layer->instructions;
    struct product wanted = {source->layer->results[part], type};
    if (widens && instructions[wanted.instruction].type == type)
        wanted.instruction = narrow_source(loops, instructions, wanted.instruction);
    if (widens && loops->taps[COMBINE_ADD][instructions[wanted.instruction].type][type][type])
        wanted.type = instructions[wanted.instruction].type;
    for (int i = 0; i < source->product_count; i++)
        if (source->products[i].instruction == wanted.instruction &&
            source->products[i].type == wanted.type)
            return &source->products[i];
    source->products[source->product_count] = wanted;
    return &source->products[source->product_count++];
}

union scalar join_start(enum combine combine, enum scalar_type type)
{
    if (combine == COMBINE_ADD && scalar_is_float(type))
        return scalar_convert((union scalar){.as_f64 = -0.0}, SCALAR_f64, type);
    return scalar_identity(combine, type);
}

int operand_count(const struct instruction *instruction)
{
    int count = 0;
    while (count < 3 && instruction->operands[count] >= 0)
        count++;
    return count;
}

static bool are_alike(const struct instruction *a, const struct instruction *b)
{
    return a->kind == b->kind && a->source == b->source;
}

int32_t next_alike(const struct layer *layer, int32_t index)
{
    for (int32_t i = index + 1; i < layer->instruction_count; i++)
        if (are_alike(&layer->instructions[i], &layer->instructions[index]))
            return i;
    return -1;
}

int32_t count_alike(const struct layer *layer, int32_t index)
{
    int32_t count = 0;
    for (int32_t i = index; i >= 0; i = next_alike(layer, i))
        count++;
    return count;
}

static enum varies how_it_varies(const struct compiler *compiler,
                                 const struct instruction *instruction)
{
    enum varies varies = VARIES_NEVER;
    switch (instruction->kind) {
    case DO_LITERAL:
    case DO_PARAMETER:
    case DO_PRIMITIVE:
    case DO_CONVERT:
    case DO_WRAP:
    case DO_GATHER:
        for (int i = 0; i < operand_count(instruction); i++)
            varies = larger(varies, compiler->routine->values[instruction->operands[i]].varies);
        return varies;
    case DO_POSITION:
    case DO_LOAD:
        return instruction->varies == VARIES_BY_ROW && compiler->several_rows ? VARIES_BY_POINT
                                                                              : instruction->varies;
    case DO_TOTAL:
        return compiler->pass->stage->kind != STAGE_REDUCE || compiler->pass->across
                   ? VARIES_BY_POINT
                   : VARIES_BY_ROW;
    default:
        return VARIES_BY_POINT;
    }
}

/* What is known of each instruction while its layer is compiled. */
struct notes {
    int32_t *readers;
    bool *wanted; /* it still has to be given a step */
    struct compound *compounds;
};

static void note_values(struct compiler *compiler, struct notes notes)
{
    struct routine *routine = compiler->routine;
    routine->value_count = compiler->layer->instruction_count;
    for (int i = 0; i < routine->value_count; i++) {
        const struct instruction *instruction = &compiler->layer->instructions[i];
        routine->values[i] = (struct value){.type = instruction->type,
                                            .varies = how_it_varies(compiler, instruction)};
        notes.wanted[i] = instruction->kind >= DO_ACCUMULATE;
        for (int j = 0; j < operand_count(instruction); j++)
            notes.readers[instruction->operands[j]]++;
    }
    for (int i = 0; i < routine->product_count; i++) {
        struct product *product = &routine->products[i];
        struct value *value = &routine->values[product->instruction];
        bool as_it_is = value->type == product->type && value->varies == VARIES_BY_POINT;
        product->value = as_it_is ? product->instruction : NO_VALUE;
        value->is_placed = value->in_ring |= as_it_is;
        notes.readers[product->instruction]++;
        notes.wanted[product->instruction] = true;
    }
}

/* From the last instruction back, so that each compound is as large as it can be. */
static bool find_compounds(struct compiler *compiler, struct notes notes)
{
    struct search search = {compiler, compiler->layer->instructions, compiler->routine->values,
                            notes.readers};
    for (int32_t i = compiler->layer->instruction_count - 1; i >= 0; i--) {
        struct compound *compound = &notes.compounds[i];
        const struct instruction *instruction = &search.instructions[i];
        if (!notes.wanted[i])
            continue;
        bool found = !is_uniform(&search, i) &&
                     (find_squares(&search, i, compound) || find_window(&search, i, compound) ||
                      find_light_sum(&search, i, compound) || find_sum(&search, i, compound) ||
                      find_distance(&search, i, compound) || find_formula(&search, i, compound));
        if (search.out_of_memory)
            return false;
        for (int j = 0; j < (found ? compound->input_count : operand_count(instruction)); j++)
            notes.wanted[found ? compound->inputs[j] : instruction->operands[j]] = true;
    }
    return true;
}

static bool add_compound(struct compiler *compiler, int32_t index, const struct compound *compound)
{
    bool has_value = compiler->layer->instructions[index].kind < DO_ACCUMULATE;
    struct step *step =
        add_step(compiler, compound->run, VARIES_BY_POINT, compound->input_count, has_value);
    if (!step)
        return false;
    step->map = compound->map;
    step->plan = compound->plan;
    step->memory = compound->memory;
    step->may_overwrite = true;
    if (has_value)
        step->outputs[0] = index;
    compiler->routine->values[index].can_stream = compound->can_stream;
    for (int i = 0; i < compound->input_count; i++)
        step->inputs[i] = compound->inputs[i];
    return true;
}

static bool add_instruction(struct compiler *compiler, struct notes notes, int32_t index)
{
    static bool (*const adders[])(struct compiler *, int32_t) = {
        [DO_LITERAL] = add_constant,  [DO_PARAMETER] = add_constant,
        [DO_POSITION] = add_position, [DO_LOAD] = add_load,
        [DO_PRIMITIVE] = add_map,     [DO_CONVERT] = add_map,
        [DO_WRAP] = add_map,          [DO_SWEEP] = add_sweep,
        [DO_TOTAL] = add_total,       [DO_ACCUMULATE] = add_accumulate,
        [DO_STORE] = add_store,       [DO_SCATTER] = add_scatter,
        [DO_GATHER] = add_gather};
    enum instruction_kind kind = compiler->layer->instructions[index].kind;
    if (!notes.wanted[index])
        return true;
    if (kind == DO_LOAD || kind == DO_STORE || kind == DO_SWEEP)
        for (int32_t i = index; i >= 0; i = next_alike(compiler->layer, i))
            notes.wanted[i] = false;
    const struct compound *compound = &notes.compounds[index];
    return compound->run || compound->map ? add_compound(compiler, index, compound)
                                          : adders[kind](compiler, index);
}

static bool add_instructions(struct compiler *compiler, struct notes notes)
{
    const struct layer *layer = compiler->layer;
    /* A step may write its value straight to memory, which in place must follow every load. */
    for (int32_t i = 0; i < layer->instruction_count && compiler->pass->stage->in_place; i++)
        if (layer->instructions[i].kind == DO_LOAD && !add_instruction(compiler, notes, i))
            return false;
    for (int32_t i = 0; i < layer->instruction_count; i++)
        if (!add_instruction(compiler, notes, i))
            return false;
    return true;
}

static bool add_products(struct compiler *compiler)
{
    struct routine *routine = compiler->routine;
    for (int i = 0; i < routine->product_count; i++) {
        struct product *product = &routine->products[i];
        if (product->value == NO_VALUE)
            product->value = add_conversion(compiler, product->instruction, product->type, false);
        if (product->value == NO_VALUE)
            return false;
        routine->values[product->value].in_ring = true;
        product->pitch = strip_size(routine->capacity, product->type);
        product->ring = reserve_hot(compiler, product->pitch * routine->ring_rows);
    }
    return true;
}

bool compile_layer(struct compiler *compiler, int32_t layer)
{
    struct routine *routine = &compiler->pass->routines[layer];
    compiler->routine = routine;
    compiler->layer = routine->layer;
    size_t count = (size_t)routine->layer->instruction_count + 1;
    /* Each product, and each operand of a gather or an effect, may take a conversion. */
    size_t most = count + (size_t)routine->product_count;
    for (size_t i = 0; i + 1 < count; i++) {
        enum instruction_kind kind = routine->layer->instructions[i].kind;
        most += kind >= DO_ACCUMULATE ? 3 : kind == DO_GATHER;
    }
    routine->values = arena_allocate(compiler->arena, most, sizeof *routine->values);
    routine->steps = arena_allocate(compiler->arena, most, sizeof *routine->steps);
    routine->placements = arena_allocate(compiler->arena, (size_t)routine->layer->access_count + 1,
                                         sizeof *routine->placements);
    struct notes notes = {calloc(count, sizeof *notes.readers), calloc(count, sizeof *notes.wanted),
                          calloc(count, sizeof *notes.compounds)};
    bool done = routine->values && routine->steps && routine->placements && notes.readers &&
                notes.wanted && notes.compounds;
    if (done)
        note_values(compiler, notes);
    done = done && find_compounds(compiler, notes) && add_instructions(compiler, notes) &&
           add_products(compiler) && assign_registers(compiler);
    routine->slots = reserve(compiler, routine->value_count * (int64_t)sizeof(struct slot));
    free(notes.readers);
    free(notes.wanted);
    free(notes.compounds);
    return done;
}
