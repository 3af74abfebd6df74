#include "plan/draft.h"

#include <stdlib.h>
#include <string.h>

struct draft *draft_create(struct planner *planner)
{
    /* Most of the room is never touched, so only the head is cleared. */
    struct draft *draft = malloc(sizeof *draft);
    if (draft) {
        memset(draft, 0, offsetof(struct draft, visits));
        draft->planner = planner;
    }
    return draft;
}

void draft_begin(struct draft *draft, const struct domain *domain)
{
    draft->domain = *domain;
    draft->verdict = FITS;
    draft->chooses_from_stack = draft->has_blocks = draft->has_folded = false;
    draft->wished = (struct block){1, 1};
    draft->attempt++;
    draft->layer_count = draft->instruction_count = draft->accumulator_count = 0;
    draft->mapping_count = draft->visit_count = 0;
    struct range y = {0, domain->sizes[domain->rank - 2]};
    struct range x = {0, domain->sizes[domain->rank - 1]};
    draft_add_layer(draft, LAYER_BODY, y, x);
    if (domain->kind == STAGE_HISTOGRAM)
        x.end = domain->bins;
    if (domain->kind != STAGE_MAP)
        draft_add_layer(draft, LAYER_FINISH, y, x);
}

int32_t draft_refuse(struct draft *draft, enum verdict verdict)
{
    if (draft->verdict == FITS)
        draft->verdict = verdict;
    return 0;
}

int32_t draft_block(struct draft *draft, struct context context, node_id node, const char *reason)
{
    if (draft->verdict == FITS) {
        draft->culprit = context.barrier == NO_NODE ? node : context.barrier;
        draft->reason = reason;
    }
    return draft_refuse(draft, NEEDS_CUT);
}

bool draft_has_room(struct draft *draft, int32_t count, int32_t room)
{
    if (count >= room)
        draft_refuse(draft, TOO_LARGE);
    return draft->verdict == FITS;
}

int32_t draft_add_layer(struct draft *draft, enum layer_kind kind, struct range y, struct range x)
{
    if (!draft_has_room(draft, draft->layer_count, MAX_LAYERS))
        return 0;
    struct draft_layer *added = &draft->layers[draft->layer_count];
    added->layer = (struct layer){.kind = kind,
                                  .y = y,
                                  .x = x,
                                  .instructions = added->instructions,
                                  .accesses = added->accesses,
                                  .sweeps = added->sweeps,
                                  .results = added->results};
    added->node = NO_NODE;
    added->under_x = false;
    added->effect_count = 0;
    return draft->layer_count++;
}

int32_t draft_mapping(struct draft *draft, const struct mapping *mapping)
{
    for (int32_t i = 0; i < draft->mapping_count; i++)
        if (memcmp(&draft->mappings[i], mapping, sizeof *mapping) == 0)
            return i;
    if (!draft_has_room(draft, draft->mapping_count, MAX_MAPPINGS))
        return 0;
    draft->mappings[draft->mapping_count] = *mapping;
    return draft->mapping_count++;
}

struct instruction instruction_of(enum instruction_kind kind, enum scalar_type type)
{
    return (struct instruction){.kind = kind, .type = type, .operands = {-1, -1, -1}};
}

static bool same_value(const struct instruction *a, const struct instruction *b)
{
    return a->kind == b->kind && a->type == b->type && a->primitive == b->primitive &&
           a->combine == b->combine && a->source == b->source && a->part == b->part &&
           a->literal.bits == b->literal.bits && a->window == b->window &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

int32_t draft_emit(struct draft *draft, int32_t layer, const struct instruction *instruction)
{
    struct draft_layer *into = &draft->layers[layer];
    bool is_effect = instruction->kind >= DO_ACCUMULATE;
    for (int32_t i = 0; !is_effect && i < into->layer.instruction_count; i++)
        if (same_value(&into->instructions[i], instruction))
            return i;
    if (!draft_has_room(draft, draft->instruction_count++, MAX_INSTRUCTIONS))
        return 0;
    if (is_effect) {
        into->effects[into->effect_count++] = *instruction;
        return 0;
    }
    into->instructions[into->layer.instruction_count] = *instruction;
    return into->layer.instruction_count++;
}

int32_t draft_primitive(struct draft *draft, int32_t layer, enum primitive primitive,
                        enum scalar_type type, const int32_t operands[3])
{
    struct instruction instruction = instruction_of(DO_PRIMITIVE, type);
    instruction.primitive = primitive;
    for (int i = 0; i < primitive_arity(primitive); i++)
        instruction.operands[i] = operands[i];
    return draft_emit(draft, layer, &instruction);
}

int32_t draft_result(struct draft *draft, int32_t layer, int32_t instruction)
{
    struct layer *of = &draft->layers[layer].layer;
    for (int32_t i = 0; i < of->result_count; i++)
        if (of->results[i] == instruction)
            return i;
    if (!draft_has_room(draft, of->result_count, MAX_RESULTS))
        return 0;
    of->results[of->result_count] = instruction;
    return of->result_count++;
}
