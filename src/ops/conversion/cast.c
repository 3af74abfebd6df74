#include "ops/arithmetic/integers.h"
#include "ops/arithmetic/task.h"
#include "ops/conversion/operations.h"
#include "weft/conversion.h"

/* A float type's significant bits, and the exponent of its largest binade. */
struct precision {
    int digits, top;
};

static struct precision precision_of(enum scalar_type type)
{
    static const struct precision precisions[SCALAR_TYPE_COUNT] = {[SCALAR_f16] = {11, 15},
                                                                   [SCALAR_bf16] = {8, 127},
                                                                   [SCALAR_f32] = {24, 127},
                                                                   [SCALAR_f64] = {53, 1023}};
    return precisions[type];
}

/* A 64-bit integer as an f64, rounded toward zero or with ties away. */
static node_id long_as_f64(weft_pipeline *pipeline, node_id x, weft_rounding rounding)
{
    struct sign_magnitude number = split_sign(pipeline, x);
    /* The exponent of the top 11 bits counts those that f64 has no room for. */
    node_id top = node_with_literal(pipeline, PRIMITIVE_shift_right, number.magnitude, 53);
    top = node_unary(pipeline, PRIMITIVE_reinterpret, node_convert(pipeline, top, SCALAR_f64));
    node_id dropped =
        node_with_literal(pipeline, PRIMITIVE_subtract_saturate,
                          node_with_literal(pipeline, PRIMITIVE_shift_right, top, 52), 1022);
    node_id unit =
        node_binary(pipeline, PRIMITIVE_shift_left, literal_like(pipeline, dropped, 1), dropped);
    node_id kept = node_binary(pipeline, PRIMITIVE_shift_right, number.magnitude, dropped);
    if (rounding == WEFT_TIES_AWAY) {
        node_id half = node_with_literal(pipeline, PRIMITIVE_shift_right, unit, 1);
        node_id up = node_nonzero(pipeline,
                                  node_binary(pipeline, PRIMITIVE_bit_and, number.magnitude, half));
        kept = node_binary(pipeline, PRIMITIVE_add, kept, node_wrap(pipeline, up, SCALAR_u64));
    }
    kept = node_convert(pipeline, kept, SCALAR_f64);
    x = node_binary(pipeline, PRIMITIVE_multiply, kept, node_convert(pipeline, unit, SCALAR_f64));
    return node_select(pipeline, number.negative,
                       node_with_literal(pipeline, PRIMITIVE_multiply, x, -1), x);
}

/* Keeps that many of a normal number's significant bits. A carry runs into the exponent. */
static node_id with_digits(weft_pipeline *pipeline, node_id x, int digits, weft_rounding rounding)
{
    int dropped = precision_of(node_type(pipeline, x)).digits - digits;
    node_id bits = node_unary(pipeline, PRIMITIVE_reinterpret, x);
    if (rounding == WEFT_TIES_AWAY)
        bits = node_with_literal(pipeline, PRIMITIVE_add, bits, ldexp(1, dropped - 1));
    bits = node_with_literal(pipeline, PRIMITIVE_shift_right, bits, dropped);
    return node_unary(pipeline, PRIMITIVE_reinterpret,
                      node_with_literal(pipeline, PRIMITIVE_shift_left, bits, dropped));
}

/* Rounds an f32 or f64 to a value that the narrower precision holds. */
static node_id with_precision(weft_pipeline *pipeline, node_id x, struct precision target,
                              weft_rounding rounding)
{
    node_id size = node_unary(pipeline, PRIMITIVE_absolute, x);
    node_id rounded = with_digits(pipeline, x, target.digits, rounding);
    if (target.top < precision_of(node_type(pipeline, x)).top) {
        double smallest = ldexp(1, 2 - target.top - target.digits);
        node_id steps = node_unary(
            pipeline, rounding == WEFT_TIES_AWAY ? PRIMITIVE_round_away : PRIMITIVE_round_to_zero,
            node_with_literal(pipeline, PRIMITIVE_multiply, x, 1 / smallest));
        node_id subnormal =
            node_with_literal(pipeline, PRIMITIVE_less, size, ldexp(1, 1 - target.top));
        rounded =
            node_select(pipeline, subnormal,
                        node_with_literal(pipeline, PRIMITIVE_multiply, steps, smallest), rounded);
    }
    if (rounding == WEFT_TOWARD_ZERO) {
        double largest = ldexp(2 - ldexp(1, 1 - target.digits), target.top);
        rounded = node_with_literal(pipeline, PRIMITIVE_minimum, rounded, largest);
        rounded = node_with_literal(pipeline, PRIMITIVE_maximum, rounded, -largest);
    }
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, size, INFINITY),
                       rounded, x);
}

/* Conversions take ties to even, so the other roundings are done before, in a wider float. */
static node_id rounded_to_float(weft_pipeline *pipeline, node_id x, enum scalar_type type,
                                weft_rounding rounding)
{
    enum scalar_type own = node_type(pipeline, x);
    if (!scalar_is_float(own) && scalar_size(own) == 8)
        x = long_as_f64(pipeline, x, type == SCALAR_f64 ? rounding : WEFT_TOWARD_ZERO);
    if (scalar_size(working_float(own)) > scalar_size(type))
        x = with_precision(pipeline, node_convert(pipeline, x, working_float(own)),
                           precision_of(type), rounding);
    return node_convert(pipeline, x, type);
}

enum { X, TYPE };

static struct format cast_format(struct weft_call *call, weft_type type)
{
    weft_rounding rounding = (weft_rounding)call_integer(call, TYPE + OPTION_ROUNDING);
    bool has_others =
        call_integer(call, TYPE + OPTION_SCALE) || call_integer(call, TYPE + OPTION_WRAP);
    if (type == WEFT_BOOL && (rounding || has_others))
        call_refuse(call, TYPE, "a cast to bool takes no scale, rounding or wrap");
    if (!type_is_float(type) || !rounding)
        return call_format(call, TYPE, type);
    if (has_others)
        call_refuse(call, TYPE + OPTION_ROUNDING,
                    "expected even for a cast to %s with scale or wrap, got %s",
                    weft_type_name(type), rounding_choices[rounding]);
    return (struct format){.type = type_real(type), .rounding = rounding};
}

static node_id cast_node(weft_pipeline *pipeline, node_id x, struct format format)
{
    if (format.type == WEFT_BOOL)
        return node_nonzero(pipeline, x);
    if (type_is_float(format.type) && format.rounding != WEFT_TIES_TO_EVEN)
        return rounded_to_float(pipeline, x, type_scalar(format.type), format.rounding);
    return number_formatted(pipeline, x, format);
}

static weft_value lower_cast(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *x = call_array(call, X, ACCEPTS_COMPLEX | ACCEPTS_ANY_EXTENT);
    weft_type type = (weft_type)call_integer(call, TYPE);
    struct format format = cast_format(call, type);
    if (type_is_complex(x->type) && !type_is_complex(type))
        return call_refuse(call, TYPE,
                           "expected a complex type for %s, got %s: take its part real, or its abs",
                           weft_type_name(x->type), weft_type_name(type));
    struct value *result = value_create(pipeline, type, nullptr);
    for (int i = 0; result && i < result->leaf_count; i++) {
        node_id leaf =
            i < x->leaf_count ? x->leaves[i].node : literal_like(pipeline, x->leaves[0].node, 0);
        result->leaves[i].node = cast_node(pipeline, leaf, format);
        result->count = x->count;
    }
    return call_result(call, result);
}

static const weft_operation cast_operation = {
    "cast",
    "conversion",
    "Converts to another type, rounding and saturating.",
    {{"x", WEFT_TAKES_VALUE}, {"type", WEFT_TAKES_TYPE}, FORMAT_PARAMETERS},
    lower_cast};

const weft_operation *const conversion_family[] = {
    &cast_operation,       &rescale_operation,
    &quantize_operation,   &quantize_dynamic_operation,
    &dequantize_operation, nullptr};

weft_value weft_cast(weft_value x, weft_type type, const weft_cast_options *options)
{
    weft_cast_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x), pass_integer(type), pass_option(chosen.scale),
                                 pass_option(chosen.rounding), pass_option(chosen.wrap)};
    return apply_operation(&cast_operation, arguments);
}
