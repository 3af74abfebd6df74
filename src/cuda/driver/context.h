/* What weft keeps for each CUDA context, until the process ends. */
#ifndef WEFT_CUDA_DRIVER_CONTEXT_H
#define WEFT_CUDA_DRIVER_CONTEXT_H

#include "cuda/driver/gpu.h"

struct context {
    struct context *next;
    cu_context handle;
    unsigned long long id; /* never reused, as handles are */
    struct gpu gpu;
    cu_stream uploads; /* for what must arrive before any stream can use it */
};

/* The current context if it is on that GPU, else the GPU's primary context. */
weft_status context_for_gpu(struct context **context, int index, weft_error *error);
/* NULL, cudaStreamLegacy or cudaStreamPerThread, which belong to the current context. */
bool is_default_stream(cu_stream stream);
weft_status context_of_stream(struct context **context, cu_stream stream, weft_error *error);
/* Whether work on that stream, for the context's GPU, would now go to this context. */
bool context_serves(const struct context *context, cu_stream stream);

/* Driver calls go between entering and leaving, which restores the thread's CUDA state. */
struct visit {
    bool pushed, relaxed;
    unsigned capture_mode;
};

weft_status context_enter(const struct context *context, struct visit *visit, weft_error *error);
/* For calls that allocate, free or wait: these then neither break a stream capture in progress
 * elsewhere nor are barred by it. Also fails if the caller has destroyed the context. */
weft_status context_enter_relaxed(const struct context *context, struct visit *visit,
                                  weft_error *error);
void context_leave(struct visit *visit);

/* A kernel's entry point, loaded until the context ends, so that CUDA graphs may hold it. */
weft_status context_load(const struct context *context, const void *cubin, const char *name,
                         cu_function *function, weft_error *error);
/* How many blocks the whole GPU runs at once. */
weft_status context_resident_blocks(const struct context *context, cu_function function,
                                    int threads, int *blocks, weft_error *error);

#endif
