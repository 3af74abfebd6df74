/* Runs a kernel: blocks one after another in rising order, and a block's threads as fibres. */
#ifndef WEFT_STANDIN_GRID_H
#define WEFT_STANDIN_GRID_H

#include "module.h"

enum { MAX_THREADS = 1024, GARBAGE = 0xcd };

/* One thread at a time may call this. A fault or a deadlock is printed, and ends the process. */
void grid_run(struct standin_module *module, unsigned blocks, unsigned threads,
              const void *parameter);

#endif
