#include "ops/lookup/entries.h"

#include "ops/number.h"
#include "ops/operand.h"
#include "ops/reindex.h"

struct looked_up call_looked_up(struct weft_call *call, int alpha_argument, unsigned accepts)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *whole = call_array(call, 0, accepts);
    node_id x = whole->leaves[0].node;
    struct operand operand = call_operand(call, 0, accepts);
    if (!frame_around(call, &operand, 1, alpha_argument).keep_alpha)
        return (struct looked_up){whole, x, NO_NODE};
    int64_t colors = channel_count(&operand.shape) - 1;
    return (struct looked_up){whole, node_first_channels(pipeline, x, colors),
                              node_channel(pipeline, x, colors)};
}

weft_value lookup_result(struct weft_call *call, const struct looked_up *source,
                         struct value *result)
{
    weft_pipeline *pipeline = call->pipeline;
    if (!result)
        return call_result(call, nullptr);
    result->count = source->whole->count;
    if (source->alpha == NO_NODE)
        return call_result(call, result);
    if (result->leaf_count > 1 || result->record)
        return call_refuse(call, 1, "expected real numbers beside a kept alpha, got %s",
                           weft_type_name(result->type));
    result->leaves[0].node = node_channel_appended(
        pipeline, result->leaves[0].node, number_as(pipeline, source->alpha, result->type));
    return call_result(call, result);
}

/* Converted here, since a conversion in the graph would cost a stage. */
static const struct value *listed_entries(weft_pipeline *pipeline, weft_value list, weft_type type)
{
    enum scalar_type scalar = type_scalar(type);
    union scalar *entries = pipeline_allocate(pipeline, (size_t)list.index, sizeof *entries);
    if (!entries)
        return nullptr;
    for (int i = 0; i < list.index; i++) {
        double number = type == WEFT_BOOL ? list.as.list[i] != 0 : list.as.list[i];
        entries[i] = scalar_convert((union scalar){.as_f64 = number}, SCALAR_f64, scalar);
    }
    struct shape shape = signal_shape(list.index);
    return value_of_node(pipeline, type_real(type),
                         node_table(pipeline, scalar, &shape, entries, sizeof *entries), NO_NODE);
}

node_id entries_of_columns(weft_pipeline *pipeline, node_id table)
{
    struct shape shape = node_shape(pipeline, table);
    struct reindex reindex = {.shape = {2, {shape.sizes[1], shape.sizes[0]}, "C_"},
                              .indices = {index_from(1), index_from(0)}};
    return node_reindexed(pipeline, table, reindex);
}

static const struct value *transposed(weft_pipeline *pipeline, const struct value *table)
{
    struct value *rows = value_like(pipeline, table);
    for (int i = 0; rows && i < rows->leaf_count; i++)
        rows->leaves[i].node = entries_of_columns(pipeline, table->leaves[i].node);
    return rows;
}

const struct value *call_entries(struct weft_call *call, int argument, weft_type list_type,
                                 unsigned accepts)
{
    struct operand table = call_operand(call, argument, accepts);
    const struct value *entries = table.array;
    if (table.shape.rank < 1 || table.shape.rank > 2 || shape_length(&table.shape) == 0)
        call_refuse(call, argument,
                    "expected a list or an array of entries, with or without columns, got shape %s",
                    shape_text(&table.shape).text);
    else if (!table.array)
        entries = listed_entries(call->pipeline, table.numbers, list_type);
    else if (table.shape.rank == 2)
        entries = transposed(call->pipeline, table.array);
    return entries && pipeline_ok(call->pipeline) ? entries : call_array(call, argument, accepts);
}

node_id entries_for(struct weft_call *call, int argument, node_id entries,
                    const struct looked_up *source)
{
    weft_pipeline *pipeline = call->pipeline;
    struct shape shape = node_shape(pipeline, entries);
    int64_t channels = channel_count(&node_at(pipeline, source->x)->shape);
    if (shape.rank < 2)
        return entries;
    if (shape.sizes[0] == 1)
        return node_channel(pipeline, entries, 0);
    if (shape.sizes[0] != channels && (source->alpha == NO_NODE || shape.sizes[0] != channels + 1))
        call_refuse(call, argument,
                    "expected one column, or one for each channel (%" PRId64 "), got %" PRId64,
                    channels, shape.sizes[0]);
    return node_first_channels(pipeline, entries, channels);
}

node_id entries_at(weft_pipeline *pipeline, node_id entries, node_id indices)
{
    bool has_rows = node_at(pipeline, entries)->shape.rank == 2;
    uint32_t axes = has_rows ? axis_bit(channel_axis(&node_at(pipeline, indices)->shape)) : 0;
    return node_gather_along(pipeline, entries, indices, axes);
}

struct interpolation call_interpolation(struct weft_call *call, int type_argument,
                                        int like_argument)
{
    bool is_named = call_has(call, type_argument);
    weft_type type = is_named ? (weft_type)call_integer(call, type_argument)
                              : call_array(call, like_argument, ACCEPTS_ANY_EXTENT)->type;
    if (type == WEFT_BOOL || type_is_complex(type))
        call_refuse(call, is_named ? type_argument : like_argument, "expected real numbers, got %s",
                    weft_type_name(type));
    enum scalar_type source = type_scalar(call_array(call, 0, ACCEPTS_ANY_EXTENT)->type);
    return (struct interpolation){type, common_float(type_scalar(type), source)};
}
