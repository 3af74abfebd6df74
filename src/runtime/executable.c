#include "runtime/executable.h"

#include <stdlib.h>

#include "base/error.h"
#include "runtime/plan_cache.h"

static void note_reads(struct executable *executable, const struct layer *layer)
{
    for (int i = 0; i < layer->access_count; i++) {
        int32_t index = layer->accesses[i].buffer;
        const struct buffer *buffer = index < 0 ? nullptr : &executable->schedule.buffers[index];
        if (buffer && buffer->kind == BUFFER_INPUT)
            executable->reads[buffer->index] = true;
    }
}

static weft_status make(struct executable *executable, weft_stream *stream,
                        const struct request *request, weft_error *error)
{
    struct schedule *schedule = &executable->schedule;
    weft_status status = schedule_make(schedule, request, error);
    if (status)
        return status;
    status = stream->backend->prepare(stream->queue, schedule, &executable->program,
                                      &stream->counters, error);
    if (status) {
        schedule_free(schedule);
        return status;
    }
    for (int stage = 0; stage < schedule->stage_count; stage++)
        for (int layer = 0; layer < schedule->stages[stage].layer_count; layer++)
            note_reads(executable, &schedule->stages[stage].layers[layer]);
    atomic_init(&executable->references, 1);
    executable->backend = stream->backend;
    stream->counters.plans_made++;
    return WEFT_OK;
}

weft_status executable_get(struct executable **executable, weft_stream *stream,
                           const struct request *request, weft_error *error)
{
    struct digest key = plan_cache_key(stream, request);
    *executable = plan_cache_find(key);
    if (*executable)
        return WEFT_OK;
    struct executable *made = calloc(1, sizeof *made + (size_t)request->graph->input_count);
    if (!made)
        return fail_no_memory(error);
    weft_status status = make(made, stream, request, error);
    if (status) {
        free(made);
        return status;
    }
    plan_cache_add(key, made);
    *executable = made;
    return WEFT_OK;
}

void executable_release(struct executable *executable)
{
    if (!executable || atomic_fetch_sub(&executable->references, 1) > 1)
        return;
    executable->backend->free_program(&executable->program);
    schedule_free(&executable->schedule);
    free(executable);
}

int64_t executable_scratch_size(const struct executable *executable)
{
    return executable->schedule.temporaries_size + executable->program.scratch_size;
}

weft_status executable_run(const struct executable *executable, weft_stream *stream,
                           struct bindings bindings, char *scratch, weft_error *error)
{
    struct block *block = nullptr;
    int64_t size = executable_scratch_size(executable);
    if (!scratch && size) {
        weft_status status = workspace_take(&stream->workspace, size, &block, error);
        if (status)
            return status;
        scratch = block->memory;
    }
    bindings.tables = executable->program.tables;
    bindings.temporaries = scratch;
    bindings.scratch = scratch ? scratch + executable->schedule.temporaries_size : nullptr;
    weft_status status =
        stream->backend->run(stream->queue, &executable->program, &bindings, error);
    workspace_give(&stream->workspace, block);
    if (!status)
        stream->counters.kernels_launched += executable->program.kernel_count;
    return status;
}
