/* Runs a pass: threads take its tasks in order. Totals are joined in the order of the tasks, never
 * in that of the threads. */
#include "cpu/tasks.h"

#include <fenv.h>
#include <stdatomic.h>
#include <string.h>

#include "base/sizes.h"
#include "cpu/histogram.h"
#include "cpu/pool.h"

struct job {
    const struct pass *pass;
    const struct schedule *schedule;
    const struct bindings *bindings;
    /* For each accumulator: a reduction's total of each task, or a scan's of all tasks so far. */
    struct total *totals;
    alignas(BLOCK) _Atomic int64_t next_task;
    alignas(BLOCK) _Atomic int64_t tasks_done; /* a scan's: those whose totals are handed on */
    atomic_flag joining;                       /* held while a task adds to a histogram's totals */
};

int64_t handed_on_size(const struct pass *pass)
{
    if (pass->tiling.parts == 1)
        return 0;
    if (pass->stage->kind == STAGE_HISTOGRAM)
        return pass->tiling.groups * histogram_total_count(pass->stage) * (int64_t)sizeof(u64);
    return pass->stage->accumulator_count * (int64_t)sizeof(struct total) *
           (pass->stage->kind == STAGE_SCAN ? 1 : pass->tiling.tasks);
}

static void enter_plane(struct worker *worker, int64_t plane)
{
    const struct stage *stage = worker->pass->stage;
    if (plane == worker->plane)
        return;
    worker->plane = plane;
    for (int axis = stage->rank - 3; axis >= 0; axis--) {
        worker->at[axis] = plane % stage->sizes[axis];
        plane /= stage->sizes[axis];
    }
}

/* Tiles are numbered in row-major order, through all planes. */
static void run_tiles(struct worker *worker, struct range tiles, bool with_finish)
{
    const struct pass *pass = worker->pass;
    const struct tiling *tiling = &pass->tiling;
    int64_t column = tiles.begin % tiling->columns, band = tiles.begin / tiling->columns;
    int64_t plane = band / tiling->bands;
    band %= tiling->bands;
    for (int64_t tile = tiles.begin; tile < tiles.end; tile++) {
        int64_t x = column * tiling->width, width = smaller(tiling->width, pass->width - x);
        int64_t y = band * tiling->height, rows = smaller(tiling->height, pass->height - y);
        bool along = !pass->row_by_row && column + 1 < tiling->columns;
        worker->next_x = pass->row_by_row ? 0 : along ? width : -x;
        worker->next_y = !along;
        worker->expected_count = 0;
        enter_plane(worker, plane);
        if (pass->row_by_row)
            run_rows(worker, (struct range){y, y + rows}, (struct range){x, x + width});
        else
            routine_run(worker, &pass->routines[pass->stage->body], y, x, rows, width);
        if (with_finish)
            routine_run(worker, &pass->routines[pass->stage->finish], y, x, rows, width);
        column = column + 1 < tiling->columns ? column + 1 : 0;
        band += column == 0;
        plane += band == tiling->bands;
        band = band < tiling->bands ? band : 0;
    }
}

static bool takes_positions(const struct accumulator *accumulator)
{
    return accumulator->combine >= COMBINE_ARGMIN;
}

/* The type of the value in an accumulator's total. */
static enum scalar_type total_type(const struct accumulator *accumulator)
{
    return takes_positions(accumulator) ? accumulator->operand_type : accumulator->type;
}

static void clear_tallies(struct worker *worker)
{
    const struct stage *stage = worker->pass->stage;
    for (int i = 0; i < stage->accumulator_count; i++) {
        const struct accumulator *accumulator = &stage->accumulators[i];
        union scalar nothing = scalar_identity(accumulator->combine, total_type(accumulator));
        worker->tallies[i] = (struct tally){{nothing, INT64_MAX}, nothing};
    }
}

static void enter_group(struct worker *worker, int64_t group)
{
    const struct tiling *tiling = &worker->pass->tiling;
    enter_plane(worker, group * (tiling->group_tiles / (tiling->bands * tiling->columns)));
}

static void finish_group(struct worker *worker, int64_t group)
{
    const struct pass *pass = worker->pass;
    if (pass->stage->kind != STAGE_REDUCE || pass->stage->finish < 0)
        return;
    enter_group(worker, group);
    routine_run(worker, &pass->routines[pass->stage->finish], 0, 0, 1, 1);
}

/* A group of a pass that goes across: one column of tiles, through every plane that it totals. */
static void run_column(struct worker *worker, int64_t group)
{
    const struct pass *pass = worker->pass;
    const struct stage *stage = pass->stage;
    const struct tiling *tiling = &pass->tiling;
    int64_t x = group % tiling->columns * tiling->width,
            width = smaller(tiling->width, pass->width - x);
    int64_t planes = tiling->group_tiles / pass->height, first = group / tiling->columns * planes;
    for (int i = 0; i < stage->accumulator_count; i++) {
        struct tally *tally = &worker->tallies[i];
        int size = scalar_size(stage->accumulators[i].type);
        tally->scanned = worker->scratch + pass->totals + i * pass->totals_pitch;
        worker->loops->copies[size_class(size)](
            tally->scanned, size, (const char *)&tally->total.value, 0, round_up(width, BLOCK));
    }
    worker->next_y = 1;
    for (int64_t plane = first; plane < first + planes; plane++) {
        enter_plane(worker, plane);
        for (int64_t y = 0; y < pass->height; y++) {
            worker->expected_count = 0;
            routine_run(worker, &pass->routines[stage->body], y, x, 1, width);
            if (stage->kind == STAGE_SCAN)
                routine_run(worker, &pass->routines[stage->finish], y, x, 1, width);
        }
    }
    enter_plane(worker, first);
    if (stage->kind == STAGE_REDUCE && stage->finish >= 0)
        routine_run(worker, &pass->routines[stage->finish], 0, x, 1, width);
}

static u64 *count_tiles(struct worker *worker, struct range tiles)
{
    histogram_clear(worker);
    run_tiles(worker, tiles, false);
    return histogram_collect(worker);
}

static void run_groups(struct worker *worker, int64_t task)
{
    const struct tiling *tiling = &worker->pass->tiling;
    int64_t end = smaller(tiling->groups, (task + 1) * tiling->task_groups);
    for (int64_t group = task * tiling->task_groups; group < end; group++) {
        struct range tiles = {group * tiling->group_tiles, (group + 1) * tiling->group_tiles};
        if (worker->pass->stage->kind == STAGE_HISTOGRAM) {
            histogram_finish(worker, count_tiles(worker, tiles));
            continue;
        }
        clear_tallies(worker);
        if (worker->pass->across) {
            run_column(worker, group);
            continue;
        }
        run_tiles(worker, tiles, worker->pass->stage->kind == STAGE_SCAN);
        finish_group(worker, group);
    }
}

static struct range part_tiles(const struct tiling *tiling, int64_t task)
{
    int64_t first = task / tiling->parts * tiling->group_tiles;
    int64_t begin = first + task % tiling->parts * tiling->part_tiles;
    return (struct range){begin, smaller(begin + tiling->part_tiles, first + tiling->group_tiles)};
}

/* The task that completes the last part finishes every group. */
static void run_part(struct job *job, struct worker *worker, int64_t task)
{
    const struct stage *stage = job->pass->stage;
    const struct tiling *tiling = &job->pass->tiling;
    int count = stage->accumulator_count;
    clear_tallies(worker);
    run_tiles(worker, part_tiles(tiling, task), false);
    for (int i = 0; i < count; i++)
        job->totals[task * count + i] = worker->tallies[i].total;
    if (stage->kind == STAGE_MAP || ++job->tasks_done < tiling->tasks)
        return;
    const struct total *part = job->totals;
    for (int64_t group = 0; group < tiling->groups; group++) {
        clear_tallies(worker);
        for (int64_t i = 0; i < tiling->parts * count; i++, part++) {
            const struct accumulator *accumulator = &stage->accumulators[i % count];
            worker->loops->totals[accumulator->combine][total_type(accumulator)](
                &worker->tallies[i % count].total, &part->value, &part->position, 1);
        }
        finish_group(worker, group);
    }
}

/* The same for a histogram, whose integers may be joined in any order. */
static void run_histogram_part(struct job *job, struct worker *worker, int64_t task)
{
    const struct tiling *tiling = &job->pass->tiling;
    int64_t count = histogram_total_count(job->pass->stage);
    u64 *totals = (u64 *)job->bindings->scratch;
    const u64 *own = count_tiles(worker, part_tiles(tiling, task));
    for (long turn = 0; atomic_flag_test_and_set(&job->joining); turn++)
        pool_wait(turn);
    histogram_join(job->pass->stage, totals + task / tiling->parts * count, own);
    atomic_flag_clear(&job->joining);
    if (++job->tasks_done < tiling->tasks)
        return;
    for (int64_t group = 0; group < tiling->groups; group++) {
        enter_group(worker, group);
        histogram_finish(worker, totals + group * count);
    }
}

/* Joins the task's totals to those of the tasks before it, for the next task. */
static void hand_on(struct job *job, const struct worker *worker, int64_t task)
{
    const struct stage *stage = job->pass->stage;
    for (int i = 0; i < stage->accumulator_count; i++) {
        const struct accumulator *accumulator = &stage->accumulators[i];
        union scalar running = worker->tallies[i].carry;
        union scalar nothing = scalar_identity(accumulator->combine, accumulator->type);
        worker->loops->scans[accumulator->combine][accumulator->type](
            &job->totals[i].value, &worker->tallies[i].total.value, &running, nothing, 1);
    }
    job->tasks_done = task + 1;
}

static void take_carries(struct job *job, struct worker *worker, int64_t task)
{
    for (long turn = 0; job->tasks_done < task; turn++)
        pool_wait(turn);
    for (int i = 0; i < job->pass->stage->accumulator_count; i++)
        if (task % job->pass->tiling.parts > 0)
            worker->tallies[i].carry = job->totals[i].value;
}

/* While earlier tasks are still running, a first pass finds the totals that later ones wait for.
 * It adds exactly as the second does. */
static void run_scan_part(struct job *job, struct worker *worker, int64_t task)
{
    const struct stage *stage = job->pass->stage;
    struct range tiles = part_tiles(&job->pass->tiling, task);
    bool alone = job->pass->tiling.seats == 1;
    clear_tallies(worker);
    if (!alone)
        run_tiles(worker, tiles, false);
    take_carries(job, worker, task);
    if (!alone)
        hand_on(job, worker, task);
    for (int i = 0; i < stage->accumulator_count; i++)
        worker->tallies[i].total.value =
            scalar_identity(stage->accumulators[i].combine, stage->accumulators[i].type);
    run_tiles(worker, tiles, true);
    if (alone)
        hand_on(job, worker, task);
}

static void take_tasks(struct job *job, int seat)
{
    const struct pass *pass = job->pass;
    char *scratch = job->bindings->scratch + pass->shared_size + seat * pass->worker_size;
    struct worker worker = {.pass = pass,
                            .loops = pass->loops,
                            .buffers = job->schedule->buffers,
                            .bindings = job->bindings,
                            .scratch = scratch,
                            .tallies = (struct tally *)(scratch + pass->tallies)};
    int64_t task = job->next_task++;
    for (int i = 0; i < pass->stage->layer_count && task < pass->tiling.tasks; i++)
        routine_set_up(&worker, &pass->routines[i]);
    for (; task < pass->tiling.tasks; task = job->next_task++) {
        if (pass->tiling.parts == 1)
            run_groups(&worker, task);
        else if (pass->stage->kind == STAGE_SCAN)
            run_scan_part(job, &worker, task);
        else if (pass->stage->kind == STAGE_HISTOGRAM)
            run_histogram_part(job, &worker, task);
        else
            run_part(job, &worker, task);
    }
}

/* A host program may have set its threads to flush subnormals or to round otherwise. */
static void work(void *job, int seat)
{
    femode_t theirs;
    fegetmode(&theirs);
    fesetmode(FE_DFL_MODE);
    take_tasks(job, seat);
    stream_fence();
    fesetmode(&theirs);
}

void pass_run(const struct pass *pass, const struct schedule *schedule,
              const struct bindings *bindings)
{
    struct job job = {pass, schedule, bindings, (struct total *)bindings->scratch};
    if (pass->stage->kind == STAGE_HISTOGRAM)
        memset(bindings->scratch, 0, (size_t)pass->shared_size);
    pool_run(work, &job, pass->tiling.seats);
}
