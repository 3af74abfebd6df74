/* Steps that feed accumulators and read them. */
#include "cpu/compound.h"
#include "cpu/histogram.h"

static const struct accumulator *accumulator_of(const struct pass *pass,
                                                const struct instruction *instruction)
{
    return &pass->stage->accumulators[instruction->source];
}

static void run_reduce(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct accumulator *accumulator = accumulator_of(worker->pass, step->instruction);
    const char *positions = strip->slots[step->inputs[step->input_count - 1]].at;
    worker->loops->totals[accumulator->combine][accumulator->operand_type](
        &worker->tallies[step->instruction->source].total, strip->slots[step->inputs[0]].at,
        step->input_count > 1 ? (const i64 *)positions : nullptr, strip->count);
}

struct squares_plan {
    total_loop *loop;
    int32_t accumulator;
};

static void run_squares(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct squares_plan *plan = step->plan;
    plan->loop(&worker->tallies[plan->accumulator].total, strip->slots[step->inputs[0]].at, nullptr,
               strip->count);
}

bool find_squares(struct search *search, int32_t index, struct compound *compound)
{
    const struct pass *pass = search->compiler->pass;
    const struct instruction *all = search->instructions;
    int32_t term = all[index].operands[0];
    if (all[index].kind != DO_ACCUMULATE || pass->stage->kind != STAGE_REDUCE || pass->across ||
        accumulator_of(pass, &all[index])->combine != COMBINE_ADD || is_uniform(search, term) ||
        !is_primitive(search, term, PRIMITIVE_multiply) || all[term].type != SCALAR_f64 ||
        all[term].operands[0] != all[term].operands[1])
        return false;
    int32_t x = all[term].operands[0];
    if (all[x].kind == DO_CONVERT && pass->loops->squares[all[all[x].operands[0]].type])
        x = all[x].operands[0];
    struct squares_plan plan = {pass->loops->squares[all[x].type], all[index].source};
    *compound = (struct compound){.run = run_squares, .input_count = 1, .inputs = {x}};
    return keep_plan(search, compound, &plan, sizeof plan);
}

static void run_scan(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct accumulator *accumulator = accumulator_of(worker->pass, step->instruction);
    struct tally *tally = &worker->tallies[step->instruction->source];
    tally->scanned = strip->slots[step->outputs[0]].at;
    worker->loops->scans[accumulator->combine][accumulator->type](
        tally->scanned, strip->slots[step->inputs[0]].at, &tally->total.value, tally->carry,
        strip->count);
}

static void run_across(struct worker *worker, const struct step *step, const struct strip *strip)
{
    char *totals = worker->tallies[step->instruction->source].scanned;
    struct operand in[] = {{totals, 1}, strip->slots[step->inputs[0]].operand};
    step->map(totals, in, strip->count);
}

static bool add_across(struct compiler *compiler, const struct instruction *instruction)
{
    const struct accumulator *accumulator = accumulator_of(compiler->pass, instruction);
    int32_t values = add_strip_of(compiler, instruction->operands[0], accumulator->type);
    struct step *step = add_step(compiler, run_across, VARIES_BY_POINT, 1, 0);
    if (values == NO_VALUE || !step)
        return false;
    step->instruction = instruction;
    step->map = compiler->pass->loops
                    ->primitives[combine_primitive(accumulator->combine)][accumulator->type];
    step->inputs[0] = values;
    return true;
}

bool add_accumulate(struct compiler *compiler, int32_t index)
{
    const struct instruction *instruction = &compiler->layer->instructions[index];
    const struct accumulator *accumulator = accumulator_of(compiler->pass, instruction);
    if (compiler->pass->stage->kind == STAGE_HISTOGRAM)
        return add_count(compiler, index);
    if (compiler->pass->across)
        return add_across(compiler, instruction);
    bool scans = compiler->pass->stage->kind == STAGE_SCAN;
    int count = operand_count(instruction);
    int32_t values = add_strip_of(compiler, instruction->operands[0],
                                  scans ? accumulator->type : accumulator->operand_type);
    int32_t last =
        count > 1 ? add_strip_of(compiler, instruction->operands[1], SCALAR_i64) : values;
    struct step *step =
        add_step(compiler, scans ? run_scan : run_reduce, VARIES_BY_POINT, count, scans);
    if (values == NO_VALUE || last == NO_VALUE || !step)
        return false;
    step->instruction = instruction;
    step->inputs[0] = values;
    step->inputs[count - 1] = last;
    if (scans) {
        step->outputs[0] = index;
        step->may_overwrite = true;
        compiler->routine->values[index] =
            (struct value){.type = accumulator->type, .varies = VARIES_BY_POINT, .lasts = true};
    }
    return true;
}

static void run_group_total(struct worker *worker, const struct step *step,
                            const struct strip *strip)
{
    const struct total *total = &worker->tallies[step->instruction->source].total;
    bool is_position = accumulator_of(worker->pass, step->instruction)->combine >= COMBINE_ARGMIN;
    union scalar value = is_position ? (union scalar){.as_i64 = total->position} : total->value;
    fill_block(worker, &strip->slots[step->outputs[0]], &value, step->instruction->type);
}

static void run_scanned(struct worker *worker, const struct step *step, const struct strip *strip)
{
    strip->slots[step->outputs[0]].at = worker->tallies[step->instruction->source].scanned;
}

bool add_total(struct compiler *compiler, int32_t index)
{
    if (compiler->pass->stage->kind == STAGE_HISTOGRAM)
        return add_bins(compiler, index);
    struct value *value = &compiler->routine->values[index];
    value->may_borrow = value->varies == VARIES_BY_POINT;
    struct step *step =
        add_step(compiler, value->may_borrow ? run_scanned : run_group_total, value->varies, 0, 1);
    if (!step)
        return false;
    step->instruction = &compiler->layer->instructions[index];
    step->outputs[0] = index;
    return true;
}
