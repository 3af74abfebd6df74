/* The CUDA back end: runs a schedule as one kernel a stage. */
#ifndef WEFT_CUDA_PROGRAM_H
#define WEFT_CUDA_PROGRAM_H

#include "cuda/driver/queue.h"
#include "plan/schedule.h"
#include "weft/stream.h"

/* Immutable, so threads may run it at once, each on its own queue of the context. */
struct cuda_program;

/* The schedule must outlive the program. */
weft_status cuda_prepare(struct cuda_program **program, const struct schedule *schedule,
                         const struct context *context, bool may_compile, weft_counters *counters,
                         weft_error *error);
int64_t cuda_scratch_size(const struct cuda_program *program);
/* A large histogram's kernel is launched twice. */
int cuda_launch_count(const struct cuda_program *program);
/* The device's copy of the schedule's tables. */
char *cuda_tables(const struct cuda_program *program);
/* Only enqueues. */
weft_status cuda_run(const struct cuda_program *program, const struct queue *queue,
                     const struct bindings *bindings, weft_error *error);
/* Queued runs still complete. */
void cuda_free(struct cuda_program *program);

#endif
