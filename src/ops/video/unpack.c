/* A format's arrays, checked, into three planes. */
#include "ops/reindex.h"
#include "ops/video/chroma.h"

/* One of a frame's arrays. */
struct array {
    int argument;
    weft_type type;
    node_id node;
    struct shape shape;
};

static struct array array_of(struct weft_call *call, int argument, const struct value *value)
{
    return (struct array){argument, value->type, value->leaves[0].node,
                          value_shape(call->pipeline, value)};
}

static int argument_named(struct frame_arguments at, const char *name)
{
    if (name[1])
        return at.uv;
    return name[0] == 'y' ? at.frame : name[0] == 'u' ? at.u : at.v;
}

/* The frame's value if that has parts, which must be the format's; else NULL. */
static const struct value *whole_frame(struct weft_call *call, int argument,
                                       weft_video_format format)
{
    weft_value handle = call->arguments[argument].value;
    const struct value *frame =
        handle_fault(call->pipeline, handle) ? nullptr : pipeline_resolve(call->pipeline, handle);
    if (!frame || frame->leaf_count > 0)
        return nullptr;
    const char *const *names = plane_names(&video_formats[format]);
    int same = 0;
    while (same < frame->part_count && names[same] &&
           strcmp(names[same], frame->parts[same].name) == 0)
        same++;
    if (same == frame->part_count && !names[same])
        return frame;
    call_refuse(call, argument, "expected the arrays of %s, got a value with other parts",
                video_format_choices[format]);
    return nullptr;
}

/* Finds the format's arrays, in its order, among the frame's parts or the arguments. */
static void find_arrays(struct weft_call *call, struct frame_arguments at, weft_video_format format,
                        struct array *arrays)
{
    const char *const *names = plane_names(&video_formats[format]);
    const struct value *whole = whole_frame(call, at.frame, format);
    uint32_t used = 0;
    for (int i = 0; names[i]; i++) {
        int argument = whole ? at.frame : argument_named(at, names[i]);
        if (!call_has(call, argument))
            call_refuse(call, argument, "expected this plane of %s, got none",
                        video_format_choices[format]);
        arrays[i] =
            array_of(call, argument,
                     whole ? whole->parts[i].value : call_array(call, argument, ACCEPTS_REAL));
        used |= 1U << argument;
    }
    const int others[] = {at.u, at.v, at.uv};
    for (int i = 0; i < 3; i++)
        if (others[i] >= 0 && call_has(call, others[i]) && !(used >> others[i] & 1))
            call_refuse(call, others[i], "expected none, as %s has %s",
                        whole ? "the frame" : video_format_choices[format],
                        whole ? "all its planes" : "no such plane");
}

static struct depth depth_of(struct weft_call *call, const struct array *first,
                             weft_video_format name)
{
    const struct video_format *format = &video_formats[name];
    if (!format->bits)
        return call_depth(call, first->argument, first->type);
    weft_type stored = format->packing == PACKING_WORDS   ? WEFT_U32
                       : format->packing == PACKING_BYTES ? WEFT_U8
                                                          : WEFT_U16;
    if (first->type != stored)
        call_refuse(call, first->argument, "expected %s for %s, got %s", weft_type_name(stored),
                    video_format_choices[name], weft_type_name(first->type));
    return own_depth(format);
}

static int64_t channel_count(const struct array *array)
{
    return axis_size(&array->shape, shape_axis(&array->shape, 'C'));
}

static node_id channel_of(weft_pipeline *pipeline, const struct array *array, int channel)
{
    int axis = shape_axis(&array->shape, 'C');
    return axis == NO_AXIS ? array->node : node_taken(pipeline, array->node, axis, channel);
}

static struct shape plane_shape(const struct array *array)
{
    return shape_without(&array->shape, axis_bit(shape_axis(&array->shape, 'C')));
}

static void check_image(struct weft_call *call, const struct array *array, int channels)
{
    const struct shape *shape = &array->shape;
    if (call_plane(call, array->argument, shape).y == NO_AXIS || channel_count(array) != channels)
        call_refuse(call, array->argument,
                    "expected an image of %d channel%s, got shape %s with axes \"%.*s\"", channels,
                    channels == 1 ? "" : "s", shape_text(shape).text, (int)shape->rank,
                    shape->roles);
}

static void check_chroma(struct weft_call *call, const struct array *chroma,
                         const struct array *luma, const struct video_format *format)
{
    bool pairs = format->packing == PACKING_PAIRS;
    struct shape whole = plane_shape(luma);
    struct shape wanted = subsampled_shape(&whole, format->subsampling);
    struct shape given = plane_shape(chroma);
    if (chroma->type != luma->type)
        call_refuse(call, chroma->argument, "expected %s, as y is, got %s",
                    weft_type_name(luma->type), weft_type_name(chroma->type));
    if (channel_count(chroma) != 1 + pairs || !shapes_equal(&given, &wanted))
        call_refuse(call, chroma->argument,
                    "expected shape %s%s with axes \"%.*s%s\" for luma of %s, got %s with axes "
                    "\"%.*s\"",
                    shape_text(&wanted).text, pairs ? "x2" : "", (int)wanted.rank, wanted.roles,
                    pairs ? "C" : "", shape_text(&whole).text, shape_text(&chroma->shape).text,
                    (int)chroma->shape.rank, chroma->shape.roles);
}

/* The width in pixels, from `pixels` a column. The argument may leave out part of the last. */
static int64_t call_width(struct weft_call *call, int argument, const struct array *array,
                          int pixels)
{
    int64_t full = pixels * array->shape.sizes[shape_axis(&array->shape, 'W')];
    if (argument < 0 || !call_has(call, argument))
        return full;
    return call_integer_within(call, argument, larger(full - pixels + 1, 0), full);
}

static void split_planes(struct weft_call *call, const struct array *arrays,
                         const struct video_format *format, node_id *planes)
{
    bool pairs = format->packing == PACKING_PAIRS;
    for (int i = 0; i < COMPONENTS; i++) {
        const struct array *array = &arrays[pairs && i ? 1 : i];
        if (i > 0)
            check_chroma(call, array, &arrays[0], format);
        node_id plane = channel_of(call->pipeline, array, pairs && i == 2);
        if (format->bits == PACKED_BITS)
            plane =
                node_with_literal(call->pipeline, PRIMITIVE_shift_right, plane, 16 - PACKED_BITS);
        planes[component_named(format->order[i])] = plane;
    }
}

/* A group of four samples may be given as two pixels of two channels, which this joins. */
static void join_pixel_pairs(struct weft_call *call, struct array *array)
{
    struct shape shape = plane_shape(array);
    int x = shape_axis(&shape, 'W');
    if (shape.sizes[x] % 2)
        call_refuse(call, array->argument, "expected an even width with two channels, got %" PRId64,
                    shape.sizes[x]);
    node_id samples[4];
    for (int i = 0; i < 4; i++)
        samples[i] = node_strided(call->pipeline, channel_of(call->pipeline, array, i % 2), x,
                                  shape.sizes[x] / 2, (struct axis_index){2, i / 2});
    array->node = node_stack(call->pipeline, samples, 4, (int)shape.rank, 'C');
    array->shape = node_shape(call->pipeline, array->node);
}

/* One sample of every group. */
static node_id sample_of(weft_pipeline *pipeline, const struct array *array, enum packing packing,
                         int sample)
{
    if (packing == PACKING_ELEMENTS)
        return channel_of(pipeline, array, sample);
    node_id bits;
    int shift;
    if (packing == PACKING_WORDS) {
        bits = channel_of(pipeline, array, sample / SAMPLES_IN_WORD);
        shift = sample % SAMPLES_IN_WORD * PACKED_BITS;
    } else {
        int start = sample * PACKED_BITS;
        node_id high = node_convert(pipeline, channel_of(pipeline, array, start / 8), SCALAR_u16);
        node_id low =
            node_convert(pipeline, channel_of(pipeline, array, start / 8 + 1), SCALAR_u16);
        bits = node_map(pipeline, PRIMITIVE_multiply_add, high, literal_like(pipeline, high, 256),
                        low);
        shift = 16 - PACKED_BITS - start % 8;
    }
    if (shift)
        bits = node_with_literal(pipeline, PRIMITIVE_shift_right, bits, shift);
    return node_with_literal(pipeline, PRIMITIVE_bit_and, node_wrap(pipeline, bits, SCALAR_u16),
                             (1 << PACKED_BITS) - 1);
}

/* Takes the columns of two planes in turn. */
static node_id alternated(weft_pipeline *pipeline, const node_id *planes, const struct shape *shape)
{
    int x = shape_axis(shape, 'W');
    node_id column = node_coordinate(pipeline, shape, x);
    node_id odd = node_with_literal(pipeline, PRIMITIVE_bit_and, column, 1);
    node_id doubled[2];
    for (int i = 0; i < 2; i++)
        doubled[i] = node_strided(pipeline, planes[i], x, shape->sizes[x],
                                  (struct axis_index){.scale = 1, .shift = 1});
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_equal, odd, 1), doubled[1],
                       doubled[0]);
}

/* The same for any count. An index change cannot divide by 3, so these pass through memory. */
static node_id interleaved(weft_pipeline *pipeline, const node_id *planes, int count,
                           const struct shape *shape)
{
    int x = shape_axis(shape, 'W');
    struct shape whole = node_shape(pipeline, planes[0]);
    whole.sizes[x] *= count;
    node_id rows = node_reshape(pipeline, node_stack(pipeline, planes, count, x + 1, 'C'), &whole);
    return node_strided(pipeline, rows, x, shape->sizes[x], (struct axis_index){.scale = 1});
}

static node_id component_of_groups(weft_pipeline *pipeline, const struct array *array,
                                   const struct video_format *format, int component,
                                   const struct shape *shape)
{
    node_id samples[MAX_GROUP] = {};
    int count = 0;
    for (int i = 0; format->order[i]; i++)
        if (component_named(format->order[i]) == component)
            samples[count++] = sample_of(pipeline, array, format->packing, i);
    if (count == 1)
        return samples[0];
    return count == 2 ? alternated(pipeline, samples, shape)
                      : interleaved(pipeline, samples, count, shape);
}

static void split_groups(weft_pipeline *pipeline, const struct array *array,
                         const struct video_format *format, int64_t width, node_id *planes)
{
    struct shape luma = plane_shape(array);
    luma.sizes[shape_axis(&luma, 'W')] = width;
    struct shape chroma = subsampled_shape(&luma, format->subsampling);
    for (int i = 0; i < COMPONENTS; i++)
        planes[i] = component_of_groups(pipeline, array, format, i, i ? &chroma : &luma);
}

struct planes unpacked(struct weft_call *call, struct frame_arguments at, weft_video_format name)
{
    const struct video_format *format = &video_formats[name];
    struct array arrays[COMPONENTS] = {};
    find_arrays(call, at, name, arrays);
    struct planes planes = {{NO_NODE, NO_NODE, NO_NODE}, depth_of(call, arrays, name)};
    bool separate = format->packing <= PACKING_PAIRS;
    bool by_pixel = format->packing == PACKING_ELEMENTS && group_pixels(format) == 2 &&
                    channel_count(arrays) == 2;
    check_image(call, arrays, separate ? 1 : by_pixel ? 2 : group_elements(format));
    if (by_pixel && pipeline_ok(call->pipeline))
        join_pixel_pairs(call, arrays);
    if (!pipeline_ok(call->pipeline))
        return planes;
    int64_t width = call_width(call, at.width, arrays, group_pixels(format));
    if (separate)
        split_planes(call, arrays, format, planes.of);
    else
        split_groups(call->pipeline, arrays, format, width, planes.of);
    return planes;
}
