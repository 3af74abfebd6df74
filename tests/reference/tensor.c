#include "reference/tensor.h"

#include <string.h>

char role_of(const weft_view *view, int axis)
{
    static const char *const by_rank[] = {"", "_", "HW", "HWC", "NHWC"};
    if (view->axes[0])
        return view->axes[axis];
    return (char)(view->rank <= 4 ? by_rank[view->rank][axis] : '_');
}

int axis_of(const weft_view *view, char role)
{
    for (int axis = 0; axis < view->rank; axis++)
        if (role_of(view, axis) == role)
            return axis;
    return -1;
}

int row_axis(const weft_view *view)
{
    return axis_of(view, 'W') >= 0 ? axis_of(view, 'W') : view->rank - 1;
}

int axis_numbered(const weft_view *view, real number)
{
    return (int)number + (number < 0 ? view->rank : 0);
}

int64_t length_of(const weft_view *view)
{
    int64_t length = 1;
    for (int axis = 0; axis < view->rank; axis++)
        length *= view->shape[axis];
    return length;
}

bool same_shape(const weft_view *a, const weft_view *b)
{
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof a->shape[0]) == 0;
}

char *element_at(const weft_view *view, const struct point *point)
{
    int64_t offset = 0;
    for (int axis = 0; axis < view->rank; axis++)
        offset += point->at[axis] * view->strides[axis];
    return (char *)view->data + offset;
}

real number_at(const weft_view *view, const struct point *point, int component)
{
    if (component >= component_count(view->type))
        return 0;
    return load_number(view->type, element_at(view, point), component);
}

weft_view with_type(const weft_view *view, weft_type type)
{
    weft_view result = *view;
    result.type = type;
    return result;
}

static void append_axis(weft_view *view, int64_t size, int64_t stride, char role)
{
    view->shape[view->rank] = size;
    view->strides[view->rank] = stride;
    view->axes[view->rank++] = role;
}

static void append_axis_of(weft_view *view, const weft_view *from, int axis)
{
    append_axis(view, from->shape[axis], from->strides[axis], role_of(from, axis));
}

static weft_view first_element(const weft_view *view)
{
    return (weft_view){.data = view->data, .type = view->type, .record = view->record};
}

weft_view packed(const weft_view *view)
{
    weft_view result = *view;
    int64_t stride = (int64_t)weft_view_element_size(view);
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        result.strides[axis] = stride;
        stride *= view->shape[axis];
    }
    result.data = nullptr;
    result.allocation = nullptr;
    result.allocation_size = 0;
    return result;
}

weft_view without_axis(const weft_view *view, int axis)
{
    weft_view result = first_element(view);
    for (int kept = 0; kept < view->rank; kept++)
        if (kept != axis)
            append_axis_of(&result, view, kept);
    return result;
}

weft_view with_axis(const weft_view *view, int axis, int64_t size, char role)
{
    weft_view result = first_element(view);
    for (int old = 0; old <= view->rank; old++) {
        if (old == axis)
            append_axis(&result, size, 0, role);
        if (old < view->rank)
            append_axis_of(&result, view, old);
    }
    return result;
}

weft_view permuted(const weft_view *view, const int *order)
{
    weft_view result = first_element(view);
    for (int axis = 0; axis < view->rank; axis++)
        append_axis_of(&result, view, order[axis]);
    return result;
}

weft_view sliced(const weft_view *view, int axis, int64_t start, int64_t size)
{
    weft_view result = *view;
    if (axis < 0)
        return result;
    result.shape[axis] = size;
    if (length_of(&result) > 0)
        result.data = (char *)view->data + start * view->strides[axis];
    return result;
}

weft_view flipped(const weft_view *view, int axis)
{
    weft_view result = sliced(view, axis, view->shape[axis] - 1, view->shape[axis]);
    result.strides[axis] = -view->strides[axis];
    return result;
}

weft_view broadcast(const weft_view *view, const weft_view *shape)
{
    weft_view result = first_element(view);
    for (int axis = 0; axis < shape->rank; axis++) {
        int own = axis - (shape->rank - view->rank);
        bool repeats = own < 0 || view->shape[own] == 1;
        append_axis(&result, shape->shape[axis], repeats ? 0 : view->strides[own],
                    role_of(shape, axis));
    }
    return result;
}

struct walk walk_some(const weft_view *view, int64_t count)
{
    int64_t length = length_of(view);
    int64_t longest_step = count == 0 || length <= count ? 1 : 2 * length / count;
    return (struct walk){.index = -1, .length = length, .longest_step = longest_step, .view = view};
}

struct walk walk_all(const weft_view *view)
{
    return walk_some(view, 0);
}

struct point point_numbered(const weft_view *view, int64_t index)
{
    struct point point = {{0}};
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        point.at[axis] = index % view->shape[axis];
        index /= view->shape[axis];
    }
    return point;
}

bool walk_next(struct walk *walk)
{
    bool jumps = walk->longest_step > 1 && walk->index >= 0;
    walk->index += jumps ? random_between(&walk->random, 1, walk->longest_step) : 1;
    if (walk->index >= walk->length)
        return false;
    int last = walk->view->rank - 1;
    if (jumps || walk->index == 0 || ++walk->point.at[last] == walk->view->shape[last])
        walk->point = point_numbered(walk->view, walk->index);
    return true;
}
