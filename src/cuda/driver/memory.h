/* Device memory and pinned host memory. */
#ifndef WEFT_CUDA_DRIVER_MEMORY_H
#define WEFT_CUDA_DRIVER_MEMORY_H

#include "cuda/driver/context.h"

weft_status memory_allocate(const struct context *context, size_t size, bool pinned, void **memory,
                            weft_error *error);
/* The driver first waits for the work queued in the context. Takes NULL. */
void memory_free(const struct context *context, void *memory, bool pinned);
/* New device memory that holds these bytes, ready for every stream. */
weft_status memory_with_bytes(const struct context *context, const void *bytes, size_t size,
                              void **memory, weft_error *error);

/* The index of the GPU that the driver associates with this byte, or -1. */
int memory_gpu(const void *byte);
/* Whether the context's kernels may touch the bytes from `first` to `last`. */
weft_status memory_check_device(const struct context *context, const char *first, const char *last,
                                weft_error *error);
/* Whether the host may touch this byte. Managed memory counts as pinned. */
weft_status memory_check_host(const struct context *context, const char *byte, bool *pinned,
                              weft_error *error);

#endif
