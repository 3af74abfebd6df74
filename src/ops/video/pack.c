/* Three planes into a format's arrays. */
#include "ops/video/chroma.h"

/* `low` with `x` put `shift` bits above it. */
static node_id joined(weft_pipeline *pipeline, node_id low, node_id x, int shift)
{
    return node_map(pipeline, PRIMITIVE_multiply_add, x, literal_like(pipeline, x, 1 << shift),
                    low);
}

static node_id word_of(weft_pipeline *pipeline, const node_id *samples, uint32_t padding)
{
    node_id word = node_convert(pipeline, samples[0], SCALAR_u32);
    for (int i = 1; i < SAMPLES_IN_WORD; i++)
        word =
            joined(pipeline, word, node_convert(pipeline, samples[i], SCALAR_u32), i * PACKED_BITS);
    uint32_t top = padding << SAMPLES_IN_WORD * PACKED_BITS;
    return top ? node_with_literal(pipeline, PRIMITIVE_bit_or, word, top) : word;
}

/* A byte ends within one sample, and may begin in the one before. */
static node_id byte_of(weft_pipeline *pipeline, const node_id *samples, int byte)
{
    int end = 8 * (byte + 1);
    int last = (end - 1) / PACKED_BITS;
    int taken = end - last * PACKED_BITS;
    node_id bits =
        node_with_literal(pipeline, PRIMITIVE_shift_right, samples[last], PACKED_BITS - taken);
    if (taken < 8)
        bits = joined(pipeline, bits, samples[last - 1], taken);
    return node_wrap(pipeline, bits, SCALAR_u8);
}

static const struct value *channels_of(weft_pipeline *pipeline, const node_id *channels, int count)
{
    int rank = (int)node_shape(pipeline, channels[0]).rank;
    node_id array = count == 1 ? channels[0] : node_stack(pipeline, channels, count, rank, 'C');
    return value_of_node(pipeline, scalar_public_type(node_type(pipeline, array)), array, NO_NODE);
}

static const struct value *groups_of(weft_pipeline *pipeline, const struct planes *planes,
                                     const struct video_format *format)
{
    struct shape luma = node_shape(pipeline, planes->of[0]);
    int x = shape_axis(&luma, 'W');
    int64_t groups = divide_up(luma.sizes[x], group_pixels(format));
    int count = group_samples(format);
    node_id samples[MAX_GROUP] = {};
    for (int i = 0; i < count; i++) {
        int component = component_named(format->order[i]);
        struct axis_index index = {.scale = samples_among(format, count, component),
                                   .offset = samples_among(format, i, component)};
        samples[i] = node_strided(pipeline, planes->of[component], x, groups, index);
    }
    node_id elements[MAX_GROUP] = {};
    for (int i = 0; i < group_elements(format); i++) {
        if (format->packing == PACKING_WORDS)
            elements[i] =
                word_of(pipeline, &samples[(ptrdiff_t)i * SAMPLES_IN_WORD], format->padding);
        else
            elements[i] =
                format->packing == PACKING_BYTES ? byte_of(pipeline, samples, i) : samples[i];
    }
    return channels_of(pipeline, elements, group_elements(format));
}

static const struct value *parts_of(weft_pipeline *pipeline, const struct planes *planes,
                                    const struct video_format *format)
{
    node_id ordered[COMPONENTS];
    for (int i = 0; i < COMPONENTS; i++) {
        ordered[i] = planes->of[component_named(format->order[i])];
        if (format->bits == PACKED_BITS)
            ordered[i] = node_with_literal(pipeline, PRIMITIVE_multiply, ordered[i],
                                           1 << (16 - PACKED_BITS));
    }
    const char *const *names = plane_names(format);
    struct part parts[COMPONENTS];
    int count = 0;
    for (; names[count]; count++) {
        int channels = (int)strlen(names[count]);
        parts[count] =
            (struct part){names[count], channels_of(pipeline, &ordered[count], channels)};
    }
    return value_of_parts(pipeline, parts, count);
}

const struct value *packed_frame(weft_pipeline *pipeline, const struct planes *planes,
                                 const struct video_format *format)
{
    if (!pipeline_ok(pipeline))
        return nullptr;
    return format->packing <= PACKING_PAIRS ? parts_of(pipeline, planes, format)
                                            : groups_of(pipeline, planes, format);
}
