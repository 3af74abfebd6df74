/* Plans a request: directly if it can, else with saved edges, else with outputs copied last. */
#include <string.h>

#include "base/error.h"
#include "plan/planner.h"

static void complete(struct planner *planner)
{
    struct schedule *schedule = planner->schedule;
    temporaries_place(planner);
    tables_fill(planner);
    schedule->buffer_count = planner->buffer_count;
    schedule->buffers = arena_copy(&schedule->arena, planner->buffers,
                                   (size_t)planner->buffer_count, sizeof *planner->buffers);
    if (!schedule->buffers)
        planner->status = fail_no_memory(planner->error);
}

/* Returns true when planning is over, well or badly. Otherwise it has added to `copied`. */
static bool try_to_plan(struct planner *planner, bool edges_saved, bool *copied)
{
    int32_t count;
    struct sink *sinks = sinks_find(planner, copied, &count);
    if (sinks)
        sinks_fuse(planner, sinks, count);
    if (planner->status != WEFT_OK)
        return true;
    if (overlaps_check(planner, edges_saved, copied)) {
        schedule_free(planner->schedule);
        return false;
    }
    complete(planner);
    return true;
}

/* Sets the first planner's status when it returns true. */
static bool try_with_saved_edges(struct planner *first)
{
    struct saved_edges edges;
    bool *copied =
        planner_allocate(first, &first->arena, first->request->output_count, sizeof *copied);
    if (!copied || !edges_rewrite(first, &first->arena, &edges))
        return first->status != WEFT_OK;
    struct planner planner;
    bool over = !planner_start(&planner, &edges.request, first->schedule, first->error);
    for (int32_t i = 0; !over && i < edges.saved_count; i++)
        planner_cut(&planner, edges.saved[i], "in place, one neighbour in 256 is saved first");
    over = over || try_to_plan(&planner, true, copied);
    first->status = planner.status;
    planner_end(&planner);
    return over;
}

weft_status schedule_make(struct schedule *schedule, const struct request *request,
                          weft_error *error)
{
    *schedule = (struct schedule){};
    struct arena arena = {};
    bool *copied = arena_allocate(&arena, (size_t)request->output_count, sizeof *copied);
    weft_status status = copied ? WEFT_OK : fail_no_memory(error);
    for (bool over = !copied, first = true; !over; first = false) {
        struct planner planner;
        over = !planner_start(&planner, request, schedule, error) ||
               try_to_plan(&planner, false, copied) || (first && try_with_saved_edges(&planner));
        status = planner.status;
        planner_end(&planner);
    }
    arena_free(&arena);
    if (status != WEFT_OK)
        schedule_free(schedule);
    return status;
}

void schedule_free(struct schedule *schedule)
{
    arena_free(&schedule->arena);
    *schedule = (struct schedule){};
}
