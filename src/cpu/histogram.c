#include "cpu/histogram.h"

#include <string.h>

#include "base/sizes.h"

/* Neighbouring points count into different copies, so that equal ones do not wait for each other.
 * Beyond MOST_COPIED counters, the copies would crowd the cache. */
enum { COPIES = 4, MOST_COPIED = 4096 };

static int64_t copy_count(const struct stage *stage)
{
    return histogram_total_count(stage) <= MOST_COPIED ? COPIES : 1;
}

/* A copy has one more counter, for all indices out of range. */
static int64_t copy_length(const struct stage *stage)
{
    return stage->counters + 1;
}

static int64_t counters_size(const struct stage *stage)
{
    return stage->accumulator_count * copy_count(stage) * copy_length(stage) * (int64_t)sizeof(u64);
}

static u64 *counters_of(const struct worker *worker, int32_t accumulator)
{
    const struct stage *stage = worker->pass->stage;
    return (u64 *)(worker->scratch + worker->pass->totals) +
           accumulator * copy_count(stage) * copy_length(stage);
}

void histogram_reserve(struct pass *pass)
{
    pass->totals = pass->worker_size;
    pass->worker_size += round_up(counters_size(pass->stage), BLOCK);
}

int64_t histogram_least_points(const struct stage *stage)
{
    return larger(4 * stage->counters, smaller(512 * stage->counters, 1 << 18));
}

void histogram_clear(struct worker *worker)
{
    memset(counters_of(worker, 0), 0, (size_t)counters_size(worker->pass->stage));
}

static void join_counters(u64 *totals, const u64 *more, int64_t count, enum combine combine)
{
    for (int64_t i = 0; i < count; i++)
        totals[i] = combine == COMBINE_ADD ? totals[i] + more[i]
                    : more[i] > totals[i]  ? more[i]
                                           : totals[i];
}

u64 *histogram_collect(struct worker *worker)
{
    const struct stage *stage = worker->pass->stage;
    u64 *totals = counters_of(worker, 0);
    for (int32_t i = 0; i < stage->accumulator_count; i++) {
        u64 *first = counters_of(worker, i);
        for (int64_t copy = 1; copy < copy_count(stage); copy++)
            join_counters(first, first + copy * copy_length(stage), stage->counters,
                          stage->accumulators[i].combine);
        memmove(totals + i * stage->counters, first, (size_t)stage->counters * sizeof *totals);
    }
    return totals;
}

void histogram_join(const struct stage *stage, u64 *totals, const u64 *more)
{
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        join_counters(totals + i * stage->counters, more + i * stage->counters, stage->counters,
                      stage->accumulators[i].combine);
}

void histogram_finish(struct worker *worker, u64 *totals)
{
    const struct stage *stage = worker->pass->stage;
    const struct routine *finish = &worker->pass->routines[stage->finish];
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        worker->tallies[i].scanned = (char *)(totals + i * stage->counters);
    for (int64_t x = 0; x < stage->bins; x += finish->capacity)
        routine_run(worker, finish, 0, x, 1, smaller(finish->capacity, stage->bins - x));
}

static inline u32 index_at(const char *indices, int64_t i, size_t size, u32 end)
{
    u32 index = size == 1   ? ((const u8 *)indices)[i]
                : size == 2 ? ((const u16 *)indices)[i]
                            : ((const u32 *)indices)[i];
    return index < end ? index : end;
}

[[gnu::always_inline]] static inline void count_indices(u64 *counters, int64_t apart,
                                                        const char *indices, int64_t count,
                                                        size_t size, u32 end)
{
    int64_t i = 0;
    for (; i + COPIES <= count; i += COPIES) {
#pragma GCC unroll 4
        for (int64_t copy = 0; copy < COPIES; copy++)
            counters[copy * apart + index_at(indices, i + copy, size, end)]++;
    }
    for (; i < count; i++)
        counters[index_at(indices, i, size, end)]++;
}

static int64_t copies_apart(const struct stage *stage)
{
    return copy_count(stage) > 1 ? copy_length(stage) : 0;
}

static void run_count(struct worker *worker, const struct step *step, const struct strip *strip)
{
    u64 *counters = counters_of(worker, step->instruction->source);
    int64_t apart = copies_apart(worker->pass->stage);
    const char *indices = strip->slots[step->inputs[0]].at;
    u32 end = (u32)worker->pass->stage->counters;
    int size = scalar_size(step->instruction->type);
    if (size == 1 && end > UINT8_MAX)
        count_indices(counters, apart, indices, strip->count, 1, UINT32_MAX);
    else if (size == 1)
        count_indices(counters, apart, indices, strip->count, 1, end);
    else if (size == 2)
        count_indices(counters, apart, indices, strip->count, 2, end);
    else
        count_indices(counters, apart, indices, strip->count, 4, end);
}

static void run_weighted(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct stage *stage = worker->pass->stage;
    u64 *counters = counters_of(worker, step->instruction->source);
    const char *indices = strip->slots[step->inputs[0]].at;
    const u64 *weights = (const u64 *)strip->slots[step->inputs[1]].at;
    enum combine combine = stage->accumulators[step->instruction->source].combine;
    u32 end = (u32)stage->counters;
    for (int64_t i = 0, count = strip->count, apart = copies_apart(stage); i < count; i++)
        join_counters(counters + i % COPIES * apart + index_at(indices, i, sizeof(i32), end),
                      weights + i, 1, combine);
}

bool add_count(struct compiler *compiler, int32_t index)
{
    const struct instruction *feed = &compiler->layer->instructions[index];
    int count = operand_count(feed);
    int32_t indices =
        add_strip_of(compiler, feed->operands[0], count > 1 ? SCALAR_i32 : feed->type);
    int32_t last = count > 1 ? add_strip_of(compiler, feed->operands[1], SCALAR_i64) : indices;
    struct step *step =
        add_step(compiler, count > 1 ? run_weighted : run_count, VARIES_BY_POINT, count, 0);
    if (indices == NO_VALUE || last == NO_VALUE || !step)
        return false;
    step->instruction = feed;
    step->inputs[0] = indices;
    step->inputs[count - 1] = last;
    return true;
}

static void run_bins(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const u64 *totals = (const u64 *)worker->tallies[step->instruction->source].scanned;
    u64 *bins = (u64 *)strip->slots[step->outputs[0]].at;
    if (step->input_count == 0) {
        memcpy(bins, totals + strip->x, (size_t)strip->count * sizeof *bins);
        return;
    }
    const struct slot *firsts = &strip->slots[step->inputs[0]];
    const struct slot *ends = &strip->slots[step->inputs[1]];
    for (int64_t i = 0; i < strip->count; i++) {
        int64_t end =
            smaller(((const i32 *)ends->at)[i * ends->step], worker->pass->stage->counters);
        u64 sum = 0;
        for (int64_t at = larger(((const i32 *)firsts->at)[i * firsts->step], 0); at < end; at++)
            sum += totals[at];
        bins[i] = sum;
    }
}

bool add_bins(struct compiler *compiler, int32_t index)
{
    const struct instruction *total = &compiler->layer->instructions[index];
    struct step *step = add_step(compiler, run_bins, VARIES_BY_POINT, operand_count(total), 1);
    if (!step)
        return false;
    step->instruction = total;
    memcpy(step->inputs, total->operands, (size_t)step->input_count * sizeof *step->inputs);
    step->outputs[0] = index;
    return true;
}
