#include "ops/video/levels.h"

#include "ops/color/matrix.h"
#include "ops/number.h"

static double white_of(struct depth depth)
{
    return depth.bits ? (1 << depth.bits) - 1 : 1;
}

/* The worth of one step of the 8-bit levels that the standards give. */
static double step_of(struct depth depth)
{
    return depth.bits ? 1 << (depth.bits - 8) : 1 / 255.0;
}

/* Samples that their type has saturated may still exceed 10 bits. */
static node_id within_depth(weft_pipeline *pipeline, node_id samples, struct depth depth)
{
    if (depth.bits != PACKED_BITS)
        return samples;
    return node_with_literal(pipeline, PRIMITIVE_minimum, samples, white_of(depth));
}

/* Samples of 10 bits take the rows for u16, scaled. This is a sample in those rows' terms. */
static double unit_of(struct depth samples)
{
    return samples.bits == PACKED_BITS ? 1 << (16 - PACKED_BITS) : 1;
}

/* What the rows' weights are scaled by on the way from an image to samples. */
static double gain_of(const struct coding *coding)
{
    bool as_u16 = coding->samples.bits == PACKED_BITS && coding->range == WEFT_LIMITED;
    double white = as_u16 ? UINT16_MAX / unit_of(coding->samples) : white_of(coding->samples);
    return white / white_of(coding->image);
}

/* The row applied to sums, for a result of that depth. Only 8 bits to 8 is in fixed point. */
static node_id row_result(weft_pipeline *pipeline, struct mix mix, const struct weighted *inputs,
                          struct depth from, struct depth to)
{
    node_id sums[COMPONENTS];
    int scale = 0;
    for (int i = 0; i < COMPONENTS; i++) {
        sums[i] = inputs[i].sum;
        mix.weights[i] = ldexp(mix.weights[i], -inputs[i].scale);
        mix.origins[i] = ldexp(mix.origins[i], inputs[i].scale);
        scale = (int)larger(scale, inputs[i].scale);
    }
    mix.places = from.bits == 8 && to.bits == 8 ? mix.places + scale : 0;
    return within_depth(pipeline, mix_result(pipeline, sums, mix, to.type), to);
}

node_id color_of(weft_pipeline *pipeline, const struct weighted *planes, int color,
                 const struct coding *coding)
{
    struct mix mix = rgb_mix(color, coding->matrix, coding->range, coding->samples.type);
    for (int i = 0; i < COMPONENTS; i++) {
        mix.weights[i] /= gain_of(coding);
        mix.origins[i] /= unit_of(coding->samples);
    }
    return row_result(pipeline, mix, planes, coding->samples, coding->image);
}

node_id component_of(weft_pipeline *pipeline, const struct weighted *colors, int component,
                     const struct coding *coding)
{
    struct mix mix = ycbcr_mix(component, coding->matrix, coding->range, coding->samples.type);
    for (int i = 0; i < COMPONENTS; i++)
        mix.weights[i] *= gain_of(coding);
    mix.offset /= unit_of(coding->samples);
    return row_result(pipeline, mix, colors, coding->image, coding->samples);
}

/* An i32 that is not negative, over 2^shift. */
static node_id shifted_down(weft_pipeline *pipeline, node_id x, int shift, weft_rounding rounding)
{
    if (rounding == WEFT_TIES_AWAY)
        x = node_with_literal(pipeline, PRIMITIVE_add, x, 1 << (shift - 1));
    return node_with_literal(pipeline,
                             rounding == WEFT_TIES_TO_EVEN ? PRIMITIVE_shift_right_even
                                                           : PRIMITIVE_shift_right,
                             x, shift);
}

static node_id integers_at_depth(weft_pipeline *pipeline, struct weighted x, struct depth from,
                                 struct depth to, weft_rounding rounding)
{
    int shift = x.scale + from.bits - to.bits;
    node_id samples = shift ? node_convert(pipeline, x.sum, SCALAR_i32) : x.sum;
    if (shift > 0)
        samples = shifted_down(pipeline, samples, shift, rounding);
    else if (shift < 0)
        samples = node_with_literal(pipeline, PRIMITIVE_multiply, samples, 1 << -shift);
    if (to.bits < from.bits)
        samples = node_with_literal(pipeline, PRIMITIVE_minimum, samples, white_of(to));
    return node_wrap(pipeline, samples, type_scalar(to.type));
}

node_id at_depth(weft_pipeline *pipeline, struct weighted x, struct depth from, struct depth to,
                 weft_rounding rounding)
{
    if (from.bits && to.bits)
        return integers_at_depth(pipeline, x, from, to, rounding);
    double factor = ldexp(step_of(to) / step_of(from), -x.scale);
    node_id samples = x.sum;
    if (factor != 1) {
        bool wide = from.type == WEFT_F64 || to.type == WEFT_F64;
        samples = node_convert(pipeline, samples, wide ? SCALAR_f64 : SCALAR_f32);
        samples = node_with_literal(pipeline, PRIMITIVE_multiply, samples, factor);
    }
    struct format format = {.type = to.type, .rounding = to.bits ? rounding : WEFT_TIES_TO_EVEN};
    return within_depth(pipeline, number_formatted(pipeline, samples, format), to);
}
