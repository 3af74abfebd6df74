/* Completes a draft, checks it against what any device can hold, and makes it a stage. */
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "plan/draft.h"

/* The least that a GPU needs: a tile of 32 x 4 points and its halos in 32 KiB, and the numbers of a
 * run in 3 KiB. */
enum { LEAST_TILE_WIDTH = 32, LEAST_TILE_HEIGHT = 4, TILE_BYTES = 32 << 10, ARGUMENTS = 384 };

/* A layer computes a node, and reads only layers of earlier nodes; so their nodes give an order. */
static void order_layers(const struct draft *draft, int32_t order[MAX_LAYERS])
{
    for (int32_t i = 0; i < draft->layer_count; i++) {
        int32_t place = i;
        while (place > 0 &&
               (uint32_t)draft->layers[order[place - 1]].node > (uint32_t)draft->layers[i].node) {
            order[place] = order[place - 1];
            place--;
        }
        order[place] = i;
    }
}

static void spread_halos(struct draft *draft)
{
    int32_t order[MAX_LAYERS];
    order_layers(draft, order);
    for (int32_t i = draft->layer_count - 1; i >= 0; i--) {
        const struct layer *reader = &draft->layers[order[i]].layer;
        for (int32_t k = 0; k < reader->instruction_count; k++) {
            const struct instruction *read = &reader->instructions[k];
            if (read->kind != DO_WINDOW)
                continue;
            struct layer *source = &draft->layers[read->source].layer;
            source->halo_y =
                (int32_t)larger(source->halo_y, reader->halo_y + read->window->height / 2);
            source->halo_x =
                (int32_t)larger(source->halo_x, reader->halo_x + read->window->width / 2);
            draft_has_room(draft, (int32_t)larger(source->halo_y, source->halo_x), MAX_HALO + 1);
        }
    }
}

static int32_t argument_count(const struct layer *layer, int32_t rank)
{
    const int32_t a_link = 3, an_item = 1 + a_link * MAX_CHAIN;
    int32_t count = 4 + layer->sweep_count * (4 + 3 * an_item);
    for (int32_t i = 0; i < layer->instruction_count; i++)
        count += layer->instructions[i].kind == DO_PARAMETER;
    for (int32_t i = 0; i < layer->access_count; i++) {
        const struct access *access = &layer->accesses[i];
        count += 6 + (access->item.mixed ? an_item : 0);
        for (int axis = 0; axis < rank; axis++)
            count += 1 + a_link * (int32_t)access->terms[axis].chain.count;
    }
    return count;
}

static void check_size(struct draft *draft)
{
    int32_t arguments = 0;
    int32_t tile_bytes = 0;
    for (int32_t i = 0; i < draft->layer_count; i++) {
        const struct layer *layer = &draft->layers[i].layer;
        arguments += argument_count(layer, draft->domain.rank);
        for (int32_t k = 0; k < layer->result_count; k++) {
            /* A sweep keeps its sources in its own type, which may be the widest. */
            int size = layer->kind == LAYER_SWEPT
                           ? (int)sizeof(f64)
                           : scalar_size(layer->instructions[layer->results[k]].type);
            tile_bytes += size * LEAST_TILE_WIDTH * (LEAST_TILE_HEIGHT + 2 * layer->halo_y);
        }
    }
    draft_has_room(draft, arguments, ARGUMENTS);
    draft_has_room(draft, tile_bytes, TILE_BYTES);
}

enum verdict draft_stage(struct draft *draft, const struct domain *domain,
                         const struct sink *const *sinks, int32_t count)
{
    draft_begin(draft, domain);
    for (int32_t i = 0; i < count; i++) {
        struct block block = block_of(domain, sinks[i]);
        draft->has_blocks |= block.height * block.width > 1;
    }
    for (int32_t i = 0; i < count; i++)
        lower_sink(draft, sinks[i]);
    if (draft->has_blocks && (!draft_is_flat(draft) || domain->kind != STAGE_MAP))
        draft_refuse(draft, TOO_LARGE);
    if (draft->verdict == FITS) {
        if (draft->has_folded)
            draft_drop_folded(draft);
        draft_close_clusters(draft);
        spread_halos(draft);
        check_size(draft);
        draft_merge_axes(draft);
    }
    return draft->verdict;
}

static enum varies how_it_varies(const struct layer *layer, const struct instruction *instruction,
                                 int32_t rank)
{
    enum varies varies = VARIES_NEVER;
    if (instruction->kind == DO_LOAD || instruction->kind == DO_POSITION) {
        const struct access *access = &layer->accesses[instruction->source];
        for (int axis = 0; axis < rank; axis++)
            if (access->terms[axis].stride != 0)
                varies = axis == rank - 1 ? VARIES_BY_POINT : VARIES_BY_ROW;
    } else if (instruction->kind >= DO_WINDOW) {
        varies = VARIES_BY_POINT;
    }
    for (int i = 0; i < 3 && instruction->operands[i] >= 0; i++)
        varies = (enum varies)larger(varies, layer->instructions[instruction->operands[i]].varies);
    return varies;
}

static void *keep(struct planner *planner, const void *items, int32_t count, size_t size)
{
    void *copy = arena_copy(&planner->schedule->arena, items, (size_t)count, size);
    if (!copy)
        planner->status = fail_no_memory(planner->error);
    return copy;
}

/* `place` gives each draft layer's index in the stage. */
static struct layer seal_layer(struct draft *draft, struct draft_layer *from, const int32_t *place)
{
    struct planner *planner = draft->planner;
    struct layer layer = from->layer;
    memcpy(layer.instructions + layer.instruction_count, from->effects,
           (size_t)from->effect_count * sizeof from->effects[0]);
    layer.instruction_count += from->effect_count;
    for (int32_t i = 0; i < layer.instruction_count; i++) {
        struct instruction *instruction = &layer.instructions[i];
        instruction->varies = how_it_varies(&layer, instruction, draft->domain.rank);
        if (instruction->kind == DO_WINDOW) {
            instruction->source = place[instruction->source];
            instruction->window = keep(planner, instruction->window, 1, sizeof(struct window));
        }
    }
    for (int32_t i = 0; i < layer.access_count; i++) {
        struct access *access = &layer.accesses[i];
        if (access->is_store && access->field_count != from->fields_in_pixel[i])
            access->pixel_size = 0;
        access_find_run(access, draft->domain.rank - 1, layer.x);
    }
    for (int32_t i = 0; i < layer.sweep_count; i++)
        layer.sweeps[i].layer = place[layer.sweeps[i].layer];
    layer.instructions =
        keep(planner, layer.instructions, layer.instruction_count, sizeof *layer.instructions);
    layer.accesses = keep(planner, layer.accesses, layer.access_count, sizeof *layer.accesses);
    layer.sweeps = keep(planner, layer.sweeps, layer.sweep_count, sizeof *layer.sweeps);
    layer.results = keep(planner, layer.results, layer.result_count, sizeof *layer.results);
    return layer;
}

void draft_seal(struct draft *draft, struct stage *stage)
{
    int32_t order[MAX_LAYERS];
    int32_t place[MAX_LAYERS] = {};
    struct layer layers[MAX_LAYERS];
    order_layers(draft, order);
    for (int32_t i = 0; i < draft->layer_count; i++)
        place[order[i]] = i;
    for (int32_t i = 0; i < draft->layer_count; i++)
        layers[i] = seal_layer(draft, &draft->layers[order[i]], place);

    const struct domain *domain = &draft->domain;
    *stage = (struct stage){
        .kind = domain->kind,
        .rank = domain->rank,
        .group_rank = domain->group_rank,
        .counters = domain->counters,
        .bins = domain->bins,
        .layer_count = draft->layer_count,
        .accumulator_count = draft->accumulator_count,
        .body = place[BODY],
        .finish = domain->kind == STAGE_MAP ? -1 : place[FINISH],
        .layers = keep(draft->planner, layers, draft->layer_count, sizeof layers[0]),
        .accumulators = keep(draft->planner, draft->accumulators, draft->accumulator_count,
                             sizeof draft->accumulators[0])};
    memcpy(stage->sizes, domain->sizes, (size_t)domain->rank * sizeof stage->sizes[0]);
}
