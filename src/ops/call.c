#include "ops/call.h"

#include <stdarg.h>

const char *const rounding_choices[] = {"even", "away", "zero", nullptr};
const char *const border_choices[] = {"replicate", "constant", "reflect",
                                      "mirror",    "wrap",     nullptr};
const char *const norm_choices[] = {"l2", "l1", "linf", nullptr};

weft_value call_refuse(struct weft_call *call, int argument, const char *format, ...)
{
    char message[sizeof call->pipeline->error.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    step_fail(call->pipeline, WEFT_INVALID, "%s: %s", call->operation->parameters[argument].name,
              message);
    return call_result(call, nullptr);
}

int64_t call_integer_within(struct weft_call *call, int argument, int64_t least, int64_t most)
{
    int64_t integer = call_integer(call, argument);
    if (integer >= least && integer <= most)
        return integer;
    if (most == INT64_MAX)
        call_refuse(call, argument, "expected %" PRId64 " or more, got %" PRId64, least, integer);
    else
        call_refuse(call, argument, "expected %" PRId64 " to %" PRId64 ", got %" PRId64, least,
                    most, integer);
    return least;
}

static void check_accepted(struct weft_call *call, int argument, const struct value *value,
                           unsigned accepts)
{
    if (value->leaf_count == 0)
        call_refuse(call, argument,
                    "expected an array, got a value with parts: choose one, such as %s",
                    value->parts[0].name);
    if ((value->record && !(accepts & ACCEPTS_RECORDS)) ||
        (type_is_complex(value->type) && !(accepts & ACCEPTS_COMPLEX)))
        call_refuse(call, argument, "expected %snumbers, got %s: choose one of its parts",
                    accepts & ACCEPTS_COMPLEX ? "" : "real ", weft_type_name(value->type));
    if (value->count != NO_NODE && !(accepts & ACCEPTS_COUNTED))
        call_refuse(call, argument,
                    "expected an array of known length, got a selection whose count is on the "
                    "device: finish it first");
    if (!(accepts & ACCEPTS_MIXED_SIZES) && value_has_mixed_sizes(call->pipeline, value))
        call_refuse(call, argument,
                    "expected images of one size, got a batch of mixed sizes: resize it first");
}

const struct value *call_resolve(struct weft_call *call, int argument, weft_value handle,
                                 unsigned accepts)
{
    static struct value_leaf no_leaf = {NO_NODE, 0};
    static const struct value stand_in = {
        .type = WEFT_U8, .leaves = &no_leaf, .leaf_count = 1, .count = NO_NODE, .input = -1};
    const char *fault = handle_fault(call->pipeline, handle);
    if (fault)
        call_refuse(call, argument, "expected an array, got %s", fault);
    const struct value *value = pipeline_resolve(call->pipeline, handle);
    if (value)
        check_accepted(call, argument, value, accepts);
    return value && pipeline_ok(call->pipeline) ? value : &stand_in;
}

const struct value *call_array(struct weft_call *call, int argument, unsigned accepts)
{
    return call_resolve(call, argument, call->arguments[argument].value, accepts);
}

uint32_t call_axes(struct weft_call *call, int argument, const struct shape *shape, int *order)
{
    const weft_argument *list = &call->arguments[argument];
    uint32_t axes = 0;
    for (int i = 0; i < list->count; i++) {
        int64_t given = list->integers[i];
        if (given < -shape->rank || given >= shape->rank) {
            call_refuse(call, argument, "expected an axis of an array of rank %d, got %" PRId64,
                        (int)shape->rank, given);
            return 0;
        }
        int axis = (int)(given < 0 ? given + shape->rank : given);
        if (axes & axis_bit(axis))
            call_refuse(call, argument, "axis %d is named twice", axis);
        axes |= axis_bit(axis);
        if (order)
            order[i] = axis;
    }
    return axes;
}

struct plane call_plane(struct weft_call *call, int argument, const struct shape *shape)
{
    struct plane plane = {shape_axis(shape, 'H'), shape_axis(shape, 'W')};
    if (plane.y != NO_AXIS && plane.x != NO_AXIS)
        return plane;
    if (shape->rank != 1)
        call_refuse(call, argument,
                    "expected an image or a signal, got shape %s with axes \"%.*s\": name its H "
                    "and W with axes",
                    shape_text(shape).text, (int)shape->rank, shape->roles);
    return (struct plane){NO_AXIS, 0};
}

struct value *value_like(weft_pipeline *pipeline, const struct value *like)
{
    struct value *value = value_create(pipeline, like->type, like->record);
    if (value)
        value->count = like->count;
    return value;
}

struct value *value_of_node(weft_pipeline *pipeline, weft_type type, node_id node, node_id count)
{
    struct value *value = value_create(pipeline, type, nullptr);
    if (value) {
        value->leaves[0].node = node;
        value->count = count;
    }
    return value;
}

struct value *value_of_parts(weft_pipeline *pipeline, const struct part *parts, int count)
{
    struct value *group = pipeline_allocate(pipeline, 1, sizeof *group);
    struct part *kept = pipeline_allocate(pipeline, (size_t)count, sizeof *kept);
    if (!kept)
        return nullptr;
    memcpy(kept, parts, (size_t)count * sizeof *kept);
    *group = (struct value){.parts = kept, .part_count = count, .count = NO_NODE, .input = -1};
    return group;
}

struct value *value_of_zeros(weft_pipeline *pipeline, const struct value *like,
                             const struct shape *shape)
{
    struct value *value = value_create(pipeline, like->type, like->record);
    for (int i = 0; value && i < value->leaf_count; i++)
        value->leaves[i].node = node_literal(pipeline, node_type(pipeline, like->leaves[i].node),
                                             shape, (union scalar){});
    return value;
}
