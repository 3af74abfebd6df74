/* Adds nodes to a pipeline's graph. Once the pipeline has failed, each of these gives NO_NODE and
 * takes it as any operand, so that a lowering needs no checks of its own. */
#ifndef WEFT_GRAPH_NODES_H
#define WEFT_GRAPH_NODES_H

#include "graph/pipeline.h"

/* Valid until the next node is added. NO_NODE is a u8 of rank 0. */
const struct node *node_at(const weft_pipeline *pipeline, node_id id);

static inline enum scalar_type node_type(const weft_pipeline *pipeline, node_id id)
{
    return node_at(pipeline, id)->type;
}

static inline struct shape node_shape(const weft_pipeline *pipeline, node_id id)
{
    return node_at(pipeline, id)->shape;
}

node_id node_input(weft_pipeline *pipeline, int32_t input, int32_t offset, enum scalar_type type);
/* Copies elements that lie `stride` bytes apart. */
node_id node_table(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                   const void *elements, size_t stride);
node_id node_literal(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                     union scalar value);
node_id node_parameter(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                       union scalar value);
/* Counts in row-major order over `axes`, a bit an axis. */
node_id node_position(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                      uint32_t axes);

/* The operands have one shape. Those beyond the primitive's arity are NO_NODE. */
node_id node_map(weft_pipeline *pipeline, enum primitive primitive, node_id a, node_id b,
                 node_id c);
/* These two give `x` itself if it has that type. */
node_id node_convert(weft_pipeline *pipeline, node_id x, enum scalar_type type);
node_id node_wrap(weft_pipeline *pipeline, node_id x, enum scalar_type type);

/* The elements of a table of rank 1 at `indices`, which are integers of any type and are clamped
 * into range. A table that is neither in memory nor a strided view of memory costs a stage. */
node_id node_gather(weft_pipeline *pipeline, node_id table, node_id indices);
/* The same with a table for each place along `axes` of the indices, such as each channel or image.
 * The table has those axes, in order and of the same sizes, and then the one that is indexed. */
node_id node_gather_along(weft_pipeline *pipeline, node_id table, node_id indices, uint32_t axes);

/* `indices` has an entry for each axis of `x`. */
node_id node_index(weft_pipeline *pipeline, node_id x, const struct shape *shape,
                   const struct axis_index *indices);
/* Joins up to MAX_STACK nodes along a new axis with that role. */
node_id node_stack(weft_pipeline *pipeline, const node_id *parts, int count, int axis, char role);
node_id node_reshape(weft_pipeline *pipeline, node_id x, const struct shape *shape);

node_id node_window(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                    const struct window *window);
node_id node_sweep(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                   int axis, int64_t length, const struct sweep_rule *rule);
/* `positions` is NO_NODE but for COMBINE_ARGMIN and COMBINE_ARGMAX. */
node_id node_reduce(weft_pipeline *pipeline, node_id x, node_id positions, enum scalar_type type,
                    enum combine combine, uint32_t axes);
node_id node_scan(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                  uint32_t axes);

struct histogram {
    node_id indices; /* integers of any type, with some elements */
    node_id weights; /* NO_NODE to count */
    node_id ranges;  /* NO_NODE for a bin a counter. Each range is added up in a loop */
    enum combine combine;
    uint32_t axes;
    int32_t counters; /* 1 to MAX_BINS */
};

node_id node_histogram(weft_pipeline *pipeline, struct histogram histogram);
node_id node_scatter(weft_pipeline *pipeline, node_id x, node_id positions, node_id flags,
                     const struct shape *shape);

/* Shorthands. */

static inline node_id node_unary(weft_pipeline *pipeline, enum primitive primitive, node_id a)
{
    return node_map(pipeline, primitive, a, NO_NODE, NO_NODE);
}

static inline node_id node_binary(weft_pipeline *pipeline, enum primitive primitive, node_id a,
                                  node_id b)
{
    return node_map(pipeline, primitive, a, b, NO_NODE);
}

static inline node_id node_select(weft_pipeline *pipeline, node_id condition, node_id a, node_id b)
{
    return node_map(pipeline, PRIMITIVE_select, condition, a, b);
}

/* The number, converted, with the type and shape of `like`. */
node_id literal_like(weft_pipeline *pipeline, node_id like, double number);
node_id parameter_like(weft_pipeline *pipeline, node_id like, double number);
node_id size_like(weft_pipeline *pipeline, node_id like, int64_t size);

/* `primitive` of `a` and a literal. */
node_id node_with_literal(weft_pipeline *pipeline, enum primitive primitive, node_id a,
                          double number);

/* f16 and bf16 become f32, on which primitives work. */
node_id node_computable(weft_pipeline *pipeline, node_id x);

/* A u8 that is 1 where `x` is not 0. */
node_id node_nonzero(weft_pipeline *pipeline, node_id x);

#endif
