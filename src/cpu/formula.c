/* Runs of float primitives in which each takes the last one's result, with the conversions at their
 * ends, as one loop. */
#include "cpu/compound.h"
#include "cpu/worker.h"

/* From the last move to the first, as the search meets them. The step's inputs are each move's
 * operands in that order, then the source. */
struct formula_plan {
    const struct value *result;
    enum scalar_type from, work, to;
    int count;
    enum move moves[MAX_MOVES];
    int operand_counts[MAX_MOVES];
};

/* The moves point at a worker's slots, so each worker lists them once. */
struct kept_moves {
    struct kept kept;
    struct formula_move moves[MAX_MOVES];
};

static void list_moves(struct kept_moves *list, const struct step *step, const struct slot *slots)
{
    static const f64 zeros[BLOCK];
    static const struct operand unused = {(const char *)zeros, 0};
    const struct formula_plan *plan = step->plan;
    const int32_t *input = step->inputs;
    for (int i = 0; i < plan->count; i++) {
        struct formula_move *move = &list->moves[plan->count - 1 - i];
        move->move = plan->moves[i];
        move->a = plan->operand_counts[i] > 0 ? &slots[*input++].operand : &unused;
        move->b = plan->operand_counts[i] > 1 ? &slots[*input++].operand : &unused;
    }
    list->kept.count = plan->count;
}

static void run_formula(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct formula_plan *plan = step->plan;
    struct kept_moves *list = (struct kept_moves *)(worker->scratch + step->memory);
    if (!list->kept.count)
        list_moves(list, step, strip->slots);
    const struct slot *out = &strip->slots[step->outputs[0]];
    struct formula formula = {.from = plan->from,
                              .to = plan->to,
                              .source = strip->slots[step->inputs[step->input_count - 1]].at,
                              .count = plan->count,
                              .streams = plan->result->streams && out->at != out->home,
                              .moves = list->moves};
    worker->loops->formulas[plan->work](out->at, &formula, strip->count);
}

static bool is_end(enum scalar_type work, enum scalar_type type)
{
#define OR_IS(T) || type == SCALAR_##T
    if (work == SCALAR_f32)
        return false FOR_F32_FORMULA_ENDS(OR_IS);
    return false FOR_F64_FORMULA_ENDS(OR_IS);
}

/* The type that instruction `index` converts, or SCALAR_TYPE_COUNT if it is no conversion. */
static enum scalar_type converted_type(const struct search *search, int32_t index)
{
    const struct instruction *all = search->instructions;
    return all[index].kind == DO_CONVERT ? all[all[index].operands[0]].type : SCALAR_TYPE_COUNT;
}

/* MOVE_COUNT for a primitive that is no move. */
static enum move move_for(enum primitive primitive, bool x_is_second)
{
    switch (primitive) {
    case PRIMITIVE_add:
        return MOVE_ADD;
    case PRIMITIVE_subtract:
        return x_is_second ? MOVE_SUBTRACT_FROM : MOVE_SUBTRACT;
    case PRIMITIVE_multiply:
        return MOVE_MULTIPLY;
    case PRIMITIVE_divide:
        return x_is_second ? MOVE_DIVIDE_INTO : MOVE_DIVIDE;
    case PRIMITIVE_multiply_add:
        return MOVE_MULTIPLY_ADD;
    case PRIMITIVE_minimum:
        return MOVE_MINIMUM;
    case PRIMITIVE_maximum:
        return MOVE_MAXIMUM;
    case PRIMITIVE_absdiff:
        return MOVE_ABSDIFF;
    case PRIMITIVE_absolute:
        return MOVE_ABSOLUTE;
    case PRIMITIVE_square_root:
        return MOVE_SQUARE_ROOT;
    default:
        return MOVE_COUNT;
    }
}

/* Takes the instruction as the move before those so far. Gives its x, or NO_VALUE. */
static int32_t take_move(const struct search *search, int32_t index, struct formula_plan *plan,
                         struct compound *compound)
{
    const struct instruction *instruction = &search->instructions[index];
    if (instruction->type != plan->work)
        return NO_VALUE;
    int32_t half = instruction->operands[0];
    if (plan->work == SCALAR_f32 && converted_type(search, index) == SCALAR_f16 &&
        is_inner(search, half) && converted_type(search, half) == SCALAR_f32) {
        plan->moves[plan->count++] = MOVE_THROUGH_F16;
        return search->instructions[half].operands[0];
    }
    if (instruction->kind != DO_PRIMITIVE)
        return NO_VALUE;
    const int32_t *operands = instruction->operands;
    int count = operand_count(instruction);
    int x = count > 1 && !is_uniform(search, operands[1]) && !is_inner(search, operands[0]);
    enum move move = move_for(instruction->primitive, x);
    /* A strip that is added makes a term of a sum, which has a better loop. */
    if (move == MOVE_COUNT || (count > 2 && is_inner(search, operands[2])) ||
        is_uniform(search, operands[x]))
        return NO_VALUE;
    for (int i = 0; i < count; i++)
        if (i != x)
            compound->inputs[compound->input_count++] = operands[i];
    plan->operand_counts[plan->count] = count - 1;
    plan->moves[plan->count++] = move;
    return operands[x];
}

static bool find_formula_in(enum scalar_type work, struct search *search, int32_t index,
                            struct compound *compound)
{
    const struct instruction *all = search->instructions;
    struct formula_plan plan = {&search->values[index], work, work, all[index].type};
    struct compound found = {run_formula,
                             .can_stream = plan.to == work && search->readers[index] == 1};
    bool converts = converted_type(search, index) == work && is_end(work, plan.to);
    int32_t x = converts ? all[index].operands[0] : index;
    while (plan.count < MAX_MOVES && (x == index || is_inner(search, x))) {
        int32_t before = take_move(search, x, &plan, &found);
        if (before == NO_VALUE)
            break;
        x = before;
    }
    if (all[x].type == work && is_end(work, converted_type(search, x))) {
        converts = true;
        x = all[x].operands[0];
        plan.from = all[x].type;
    }
    if (plan.count + converts < 2)
        return false;
    found.inputs[found.input_count++] = x;
    found.memory = reserve(search->compiler, sizeof(struct kept_moves));
    *compound = found;
    return keep_plan(search, compound, &plan, sizeof plan);
}

bool find_formula(struct search *search, int32_t index, struct compound *compound)
{
    return find_formula_in(SCALAR_f32, search, index, compound) ||
           find_formula_in(SCALAR_f64, search, index, compound);
}
