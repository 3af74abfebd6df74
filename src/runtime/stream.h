#ifndef WEFT_RUNTIME_STREAM_H
#define WEFT_RUNTIME_STREAM_H

#include <stdatomic.h>

#include "runtime/backend.h"
#include "runtime/workspace.h"

enum { CHECKED_RANGE_BITS = 8 };

struct weft_stream {
    const struct backend *backend;
    void *queue; /* the back end's own */
    weft_device device;
    uint64_t target;       /* what programs are made for: a CUDA context, or a number of threads */
    atomic_int references; /* the caller's, and one for each array */
    bool timing, accepts_pinned;
    weft_counters counters; /* but for those that the workspace keeps */
    struct workspace workspace;
    struct checked_range {
        const char *first, *last;
    } checked[1 << CHECKED_RANGE_BITS];
};

weft_stream *stream_retain(weft_stream *stream);
void stream_release(weft_stream *stream);

/* Waits before memory is given back, unless a capture bars that. */
void stream_settle(weft_stream *stream);
/* For work whose memory would not last as long as a CUDA graph. `what` begins the message. */
weft_status stream_refuse_capture(weft_stream *stream, const char *what, weft_error *error);

/* Whether the view says that it is on the stream's device. */
weft_status stream_check_device(const weft_stream *stream, const weft_view *view,
                                weft_error *error);
/* Asks the driver whether the view's memory really is. An empty view needs none. */
weft_status stream_check_memory(weft_stream *stream, const weft_view *view, weft_error *error);
/* The same for the bytes from `first` to `last`, but trusting recent answers, for hot loops. */
weft_status stream_check_range(weft_stream *stream, const char *first, const char *last,
                               weft_error *error);

#endif
