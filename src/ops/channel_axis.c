#include "ops/channel_axis.h"

#include <stdckdint.h>

#include "ops/reindex.h"

struct shape shape_with_channels(weft_pipeline *pipeline, const struct shape *shape, int64_t count)
{
    int axis = channel_axis(shape);
    struct shape pixels = pixel_shape(shape);
    if (pixels.rank < WEFT_MAX_RANK)
        return shape_with(&pixels, axis == NO_AXIS ? (int)pixels.rank : axis, count, 'C');
    step_fail(pipeline, WEFT_OVER_LIMIT, "the result has more than %d axes", WEFT_MAX_RANK);
    return (struct shape){.rank = 1, .sizes = {count}, .roles = {'C'}};
}

node_id node_channel(weft_pipeline *pipeline, node_id x, int64_t channel)
{
    int axis = channel_axis(&node_at(pipeline, x)->shape);
    return axis == NO_AXIS ? x : node_taken(pipeline, x, axis, channel);
}

node_id node_first_channels(weft_pipeline *pipeline, node_id x, int64_t count)
{
    struct shape own = node_shape(pipeline, x);
    struct shape shape = shape_with_channels(pipeline, &own, count);
    if (channel_axis(&own) == NO_AXIS)
        return node_over_channels(pipeline, x, &shape);
    return shapes_equal(&own, &shape) ? x : node_reindexed(pipeline, x, reindex_identity(&shape));
}

node_id node_over_channels(weft_pipeline *pipeline, node_id plane, const struct shape *shape)
{
    uint32_t channels = axis_bit(channel_axis(shape));
    return channels ? node_reindexed(pipeline, plane, reindex_spreading(shape, channels)) : plane;
}

static node_id stacked(weft_pipeline *pipeline, const node_id *parts, int count, int axis)
{
    node_id planes[MAX_STACK] = {NO_NODE};
    int total = 0;
    for (int i = 0; i < count; i++)
        for (int64_t at = 0; at < node_shape(pipeline, parts[i]).sizes[axis]; at++)
            planes[total++] = node_taken(pipeline, parts[i], axis, at);
    return node_stack(pipeline, planes, total, axis, 'C');
}

/* For more channels than a stack holds: each part is moved to its place, and chosen from there. */
static node_id overlaid(weft_pipeline *pipeline, const node_id *parts, int count,
                        const struct shape *shape)
{
    int axis = channel_axis(shape);
    node_id channel = node_coordinate(pipeline, shape, axis);
    node_id result = NO_NODE;
    int64_t start = 0;
    for (int i = 0; i < count; i++) {
        int64_t length = node_shape(pipeline, parts[i]).sizes[axis];
        if (length == 0)
            continue;
        struct reindex reindex = reindex_identity(shape);
        reindex.indices[axis].offset = -start;
        reindex.indices[axis].border = BORDER_REPLICATE;
        node_id placed = node_reindexed(pipeline, parts[i], reindex);
        node_id before =
            node_binary(pipeline, PRIMITIVE_less, channel, size_like(pipeline, channel, start));
        result = start ? node_select(pipeline, before, result, placed) : placed;
        start += length;
    }
    return result;
}

node_id node_channels_joined(weft_pipeline *pipeline, const node_id *parts, int count)
{
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    struct shape shape = node_shape(pipeline, parts[0]);
    int axis = channel_axis(&shape);
    int64_t *total = &shape.sizes[axis];
    for (int i = 1; i < count; i++)
        if (ckd_add(total, *total, node_shape(pipeline, parts[i]).sizes[axis]))
            step_fail(pipeline, WEFT_OVER_LIMIT, "the result has 2^63 channels or more");
    if (*total == 0 || !pipeline_ok(pipeline))
        return parts[0];
    return *total <= MAX_STACK ? stacked(pipeline, parts, count, axis)
                               : overlaid(pipeline, parts, count, &shape);
}

node_id node_channel_appended(weft_pipeline *pipeline, node_id x, node_id plane)
{
    struct shape shape = shape_with_channels(pipeline, &node_at(pipeline, x)->shape, 1);
    node_id parts[] = {x, node_over_channels(pipeline, plane, &shape)};
    return node_channels_joined(pipeline, parts, 2);
}
