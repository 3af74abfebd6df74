/* A stand-in for libcuda, with one small GPU whose memory and kernels are the host's.
 *
 * It is as strict as the interface allows: queued work runs only when something waits for it, calls
 * need a current context, and a capture bars allocating and waiting. */
#ifndef WEFT_STANDIN_DRIVER_H
#define WEFT_STANDIN_DRIVER_H

#include "module.h"
#include "more_api.h"

enum {
    INVALID_VALUE = 1,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    NOT_FOUND = 500,
    BARRED_BY_CAPTURE = 900,
    CAPTURE_INVALIDATED = 901
};

#define STANDIN_MEMORY ((size_t)4 << 30)

#define STANDIN_DECLARATION(name, version, ...) cu_result standin_##name(__VA_ARGS__);
DRIVER_FUNCTIONS(STANDIN_DECLARATION)
MORE_DRIVER_FUNCTIONS(STANDIN_DECLARATION)

/* One lock guards the whole driver, running kernels included. */
void lock_driver(void);
/* Gives `result`. */
cu_result unlock_driver(cu_result result);

cu_context current_context(void);

struct work {
    struct work *next;
    enum { WORK_COPY, WORK_FILL, WORK_KERNEL, WORK_EVENT } kind;
    void *to;
    const void *from; /* NULL: `bytes` */
    size_t size;
    unsigned char value;
    struct standin_module *module;
    unsigned blocks, threads;
    size_t byte_count;
    alignas(16) char bytes[];
};

/* Queues a copy of the work, with `byte_count` bytes from `bytes`. */
cu_result stream_add(cu_stream stream, const struct work *work, const void *bytes);
/* Fails, and spoils every capture, if one is in progress and the thread's mode is not relaxed. */
cu_result check_unsafe_call(void);
/* Runs what every stream has queued. */
void drain_streams(void);

#endif
