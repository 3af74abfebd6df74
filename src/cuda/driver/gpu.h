/* The GPUs that the driver sees. Asking about one makes no context. */
#ifndef WEFT_CUDA_DRIVER_GPU_H
#define WEFT_CUDA_DRIVER_GPU_H

#include "cuda/driver/api.h"

struct gpu {
    int index, handle;
    int architecture; /* 90 for sm_90 */
    int multiprocessors;
    int driver_version;
    size_t memory;
    char name[256];
};

weft_status gpu_count(int *count, weft_error *error);
weft_status gpu_describe(struct gpu *gpu, int index, weft_error *error);

#endif
