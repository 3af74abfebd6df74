/* A schedule and its program for one target: immutable, counted, and found again in a cache. */
#ifndef WEFT_RUNTIME_EXECUTABLE_H
#define WEFT_RUNTIME_EXECUTABLE_H

#include "runtime/stream.h"

struct executable {
    atomic_int references;
    const struct backend *backend;
    struct schedule schedule;
    struct program program;
    bool reads[]; /* whether any stage touches each input */
};

/* From the cache, or made and added to it. The caller releases it. */
weft_status executable_get(struct executable **executable, weft_stream *stream,
                           const struct request *request, weft_error *error);
/* Takes NULL. Queued runs still complete. */
void executable_release(struct executable *executable);

/* The temporaries and the back end's scratch. */
int64_t executable_scratch_size(const struct executable *executable);

/* Takes the inputs, outputs and parameters from `bindings`. `scratch` is aligned to
 * BUFFER_ALIGNMENT, or NULL for the workspace's. */
weft_status executable_run(const struct executable *executable, weft_stream *stream,
                           struct bindings bindings, char *scratch, weft_error *error);

#endif
