#include "plan/across.h"

#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "plan/draft.h"

enum { FEWEST_GROUPS = 32, LONGEST_SHORT_ROW = 48, LINE_BYTES = 64 };

static bool can_go_across(const struct stage *stage)
{
    for (int i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        if (layer->kind < LAYER_BODY)
            return false;
        for (int k = 0; k < layer->access_count; k++)
            if (layer->accesses[k].item.mixed)
                return false;
    }
    return (stage->kind == STAGE_REDUCE || stage->kind == STAGE_SCAN) && stage->group_rank > 0;
}

/* Bytes of cache lines that the body's accesses go through for one step along the axis. */
static int64_t traffic_along(const struct stage *stage, int axis)
{
    const struct layer *body = &stage->layers[stage->body];
    int64_t bytes = 0;
    for (int i = 0; i < body->access_count; i++)
        if (body->accesses[i].buffer >= 0)
            bytes += smaller(llabs(body->accesses[i].terms[axis].stride), LINE_BYTES);
    return bytes;
}

bool is_faster_across(const struct stage *stage)
{
    int groups = stage->group_rank - 1, x = stage->rank - 1;
    if (!can_go_across(stage) || stage->sizes[groups] < FEWEST_GROUPS)
        return false;
    return traffic_along(stage, groups) < traffic_along(stage, x) ||
           stage->sizes[x] * stage->sizes[x - 1] <= LONGEST_SHORT_ROW;
}

/* Moves the first of `count` elements behind the others. */
static void rotate(void *elements, int count, size_t size)
{
    char first[sizeof(struct term)];
    memcpy(first, elements, size);
    memmove(elements, (char *)elements + size, (size_t)(count - 1) * size);
    memcpy((char *)elements + (size_t)(count - 1) * size, first, size);
}

static bool turn_layer(struct layer *layer, const struct stage *turned, struct arena *arena)
{
    int x = turned->rank - 1;
    layer->y = (struct range){0, turned->sizes[x - 1]};
    layer->x = (struct range){0, turned->sizes[x]};
    layer->accesses =
        arena_copy(arena, layer->accesses, layer->access_count, sizeof *layer->accesses);
    layer->instructions = arena_copy(arena, layer->instructions, layer->instruction_count,
                                     sizeof *layer->instructions);
    if (!layer->accesses || !layer->instructions)
        return false;
    for (int i = 0; i < layer->access_count; i++) {
        struct access *access = &layer->accesses[i];
        rotate(&access->terms[turned->group_rank], turned->rank - turned->group_rank,
               sizeof *access->terms);
        access_find_run(access, x, layer->x);
    }
    for (int i = 0; i < layer->instruction_count; i++) {
        struct instruction *instruction = &layer->instructions[i];
        if ((instruction->kind == DO_LOAD || instruction->kind == DO_POSITION) &&
            instruction->varies != VARIES_NEVER)
            instruction->varies = layer->accesses[instruction->source].terms[x].stride
                                      ? VARIES_BY_POINT
                                      : VARIES_BY_ROW;
    }
    return true;
}

const struct stage *stage_across(const struct stage *stage, struct arena *arena)
{
    struct stage *turned = arena_copy(arena, stage, 1, sizeof *stage);
    struct layer *layers = arena_copy(arena, stage->layers, stage->layer_count, sizeof *layers);
    if (!turned || !layers)
        return nullptr;
    turned->layers = layers;
    turned->group_rank--;
    rotate(&turned->sizes[turned->group_rank], turned->rank - turned->group_rank,
           sizeof *turned->sizes);
    for (int i = 0; i < stage->layer_count; i++)
        if (!turn_layer(&layers[i], turned, arena))
            return nullptr;
    return turned;
}
