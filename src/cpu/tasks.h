#ifndef WEFT_CPU_TASKS_H
#define WEFT_CPU_TASKS_H

#include "cpu/worker.h"

/* How many totals the tasks of a pass hand on to each other. */
int64_t handed_on_count(const struct pass *pass);

#endif
