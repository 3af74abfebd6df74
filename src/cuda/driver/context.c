#include "cuda/driver/context.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct context *contexts;

weft_status context_enter(const struct context *context, struct visit *visit, weft_error *error)
{
    weft_status status = driver_start(error);
    if (status)
        return status;
    cu_context current = nullptr;
    cu_result result = cu.CtxGetCurrent(&current);
    *visit = (struct visit){.pushed = current != context->handle};
    if (!result && visit->pushed)
        result = cu.CtxPushCurrent(context->handle);
    return driver_status(result, "enter the stream's context", error);
}

weft_status context_enter_relaxed(const struct context *context, struct visit *visit,
                                  weft_error *error)
{
    *visit = (struct visit){};
    weft_status status = driver_start(error);
    if (status)
        return status;
    unsigned long long id;
    if (cu.CtxGetId(context->handle, &id) || id != context->id)
        return fail(error, WEFT_NO_DEVICE, "the stream's CUDA context has been destroyed");
    status = context_enter(context, visit, error);
    if (status)
        return status;
    visit->capture_mode = CAPTURE_MODE_RELAXED;
    visit->relaxed = !cu.ThreadExchangeStreamCaptureMode(&visit->capture_mode);
    return WEFT_OK;
}

void context_leave(struct visit *visit)
{
    cu_context popped;
    if (visit->relaxed)
        cu.ThreadExchangeStreamCaptureMode(&visit->capture_mode);
    if (visit->pushed)
        cu.CtxPopCurrent(&popped);
}

static weft_status set_up(struct context *context, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(context, &visit, error);
    if (status)
        return status;
    int device;
    status = driver_status(cu.CtxGetDevice(&device), "find the context's GPU", error);
    if (!status)
        status = gpu_describe(&context->gpu, device, error);
    if (!status)
        status = driver_status(cu.StreamCreate(&context->uploads, STREAM_NON_BLOCKING),
                               "create a stream", error);
    context_leave(&visit);
    return status;
}

static weft_status add_context(struct context **added, cu_context handle, unsigned long long id,
                               weft_error *error)
{
    struct context *context = malloc(sizeof *context);
    if (!context)
        return fail_no_memory(error);
    *context = (struct context){.next = contexts, .handle = handle, .id = id};
    weft_status status = set_up(context, error);
    if (status)
        free(context);
    else
        *added = contexts = context;
    return status;
}

static weft_status context_with_handle(struct context **context, cu_context handle,
                                       weft_error *error)
{
    unsigned long long id;
    weft_status status = driver_status(cu.CtxGetId(handle, &id), "identify the context", error);
    if (status)
        return status;
    pthread_mutex_lock(&lock);
    for (*context = contexts; *context && (*context)->id != id;)
        *context = (*context)->next;
    if (!*context)
        status = add_context(context, handle, id, error);
    pthread_mutex_unlock(&lock);
    return status;
}

/* The primary context is never released: cached plans and kernels live in it. */
static cu_result current_or_primary(const struct gpu *gpu, cu_context *handle)
{
    int device;
    if (cu.CtxGetCurrent(handle) || !*handle || cu.CtxGetDevice(&device) || device != gpu->handle)
        return cu.DevicePrimaryCtxRetain(handle, gpu->handle);
    return 0;
}

weft_status context_for_gpu(struct context **context, int index, weft_error *error)
{
    struct gpu gpu;
    weft_status status = gpu_describe(&gpu, index, error);
    if (status)
        return status;
    cu_context handle = nullptr;
    status = driver_status(current_or_primary(&gpu, &handle), "open the GPU", error);
    return status ? status : context_with_handle(context, handle, error);
}

bool is_default_stream(cu_stream stream)
{
    enum { LAST_DEFAULT_STREAM = 2 };
    return (uintptr_t)stream <= LAST_DEFAULT_STREAM;
}

weft_status context_of_stream(struct context **context, cu_stream stream, weft_error *error)
{
    weft_status status = driver_start(error);
    if (status)
        return status;
    cu_context handle = nullptr;
    cu_result result =
        is_default_stream(stream) ? cu.CtxGetCurrent(&handle) : cu.StreamGetCtx(stream, &handle);
    if (result)
        return driver_status(result, "find the stream's context", error);
    return handle ? context_with_handle(context, handle, error)
                  : context_for_gpu(context, 0, error);
}

bool context_serves(const struct context *context, cu_stream stream)
{
    cu_context handle = nullptr;
    unsigned long long id;
    if (driver_start(nullptr) ||
        (is_default_stream(stream) ? current_or_primary(&context->gpu, &handle)
                                   : cu.StreamGetCtx(stream, &handle)))
        return false;
    return !cu.CtxGetId(handle, &id) && id == context->id;
}

weft_status context_load(const struct context *context, const void *cubin, const char *name,
                         cu_function *function, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(context, &visit, error);
    if (status)
        return status;
    cu_module module;
    cu_result result = cu.ModuleLoadData(&module, cubin);
    if (!result)
        result = cu.ModuleGetFunction(function, module, name);
    context_leave(&visit);
    return driver_status(result, "load a kernel", error);
}

weft_status context_resident_blocks(const struct context *context, cu_function function,
                                    int threads, int *blocks, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(context, &visit, error);
    if (status)
        return status;
    int each = 0;
    cu_result result = cu.OccupancyMaxActiveBlocksPerMultiprocessor(&each, function, threads, 0);
    context_leave(&visit);
    *blocks = each * context->gpu.multiprocessors;
    if (!result && !each)
        return fail(error, WEFT_OVER_LIMIT, "a block of %d threads does not fit on %s", threads,
                    context->gpu.name);
    return driver_status(result, "size a kernel's grid", error);
}
