/* What a view means, and whether it is sound. */
#include "graph/view.h"

#include <inttypes.h>
#include <stdckdint.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "graph/types.h"

/* Leaves room to add two offsets or sizes. */
#define MAX_BYTES (INT64_MAX / 2)

struct shape default_shape(int rank, const int64_t *sizes)
{
    static const char *const roles[WEFT_MAX_RANK + 1] = {[2] = "HW", [3] = "HWC", [4] = "NHWC"};
    struct shape shape = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.sizes[axis] = sizes[axis];
    const char *named = roles[rank];
    memcpy(shape.roles, named ? named : "________", (size_t)rank);
    return shape;
}

struct shape view_shape(const weft_view *view)
{
    struct shape shape = default_shape(view->rank, view->shape);
    if (view->axes[0])
        memcpy(shape.roles, view->axes, (size_t)view->rank);
    return shape;
}

size_t weft_view_element_size(const weft_view *view)
{
    return element_size(view->type, view->record);
}

size_t view_alignment(const weft_view *view)
{
    return element_alignment(view->type, view->record);
}

int64_t weft_view_length(const weft_view *view)
{
    uint64_t length = 1;
    for (int axis = 0; axis < smaller(view->rank, WEFT_MAX_RANK); axis++)
        length *= (uint64_t)view->shape[axis];
    return (int64_t)length;
}

void view_pack(weft_view *view)
{
    int64_t stride = (int64_t)weft_view_element_size(view);
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        view->strides[axis] = stride;
        stride *= larger(view->shape[axis], 1);
    }
}

/* False if it is beyond what can be addressed. */
static bool find_extent(const weft_view *view, int64_t *low, int64_t *high)
{
    *low = *high = 0;
    if (weft_view_length(view) == 0)
        return true;
    *high = (int64_t)weft_view_element_size(view);
    for (int axis = 0; axis < view->rank; axis++) {
        int64_t reach;
        int64_t *end = view->strides[axis] < 0 ? low : high;
        if (ckd_mul(&reach, view->shape[axis] - 1, view->strides[axis]) ||
            ckd_add(end, *end, reach))
            return false;
    }
    return *low >= -MAX_BYTES && *high <= MAX_BYTES;
}

void view_extent(const weft_view *view, int64_t *low, int64_t *high)
{
    find_extent(view, low, high);
}

weft_status check_sizes(int64_t rank, const int64_t *sizes, size_t element_size, weft_error *error)
{
    if (rank < 0 || rank > WEFT_MAX_RANK)
        return fail(error, rank < 0 ? WEFT_INVALID : WEFT_OVER_LIMIT,
                    "expected a rank from 0 to %d, got %" PRId64, WEFT_MAX_RANK, rank);
    if (rank > 0 && !sizes)
        return fail(error, WEFT_INVALID, "expected a shape, got NULL");
    int64_t bytes = (int64_t)element_size;
    for (int axis = 0; axis < rank; axis++) {
        if (sizes[axis] < 0)
            return fail(error, WEFT_INVALID, "axis %d: expected a size of 0 or more, got %" PRId64,
                        axis, sizes[axis]);
        if (ckd_mul(&bytes, bytes, larger(sizes[axis], 1)) || bytes > MAX_BYTES)
            return fail(error, WEFT_OVER_LIMIT,
                        "the shape is too large: its size overflows 2^62 bytes");
    }
    return WEFT_OK;
}

weft_status check_axes(const char *axes, int rank, weft_error *error)
{
    bool sound = strnlen(axes, WEFT_MAX_RANK + 1) == (size_t)rank;
    for (int axis = 0; sound && axis < rank; axis++)
        sound = axes[axis] == '_' ||
                (strchr("NHWC", axes[axis]) && !memchr(axes, axes[axis], (size_t)axis));
    if (sound)
        return WEFT_OK;
    return fail(error, WEFT_INVALID,
                "expected %d axis letters from N, H, W, C (each at most once) and _, got \"%.*s\"",
                rank, WEFT_MAX_RANK + 1, axes);
}

static weft_status check_alignment(const weft_view *view, weft_error *error)
{
    int64_t alignment = (int64_t)view_alignment(view);
    if ((uintptr_t)view->data & (uintptr_t)(alignment - 1))
        return fail(error, WEFT_INVALID,
                    "expected %s data aligned to %" PRId64 " bytes, got the address %p",
                    weft_type_name(view->type), alignment, view->data);
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] > 1 && view->strides[axis] & (alignment - 1))
            return fail(error, WEFT_INVALID,
                        "axis %d: expected a stride that is a multiple of %" PRId64
                        " bytes, got %" PRId64,
                        axis, alignment, view->strides[axis]);
    return WEFT_OK;
}

static weft_status check_bounds(const weft_view *view, weft_error *error)
{
    int64_t low;
    int64_t high;
    if (!find_extent(view, &low, &high))
        return fail(error, WEFT_OVER_LIMIT, "the strides are too large: they overflow 2^62 bytes");
    if (!view->data || low == high)
        return WEFT_OK;
    uintptr_t first;
    uintptr_t end;
    uintptr_t data = (uintptr_t)view->data;
    if (ckd_add(&first, data, low) || ckd_add(&end, data, high))
        return fail(error, WEFT_INVALID, "the strides lead out of the address space");
    uintptr_t base = (uintptr_t)view->allocation;
    if (base && (first < base || end - base > view->allocation_size))
        return fail(error, WEFT_INVALID,
                    "the shape and strides reach bytes %" PRId64 " to %" PRId64
                    " of an allocation of %zu bytes",
                    (int64_t)(first - base), (int64_t)(end - base), view->allocation_size);
    return WEFT_OK;
}

/* A batch's data is its table of items, to which strides do not apply. */
static weft_status check_batch(const weft_view *view, weft_error *error)
{
    const weft_view *made = &view->batch->view;
    if (view->data == made->data && view->type == made->type && view->rank == made->rank &&
        memcmp(view->shape, made->shape, (size_t)view->rank * sizeof *view->shape) == 0 &&
        strncmp(view->axes, made->axes, sizeof view->axes) == 0)
        return WEFT_OK;
    return fail(error, WEFT_INVALID, "the view of a batch of mixed sizes cannot be changed");
}

weft_status weft_view_check(const weft_view *view, weft_error *error)
{
    if (!view)
        return fail(error, WEFT_INVALID, "expected a view, got NULL");
    if ((unsigned)view->device.kind > WEFT_CUDA || view->device.index < 0)
        return fail(error, WEFT_INVALID, "expected a device, got kind %d and index %d",
                    (int)view->device.kind, view->device.index);
    weft_status status = check_element(view->type, view->record, error);
    if (status == WEFT_OK)
        status = check_sizes(view->rank, view->shape, weft_view_element_size(view), error);
    if (status == WEFT_OK && view->axes[0])
        status = check_axes(view->axes, view->rank, error);
    if (status != WEFT_OK)
        return status;
    if (view->batch)
        return check_batch(view, error);
    status = check_alignment(view, error);
    return status == WEFT_OK ? check_bounds(view, error) : status;
}
