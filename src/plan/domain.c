/* Chooses the axes of a sink's stage, and their order. */
#include <stdlib.h>

#include "plan/planner.h"

enum { MOST_CHANNELS_UNROLLED = 8, MOST_UNNAMED_UNROLLED = 4 };

const struct shape *sink_shape(const struct planner *planner, const struct sink *sink)
{
    const struct node *node = planned_node(planner, sink->node);
    bool scatters = node->kind == NODE_SCATTER && !sink->copied;
    return scatters ? &planned_node(planner, node->operands[0])->shape : &node->shape;
}

const struct shape *sink_body_shape(const struct planner *planner, const struct sink *sink)
{
    if (sink->total == NO_NODE)
        return sink_shape(planner, sink);
    return &planned_node(planner, planned_node(planner, sink->total)->operands[0])->shape;
}

/* The channels, or a short last axis that stands in for them. */
static int short_axis(const struct shape *shape)
{
    int channel = shape_axis(shape, 'C');
    if (channel != NO_AXIS)
        return shape->sizes[channel] <= MOST_CHANNELS_UNROLLED ? channel : NO_AXIS;
    int last = (int)shape->rank - 1;
    bool suits =
        last > 0 && shape->roles[last] == '_' && shape->sizes[last] <= MOST_UNNAMED_UNROLLED;
    return suits ? last : NO_AXIS;
}

/* Axes go in falling order of this. Axes of one element go first, so that x is a long one. */
static int64_t outwardness(const struct sink *sink, const struct shape *shape, int axis,
                           bool by_destination)
{
    if (axis == sink->x_axis)
        return -2;
    if (axis == sink->y_axis)
        return -1;
    if (shape->sizes[axis] == 1)
        return INT64_MAX;
    return by_destination ? llabs(sink->destination.strides[axis]) : shape->rank - axis;
}

static void add_axis(struct sink *sink, int axis, int64_t size)
{
    if (axis != NO_AXIS)
        sink->domain_axis[axis] = sink->domain.rank;
    sink->domain.sizes[sink->domain.rank++] = size;
}

/* Adds the axes in `inner`, and as many of size 1 as it takes for there to be a y and an x. */
static void add_inner_axes(struct sink *sink, const struct shape *shape, uint32_t inner,
                           bool by_destination)
{
    bool lacks_x = sink->y_axis != NO_AXIS && sink->x_axis == NO_AXIS;
    for (int count = __builtin_popcount(inner) + lacks_x; count < 2; count++)
        add_axis(sink, NO_AXIS, 1);
    while (inner) {
        int next = __builtin_ctz(inner);
        for (int axis = next + 1; axis < shape->rank; axis++)
            if ((inner >> axis & 1) && outwardness(sink, shape, axis, by_destination) >
                                           outwardness(sink, shape, next, by_destination))
                next = axis;
        inner &= ~(1U << next);
        add_axis(sink, next, shape->sizes[next]);
    }
    if (lacks_x)
        add_axis(sink, NO_AXIS, 1);
}

void sink_choose_domain(const struct planner *planner, struct sink *sink)
{
    const struct shape *shape = sink_body_shape(planner, sink);
    const struct node *total =
        sink->total == NO_NODE ? nullptr : planned_node(planner, sink->total);
    uint32_t inner = total ? total->axes : (1U << shape->rank) - 1;
    sink->domain = (struct domain){.kind = STAGE_MAP};
    if (total && total->kind == NODE_HISTOGRAM)
        sink->domain = (struct domain){.kind = STAGE_HISTOGRAM,
                                       .counters = total->index,
                                       .bins = total->shape.sizes[total->shape.rank - 1]};
    else if (total)
        sink->domain.kind = total->kind == NODE_SCAN ? STAGE_SCAN : STAGE_REDUCE;

    int unrolled = sink->rolled ? NO_AXIS : short_axis(shape);
    if (unrolled != NO_AXIS && sink->domain.kind == STAGE_SCAN && (inner >> unrolled & 1))
        unrolled = NO_AXIS;
    if (unrolled != NO_AXIS) {
        sink->domain_axis[unrolled] = UNROLLED;
        inner &= ~(1U << unrolled);
    }
    for (int axis = 0; axis < shape->rank; axis++)
        if (axis != unrolled && !(inner >> axis & 1))
            add_axis(sink, axis, shape->sizes[axis]);
    sink->domain.group_rank = sink->domain.rank;
    add_inner_axes(sink, shape, inner, shape == &planned_node(planner, sink->node)->shape);
}
