/* Coordinates and elements of views in host memory. */
#ifndef WEFT_TESTS_REFERENCE_TENSOR_H
#define WEFT_TESTS_REFERENCE_TENSOR_H

#include "reference/number.h"
#include "support/random.h"

struct point {
    int64_t at[WEFT_MAX_RANK];
};

/* The axis with that role, or -1. */
int axis_of(const weft_view *view, char role);
char role_of(const weft_view *view, int axis);
/* The width, or else the last axis. */
int row_axis(const weft_view *view);
/* An axis as users give it, which counts from the end when negative. */
int axis_numbered(const weft_view *view, real number);
int64_t length_of(const weft_view *view);
bool same_shape(const weft_view *a, const weft_view *b);

char *element_at(const weft_view *view, const struct point *point);
real number_at(const weft_view *view, const struct point *point, int component);

weft_view with_type(const weft_view *view, weft_type type);
/* The same with row-major strides, and no data. */
weft_view packed(const weft_view *view);
weft_view without_axis(const weft_view *view, int axis);
/* A new axis along which the elements repeat. */
weft_view with_axis(const weft_view *view, int axis, int64_t size, char role);
/* Axis i of the result is order[i]. */
weft_view permuted(const weft_view *view, const int *order);
weft_view flipped(const weft_view *view, int axis);
/* An axis of -1 leaves the view as it is. */
weft_view sliced(const weft_view *view, int axis, int64_t start, int64_t size);
/* Repeats elements to fill a shape, as NumPy does. */
weft_view broadcast(const weft_view *view, const weft_view *shape);

/* Row-major order: for (struct walk w = walk_all(view); walk_next(&w);) use(w.point). */
struct walk {
    struct point point;
    int64_t index; /* of the point, in that order */
    int64_t length, longest_step;
    const weft_view *view;
    struct random random;
};

struct walk walk_all(const weft_view *view);
/* Visits about `count` points spread at random, or all when there are no more or `count` is 0. */
struct walk walk_some(const weft_view *view, int64_t count);
bool walk_next(struct walk *walk);
struct point point_numbered(const weft_view *view, int64_t index);

#endif
