/* Gives values their registers. One whose last reader has run is taken again, the newest first, so
 * that a long routine stays within a little of the cache. */
#include <stdlib.h>
#include <string.h>

#include "cpu/compiler.h"

struct liveness {
    int32_t last_step; /* that reads the value; -1 once its register is free */
    int32_t next_free;
};

struct allocator {
    struct compiler *compiler;
    struct liveness *lives;
    int32_t free[2][SIZE_CLASSES]; /* values whose registers are free: blocks, then strips */
};

static int32_t *free_list(struct allocator *allocator, const struct value *value)
{
    return &allocator->free[value->varies == VARIES_BY_POINT][size_class(scalar_size(value->type))];
}

static void take_register(struct allocator *allocator, int32_t index)
{
    struct compiler *compiler = allocator->compiler;
    struct value *values = compiler->routine->values, *value = &values[index];
    int32_t *list = free_list(allocator, value);
    if (value->in_ring)
        return;
    if (*list != NO_VALUE && value->varies != VARIES_NEVER) {
        value->home = values[*list].home;
        *list = allocator->lives[*list].next_free;
    } else if (value->varies == VARIES_BY_POINT) {
        value->home = reserve_hot(compiler, strip_size(compiler->routine->capacity, value->type));
    } else {
        value->home = reserve(compiler, (int64_t)BLOCK * scalar_size(value->type));
    }
}

static void release_ended(struct allocator *allocator, const int32_t *indices, int count, int step)
{
    for (int i = 0; i < count; i++) {
        const struct value *value = &allocator->compiler->routine->values[indices[i]];
        struct liveness *life = &allocator->lives[indices[i]];
        if (life->last_step != step || value->varies == VARIES_NEVER || value->in_ring ||
            value->lasts)
            continue;
        int32_t *list = free_list(allocator, value);
        *life = (struct liveness){-1, *list};
        *list = indices[i];
    }
}

static bool move_setup_first(struct routine *routine)
{
    struct step *later = calloc((size_t)routine->step_count + 1, sizeof *later);
    size_t later_count = 0;
    if (!later)
        return false;
    for (int i = 0; i < routine->step_count; i++) {
        if (routine->steps[i].varies == VARIES_NEVER)
            routine->steps[routine->setup_count++] = routine->steps[i];
        else
            later[later_count++] = routine->steps[i];
    }
    memcpy(routine->steps + routine->setup_count, later, later_count * sizeof *later);
    free(later);
    return true;
}

static void find_last_steps(const struct routine *routine, struct liveness *lives)
{
    for (int at = 0; at < routine->step_count; at++) {
        const struct step *step = &routine->steps[at];
        for (int i = 0; i < step->output_count; i++)
            lives[step->outputs[i]].last_step = at;
        for (int i = 0; i < step->input_count; i++)
            lives[step->inputs[i]].last_step = at;
    }
}

bool assign_registers(struct compiler *compiler)
{
    struct routine *routine = compiler->routine;
    if (!move_setup_first(routine))
        return false;
    struct allocator allocator = {
        compiler, calloc((size_t)routine->value_count + 1, sizeof(struct liveness))};
    if (!allocator.lives)
        return false;
    memset(allocator.free, NO_VALUE, sizeof allocator.free);
    find_last_steps(routine, allocator.lives);
    for (int at = 0; at < routine->step_count; at++) {
        const struct step *step = &routine->steps[at];
        if (step->may_overwrite)
            release_ended(&allocator, step->inputs, step->input_count, at);
        for (int i = 0; i < step->output_count; i++)
            take_register(&allocator, step->outputs[i]);
        release_ended(&allocator, step->inputs, step->input_count, at);
        release_ended(&allocator, step->outputs, step->output_count, at);
    }
    free(allocator.lives);
    return true;
}
