/* Views seen as pixels with channels. */
#ifndef WEFT_TESTS_REFERENCE_CHANNELS_H
#define WEFT_TESTS_REFERENCE_CHANNELS_H

#include "reference/color.h"

static inline int64_t channels_of(const weft_view *view)
{
    int axis = axis_of(view, 'C');
    return axis < 0 ? 1 : view->shape[axis];
}

/* The point's channel. */
static inline int64_t channel_at(const weft_view *view, const struct point *point)
{
    int axis = axis_of(view, 'C');
    return axis < 0 ? 0 : point->at[axis];
}

/* Another channel of the pixel at a point. */
static inline real in_channel(const weft_view *view, const weft_view *layout, struct point point,
                              int64_t channel)
{
    if (axis_of(layout, 'C') >= 0)
        point.at[axis_of(layout, 'C')] = channel;
    return number_at(view, &point, 0);
}

/* The view with its channels on the layout's channel axis. */
static inline weft_view channels_as_in(const weft_view *view, const weft_view *layout)
{
    int own = view->rank == layout->rank ? axis_of(view, 'C') : -1;
    int axis = axis_of(layout, 'C');
    weft_view pixels = without_axis(view, own);
    weft_view moved = with_axis(&pixels, axis, own < 0 ? 1 : view->shape[own], 'C');
    moved.strides[axis] = own < 0 ? 0 : view->strides[own];
    return moved;
}

#endif
