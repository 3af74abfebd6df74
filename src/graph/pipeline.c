#include "graph/pipeline.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"

/* Unique in the process, as a new pipeline may take the address of an old one. */
static uint64_t new_generation(void)
{
    static atomic_uint_fast64_t last;
    return atomic_fetch_add_explicit(&last, 1, memory_order_relaxed) + 1;
}

weft_pipeline *weft_pipeline_create(weft_stream *stream)
{
    weft_pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (pipeline) {
        pipeline->stream = stream;
        pipeline->generation = new_generation();
    }
    return pipeline;
}

void weft_pipeline_reset(weft_pipeline *pipeline)
{
    if (!pipeline)
        return;
    struct graph *graph = &pipeline->graph;
    for (int i = 0; i < graph->input_count; i++)
        if (pipeline->sources[i].owner)
            pipeline->sources[i].release(pipeline->sources[i].owner);
    graph->node_count = graph->parameter_count = graph->input_count = graph->step_count = 0;
    graph->details_size = 0;
    pipeline->value_count = pipeline->step = pipeline->source_steps = 0;
    pipeline->error.status = WEFT_OK;
    pipeline->error.message[0] = '\0';
    pipeline->generation = new_generation();
    arena_reset(&pipeline->arena);
}

void weft_pipeline_destroy(weft_pipeline *pipeline)
{
    if (!pipeline)
        return;
    weft_pipeline_reset(pipeline);
    arena_free(&pipeline->arena);
    arena_free(&pipeline->job_arena);
    free(pipeline->graph.nodes);
    free(pipeline->graph.details);
    free(pipeline->graph.parameters);
    free(pipeline->graph.inputs);
    free((void *)pipeline->graph.step_names);
    free(pipeline->sources);
    free((void *)pipeline->values);
    free(pipeline);
}

weft_status weft_pipeline_status(const weft_pipeline *pipeline)
{
    return pipeline ? pipeline->error.status : WEFT_NO_MEMORY;
}

const char *weft_message(const weft_pipeline *pipeline)
{
    return pipeline ? pipeline->error.message : "out of host memory: there is no pipeline";
}

weft_status pipeline_fail(weft_pipeline *pipeline, weft_status status, const char *format, ...)
{
    if (!pipeline_ok(pipeline))
        return weft_pipeline_status(pipeline);
    char message[sizeof pipeline->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return fail(&pipeline->error, status, "%s", message);
}

void step_fail(weft_pipeline *pipeline, weft_status status, const char *format, ...)
{
    if (!pipeline_ok(pipeline))
        return;
    char message[sizeof pipeline->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fail(&pipeline->error, status, "step %d (%s): %s", pipeline->step + 1,
         pipeline->graph.step_names[pipeline->step], message);
}

void *pipeline_allocate(weft_pipeline *pipeline, size_t count, size_t size)
{
    if (!pipeline_ok(pipeline))
        return nullptr;
    void *memory = arena_allocate(&pipeline->arena, count, size);
    if (!memory)
        fail_no_memory(&pipeline->error);
    return memory;
}

bool pipeline_reserve(weft_pipeline *pipeline, void *items, int64_t *capacity, int64_t count,
                      size_t size)
{
    if (!pipeline_ok(pipeline))
        return false;
    if (count <= *capacity)
        return true;
    if (count > INT32_MAX) {
        pipeline_fail(
            pipeline, WEFT_OVER_LIMIT,
            "the pipeline is too large: it holds more than 2^31 values or bytes of literals");
        return false;
    }
    int64_t wanted = larger(larger(count, 2 * *capacity), 16);
    void *memory;
    memcpy((void *)&memory, items, sizeof memory);
    memory = reallocarray(memory, (size_t)wanted, size);
    if (!memory) {
        fail_no_memory(&pipeline->error);
        return false;
    }
    memcpy(items, (void *)&memory, sizeof memory);
    *capacity = wanted;
    return true;
}

static bool add_step(weft_pipeline *pipeline, const char *name, int32_t alike, const char *kind)
{
    struct graph *graph = &pipeline->graph;
    if (alike == MAX_STEPS)
        pipeline_fail(pipeline, WEFT_OVER_LIMIT, "%s: a pipeline takes at most %d %s", name,
                      MAX_STEPS, kind);
    if (!pipeline_reserve(pipeline, (void *)&graph->step_names, &pipeline->capacity.step_names,
                          graph->step_count + 1, sizeof *graph->step_names))
        return false;
    pipeline->step = graph->step_count++;
    graph->step_names[pipeline->step] = name;
    return true;
}

bool pipeline_begin_step(weft_pipeline *pipeline, const char *name)
{
    return pipeline_ok(pipeline) &&
           add_step(pipeline, name, pipeline->graph.step_count - pipeline->source_steps, "steps");
}

bool pipeline_begin_source(weft_pipeline *pipeline, const char *name)
{
    return pipeline_ok(pipeline) &&
           add_step(pipeline, name, pipeline->source_steps++, "inputs and literal arrays");
}
