/* The functions that make views. Each leaves its result untouched when it fails. */
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "graph/types.h"
#include "graph/view.h"

static weft_status deliver(weft_view *result, const weft_view *made, weft_error *error)
{
    if (!result)
        return fail(error, WEFT_INVALID, "expected a view to fill in, got NULL");
    weft_status status = weft_view_check(made, error);
    if (status == WEFT_OK)
        *result = *made;
    return status;
}

static weft_view memory_view(void *data, size_t size, weft_device device, weft_type type)
{
    return (weft_view){
        .data = data, .device = device, .type = type, .allocation = data, .allocation_size = size};
}

static weft_status set_packed_shape(weft_view *view, int rank, const int64_t *shape,
                                    weft_error *error)
{
    weft_status status = check_element(view->type, view->record, error);
    if (status == WEFT_OK)
        status = check_sizes(rank, shape, weft_view_element_size(view), error);
    if (status != WEFT_OK)
        return status;
    view->rank = rank;
    for (int axis = 0; axis < rank; axis++)
        view->shape[axis] = shape[axis];
    view_pack(view);
    return WEFT_OK;
}

weft_status weft_view_packed(weft_view *view, void *data, size_t size, weft_device device,
                             weft_type type, int rank, const int64_t *shape, weft_error *error)
{
    weft_view made = memory_view(data, size, device, type);
    weft_status status = set_packed_shape(&made, rank, shape, error);
    return status == WEFT_OK ? deliver(view, &made, error) : status;
}

weft_status weft_view_records(weft_view *view, void *data, size_t size, weft_device device,
                              const weft_record *record, int64_t count, weft_error *error)
{
    weft_view made = memory_view(data, size, device, WEFT_RECORD);
    made.record = record;
    weft_status status = set_packed_shape(&made, 1, &count, error);
    return status == WEFT_OK ? deliver(view, &made, error) : status;
}

weft_status weft_view_image(weft_view *view, void *data, size_t size, weft_device device,
                            weft_type type, int64_t width, int64_t height, int64_t channels,
                            int64_t pitch, weft_error *error)
{
    if (width < 0 || height < 0 || channels < 1)
        return fail(error, WEFT_INVALID,
                    "expected a width and height of 0 or more and at least 1 channel, got %" PRId64
                    ", %" PRId64 " and %" PRId64,
                    width, height, channels);
    weft_view made = memory_view(data, size, device, type);
    weft_status status =
        set_packed_shape(&made, channels == 1 ? 2 : 3, (int64_t[]){height, width, channels}, error);
    if (status != WEFT_OK)
        return status;
    int64_t row_size = width * made.strides[1];
    if (pitch != 0 && pitch < row_size)
        return fail(error, WEFT_INVALID,
                    "expected a pitch of at least a row's %" PRId64 " bytes, got %" PRId64,
                    row_size, pitch);
    if (pitch != 0)
        made.strides[0] = pitch;
    return deliver(view, &made, error);
}

/* Keeps `count` coordinates from `start` on the axis with that role. */
static weft_status narrow(weft_view *view, char role, const char *name, int64_t start,
                          int64_t count, weft_error *error)
{
    struct shape shape = view_shape(view);
    int axis = shape_axis(&shape, role);
    if (view->batch)
        return fail(error, WEFT_INVALID, "a batch of mixed sizes has no regions or planes");
    if (axis == NO_AXIS)
        return fail(error, WEFT_INVALID, "expected a view with a %s axis, got axes \"%.*s\"", name,
                    view->rank, shape.roles);
    if (start < 0 || count < 0 || start > view->shape[axis] - count)
        return fail(error, WEFT_INVALID,
                    "%" PRId64 " from %" PRId64 " is outside the %s axis, of size %" PRId64, count,
                    start, name, view->shape[axis]);
    view->shape[axis] = count;
    if (view->data && weft_view_length(view) > 0)
        view->data = (char *)view->data + start * view->strides[axis];
    return WEFT_OK;
}

weft_status weft_view_region(weft_view *region, const weft_view *whole, int64_t x, int64_t y,
                             int64_t width, int64_t height, weft_error *error)
{
    weft_status status = weft_view_check(whole, error);
    if (status != WEFT_OK)
        return status;
    weft_view made = *whole;
    status = narrow(&made, 'W', "width", x, width, error);
    if (status == WEFT_OK)
        status = narrow(&made, 'H', "height", y, height, error);
    return status == WEFT_OK ? deliver(region, &made, error) : status;
}

weft_status weft_view_channel(weft_view *plane, const weft_view *whole, int64_t channel,
                              weft_error *error)
{
    weft_status status = weft_view_check(whole, error);
    if (status != WEFT_OK)
        return status;
    weft_view made = *whole;
    status = narrow(&made, 'C', "channel", channel, 1, error);
    if (status != WEFT_OK)
        return status;
    struct shape shape = view_shape(whole);
    made.rank = 0;
    memset(made.axes, 0, sizeof made.axes);
    for (int axis = 0; axis < whole->rank; axis++) {
        if (shape.roles[axis] == 'C')
            continue;
        made.axes[made.rank] = shape.roles[axis];
        made.shape[made.rank] = whole->shape[axis];
        made.strides[made.rank++] = whole->strides[axis];
    }
    made.shape[made.rank] = made.strides[made.rank] = 0;
    return deliver(plane, &made, error);
}
