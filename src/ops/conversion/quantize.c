/* Real numbers as integers, through a scale and a zero point. */
#include "ops/arithmetic/task.h"
#include "ops/conversion/groups.h"
#include "ops/conversion/operations.h"
#include "weft/conversion.h"

/* The three operands, as floats of one type and in one shape. */
struct quantities {
    node_id x, scale, zero_point;
    node_id count;
};

static weft_type quantized_type(struct weft_call *call, int argument)
{
    weft_type type = (weft_type)call_integer(call, argument);
    if (type < WEFT_U8 || type > WEFT_I32)
        call_refuse(call, argument, "expected an integer type of up to 32 bits, got %s",
                    weft_type_name(type));
    return type;
}

/* The zero point and GROUP_PARAMETERS follow the scale. */
static struct quantities read_quantities(struct weft_call *call, int scale, weft_type result)
{
    int zero_point = scale + 1;
    int axis = scale + 2;
    unsigned accepts =
        call_has(call, axis) || call_has(call, axis + 1) ? ACCEPTS_REAL : ACCEPTS_ANY_EXTENT;
    enum scalar_type real = float_between(call_array(call, 0, accepts)->type, result);
    struct operand operands[3] = {call_operand(call, 0, accepts)};
    operands[1] = call_operand(call, scale, accepts);
    operands[2] = call_operand_or(call, zero_point, weft_integer(0), accepts);
    if (operand_is_float(&operands[2]))
        call_refuse(call, zero_point, "expected integers, got %s",
                    operands[2].array ? weft_type_name(operands[2].array->type) : "another number");
    struct groups groups = call_groups(call, axis, &operands[0].shape);
    struct frame frame = frame_around(call, operands, groups.axis == NO_AXIS ? 3 : 1, -1);
    node_id nodes[3];
    for (int i = 0; i < 3; i++)
        nodes[i] = i == 0 || groups.axis == NO_AXIS ? frame_node(&frame, &operands[i], 0, real)
                                                    : groups_operand(&groups, &operands[i], real);
    return (struct quantities){nodes[0], nodes[1], call_has(call, zero_point) ? nodes[2] : NO_NODE,
                               frame.count};
}

static node_id quantized(weft_pipeline *pipeline, struct quantities of, struct format format)
{
    static const enum primitive roundings[] = {[WEFT_TIES_TO_EVEN] = PRIMITIVE_round_even,
                                               [WEFT_TIES_AWAY] = PRIMITIVE_round_away,
                                               [WEFT_TOWARD_ZERO] = PRIMITIVE_round_to_zero};
    node_id x = node_binary(pipeline, PRIMITIVE_divide, of.x, of.scale);
    if (of.zero_point == NO_NODE)
        return number_formatted(pipeline, x, format);
    x = node_unary(pipeline, roundings[format.rounding], x);
    return number_as(pipeline, node_binary(pipeline, PRIMITIVE_add, x, of.zero_point), format.type);
}

static weft_value lower_quantize(struct weft_call *call)
{
    enum { X, TYPE, SCALE, ZERO_POINT, AXIS, BLOCK, ROUNDING };
    struct format format = {.type = quantized_type(call, TYPE)};
    format.rounding = call_rounding(call, ROUNDING, format.type);
    struct quantities of = read_quantities(call, SCALE, format.type);
    node_id x = quantized(call->pipeline, of, format);
    return call_result(call, value_of_node(call->pipeline, format.type, x, of.count));
}

static weft_value lower_dequantize(struct weft_call *call)
{
    enum { X, SCALE, ZERO_POINT, AXIS, BLOCK, TYPE };
    weft_pipeline *pipeline = call->pipeline;
    weft_type own = call_array(call, X, ACCEPTS_ANY_EXTENT)->type;
    weft_type type = call_has(call, TYPE) ? (weft_type)call_integer(call, TYPE) : WEFT_F32;
    if (type_is_float(own))
        return call_refuse(call, X, "expected integers, got %s", weft_type_name(own));
    if (!type_is_float(type) || type_is_complex(type))
        return call_refuse(call, TYPE, "expected a real float type, got %s", weft_type_name(type));
    struct quantities of = read_quantities(call, SCALE, type);
    node_id x = of.zero_point == NO_NODE
                    ? of.x
                    : node_binary(pipeline, PRIMITIVE_subtract, of.x, of.zero_point);
    x = number_as(pipeline, node_binary(pipeline, PRIMITIVE_multiply, x, of.scale), type);
    return call_result(call, value_of_node(pipeline, type, x, of.count));
}

/* What each group's numbers cover. It always includes 0, which must be exact. */
struct extent {
    node_id low, high;
};

static struct extent extent_of(const struct groups *groups, node_id x, enum scalar_type real)
{
    weft_pipeline *pipeline = groups->call->pipeline;
    node_id low = node_convert(pipeline, groups_extreme(groups, x, COMBINE_MIN), real);
    node_id high = node_convert(pipeline, groups_extreme(groups, x, COMBINE_MAX), real);
    low = node_with_literal(pipeline, PRIMITIVE_minimum, low, 0);
    return (struct extent){low, node_with_literal(pipeline, PRIMITIVE_maximum, high, 0)};
}

/* A group of zeros takes the scale 1. */
static node_id scale_for(weft_pipeline *pipeline, node_id span, double steps)
{
    node_id scale = node_with_literal(pipeline, PRIMITIVE_divide, span, steps);
    return node_select(pipeline, node_nonzero(pipeline, scale), scale,
                       literal_like(pipeline, scale, 1));
}

/* For each group: a float scale, and a zero point of the integer type. */
struct calibration {
    node_id scale, zero_point;
};

static struct calibration calibrated(weft_pipeline *pipeline, struct extent extent,
                                     enum scalar_type type, bool symmetric)
{
    struct interval room = integer_interval(type);
    if (symmetric) {
        double middle = (double)(room.low + room.high + 1) / 2;
        node_id reach = node_binary(pipeline, PRIMITIVE_maximum, extent.high,
                                    node_unary(pipeline, PRIMITIVE_absolute, extent.low));
        node_id scale = scale_for(pipeline, reach, (double)room.high - middle);
        return (struct calibration){
            scale, node_convert(pipeline, literal_like(pipeline, scale, middle), type)};
    }
    node_id span = node_binary(pipeline, PRIMITIVE_subtract, extent.high, extent.low);
    double levels = (double)(room.high - room.low);
    node_id scale = scale_for(pipeline, span, levels);
    /* With a scale of its own, the zero point need not wait for the other to reach memory. */
    node_id steps =
        node_binary(pipeline, PRIMITIVE_divide, extent.low, scale_for(pipeline, span, levels));
    node_id zero = node_binary(pipeline, PRIMITIVE_subtract,
                               literal_like(pipeline, steps, (double)room.low), steps);
    return (struct calibration){scale, node_convert(pipeline, zero, type)};
}

static weft_value lower_quantize_dynamic(struct weft_call *call)
{
    enum { X, TYPE, AXIS, BLOCK, SYMMETRIC };
    weft_pipeline *pipeline = call->pipeline;
    const struct value *source = call_array(call, X, ACCEPTS_REAL);
    weft_type type = quantized_type(call, TYPE);
    struct shape shape = value_shape(pipeline, source);
    struct groups groups = call_groups(call, AXIS, &shape);
    if (!pipeline_ok(pipeline))
        return call_result(call, nullptr);
    node_id x = source->leaves[0].node;
    enum scalar_type real = float_between(source->type, type);
    bool symmetric = call_integer(call, SYMMETRIC);
    struct calibration found =
        calibrated(pipeline, extent_of(&groups, x, real), type_scalar(type), symmetric);
    struct quantities of = {node_convert(pipeline, x, real), .zero_point = NO_NODE};
    of.scale = groups_spread(&groups, found.scale);
    if (!symmetric || !scalar_is_signed(type_scalar(type)))
        of.zero_point = node_convert(pipeline, groups_spread(&groups, found.zero_point), real);
    struct part parts[] = {
        {"values", value_of_node(pipeline, type,
                                 quantized(pipeline, of, (struct format){.type = type}), NO_NODE)},
        {"scale", value_of_node(pipeline, scalar_public_type(real), found.scale, NO_NODE)},
        {"zero_point", value_of_node(pipeline, type, found.zero_point, NO_NODE)}};
    return call_result(call, value_of_parts(pipeline, parts, COUNT_OF(parts)));
}

// clang-format off
#define SCALE_PARAMETERS \
    {"scale", WEFT_TAKES_VALUE}, {"zero_point", WEFT_TAKES_VALUE, "0"}, GROUP_PARAMETERS
// clang-format on

const weft_operation quantize_operation = {
    "quantize",
    "conversion",
    "round(x / scale) + zero_point, saturated.",
    {{"x", WEFT_TAKES_VALUE}, {"type", WEFT_TAKES_TYPE}, SCALE_PARAMETERS, ROUNDING_PARAMETER},
    lower_quantize};
const weft_operation quantize_dynamic_operation = {
    "quantize_dynamic",
    "conversion",
    "Quantises with scales found from x. Its parts are values, scale and zero_point.",
    {{"x", WEFT_TAKES_VALUE},
     {"type", WEFT_TAKES_TYPE},
     GROUP_PARAMETERS,
     {"symmetric", WEFT_TAKES_FLAG, "false"}},
    lower_quantize_dynamic};
const weft_operation dequantize_operation = {
    "dequantize",
    "conversion",
    "(x - zero_point) * scale.",
    {{"x", WEFT_TAKES_VALUE}, SCALE_PARAMETERS, {"type", WEFT_TAKES_TYPE, "f32"}},
    lower_dequantize};

weft_value weft_quantize(weft_value x, weft_type type, weft_value scale,
                         const weft_quantize_options *options)
{
    weft_quantize_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x),
                                 pass_integer(type),
                                 pass_value(scale),
                                 pass_value(chosen.zero_point),
                                 pass_axes(&chosen.groups.axis),
                                 pass_option(chosen.groups.block),
                                 pass_option(chosen.rounding)};
    return apply_operation(&quantize_operation, arguments);
}

weft_value weft_quantize_dynamic(weft_value x, weft_type type,
                                 const weft_quantize_dynamic_options *options)
{
    weft_quantize_dynamic_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_integer(type), pass_axes(&chosen.groups.axis),
                                 pass_option(chosen.groups.block), pass_option(chosen.symmetric)};
    return apply_operation(&quantize_dynamic_operation, arguments);
}

weft_value weft_dequantize(weft_value x, weft_value scale, const weft_dequantize_options *options)
{
    weft_dequantize_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x),
                                 pass_value(scale),
                                 pass_value(chosen.zero_point),
                                 pass_axes(&chosen.groups.axis),
                                 pass_option(chosen.groups.block),
                                 pass_option(chosen.type)};
    return apply_operation(&dequantize_operation, arguments);
}
