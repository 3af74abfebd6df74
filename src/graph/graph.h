/* The graph: arrays of scalars, each defined by one pattern over earlier nodes.
 *
 * Nodes and details are plain bytes with zeroed padding, so they serve as a plan's cache key as
 * they stand. What may change without a new plan (pointers and parameters) is kept beside them. */
#ifndef WEFT_GRAPH_GRAPH_H
#define WEFT_GRAPH_GRAPH_H

#include "graph/scalar.h"
#include "math/coordinates.h"
#include "weft/view.h"

typedef int32_t node_id; /* an index into the nodes; operands always come earlier */
enum { NO_NODE = -1, NO_AXIS = -1, MAX_WINDOW_SIDE = 9, MAX_STACK = 16, MAX_BINS = 1 << 26 };

struct shape {
    int64_t rank;
    int64_t sizes[WEFT_MAX_RANK];
    char roles[WEFT_MAX_RANK]; /* 'N', 'H', 'W', 'C' or '_'; 0 beyond the rank */
};

enum node_kind {
    NODE_INPUT,     /* the scalar `offset` bytes into each element of input `index` */
    NODE_TABLE,     /* packed elements, in the details */
    NODE_LITERAL,   /* `literal` everywhere. It selects code, so it never holds a user's number */
    NODE_PARAMETER, /* parameter `index` everywhere: an argument of each run */
    NODE_POSITION,  /* the sum of coordinate times step; details: int64_t steps[rank]; i32 or i64 */
    NODE_MAP,       /* `primitive` of operands that have this node's sizes */
    NODE_CONVERT,   /* convert_FROM_TO */
    NODE_WRAP,      /* wrap_FROM_TO */
    NODE_GATHER,    /* see below */
    NODE_INDEX,     /* details: struct axis_index[the operand's rank] */
    NODE_STACK,     /* joins nodes that lack `axis` along it; details: node_id[sizes[axis]] */
    NODE_RESHAPE,   /* the same elements in row-major order */
    NODE_WINDOW,    /* details: struct window */
    NODE_SWEEP,     /* changes the length of `axis`; details: struct sweep_rule */
    NODE_REDUCE,    /* `combine` over the non-empty `axes`, which it drops: see below */
    NODE_SCAN,      /* inclusive `combine` in row-major order over `axes`; keeps the shape */
    NODE_HISTOGRAM, /* see below */
    NODE_SCATTER    /* see below */
};

/* NODE_GATHER has operands (indices, table) and the shape of its indices, which are u8, u16, i32 or
 * i64. It reads the table's last axis at each index, clamped into range. The table's other axes are
 * the node's `axes`, in order.
 *
 * NODE_REDUCE and NODE_SCAN with COMBINE_ADD accumulate in the node's type: f64 for f32 and f64
 * operands, else i64 or u64 (a scan may also keep its operand's integer type). Sums wrap. MIN and
 * MAX keep the operand's type, and so does MULTIPLY, whose operand is u64, i64 or f64. ARGMIN and
 * ARGMAX take i64 positions as a second operand, and give the smallest position among the extremes;
 * NaN is the most extreme.
 *
 * NODE_HISTOGRAM has operands (indices, weights) of one shape; the indices are u8, u16 or i32. Over
 * `axes`, which it drops, it joins each weight by `combine` into one of `index` counters that start
 * at 0, and leaves out other indices. ADD takes any integers, and wraps; MAX takes u32. The node is
 * i64, and its last axis has the counters. Or a third operand, of i32 and the node's shape with a
 * further axis of 2, gives each bin the sum of the counters from a first up to an end.
 *
 * NODE_SCATTER has rank 0 or 1, and operands (value, i64 position, u8 flag) of one shape. It holds
 * each flagged value at its position. Positions are distinct, those out of range are dropped, and
 * other elements are unspecified. */
struct node {
    enum node_kind kind;
    enum scalar_type type;
    node_id operands[3]; /* NO_NODE beyond the last */
    enum primitive primitive;
    enum combine combine;
    int32_t axis;
    uint32_t axes; /* a bit an axis of the operand */
    int32_t index;
    int64_t offset;
    union scalar literal;
    int64_t details; /* a byte offset into the graph's details, aligned to 8 */
    int32_t batch;   /* the input that gives a size for each item, or -1 when all are alike */
    int32_t step;    /* the user's step that made this node, from 0 */
    struct shape shape;
};

/* An operand's coordinate: border((c * scale + offset) >> shift), where c is the result's
 * coordinate on axis `from`, or 0 for NO_AXIS. No two operand axes come from the same axis; result
 * axes that none comes from are broadcast. */
struct axis_index {
    int64_t scale, offset;
    int32_t from, shift;
    enum border border;
    int32_t padding;
};

/* A small neighbourhood with odd sides, centred on each element. Elements are converted to the
 * node's type and joined in it; MIN and MAX keep the operand's type. Elements of weight 0 are left
 * out. A sum is multiply(first, weight), then multiply_add for each further element in row-major
 * order. A separable window does that along each row, then down the row results.
 * The weights select code. Other borders than these three are a pad before and a crop after. */
struct window {
    int32_t y_axis, x_axis;
    int32_t height, width;
    enum border border; /* REPLICATE, REFLECT or MIRROR */
    int32_t separable;
    /* Separable: `width` weights along a row, then `height` down. Else height x width. */
    double weights[MAX_WINDOW_SIDE * MAX_WINDOW_SIDE];
};

/* Each result joins a run of source elements along one axis, in rising order: resampling, and
 * windows of any length. Elements are converted to the node's type; weighted sums (f32 or f64) go
 * as a window's do. Without weights, a run of one element is a copy of any type. A sweep along the
 * height, then maps, then one along the width fuse; the other order does not. */
struct sweep_rule {
    /* Gives the length of result `at`'s run and its start, and its weights unless that is NULL.
     * Called while planning, never while recording. Starts and ends never fall as `at` rises. */
    int64_t (*run)(const struct sweep_rule *rule, int64_t source_length, int64_t result_length,
                   int64_t at, int64_t *start, double *weights);
    int32_t weighted;
    int32_t same_weights; /* every run has the weights of the first */
    double settings[4];
};

/* A sweep's weights lie between -256 and 256. Over these types, those below 2^-96 count as 0. */
static inline bool takes_coarse_weights(enum scalar_type source)
{
    return source == SCALAR_u8 || source == SCALAR_u16;
}

struct graph {
    struct node *nodes;
    char *details;
    union scalar *parameters;
    weft_view *inputs;       /* checked, with `axes` spelled out */
    const char **step_names; /* the operation of each step, in static storage */
    int64_t details_size;
    int32_t node_count, parameter_count, input_count, step_count;
};

/* A batch of mixed sizes is an NHW or NHWC input whose data is its items on the device. Only maps,
 * stacks, index changes on the channel axis and sweeps take its nodes: the sweep along the height
 * keeps `batch`, and the one along the width, which must follow it, ends it. */
struct weft_batch {
    int64_t count;
    const struct batch_item *items; /* the host's copy */
    weft_view view;
    struct weft_array *table; /* the device's copy */
};

static inline const void *node_details(const struct graph *graph, const struct node *node)
{
    return graph->details + node->details;
}

static inline int64_t shape_length(const struct shape *shape)
{
    int64_t length = 1;
    for (int axis = 0; axis < shape->rank; axis++)
        length *= shape->sizes[axis];
    return length;
}

/* The axis with that role, or NO_AXIS. */
static inline int shape_axis(const struct shape *shape, char role)
{
    for (int axis = 0; axis < shape->rank; axis++)
        if (shape->roles[axis] == role)
            return axis;
    return NO_AXIS;
}

#endif
