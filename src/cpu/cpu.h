/* The CPU back end: runs a schedule in strips, through loops built ahead of time. */
#ifndef WEFT_CPU_CPU_H
#define WEFT_CPU_CPU_H

#include "plan/schedule.h"

/* Immutable, so threads may run it at once, each with its own scratch. */
struct cpu_program;

/* `threads` is the most that a run uses; results do not depend on it. The schedule must outlive the
 * program. */
weft_status cpu_prepare(struct cpu_program **program, const struct schedule *schedule, int threads,
                        weft_error *error);
int64_t cpu_scratch_size(const struct cpu_program *program);
/* Returns when the work is done. Allocates nothing. */
void cpu_run(const struct cpu_program *program, const struct bindings *bindings);
void cpu_free(struct cpu_program *program);

/* The processors that this process may use. */
int cpu_default_threads(void);
/* The loops in use, such as "avx2". */
const char *cpu_instruction_set(void);

#endif
