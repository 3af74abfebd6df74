#include "runtime/layout.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/error.h"
#include "graph/view.h"
#include "runtime/overlap.h"

struct numbers_text {
    char text[WEFT_MAX_RANK * 22 + 3];
};

static struct numbers_text numbers_text(const int64_t *numbers, int count)
{
    struct numbers_text list = {"["};
    size_t used = 1;
    for (int i = 0; i < count && i < WEFT_MAX_RANK; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%" PRId64,
                                 i ? ", " : "", numbers[i]);
    list.text[used] = ']';
    return list;
}

static bool same_shape(const weft_view *a, const weft_view *b)
{
    bool same = a->rank == b->rank;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis] == b->shape[axis];
    return same;
}

static bool same_strides(const weft_view *a, const weft_view *b)
{
    for (int axis = 0; axis < a->rank; axis++)
        if (a->strides[axis] != b->strides[axis] && a->shape[axis] > 1)
            return weft_view_length(a) == 0;
    return true;
}

static bool same_record(const weft_record *a, const weft_record *b)
{
    if (a == b)
        return true;
    bool same = b && b->fields && a->size == b->size && a->field_count == b->field_count;
    for (int i = 0; same && i < a->field_count; i++) {
        const weft_field *mine = &a->fields[i], *theirs = &b->fields[i];
        same = mine->offset == theirs->offset && mine->type == theirs->type &&
               (mine->type != WEFT_RECORD || same_record(mine->record, theirs->record));
    }
    return same;
}

bool view_is_packed(const weft_view *view)
{
    weft_view packed = *view;
    view_pack(&packed);
    return same_strides(view, &packed);
}

bool views_coincide(const weft_view *a, const weft_view *b)
{
    return weft_view_element_size(a) == weft_view_element_size(b) && same_shape(a, b) &&
           same_strides(a, b);
}

weft_view packed_layout(const weft_view *view, weft_device device)
{
    weft_view packed = *view;
    packed.data = nullptr;
    packed.device = device;
    packed.allocation = nullptr;
    packed.allocation_size = 0;
    view_pack(&packed);
    return packed;
}

int64_t packed_size(const weft_view *view)
{
    return weft_view_length(view) * (int64_t)weft_view_element_size(view);
}

weft_status expect_type_and_shape(const weft_view *expected, const weft_view *view,
                                  weft_error *error)
{
    if (expected->type != view->type) {
        const char *name = weft_type_name(view->type);
        return fail(error, WEFT_INVALID, "expected the type %s, got %s",
                    weft_type_name(expected->type), name ? name : "no type");
    }
    if (expected->type == WEFT_RECORD && !same_record(expected->record, view->record))
        return fail(error, WEFT_INVALID, "expected records with the same size and fields");
    if (!same_shape(expected, view))
        return fail(error, WEFT_INVALID, "expected the shape %s, got %s",
                    numbers_text(expected->shape, expected->rank).text,
                    numbers_text(view->shape, view->rank).text);
    return WEFT_OK;
}

weft_status expect_strides(const weft_view *expected, const weft_view *view, weft_error *error)
{
    if (same_strides(expected, view))
        return WEFT_OK;
    return fail(error, WEFT_INVALID, "expected the strides %s, got %s",
                numbers_text(expected->strides, expected->rank).text,
                numbers_text(view->strides, view->rank).text);
}

weft_status check_plain_view(const weft_view *view, weft_error *error)
{
    weft_status status = weft_view_check(view, error);
    if (!status && view->batch)
        return fail(error, WEFT_INVALID, "expected one array, got a batch of mixed sizes");
    return status;
}

weft_status check_writable_view(const weft_view *view, weft_error *error)
{
    weft_status status = check_plain_view(view, error);
    if (!status && view_overlaps_itself(view))
        return fail(error, WEFT_INVALID, "it overlaps itself, with the shape %s and strides %s",
                    numbers_text(view->shape, view->rank).text,
                    numbers_text(view->strides, view->rank).text);
    return status;
}
