/* Inputs that a pipeline owns, and that an output may therefore overwrite. */
#ifndef WEFT_RUNTIME_OWNED_H
#define WEFT_RUNTIME_OWNED_H

#include "runtime/job.h"

/* An owned input that the output can replace at no cost, now marked as its alias; or -1. */
int claim_owned_input(struct job *job, int output);
/* Gives that input's memory to the array. The input has no data afterwards. */
void reuse_owned_input(weft_pipeline *pipeline, int input, weft_array *array);

#endif
