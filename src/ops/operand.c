/* Operands, and the nodes that stand for them in a frame. */
#include "ops/operand.h"

#include "ops/number.h"
#include "ops/reindex.h"

struct operand operand_of(struct weft_call *call, int argument, weft_value handle, unsigned accepts)
{
    struct operand operand = {.argument = argument, .numbers = handle};
    if (handle.kind == WEFT_LIST && (handle.index < 1 || !handle.as.list))
        call_refuse(call, argument, "expected a list of at least one number, got an empty one");
    else if (handle.kind == WEFT_LIST)
        operand.shape = signal_shape(handle.index);
    if (handle.kind < WEFT_NUMBER || handle.kind > WEFT_LIST || !pipeline_ok(call->pipeline)) {
        operand.array = call_resolve(call, argument, handle, accepts);
        operand.shape = value_shape(call->pipeline, operand.array);
    }
    return operand;
}

struct operand call_operand(struct weft_call *call, int argument, unsigned accepts)
{
    return operand_of(call, argument, call->arguments[argument].value, accepts);
}

struct operand call_operand_or(struct weft_call *call, int argument, weft_value fallback,
                               unsigned accepts)
{
    return operand_of(call, argument,
                      call_has(call, argument) ? call->arguments[argument].value : fallback,
                      accepts);
}

struct operand call_mask(struct weft_call *call, int argument, unsigned accepts)
{
    struct operand mask = {
        .argument = argument, .array = call_array(call, argument, accepts), .is_mask = true};
    mask.shape = value_shape(call->pipeline, mask.array);
    if (type_is_float(mask.array->type))
        call_refuse(call, argument, "expected bool or integers, got %s: compare it or cast it",
                    weft_type_name(mask.array->type));
    return mask;
}

long double host_number(weft_value numbers, int64_t at)
{
    switch (numbers.kind) {
    case WEFT_INTEGER:
        return numbers.as.integer;
    case WEFT_UNSIGNED:
        return numbers.as.natural;
    case WEFT_LIST:
        return numbers.as.list[smaller(at, numbers.index - 1)];
    default:
        return numbers.as.number;
    }
}

union scalar host_scalar(weft_value numbers, int64_t at, enum scalar_type type)
{
    if (numbers.kind == WEFT_INTEGER || numbers.kind == WEFT_UNSIGNED)
        return scalar_convert((union scalar){numbers.as.natural},
                              numbers.kind == WEFT_INTEGER ? SCALAR_i64 : SCALAR_u64, type);
    return scalar_convert((union scalar){.as_f64 = (double)host_number(numbers, at)}, SCALAR_f64,
                          type);
}

enum scalar_type operand_type(const struct operand *operand, enum scalar_type preferred)
{
    if (operand->array)
        return type_scalar(operand->array->type);
    struct interval span = {0, 0};
    for (int64_t i = 0; i < shape_length(&operand->shape); i++) {
        long double number = host_number(operand->numbers, i);
        if (number != rintl(number))
            return SCALAR_f64;
        span.low = number < span.low ? number : span.low;
        span.high = number > span.high ? number : span.high;
    }
    const enum scalar_type classes[] = {preferred, SCALAR_i16, SCALAR_i32, SCALAR_i64, SCALAR_u64};
    for (int i = scalar_is_float(preferred); i < COUNT_OF(classes); i++)
        if (type_holds(classes[i], span))
            return classes[i];
    return SCALAR_f64;
}

enum scalar_type frame_own_type(const struct frame *frame, const struct operand *operand)
{
    enum scalar_type lead = type_scalar(frame->lead->array->type);
    return operand->is_constant && scalar_is_float(lead) ? working_float(lead)
                                                         : operand_type(operand, lead);
}

static node_id broadcast(const struct frame *frame, const struct operand *operand, node_id x)
{
    if (shapes_equal(&operand->shape, &frame->shape))
        return x;
    struct reindex reindex = {.shape = frame->shape};
    for (int own = 0; own < operand->shape.rank; own++) {
        int64_t size = operand->shape.sizes[own];
        int64_t target = frame->shape.sizes[operand->from[own]];
        reindex.indices[own] = index_from(size == 1 && target != 1 ? NO_AXIS : operand->from[own]);
        if (size != 1 && size != target)
            reindex.indices[own].border = BORDER_REPLICATE; /* a list that skips alpha */
    }
    return node_reindexed(frame->call->pipeline, x, reindex);
}

static node_id long_list_node(const struct frame *frame, const struct operand *list,
                              enum scalar_type type)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    node_id table =
        node_table(pipeline, SCALAR_f64, &list->shape, list->numbers.as.list, sizeof(double));
    return broadcast(frame, list, node_convert(pipeline, table, type));
}

static node_id host_node(const struct frame *frame, const struct operand *operand,
                         enum scalar_type type)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    if (shape_length(&operand->shape) == 1)
        return node_parameter(pipeline, type, &frame->shape,
                              host_scalar(operand->numbers, 0, type));
    int axis = operand->from[0];
    int count = (int)frame->shape.sizes[axis];
    if (count > MAX_STACK)
        return long_list_node(frame, operand, type);
    struct shape each = shape_without(&frame->shape, axis_bit(axis));
    node_id parts[MAX_STACK] = {NO_NODE};
    for (int i = 0; i < count; i++)
        parts[i] = node_parameter(pipeline, type, &each, host_scalar(operand->numbers, i, type));
    return node_stack(pipeline, parts, count, axis, frame->shape.roles[axis]);
}

node_id frame_node(const struct frame *frame, const struct operand *operand, int leaf,
                   enum scalar_type type)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    if (leaf >= (operand->array ? operand->array->leaf_count : 1))
        return node_literal(pipeline, type, &frame->shape, (union scalar){});
    if (!operand->array)
        return host_node(frame, operand, type);
    return broadcast(frame, operand,
                     node_convert(pipeline, operand->array->leaves[leaf].node, type));
}

node_id frame_mask(const struct frame *frame, const struct operand *mask)
{
    enum scalar_type type = type_scalar(mask->array->type);
    node_id node = frame_node(frame, mask, 0, type);
    return type == SCALAR_u8 ? node : node_nonzero(frame->call->pipeline, node);
}

node_id frame_selection(const struct frame *frame, int mask_argument)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    node_id flags = NO_NODE;
    node_id count = frame->count;
    if (call_has(frame->call, mask_argument)) {
        struct operand mask = call_mask(frame->call, mask_argument, ACCEPTS_COUNTED);
        struct frame fitted = frame_fitting(frame->call, &frame->shape, count, &mask);
        flags = frame_mask(&fitted, &mask);
        count = fitted.count;
    }
    if (count == NO_NODE)
        return flags;
    node_id end = node_reindexed(pipeline, count, reindex_spreading(&frame->shape, axis_bit(0)));
    node_id before =
        node_binary(pipeline, PRIMITIVE_less,
                    node_position(pipeline, SCALAR_i64, &frame->shape, axis_bit(0)), end);
    return flags == NO_NODE ? before : node_binary(pipeline, PRIMITIVE_minimum, before, flags);
}

static node_id cast_leaf(const struct frame *frame, const struct operand *operand, int leaf,
                         weft_type type)
{
    if (type != WEFT_BOOL ||
        (operand->array && (operand->array->type == WEFT_BOOL || operand->array->record)))
        return frame_node(frame, operand, leaf, type_scalar(type));
    return node_nonzero(frame->call->pipeline,
                        frame_node(frame, operand, leaf, operand_type(operand, SCALAR_u8)));
}

struct value *frame_cast(const struct frame *frame, const struct operand *operand, weft_type type,
                         const weft_record *record)
{
    const weft_record *own = operand->array ? operand->array->record : nullptr;
    if ((own && own != record) || (operand_is_complex(operand) && !type_is_complex(type)))
        call_refuse(frame->call, operand->argument, "expected what can become %s, got %s%s",
                    weft_type_name(type), own && record ? "another " : "",
                    weft_type_name(operand->array->type));
    struct value *result = value_create(frame->call->pipeline, type, record);
    if (!result)
        return nullptr;
    struct element_scalars scalars;
    list_scalars(&scalars, type, record);
    for (int i = 0; i < scalars.count; i++)
        result->leaves[i].node =
            cast_leaf(frame, operand, record && !own ? 0 : i, scalars.items[i].type);
    result->count = frame->count;
    return result;
}

static node_id with_alpha_of(const struct frame *frame, node_id colors, node_id original)
{
    weft_pipeline *pipeline = frame->call->pipeline;
    int axis = shape_axis(&frame->shape, 'C');
    int count = (int)frame->shape.sizes[axis];
    node_id parts[MAX_STACK] = {NO_NODE};
    for (int i = 0; i < count; i++)
        parts[i] = node_taken(pipeline, i == count - 1 ? original : colors, axis, i);
    return node_stack(pipeline, parts, count, axis, 'C');
}

weft_value frame_result(const struct frame *frame, struct value *result)
{
    const struct value *original = nullptr;
    if (result && frame->keep_alpha)
        original = frame_cast(frame, frame->lead, result->type, result->record);
    for (int i = 0; original && i < result->leaf_count; i++)
        result->leaves[i].node =
            with_alpha_of(frame, result->leaves[i].node, original->leaves[i].node);
    if (result)
        result->count = frame->count;
    return call_result(frame->call, result);
}
