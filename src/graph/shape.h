/* Shapes derived from shapes. A set of axes has a bit an axis. */
#ifndef WEFT_GRAPH_SHAPE_H
#define WEFT_GRAPH_SHAPE_H

#include <string.h>

#include "graph/graph.h"

static inline uint32_t all_axes(const struct shape *shape)
{
    return (1U << shape->rank) - 1;
}

/* The empty set for NO_AXIS. */
static inline uint32_t axis_bit(int axis)
{
    return axis == NO_AXIS ? 0 : 1U << axis;
}

/* 1 for NO_AXIS. */
static inline int64_t axis_size(const struct shape *shape, int axis)
{
    return axis == NO_AXIS ? 1 : shape->sizes[axis];
}

/* The width, or else the last axis; NO_AXIS at rank 0. */
static inline int running_axis(const struct shape *shape)
{
    int width = shape_axis(shape, 'W');
    return width != NO_AXIS ? width : (int)shape->rank - 1;
}

static inline bool shapes_equal(const struct shape *a, const struct shape *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline struct shape shape_without(const struct shape *shape, uint32_t axes)
{
    struct shape result = {};
    for (int axis = 0; axis < shape->rank; axis++) {
        if (axes & axis_bit(axis))
            continue;
        result.sizes[result.rank] = shape->sizes[axis];
        result.roles[result.rank++] = shape->roles[axis];
    }
    return result;
}

/* For a shape below the largest rank. */
static inline struct shape shape_with(const struct shape *shape, int axis, int64_t size, char role)
{
    struct shape result = *shape;
    for (int64_t at = result.rank++; at > axis; at--) {
        result.sizes[at] = shape->sizes[at - 1];
        result.roles[at] = shape->roles[at - 1];
    }
    result.sizes[axis] = size;
    result.roles[axis] = role;
    return result;
}

static inline struct shape signal_shape(int64_t length)
{
    return (struct shape){.rank = 1, .sizes = {length}, .roles = {'_'}};
}

#endif
