/* The stand-in's memory: exact blocks from malloc, so that AddressSanitizer sees every overrun. */
#include <stdlib.h>
#include <string.h>

#include "driver.h"
#include "grid.h"

struct allocation {
    struct allocation *next;
    cu_address start;
    size_t size;
    unsigned type;
    cu_context context;
    void *memory;
};

static struct allocation *allocations;

/* All zero for pageable memory. */
static struct allocation allocation_at(cu_address address)
{
    lock_driver();
    const struct allocation *found = allocations;
    while (found && address - found->start >= found->size)
        found = found->next;
    struct allocation copy = found ? *found : (struct allocation){};
    unlock_driver(0);
    return copy;
}

static bool is_device_range(cu_address start, size_t size)
{
    struct allocation found = allocation_at(start);
    return found.type == MEMORY_TYPE_DEVICE && start - found.start + size <= found.size;
}

static cu_result allocate(void **memory, size_t size, unsigned type)
{
    cu_result result = size ? check_unsafe_call() : INVALID_VALUE;
    if (result)
        return result;
    struct allocation *allocation = size < STANDIN_MEMORY ? malloc(sizeof *allocation) : nullptr;
    if (!allocation || posix_memalign(memory, 256, size)) {
        free(allocation);
        return RESULT_OUT_OF_MEMORY;
    }
    memset(*memory, GARBAGE, size);
    lock_driver();
    *allocation = (struct allocation){allocations, (cu_address)*memory, size,
                                      type,        current_context(),   *memory};
    allocations = allocation;
    return unlock_driver(0);
}

static cu_result release(cu_address start, unsigned type)
{
    cu_result result = check_unsafe_call();
    if (result)
        return result;
    drain_streams();
    lock_driver();
    struct allocation **link = &allocations;
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    struct allocation *found = *link;
    if (!found || found->type != type)
        return unlock_driver(INVALID_VALUE);
    *link = found->next;
    free(found->memory);
    free(found);
    return unlock_driver(0);
}

cu_result standin_MemAlloc(cu_address *memory, size_t size)
{
    void *bytes = nullptr;
    cu_result result = allocate(&bytes, size, MEMORY_TYPE_DEVICE);
    *memory = (cu_address)bytes;
    return result;
}

cu_result standin_MemFree(cu_address memory)
{
    return release(memory, MEMORY_TYPE_DEVICE);
}

cu_result standin_MemHostAlloc(void **memory, size_t size, unsigned flags)
{
    return flags ? INVALID_VALUE : allocate(memory, size, MEMORY_TYPE_HOST);
}

cu_result standin_MemFreeHost(void *memory)
{
    return release((cu_address)memory, MEMORY_TYPE_HOST);
}

cu_result standin_MemcpyHtoDAsync(cu_address to, const void *from, size_t size, cu_stream stream)
{
    if (!is_device_range(to, size))
        return INVALID_VALUE;
    bool pinned = allocation_at((cu_address)from).type == MEMORY_TYPE_HOST;
    struct work work = {.kind = WORK_COPY, .to = (void *)to, .size = size};
    work.from = pinned ? from : nullptr;
    work.byte_count = pinned ? 0 : size;
    return stream_add(stream, &work, from);
}

cu_result standin_MemcpyDtoHAsync(void *to, cu_address from, size_t size, cu_stream stream)
{
    if (!is_device_range(from, size))
        return INVALID_VALUE;
    struct work work = {.kind = WORK_COPY, .to = to, .from = (const void *)from, .size = size};
    return stream_add(stream, &work, nullptr);
}

cu_result standin_MemsetD8Async(cu_address to, unsigned char value, size_t size, cu_stream stream)
{
    if (!is_device_range(to, size))
        return INVALID_VALUE;
    struct work work = {.kind = WORK_FILL, .to = (void *)to, .size = size, .value = value};
    return stream_add(stream, &work, nullptr);
}

cu_result standin_PointerGetAttributes(unsigned count, unsigned *attributes, void **values,
                                       cu_address pointer)
{
    struct allocation found = allocation_at(pointer);
    for (unsigned i = 0; i < count; i++) {
        switch (attributes[i]) {
        case POINTER_CONTEXT:
            *(cu_context *)values[i] = found.context;
            break;
        case POINTER_MEMORY_TYPE:
            *(unsigned *)values[i] = found.type;
            break;
        case POINTER_IS_MANAGED:
        case POINTER_DEVICE:
            *(unsigned *)values[i] = 0;
            break;
        case POINTER_RANGE_START:
            *(cu_address *)values[i] = found.start;
            break;
        case POINTER_RANGE_SIZE:
            *(size_t *)values[i] = found.size;
            break;
        default:
            return INVALID_VALUE;
        }
    }
    return 0;
}
