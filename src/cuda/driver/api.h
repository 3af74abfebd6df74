/* The part of the CUDA driver's interface that weft uses, declared without CUDA's headers. */
#ifndef WEFT_CUDA_DRIVER_API_H
#define WEFT_CUDA_DRIVER_API_H

#include <stddef.h>

#include "weft/status.h"

typedef unsigned cu_result;
typedef unsigned long long cu_address;
typedef struct CUctx_st *cu_context;
typedef struct CUstream_st *cu_stream;
typedef struct CUevent_st *cu_event;
typedef struct CUmod_st *cu_module;
typedef struct CUfunc_st *cu_function;

enum { RESULT_OUT_OF_MEMORY = 2, RESULT_NOT_INITIALIZED = 3, RESULT_NO_DEVICE = 100 };
enum { DEVICE_MULTIPROCESSORS = 16, DEVICE_MAJOR = 75, DEVICE_MINOR = 76 };
enum {
    POINTER_CONTEXT = 1,
    POINTER_MEMORY_TYPE = 2,
    POINTER_IS_MANAGED = 8,
    POINTER_DEVICE = 9,
    POINTER_RANGE_START = 11,
    POINTER_RANGE_SIZE = 12
};
enum { MEMORY_TYPE_HOST = 1, MEMORY_TYPE_DEVICE = 2 };
enum { STREAM_NON_BLOCKING = 1, CAPTURE_MODE_RELAXED = 2, LOOKUP_LEGACY_STREAM = 1 };

enum { LAUNCH_MAY_OVERLAP = 6 };

struct cu_launch_attribute {
    unsigned id;
    alignas(8) int value[16];
};

/* The driver's struct CUlaunchConfig_st. */
struct cu_launch {
    unsigned grid[3], block[3], shared_size;
    cu_stream stream;
    struct cu_launch_attribute *attributes;
    unsigned attribute_count;
};

struct CUlaunchConfig_st;

/* Each function's name after "cu", the version that brought this signature, and its parameters. */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(Init, 2000, unsigned flags)                                                                  \
    X(DriverGetVersion, 2020, int *version)                                                        \
    X(GetErrorString, 6000, cu_result result, const char **text)                                   \
    X(DeviceGetCount, 2000, int *count)                                                            \
    X(DeviceGet, 2000, int *device, int index)                                                     \
    X(DeviceGetName, 2000, char *name, int size, int device)                                       \
    X(DeviceTotalMem, 3020, size_t *size, int device)                                              \
    X(DeviceGetAttribute, 2000, int *value, unsigned attribute, int device)                        \
    X(DevicePrimaryCtxRetain, 7000, cu_context *context, int device)                               \
    X(CtxGetCurrent, 4000, cu_context *context)                                                    \
    X(CtxPushCurrent, 4000, cu_context context)                                                    \
    X(CtxPopCurrent, 4000, cu_context *context)                                                    \
    X(CtxGetId, 12000, cu_context context, unsigned long long *id)                                 \
    X(CtxGetDevice, 2000, int *device)                                                             \
    X(StreamCreate, 2000, cu_stream *stream, unsigned flags)                                       \
    X(StreamDestroy, 4000, cu_stream stream)                                                       \
    X(StreamGetCtx, 9020, cu_stream stream, cu_context *context)                                   \
    X(StreamSynchronize, 2000, cu_stream stream)                                                   \
    X(StreamIsCapturing, 10000, cu_stream stream, unsigned *status)                                \
    X(ThreadExchangeStreamCaptureMode, 10010, unsigned *mode)                                      \
    X(EventCreate, 2000, cu_event *event, unsigned flags)                                          \
    X(EventRecord, 2000, cu_event event, cu_stream stream)                                         \
    X(EventSynchronize, 2000, cu_event event)                                                      \
    X(EventElapsedTime, 2000, float *milliseconds, cu_event start, cu_event end)                   \
    X(EventDestroy, 4000, cu_event event)                                                          \
    X(MemAlloc, 3020, cu_address *memory, size_t size)                                             \
    X(MemFree, 3020, cu_address memory)                                                            \
    X(MemHostAlloc, 2020, void **memory, size_t size, unsigned flags)                              \
    X(MemFreeHost, 2000, void *memory)                                                             \
    X(MemcpyHtoDAsync, 3020, cu_address to, const void *from, size_t size, cu_stream stream)       \
    X(MemcpyDtoHAsync, 3020, void *to, cu_address from, size_t size, cu_stream stream)             \
    X(MemsetD8Async, 3020, cu_address to, unsigned char value, size_t size, cu_stream stream)      \
    X(PointerGetAttributes, 7000, unsigned count, unsigned *attributes, void **values,             \
      cu_address pointer)                                                                          \
    X(ModuleLoadData, 2000, cu_module *module, const void *image)                                  \
    X(ModuleGetFunction, 2000, cu_function *function, cu_module module, const char *name)          \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, 6050, int *blocks, cu_function function,          \
      int threads, size_t shared_size)                                                             \
    X(LaunchKernelEx, 11060, const struct CUlaunchConfig_st *launch, cu_function function,         \
      void **parameters, void **extra)

#define DRIVER_MEMBER(name, version, ...) cu_result (*name)(__VA_ARGS__);
struct driver {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    int version; /* 13000 for 13.0 */
};

/* Filled in once driver_start has succeeded. */
extern struct driver cu;

/* Loads and initialises the driver the first time. Refuses in a child forked after that. */
weft_status driver_start(weft_error *error);
/* WEFT_OK for success; else "CUDA could not <action>: <the driver's reason>". */
weft_status driver_status(cu_result result, const char *action, weft_error *error);

#endif
