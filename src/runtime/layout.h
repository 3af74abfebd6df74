/* Comparing the layouts of checked views. The stride of an axis of size 1 never matters. */
#ifndef WEFT_RUNTIME_LAYOUT_H
#define WEFT_RUNTIME_LAYOUT_H

#include "weft/view.h"

/* An empty view is. */
bool view_is_packed(const weft_view *view);
/* The same element size, shape and strides. */
bool views_coincide(const weft_view *a, const weft_view *b);
/* The view's type, shape and axes, packed, on that device and without data. */
weft_view packed_layout(const weft_view *view, weft_device device);
int64_t packed_size(const weft_view *view);

/* The second view need not have been checked. */
weft_status expect_type_and_shape(const weft_view *expected, const weft_view *view,
                                  weft_error *error);
weft_status expect_strides(const weft_view *expected, const weft_view *view, weft_error *error);

/* weft_view_check, which also refuses a batch. */
weft_status check_plain_view(const weft_view *view, weft_error *error);
/* The same, which also refuses a view that overlaps itself. */
weft_status check_writable_view(const weft_view *view, weft_error *error);

#endif
