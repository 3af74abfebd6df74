/* What the runtime needs of a kind of device. */
#ifndef WEFT_RUNTIME_BACKEND_H
#define WEFT_RUNTIME_BACKEND_H

#include "plan/schedule.h"
#include "weft/stream.h"

/* A schedule made ready for one device. */
struct program {
    void *code;
    char *tables;
    int64_t scratch_size;
    int kernel_count; /* that a run launches */
};

struct backend {
    weft_status (*describe)(int index, weft_device_info *info, weft_error *error);

    /* These set the stream's queue, device and target. */
    weft_status (*open)(weft_stream *stream, int index, int threads, weft_error *error);
    weft_status (*wrap)(weft_stream *stream, void *handle, const weft_device *device,
                        weft_error *error);
    void (*close)(void *queue);
    void *(*handle)(const void *queue);

    weft_status (*wait)(void *queue, weft_error *error);
    weft_status (*is_capturing)(void *queue, bool *capturing, weft_error *error);
    weft_status (*start_timer)(void *queue, weft_error *error);
    weft_status (*stop_timer)(void *queue, double *microseconds, weft_error *error);

    /* The device's memory, or the host's for staging; aligned to BUFFER_ALIGNMENT. */
    weft_status (*allocate)(void *queue, size_t size, bool staging, void **memory,
                            weft_error *error);
    void (*release)(void *queue, void *memory, bool staging);
    weft_status (*check_device_memory)(void *queue, const char *first, const char *last,
                                       weft_error *error);
    weft_status (*check_host_memory)(void *queue, const char *byte, bool *pinned,
                                     weft_error *error);
    /* Absent where the device's memory is the host's. */
    weft_status (*transfer)(void *queue, void *to, const void *from, size_t size, bool to_device,
                            weft_error *error);

    weft_status (*prepare)(void *queue, const struct schedule *schedule, struct program *program,
                           weft_counters *counters, weft_error *error);
    weft_status (*run)(void *queue, const struct program *program, const struct bindings *bindings,
                       weft_error *error);
    void (*free_program)(struct program *program);
};

extern const struct backend cpu_backend, cuda_backend;

/* NULL, with the error set, for a device of no known kind. */
const struct backend *backend_of(weft_device device, weft_error *error);

struct device_name {
    char text[24];
};

/* "cpu", "cuda:0". */
struct device_name device_name(weft_device device);

static inline bool devices_equal(weft_device a, weft_device b)
{
    return a.kind == b.kind && a.index == b.index;
}

/* The text of a stage's CUDA kernel. Needs no GPU. */
weft_status cuda_print_source(const struct stage *stage, FILE *out, weft_error *error);

#endif
