/* Ranges, single coordinates and new axes, as one change of coordinates. */
#include <inttypes.h>
#include <stdckdint.h>

#include "graph/nodes.h"
#include "graph/shape.h"

struct slicing {
    struct shape shape;
    struct axis_index indices[WEFT_MAX_RANK];
    int source; /* the operand's next axis */
};

static bool lies_within(weft_subscript range, int64_t size)
{
    int64_t last;
    if (range.count <= 0)
        return range.count == 0;
    return range.start >= 0 && range.start < size && !ckd_mul(&last, range.count - 1, range.step) &&
           !ckd_add(&last, last, range.start) && last >= 0 && last < size;
}

static void add_axis(weft_pipeline *pipeline, struct shape *shape, int64_t size, char role)
{
    if (shape->rank == WEFT_MAX_RANK)
        step_fail(pipeline, WEFT_OVER_LIMIT, "the result has more than %d axes", WEFT_MAX_RANK);
    else
        *shape = shape_with(shape, (int)shape->rank, size, role);
}

static void follow(weft_pipeline *pipeline, struct slicing *slicing, const struct shape *whole,
                   weft_subscript range)
{
    int source = slicing->source++;
    if (source >= whole->rank)
        return;
    bool dropped = range.kind == WEFT_TAKE;
    range.count = dropped ? 1 : range.count;
    if (!lies_within(range, whole->sizes[source]) || (range.count > 1 && range.step == 0))
        step_fail(pipeline, WEFT_INVALID,
                  "axis %d: expected distinct coordinates below %" PRId64 ", got %" PRId64
                  " from %" PRId64 " in steps of %" PRId64,
                  source, whole->sizes[source], range.count, range.start, range.step);
    slicing->indices[source] = (struct axis_index){
        .scale = range.count > 1 ? range.step : 1,
        .offset = range.count ? range.start : 0,
        .from = dropped ? NO_AXIS : (int32_t)slicing->shape.rank,
    };
    if (!dropped)
        add_axis(pipeline, &slicing->shape, range.count, whole->roles[source]);
}

static void give_role(struct shape *shape, int axis, char role)
{
    bool is_image = shape_axis(shape, 'H') != NO_AXIS && shape_axis(shape, 'W') != NO_AXIS;
    if (is_image && shape_axis(shape, role) == NO_AXIS)
        shape->roles[axis] = role;
}

static struct slicing slicing_of(weft_pipeline *pipeline, const struct shape *whole,
                                 const weft_subscript *subscripts, int count)
{
    struct slicing slicing = {};
    for (int i = 0; i < count; i++) {
        if (subscripts[i].kind == WEFT_NEW_AXIS)
            add_axis(pipeline, &slicing.shape, 1, '_');
        else
            follow(pipeline, &slicing, whole, subscripts[i]);
    }
    if (slicing.source != whole->rank)
        step_fail(pipeline, WEFT_INVALID, "expected a subscript for each of %d axes, got %d",
                  (int)whole->rank, slicing.source);
    if (count > 0 && subscripts[0].kind == WEFT_NEW_AXIS)
        give_role(&slicing.shape, 0, 'N');
    if (count > 0 && subscripts[count - 1].kind == WEFT_NEW_AXIS)
        give_role(&slicing.shape, (int)slicing.shape.rank - 1, 'C');
    return slicing;
}

static const char *why_unsliceable(const weft_pipeline *pipeline, const struct value *value)
{
    if (value->leaf_count == 0)
        return "a value with parts: choose one";
    if (value->count != NO_NODE)
        return "a selection whose count is on the device: finish it first";
    return value_has_mixed_sizes(pipeline, value) ? "a batch of mixed sizes: resize it first"
                                                  : nullptr;
}

weft_value weft_slice(weft_value value, const weft_subscript *subscripts, int count)
{
    weft_pipeline *pipeline = value.pipeline;
    const struct value *whole = pipeline_resolve(pipeline, value);
    if (!whole || !pipeline_begin_step(pipeline, "slice"))
        return pipeline_publish(pipeline, nullptr);
    const char *fault = why_unsliceable(pipeline, whole);
    if (fault)
        step_fail(pipeline, WEFT_INVALID, "expected an array of known shape, got %s", fault);
    struct value *part = value_create(pipeline, whole->type, whole->record);
    if (!part)
        return pipeline_publish(pipeline, nullptr);
    struct shape shape = node_shape(pipeline, whole->leaves[0].node);
    struct slicing slicing = slicing_of(pipeline, &shape, subscripts, subscripts ? count : 0);
    for (int i = 0; i < part->leaf_count; i++)
        part->leaves[i].node =
            node_index(pipeline, whole->leaves[i].node, &slicing.shape, slicing.indices);
    return pipeline_publish(pipeline, part);
}
