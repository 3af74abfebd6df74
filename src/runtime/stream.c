#include "runtime/stream.h"

#include <stdlib.h>

#include "base/error.h"
#include "graph/view.h"

static const weft_stream_options default_options;

static weft_status check_options(const weft_stream_options *options, weft_error *error)
{
    if (options->threads < 0)
        return fail(error, WEFT_INVALID, "threads: expected 0 or more, got %d", options->threads);
    if (!options->allocator.allocate != !options->allocator.release)
        return fail(error, WEFT_INVALID, "allocator: expected both allocate and release");
    return WEFT_OK;
}

/* Wraps `*native` if there is one. */
static weft_status make_stream(weft_stream **made, weft_device device, void *const *native,
                               const weft_stream_options *options, weft_error *error)
{
    if (!made)
        return fail(error, WEFT_INVALID, "stream is NULL");
    *made = nullptr;
    options = options ? options : &default_options;
    const struct backend *backend = backend_of(device, error);
    if (!backend || check_options(options, error))
        return WEFT_INVALID;
    weft_stream *stream = calloc(1, sizeof *stream);
    if (!stream)
        return fail_no_memory(error);
    stream->backend = backend;
    weft_status status = native ? backend->wrap(stream, *native, options->device, error)
                                : backend->open(stream, device.index, options->threads, error);
    if (status) {
        free(stream);
        return status;
    }
    stream->accepts_pinned = options->accepts_pinned && device.kind == WEFT_CUDA;
    atomic_init(&stream->references, 1);
    workspace_init(&stream->workspace, stream, options);
    *made = stream;
    return WEFT_OK;
}

weft_status weft_stream_create(weft_stream **stream, weft_device device,
                               const weft_stream_options *options, weft_error *error)
{
    return make_stream(stream, device, nullptr, options, error);
}

weft_status weft_stream_wrap(weft_stream **stream, void *cuda_stream,
                             const weft_stream_options *options, weft_error *error)
{
    return make_stream(stream, (weft_device){WEFT_CUDA, 0}, &cuda_stream, options, error);
}

weft_stream *stream_retain(weft_stream *stream)
{
    atomic_fetch_add(&stream->references, 1);
    return stream;
}

void stream_release(weft_stream *stream)
{
    if (atomic_fetch_sub(&stream->references, 1) > 1)
        return;
    stream_settle(stream);
    workspace_free(&stream->workspace);
    stream->backend->close(stream->queue);
    free(stream);
}

void weft_stream_destroy(weft_stream *stream)
{
    if (!stream)
        return;
    workspace_trim(&stream->workspace);
    stream_release(stream);
}

weft_device weft_stream_device(const weft_stream *stream)
{
    return stream ? stream->device : (weft_device){WEFT_CPU, 0};
}

void *weft_stream_handle(const weft_stream *stream)
{
    return stream ? stream->backend->handle(stream->queue) : nullptr;
}

bool weft_stream_is_capturing(weft_stream *stream)
{
    bool capturing = false;
    return stream && !stream->backend->is_capturing(stream->queue, &capturing, nullptr) &&
           capturing;
}

weft_status weft_stream_wait(weft_stream *stream, weft_error *error)
{
    weft_status status = stream_refuse_capture(stream, "waiting", error);
    return status ? status : stream->backend->wait(stream->queue, error);
}

void weft_stream_trim(weft_stream *stream)
{
    if (stream && !stream_refuse_capture(stream, "trimming", nullptr))
        workspace_trim(&stream->workspace);
}

weft_status weft_timer_start(weft_stream *stream, weft_error *error)
{
    weft_status status = stream_refuse_capture(stream, "timing", error);
    if (status)
        return status;
    status = stream->backend->start_timer(stream->queue, error);
    stream->timing = !status;
    return status;
}

weft_status weft_timer_stop(weft_stream *stream, double *microseconds, weft_error *error)
{
    weft_status status = stream_refuse_capture(stream, "timing", error);
    if (status)
        return status;
    if (!microseconds)
        return fail(error, WEFT_INVALID, "microseconds is NULL");
    if (!stream->timing)
        return fail(error, WEFT_INVALID, "the timer has not been started");
    stream->timing = false;
    return stream->backend->stop_timer(stream->queue, microseconds, error);
}

weft_counters weft_stream_counters(weft_stream *stream)
{
    if (!stream)
        return (weft_counters){};
    weft_counters counters = stream->counters;
    workspace_report(&stream->workspace, &counters);
    return counters;
}

void stream_settle(weft_stream *stream)
{
    weft_stream_wait(stream, nullptr);
}

weft_status stream_refuse_capture(weft_stream *stream, const char *what, weft_error *error)
{
    if (!stream)
        return fail(error, WEFT_INVALID, "%s needs a stream, got NULL", what);
    bool capturing = false;
    weft_status status = stream->backend->is_capturing(stream->queue, &capturing, error);
    if (status || !capturing)
        return status;
    return fail(error, WEFT_INVALID,
                "%s cannot be captured in a CUDA graph: run a plan with scratch of your own", what);
}

weft_status stream_check_device(const weft_stream *stream, const weft_view *view, weft_error *error)
{
    if (devices_equal(view->device, stream->device))
        return WEFT_OK;
    return fail(error, WEFT_INVALID, "expected a view on the stream's device, %s, got one on %s",
                device_name(stream->device).text, device_name(view->device).text);
}

static bool is_pinned(weft_stream *stream, const char *byte)
{
    bool pinned = false;
    return !stream->backend->check_host_memory(stream->queue, byte, &pinned, nullptr) && pinned;
}

static weft_status check_bytes(weft_stream *stream, const char *first, const char *last,
                               weft_error *error)
{
    const struct backend *backend = stream->backend;
    if (stream->accepts_pinned &&
        (!backend->check_device_memory(stream->queue, first, last, nullptr) ||
         (is_pinned(stream, first) && is_pinned(stream, last))))
        return WEFT_OK;
    return backend->check_device_memory(stream->queue, first, last, error);
}

weft_status stream_check_memory(weft_stream *stream, const weft_view *view, weft_error *error)
{
    int64_t low, high;
    view_extent(view, &low, &high);
    if (low == high)
        return WEFT_OK;
    if (!view->data)
        return fail(error, WEFT_INVALID, "its view has no data");
    const char *data = view->data;
    return check_bytes(stream, data + low, data + high - 1, error);
}

weft_status stream_check_range(weft_stream *stream, const char *first, const char *last,
                               weft_error *error)
{
    uint64_t mixed = (uintptr_t)first * UINT64_C(0x9e3779b97f4a7c15);
    struct checked_range *known = &stream->checked[mixed >> (64 - CHECKED_RANGE_BITS)];
    if (known->first == first && known->last >= last)
        return WEFT_OK;
    weft_status status = check_bytes(stream, first, last, error);
    if (!status)
        *known = (struct checked_range){first, last};
    return status;
}
