/* Sums of strips with uniform weights, such as a row of a colour matrix, as one loop of taps. */
#include <string.h>

#include "cpu/compound.h"
#include "cpu/worker.h"

/* The step's inputs are the terms' strips, then their weights, then what the sum starts from. */
struct sum_plan {
    taps_loop *loop;
    struct ending ending;
    int size, term_count;
    bool has_start;
    union scalar zero;
};

/* Terms from the last to the first, as the search meets them. */
struct terms {
    int count;
    int32_t strips[MAX_TERMS], weights[MAX_TERMS];
    int32_t rest; /* what they are added to, or NO_VALUE */
};

static void run_sum(struct worker *, const struct step *step, const struct strip *strip)
{
    const struct sum_plan *plan = step->plan;
    const char *sources[MAX_TERMS];
    union scalar weights[MAX_TERMS + 1];
    struct taps taps = {.count = plan->term_count,
                        .sources = sources,
                        .weights = weights,
                        .start = plan->zero,
                        .shift = plan->ending.shift,
                        .to_even = plan->ending.to_even,
                        .wraps = plan->ending.wraps};
    /* A block is longer than a scalar, and each copy's excess is overwritten or never read. */
    for (int i = 0; i < taps.count; i++) {
        sources[i] = strip->slots[step->inputs[i]].at;
        memcpy((char *)weights + (ptrdiff_t)i * plan->size,
               strip->slots[step->inputs[taps.count + i]].at, sizeof *weights);
    }
    const struct slot *start = &strip->slots[step->inputs[step->input_count - 1]];
    if (plan->has_start && start->step)
        taps.partial = start->at;
    else if (plan->has_start)
        memcpy(&taps.start, start->at, sizeof taps.start);
    plan->loop(strip->slots[step->outputs[0]].at, &taps, strip->count);
}

/* Takes the instruction at `terms->rest` as one more term, if it is one. */
static bool take_term(const struct search *search, struct terms *terms)
{
    const int32_t *operands = search->instructions[terms->rest].operands;
    if (!is_primitive(search, terms->rest, PRIMITIVE_multiply_add) &&
        !is_primitive(search, terms->rest, PRIMITIVE_multiply))
        return false;
    int weight = is_uniform(search, operands[1]);
    if (is_uniform(search, operands[0]) == is_uniform(search, operands[1]))
        return false;
    terms->strips[terms->count] = operands[!weight];
    terms->weights[terms->count++] = operands[weight];
    terms->rest = operands[2];
    return true;
}

/* Has the terms read narrow strips, if those of all have one type. Gives the type that is read. */
static enum scalar_type narrow_terms(const struct search *search, struct terms *terms)
{
    const struct instruction *all = search->instructions;
    struct terms narrow = *terms;
    for (int i = 0; i < terms->count; i++) {
        narrow.strips[i] = narrow_source(search->compiler->pass->loops, all, terms->strips[i]);
        if (all[narrow.strips[i]].type != all[narrow.strips[0]].type)
            return all[terms->strips[0]].type;
    }
    *terms = narrow;
    return all[terms->strips[0]].type;
}

bool find_sum(struct search *search, int32_t index, struct compound *compound)
{
    struct sum_plan plan = {.ending = ending_at(search, index)};
    struct terms terms = {.rest = plan.ending.sum};
    while (take_term(search, &terms) && terms.count < MAX_TERMS && terms.rest != NO_VALUE &&
           is_inner(search, terms.rest))
        continue;
    if (terms.count == 0)
        return false;
    enum scalar_type from = narrow_terms(search, &terms);
    enum scalar_type sum = search->instructions[plan.ending.sum].type;
    enum scalar_type result = search->instructions[index].type;
    plan.loop = search->compiler->pass->loops->taps[COMBINE_ADD][from][sum][result];
    if (!plan.loop || (terms.count == 1 && from == sum && plan.ending.sum == index) ||
        (terms.count == 1 && sum == SCALAR_f32))
        return false;
    plan.size = scalar_size(sum);
    plan.term_count = terms.count;
    plan.has_start = terms.rest != NO_VALUE;
    plan.zero = join_start(COMBINE_ADD, sum);
    *compound = (struct compound){.run = run_sum, .input_count = 2 * terms.count + plan.has_start};
    for (int i = 0; i < terms.count; i++) {
        compound->inputs[i] = terms.strips[terms.count - 1 - i];
        compound->inputs[terms.count + i] = terms.weights[terms.count - 1 - i];
    }
    compound->inputs[2 * (ptrdiff_t)terms.count] = terms.rest;
    return keep_plan(search, compound, &plan, sizeof plan);
}
