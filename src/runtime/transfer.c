/* Copies between views. Only packed bytes cross between host and device; each side packs or
 * unpacks its own strides. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "graph/view.h"
#include "runtime/array.h"
#include "runtime/blame.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"
#include "weft/finish.h"

struct host_copy {
    const weft_view *to, *from;
    int outer_rank; /* the axes beyond these are one run of bytes in both views */
    size_t run;
};

static void copy_runs(const struct host_copy *copy, int axis, char *to, const char *from)
{
    if (axis == copy->outer_rank) {
        memcpy(to, from, copy->run);
        return;
    }
    for (int64_t i = 0; i < copy->to->shape[axis]; i++)
        copy_runs(copy, axis + 1, to + i * copy->to->strides[axis],
                  from + i * copy->from->strides[axis]);
}

static void copy_disjoint(const weft_view *to, const weft_view *from)
{
    struct host_copy copy = {to, from, to->rank, weft_view_element_size(to)};
    for (int axis = to->rank - 1; axis >= 0; axis--) {
        int64_t run = (int64_t)copy.run;
        if (to->shape[axis] > 1 && (to->strides[axis] != run || from->strides[axis] != run))
            break;
        copy.run *= (size_t)to->shape[axis];
        copy.outer_rank = axis;
    }
    copy_runs(&copy, 0, to->data, from->data);
}

/* The caller frees its data. */
static weft_status make_host_buffer(weft_view *buffer, const weft_view *like, weft_error *error)
{
    *buffer = packed_layout(like, (weft_device){WEFT_CPU, 0});
    buffer->data = malloc((size_t)packed_size(buffer));
    return buffer->data ? WEFT_OK : fail_no_memory(error);
}

static weft_status copy_on_host(weft_stream *stream, const weft_view *to, const weft_view *from,
                                weft_error *error)
{
    weft_status status = weft_stream_wait(stream, error);
    if (status)
        return status;
    if (!views_overlap(to, from)) {
        copy_disjoint(to, from);
        return WEFT_OK;
    }
    weft_view buffer;
    if (make_host_buffer(&buffer, from, error))
        return WEFT_NO_MEMORY;
    copy_disjoint(&buffer, from);
    copy_disjoint(to, &buffer);
    free(buffer.data);
    return WEFT_OK;
}

static weft_status copy_on_device(weft_stream *stream, const weft_view *to, const weft_view *from,
                                  weft_error *error)
{
    weft_pipeline *pipeline = weft_pipeline_create(stream);
    weft_status status = weft_finish_into(weft_from(pipeline, from), to);
    if (status)
        fail(error, status, "%s", weft_message(pipeline));
    weft_pipeline_destroy(pipeline);
    return status;
}

static weft_status upload_packed(weft_stream *stream, const weft_view *to, const weft_view *from,
                                 bool pinned, weft_error *error)
{
    size_t size = (size_t)packed_size(to);
    if (view_is_packed(from))
        return stream->backend->transfer(stream->queue, to->data, from->data, size, true, error);
    /* Queued work may still be writing pinned memory. */
    weft_status status = pinned ? weft_stream_wait(stream, error) : WEFT_OK;
    if (status)
        return status;
    weft_view buffer;
    if (make_host_buffer(&buffer, from, error))
        return WEFT_NO_MEMORY;
    copy_disjoint(&buffer, from);
    status = stream->backend->transfer(stream->queue, to->data, buffer.data, size, true, error);
    free(buffer.data);
    return status;
}

static weft_status download_packed(weft_stream *stream, const weft_view *to, const weft_view *from,
                                   bool pinned, weft_error *error)
{
    size_t size = (size_t)packed_size(to);
    if (view_is_packed(to)) {
        weft_status status =
            stream->backend->transfer(stream->queue, to->data, from->data, size, false, error);
        return status || pinned ? status : weft_stream_wait(stream, error);
    }
    weft_view buffer;
    if (make_host_buffer(&buffer, to, error))
        return WEFT_NO_MEMORY;
    weft_status status = download_packed(stream, &buffer, from, false, error);
    if (!status)
        copy_disjoint(to, &buffer);
    free(buffer.data);
    return status;
}

static weft_status upload(weft_stream *stream, const weft_view *to, const weft_view *from,
                          bool pinned, weft_error *error)
{
    if (view_is_packed(to))
        return upload_packed(stream, to, from, pinned, error);
    weft_array *packed;
    weft_status status = weft_array_like(&packed, stream, to, error);
    if (!status)
        status = upload_packed(stream, &packed->view, from, pinned, error);
    if (!status)
        status = copy_on_device(stream, to, &packed->view, error);
    weft_array_destroy(packed);
    return status;
}

static weft_status download(weft_stream *stream, const weft_view *to, const weft_view *from,
                            bool pinned, weft_error *error)
{
    if (view_is_packed(from))
        return download_packed(stream, to, from, pinned, error);
    weft_array *packed;
    weft_status status = weft_array_like(&packed, stream, from, error);
    if (!status)
        status = copy_on_device(stream, &packed->view, from, error);
    if (!status)
        status = download_packed(stream, to, &packed->view, pinned, error);
    weft_array_destroy(packed);
    return status;
}

static weft_status check_place(weft_stream *stream, const weft_view *view, bool *pinned,
                               weft_error *error)
{
    if (view->device.kind != WEFT_CPU) {
        weft_status status = stream_check_device(stream, view, error);
        return status ? status : stream_check_memory(stream, view, error);
    }
    if (!weft_view_length(view))
        return WEFT_OK;
    if (!view->data)
        return fail(error, WEFT_INVALID, "its view has no data");
    return stream->backend->check_host_memory(stream->queue, view->data, pinned, error);
}

static weft_status check_copy(weft_stream *stream, const weft_view *to, const weft_view *from,
                              bool *pinned, weft_error *error)
{
    weft_status status = check_plain_view(from, error);
    if (!status)
        status = check_place(stream, from, pinned, error);
    if (status)
        return blame(status, "the copy's source", error);
    status = check_writable_view(to, error);
    if (!status)
        status = expect_type_and_shape(from, to, error);
    if (!status)
        status = check_place(stream, to, pinned, error);
    return blame(status, "the copy's destination", error);
}

/* With `waits`, host memory is done with on return even if it is pinned. */
static weft_status copy_view(weft_stream *stream, const weft_view *to, const weft_view *from,
                             bool waits, weft_error *error)
{
    bool pinned = false;
    weft_status status = stream_refuse_capture(stream, "copying", error);
    if (!status)
        status = check_copy(stream, to, from, &pinned, error);
    if (status || !weft_view_length(to))
        return status;
    bool to_host = to->device.kind == WEFT_CPU, from_host = from->device.kind == WEFT_CPU;
    if (to_host == from_host)
        return to_host ? copy_on_host(stream, to, from, error)
                       : copy_on_device(stream, to, from, error);
    status = to_host ? download(stream, to, from, pinned, error)
                     : upload(stream, to, from, pinned, error);
    return !status && waits && pinned ? weft_stream_wait(stream, error) : status;
}

weft_status weft_transfer(weft_stream *stream, const weft_view *to, const weft_view *from,
                          weft_error *error)
{
    return copy_view(stream, to, from, false, error);
}

weft_status weft_upload(weft_array **array, weft_stream *stream, const weft_view *host,
                        weft_error *error)
{
    weft_status status = weft_array_like(array, stream, host, error);
    if (status)
        return status;
    status = copy_view(stream, &(*array)->view, host, true, error);
    if (status) {
        weft_array_destroy(*array);
        *array = nullptr;
    }
    return status;
}

weft_status weft_download(const weft_array *array, const weft_view *host, weft_error *error)
{
    if (!array)
        return fail(error, WEFT_INVALID, "array is NULL");
    if (array->part_count)
        return fail(error, WEFT_INVALID,
                    "the array has separate parts, such as '%s': download each",
                    array->parts[0]->name);
    return copy_view(array->stream, host, &array->view, true, error);
}
