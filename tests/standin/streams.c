/* The stand-in's streams, events and graphs. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "driver.h"
#include "grid.h"

enum { MAX_QUEUED = 4096, LAST_DEFAULT_STREAM = 2 };

struct CUgraph_st {
    struct work *first, *last;
    int count;
};

struct CUstream_st {
    struct CUstream_st *next;
    cu_context context;
    struct CUgraph_st queued;
    cu_graph capture;
    bool spoiled;
};

struct CUevent_st {
    cu_stream stream;
    struct timespec time;
};

/* It stands for all the default streams. */
static struct CUstream_st default_stream;
static cu_stream streams = &default_stream;
static thread_local unsigned capture_mode = CAPTURE_MODE_GLOBAL;

static cu_stream resolve(cu_stream stream)
{
    return (uintptr_t)stream <= LAST_DEFAULT_STREAM ? &default_stream : stream;
}

static cu_result append(cu_graph list, const struct work *work, const void *bytes)
{
    struct work *copy = malloc(sizeof *copy + work->byte_count);
    if (!copy)
        return RESULT_OUT_OF_MEMORY;
    *copy = *work;
    copy->next = nullptr;
    if (bytes)
        memcpy(copy->bytes, bytes, work->byte_count);
    *(list->last ? &list->last->next : &list->first) = copy;
    list->last = copy;
    list->count++;
    return 0;
}

static cu_result append_all(cu_graph list, const struct CUgraph_st *more)
{
    cu_result result = 0;
    for (const struct work *work = more->first; work && !result; work = work->next)
        result = append(list, work, work->bytes);
    return result;
}

static void clear(cu_graph list)
{
    for (struct work *work = list->first, *next; work; work = next) {
        next = work->next;
        free(work);
    }
    *list = (struct CUgraph_st){};
}

static void perform(const struct work *work)
{
    switch (work->kind) {
    case WORK_COPY:
        memcpy(work->to, work->from ? work->from : work->bytes, work->size);
        break;
    case WORK_FILL:
        memset(work->to, work->value, work->size);
        break;
    case WORK_KERNEL:
        grid_run(work->module, work->blocks, work->threads, work->bytes);
        break;
    case WORK_EVENT:
        clock_gettime(CLOCK_MONOTONIC, work->to);
        break;
    }
}

static void drain(cu_stream stream)
{
    for (const struct work *work = stream->queued.first; work; work = work->next)
        perform(work);
    clear(&stream->queued);
}

void drain_streams(void)
{
    lock_driver();
    for (cu_stream stream = streams; stream; stream = stream->next)
        drain(stream);
    unlock_driver(0);
}

cu_result stream_add(cu_stream stream, const struct work *work, const void *bytes)
{
    stream = resolve(stream);
    if (!current_context() || (stream->context && stream->context != current_context()))
        return INVALID_CONTEXT;
    lock_driver();
    if (stream->queued.count >= MAX_QUEUED)
        drain(stream);
    return unlock_driver(append(stream->capture ? stream->capture : &stream->queued, work, bytes));
}

cu_result check_unsafe_call(void)
{
    cu_result result = current_context() ? 0 : INVALID_CONTEXT;
    lock_driver();
    for (cu_stream stream = streams; stream; stream = stream->next)
        if (stream->capture && capture_mode != CAPTURE_MODE_RELAXED) {
            stream->spoiled = true;
            result = BARRED_BY_CAPTURE;
        }
    return unlock_driver(result);
}

cu_result standin_StreamCreate(cu_stream *stream, unsigned flags)
{
    if (!current_context() || flags != STREAM_NON_BLOCKING)
        return current_context() ? INVALID_VALUE : INVALID_CONTEXT;
    *stream = malloc(sizeof **stream);
    if (!*stream)
        return RESULT_OUT_OF_MEMORY;
    lock_driver();
    **stream = (struct CUstream_st){.next = streams, .context = current_context()};
    streams = *stream;
    return unlock_driver(0);
}

cu_result standin_StreamDestroy(cu_stream stream)
{
    lock_driver();
    drain(stream);
    cu_stream *link = &streams;
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    free(stream);
    return unlock_driver(0);
}

cu_result standin_StreamGetCtx(cu_stream stream, cu_context *context)
{
    *context = resolve(stream) == stream ? stream->context : current_context();
    return *context ? 0 : INVALID_CONTEXT;
}

cu_result standin_StreamSynchronize(cu_stream stream)
{
    cu_result result = check_unsafe_call();
    stream = resolve(stream);
    lock_driver();
    if (stream->capture) {
        stream->spoiled = true;
        result = BARRED_BY_CAPTURE;
    }
    if (!result)
        drain(stream);
    return unlock_driver(result);
}

cu_result standin_StreamIsCapturing(cu_stream stream, unsigned *status)
{
    lock_driver();
    *status = resolve(stream)->capture != nullptr;
    return unlock_driver(current_context() ? 0 : INVALID_CONTEXT);
}

cu_result standin_ThreadExchangeStreamCaptureMode(unsigned *mode)
{
    unsigned old = capture_mode;
    capture_mode = *mode;
    *mode = old;
    return 0;
}

cu_result standin_StreamBeginCapture(cu_stream stream, unsigned mode)
{
    if (resolve(stream) != stream || mode != CAPTURE_MODE_GLOBAL)
        return INVALID_VALUE;
    lock_driver();
    stream->capture = calloc(1, sizeof *stream->capture);
    stream->spoiled = false;
    return unlock_driver(stream->capture ? 0 : RESULT_OUT_OF_MEMORY);
}

cu_result standin_StreamEndCapture(cu_stream stream, cu_graph *graph)
{
    lock_driver();
    *graph = stream->capture;
    stream->capture = nullptr;
    return unlock_driver(stream->spoiled ? CAPTURE_INVALIDATED : 0);
}

cu_result standin_GraphInstantiateWithFlags(cu_graph_exec *exec, cu_graph graph,
                                            unsigned long long flags)
{
    if (flags)
        return INVALID_VALUE;
    cu_graph copy = calloc(1, sizeof *copy);
    *exec = (cu_graph_exec)copy;
    return copy ? append_all(copy, graph) : RESULT_OUT_OF_MEMORY;
}

cu_result standin_GraphLaunch(cu_graph_exec exec, cu_stream stream)
{
    lock_driver();
    return unlock_driver(append_all(&resolve(stream)->queued, (cu_graph)exec));
}

cu_result standin_GraphDestroy(cu_graph graph)
{
    clear(graph);
    free(graph);
    return 0;
}

cu_result standin_GraphExecDestroy(cu_graph_exec exec)
{
    return standin_GraphDestroy((cu_graph)exec);
}

cu_result standin_EventCreate(cu_event *event, unsigned flags)
{
    if (flags || !current_context())
        return flags ? INVALID_VALUE : INVALID_CONTEXT;
    *event = calloc(1, sizeof **event);
    return *event ? 0 : RESULT_OUT_OF_MEMORY;
}

cu_result standin_EventRecord(cu_event event, cu_stream stream)
{
    event->stream = stream;
    return stream_add(stream, &(struct work){.kind = WORK_EVENT, .to = &event->time}, nullptr);
}

cu_result standin_EventSynchronize(cu_event event)
{
    return standin_StreamSynchronize(event->stream);
}

cu_result standin_EventElapsedTime(float *milliseconds, cu_event start, cu_event end)
{
    *milliseconds = (float)(end->time.tv_sec - start->time.tv_sec) * 1e3F +
                    (float)(end->time.tv_nsec - start->time.tv_nsec) * 1e-6F;
    return 0;
}

cu_result standin_EventDestroy(cu_event event)
{
    drain_streams();
    free(event);
    return 0;
}
