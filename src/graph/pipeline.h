/* A pipeline: a graph under construction, and the values by which users know its nodes. */
#ifndef WEFT_GRAPH_PIPELINE_H
#define WEFT_GRAPH_PIPELINE_H

#include "base/arena.h"
#include "graph/graph.h"
#include "weft/pipeline.h"

enum { MAX_STEPS = 10000 };

/* One scalar of each element, `offset` bytes into it. A bool's node holds 0 or 1. */
struct value_leaf {
    node_id node;
    int32_t offset;
};

struct part {
    const char *name;
    const struct value *value;
};

/* Immutable, and at a fixed address until the pipeline is reset. An array has leaves, all of one
 * shape; a group of separate arrays has parts and WEFT_NO_TYPE instead. */
struct value {
    weft_type type;
    const weft_record *record;
    struct value_leaf *leaves; /* depth first, in the order of the fields */
    const struct part *parts;
    int32_t leaf_count, part_count;
    node_id count; /* the true length of a selection, an i64 of rank 0; else NO_NODE */
    int32_t input; /* the input that this value is, unchanged; else -1 */
};

/* What is known of an input beside its view. To own an input, set `owner` and `release`: a reset
 * calls release(owner) unless `owner` is NULL by then. */
struct input_source {
    const char *name; /* the pipeline's copy; NULL for none */
    void *owner;
    void (*release)(void *owner);
};

struct weft_pipeline {
    struct graph graph;
    weft_error error; /* the first one */
    weft_stream *stream;
    struct input_source *sources; /* one for each of the graph's inputs */
    const struct value **values;
    int32_t value_count;
    int32_t step;         /* the one being recorded */
    int32_t source_steps; /* inputs and literal arrays, which have a limit of their own */
    uint64_t generation;
    struct arena arena;     /* emptied by a reset */
    struct arena job_arena; /* empty: each job borrows it, so that finishing allocates nothing */
    struct {
        int64_t nodes, details, parameters, inputs, sources, step_names, values;
    } capacity;
};

/* False for NULL too. */
static inline bool pipeline_ok(const weft_pipeline *pipeline)
{
    return pipeline && pipeline->error.status == WEFT_OK;
}

/* Sets the error unless there is one already, and gives the pipeline's status. */
[[gnu::format(printf, 3, 4)]] weft_status pipeline_fail(weft_pipeline *pipeline, weft_status status,
                                                        const char *format, ...);

/* The same, with the message put after the number and name of the step being recorded. */
[[gnu::format(printf, 3, 4)]] void step_fail(weft_pipeline *pipeline, weft_status status,
                                             const char *format, ...);

/* Zeroed memory that lasts until a reset. NULL once the pipeline has failed, or if this fails it.
 */
void *pipeline_allocate(weft_pipeline *pipeline, size_t count, size_t size);

/* Makes `*items` hold `count` items. False once the pipeline has failed, or if this fails it. */
bool pipeline_reserve(weft_pipeline *pipeline, void *items, int64_t *capacity, int64_t count,
                      size_t size);

/* Starts a step, to which new nodes then belong. `name` is in static storage. */
bool pipeline_begin_step(weft_pipeline *pipeline, const char *name);

/* The same for an input or a literal array. */
bool pipeline_begin_source(weft_pipeline *pipeline, const char *name);

/* An array whose leaves have their offsets, and whose nodes the caller fills in. NULL once the
 * pipeline has failed. */
struct value *value_create(weft_pipeline *pipeline, weft_type type, const weft_record *record);

/* The value behind a handle. NULL, with the pipeline failed, for a constant, a value of another
 * pipeline or one from before a reset; and NULL if the pipeline is NULL or had failed. */
const struct value *pipeline_resolve(weft_pipeline *pipeline, weft_value handle);

/* Why pipeline_resolve would refuse the handle, as in "got ..."; NULL if it would not. */
const char *handle_fault(const weft_pipeline *pipeline, weft_value handle);

/* A handle for the value. NULL gives the handle that a failed pipeline returns. */
weft_value pipeline_publish(weft_pipeline *pipeline, const struct value *value);

/* The type, shape and axes of an array, with packed strides and no data, on the CPU. */
weft_view value_layout(const weft_pipeline *pipeline, const struct value *value);

/* Whether the value is a batch whose items differ in size, which cannot be stored as one array. */
bool value_has_mixed_sizes(const weft_pipeline *pipeline, const struct value *value);

#endif
