/* Arrays seen as pixels with channels. */
#ifndef WEFT_OPS_CHANNEL_AXIS_H
#define WEFT_OPS_CHANNEL_AXIS_H

#include "ops/call.h"

static inline int channel_axis(const struct shape *shape)
{
    return shape_axis(shape, 'C');
}

/* A plane has one. */
static inline int64_t channel_count(const struct shape *shape)
{
    return axis_size(shape, channel_axis(shape));
}

static inline struct shape pixel_shape(const struct shape *shape)
{
    return shape_without(shape, axis_bit(channel_axis(shape)));
}

/* The shape with `count` channels: where `shape` has its own, or else last. */
struct shape shape_with_channels(weft_pipeline *pipeline, const struct shape *shape, int64_t count);

/* One channel as a plane. A plane is its own. */
node_id node_channel(weft_pipeline *pipeline, node_id x, int64_t channel);
/* The first `count` channels, with a channel axis even if `x` is a plane. */
node_id node_first_channels(weft_pipeline *pipeline, node_id x, int64_t count);
/* Repeats a plane along the channel axis of `shape`, if that has one. */
node_id node_over_channels(weft_pipeline *pipeline, node_id plane, const struct shape *shape);

enum { MOST_JOINED = 4 };

/* The channels of nodes that all have them on one axis, one node after another. */
node_id node_channels_joined(weft_pipeline *pipeline, const node_id *parts, int count);
/* The same for a node with channels and a plane. */
node_id node_channel_appended(weft_pipeline *pipeline, node_id x, node_id plane);

#endif
