#include <string.h>

#include "base/sizes.h"
#include "plan/planner.h"

struct lives {
    int32_t *last_use; /* a stage, for each buffer */
    int32_t *live;     /* buffers, by rising offset */
    int32_t live_count;
};

/* Puts the buffer in the first gap that holds it. */
static void place(struct planner *planner, struct lives *lives, int32_t buffer)
{
    int64_t size = round_up(planner->buffers[buffer].size, BUFFER_ALIGNMENT);
    int64_t offset = 0;
    int32_t at = 0;
    for (; at < lives->live_count; at++) {
        const struct buffer *next = &planner->buffers[lives->live[at]];
        if (offset + size <= next->offset)
            break;
        offset = next->offset + round_up(next->size, BUFFER_ALIGNMENT);
    }
    memmove(&lives->live[at + 1], &lives->live[at],
            (size_t)(lives->live_count++ - at) * sizeof lives->live[0]);
    lives->live[at] = buffer;
    planner->buffers[buffer].offset = offset;
    planner->schedule->temporaries_size =
        larger(planner->schedule->temporaries_size, offset + size);
}

/* Notes the stage's use of temporaries, and places those that it is the first to use. */
static void visit(struct planner *planner, struct lives *lives, int32_t index, bool placing)
{
    const struct stage *stage = &planner->schedule->stages[index];
    for (int32_t i = 0; i < stage->layer_count; i++) {
        for (int32_t k = 0; k < stage->layers[i].access_count; k++) {
            int32_t buffer = stage->layers[i].accesses[k].buffer;
            if (buffer == NO_BUFFER || planner->buffers[buffer].kind != BUFFER_TEMPORARY)
                continue;
            if (!placing) {
                lives->last_use[buffer] = index;
                planner->buffers[buffer].offset = -1;
            } else if (planner->buffers[buffer].offset < 0) {
                place(planner, lives, buffer);
            }
        }
    }
}

void temporaries_place(struct planner *planner)
{
    struct lives lives = {
        planner_allocate(planner, &planner->arena, planner->buffer_count, sizeof(int32_t)),
        planner_allocate(planner, &planner->arena, planner->buffer_count, sizeof(int32_t))};
    if (!lives.last_use || !lives.live)
        return;
    for (int32_t stage = 0; stage < planner->schedule->stage_count; stage++)
        visit(planner, &lives, stage, false);
    for (int32_t stage = 0; stage < planner->schedule->stage_count; stage++) {
        visit(planner, &lives, stage, true);
        int32_t kept = 0;
        for (int32_t i = 0; i < lives.live_count; i++)
            if (lives.last_use[lives.live[i]] > stage)
                lives.live[kept++] = lives.live[i];
        lives.live_count = kept;
    }
}
