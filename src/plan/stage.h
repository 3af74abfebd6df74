/* A stage: one pass over memory, and all that a back end needs to know to run it.
 *
 * A stage visits every point of its domain, whose last two axes are y and x. Channels and fields
 * are not axes: each is a value of its own. The work at a point is a layer: a straight list of
 * instructions. Windows and sweeps read other layers, which never reach memory. */
#ifndef WEFT_PLAN_STAGE_H
#define WEFT_PLAN_STAGE_H

#include "graph/graph.h"

enum {
    STAGE_RANK = WEFT_MAX_RANK + 2,
    MAX_LAYERS = 12,
    MAX_INSTRUCTIONS = 640, /* in all layers together */
    MAX_CHAIN = 3,
    MAX_FIELDS = 32,
    MAX_HALO = 8,
    INTERLEAVED_SPANS = 32,
    LONGEST_INTERLEAVED = 64,
    ORDERED_SPAN = 256
};

/* One change of a coordinate: c becomes border((c * scale + offset) >> shift, length). */
struct link {
    int64_t scale, offset, length;
    int32_t shift;
    enum border border;
};

struct chain {
    int64_t count;
    struct link links[MAX_CHAIN];
};

/* Sets `*unused` if the point lies beyond a BORDER_UNUSED; the result is in range even then. */
static inline int64_t chain_follow(const struct chain *chain, int64_t at, bool *unused)
{
    for (int i = 0; i < chain->count; i++) {
        const struct link *link = &chain->links[i];
        int64_t raw = (at * link->scale + link->offset) >> link->shift;
        at = border_index(raw, link->length, link->border);
        *unused |= link->border == BORDER_UNUSED && at != raw;
    }
    return at;
}

/* In a batch of mixed sizes, a point's item is `chain` of its coordinate on `axis` (of 0, for
 * NO_AXIS). The axis is never y or x. */
struct item_choice {
    int32_t mixed; /* 0: there are no items */
    int32_t axis;
    struct chain chain;
};

struct term {
    int64_t stride; /* in bytes; 0 where the axis does not matter */
    struct chain chain;
};

struct field {
    enum scalar_type type;
    int32_t offset; /* bytes into the pixel */
    int32_t column; /* of a cluster */
};

/* Where a point's pixel lies: buffer + offset + the sum over axes of chain(coordinate) * stride.
 * With items, the buffer holds struct batch_item: the item's data takes the buffer's place, its
 * row_stride is y's stride, and its width ends the run. */
struct access {
    int32_t buffer; /* -1 for a position */
    int32_t field_count;
    int64_t offset;
    struct term terms[STAGE_RANK];
    struct item_choice item;
    /* For x in [begin, end), x's chain is just (x + offset) >> shift. Within the layer's bounds. */
    struct {
        int64_t begin, end, offset, shift;
    } run;
    /* All these bytes of a pixel may be read, or written (those of no field as zero). If 0, only
     * the fields may be touched. */
    int32_t pixel_size;
    bool dense; /* that size is x's stride, so the run's pixels are one stretch of memory */
    bool is_store;
    /* Unless 0, this is a dense load of a cluster of `columns` pixels a point: for each field,
     * x * step + column stands for x in the chain and the run. Only in the body of a map. */
    int32_t step, columns;
    /* A table has a length, one field at offset 0 and no terms. Only gathers read it. */
    struct {
        int64_t stride, length;
    } table;
    struct field fields[MAX_FIELDS];
};

/* Whether no index of that type needs clamping. */
static inline bool table_holds_all(const struct access *access, enum scalar_type index)
{
    return !scalar_is_signed(index) && access->table.length >> 8 * scalar_size(index) > 0;
}

enum instruction_kind {
    DO_LITERAL,    /* `literal` */
    DO_PARAMETER,  /* parameter `source` */
    DO_POSITION,   /* access `source`, as a number and not an address */
    DO_LOAD,       /* field `part` of access `source` */
    DO_PRIMITIVE,  /* `primitive` of the operands; its type is that of the last operand */
    DO_CONVERT,    /* convert_FROM_TO */
    DO_WRAP,       /* wrap_FROM_TO */
    DO_GATHER,     /* the element of table `source` at operand 0, clamped. Operand 1, if there is
                      one, is a position: the bytes to the point's own table, as an i64 */
    DO_WINDOW,     /* `window`, joined by `combine`, over result `part` of layer `source` */
    DO_SWEEP,      /* sweep `source` over result `part` of that sweep's layer */
    DO_TOTAL,      /* accumulator `source`: the group's total, or the scan up to this point */
    DO_ACCUMULATE, /* gives accumulator `source` its operands */
    DO_STORE,      /* operand 0 to field `part` of access `source` */
    DO_SCATTER     /* the same where operand 2 is not 0, at operand 1 times `stride` bytes further,
                      if operand 1 is in [0, limit). The access has no terms */
};

enum varies { VARIES_NEVER, VARIES_BY_ROW, VARIES_BY_POINT };

/* Its value is named by its index in the layer. No two are alike and none is dead. Those with
 * effects (accumulate, store, scatter) come after all others. */
struct instruction {
    enum instruction_kind kind;
    enum scalar_type type;
    enum varies varies;
    enum primitive primitive;
    enum combine combine;
    int32_t operands[3]; /* -1 beyond the last */
    int32_t source, part;
    union scalar literal;
    int64_t stride, limit;
    const struct window *window;
};

/* For each point, joins its layer's results over a span of coordinates along x or y; the other
 * coordinates stay. The span is spans[item * length + chain(coordinate)]. */
struct sweep {
    bool along_x;
    bool weighted;
    enum combine combine;
    enum scalar_type type; /* of the results and the weights */
    int32_t layer;
    int32_t spans, weights; /* buffers */
    /* From one weight of a span to the next. Neighbouring spans of up to LONGEST_INTERLEAVED may
     * interleave theirs, so that a warp reads a tap of all its points together; else it is 1. */
    int32_t weight_step;
    int32_t longest; /* the largest count of any span */
    int64_t length, source_length;
    struct chain chain;
    struct chain
        rows; /* along x: where y lies beyond a BORDER_UNUSED of this, any result will do */
    struct item_choice item;
};

enum layer_kind {
    /* Read by windows, at the stage's coordinates. Computed inside its bounds; a point outside
     * takes the results of the point that `border` names. May hold windows and sweeps. */
    LAYER_WINDOWED,
    /* Read by one sweep. Holds no window; holds a sweep only along y, and only under one along x.
     */
    LAYER_SWEPT,
    LAYER_BODY,
    /* After a reduction, runs once a group, with its other coordinates 0. After a scan, runs at
     * every point; after a histogram, with x at each bin of each group. Holds no window or sweep.
     */
    LAYER_FINISH
};

struct range {
    int64_t begin, end;
};

struct layer {
    enum layer_kind kind;
    /* Accesses and sweeps are valid only at points within these bounds. A window may be asked for
     * at points beyond its source's bounds, where any value will do. */
    struct range y, x;
    enum border border;
    int32_t halo_y, halo_x; /* how far beyond the body's points it is read; at most MAX_HALO */
    int32_t instruction_count, access_count, sweep_count, result_count;
    struct instruction *instructions;
    struct access *accesses;
    struct sweep *sweeps;
    int32_t *results; /* instructions */
};

struct accumulator {
    enum combine combine;
    enum scalar_type operand_type;
    enum scalar_type type; /* as NODE_REDUCE and NODE_SCAN define it */
};

enum stage_kind {
    STAGE_MAP,
    STAGE_REDUCE, /* the body may store too, and may feed one accumulator several times */
    STAGE_SCAN, /* in row-major order; only a body that feeds each accumulator once, and a finish */
    /* Only a body, which stores nothing, and a finish. An accumulator is a row of counters: it
     * takes an index and perhaps a weight. A total is the counter at x or, with two operands, the
     * sum of the counters in that range. */
    STAGE_HISTOGRAM
};

struct stage {
    enum stage_kind kind;
    int32_t rank;              /* at least 2 */
    int32_t group_rank;        /* this many leading axes, never y or x, have totals of their own */
    int64_t sizes[STAGE_RANK]; /* none is 0 */
    int64_t counters, bins;    /* of a histogram: in each accumulator, and the finish's width */
    int32_t layer_count, accumulator_count;
    int32_t body, finish; /* layers; no finish is -1 */
    struct layer *layers; /* each after those that it reads */
    struct accumulator *accumulators;
    /* The stage stores where it loads: a point's loads must all come before its stores. */
    bool in_place;
    /* Only in place, in a map of one layer and one row: that must hold for each aligned
     * ORDERED_SPAN points together. What it loads from another span is discarded. */
    bool ordered;
};

#endif
