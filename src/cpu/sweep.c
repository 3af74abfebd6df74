#include "cpu/sweep.h"

enum { SHORTEST_REGROUPED = 13, LONGEST_REGROUPED = MAX_TAPS * MAX_TAPS / 4 };

/* With runs of about its square root, a span takes at most MAX_TAPS runs and single elements. */
static int run_length(const struct sweep *sweep)
{
    bool is_associative = sweep->combine != COMBINE_ADD || !scalar_is_float(sweep->type);
    if (sweep->weighted || !is_associative || sweep->longest < SHORTEST_REGROUPED ||
        sweep->longest > LONGEST_REGROUPED)
        return 0;
    return (int)sqrt(sweep->longest);
}

bool add_sweep(struct compiler *compiler, int32_t index)
{
    static const enum scalar_type bits[] = {SCALAR_u8, SCALAR_u16, SCALAR_u32, SCALAR_u64};
    const struct layer *layer = compiler->layer;
    const struct sweep *sweep = &layer->sweeps[layer->instructions[index].source];
    int32_t count = count_alike(layer, index);
    struct sweep_plan *plan = arena_allocate(compiler->arena, 1, sizeof *plan);
    int32_t *products = arena_allocate(compiler->arena, (size_t)count, sizeof *products);
    struct step *step = add_step(compiler, nullptr, VARIES_BY_POINT, 0, count);
    if (!plan || !products || !step)
        return false;
    bool copies = sweep->longest == 1 && !sweep->weighted;
    *plan = (struct sweep_plan){.sweep = sweep,
                                .source = &compiler->pass->routines[sweep->layer],
                                .combine = copies ? COMBINE_MAX : sweep->combine,
                                .size = scalar_size(sweep->type),
                                .run_length = run_length(sweep),
                                .products = products};
    plan->type = copies ? bits[size_class(plan->size)] : sweep->type;
    plan->start = join_start(plan->combine, plan->type);
    for (int32_t i = index, n = 0; i >= 0; i = next_alike(layer, i), n++) {
        bool widens = plan->combine == COMBINE_ADD && !sweep->along_x;
        const struct product *product =
            product_for(compiler, sweep->layer, layer->instructions[i].part, sweep->type, widens);
        products[n] = (int32_t)(product - plan->source->products);
        step->outputs[n] = i;
    }
    step->plan = plan;
    (sweep->along_x ? plan_sweep_x : plan_sweep_y)(compiler, step, plan);
    compiler->routine->cost +=
        count * (double)(plan->run_length ? 2 * plan->run_length : sweep->longest);
    return true;
}
