/* Integer sums of narrow strips with small literal weights, such as the mean of a few pixels, as
 * one loop of taps. Integers may be added in any order, and in any type that holds the sum. */
#include <stdlib.h>

#include "base/sizes.h"
#include "cpu/compound.h"
#include "cpu/worker.h"

enum { MOST_TERMS = 8, HEAVIEST = 64, LARGEST_START = 1 << 24, DEEPEST = 12 };

/* The step's inputs are the terms' strips. */
struct light_plan {
    taps_loop *loop;
    struct taps taps; /* but for its pointers */
    bool is_weighted;
    union {
        i16 halves[MOST_TERMS];
        i32 words[MOST_TERMS];
    } weights;
};

struct terms {
    int count;
    int32_t strips[MOST_TERMS];
    int64_t weights[MOST_TERMS];
    int64_t start;
};

static void run_light_sum(struct worker *, const struct step *step, const struct strip *strip)
{
    const struct light_plan *plan = step->plan;
    const char *sources[MOST_TERMS];
    struct taps taps = plan->taps;
    for (int i = 0; i < taps.count; i++)
        sources[i] = strip->slots[step->inputs[i]].at;
    taps.sources = sources;
    taps.weights = plan->is_weighted ? &plan->weights : nullptr;
    plan->loop(strip->slots[step->outputs[0]].at, &taps, strip->count);
}

static bool is_literal(const struct instruction *instruction, int64_t *number)
{
    *number = scalar_convert(instruction->literal, instruction->type, SCALAR_i64).as_i64;
    return instruction->kind == DO_LITERAL;
}

static bool take_strip(const struct search *search, struct terms *terms, int32_t index,
                       int64_t weight)
{
    const struct instruction *all = search->instructions;
    int32_t strip = narrow_source(search->compiler->pass->loops, all, index);
    if (strip == index || is_uniform(search, strip) || terms->count == MOST_TERMS ||
        (terms->count > 0 && all[strip].type != all[terms->strips[0]].type))
        return false;
    terms->strips[terms->count] = strip;
    terms->weights[terms->count++] = weight;
    return true;
}

/* Takes in `weight` times the instruction. A part that has other readers is added again, as that
 * costs less than a pass over its wide strip. */
static bool take(const struct search *search, struct terms *terms, int32_t index, int64_t weight,
                 int depth)
{
    const struct instruction *all = search->instructions;
    const int32_t *operands = all[index].operands;
    int64_t number;
    if (llabs(weight) > HEAVIEST || depth++ == DEEPEST)
        return false;
    if (is_literal(&all[index], &number)) {
        terms->start += weight * number;
        return llabs(number) <= LARGEST_START;
    }
    bool subtracts = is_primitive(search, index, PRIMITIVE_subtract);
    if (subtracts || is_primitive(search, index, PRIMITIVE_add))
        return take(search, terms, operands[0], weight, depth) &&
               take(search, terms, operands[1], subtracts ? -weight : weight, depth);
    if (is_primitive(search, index, PRIMITIVE_multiply_add))
        return is_literal(&all[operands[1]], &number) &&
               take(search, terms, operands[0], weight * number, depth) &&
               take(search, terms, operands[2], weight, depth);
    return take_strip(search, terms, index, weight);
}

/* The first type of 16 bits that holds the sum of such bytes, or else `own`. */
static enum scalar_type narrowest_for_bytes(const struct terms *terms, enum scalar_type own)
{
    int64_t low = terms->start, high = terms->start;
    for (int i = 0; i < terms->count; i++) {
        low += smaller(terms->weights[i], 0) * UINT8_MAX;
        high += larger(terms->weights[i], 0) * UINT8_MAX;
    }
    if (low >= INT16_MIN && high <= INT16_MAX)
        return SCALAR_i16;
    return low >= 0 && high <= UINT16_MAX ? SCALAR_u16 : own;
}

static struct light_plan plan_of(const struct terms *terms, struct ending ending,
                                 enum scalar_type sum)
{
    struct light_plan plan = {.taps = {.count = terms->count,
                                       .shift = ending.shift,
                                       .to_even = ending.to_even,
                                       .wraps = ending.wraps}};
    bool in_halves = scalar_size(sum) == sizeof(i16);
    plan.taps.start = in_halves ? (union scalar){.as_u16 = (u16)terms->start}
                                : (union scalar){.as_u32 = (u32)terms->start};
    for (int i = 0; i < terms->count; i++) {
        plan.is_weighted |= terms->weights[i] != 1;
        if (in_halves)
            plan.weights.halves[i] = (i16)terms->weights[i];
        else
            plan.weights.words[i] = (i32)terms->weights[i];
    }
    return plan;
}

bool find_light_sum(struct search *search, int32_t index, struct compound *compound)
{
    const struct instruction *all = search->instructions;
    struct ending ending = ending_at(search, index);
    enum scalar_type sum = all[ending.sum].type, result = all[index].type;
    struct terms terms = {};
    if (scalar_is_float(sum) || scalar_size(sum) > (int)sizeof(i32) ||
        !take(search, &terms, ending.sum, 1, 0) || terms.count < 2)
        return false;
    enum scalar_type from = all[terms.strips[0]].type;
    if (from == SCALAR_u8 && result == SCALAR_u8 && sum == SCALAR_i32 && ending.shift < 16)
        sum = narrowest_for_bytes(&terms, sum);
    struct light_plan plan = plan_of(&terms, ending, sum);
    plan.loop = search->compiler->pass->loops->taps[COMBINE_ADD][from][sum][result];
    if (!plan.loop)
        return false;
    *compound = (struct compound){.run = run_light_sum, .input_count = terms.count};
    for (int i = 0; i < terms.count; i++)
        compound->inputs[i] = terms.strips[i];
    return keep_plan(search, compound, &plan, sizeof plan);
}
