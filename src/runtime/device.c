#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "runtime/backend.h"

const struct backend *backend_of(weft_device device, weft_error *error)
{
    if (device.kind == WEFT_CPU)
        return &cpu_backend;
    if (device.kind == WEFT_CUDA)
        return &cuda_backend;
    fail(error, WEFT_INVALID, "%d is no kind of device", (int)device.kind);
    return nullptr;
}

struct device_name device_name(weft_device device)
{
    struct device_name name = {"cpu"};
    if (device.kind != WEFT_CPU)
        snprintf(name.text, sizeof name.text, "cuda:%d", device.index);
    return name;
}

weft_status weft_device_describe(weft_device device, weft_device_info *info, weft_error *error)
{
    if (!info)
        return fail(error, WEFT_INVALID, "info is NULL");
    const struct backend *backend = backend_of(device, error);
    return backend ? backend->describe(device.index, info, error) : WEFT_INVALID;
}

static weft_device best_device(void)
{
    int count;
    weft_gpu_count(&count, nullptr);
    for (weft_device gpu = {WEFT_CUDA, 0}; gpu.index < count; gpu.index++) {
        weft_device_info info;
        if (!cuda_backend.describe(gpu.index, &info, nullptr) && !info.problem.status)
            return gpu;
    }
    return (weft_device){WEFT_CPU, 0};
}

/* -1 unless the name is "cuda" or "cuda:N". */
static int gpu_index(const char *name)
{
    static const char prefix[] = "cuda:";
    if (strcmp(name, "cuda") == 0)
        return 0;
    if (strncmp(name, prefix, strlen(prefix)) != 0 || !isdigit((unsigned char)name[strlen(prefix)]))
        return -1;
    char *end;
    long index = strtol(name + strlen(prefix), &end, 10);
    return *end || index > INT_MAX ? -1 : (int)index;
}

weft_status weft_device_named(const char *name, weft_device *device, weft_error *error)
{
    if (!name || !device)
        return fail(error, WEFT_INVALID, "%s is NULL", name ? "device" : "name");
    if (strcmp(name, "cpu") == 0)
        *device = (weft_device){WEFT_CPU, 0};
    else if (strcmp(name, "auto") == 0)
        *device = best_device();
    else if (gpu_index(name) >= 0)
        *device = (weft_device){WEFT_CUDA, gpu_index(name)};
    else
        return fail(error, WEFT_INVALID, "device: expected cpu, cuda, cuda:N or auto, got '%s'",
                    name);
    return WEFT_OK;
}
