/* The process's worker threads. They start when first needed, and again in a forked child. */
#ifndef WEFT_CPU_POOL_H
#define WEFT_CPU_POOL_H

enum { MAX_THREADS = 1024 };

/* Starts threads until `seats` can work at once, or the system has no more. */
void pool_start(int seats);

/* Calls `work` with seat 0 on this thread, and with further seats below `seats` on workers that are
 * free before that call returns. So each call must take shares of the job until none is left.
 * Returns when all calls have. Any number of threads may do this at once. */
void pool_run(void (*work)(void *job, int seat), void *job, int seats);

/* One turn of waiting for another thread; `turn` counts from 0. */
void pool_wait(long turn);

#endif
