#ifndef WEFT_RUNTIME_CUDA_STREAM_H
#define WEFT_RUNTIME_CUDA_STREAM_H

#include "cuda/driver/queue.h"

/* What a GPU stream's `queue` points at. */
struct cuda_stream {
    struct queue queue; /* first, so that the pointer serves as a queue's too */
    bool may_compile;   /* until it loads a bundle */
};

#endif
