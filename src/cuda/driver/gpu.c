#include "cuda/driver/gpu.h"

#include "base/error.h"

weft_status gpu_count(int *count, weft_error *error)
{
    *count = 0;
    weft_status status = driver_start(error);
    return status ? status : driver_status(cu.DeviceGetCount(count), "count the GPUs", error);
}

weft_status gpu_describe(struct gpu *gpu, int index, weft_error *error)
{
    int count, major = 0, minor = 0;
    weft_status status = gpu_count(&count, error);
    if (status)
        return status;
    if (index < 0 || index >= count)
        return fail(error, WEFT_NO_DEVICE, "there is no cuda:%d: the driver sees %d GPU%s", index,
                    count, count == 1 ? "" : "s");
    *gpu = (struct gpu){.index = index, .driver_version = cu.version};
    cu_result result = cu.DeviceGet(&gpu->handle, index);
    if (!result)
        result = cu.DeviceGetName(gpu->name, sizeof gpu->name, gpu->handle);
    if (!result)
        result = cu.DeviceTotalMem(&gpu->memory, gpu->handle);
    if (!result)
        result = cu.DeviceGetAttribute(&gpu->multiprocessors, DEVICE_MULTIPROCESSORS, gpu->handle);
    if (!result)
        result = cu.DeviceGetAttribute(&major, DEVICE_MAJOR, gpu->handle);
    if (!result)
        result = cu.DeviceGetAttribute(&minor, DEVICE_MINOR, gpu->handle);
    gpu->architecture = major * 10 + minor;
    return driver_status(result, "describe the GPU", error);
}
