/* Runs a routine's steps over a strip. */
#include "cpu/access.h"

static inline void run_step(struct worker *worker, const struct step *step,
                            const struct strip *strip)
{
    if (step->run) {
        step->run(worker, step, strip);
        return;
    }
    struct operand in[3];
    for (int i = 0; i < step->input_count; i++)
        in[i] = strip->slots[step->inputs[i]].operand;
    step->map(strip->slots[step->outputs[0]].at, in,
              step->varies == VARIES_BY_POINT ? strip->count : BLOCK);
}

void routine_set_up(struct worker *worker, const struct routine *routine)
{
    struct slot *slots = routine_slots(worker, routine);
    for (int i = 0; i < routine->value_count; i++) {
        slot_place(&slots[i], worker->scratch + routine->values[i].home);
        slots[i].step = routine->values[i].varies == VARIES_BY_POINT;
    }
    for (int i = 0; i < routine->step_count; i++)
        if (routine->steps[i].memory)
            *(struct kept *)(worker->scratch + routine->steps[i].memory) = (struct kept){};
    struct strip point = {routine->layer->y.begin, routine->layer->x.begin, 1, 1, 1, slots,
                          routine->layer};
    for (int i = 0; i < routine->setup_count; i++)
        run_step(worker, &routine->steps[i], &point);
}

/* A little after each step, so that memory is busy while the steps compute. */
static void prefetch(struct worker *worker)
{
    for (int64_t size = worker->pass->prefetch_size; size > 0 && worker->expected_count > 0;) {
        struct expected *next = &worker->expected[worker->expected_count - 1];
        const char *at = next->at, *end = at + smaller(size, next->end - at);
        for (; at < end; at += CACHE_LINE)
            __builtin_prefetch(at);
        size -= at - next->at;
        next->at = at;
        worker->expected_count -= at >= next->end;
    }
}

void routine_run(struct worker *worker, const struct routine *routine, int64_t y, int64_t x,
                 int64_t rows, int64_t width)
{
    struct strip strip = {
        y, x, rows, width, rows * width, routine_slots(worker, routine), routine->layer};
    for (int i = 0; i < routine->placement_count; i++) {
        const struct placed_store *placement = &routine->placements[i];
        char *memory = access_whole_blocks(worker, placement->access, &strip);
        if (routine->values[placement->value].streams && (uintptr_t)memory % CACHE_LINE)
            memory = nullptr;
        strip.slots[placement->value].at = memory ? memory : strip.slots[placement->value].home;
    }
    for (int i = 0; i < routine->expected_count; i++)
        access_expect(worker, routine->expected[i], &strip);
    const struct step *end = routine->steps + routine->step_count;
    for (const struct step *step = routine->steps + routine->setup_count; step < end; step++) {
        run_step(worker, step, &strip);
        if (worker->expected_count)
            prefetch(worker);
    }
}
