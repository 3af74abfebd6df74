#include "cuda/driver/queue.h"

#include "base/sizes.h"
#include "cuda/driver/memory.h"
#include "cuda/emit/kernel.h"

static weft_status make_counters(struct queue *queue, weft_error *error)
{
    static const uint32_t zeros[STREAM_COUNTERS];
    return memory_with_bytes(queue->context, zeros, sizeof zeros, &queue->counters, error);
}

weft_status queue_create(struct queue *queue, int gpu, weft_error *error)
{
    struct visit visit;
    *queue = (struct queue){.owned = true};
    weft_status status = context_for_gpu(&queue->context, gpu, error);
    if (!status)
        status = context_enter_relaxed(queue->context, &visit, error);
    if (status)
        return status;
    cu_result result = cu.StreamCreate(&queue->handle, STREAM_NON_BLOCKING);
    context_leave(&visit);
    if (result)
        return driver_status(result, "create a stream", error);
    status = make_counters(queue, error);
    if (status)
        queue_close(queue);
    return status;
}

weft_status queue_wrap(struct queue *queue, void *stream, weft_error *error)
{
    *queue = (struct queue){.handle = stream};
    weft_status status = context_of_stream(&queue->context, stream, error);
    return status ? status : make_counters(queue, error);
}

void queue_close(struct queue *queue)
{
    struct visit visit;
    if (context_enter_relaxed(queue->context, &visit, nullptr))
        return;
    memory_free(queue->context, queue->counters, false);
    for (int i = 0; i < COUNT_OF(queue->events); i++)
        if (queue->events[i])
            cu.EventDestroy(queue->events[i]);
    if (queue->owned)
        cu.StreamDestroy(queue->handle);
    context_leave(&visit);
}

bool queue_wraps(const struct queue *queue, void *stream)
{
    return queue->handle == stream && context_serves(queue->context, stream);
}

void queue_forget_handle(struct queue *queue)
{
    if (!queue->owned)
        queue->handle = queue->context->uploads;
}

weft_status queue_wait(const struct queue *queue, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(queue->context, &visit, error);
    if (status)
        return status;
    cu_result result = cu.StreamSynchronize(queue->handle);
    context_leave(&visit);
    return driver_status(result, "finish the stream's work", error);
}

weft_status queue_is_capturing(const struct queue *queue, bool *capturing, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter(queue->context, &visit, error);
    if (status)
        return status;
    unsigned state = 0;
    cu_result result = cu.StreamIsCapturing(queue->handle, &state);
    context_leave(&visit);
    *capturing = state != 0;
    return driver_status(result, "use the stream", error);
}

weft_status queue_start_timer(struct queue *queue, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(queue->context, &visit, error);
    if (status)
        return status;
    cu_result result = 0;
    for (int i = 0; i < COUNT_OF(queue->events) && !result; i++)
        if (!queue->events[i])
            result = cu.EventCreate(&queue->events[i], 0);
    if (!result)
        result = cu.EventRecord(queue->events[0], queue->handle);
    context_leave(&visit);
    return driver_status(result, "start the timer", error);
}

weft_status queue_stop_timer(struct queue *queue, double *microseconds, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(queue->context, &visit, error);
    if (status)
        return status;
    float milliseconds = 0;
    cu_result result = cu.EventRecord(queue->events[1], queue->handle);
    if (!result)
        result = cu.EventSynchronize(queue->events[1]);
    if (!result)
        result = cu.EventElapsedTime(&milliseconds, queue->events[0], queue->events[1]);
    context_leave(&visit);
    *microseconds = milliseconds * 1e3;
    return driver_status(result, "finish the timed work", error);
}

weft_status queue_transfer(const struct queue *queue, void *to, const void *from, size_t size,
                           bool to_device, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(queue->context, &visit, error);
    if (status)
        return status;
    cu_result result = to_device ? cu.MemcpyHtoDAsync((cu_address)to, from, size, queue->handle)
                                 : cu.MemcpyDtoHAsync(to, (cu_address)from, size, queue->handle);
    context_leave(&visit);
    return driver_status(result, to_device ? "upload" : "download", error);
}

weft_status queue_clear(const struct queue *queue, void *memory, size_t size, weft_error *error)
{
    return driver_status(cu.MemsetD8Async((cu_address)memory, 0, size, queue->handle),
                         "clear scratch", error);
}

weft_status queue_launch(const struct queue *queue, cu_function function, int blocks, int threads,
                         void *parameter, weft_error *error)
{
    /* Such kernels wait for earlier ones themselves: see await_earlier_kernels. Older drivers
     * cannot capture this in a graph. */
    const struct gpu *gpu = &queue->context->gpu;
    bool overlaps = gpu->architecture >= 90 && gpu->driver_version >= 12030;
    struct cu_launch launch = {
        .grid = {(unsigned)blocks, 1, 1},
        .block = {(unsigned)threads, 1, 1},
        .stream = queue->handle,
        .attributes = &(struct cu_launch_attribute){LAUNCH_MAY_OVERLAP, {1}},
        .attribute_count = overlaps,
    };
    cu_result result = cu.LaunchKernelEx((const void *)&launch, function, &parameter, nullptr);
    return driver_status(result, "launch a kernel", error);
}
