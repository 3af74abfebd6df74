/* Finishing queues a pipeline's work on its stream. A failure touches no output, and sticks to the
 * pipeline: weft_message gives the cause. */
#ifndef WEFT_FINISH_H
#define WEFT_FINISH_H

#include "weft/array.h"

/* Into a new array, which the caller destroys. NULL after a failure. */
WEFT_API weft_status weft_finish(weft_value value, weft_array **array);

/* Into a view of the value's type and shape, which may be an input's or overlap one. A value made
 * of separate parts is finished part by part (weft_part); a true length with weft_count. */
WEFT_API weft_status weft_finish_into(weft_value value, const weft_view *view);

typedef struct weft_output {
    weft_value value;
    const weft_view *into; /* NULL: a new array, or in a plan a packed layout */
    /* The rest matters to plans and explanations alone. */
    const char *name;
    const char *in_place_of; /* the named input whose view this output will have */
    const char *overlaps;    /* a named input that it may overlap in any way */
    uint64_t reserved[3];
} weft_output;

/* Several results of one pipeline, sharing passes over memory. Outputs may not overlap each other.
 * `arrays` gets an entry an output: a new array, or NULL for one that has `into`. It may be NULL
 * itself when they all do. */
WEFT_API weft_status weft_finish_all(const weft_output *outputs, int count, weft_array **arrays);

typedef struct weft_explain_options {
    bool instructions; /* each stage's layers and instructions */
    bool source;       /* each stage's CUDA kernel */
    uint64_t reserved[4];
} weft_explain_options;

/* The stages that these outputs would take, the bytes that each moves, and why each cut was made.
 * Needs no stream, GPU or data. Release `*text` with free(). `options` may be NULL. */
WEFT_API weft_status weft_explain(const weft_output *outputs, int count,
                                  const weft_explain_options *options, char **text);

#endif
