/* Sweeps along x. The spans of a tile's columns are looked up once, and serve all of its rows. The
 * source is computed a strip at a time; tiles are sized so that one strip is usually enough. */
#include <stdlib.h>

#include "base/sizes.h"
#include "cpu/sweep.h"

enum { MOST_COLUMN_TAPS = 2 * BLOCK };

enum method {
    BY_SPANS,   /* any spans, one result at a time */
    BY_SLIDING, /* each span is the last one moved on by one */
    BY_PICKING, /* each result is a copy of one element */
    BY_COLUMNS  /* short spans of f32, a vector of results at a time */
};

struct tile_spans {
    struct kept kept;
    struct range source; /* empty when no result is used */
    enum method method;
    struct columns columns;
    struct span spans[];
};

static bool slides(const struct span *spans, int64_t count, bool weighted)
{
    for (int64_t i = 1; i < count; i++)
        if (spans[i].start != spans[0].start + i || spans[i].count != spans[0].count ||
            (weighted && spans[i].weights != spans[0].weights))
            return false;
    return true;
}

static void look_up_spans(const struct worker *worker, const struct sweep_plan *plan,
                          struct tile_spans *tile, const struct strip *strip)
{
    const struct span *spans = sweep_spans(worker, plan->sweep);
    struct range source = {INT64_MAX, 0};
    bool any_used = false;
    for (int64_t i = 0; i < strip->count; i++) {
        bool unused = false;
        struct span span = spans[chain_follow(&plan->sweep->chain, strip->x + i, &unused)];
        source.begin = smaller(source.begin, span.start);
        source.end = larger(source.end, span.start + span.count);
        any_used |= !unused;
        tile->spans[i] = span;
    }
    tile->source = any_used ? source : (struct range){0, 0};
    tile->method = BY_SPANS;
    if (!any_used || source.end - source.begin > plan->source->capacity)
        return;
    if (slides(tile->spans, strip->count, plan->sweep->weighted)) {
        tile->method = BY_SLIDING;
    } else if (plan->sweep->longest == 1 && !plan->sweep->weighted) {
        tile->method = BY_PICKING;
    } else if (plan->columns) {
        tile->method = BY_COLUMNS;
        struct spans all = {tile->spans, nullptr, sweep_weights(worker, plan, 0), source.begin,
                            .weight_step = plan->sweep->weight_step};
        tile->columns = columns_of(&all, strip->count, (i32 *)(worker->scratch + plan->columns));
    }
}

static void slide(const struct worker *worker, const struct sweep_plan *plan, struct span span,
                  char *out, const char *source, int64_t count)
{
    const char *sources[MAX_TAPS];
    union scalar room[LONGEST_INTERLEAVED];
    for (int64_t done = 0; done < span.count; done += MAX_TAPS) {
        struct taps taps = {.count = (int)smaller(MAX_TAPS, span.count - done),
                            .sources = sources,
                            .weights = span_weights(worker, plan, span, done, room),
                            .partial = done ? out : nullptr,
                            .start = plan->start};
        for (int i = 0; i < taps.count; i++)
            sources[i] = source + (done + i) * plan->size;
        sweep_loop(worker, plan, plan->type)(out, &taps, count);
    }
}

static void slide_runs(const struct worker *worker, const struct sweep_plan *plan, struct span span,
                       char *out, const char *source, int64_t count)
{
    int64_t length = plan->run_length;
    char *runs = worker->scratch + plan->runs;
    const char *sources[MAX_TAPS];
    struct taps taps = {.sources = sources, .start = plan->start};
    slide(worker, plan, (struct span){.count = plan->run_length}, runs, source,
          count + span.count - length);
    for (int64_t at = 0; at < span.count;) {
        bool whole = at + length <= span.count;
        sources[taps.count++] = (whole ? runs : source) + at * plan->size;
        at += whole ? length : 1;
    }
    sweep_loop(worker, plan, plan->type)(out, &taps, count);
}

/* Takes the source's points in `part` into the results. */
static void take_in(struct worker *worker, const struct step *step, const struct tile_spans *tile,
                    const struct strip *strip, struct range part)
{
    const struct sweep_plan *plan = step->plan;
    const struct routine *routine = plan->source;
    for (int i = 0; i < routine->product_count; i++)
        slot_place(&routine_slots(worker, routine)[routine->products[i].value],
                   worker->scratch + routine->products[i].ring);
    routine_run(worker, routine, strip->y, part.begin, 1, part.end - part.begin);
    for (int i = 0; i < step->output_count; i++) {
        const char *source = worker->scratch + routine->products[plan->products[i]].ring;
        char *out = strip->slots[step->outputs[i]].at;
        if (tile->method == BY_SLIDING) {
            bool has_runs = plan->run_length && tile->spans[0].count > plan->run_length;
            (has_runs ? slide_runs : slide)(worker, plan, tile->spans[0], out, source,
                                            strip->count);
        } else if (tile->method == BY_COLUMNS) {
            worker->loops->columns((f32 *)out, (const f32 *)source, &tile->columns, strip->count);
        } else {
            struct spans spans = {
                tile->spans, source,      sweep_weights(worker, plan, 0), part.begin,
                part.end,    plan->start, plan->sweep->weight_step};
            (tile->method == BY_PICKING
                 ? worker->loops->picks[size_class(plan->size)]
                 : worker->loops->spans[plan->combine][plan->type])(out, &spans, strip->count);
        }
    }
}

/* The first point of the source from `at` on that a span holds, or its end. */
static int64_t next_wanted(const struct tile_spans *tile, int64_t count, int64_t at)
{
    int64_t next = tile->source.end;
    for (int64_t i = 0; i < count && next > at; i++)
        if (tile->spans[i].start + tile->spans[i].count > at)
            next = smaller(next, larger(at, tile->spans[i].start));
    return next;
}

static void run_sweep_x(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct sweep_plan *plan = step->plan;
    struct tile_spans *tile = (struct tile_spans *)(worker->scratch + step->memory);
    bool unused = false;
    chain_follow(&plan->sweep->rows, strip->y, &unused);
    if (unused)
        return;
    if (!still_holds(&tile->kept, chosen_item(worker, &plan->sweep->item), strip))
        look_up_spans(worker, plan, tile, strip);
    for (int64_t at = tile->source.begin; at < tile->source.end;) {
        struct range part = {at, smaller(at + plan->source->capacity, tile->source.end)};
        take_in(worker, step, tile, strip, part);
        at = next_wanted(tile, strip->count, part.end);
    }
}

/* About how many points of the source `count` results read. */
static double source_width(const struct sweep *sweep, int64_t count)
{
    double width = (double)count * (double)sweep->source_length / (double)sweep->length;
    for (int i = 0; i < sweep->chain.count; i++)
        width *= (double)larger(1, llabs(sweep->chain.links[i].scale));
    return fmin(width + sweep->longest + 2, (double)sweep->source_length);
}

void plan_sweep_x(struct compiler *compiler, struct step *step, struct sweep_plan *plan)
{
    const struct sweep *sweep = plan->sweep;
    int64_t capacity = round_up(compiler->routine->capacity, BLOCK);
    double width = source_width(sweep, compiler->routine->capacity);
    compiler->wants_narrower |= width > LONGEST_STRIP && sweep->longest < LONGEST_STRIP / 2;
    plan->source->capacity = (int64_t)fmin(width, (double)compiler->source_limit);
    plan->source->ring_rows = 1;
    if (plan->run_length)
        plan->runs = reserve_hot(compiler, strip_size(plan->source->capacity, plan->type));
    step->run = run_sweep_x;
    step->memory = reserve(compiler, (int64_t)sizeof(struct tile_spans) +
                                         capacity * (int64_t)sizeof(struct span));
    if (sweep->weighted && sweep->type == SCALAR_f32 && sweep->longest <= MOST_COLUMN_TAPS)
        plan->columns =
            reserve_hot(compiler, capacity * (sweep->longest + 2) * (int64_t)sizeof(f32));
}
