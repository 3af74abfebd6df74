/* Follows a cut through the graph, to find how much of a tile differs from the whole array. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "graph/nodes.h"
#include "graph/shape.h"

/* A node, when the pipeline runs on a tile. */
struct tiling {
    enum { UNCUT, CUT, UNTILEABLE } state;
    int axis;              /* CUT: the one that is cut */
    int64_t before, after; /* CUT: how many elements at each end of the tile may be wrong */
    enum border padding;   /* CUT: what has been added equally at both ends, if anything */
    uint32_t varies;       /* UNCUT: the axes along which its elements may differ */
    bool is_edge_test;     /* UNCUT: it is how a step finds the ends of its own operand */
    int32_t step;          /* UNTILEABLE: the first that was */
};

struct walk {
    const struct graph *graph;
    struct tiling *tilings;
    char role;
    int64_t length; /* of the cut inputs; -1 until one is met */
};

static struct tiling untileable(const struct node *node)
{
    return (struct tiling){UNTILEABLE, .step = node->step};
}

static struct tiling varying(const struct node *node, uint32_t axes)
{
    for (int axis = 0; axis < node->shape.rank; axis++)
        if (node->shape.sizes[axis] <= 1)
            axes &= ~axis_bit(axis);
    return (struct tiling){.varies = axes & all_axes(&node->shape)};
}

static struct tiling of_input(struct walk *walk, const struct node *node)
{
    int axis = shape_axis(&node->shape, walk->role);
    if (node->batch >= 0)
        return untileable(node);
    if (axis != NO_AXIS && walk->length < 0)
        walk->length = node->shape.sizes[axis];
    bool is_cut = axis != NO_AXIS && node->shape.sizes[axis] == walk->length;
    return is_cut ? (struct tiling){CUT, axis} : varying(node, ~0U);
}

static struct tiling of_position(const struct walk *walk, const struct node *node)
{
    const int64_t *steps = node_details(walk->graph, node);
    uint32_t axes = 0;
    for (int axis = 0; axis < node->shape.rank; axis++)
        axes |= steps[axis] ? axis_bit(axis) : 0;
    struct tiling tiling = varying(node, axes);
    tiling.is_edge_test = true;
    return tiling;
}

/* For operands that meet element by element. */
static struct tiling joined(const struct walk *walk, const struct node *node,
                            const node_id *operands, int64_t count)
{
    struct tiling all = {.is_edge_test = true};
    uint32_t placed = 0; /* the axes on which it matters where the tile lies */
    for (int64_t i = 0; i < count && operands[i] != NO_NODE; i++) {
        const struct tiling *each = &walk->tilings[operands[i]];
        if (each->state == UNTILEABLE)
            return *each;
        if (each->state == UNCUT) {
            bool is_own = each->is_edge_test && walk->graph->nodes[operands[i]].step == node->step;
            all.varies |= each->varies;
            placed |= is_own ? 0 : each->varies;
            continue;
        }
        if (all.state == CUT && all.axis != each->axis)
            return untileable(node);
        all.state = CUT;
        all.axis = each->axis;
        all.before = larger(all.before, each->before);
        all.after = larger(all.after, each->after);
        all.padding = (enum border)larger(all.padding, each->padding);
    }
    all.is_edge_test = placed == 0;
    return all.state == CUT && (placed & axis_bit(all.axis)) ? untileable(node) : all;
}

static struct tiling of_stack(const struct walk *walk, const struct node *node)
{
    struct tiling all =
        joined(walk, node, node_details(walk->graph, node), node->shape.sizes[node->axis]);
    uint32_t outer = axis_bit(node->axis) - 1;
    all.varies = (all.varies & outer) | axis_bit(node->axis) | (all.varies & ~outer) << 1;
    all.is_edge_test = false;
    all.axis += all.axis >= node->axis;
    return all;
}

/* Element i reads from i + first to i + last of an axis that is `growth` shorter. */
static struct tiling reading(struct tiling source, int64_t first, int64_t last, int64_t growth)
{
    source.before = larger(source.before - first, 0);
    source.after = larger(source.after + last + growth, 0);
    return source;
}

/* How far before its own place an element reads, when it lies that far past the array's end. */
static int64_t reach_back(enum border border, int64_t past)
{
    if (border == BORDER_NONE || past <= 0)
        return 0;
    return border == BORDER_REPLICATE ? past : 2 * past - (border == BORDER_REFLECT);
}

static struct tiling of_index(const struct walk *walk, const struct node *node,
                              const struct node *operand, struct tiling source)
{
    const struct axis_index *indices = node_details(walk->graph, node);
    if (source.state == UNCUT) {
        uint32_t axes = 0;
        for (int axis = 0; axis < operand->shape.rank; axis++)
            axes |= source.varies & axis_bit(axis) ? axis_bit(indices[axis].from) : 0;
        return varying(node, axes);
    }
    struct axis_index index = indices[source.axis];
    if (index.from == NO_AXIS || index.scale != 1 || index.shift || index.border == BORDER_WRAP)
        return untileable(node);
    int64_t growth = node->shape.sizes[index.from] - operand->shape.sizes[source.axis];
    source.axis = index.from;
    /* A border at one end, as a shift has, leads back into the array. Equal borders are a window's,
     * which reaches as far back by itself, unless a crop then keeps more of one than the other. */
    int64_t excess = larger(growth + index.offset, 0) - larger(-index.offset, 0);
    if (growth > 0 && excess == 0 && index.border != BORDER_UNUSED)
        source.padding = (enum border)larger(source.padding, index.border);
    if (growth < 0 && index.border == BORDER_NONE) {
        index.border = source.padding;
        excess = (growth + 2 * index.offset) / 2;
    }
    return reading(source, index.offset - reach_back(index.border, excess),
                   index.offset + reach_back(index.border, -excess), growth);
}

static struct tiling of_window(const struct walk *walk, const struct node *node,
                               struct tiling source)
{
    const struct window *window = node_details(walk->graph, node);
    int radius = source.axis == window->y_axis   ? window->height / 2
                 : source.axis == window->x_axis ? window->width / 2
                                                 : 0;
    return reading(source, -radius, radius, 0);
}

/* Only a window that slides one element at a time reads the same wherever it is. */
static struct tiling of_sweep(const struct walk *walk, const struct node *node,
                              const struct node *operand, struct tiling source)
{
    const struct sweep_rule *rule = node_details(walk->graph, node);
    int64_t length = node->shape.sizes[node->axis];
    int64_t source_length = operand->shape.sizes[node->axis];
    int64_t size = source_length - length + 1;
    bool slides = !rule->weighted || rule->same_weights;
    for (int64_t at = 0, start; slides && at < length; at += larger(length - 1, 1))
        slides = rule->run(rule, source_length, length, at, &start, nullptr) == size && start == at;
    return slides ? reading(source, 0, size - 1, length - source_length) : untileable(node);
}

static struct tiling of_reduce(const struct node *node, struct tiling source)
{
    if (node->axes & axis_bit(source.axis))
        return untileable(node);
    source.axis -= __builtin_popcount(node->axes & (axis_bit(source.axis) - 1));
    return source;
}

/* A table may be cut only along with its indices, where each place has one of its own. */
static struct tiling of_gather(const struct walk *walk, const struct node *node)
{
    struct tiling indices = joined(walk, node, node->operands, 1);
    struct tiling table = walk->tilings[node->operands[1]];
    if (indices.state == UNTILEABLE || table.state == UNTILEABLE)
        return indices.state == UNTILEABLE ? indices : table;
    if (indices.state == UNCUT)
        return table.state == UNCUT ? varying(node, indices.varies | node->axes) : untileable(node);
    if (!(node->axes & axis_bit(indices.axis)))
        return table.state == UNCUT ? indices : untileable(node);
    int leading = __builtin_popcount(node->axes & (axis_bit(indices.axis) - 1));
    if (table.state == UNCUT ? table.varies & axis_bit(leading) : table.axis != leading)
        return untileable(node);
    indices.before = larger(indices.before, table.before);
    indices.after = larger(indices.after, table.after);
    return indices;
}

/* Its ranges have the node's axes, and not those of its elements. */
static struct tiling of_histogram(const struct walk *walk, const struct node *node)
{
    struct tiling source = joined(walk, node, node->operands, 2);
    struct tiling ranges = joined(walk, node, node->operands + 2, 1);
    if (source.state == UNTILEABLE || ranges.state == UNTILEABLE)
        return source.state == UNTILEABLE ? source : ranges;
    source = source.state == CUT ? of_reduce(node, source) : varying(node, ~0U);
    bool is_placed =
        ranges.state == CUT || (source.state == CUT && ranges.varies & axis_bit(source.axis));
    return is_placed ? untileable(node) : source;
}

static struct tiling of_pattern(const struct walk *walk, const struct node *node)
{
    const struct node *operand = &walk->graph->nodes[node->operands[0]];
    struct tiling source = joined(walk, node, node->operands, COUNT_OF(node->operands));
    bool is_elementwise =
        node->kind == NODE_MAP || node->kind == NODE_CONVERT || node->kind == NODE_WRAP;
    /* A coordinate's low bits find no edge: they depend on where the tile starts. */
    if (node->kind == NODE_MAP && node->primitive == PRIMITIVE_bit_and && node->type != SCALAR_u8)
        source.is_edge_test = false;
    if (is_elementwise || source.state == UNTILEABLE)
        return source;
    if (node->kind == NODE_INDEX)
        return of_index(walk, node, operand, source);
    if (source.state == UNCUT)
        return varying(node, ~0U);
    switch (node->kind) {
    case NODE_WINDOW:
        return of_window(walk, node, source);
    case NODE_SWEEP:
        return node->axis == source.axis ? of_sweep(walk, node, operand, source) : source;
    case NODE_REDUCE:
        return of_reduce(node, source);
    case NODE_SCAN:
        return node->axes & axis_bit(source.axis) ? untileable(node) : source;
    default:
        return untileable(node);
    }
}

static struct tiling tiling_of(struct walk *walk, const struct node *node)
{
    switch (node->kind) {
    case NODE_INPUT:
        return of_input(walk, node);
    case NODE_TABLE:
        return varying(node, ~0U);
    case NODE_LITERAL:
    case NODE_PARAMETER:
        return varying(node, 0);
    case NODE_POSITION:
        return of_position(walk, node);
    case NODE_STACK:
        return of_stack(walk, node);
    case NODE_HISTOGRAM:
        return of_histogram(walk, node);
    case NODE_GATHER:
        return of_gather(walk, node);
    default:
        return of_pattern(walk, node);
    }
}

static void widen(weft_pipeline *pipeline, const struct walk *walk, const struct value *value,
                  int64_t *halo)
{
    for (int i = 0; i < value->part_count; i++)
        widen(pipeline, walk, value->parts[i].value, halo);
    for (int i = 0; i < value->leaf_count; i++) {
        const struct tiling *tiling = &walk->tilings[value->leaves[i].node];
        const struct shape *shape = &node_at(pipeline, value->leaves[i].node)->shape;
        if (tiling->state == UNTILEABLE)
            pipeline_fail(
                pipeline, WEFT_INVALID,
                "halo: step %d (%s) cannot run on tiles: it depends on the whole %c axis, "
                "or on where a tile lies in it",
                tiling->step + 1, walk->graph->step_names[tiling->step], walk->role);
        else if (tiling->state == UNCUT || shape->roles[tiling->axis] != walk->role)
            pipeline_fail(pipeline, WEFT_INVALID,
                          "halo: the result has no %c axis that comes from an input's", walk->role);
        else if (shape->sizes[tiling->axis] != walk->length)
            pipeline_fail(pipeline, WEFT_INVALID,
                          "halo: expected a result as long as the input on the %c axis, %" PRId64
                          ", got %" PRId64,
                          walk->role, walk->length, shape->sizes[tiling->axis]);
        *halo = larger(*halo, larger(tiling->before, tiling->after));
    }
}

weft_status weft_halo(weft_value value, char role, int64_t *halo)
{
    weft_pipeline *pipeline = value.pipeline;
    if (value.kind != WEFT_STEP)
        return WEFT_INVALID;
    const struct value *found = pipeline_resolve(pipeline, value);
    if (!found || !halo || !role || !strchr("NHWC_", role))
        return pipeline_fail(
            pipeline, WEFT_INVALID,
            "halo: expected a role from N, H, W, C and _, and room for the answer");
    const struct graph *graph = &pipeline->graph;
    struct walk walk = {graph, calloc((size_t)graph->node_count, sizeof *walk.tilings), role, -1};
    if (!walk.tilings)
        return pipeline_fail(pipeline, WEFT_NO_MEMORY, "halo: out of host memory");
    for (node_id id = 0; id < graph->node_count; id++)
        walk.tilings[id] = tiling_of(&walk, &graph->nodes[id]);
    *halo = 0;
    widen(pipeline, &walk, found, halo);
    free(walk.tilings);
    return weft_pipeline_status(pipeline);
}
