#include "graph/nodes.h"

#include "base/sizes.h"
#include "graph/shape.h"
#include "graph/view.h"

const struct node *node_at(const weft_pipeline *pipeline, node_id id)
{
    static const struct node none = {.batch = -1};
    return id == NO_NODE ? &none : &pipeline->graph.nodes[id];
}

/* Gives the node the item sizes of an operand that has them. */
static void join_batch(weft_pipeline *pipeline, struct node *node, node_id operand)
{
    int32_t batch = node_at(pipeline, operand)->batch;
    const weft_view *inputs = pipeline->graph.inputs;
    if (node->batch < 0)
        node->batch = batch;
    else if (batch >= 0 && inputs[batch].batch != inputs[node->batch].batch)
        step_fail(pipeline, WEFT_INVALID, "two batches of mixed sizes cannot be combined");
}

/* Zeroes the padding too, since nodes are compared as bytes. */
static void begin_node(struct node *node, enum node_kind kind, enum scalar_type type,
                       const struct shape *shape)
{
    memset(node, 0, sizeof *node);
    node->kind = kind;
    node->type = type;
    node->operands[0] = node->operands[1] = node->operands[2] = NO_NODE;
    node->batch = -1;
    node->shape = *shape;
}

/* Begins a node over `x`, with its shape. */
static void begin_over(weft_pipeline *pipeline, struct node *node, enum node_kind kind,
                       enum scalar_type type, node_id x)
{
    begin_node(node, kind, type, &node_at(pipeline, x)->shape);
    node->operands[0] = x;
    join_batch(pipeline, node, x);
}

/* Zeroed room for the node's details; NULL if the pipeline has failed. */
static void *add_details(weft_pipeline *pipeline, struct node *node, size_t size)
{
    struct graph *graph = &pipeline->graph;
    int64_t room = round_up(larger((int64_t)size, 1), 8);
    if (!pipeline_reserve(pipeline, (void *)&graph->details, &pipeline->capacity.details,
                          graph->details_size + room, 1))
        return nullptr;
    node->details = graph->details_size;
    graph->details_size += room;
    return memset(graph->details + node->details, 0, (size_t)room);
}

static node_id add_node(weft_pipeline *pipeline, struct node *node)
{
    struct graph *graph = &pipeline->graph;
    weft_error error;
    if (check_sizes(node->shape.rank, node->shape.sizes, (size_t)scalar_size(node->type), &error))
        step_fail(pipeline, error.status, "%s", error.message);
    if (!pipeline_reserve(pipeline, (void *)&graph->nodes, &pipeline->capacity.nodes,
                          graph->node_count + 1LL, sizeof *node))
        return NO_NODE;
    node->step = pipeline->step;
    memcpy(&graph->nodes[graph->node_count], node, sizeof *node);
    return graph->node_count++;
}

static node_id add_detailed(weft_pipeline *pipeline, struct node *node, const void *details,
                            size_t size)
{
    void *copy = add_details(pipeline, node, size);
    if (copy)
        memcpy(copy, details, size);
    return add_node(pipeline, node);
}

node_id node_input(weft_pipeline *pipeline, int32_t input, int32_t offset, enum scalar_type type)
{
    const weft_view *view = &pipeline->graph.inputs[input];
    struct shape shape = view_shape(view);
    struct node node;
    begin_node(&node, NODE_INPUT, type, &shape);
    node.index = input;
    node.offset = offset;
    node.batch = view->batch ? input : -1;
    return add_node(pipeline, &node);
}

node_id node_table(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                   const void *elements, size_t stride)
{
    struct node node;
    begin_node(&node, NODE_TABLE, type, shape);
    size_t size = (size_t)scalar_size(type);
    size_t length = (size_t)shape_length(shape);
    char *table = add_details(pipeline, &node, length * size);
    for (size_t i = 0; table && i < length; i++)
        memcpy(table + i * size, (const char *)elements + i * stride, size);
    return add_node(pipeline, &node);
}

node_id node_literal(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                     union scalar value)
{
    struct node node;
    begin_node(&node, NODE_LITERAL, type, shape);
    node.literal = value;
    return add_node(pipeline, &node);
}

node_id node_parameter(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                       union scalar value)
{
    struct graph *graph = &pipeline->graph;
    if (!pipeline_reserve(pipeline, (void *)&graph->parameters, &pipeline->capacity.parameters,
                          graph->parameter_count + 1LL, sizeof value))
        return NO_NODE;
    struct node node;
    begin_node(&node, NODE_PARAMETER, type, shape);
    node.index = graph->parameter_count++;
    graph->parameters[node.index] = value;
    return add_node(pipeline, &node);
}

node_id node_position(weft_pipeline *pipeline, enum scalar_type type, const struct shape *shape,
                      uint32_t axes)
{
    uint64_t steps[WEFT_MAX_RANK] = {};
    uint64_t step = 1;
    for (int axis = (int)shape->rank - 1; axis >= 0; axis--) {
        if (axes & axis_bit(axis)) {
            steps[axis] = step;
            step *= (uint64_t)shape->sizes[axis];
        }
    }
    struct node node;
    begin_node(&node, NODE_POSITION, type, shape);
    return add_detailed(pipeline, &node, steps, (size_t)shape->rank * sizeof *steps);
}

#define PRIMITIVE_FORM(name, form, types) FORM_##form,

static enum scalar_type result_of(enum primitive primitive, enum scalar_type type)
{
    static const enum {
        FORM_UNARY,
        FORM_BINARY,
        FORM_TERNARY,
        FORM_SELECT,
        FORM_COMPARE,
        FORM_RECAST
    } forms[] = {PRIMITIVES(PRIMITIVE_FORM)};
    static const enum scalar_type recast[SCALAR_TYPE_COUNT] = {[SCALAR_f32] = SCALAR_u32,
                                                               [SCALAR_u32] = SCALAR_f32,
                                                               [SCALAR_f64] = SCALAR_u64,
                                                               [SCALAR_u64] = SCALAR_f64};
    if (forms[primitive] == FORM_RECAST)
        return recast[type];
    return forms[primitive] == FORM_COMPARE ? SCALAR_u8 : type;
}

node_id node_map(weft_pipeline *pipeline, enum primitive primitive, node_id a, node_id b, node_id c)
{
    enum scalar_type type = node_type(pipeline, b == NO_NODE ? a : b);
    struct node node;
    begin_over(pipeline, &node, NODE_MAP, result_of(primitive, type), a);
    node.primitive = primitive;
    node.operands[1] = b;
    node.operands[2] = c;
    join_batch(pipeline, &node, b);
    join_batch(pipeline, &node, c);
    return add_node(pipeline, &node);
}

static node_id retyped(weft_pipeline *pipeline, enum node_kind kind, node_id x,
                       enum scalar_type type)
{
    if (node_type(pipeline, x) == type)
        return x;
    struct node node;
    begin_over(pipeline, &node, kind, type, x);
    return add_node(pipeline, &node);
}

node_id node_convert(weft_pipeline *pipeline, node_id x, enum scalar_type type)
{
    return retyped(pipeline, NODE_CONVERT, x, type);
}

node_id node_wrap(weft_pipeline *pipeline, node_id x, enum scalar_type type)
{
    return retyped(pipeline, NODE_WRAP, x, type);
}

/* One of the four types that back ends take as an index below `length`. Saturating keeps an index
 * that is out of range on its own side. */
static node_id as_index(weft_pipeline *pipeline, node_id indices, int64_t length)
{
    enum scalar_type type = node_type(pipeline, indices);
    if (type == SCALAR_u8 || type == SCALAR_u16)
        return indices;
    return node_convert(pipeline, indices, length <= INT32_MAX ? SCALAR_i32 : SCALAR_i64);
}

node_id node_gather_along(weft_pipeline *pipeline, node_id table, node_id indices, uint32_t axes)
{
    struct shape shape = node_shape(pipeline, table);
    int64_t length = shape.sizes[__builtin_popcount(axes)];
    if (node_at(pipeline, table)->batch >= 0)
        step_fail(pipeline, WEFT_INVALID, "a batch of mixed sizes cannot be a table");
    if (length == 0 && shape_length(&node_at(pipeline, indices)->shape) > 0)
        step_fail(pipeline, WEFT_INVALID, "expected a table with elements, got an empty one");
    struct node node;
    begin_over(pipeline, &node, NODE_GATHER, node_type(pipeline, table),
               as_index(pipeline, indices, length));
    node.operands[1] = table;
    node.axes = axes;
    return add_node(pipeline, &node);
}

node_id node_gather(weft_pipeline *pipeline, node_id table, node_id indices)
{
    return node_gather_along(pipeline, table, indices, 0);
}

node_id node_index(weft_pipeline *pipeline, node_id x, const struct shape *shape,
                   const struct axis_index *indices)
{
    struct node node;
    begin_over(pipeline, &node, NODE_INDEX, node_type(pipeline, x), x);
    size_t size = (size_t)node.shape.rank * sizeof *indices;
    node.shape = *shape;
    return add_detailed(pipeline, &node, indices, size);
}

node_id node_stack(weft_pipeline *pipeline, const node_id *parts, int count, int axis, char role)
{
    const struct node *first = node_at(pipeline, parts[0]);
    if (first->shape.rank == WEFT_MAX_RANK)
        step_fail(pipeline, WEFT_OVER_LIMIT, "the result has more than %d axes", WEFT_MAX_RANK);
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    struct shape shape = shape_with(&first->shape, axis, count, role);
    struct node node;
    begin_node(&node, NODE_STACK, first->type, &shape);
    node.axis = axis;
    for (int i = 0; i < count; i++)
        join_batch(pipeline, &node, parts[i]);
    return add_detailed(pipeline, &node, parts, (size_t)count * sizeof *parts);
}

node_id node_reshape(weft_pipeline *pipeline, node_id x, const struct shape *shape)
{
    if (shapes_equal(&node_at(pipeline, x)->shape, shape))
        return x;
    struct node node;
    begin_over(pipeline, &node, NODE_RESHAPE, node_type(pipeline, x), x);
    node.shape = *shape;
    return add_node(pipeline, &node);
}

node_id node_window(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                    const struct window *window)
{
    struct node node;
    begin_over(pipeline, &node, NODE_WINDOW, type, x);
    node.combine = combine;
    return add_detailed(pipeline, &node, window, sizeof *window);
}

node_id node_sweep(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                   int axis, int64_t length, const struct sweep_rule *rule)
{
    struct node node;
    begin_over(pipeline, &node, NODE_SWEEP, type, x);
    node.combine = combine;
    node.axis = axis;
    node.shape.sizes[axis] = length;
    if (node.shape.roles[axis] == 'W')
        node.batch = -1;
    return add_detailed(pipeline, &node, rule, sizeof *rule);
}

node_id node_reduce(weft_pipeline *pipeline, node_id x, node_id positions, enum scalar_type type,
                    enum combine combine, uint32_t axes)
{
    struct node node;
    begin_over(pipeline, &node, NODE_REDUCE, type, x);
    node.operands[1] = positions;
    node.combine = combine;
    node.axes = axes;
    node.shape = shape_without(&node.shape, axes);
    return add_node(pipeline, &node);
}

node_id node_scan(weft_pipeline *pipeline, node_id x, enum scalar_type type, enum combine combine,
                  uint32_t axes)
{
    struct node node;
    begin_over(pipeline, &node, NODE_SCAN, type, x);
    node.combine = combine;
    node.axes = axes;
    return add_node(pipeline, &node);
}

node_id node_histogram(weft_pipeline *pipeline, struct histogram histogram)
{
    struct shape elements = node_shape(pipeline, histogram.indices);
    struct shape groups = shape_without(&elements, histogram.axes);
    if (groups.rank == WEFT_MAX_RANK)
        step_fail(pipeline, WEFT_OVER_LIMIT, "the result has more than %d axes", WEFT_MAX_RANK);
    if (histogram.weights == NO_NODE)
        histogram.weights = node_literal(pipeline, SCALAR_u8, &elements, (union scalar){1});
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    int64_t bins = histogram.ranges == NO_NODE
                       ? histogram.counters
                       : node_shape(pipeline, histogram.ranges).sizes[groups.rank];
    struct node node;
    begin_over(pipeline, &node, NODE_HISTOGRAM, SCALAR_i64,
               as_index(pipeline, histogram.indices, histogram.counters));
    node.operands[1] = histogram.weights;
    node.operands[2] = histogram.ranges;
    node.combine = histogram.combine;
    node.axes = histogram.axes;
    node.index = histogram.counters;
    node.shape = shape_with(&groups, (int)groups.rank, bins, '_');
    return add_node(pipeline, &node);
}

node_id node_scatter(weft_pipeline *pipeline, node_id x, node_id positions, node_id flags,
                     const struct shape *shape)
{
    struct node node;
    begin_over(pipeline, &node, NODE_SCATTER, node_type(pipeline, x), x);
    node.operands[1] = positions;
    node.operands[2] = flags;
    node.shape = *shape;
    return add_node(pipeline, &node);
}

node_id literal_like(weft_pipeline *pipeline, node_id like, double number)
{
    const struct node *node = node_at(pipeline, like);
    union scalar value = scalar_convert((union scalar){.as_f64 = number}, SCALAR_f64, node->type);
    return node_literal(pipeline, node->type, &node->shape, value);
}

node_id parameter_like(weft_pipeline *pipeline, node_id like, double number)
{
    const struct node *node = node_at(pipeline, like);
    union scalar value = scalar_convert((union scalar){.as_f64 = number}, SCALAR_f64, node->type);
    return node_parameter(pipeline, node->type, &node->shape, value);
}

node_id size_like(weft_pipeline *pipeline, node_id like, int64_t size)
{
    const struct node *node = node_at(pipeline, like);
    union scalar value = scalar_convert((union scalar){.as_i64 = size}, SCALAR_i64, node->type);
    return node_parameter(pipeline, node->type, &node->shape, value);
}

node_id node_with_literal(weft_pipeline *pipeline, enum primitive primitive, node_id a,
                          double number)
{
    return node_binary(pipeline, primitive, a, literal_like(pipeline, a, number));
}

node_id node_computable(weft_pipeline *pipeline, node_id x)
{
    return node_type(pipeline, x) >= SCALAR_f16 ? node_convert(pipeline, x, SCALAR_f32) : x;
}

node_id node_nonzero(weft_pipeline *pipeline, node_id x)
{
    return node_with_literal(pipeline, PRIMITIVE_not_equal, node_computable(pipeline, x), 0);
}
