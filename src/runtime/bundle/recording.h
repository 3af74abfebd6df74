/* From a bundle's program to a pipeline, and on to the kernels that it needs. */
#ifndef WEFT_RUNTIME_BUNDLE_RECORDING_H
#define WEFT_RUNTIME_BUNDLE_RECORDING_H

#include "weft/bundle.h"

/* Up to the last that is not zero. */
int stride_count(const weft_bundle_output *output);

weft_status program_prepare(const weft_bundle_program *program, weft_stream *stream,
                            weft_plan **plan, weft_error *error);

struct kernel_visitor {
    weft_status (*visit)(const char *source, void *context, weft_error *error);
    void *context;
};

/* Visits the source of each of the program's kernels, and of those that weft_transfer needs between
 * the host and its inputs and outputs. A kernel may come more than once. */
weft_status program_visit_kernels(const weft_bundle_program *program, struct kernel_visitor visitor,
                                  weft_error *error);

#endif
