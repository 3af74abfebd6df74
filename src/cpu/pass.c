/* Chooses how wide a stage's strips are, and how its domain is shared among threads. */
#include "base/sizes.h"
#include "cpu/access.h"
#include "cpu/histogram.h"
#include "cpu/tasks.h"
#include "plan/across.h"

enum {
    WIDEST = 4096,
    TRANSPOSED_WIDTH = LONGEST_STRIP / BLOCK,
    NARROWEST_HOT = 1024,  /* below this, calls cost more than missing the first cache does */
    LONG_ROW = 512,        /* worth a strip of its own, which can be prefetched and read in place */
    HOT_BUDGET = 32 << 10, /* within the first-level cache */
    ROWS_BUDGET = 256 << 10,  /* rings are read too seldom to need it */
    SCRATCH_BUDGET = 1 << 20, /* within the second, and half of what a thread may have */
    STREAMED_SIZE = 16 << 20,
    SHORT_PREFETCH = 16 * CACHE_LINE, /* a step waits for little of this */
    LONG_PREFETCH = 32 * CACHE_LINE,
    LONGEST_RING = 1024,
    SHORTEST_RING = 8,
    MOST_TASKS = 256,
    ENOUGH_GROUPS = 64,
    SCAN_POINTS = 1 << 15, /* a part of a scan is read twice, the second time from the cache */
    TASK_COST = 1 << 18,   /* in loops times points: about 10 us */
    SEAT_COST = 1 << 20
};

struct choice {
    int64_t capacity, ring_limit, source_limit;
};

/* Such a stage takes tiles a block high, so that it uses whole cache lines on both sides. */
static bool transposes(const struct pass *pass)
{
    const struct stage *stage = pass->stage;
    const struct layer *body = &stage->layers[stage->body];
    bool can_tile = stage->kind != STAGE_SCAN && !pass->row_by_row && !pass->across;
    for (int i = 0; i < body->access_count && can_tile; i++)
        if (access_is_transposed(&body->accesses[i], stage->rank))
            return true;
    return false;
}

static void shape_tiles(struct pass *pass, int64_t capacity)
{
    struct tiling *tiling = &pass->tiling;
    int64_t unit = pass->stage->ordered ? ORDERED_SPAN : BLOCK;
    int64_t widest = transposes(pass) ? TRANSPOSED_WIDTH : capacity;
    int64_t even = divide_up(pass->width, divide_up(pass->width, larger(widest, unit)));
    tiling->width = smaller(pass->width, round_up(even, unit));
    tiling->columns = divide_up(pass->width, tiling->width);
    tiling->height =
        pass->row_by_row || pass->across || (pass->width >= LONG_ROW && !transposes(pass))
            ? 1
            : larger(1, smaller(pass->height, capacity / smaller(widest, pass->width)));
    if (transposes(pass) && tiling->height > BLOCK && tiling->height < pass->height)
        tiling->height -= tiling->height % BLOCK;
}

/* In place, the lines to be written are in the cache already. */
static bool streams(const struct pass *pass)
{
    const struct stage *stage = pass->stage;
    const struct layer *layer =
        &stage->layers[stage->kind == STAGE_SCAN ? stage->finish : stage->body];
    double size = 0;
    for (int i = 0; i < layer->instruction_count; i++)
        size +=
            layer->instructions[i].kind == DO_STORE ? scalar_size(layer->instructions[i].type) : 0;
    for (int axis = 0; axis < stage->rank; axis++)
        size *= (double)stage->sizes[axis];
    return size > STREAMED_SIZE && !stage->in_place;
}

static bool compile_stage(struct compiler *compiler, struct choice choice)
{
    struct pass *pass = compiler->pass;
    const struct stage *stage = pass->stage;
    shape_tiles(pass, choice.capacity);
    *compiler = (struct compiler){.pass = pass,
                                  .arena = compiler->arena,
                                  .ring_limit = choice.ring_limit,
                                  .source_limit = choice.source_limit,
                                  .several_rows = pass->tiling.height > 1,
                                  .streams = streams(pass)};
    pass->worker_size = 0;
    pass->tallies =
        reserve(compiler, (stage->accumulator_count + 1) * (int64_t)sizeof(struct tally));
    if (pass->across) {
        pass->totals_pitch = strip_size(pass->tiling.width, SCALAR_u64);
        pass->totals = reserve_hot(compiler, stage->accumulator_count * pass->totals_pitch);
    }
    pass->routines = arena_allocate(compiler->arena, stage->layer_count, sizeof *pass->routines);
    for (int i = 0; i < stage->layer_count && pass->routines; i++) {
        const struct layer *layer = &stage->layers[i];
        struct routine *routine = &pass->routines[i];
        bool one_point =
            layer->kind == LAYER_FINISH && stage->kind == STAGE_REDUCE && !pass->across;
        routine->layer = layer;
        routine->capacity =
            one_point ? 1 : pass->tiling.width * pass->tiling.height + 2 * (int64_t)layer->halo_x;
        if (layer->kind == LAYER_FINISH && stage->kind == STAGE_HISTOGRAM)
            routine->capacity = smaller(stage->bins, LONG_ROW);
        routine->products =
            arena_allocate(compiler->arena, (size_t)layer->result_count * SCALAR_TYPE_COUNT * 2 + 1,
                           sizeof *routine->products);
        if (!routine->products)
            return false;
    }
    for (int i = stage->layer_count - 1; i >= 0 && pass->routines; i--)
        if (!compile_layer(compiler, i))
            return false;
    return pass->routines != nullptr;
}

/* False if the choice is good, or as small as it can be. */
static bool shrink(struct choice *choice, const struct compiler *compiler)
{
    const struct pass *pass = compiler->pass;
    int64_t points = pass->tiling.width * pass->tiling.height;
    bool too_large = pass->worker_size > SCRATCH_BUDGET;
    bool too_hot =
        compiler->hot_size > (pass->row_by_row ? ROWS_BUDGET : HOT_BUDGET) ||
        (!pass->row_by_row && compiler->expected_size > compiler->step_count * SHORT_PREFETCH);
    if (choice->capacity > BLOCK && points > BLOCK &&
        (too_large || compiler->wants_narrower ||
         (too_hot && points > NARROWEST_HOT && !transposes(pass)))) {
        choice->capacity = round_up(smaller(choice->capacity, points) / 2, BLOCK);
        return true;
    }
    if (!too_large || (choice->ring_limit <= SHORTEST_RING && choice->source_limit <= BLOCK))
        return false;
    /* A ring that is shorter than a span saves no work, so it leaves its room to wide strips. */
    if (choice->ring_limit > SHORTEST_RING)
        *choice = (struct choice){WIDEST, SHORTEST_RING, choice->source_limit};
    else
        choice->source_limit = larger(BLOCK, choice->source_limit / 2);
    return true;
}

/* For each point of the layer's own. */
static double layer_cost(const struct pass *pass, int32_t index)
{
    const struct layer *layer = &pass->stage->layers[index];
    double cost = pass->routines[index].cost;
    for (int i = 0; i < layer->sweep_count; i++) {
        const struct sweep *sweep = &layer->sweeps[i];
        cost +=
            layer_cost(pass, sweep->layer) * (double)sweep->source_length / (double)sweep->length;
    }
    return cost;
}

static double stage_cost(const struct pass *pass, int64_t planes)
{
    double cost = 0;
    for (int i = 0; i < pass->stage->layer_count; i++)
        if (pass->stage->layers[i].kind != LAYER_SWEPT)
            cost += layer_cost(pass, i);
    return cost * (double)planes * (double)pass->height * (double)larger(pass->width, BLOCK);
}

static bool rounds_totals(const struct stage *stage)
{
    for (int i = 0; i < stage->accumulator_count; i++) {
        enum combine combine = stage->accumulators[i].combine;
        if ((combine == COMBINE_ADD || combine == COMBINE_MULTIPLY) &&
            scalar_is_float(stage->accumulators[i].type))
            return true;
    }
    return false;
}

static int64_t shares(double cost, int64_t unit, int64_t most)
{
    return (int64_t)fmax(1, fmin(cost / (double)unit, (double)most));
}

/* Each band computes its halo again, so there are few more of them than it takes to keep every
 * thread busy. */
static int64_t band_height(const struct pass *pass, int64_t planes, double cost, int threads)
{
    int64_t seats = shares(cost, SEAT_COST, rounds_totals(pass->stage) ? 16 : threads);
    int64_t bands = seats == 1 ? 1 : divide_up(divide_up(8 * seats, planes), pass->tiling.columns);
    int64_t least = 8 + 8 * (int64_t)pass->halo_y;
    return smaller(pass->height, larger(least, divide_up(pass->height, bands)));
}

static void share_out(struct pass *pass, int threads)
{
    const struct stage *stage = pass->stage;
    struct tiling *tiling = &pass->tiling;
    int64_t planes = 1;
    tiling->groups = 1;
    for (int axis = 0; axis < stage->rank - 2; axis++) {
        planes *= stage->sizes[axis];
        tiling->groups *= axis < stage->group_rank ? stage->sizes[axis] : 1;
    }
    double cost = stage_cost(pass, planes);
    if (pass->row_by_row)
        tiling->height = band_height(pass, planes, cost, threads);
    tiling->bands = divide_up(pass->height, tiling->height);
    tiling->group_tiles = planes / tiling->groups * tiling->bands * tiling->columns;
    if (pass->across) {
        tiling->groups *= tiling->columns;
        tiling->group_tiles /= tiling->columns;
    }
    int64_t tasks = shares(cost, TASK_COST, MOST_TASKS);
    if (tiling->groups >= ENOUGH_GROUPS || pass->across)
        tiling->part_tiles = tiling->group_tiles;
    else if (stage->kind == STAGE_SCAN)
        tiling->part_tiles = divide_up(SCAN_POINTS, tiling->width * tiling->height);
    else
        tiling->part_tiles = divide_up(tiling->group_tiles, divide_up(tasks, tiling->groups));
    if (stage->kind == STAGE_HISTOGRAM)
        tiling->part_tiles = larger(tiling->part_tiles, divide_up(histogram_least_points(stage),
                                                                  tiling->width * tiling->height));
    tiling->parts = divide_up(tiling->group_tiles, tiling->part_tiles);
    tiling->task_groups = tiling->parts > 1 ? 1 : divide_up(tiling->groups, tasks);
    tiling->tasks = divide_up(tiling->groups, tiling->task_groups) * tiling->parts;
    tiling->seats = (int)shares(cost, SEAT_COST, smaller(threads, tiling->tasks));
    pass->shared_size = round_up(handed_on_size(pass), BLOCK);
}

static bool finds_positions(const struct stage *stage)
{
    for (int i = 0; i < stage->accumulator_count; i++)
        if (stage->accumulators[i].combine >= COMBINE_ARGMIN)
            return true;
    return false;
}

bool pass_prepare(struct pass *pass, const struct stage *stage, int threads, struct arena *arena)
{
    bool across = is_faster_across(stage) && !finds_positions(stage);
    stage = across ? stage_across(stage, arena) : stage;
    if (!stage)
        return false;
    *pass = (struct pass){.stage = stage,
                          .across = across,
                          .loops = loops_in_use(),
                          .height = stage->sizes[stage->rank - 2],
                          .width = stage->sizes[stage->rank - 1]};
    for (int i = 0; i < stage->layer_count; i++) {
        pass->row_by_row |= stage->layers[i].kind < LAYER_BODY;
        pass->halo_y = (int32_t)larger(pass->halo_y, stage->layers[i].halo_y);
    }
    /* Trials are compiled into an arena of their own, and thrown away. */
    struct arena trials = {};
    struct compiler compiler = {.pass = pass, .arena = &trials};
    struct choice choice = {transposes(pass) ? TRANSPOSED_WIDTH * BLOCK : WIDEST, LONGEST_RING,
                            LONGEST_STRIP};
    bool compiled;
    do {
        arena_reset(&trials);
        compiled = compile_stage(&compiler, choice);
    } while (compiled && shrink(&choice, &compiler));
    arena_free(&trials);
    compiler.arena = arena;
    if (!compiled || !compile_stage(&compiler, choice))
        return false;
    pass->prefetch_size =
        pass->row_by_row
            ? LONG_PREFETCH
            : larger(SHORT_PREFETCH, smaller(LONG_PREFETCH, compiler.expected_size /
                                                                larger(1, compiler.step_count)));
    if (stage->kind == STAGE_HISTOGRAM)
        histogram_reserve(pass);
    share_out(pass, threads);
    return true;
}
