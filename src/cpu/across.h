/* Totals that are found side by side.
 *
 * A reduction or a scan normally finishes one group before it starts the next. Where neighbouring
 * groups lie together in memory, or groups are short, it is faster to make the last group axis x.
 * Each accumulator is then a strip of totals, and takes in one row at a time. */
#ifndef WEFT_CPU_ACROSS_H
#define WEFT_CPU_ACROSS_H

#include "cpu/pass.h"

bool is_faster_across(const struct stage *stage);
/* A copy whose last group axis has become x. NULL when memory ran out. */
const struct stage *stage_across(const struct stage *stage, struct arena *arena);

#endif
