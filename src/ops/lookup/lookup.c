#include "weft/lookup.h"

#include "ops/lookup/entries.h"
#include "ops/number.h"

enum { X, TABLE, TYPE, KEEP_ALPHA };

/* An index of one channel, repeated for each column of a palette. */
static node_id palette_indices(struct weft_call *call, const struct looked_up *source,
                               int64_t columns)
{
    weft_pipeline *pipeline = call->pipeline;
    if (source->whole->count != NO_NODE)
        call_refuse(call, X, "a selection, whose count is on the device, cannot gain channels");
    struct shape shape =
        shape_with_channels(pipeline, &node_at(pipeline, source->x)->shape, columns);
    return node_over_channels(pipeline, node_channel(pipeline, source->x, 0), &shape);
}

static weft_value lower_lookup(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct looked_up source = call_looked_up(call, KEEP_ALPHA, ACCEPTS_ANY_EXTENT);
    if (type_is_float(source.whole->type))
        return call_refuse(call, X, "expected integers, got %s: cast it, or use interp",
                           weft_type_name(source.whole->type));
    weft_type type = (weft_type)call_integer(call, TYPE);
    if (type_is_complex(type))
        return call_refuse(call, TYPE, "expected a real type, got %s", weft_type_name(type));
    const struct value *table = call_entries(call, TABLE, type ? type : source.whole->type,
                                             type ? ACCEPTS_REAL : ACCEPTS_ANY_TYPE);
    struct shape shape = value_shape(pipeline, table);
    bool has_alpha_column = source.alpha != NO_NODE && shape.sizes[0] == 2;
    if (shape.rank == 2 && !has_alpha_column &&
        channel_count(&node_at(pipeline, source.x)->shape) == 1)
        source.x = palette_indices(call, &source, shape.sizes[0]);
    struct value *result =
        type ? value_create(pipeline, type, nullptr) : value_like(pipeline, table);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id entries = entries_for(call, TABLE, table->leaves[i].node, &source);
        node_id found = entries_at(pipeline, entries, source.x);
        result->leaves[i].node = type ? number_as(pipeline, found, type) : found;
    }
    return lookup_result(call, &source, result);
}

static const weft_operation lookup_operation = {
    "lookup",
    "lookup",
    "The table's entry at each integer, clamped. Columns serve channels, or make a palette.",
    {{"x", WEFT_TAKES_VALUE},
     {"table", WEFT_TAKES_VALUE},
     {"type", WEFT_TAKES_TYPE, "the table's, or x's for a list"},
     {"keep_alpha", WEFT_TAKES_FLAG, "false"}},
    lower_lookup};

const weft_operation *const lookup_family[] = {&lookup_operation, &interp_operation,
                                               &lookup3d_operation, nullptr};

static weft_value apply_lookup(const weft_operation *operation, weft_value x, weft_value table,
                               const weft_lookup_options *options)
{
    weft_lookup_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_value(table), pass_option(chosen.type),
                                 pass_option(chosen.keep_alpha)};
    return apply_operation(operation, arguments);
}

weft_value weft_lookup(weft_value x, weft_value table, const weft_lookup_options *options)
{
    return apply_lookup(&lookup_operation, x, table, options);
}

weft_value weft_lookup3d(weft_value image, weft_value cube, const weft_lookup_options *options)
{
    return apply_lookup(&lookup3d_operation, image, cube, options);
}
