/* Sweeps along y. The source's rows are kept in a ring, so overlapping spans compute each once. A
 * span that is longer than the ring is joined a ring at a time. */
#include "base/sizes.h"
#include "cpu/sweep.h"

/* Where each row of the ring lies, product by product: a plain load is read where it is. */
static const char **row_table(const struct worker *worker, const struct sweep_plan *plan,
                              int product)
{
    return (const char **)(worker->scratch + plan->table) +
           2 * (ptrdiff_t)product * plan->source->ring_rows;
}

static void compute_row(struct worker *worker, const struct sweep_plan *plan, int64_t y,
                        int64_t turn, const struct strip *strip)
{
    const struct routine *source = plan->source;
    struct slot *slots = routine_slots(worker, source);
    for (int i = 0; i < source->product_count; i++) {
        const struct product *product = &source->products[i];
        slot_place(&slots[product->value], worker->scratch + product->ring + turn * product->pitch);
    }
    routine_run(worker, source, y, strip->x, 1, strip->count);
    /* The table goes round twice, so that the rows of any span are together in it. */
    for (int i = 0; i < source->product_count; i++) {
        const char **rows = row_table(worker, plan, i);
        rows[turn] = rows[turn + source->ring_rows] = slots[source->products[i].value].at;
    }
}

static taps_loop *rows_loop(const struct worker *worker, const struct sweep_plan *plan, int output)
{
    enum scalar_type from = plan->source->products[plan->products[output]].type;
    return sweep_loop(worker, plan, from == plan->sweep->type ? plan->type : from);
}

/* Runs start at multiples of their length, and have a ring of their own. */
static int64_t ring_runs(const struct sweep_plan *plan)
{
    return plan->source->ring_rows / plan->run_length;
}

/* For a span that the ring holds, from `first_turn` on. The ring's record
 * goes on with the runs of each output. */
static void join_runs(struct worker *worker, const struct step *step, const struct strip *strip,
                      struct span span, int64_t first_turn, int output)
{
    const struct sweep_plan *plan = step->plan;
    const char **rows = row_table(worker, plan, plan->products[output]) + first_turn;
    int64_t length = plan->run_length, count = ring_runs(plan);
    int64_t pitch = strip_size(plan->source->capacity, plan->type);
    int64_t *kept = ((struct kept_rows *)(worker->scratch + step->memory))->rows +
                    plan->source->ring_rows + output * count;
    const char *runs[MAX_TAPS], *singles[MAX_TAPS];
    struct taps taps = {.sources = runs, .start = plan->start};
    int64_t run = divide_up(span.start, length), at = run * length - span.start;
    int single_count = 0;
    for (int64_t i = 0; i < at; i++)
        singles[single_count++] = rows[i];
    for (int64_t turn = run % count; at + length <= span.count; at += length, run++) {
        char *results = worker->scratch + plan->runs + (output * count + turn) * pitch;
        if (kept[turn] != run)
            rows_loop(worker, plan, output)(
                results, &(struct taps){plan->run_length, rows + at, .start = plan->start},
                strip->count);
        kept[turn] = run;
        runs[taps.count++] = results;
        turn = turn + 1 < count ? turn + 1 : 0;
    }
    for (; at < span.count; at++)
        singles[single_count++] = rows[at];
    char *out = strip->slots[step->outputs[output]].at;
    sweep_loop(worker, plan, plan->type)(out, &taps, strip->count);
    if (single_count)
        rows_loop(worker, plan, output)(out, &(struct taps){single_count, singles, .partial = out},
                                        strip->count);
}

static int64_t kept_count(const struct step *step)
{
    const struct sweep_plan *plan = step->plan;
    return plan->source->ring_rows + (plan->run_length ? step->output_count * ring_runs(plan) : 0);
}

static void run_sweep_y(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct sweep_plan *plan = step->plan;
    bool unused = false;
    int64_t at = chain_follow(&plan->sweep->chain, strip->y, &unused);
    if (unused)
        return;
    const struct span *spans = sweep_spans(worker, plan->sweep);
    struct span span = spans[at];
    int ring_rows = plan->source->ring_rows;
    struct kept_rows *kept = kept_rows_for(worker, step, strip, (int)kept_count(step));
    int64_t next_y = worker->next_y;
    const struct span *next = &spans[smaller(at + 1, plan->sweep->length - 1)];
    worker->next_y = next->start + next->count - span.start - span.count;
    int64_t first_turn = span.start % ring_rows;
    union scalar room[LONGEST_INTERLEAVED];
    for (int64_t done = 0; done < span.count; done += ring_rows) {
        struct taps taps = {.count = (int)smaller(ring_rows, span.count - done),
                            .weights = span_weights(worker, plan, span, done, room),
                            .start = plan->start};
        for (int64_t i = 0, turn = first_turn; i < taps.count; i++) {
            int64_t y = span.start + done + i;
            if (kept->rows[turn] != y)
                compute_row(worker, plan, y, turn, strip);
            kept->rows[turn] = y;
            turn = turn + 1 < ring_rows ? turn + 1 : 0;
        }
        for (int i = 0; i < step->output_count; i++) {
            char *out = strip->slots[step->outputs[i]].at;
            taps.sources = row_table(worker, plan, plan->products[i]) + first_turn;
            taps.partial = done ? out : nullptr;
            if (plan->run_length && span.count > plan->run_length)
                join_runs(worker, step, strip, span, first_turn, i);
            else
                rows_loop(worker, plan, i)(out, &taps, strip->count);
        }
    }
    worker->next_y = next_y;
}

void plan_sweep_y(struct compiler *compiler, struct step *step, struct sweep_plan *plan)
{
    struct routine *source = plan->source;
    int64_t rows = smaller(plan->sweep->longest, compiler->ring_limit);
    source->capacity = compiler->routine->capacity;
    source->ring_rows = (int32_t)rows;
    source->lends_rows = true;
    plan->run_length = rows == plan->sweep->longest ? plan->run_length : 0;
    if (plan->run_length)
        plan->runs = reserve_hot(compiler, step->output_count * ring_runs(plan) *
                                               strip_size(source->capacity, plan->type));
    step->run = run_sweep_y;
    step->memory = reserve(compiler, (int64_t)sizeof(struct kept_rows) +
                                         kept_count(step) * (int64_t)sizeof(i64));
    plan->table = reserve(compiler, 2 * rows * source->product_count * (int64_t)sizeof(char *));
}
