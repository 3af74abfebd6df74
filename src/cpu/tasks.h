#ifndef WEFT_CPU_TASKS_H
#define WEFT_CPU_TASKS_H

#include "cpu/worker.h"

/* The bytes of the totals that the tasks of a pass hand on to each other. */
int64_t handed_on_size(const struct pass *pass);

#endif
