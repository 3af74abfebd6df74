/* Devices, and streams: a device, an order of work on it, and a workspace that recycles memory. */
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include "weft/pipeline.h"

typedef struct weft_device_info {
    char name[256];
    size_t memory;      /* bytes */
    int processors;     /* CPU threads, or a GPU's multiprocessors */
    char features[32];  /* "avx2", "sm_90" */
    weft_error problem; /* why it cannot run pipelines; WEFT_OK when it can */
} weft_device_info;

/* Fails, with a count of 0, when there is no driver or no GPU. */
WEFT_API weft_status weft_gpu_count(int *count, weft_error *error);
WEFT_API weft_status weft_device_describe(weft_device device, weft_device_info *info,
                                          weft_error *error);
/* "cpu", "cuda", "cuda:N", or "auto": the first GPU that can run pipelines, else the CPU. */
WEFT_API weft_status weft_device_named(const char *name, weft_device *device, weft_error *error);
/* The GPU that CUDA associates with device, managed or pinned memory; for any other, the CPU.
 * Starts the driver, if there is one. */
WEFT_API weft_device weft_device_of(const void *pointer);

/* Memory for the stream's device, aligned to 256 bytes and usable in the stream's order.
 * `allocate` gives NULL when it has none. `release` is called once no queued work uses the memory.
 * Neither may call weft. */
typedef struct weft_allocator {
    void *(*allocate)(size_t size, void *context);
    void (*release)(void *memory, size_t size, void *context);
    void *context;
} weft_allocator;

typedef struct weft_stream_options {
    int threads;               /* on the CPU; default: every processor */
    size_t workspace_cap;      /* bytes of arrays and scratch, in use or kept; default: no cap */
    weft_allocator allocator;  /* where the workspace gets its memory */
    const weft_device *device; /* for weft_stream_wrap: the GPU whose default stream is meant */
    bool accepts_pinned;       /* on a GPU: views may also lie in pinned host memory */
    uint64_t reserved[6];
} weft_stream_options;

/* A stream is for one thread at a time. On the CPU, work is done when the call that queues it
 * returns. `options` may be NULL. */
WEFT_API weft_status weft_stream_create(weft_stream **stream, weft_device device,
                                        const weft_stream_options *options, weft_error *error);
/* Queues work on the caller's CUstream or cudaStream_t, which must outlive this stream and its
 * arrays. The default streams (NULL, cudaStreamLegacy, cudaStreamPerThread) are those of the
 * options' device, or else of the current context, or else of GPU 0's primary context. */
WEFT_API weft_status weft_stream_wrap(weft_stream **stream, void *cuda_stream,
                                      const weft_stream_options *options, weft_error *error);
/* Queued work still completes, and the stream's arrays and batches stay valid. Its pipelines may
 * then only be reset or destroyed. */
WEFT_API void weft_stream_destroy(weft_stream *stream);

/* These two are for code that is handed CUDA streams, and is not told when they end. The first says
 * whether wrapping `cuda_stream` now, for this stream's device, would queue work where this stream
 * does. The second destroys a stream without using the handle that it wraps. */
WEFT_API bool weft_stream_wraps(const weft_stream *stream, void *cuda_stream);
WEFT_API void weft_stream_abandon(weft_stream *stream);

WEFT_API weft_device weft_stream_device(const weft_stream *stream);
/* The CUstream; NULL on the CPU. */
WEFT_API void *weft_stream_handle(const weft_stream *stream);
/* Whether a CUDA graph is capturing its work. False when the driver cannot say. */
WEFT_API bool weft_stream_is_capturing(weft_stream *stream);
/* Returns when all queued work is done. */
WEFT_API weft_status weft_stream_wait(weft_stream *stream, weft_error *error);
/* Gives back the memory that the workspace keeps for reuse. */
WEFT_API void weft_stream_trim(weft_stream *stream);

/* Times the work queued between the two calls, on the device's clock. Stopping waits for it. */
WEFT_API weft_status weft_timer_start(weft_stream *stream, weft_error *error);
WEFT_API weft_status weft_timer_stop(weft_stream *stream, double *microseconds, weft_error *error);

/* Totals since the stream was made. */
typedef struct weft_counters {
    int64_t kernels_launched; /* on the CPU, stages run */
    int64_t kernels_compiled;
    int64_t kernels_loaded; /* from the cache on disk */
    int64_t plans_made;
    int64_t allocations; /* that the workspace could not meet by recycling */
    int64_t bytes_in_use, bytes_kept, peak_bytes_in_use;
    int64_t reserved[8];
} weft_counters;

WEFT_API weft_counters weft_stream_counters(weft_stream *stream);

#endif
