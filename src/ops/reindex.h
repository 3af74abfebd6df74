/* Changes of coordinates. */
#ifndef WEFT_OPS_REINDEX_H
#define WEFT_OPS_REINDEX_H

#include "ops/call.h"

/* The result's shape, and where each axis of the operand takes its coordinate from. */
struct reindex {
    struct shape shape;
    struct axis_index indices[WEFT_MAX_RANK];
};

static inline struct axis_index index_from(int axis)
{
    return (struct axis_index){.scale = 1, .from = axis};
}

/* Changes nothing, until it is edited. */
struct reindex reindex_identity(const struct shape *shape);
/* Drops the axis, at one coordinate. */
struct reindex reindex_taking(const struct shape *shape, int axis, int64_t coordinate);
/* Repeats an operand that lacks `axes` along them. */
struct reindex reindex_spreading(const struct shape *shape, uint32_t axes);

/* Makes the axis `length` long, from `start`. Does nothing for NO_AXIS. */
void reindex_range(struct reindex *reindex, int axis, int64_t start, int64_t length);

static inline node_id node_reindexed(weft_pipeline *pipeline, node_id x, struct reindex reindex)
{
    return node_index(pipeline, x, &reindex.shape, reindex.indices);
}

node_id node_taken(weft_pipeline *pipeline, node_id x, int axis, int64_t coordinate);

/* NULL once the pipeline has failed. */
struct value *value_reindexed(weft_pipeline *pipeline, const struct value *x,
                              struct reindex reindex);

/* The coordinate on one axis, as an i32 where that holds it. */
node_id node_coordinate(weft_pipeline *pipeline, const struct shape *shape, int axis);

#endif
