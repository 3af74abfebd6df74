/* Joins and reorders channels. */
#include "ops/channel_axis.h"
#include "ops/layout/operations.h"
#include "ops/operand.h"
#include "ops/reindex.h"
#include "weft/layout.h"

static bool same_sizes(const struct shape *a, const struct shape *b)
{
    return a->rank == b->rank &&
           memcmp(a->sizes, b->sizes, (size_t)a->rank * sizeof *a->sizes) == 0;
}

/* The first of the arrays with the most axes. It gives the result its type and its axes. */
static const struct operand *lead_part(const struct operand *parts, int count)
{
    const struct operand *lead = nullptr;
    for (const struct operand *part = parts; part < parts + count; part++)
        if (part->array && (!lead || part->shape.rank > lead->shape.rank))
            lead = part;
    return lead;
}

static struct value *constant_channels(struct weft_call *call, struct operand *part,
                                       const struct operand *lead)
{
    struct shape shape =
        shape_with_channels(call->pipeline, &lead->shape, shape_length(&part->shape));
    struct frame frame = frame_fitting(call, &shape, NO_NODE, part);
    return frame_cast(&frame, part, lead->array->type, lead->array->record);
}

/* The part with the lead's axes and its own count of channels. A stack of planes has the default
 * roles of an image, so sizes decide what is a plane. */
static struct value *part_channels(struct weft_call *call, struct operand *part,
                                   const struct operand *lead)
{
    weft_pipeline *pipeline = call->pipeline;
    struct shape pixels = pixel_shape(&lead->shape);
    bool is_plane = part->array && same_sizes(&part->shape, &pixels);
    if (!part->array || (!is_plane && part->shape.rank < smaller(pixels.rank, 2)))
        return constant_channels(call, part, lead);
    int own = is_plane ? NO_AXIS : channel_axis(&part->shape);
    struct shape given = shape_without(&part->shape, axis_bit(own));
    if (!same_sizes(&given, &pixels))
        call_refuse(call, part->argument, "expected %s, with or without channels, got %s",
                    shape_text(&pixels).text, shape_text(&part->shape).text);
    if (part->array->type != lead->array->type || part->array->record != lead->array->record)
        call_refuse(call, part->argument, "expected one type, got %s beside %s: cast it",
                    weft_type_name(part->array->type), weft_type_name(lead->array->type));
    if (value_has_mixed_sizes(pipeline, part->array) !=
        value_has_mixed_sizes(pipeline, lead->array))
        call_refuse(call, part->argument,
                    "a batch of mixed sizes merges only with itself and with constants");
    struct reindex reindex = {
        .shape = shape_with_channels(call->pipeline, &lead->shape, axis_size(&part->shape, own))};
    int axis = channel_axis(&reindex.shape);
    for (int at = 0, next = 0; at < part->shape.rank; at++) {
        next += at != own && next == axis;
        reindex.indices[at] = index_from(at == own ? axis : next++);
    }
    return value_reindexed(pipeline, part->array, reindex);
}

static weft_value lower_merge(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    struct operand operands[MOST_JOINED];
    int count = 0;
    for (int argument = 0; argument < MOST_JOINED; argument++)
        if (call_has(call, argument))
            operands[count++] =
                call_operand(call, argument, ACCEPTS_ANY_TYPE | ACCEPTS_MIXED_SIZES);
    const struct operand *lead = lead_part(operands, count);
    if (!lead)
        return call_refuse(call, 0, "expected an array among the parts, got only constants");
    const struct value *parts[MOST_JOINED];
    for (int i = 0; i < count; i++)
        parts[i] = part_channels(call, &operands[i], lead);
    struct value *result = value_like(pipeline, lead->array);
    for (int leaf = 0; result && leaf < result->leaf_count; leaf++) {
        node_id nodes[MOST_JOINED];
        for (int i = 0; i < count; i++)
            nodes[i] = parts[i]->leaves[leaf].node;
        result->leaves[leaf].node = node_channels_joined(pipeline, nodes, count);
    }
    return call_result(call, result);
}

static weft_value lower_channels(struct weft_call *call)
{
    enum { IMAGE, ORDER, VALUE };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_ANY_TYPE | ACCEPTS_MIXED_SIZES);
    const weft_argument *order = &call->arguments[ORDER];
    struct shape source = value_shape(pipeline, image);
    if (order->count == 0)
        return call_refuse(call, ORDER, "expected at least one channel, got none");
    for (int i = 0; i < order->count; i++)
        if (order->integers[i] < WEFT_NEW_CHANNEL || order->integers[i] >= channel_count(&source))
            return call_refuse(call, ORDER,
                               "expected channels below %" PRId64
                               ", or -1 for a new one, got %" PRId64,
                               channel_count(&source), order->integers[i]);
    struct shape shape = shape_with_channels(call->pipeline, &source, order->count);
    int axis = channel_axis(&shape);
    struct operand value = operand_of(
        call, VALUE, call_has(call, VALUE) ? call->arguments[VALUE].value : weft_integer(0),
        ACCEPTS_ANY_TYPE);
    if (value.shape.rank > 1)
        return call_refuse(call, VALUE, "expected a constant, got shape %s: use merge",
                           shape_text(&value.shape).text);
    struct frame frame = frame_fitting(call, &shape, NO_NODE, &value);
    const struct value *fill = frame_cast(&frame, &value, image->type, image->record);
    struct value *result = value_like(pipeline, image);
    for (int leaf = 0; result && leaf < result->leaf_count; leaf++) {
        node_id x = image->leaves[leaf].node;
        node_id planes[WEFT_MAX_RANK];
        for (int i = 0; i < order->count; i++) {
            if (order->integers[i] == WEFT_NEW_CHANNEL)
                planes[i] = node_taken(pipeline, fill->leaves[leaf].node, axis, i);
            else
                planes[i] = node_channel(pipeline, x, order->integers[i]);
        }
        result->leaves[leaf].node = node_stack(pipeline, planes, order->count, axis, 'C');
    }
    return call_result(call, result);
}

const weft_operation merge_operation = {
    "merge",
    "layout",
    "Joins channels. A plane or a number counts as one, and a list as several.",
    {{"a", WEFT_TAKES_VALUE},
     {"b", WEFT_TAKES_VALUE},
     {"c", WEFT_TAKES_VALUE, "none"},
     {"d", WEFT_TAKES_VALUE, "none"}},
    lower_merge};
const weft_operation channels_operation = {
    "channels",
    "layout",
    "Takes, swaps and repeats channels. -1 in the order is a new channel that holds the value.",
    {{"image", WEFT_TAKES_VALUE}, {"order", WEFT_TAKES_INTEGERS}, {"value", WEFT_TAKES_VALUE, "0"}},
    lower_channels};

weft_value weft_merge(weft_value a, weft_value b, weft_value c, weft_value d)
{
    weft_argument arguments[] = {pass_value(a), pass_value(b), pass_value(c), pass_value(d)};
    return apply_operation(&merge_operation, arguments);
}

weft_value weft_channels(weft_value image, int count, const int64_t *order,
                         const weft_channels_options *options)
{
    weft_argument arguments[] = {pass_value(image), pass_integers(count, order),
                                 pass_value(OPTIONS_OR_DEFAULTS(options).value)};
    return apply_operation(&channels_operation, arguments);
}
