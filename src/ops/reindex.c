#include "ops/reindex.h"

struct reindex reindex_identity(const struct shape *shape)
{
    return reindex_spreading(shape, 0);
}

struct reindex reindex_taking(const struct shape *shape, int axis, int64_t coordinate)
{
    struct reindex reindex = {.shape = shape_without(shape, axis_bit(axis))};
    for (int at = 0; at < shape->rank; at++)
        reindex.indices[at] = index_from(at < axis ? at : at - 1);
    reindex.indices[axis] = index_from(NO_AXIS);
    reindex.indices[axis].offset = coordinate;
    return reindex;
}

struct reindex reindex_spreading(const struct shape *shape, uint32_t axes)
{
    struct reindex reindex = {.shape = *shape};
    int rank = 0;
    for (int axis = 0; axis < shape->rank; axis++)
        if (!(axes & axis_bit(axis)))
            reindex.indices[rank++] = index_from(axis);
    return reindex;
}

void reindex_range(struct reindex *reindex, int axis, int64_t start, int64_t length)
{
    if (axis == NO_AXIS)
        return;
    reindex->indices[axis].offset = start;
    reindex->shape.sizes[axis] = length;
}

node_id node_taken(weft_pipeline *pipeline, node_id x, int axis, int64_t coordinate)
{
    struct shape shape = node_shape(pipeline, x);
    return node_reindexed(pipeline, x, reindex_taking(&shape, axis, coordinate));
}

struct value *value_reindexed(weft_pipeline *pipeline, const struct value *x,
                              struct reindex reindex)
{
    struct value *result = value_like(pipeline, x);
    for (int i = 0; result && i < result->leaf_count; i++)
        result->leaves[i].node = node_reindexed(pipeline, x->leaves[i].node, reindex);
    return result;
}

node_id node_coordinate(weft_pipeline *pipeline, const struct shape *shape, int axis)
{
    return node_position(pipeline, shape->sizes[axis] <= INT32_MAX ? SCALAR_i32 : SCALAR_i64, shape,
                         axis_bit(axis));
}
