/* Histograms. Each seat counts into counters of its own, and joins them to its group's totals. */
#ifndef WEFT_CPU_HISTOGRAM_H
#define WEFT_CPU_HISTOGRAM_H

#include "cpu/compiler.h"
#include "cpu/worker.h"

/* As add_accumulate and add_total. */
bool add_count(struct compiler *compiler, int32_t index);
bool add_bins(struct compiler *compiler, int32_t index);

/* Gives each seat its counters. */
void histogram_reserve(struct pass *pass);
/* The fewest points that repay the clearing and joining of a task's counters. */
int64_t histogram_least_points(const struct stage *stage);

/* In a group's totals. */
static inline int64_t histogram_total_count(const struct stage *stage)
{
    return stage->accumulator_count * stage->counters;
}

void histogram_clear(struct worker *worker);
/* Joins the copies of the worker's counters, and gives them as a group's totals. */
u64 *histogram_collect(struct worker *worker);
void histogram_join(const struct stage *stage, u64 *totals, const u64 *more);
/* Runs the finish over every bin, in the worker's plane. */
void histogram_finish(struct worker *worker, u64 *totals);

#endif
