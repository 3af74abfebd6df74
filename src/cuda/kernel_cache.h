/* From a kernel's source to its entry point: from memory, else from disk, else through NVRTC. */
#ifndef WEFT_CUDA_KERNEL_CACHE_H
#define WEFT_CUDA_KERNEL_CACHE_H

#include "cuda/driver/context.h"
#include "cuda/driver/nvrtc.h"
#include "weft/stream.h"

/* The NVRTC for a GPU. It is loaded only when no earlier process has noted its answer on disk. */
weft_status kernel_cache_compiler(struct nvrtc *nvrtc, const struct gpu *gpu, weft_error *error);

/* Thread-safe. Counts a compilation or a load from disk in `counters`. */
weft_status kernel_cache_get(const struct context *context, const char *source,
                             cu_function *function, weft_counters *counters, weft_error *error);

#endif
