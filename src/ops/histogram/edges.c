/* Bins between given edges. */
#include <math.h>

#include "ops/histogram/binning.h"
#include "ops/number.h"
#include "ops/operand.h"
#include "ops/reindex.h"
#include "ops/search.h"

/* For each edge, the first level of x's type that is not below it. */
static node_id levels_from(weft_pipeline *pipeline, node_id edges, enum scalar_type type)
{
    if (scalar_is_float(node_type(pipeline, edges)))
        edges = node_unary(pipeline, PRIMITIVE_round_up, node_computable(pipeline, edges));
    edges = node_convert(pipeline, edges, SCALAR_i32);
    return type == SCALAR_i8 ? node_with_literal(pipeline, PRIMITIVE_add_saturate, edges, -INT8_MIN)
                             : edges;
}

static node_id edges_of_bins(const struct binning *binning, node_id x, node_id edges, int64_t first)
{
    struct shape shape = binned_shape(binning, x, binning->bins);
    int last = (int)node_at(binning->pipeline, edges)->shape.rank - 1;
    struct reindex reindex = reindex_identity(&shape);
    reindex.indices[last] = index_from((int)shape.rank - 1);
    reindex.indices[last].offset = first;
    return node_reindexed(binning->pipeline, edges, reindex);
}

void bin_by_edges(struct binning *binning, node_id x, node_id edges)
{
    weft_pipeline *pipeline = binning->pipeline;
    if (!pipeline_ok(pipeline))
        return;
    if (!binning->folds) {
        enum scalar_type type = node_type(pipeline, edges);
        struct sorted_table table = {edges, axes_of_table(binning, edges, x),
                                     scalar_is_float(type) ? working_float(type) : type, -1,
                                     binning->bins};
        binning->indices = node_search(pipeline, table, x);
        return;
    }
    node_id levels = levels_from(pipeline, edges, node_type(pipeline, x));
    binning->indices = counter_of(pipeline, x);
    if (!pipeline_ok(pipeline))
        return;
    binning->firsts = edges_of_bins(binning, x, levels, 0);
    binning->ends = edges_of_bins(binning, x, levels, 1);
}

/* In the cheapest type that sorts x as the numbers themselves do. Beside f32 they are rounded, as
 * other constants are. */
static node_id listed_edges(struct weft_call *call, const struct operand *list,
                            enum scalar_type of_x)
{
    int size = scalar_size(of_x);
    bool rounds_up = !scalar_is_float(of_x) && size < 8;
    enum scalar_type type = rounds_up   ? (size < 4 ? SCALAR_i32 : SCALAR_i64)
                            : size == 8 ? SCALAR_f64
                                        : SCALAR_f32;
    const double *numbers = list->numbers.as.list;
    union scalar *edges = pipeline_allocate(call->pipeline, list->numbers.index, sizeof *edges);
    for (int i = 0; edges && i < list->numbers.index; i++) {
        if (i > 0 && !(numbers[i - 1] <= numbers[i]))
            call_refuse(call, list->argument, "expected edges that never fall, got %g after %g",
                        numbers[i], numbers[i - 1]);
        union scalar edge = {.as_f64 = rounds_up ? ceil(numbers[i]) : numbers[i]};
        edges[i] = scalar_convert(edge, SCALAR_f64, type);
    }
    return node_table(call->pipeline, type, &list->shape, edges, sizeof *edges);
}

node_id call_edges(struct weft_call *call, int argument, struct binning *binning, node_id x)
{
    struct operand edges = call_operand(call, argument, ACCEPTS_REAL);
    int64_t count = edges.shape.rank ? edges.shape.sizes[edges.shape.rank - 1] : 1;
    struct shape each = binned_shape(binning, x, count);
    if (count < 2 || count > MAX_BINS + 1)
        call_refuse(call, argument, "expected 2 to %d edges, got %" PRId64, MAX_BINS + 1, count);
    if (edges.shape.rank > 1 && (edges.shape.rank != each.rank ||
                                 memcmp(edges.shape.sizes, each.sizes, sizeof each.sizes) != 0))
        call_refuse(call, argument, "expected one row of edges, or shape %s, got %s",
                    shape_text(&each).text, shape_text(&edges.shape).text);
    if (!pipeline_ok(call->pipeline))
        return NO_NODE;
    binning->bins = count - 1;
    return edges.array ? edges.array->leaves[0].node
                       : listed_edges(call, &edges, node_type(call->pipeline, x));
}
