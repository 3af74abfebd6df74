#ifndef WEFT_RUNTIME_PLAN_H
#define WEFT_RUNTIME_PLAN_H

#include "base/digest.h"
#include "runtime/executable.h"
#include "weft/plan.h"

/* An input or output, with what a run checks worked out in advance. */
struct slot {
    weft_port port;    /* an input that runs do not bind has no name, and keeps its data */
    int position;      /* of a named input among those that runs bind */
    int64_t low, high; /* as view_extent gives them */
    size_t alignment;
    bool is_batch;
    struct digest batch_sizes;
};

struct weft_plan {
    struct executable *executable;
    weft_device device;
    uint64_t target;
    int input_count, output_count, named_count;
    struct slot *inputs, *outputs;
    int *named; /* the inputs that runs bind */
    const uint8_t *aliasing;
    const union scalar *parameters;
    struct arena arena;
};

#endif
