/* The stand-in's entry point, its device and its contexts. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

enum { MAX_CONTEXTS = 64, MAX_DEPTH = 16 };

struct CUctx_st {
    bool destroyed;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct CUctx_st contexts[MAX_CONTEXTS]; /* the primary one first */
static atomic_int context_count = 1;
static thread_local cu_context stack[MAX_DEPTH];
static thread_local int depth;

#define STANDIN_SYMBOL(name, version, ...) {"cu" #name, (void *)standin_##name},
static const struct {
    const char *name;
    void *function;
} symbols[] = {DRIVER_FUNCTIONS(STANDIN_SYMBOL) MORE_DRIVER_FUNCTIONS(STANDIN_SYMBOL)};

[[gnu::visibility("default")]] cu_result cuGetProcAddress_v2(const char *name, void **function, int,
                                                             uint64_t, unsigned *found)
{
    *function = nullptr;
    for (size_t i = 0; i < sizeof symbols / sizeof symbols[0]; i++)
        if (strcmp(symbols[i].name, name) == 0)
            *function = symbols[i].function;
    *found = *function == nullptr;
    return 0;
}

void lock_driver(void)
{
    pthread_mutex_lock(&lock);
}

cu_result unlock_driver(cu_result result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

cu_context current_context(void)
{
    return depth ? stack[depth - 1] : nullptr;
}

cu_result standin_Init(unsigned flags)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible && strcmp(visible, "-1") == 0)
        return RESULT_NO_DEVICE;
    return flags ? INVALID_VALUE : 0;
}

cu_result standin_DriverGetVersion(int *version)
{
    *version = 13000;
    return 0;
}

cu_result standin_GetErrorString(cu_result, const char **text)
{
    *text = "refused by the stand-in";
    return 0;
}

cu_result standin_DeviceGetCount(int *count)
{
    *count = 1;
    return 0;
}

cu_result standin_DeviceGet(int *device, int index)
{
    *device = index;
    return index ? INVALID_VALUE : 0;
}

cu_result standin_DeviceGetName(char *name, int size, int device)
{
    snprintf(name, (size_t)size, "Stand-in GPU %d", device);
    return 0;
}

cu_result standin_DeviceTotalMem(size_t *size, int device)
{
    *size = STANDIN_MEMORY;
    return device ? INVALID_VALUE : 0;
}

cu_result standin_DeviceGetAttribute(int *value, unsigned attribute, int device)
{
    *value = attribute == DEVICE_MULTIPROCESSORS ? 2 : attribute == DEVICE_MAJOR ? 9 : 0;
    return device || (!*value && attribute != DEVICE_MINOR) ? INVALID_VALUE : 0;
}

cu_result standin_DevicePrimaryCtxRetain(cu_context *context, int device)
{
    *context = contexts;
    return device ? INVALID_VALUE : 0;
}

cu_result standin_CtxCreate(cu_context *context, unsigned flags, int device)
{
    int index = atomic_fetch_add(&context_count, 1);
    if (flags || device || index >= MAX_CONTEXTS)
        return INVALID_VALUE;
    *context = &contexts[index];
    return standin_CtxPushCurrent(*context);
}

cu_result standin_CtxDestroy(cu_context context)
{
    drain_streams();
    context->destroyed = true;
    depth -= current_context() == context;
    return 0;
}

cu_result standin_CtxGetCurrent(cu_context *context)
{
    *context = current_context();
    return 0;
}

cu_result standin_CtxPushCurrent(cu_context context)
{
    if (!context || context->destroyed || depth == MAX_DEPTH)
        return INVALID_CONTEXT;
    stack[depth++] = context;
    return 0;
}

cu_result standin_CtxPopCurrent(cu_context *context)
{
    if (!depth)
        return INVALID_CONTEXT;
    *context = stack[--depth];
    return 0;
}

cu_result standin_CtxGetId(cu_context context, unsigned long long *id)
{
    if (!context || context->destroyed)
        return INVALID_CONTEXT;
    *id = (unsigned long long)(context - contexts) + 1;
    return 0;
}

cu_result standin_CtxGetDevice(int *device)
{
    *device = 0;
    return depth ? 0 : INVALID_CONTEXT;
}
