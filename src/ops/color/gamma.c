/* Transfer curves between linear light and encoded levels. */
#include <pthread.h>

#include "ops/color/operations.h"
#include "ops/color/spaces.h"
#include "ops/number.h"

/* Light x is encoded as slope * x below the knee, and from there as gain * x^exponent - gain + 1.
 */
static const struct curve {
    double slope, knee, encoded_knee, gain, exponent;
} curves[] = {[WEFT_SRGB_CURVE] = {12.92, 0.0031308, 0.04045, 1.055, 1 / 2.4},
              [WEFT_BT709_CURVE] = {4.5, 0.018, 0.081, 1.099, 0.45}};

enum { LEVELS = 256 };

/* Made once, as recording a step must cost less than 256 powers. */
static struct tables {
    f32 light[LEVELS];
    u8 levels[2][2][LEVELS]; /* by whether it decodes, then whether it truncates */
} tables[COUNT_OF(curves)];

static void fill_tables(void)
{
    for (int i = 0; i < COUNT_OF(curves); i++) {
        struct curve c = curves[i];
        for (int level = 0; level < LEVELS; level++) {
            double x = level / 255.0;
            const double results[] = {
                x < c.knee ? c.slope * x : c.gain * (pow(x, c.exponent) - 1) + 1,
                x < c.encoded_knee ? x / c.slope : pow((x - 1) / c.gain + 1, 1 / c.exponent)};
            tables[i].light[level] = (f32)results[1];
            for (int decodes = 0; decodes < 2; decodes++) {
                /* A straight part gives exact halves and wholes, which x's error must not decide.
                 */
                double result = 255 * results[decodes] + 1e-9;
                tables[i].levels[decodes][false][level] = (u8)(result + 0.5);
                tables[i].levels[decodes][true][level] = (u8)result;
            }
        }
    }
}

static const struct tables *tables_of(weft_curve curve)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_tables);
    return &tables[curve];
}

static node_id looked_up(weft_pipeline *pipeline, node_id x, const void *elements,
                         enum scalar_type type)
{
    struct shape shape = signal_shape(LEVELS);
    return node_gather(pipeline,
                       node_table(pipeline, type, &shape, elements, (size_t)scalar_size(type)), x);
}

/* The base is positive wherever the result is used, so this may be shorter than PRIMITIVE_power. */
static node_id raised(weft_pipeline *pipeline, node_id base, double exponent)
{
    return node_unary(
        pipeline, PRIMITIVE_exp,
        node_scaled(pipeline, node_unary(pipeline, PRIMITIVE_log, base), exponent, 0));
}

static node_id part_of_white(weft_pipeline *pipeline, node_id x, weft_type type)
{
    x = node_convert(pipeline, x, working_float(type_scalar(type)));
    return node_scaled(pipeline, x, 1 / white_of(type), 0);
}

/* Here and below, 1 is taken off first and added last, so that white stays white. */
node_id light_of(weft_pipeline *pipeline, node_id level, weft_type type, weft_curve curve)
{
    if (type == WEFT_U8)
        return looked_up(pipeline, level, tables_of(curve)->light, SCALAR_f32);
    struct curve c = curves[curve];
    node_id x = part_of_white(pipeline, level, type);
    node_id base = node_scaled(pipeline, node_scaled(pipeline, x, 1, -1), 1 / c.gain, 1);
    node_id high = raised(pipeline, base, 1 / c.exponent);
    node_id low = node_scaled(pipeline, x, 1 / c.slope, 0);
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, x, c.encoded_knee),
                       low, high);
}

/* x^(1/2.4) - 1 from sRGB's knee to 1, as a polynomial in sqrt(x) - 1 with the least greatest
 * error: under 0.01 of an 8-bit level. It is a third of the work of `raised`. */
static node_id rough_srgb_rise(weft_pipeline *pipeline, node_id light)
{
    static const double series[] = {-3.3796915,  -11.365969,  -15.654451, -11.207374, -4.4477262,
                                    -0.91207368, -0.16388884, 0.83011825, 0};
    node_id root = node_unary(pipeline, PRIMITIVE_square_root, node_unit_clamped(pipeline, light));
    node_id x = node_scaled(pipeline, root, 1, -1);
    node_id sum = literal_like(pipeline, x, series[0]);
    for (int i = 1; i < COUNT_OF(series); i++)
        sum = node_map(pipeline, PRIMITIVE_multiply_add, sum, x,
                       literal_like(pipeline, x, series[i]));
    return sum;
}

node_id level_of(weft_pipeline *pipeline, node_id light, weft_type type, weft_curve curve)
{
    struct curve c = curves[curve];
    double white = white_of(type);
    node_id rise = type == WEFT_U8 && curve == WEFT_SRGB_CURVE
                       ? rough_srgb_rise(pipeline, light)
                       : node_scaled(pipeline, raised(pipeline, light, c.exponent), 1, -1);
    node_id high = node_scaled(pipeline, rise, c.gain * white, white);
    node_id low = node_scaled(pipeline, light, c.slope * white, 0);
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, light, c.knee), low,
                       high);
}

static node_id transferred(weft_pipeline *pipeline, node_id x, weft_type type, weft_curve curve,
                           bool decodes)
{
    if (decodes)
        return node_scaled(pipeline, light_of(pipeline, x, type, curve), white_of(type), 0);
    return level_of(pipeline, part_of_white(pipeline, x, type), type, curve);
}

enum { IMAGE, CURVE, KEEP_ALPHA, TRUNCATE };

static weft_value lower_gamma(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *image = call_array(call, IMAGE, ACCEPTS_ANY_EXTENT);
    struct operand operand = call_operand(call, IMAGE, ACCEPTS_ANY_EXTENT);
    struct frame frame = frame_around(call, &operand, 1, KEEP_ALPHA);
    if (image->type == WEFT_BOOL)
        return call_refuse(call, IMAGE, "expected numbers, got bool: cast it");
    weft_curve curve = (weft_curve)call_integer(call, CURVE);
    bool decodes = call->operation == &gamma_decode_operation;
    bool truncate = call_integer(call, TRUNCATE);
    node_id x = image->leaves[0].node;
    if (image->type == WEFT_U8)
        x = looked_up(pipeline, x, tables_of(curve)->levels[decodes][truncate], SCALAR_u8);
    else
        x = level_as(pipeline, transferred(pipeline, x, image->type, curve, decodes), image->type,
                     truncate);
    return frame_result(&frame, value_of_node(pipeline, image->type, x, NO_NODE));
}

static const char *const curve_choices[] = {"srgb", "bt709", nullptr};

// clang-format off
#define GAMMA_PARAMETERS \
    {IMAGE_PARAMETER, \
     {"curve", WEFT_TAKES_CHOICE, nullptr, curve_choices}, \
     {"keep_alpha", WEFT_TAKES_FLAG, "false"}, \
     TRUNCATE_PARAMETER}
// clang-format on

const weft_operation gamma_encode_operation = {
    "gamma_encode", "color", "Levels from linear light. White is 1, or an integer type's maximum.",
    GAMMA_PARAMETERS, lower_gamma};
const weft_operation gamma_decode_operation = {
    "gamma_decode", "color", "Linear light from levels. White is 1, or an integer type's maximum.",
    GAMMA_PARAMETERS, lower_gamma};

static weft_value apply_gamma(const weft_operation *operation, weft_value image, weft_curve curve,
                              const weft_gamma_options *options)
{
    weft_gamma_options given = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(image), pass_integer(curve),
                                 pass_option(given.keep_alpha), pass_option(given.truncate)};
    return apply_operation(operation, arguments);
}

weft_value weft_gamma_encode(weft_value image, weft_curve curve, const weft_gamma_options *options)
{
    return apply_gamma(&gamma_encode_operation, image, curve, options);
}

weft_value weft_gamma_decode(weft_value image, weft_curve curve, const weft_gamma_options *options)
{
    return apply_gamma(&gamma_decode_operation, image, curve, options);
}
