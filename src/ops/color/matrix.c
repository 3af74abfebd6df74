#include "ops/color/matrix.h"

#include "ops/number.h"

const char *const order_choices[] = {"rgb", "bgr", nullptr};
const char *const matrix_choices[] = {"bt601", "bt709", "bt2020", nullptr};
const char *const range_choices[] = {"limited", "full", nullptr};

node_id mix_sum(weft_pipeline *pipeline, const node_id *inputs, struct mix mix,
                enum scalar_type work)
{
    double bias = mix.offset;
    for (int i = 0; i < MAX_COLORS; i++)
        bias -= mix.weights[i] * mix.origins[i];
    node_id sum = literal_like(pipeline, node_convert(pipeline, inputs[0], work), bias);
    for (int i = MAX_COLORS - 1; i >= 0; i--) {
        if (mix.weights[i] == 0)
            continue;
        node_id x = node_convert(pipeline, inputs[i], work);
        sum = node_map(pipeline, PRIMITIVE_multiply_add, x,
                       literal_like(pipeline, x, mix.weights[i]), sum);
    }
    return sum;
}

/* The row in whole units of its last place, and without origins. A row that truncates is raised by
 * all that rounding its weights may lose, so that a whole result never falls to the one below. */
static struct mix in_fixed_point(struct mix mix)
{
    struct mix fixed = {.offset = ldexp(mix.offset, mix.places)};
    double loss = 0;
    for (int i = 0; i < MAX_COLORS; i++) {
        double exact = ldexp(mix.weights[i], mix.places);
        fixed.weights[i] = rint(exact);
        fixed.offset -= fixed.weights[i] * mix.origins[i];
        loss += fabs(exact - fixed.weights[i]) * UINT8_MAX;
    }
    fixed.offset = mix.rounding == WEFT_TOWARD_ZERO ? ceil(fixed.offset + loss)
                                                    : rint(fixed.offset + ldexp(0.5, mix.places));
    return fixed;
}

static struct interval fixed_span(const weft_pipeline *pipeline, const node_id *inputs,
                                  struct mix fixed, int places)
{
    struct interval sum = {fixed.offset, fixed.offset};
    for (int i = 0; i < MAX_COLORS; i++) {
        if (fixed.weights[i] == 0)
            continue;
        struct interval x = integer_interval(node_type(pipeline, inputs[i]));
        sum.low += fixed.weights[i] * (fixed.weights[i] > 0 ? x.low : x.high);
        sum.high += fixed.weights[i] * (fixed.weights[i] > 0 ? x.high : x.low);
    }
    return (struct interval){floorl(ldexpl(sum.low, -places)), floorl(ldexpl(sum.high, -places))};
}

node_id rounded_as(weft_pipeline *pipeline, node_id x, weft_type type, int64_t rounding)
{
    if (type_is_float(type))
        return number_as(pipeline, x, type);
    return number_formatted(pipeline, x,
                            (struct format){.type = type, .rounding = (weft_rounding)rounding});
}

node_id mix_result(weft_pipeline *pipeline, const node_id *inputs, struct mix mix, weft_type type)
{
    enum scalar_type scalar = type_scalar(type);
    if (mix.places == 0)
        return rounded_as(pipeline, mix_sum(pipeline, inputs, mix, working_float(scalar)), type,
                          mix.rounding);
    struct mix fixed = in_fixed_point(mix);
    node_id whole = node_with_literal(pipeline, PRIMITIVE_shift_right,
                                      mix_sum(pipeline, inputs, fixed, SCALAR_i32), mix.places);
    return type_holds(scalar, fixed_span(pipeline, inputs, fixed, mix.places))
               ? node_wrap(pipeline, whole, scalar)
               : number_as(pipeline, whole, type);
}

node_id given_mix_sum(weft_pipeline *pipeline, const node_id *inputs, struct given_mix mix)
{
    node_id sum = mix.offset;
    for (int i = mix.count - 1; i >= 0; i--) {
        node_id x = node_convert(pipeline, inputs[i], node_type(pipeline, mix.weights[i]));
        sum = node_map(pipeline, sum == NO_NODE ? PRIMITIVE_multiply : PRIMITIVE_multiply_add, x,
                       mix.weights[i], sum);
    }
    return sum;
}

/* The shares of the colours in luma. */
static const struct shares {
    double red, green, blue;
} shares_of[] = {[WEFT_BT601] = {0.299, 0.587, 0.114},
                 [WEFT_BT709] = {0.2126, 0.7152, 0.0722},
                 [WEFT_BT2020] = {0.2627, 0.678, 0.0593}};

struct levels {
    double black, neutral;
    double luma, chroma; /* how far each reaches, as a part of white */
    int places;
};

static struct levels levels_of(weft_range range, weft_type type)
{
    /* The worth of one step of the 8-bit levels that the standards give. */
    double step = type == WEFT_U8 ? 1 : type == WEFT_U16 ? 256 : 1 / 255.0;
    double white = type == WEFT_U16 ? 65535 : 255 * step;
    int places = type == WEFT_U8 ? 16 : 0;
    if (range == WEFT_FULL)
        return (struct levels){0, 128 * step, 1, 1, places};
    return (struct levels){16 * step, 128 * step, 219 * step / white, 224 * step / white, places};
}

struct mix ycbcr_mix(int component, weft_matrix matrix, weft_range range, weft_type type)
{
    struct shares k = shares_of[matrix];
    struct levels levels = levels_of(range, type);
    double blue = levels.chroma / (2 * (1 - k.blue));
    double red = levels.chroma / (2 * (1 - k.red));
    const struct mix rows[] = {
        {.weights = {k.red * levels.luma, k.green * levels.luma, k.blue * levels.luma}},
        {.weights = {-k.red * blue, -k.green * blue, levels.chroma / 2}},
        {.weights = {levels.chroma / 2, -k.green * red, -k.blue * red}}};
    struct mix mix = rows[component];
    mix.offset = component == 0 ? levels.black : levels.neutral;
    mix.places = levels.places;
    return mix;
}

struct mix rgb_mix(int color, weft_matrix matrix, weft_range range, weft_type type)
{
    struct shares k = shares_of[matrix];
    struct levels levels = levels_of(range, type);
    double red = 2 * (1 - k.red) / levels.chroma;
    double blue = 2 * (1 - k.blue) / levels.chroma;
    const double chroma[3][2] = {
        {0, red}, {-blue * k.blue / k.green, -red * k.red / k.green}, {blue, 0}};
    return (struct mix){.weights = {1 / levels.luma, chroma[color][0], chroma[color][1]},
                        .origins = {levels.black, levels.neutral, levels.neutral},
                        .places = levels.places};
}
