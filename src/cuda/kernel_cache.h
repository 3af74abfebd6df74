/* From a kernel's source to its entry point: from memory, else from disk, else through NVRTC. */
#ifndef WEFT_CUDA_KERNEL_CACHE_H
#define WEFT_CUDA_KERNEL_CACHE_H

#include "base/digest.h"
#include "cuda/driver/context.h"
#include "cuda/driver/nvrtc.h"
#include "weft/stream.h"

/* The NVRTC for a GPU. It is loaded only when no earlier process has noted its answer on disk. */
weft_status kernel_cache_compiler(struct nvrtc *nvrtc, const struct gpu *gpu, weft_error *error);

/* These two digests settle a kernel's code: its own text, and the headers and options of all. */
struct digest kernel_key(const char *source);
struct digest kernel_surroundings(void);

struct cubin {
    char *bytes; /* the caller frees them */
    size_t size;
    bool from_disk;
};

/* Needs no GPU. */
weft_status kernel_cache_cubin(const struct nvrtc *nvrtc, const char *source, struct cubin *cubin,
                               weft_error *error);

/* Loads the kernel with that key, unless the context has it. Thread-safe. */
weft_status kernel_cache_add(const struct context *context, struct digest key, const void *cubin,
                             weft_error *error);
/* Thread-safe. Counts a compilation or a load from disk in `counters`. Without `may_compile`, it
 * looks in memory alone, so that a machine with NVRTC or a warm disk hides no gap in a bundle. */
weft_status kernel_cache_get(const struct context *context, const char *source, bool may_compile,
                             cu_function *function, weft_counters *counters, weft_error *error);

#endif
