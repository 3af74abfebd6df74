#include "ops/conversion/groups.h"

#include "ops/reindex.h"

struct groups call_groups(struct weft_call *call, int first, const struct shape *elements)
{
    int block = first + 1;
    struct groups groups = {.call = call, .elements = *elements, .axis = NO_AXIS};
    if (call_has(call, first) && call->arguments[first].count != 1)
        call_refuse(call, first, "expected one axis, got %d", call->arguments[first].count);
    else if (call_has(call, first))
        call_axes(call, first, elements, &groups.axis);
    if (!call_has(call, block)) {
        groups.shape = shape_without(elements, ~axis_bit(groups.axis));
        return groups;
    }
    if (elements->rank == 0 || elements->rank == WEFT_MAX_RANK) {
        call_refuse(call, block, "expected an array of rank 1 to %d, got rank %d",
                    WEFT_MAX_RANK - 1, (int)elements->rank);
        return groups;
    }
    groups.axis = groups.axis == NO_AXIS ? (int)elements->rank - 1 : groups.axis;
    int64_t length = elements->sizes[groups.axis];
    groups.block = smaller(call_integer_within(call, block, 1, INT64_MAX), larger(length, 1));
    groups.shape = *elements;
    groups.shape.sizes[groups.axis] = divide_up(length, groups.block);
    return groups;
}

/* The groups' shape, with the elements of each block along a new axis. */
static struct shape blocks_apart(const struct groups *groups)
{
    return shape_with(&groups->shape, groups->axis + 1, groups->block, '_');
}

/* The elements' shape, with the last block filled up. */
static struct shape whole_blocks(const struct groups *groups)
{
    struct shape shape = groups->shape;
    shape.sizes[groups->axis] *= groups->block;
    return shape;
}

node_id groups_spread(const struct groups *groups, node_id numbers)
{
    weft_pipeline *pipeline = groups->call->pipeline;
    int axis = groups->axis;
    if (!groups->block)
        return node_reindexed(pipeline, numbers,
                              reindex_spreading(&groups->elements, ~axis_bit(axis)));
    struct reindex reindex = reindex_identity(&groups->elements);
    if (groups->shape.sizes[axis] == 1) {
        reindex.indices[axis] = index_from(NO_AXIS);
    } else if (__builtin_popcountll((uint64_t)groups->block) == 1) {
        reindex.indices[axis].shift = __builtin_ctzll((uint64_t)groups->block);
    } else {
        /* Coordinates cannot be divided, so the numbers are written out for each element. */
        struct shape apart = blocks_apart(groups);
        struct shape whole = whole_blocks(groups);
        numbers = node_reindexed(pipeline, numbers, reindex_spreading(&apart, axis_bit(axis + 1)));
        numbers = node_reshape(pipeline, numbers, &whole);
    }
    return node_reindexed(pipeline, numbers, reindex);
}

node_id groups_operand(const struct groups *groups, struct operand *operand, enum scalar_type type)
{
    bool is_single = shape_length(&operand->shape) == 1;
    if (!is_single && !groups->block && operand->shape.rank != 1)
        call_refuse(groups->call, operand->argument,
                    "expected one number, or one for each place on the axis (%" PRId64
                    "), got shape %s",
                    groups->shape.sizes[0], shape_text(&operand->shape).text);
    /* Without roles, nothing binds to channels or images: the groups alone say where it goes. */
    struct shape shape = is_single ? groups->elements : groups->shape;
    memset(shape.roles, '_', (size_t)shape.rank);
    struct frame frame = frame_fitting(groups->call, &shape, NO_NODE, operand);
    frame.shape = is_single ? groups->elements : groups->shape;
    node_id numbers = frame_node(&frame, operand, 0, type);
    return is_single ? numbers : groups_spread(groups, numbers);
}

node_id groups_extreme(const struct groups *groups, node_id x, enum combine combine)
{
    weft_pipeline *pipeline = groups->call->pipeline;
    uint32_t axes = all_axes(&groups->elements) & ~axis_bit(groups->axis);
    if (groups->block) {
        struct shape whole = whole_blocks(groups);
        struct shape apart = blocks_apart(groups);
        struct reindex filled = reindex_identity(&whole);
        filled.indices[groups->axis].border = BORDER_REPLICATE;
        if (!shapes_equal(&whole, &groups->elements))
            x = node_reindexed(pipeline, x, filled);
        x = node_reshape(pipeline, x, &apart);
        axes = axis_bit(groups->axis + 1);
    }
    x = node_computable(pipeline, x);
    if (shape_length(&groups->elements) == 0)
        return node_literal(pipeline, node_type(pipeline, x), &groups->shape, (union scalar){});
    return axes ? node_reduce(pipeline, x, NO_NODE, node_type(pipeline, x), combine, axes) : x;
}
