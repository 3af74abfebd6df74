/* Which axis of a frame each axis of an operand stands for. */
#include "ops/operand.h"

/* A list that skips alpha is one short. */
static bool spans_channels(const struct shape *list, const struct shape *shape, bool keep_alpha)
{
    int axis = shape_axis(shape, 'C');
    return list->rank == 1 && axis != NO_AXIS &&
           (list->sizes[0] == shape->sizes[axis] ||
            (keep_alpha && list->sizes[0] == shape->sizes[axis] - 1));
}

static bool is_constant_for(const struct operand *operand, const struct shape *shape,
                            bool keep_alpha)
{
    if (!operand->array)
        return true;
    if (operand->array->count != NO_NODE || operand->shape.rank > 1)
        return false;
    return shape_length(&operand->shape) == 1 ||
           (shape->rank > 1 && spans_channels(&operand->shape, shape, keep_alpha));
}

/* Pairs the operand's axes with the frame's last ones, passing over `skipped`. */
static bool align_last(struct operand *operand, const struct shape *shape, int skipped)
{
    int axis = (int)shape->rank;
    for (int own = (int)operand->shape.rank - 1; own >= 0; own--) {
        axis -= axis - 1 == skipped ? 2 : 1;
        if (axis < 0)
            return false;
        operand->from[own] = axis;
    }
    return true;
}

/* A stack of masks has the default roles of an image, so its sizes decide. */
static bool spreads_over_channels(struct operand *mask, const struct shape *shape)
{
    int channels = shape_axis(shape, 'C');
    if (channels == NO_AXIS || !align_last(mask, shape, channels))
        return false;
    if (shape_axis(&mask->shape, 'C') == NO_AXIS)
        return true;
    for (int own = 0; own < mask->shape.rank; own++)
        if (mask->shape.sizes[own] != shape->sizes[mask->from[own]])
            return false;
    return true;
}

static bool align(struct operand *operand, const struct shape *shape)
{
    int items = shape_axis(shape, 'N');
    if (operand->shape.rank == 1 && operand->shape.roles[0] == 'N' && items != NO_AXIS) {
        operand->from[0] = items;
        return true;
    }
    return (operand->is_mask && spreads_over_channels(operand, shape)) ||
           align_last(operand, shape, NO_AXIS);
}

static void bind(struct frame *frame, struct operand *operand, bool may_grow)
{
    struct shape *shape = &frame->shape;
    int channels = shape_axis(shape, 'C');
    bool is_image = channels != NO_AXIS || shape_axis(shape, 'W') != NO_AXIS;
    if (!operand->array && shape_length(&operand->shape) == 1)
        return;
    if (operand->shape.roles[0] != 'N' &&
        spans_channels(&operand->shape, shape, frame->keep_alpha)) {
        operand->from[0] = channels;
        return;
    }
    if (!operand->array && is_image) {
        call_refuse(frame->call, operand->argument,
                    "expected one number, or one for each channel (%" PRId64 "), got %" PRId64,
                    axis_size(shape, channels), operand->shape.sizes[0]);
        return;
    }
    struct shape grown = *shape;
    bool fits = align(operand, shape);
    for (int own = 0; fits && own < operand->shape.rank; own++) {
        int64_t size = operand->shape.sizes[own];
        int64_t *target = &grown.sizes[operand->from[own]];
        if (may_grow && *target == 1)
            *target = size;
        fits = size == 1 || size == *target;
    }
    if (fits)
        *shape = grown;
    else
        call_refuse(frame->call, operand->argument,
                    "expected a shape that broadcasts %s %s, got %s", may_grow ? "with" : "to",
                    shape_text(shape).text, shape_text(&operand->shape).text);
}

static void join_count(struct frame *frame, const struct operand *operand)
{
    if (!operand->array || operand->array->count == NO_NODE)
        return;
    if (frame->count != NO_NODE && frame->count != operand->array->count)
        call_refuse(frame->call, operand->argument,
                    "expected values of one selection, got those of two");
    if (frame->shape.rank != 1 || frame->shape.sizes[0] != operand->shape.sizes[0])
        call_refuse(frame->call, operand->argument,
                    "a selection, whose count is on the device, cannot broadcast to %s",
                    shape_text(&frame->shape).text);
    frame->count = operand->array->count;
}

static bool has_mixed_sizes(const struct frame *frame, const struct operand *operand)
{
    return operand->array && value_has_mixed_sizes(frame->call->pipeline, operand->array);
}

static void check_against_mixed_sizes(const struct frame *frame, const struct operand *operand)
{
    bool fits = true;
    for (int own = 0; own < operand->shape.rank; own++) {
        char role = frame->shape.roles[operand->from[own]];
        fits &= operand->shape.sizes[own] == 1 || (role != 'H' && role != 'W');
    }
    if (has_mixed_sizes(frame, operand) ? !shapes_equal(&operand->shape, &frame->shape) : !fits)
        call_refuse(
            frame->call, operand->argument,
            "a batch of mixed sizes combines only with itself and with constants, got shape %s",
            shape_text(&operand->shape).text);
}

static const struct operand *lead_among(const struct operand *operands, int count, bool keep_alpha)
{
    const struct operand *lead = nullptr;
    for (const struct operand *next = operands; next < operands + count; next++) {
        if (!next->array || next->is_mask)
            continue;
        if (!lead || (is_constant_for(lead, &next->shape, keep_alpha) &&
                      !is_constant_for(next, &lead->shape, keep_alpha)))
            lead = next;
    }
    return lead;
}

/* The array of the highest rank gives the roles; among equals, the lead. */
static struct shape first_shape(struct frame *frame, const struct operand *operands, int count)
{
    const struct operand *widest = frame->lead;
    for (const struct operand *next = operands; next < operands + count; next++)
        if (next->array && (!widest || next->shape.rank > widest->shape.rank))
            widest = next;
    if (widest)
        return widest->shape;
    call_refuse(frame->call, operands->argument,
                "expected an array among the operands, got constants alone");
    return (struct shape){};
}

struct frame frame_around(struct weft_call *call, struct operand *operands, int count,
                          int alpha_argument)
{
    struct frame frame = {.call = call,
                          .count = NO_NODE,
                          .keep_alpha = alpha_argument >= 0 && call_integer(call, alpha_argument)};
    frame.lead = lead_among(operands, count, frame.keep_alpha);
    frame.shape = first_shape(&frame, operands, count);
    int64_t channels = axis_size(&frame.shape, shape_axis(&frame.shape, 'C'));
    if (frame.keep_alpha && channels != 2 && channels != 4)
        call_refuse(call, alpha_argument,
                    "expected an image with alpha (2 or 4 channels), got %" PRId64 " channels",
                    channels);
    bool mixed = false;
    for (struct operand *operand = operands; operand < operands + count; operand++) {
        operand->is_constant =
            operand != frame.lead && is_constant_for(operand, &frame.shape, frame.keep_alpha);
        bind(&frame, operand, true);
        mixed |= has_mixed_sizes(&frame, operand);
    }
    for (int i = 0; i < count; i++) {
        join_count(&frame, &operands[i]);
        if (mixed)
            check_against_mixed_sizes(&frame, &operands[i]);
    }
    return frame;
}

struct frame frame_fitting(struct weft_call *call, const struct shape *shape, node_id count,
                           struct operand *operand)
{
    struct frame frame = {.call = call, .shape = *shape, .count = count};
    bind(&frame, operand, false);
    join_count(&frame, operand);
    return frame;
}
