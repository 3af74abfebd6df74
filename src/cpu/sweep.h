/* What sweeps along x and along y share. */
#ifndef WEFT_CPU_SWEEP_H
#define WEFT_CPU_SWEEP_H

#include "cpu/access.h"
#include "cpu/compiler.h"

struct sweep_plan {
    const struct sweep *sweep;
    struct routine *source;
    /* A copy is the maximum of one unsigned integer, so it has loops whatever its type. */
    enum combine combine;
    enum scalar_type type;
    union scalar start;
    int size;
    /* Where the order of a long span does not matter, runs of this many elements are joined first,
     * and serve every span that holds them. Otherwise 0. */
    int run_length;
    int64_t runs;      /* the place of their results */
    int32_t *products; /* the source's, for each of the step's values */
    int64_t table;     /* the place of a table of its own */
    int64_t columns;   /* along x: the place of struct columns' tables, or 0 for none */
};

/* The spans of the worker's item. */
static inline const struct span *sweep_spans(const struct worker *worker, const struct sweep *sweep)
{
    const char *table = buffer_address(&worker->buffers[sweep->spans], worker->bindings);
    return (const struct span *)table + chosen_item(worker, &sweep->item) * sweep->length;
}

/* From element `first` of the table on; NULL for a sweep without weights. */
static inline const char *sweep_weights(const struct worker *worker, const struct sweep_plan *plan,
                                        int64_t first)
{
    if (!plan->sweep->weighted)
        return nullptr;
    return buffer_address(&worker->buffers[plan->sweep->weights], worker->bindings) +
           first * plan->size;
}

/* The weights of a span from its tap `first` on, side by side: in `room` if they lie apart. */
static inline const char *span_weights(const struct worker *worker, const struct sweep_plan *plan,
                                       struct span span, int64_t first,
                                       union scalar room[LONGEST_INTERLEAVED])
{
    int64_t step = plan->sweep->weight_step;
    const char *weights = sweep_weights(worker, plan, span.weights + first * step);
    if (step == 1)
        return weights;
    worker->loops->copies[size_class(plan->size)]((char *)room, plan->size, weights,
                                                  step * plan->size, span.count - first);
    return (const char *)room;
}

static inline taps_loop *sweep_loop(const struct worker *worker, const struct sweep_plan *plan,
                                    enum scalar_type from)
{
    return worker->loops->taps[plan->combine][from][plan->type][plan->type];
}

/* Each finishes the step, and gives the source its capacity and its ring. */
void plan_sweep_x(struct compiler *compiler, struct step *step, struct sweep_plan *plan);
void plan_sweep_y(struct compiler *compiler, struct step *step, struct sweep_plan *plan);

#endif
