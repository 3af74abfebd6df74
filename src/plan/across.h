/* Totals that are found side by side.
 *
 * A reduction or a scan normally finishes one group before it starts the next. Where neighbouring
 * groups lie together in memory, or groups are short, it is faster to make the last group axis x.
 * Each x then has totals of its own, which take in one row at a time, and a reduction's finish runs
 * at each x. A back end decides for itself whether to go across. */
#ifndef WEFT_PLAN_ACROSS_H
#define WEFT_PLAN_ACROSS_H

#include "base/arena.h"
#include "plan/stage.h"

bool is_faster_across(const struct stage *stage);
/* A copy whose last group axis has become x. NULL when memory ran out. */
const struct stage *stage_across(const struct stage *stage, struct arena *arena);

#endif
