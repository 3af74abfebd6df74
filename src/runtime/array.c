#include "runtime/array.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "graph/view.h"
#include "runtime/layout.h"

weft_array *array_shell(weft_stream *stream, const weft_view *layout, int part_count)
{
    weft_array *array = calloc(1, sizeof *array + (size_t)part_count * sizeof(weft_array *));
    if (array) {
        array->view = *layout;
        array->stream = stream_retain(stream);
        array->part_count = part_count;
    }
    return array;
}

static void point_at(weft_array *array, void *memory)
{
    array->view.allocation = array->view.data = memory;
    array->view.allocation_size = (size_t)packed_size(&array->view);
}

weft_status array_allocate(weft_array *array, weft_error *error)
{
    weft_status status =
        workspace_take(&array->stream->workspace, packed_size(&array->view), &array->block, error);
    if (!status)
        point_at(array, array->block->memory);
    return status;
}

void array_take_memory(weft_array *array, weft_array *from)
{
    array->block = from->block;
    from->block = nullptr;
    point_at(array, array->block->memory);
}

static weft_status allocate_pinned(weft_array *array, weft_error *error)
{
    weft_stream *stream = array->stream;
    size_t size = (size_t)larger(packed_size(&array->view), 1);
    weft_status status =
        stream->backend->allocate(stream->queue, size, true, &array->pinned, error);
    if (!status)
        point_at(array, array->pinned);
    return status;
}

static void destroy(weft_array *array)
{
    if (!array)
        return;
    weft_stream *stream = array->stream;
    for (int part = 0; part < array->part_count; part++)
        destroy(array->parts[part]);
    destroy(array->count);
    if (array->pinned) {
        stream_settle(stream);
        stream->backend->release(stream->queue, array->pinned, true);
    }
    workspace_give(&stream->workspace, array->block);
    free(array->name);
    free(array);
    stream_release(stream);
}

void weft_array_destroy(weft_array *array)
{
    if (array && !array->name)
        destroy(array);
}

/* Only the type, record, shape and axes are looked at. */
static weft_status check_layout(const weft_view *layout, weft_error *error)
{
    if (!layout)
        return fail(error, WEFT_INVALID, "layout is NULL");
    weft_view bare = {.type = layout->type, .rank = layout->rank, .record = layout->record};
    bare.batch = layout->batch;
    memcpy(bare.shape, layout->shape, sizeof bare.shape);
    memcpy(bare.axes, layout->axes, sizeof bare.axes);
    return check_plain_view(&bare, error);
}

static weft_status make_array(weft_array **made, weft_stream *stream, const weft_view *layout,
                              bool pinned, weft_error *error)
{
    if (!made)
        return fail(error, WEFT_INVALID, "array is NULL");
    *made = nullptr;
    weft_status status = stream_refuse_capture(stream, "creating an array", error);
    if (!status)
        status = check_layout(layout, error);
    if (status)
        return status;
    weft_view packed = packed_layout(layout, pinned ? (weft_device){WEFT_CPU, 0} : stream->device);
    weft_array *array = array_shell(stream, &packed, 0);
    if (!array)
        return fail_no_memory(error);
    status = pinned ? allocate_pinned(array, error) : array_allocate(array, error);
    if (status)
        destroy(array);
    else
        *made = array;
    return status;
}

weft_status weft_array_create(weft_array **array, weft_stream *stream, weft_type type, int rank,
                              const int64_t *shape, weft_error *error)
{
    weft_view layout = {.type = type, .rank = rank};
    if (array)
        *array = nullptr;
    if (rank > 0 && !shape)
        return fail(error, WEFT_INVALID, "shape is NULL");
    for (int axis = 0; axis < rank && rank <= WEFT_MAX_RANK; axis++)
        layout.shape[axis] = shape[axis];
    return make_array(array, stream, &layout, false, error);
}

weft_status weft_array_like(weft_array **array, weft_stream *stream, const weft_view *layout,
                            weft_error *error)
{
    return make_array(array, stream, layout, false, error);
}

weft_status weft_array_pinned(weft_array **array, weft_stream *stream, const weft_view *layout,
                              weft_error *error)
{
    return make_array(array, stream, layout, true, error);
}

const weft_view *weft_array_view(const weft_array *array)
{
    return array ? &array->view : nullptr;
}

int weft_array_part_count(const weft_array *array)
{
    return array ? array->part_count : 0;
}

const char *weft_array_part_name(const weft_array *array, int part)
{
    return part >= 0 && part < weft_array_part_count(array) ? array->parts[part]->name : nullptr;
}

weft_array *weft_array_part(const weft_array *array, const char *name)
{
    for (int part = 0; name && part < weft_array_part_count(array); part++)
        if (strcmp(array->parts[part]->name, name) == 0)
            return array->parts[part];
    return nullptr;
}

const weft_view *weft_array_count(const weft_array *array)
{
    return array ? weft_array_view(array->count) : nullptr;
}

static weft_status shorten(weft_array *array, int64_t length, weft_error *error)
{
    if (array->count) {
        weft_view host = {.data = &length, .type = WEFT_I64};
        weft_status status = weft_download(array->count, &host, error);
        if (status)
            return status;
    }
    if (array->view.rank)
        array->view.shape[0] = smaller(array->view.shape[0], larger(length, 0));
    weft_status status = WEFT_OK;
    for (int part = 0; part < array->part_count && !status; part++)
        status = shorten(array->parts[part], length, error);
    return status;
}

weft_status weft_array_shorten(weft_array *array, weft_error *error)
{
    return array ? shorten(array, INT64_MAX, error) : fail(error, WEFT_INVALID, "array is NULL");
}
