#include "cuda/driver/memory.h"

#include "base/error.h"
#include "base/sizes.h"

weft_status memory_allocate(const struct context *context, size_t size, bool pinned, void **memory,
                            weft_error *error)
{
    struct visit visit;
    *memory = nullptr;
    weft_status status = context_enter_relaxed(context, &visit, error);
    if (status)
        return status;
    cu_address address = 0;
    cu_result result = pinned ? cu.MemHostAlloc(memory, size, 0) : cu.MemAlloc(&address, size);
    context_leave(&visit);
    if (!pinned)
        *memory = (void *)address;
    if (result == RESULT_OUT_OF_MEMORY)
        return fail(error, WEFT_NO_MEMORY, "cuda:%d has no room for %zu more bytes of %s memory",
                    context->gpu.index, size, pinned ? "pinned" : "device");
    return driver_status(result, "allocate memory", error);
}

void memory_free(const struct context *context, void *memory, bool pinned)
{
    struct visit visit;
    if (!memory || context_enter_relaxed(context, &visit, nullptr))
        return;
    if (pinned)
        cu.MemFreeHost(memory);
    else
        cu.MemFree((cu_address)memory);
    context_leave(&visit);
}

static weft_status upload(const struct context *context, void *to, const void *from, size_t size,
                          weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter_relaxed(context, &visit, error);
    if (status)
        return status;
    cu_result result = cu.MemcpyHtoDAsync((cu_address)to, from, size, context->uploads);
    if (!result)
        result = cu.StreamSynchronize(context->uploads);
    context_leave(&visit);
    return driver_status(result, "upload a table", error);
}

weft_status memory_with_bytes(const struct context *context, const void *bytes, size_t size,
                              void **memory, weft_error *error)
{
    weft_status status = memory_allocate(context, size, false, memory, error);
    if (!status)
        status = upload(context, *memory, bytes, size, error);
    if (status) {
        memory_free(context, *memory, false);
        *memory = nullptr;
    }
    return status;
}

int memory_gpu(const void *byte)
{
    unsigned type = 0;
    int gpu = 0;
    unsigned attributes[] = {POINTER_MEMORY_TYPE, POINTER_DEVICE};
    void *values[] = {&type, &gpu};
    if (driver_start(nullptr) ||
        cu.PointerGetAttributes(COUNT_OF(attributes), attributes, values, (cu_address)byte))
        return -1;
    return type ? gpu : -1;
}

/* All zero for memory that CUDA does not know. */
struct provenance {
    cu_context context; /* NULL for memory of a pool or a mapping, which any context may use */
    unsigned type, managed;
    int device;
    cu_address start;
    size_t size;
};

static weft_status find_provenance(const struct context *context, const char *byte,
                                   struct provenance *found, weft_error *error)
{
    struct visit visit;
    *found = (struct provenance){};
    weft_status status = context_enter(context, &visit, error);
    if (status)
        return status;
    unsigned attributes[] = {POINTER_CONTEXT, POINTER_MEMORY_TYPE, POINTER_IS_MANAGED,
                             POINTER_DEVICE,  POINTER_RANGE_START, POINTER_RANGE_SIZE};
    void *values[] = {&found->context, &found->type,  &found->managed,
                      &found->device,  &found->start, &found->size};
    cu_result result =
        cu.PointerGetAttributes(COUNT_OF(attributes), attributes, values, (cu_address)byte);
    context_leave(&visit);
    return driver_status(result, "look up a pointer", error);
}

static weft_status check_byte(const struct context *context, const char *byte,
                              struct provenance *found, weft_error *error)
{
    weft_status status = find_provenance(context, byte, found, error);
    if (status || found->managed)
        return status;
    if (found->type != MEMORY_TYPE_DEVICE)
        return fail(error, WEFT_INVALID, "%p is not memory of cuda:%d: it is the host's, or freed",
                    (const void *)byte, context->gpu.index);
    if (found->device != context->gpu.index)
        return fail(error, WEFT_INVALID, "%p is memory of cuda:%d, but the stream is on cuda:%d",
                    (const void *)byte, found->device, context->gpu.index);
    if (found->context && found->context != context->handle)
        return fail(error, WEFT_INVALID, "%p belongs to another CUDA context than the stream's",
                    (const void *)byte);
    return WEFT_OK;
}

weft_status memory_check_device(const struct context *context, const char *first, const char *last,
                                weft_error *error)
{
    struct provenance found;
    weft_status status = check_byte(context, first, &found, error);
    if (status || (cu_address)last - found.start < found.size)
        return status;
    /* Mapped memory may span several ranges. */
    if (!found.context)
        return check_byte(context, last, &found, error);
    return fail(error, WEFT_INVALID, "it ends %llu bytes beyond its allocation of %zu bytes",
                (cu_address)last + 1 - found.start - found.size, found.size);
}

weft_status memory_check_host(const struct context *context, const char *byte, bool *pinned,
                              weft_error *error)
{
    struct provenance found;
    weft_status status = find_provenance(context, byte, &found, error);
    *pinned = found.type != 0;
    if (!status && found.type == MEMORY_TYPE_DEVICE && !found.managed)
        return fail(error, WEFT_INVALID, "%p is memory of cuda:%d, not the host's",
                    (const void *)byte, found.device);
    return status;
}
