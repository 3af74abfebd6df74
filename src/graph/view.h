/* What the library asks of views that have passed weft_view_check. */
#ifndef WEFT_GRAPH_VIEW_H
#define WEFT_GRAPH_VIEW_H

#include "graph/graph.h"

/* The sizes, with the default roles where the view names none. */
struct shape view_shape(const weft_view *view);

/* The shape of those sizes with the default roles for its rank. */
struct shape default_shape(int rank, const int64_t *sizes);

/* The bytes that the view touches are [data + *low, data + *high); both are 0 if it is empty. */
void view_extent(const weft_view *view, int64_t *low, int64_t *high);

/* Sets the strides to those of packed elements in row-major order. */
void view_pack(weft_view *view);

/* The alignment that its data and strides must have. */
size_t view_alignment(const weft_view *view);

/* Refuses a rank or size out of range, and more bytes than can be addressed. */
weft_status check_sizes(int64_t rank, const int64_t *sizes, size_t element_size, weft_error *error);

/* Refuses anything but one of N, H, W, C and _ for each axis, and a role given twice. */
weft_status check_axes(const char *axes, int rank, weft_error *error);

#endif
