/* A CUDA stream, ours or the caller's, and what is queued on it. */
#ifndef WEFT_CUDA_DRIVER_QUEUE_H
#define WEFT_CUDA_DRIVER_QUEUE_H

#include "cuda/driver/context.h"

struct queue {
    struct context *context;
    cu_stream handle;
    bool owned;
    void *counters;     /* STREAM_COUNTERS u32, which are 0 between kernels */
    cu_event events[2]; /* the timer's start and stop, made on first use */
};

weft_status queue_create(struct queue *queue, int gpu, weft_error *error);
weft_status queue_wrap(struct queue *queue, void *stream, weft_error *error);
void queue_close(struct queue *queue);
bool queue_wraps(const struct queue *queue, void *stream);
/* Lets go of a caller's stream. Only closing may follow, which waits as it frees memory. */
void queue_forget_handle(struct queue *queue);

weft_status queue_wait(const struct queue *queue, weft_error *error);
weft_status queue_is_capturing(const struct queue *queue, bool *capturing, weft_error *error);
weft_status queue_start_timer(struct queue *queue, weft_error *error);
weft_status queue_stop_timer(struct queue *queue, double *microseconds, weft_error *error);

/* Pageable host memory is done with on return; pinned memory when the stream gets there. */
weft_status queue_transfer(const struct queue *queue, void *to, const void *from, size_t size,
                           bool to_device, weft_error *error);

/* These two need the queue's context entered. */
weft_status queue_clear(const struct queue *queue, void *memory, size_t size, weft_error *error);
weft_status queue_launch(const struct queue *queue, cu_function function, int blocks, int threads,
                         void *parameter, weft_error *error);

#endif
