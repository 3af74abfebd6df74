#include <stdlib.h>

#include "base/error.h"
#include "cuda/driver/memory.h"
#include "cuda/emit/kernel.h"
#include "cuda/kernel_cache.h"
#include "cuda/program.h"
#include "runtime/cuda_stream.h"
#include "runtime/stream.h"

weft_status weft_gpu_count(int *count, weft_error *error)
{
    return count ? gpu_count(count, error) : fail(error, WEFT_INVALID, "count is NULL");
}

weft_device weft_device_of(const void *pointer)
{
    int gpu = memory_gpu(pointer);
    return gpu < 0 ? (weft_device){WEFT_CPU, 0} : (weft_device){WEFT_CUDA, gpu};
}

bool weft_stream_wraps(const weft_stream *stream, void *cuda_stream)
{
    return stream && stream->backend == &cuda_backend && queue_wraps(stream->queue, cuda_stream);
}

void weft_stream_abandon(weft_stream *stream)
{
    if (stream && stream->backend == &cuda_backend)
        queue_forget_handle(stream->queue);
    weft_stream_destroy(stream);
}

weft_status cuda_print_source(const struct stage *stage, FILE *out, weft_error *error)
{
    struct kernel kernel;
    weft_status status = kernel_emit(&kernel, stage, 0, error);
    if (status)
        return status;
    fputs(kernel.source, out);
    kernel_free(&kernel);
    return WEFT_OK;
}

static weft_status describe(int index, weft_device_info *info, weft_error *error)
{
    struct gpu gpu;
    struct nvrtc nvrtc;
    weft_status status = gpu_describe(&gpu, index, error);
    if (status)
        return status;
    *info = (weft_device_info){.memory = gpu.memory, .processors = gpu.multiprocessors};
    snprintf(info->name, sizeof info->name, "%s", gpu.name);
    snprintf(info->features, sizeof info->features, "sm_%d", gpu.architecture);
    kernel_cache_compiler(&nvrtc, &gpu, &info->problem);
    return WEFT_OK;
}

static weft_status adopt(weft_stream *stream, struct queue *opened, weft_error *error)
{
    struct cuda_stream *own = malloc(sizeof *own);
    if (!own) {
        queue_close(opened);
        return fail_no_memory(error);
    }
    *own = (struct cuda_stream){*opened, .may_compile = true};
    stream->queue = own;
    stream->device = (weft_device){WEFT_CUDA, opened->context->gpu.index};
    stream->target = opened->context->id;
    return WEFT_OK;
}

static weft_status open_queue(weft_stream *stream, int index, int, weft_error *error)
{
    struct queue queue;
    weft_status status = queue_create(&queue, index, error);
    return status ? status : adopt(stream, &queue, error);
}

/* A default stream is that of whichever context is current. */
static weft_status wrap_on_gpu(struct queue *queue, void *native, int index, weft_error *error)
{
    struct context *context;
    struct visit visit;
    weft_status status = context_for_gpu(&context, index, error);
    if (!status)
        status = context_enter(context, &visit, error);
    if (status)
        return status;
    status = queue_wrap(queue, native, error);
    context_leave(&visit);
    return status;
}

static weft_status wrap(weft_stream *stream, void *native, const weft_device *device,
                        weft_error *error)
{
    if (device && device->kind != WEFT_CUDA)
        return fail(error, WEFT_INVALID, "device: expected a GPU, got cpu");
    struct queue queue;
    weft_status status = device && is_default_stream(native)
                             ? wrap_on_gpu(&queue, native, device->index, error)
                             : queue_wrap(&queue, native, error);
    return status ? status : adopt(stream, &queue, error);
}

static void close_queue(void *queue)
{
    queue_close(queue);
    free(queue);
}

static void *handle(const void *queue)
{
    return ((const struct queue *)queue)->handle;
}

static const struct context *context_of(const struct queue *queue)
{
    return queue->context;
}

static weft_status wait_for(void *queue, weft_error *error)
{
    return queue_wait(queue, error);
}

static weft_status is_capturing(void *queue, bool *capturing, weft_error *error)
{
    return queue_is_capturing(queue, capturing, error);
}

static weft_status start_timer(void *queue, weft_error *error)
{
    return queue_start_timer(queue, error);
}

static weft_status stop_timer(void *queue, double *microseconds, weft_error *error)
{
    return queue_stop_timer(queue, microseconds, error);
}

static weft_status allocate(void *queue, size_t size, bool staging, void **memory,
                            weft_error *error)
{
    return memory_allocate(context_of(queue), size, staging, memory, error);
}

static void release(void *queue, void *memory, bool staging)
{
    memory_free(context_of(queue), memory, staging);
}

static weft_status check_device_memory(void *queue, const char *first, const char *last,
                                       weft_error *error)
{
    return memory_check_device(context_of(queue), first, last, error);
}

static weft_status check_host_memory(void *queue, const char *byte, bool *pinned, weft_error *error)
{
    return memory_check_host(context_of(queue), byte, pinned, error);
}

static weft_status transfer(void *queue, void *to, const void *from, size_t size, bool to_device,
                            weft_error *error)
{
    return queue_transfer(queue, to, from, size, to_device, error);
}

static weft_status prepare(void *queue, const struct schedule *schedule, struct program *program,
                           weft_counters *counters, weft_error *error)
{
    struct cuda_program *code;
    const struct cuda_stream *own = queue;
    weft_status status =
        cuda_prepare(&code, schedule, context_of(queue), own->may_compile, counters, error);
    if (!status)
        *program = (struct program){code, cuda_tables(code), cuda_scratch_size(code),
                                    cuda_launch_count(code)};
    return status;
}

static weft_status run(void *queue, const struct program *program, const struct bindings *bindings,
                       weft_error *error)
{
    return cuda_run(program->code, queue, bindings, error);
}

static void free_program(struct program *program)
{
    cuda_free(program->code);
}

const struct backend cuda_backend = {
    .describe = describe,
    .open = open_queue,
    .wrap = wrap,
    .close = close_queue,
    .handle = handle,
    .wait = wait_for,
    .is_capturing = is_capturing,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .allocate = allocate,
    .release = release,
    .check_device_memory = check_device_memory,
    .check_host_memory = check_host_memory,
    .transfer = transfer,
    .prepare = prepare,
    .run = run,
    .free_program = free_program,
};
