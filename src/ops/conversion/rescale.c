/* Linear maps from one range to another. */
#include "ops/arithmetic/integers.h"
#include "ops/arithmetic/task.h"
#include "ops/conversion/operations.h"
#include "weft/conversion.h"

enum { X, TYPE, LOW, HIGH, TO_LOW, TO_HIGH, ROUNDING };

static node_id with_bits(weft_pipeline *pipeline, enum primitive primitive, node_id x,
                         uint64_t bits)
{
    struct shape shape = node_shape(pipeline, x);
    return node_binary(
        pipeline, primitive, x,
        node_literal(pipeline, node_type(pipeline, x), &shape, (union scalar){bits}));
}

/* Between a signed integer's bits and its distance from the type's minimum, either way. */
static node_id sign_flipped(weft_pipeline *pipeline, node_id bits, weft_type type)
{
    if (!scalar_is_signed(type_scalar(type)))
        return bits;
    return with_bits(pipeline, PRIMITIVE_bit_xor, bits, UINT64_C(1) << (integer_bits(type) - 1));
}

/* Steps of the wide type in one of the narrow type: an odd whole number, such as 257. */
static uint64_t step_ratio(weft_type wide, weft_type narrow)
{
    return (UINT64_MAX >> (64 - integer_bits(wide))) / (UINT64_MAX >> (64 - integer_bits(narrow)));
}

static node_id from_distance(weft_pipeline *pipeline, node_id distance, weft_type type)
{
    distance = node_wrap(pipeline, distance, unsigned_like(type_scalar(type)));
    return node_wrap(pipeline, sign_flipped(pipeline, distance, type), type_scalar(type));
}

/* The top bits are less than one step from the quotient, and what they leave says which way. */
static node_id narrowed_distance(weft_pipeline *pipeline, node_id distance, weft_type from,
                                 weft_type to, weft_rounding rounding)
{
    uint64_t ratio = step_ratio(from, to);
    node_id top = with_bits(pipeline, PRIMITIVE_shift_right, distance,
                            (uint64_t)(integer_bits(from) - integer_bits(to)));
    node_id left = node_binary(pipeline, PRIMITIVE_subtract, distance,
                               with_bits(pipeline, PRIMITIVE_multiply, top, ratio));
    left = node_wrap(pipeline, left, integer_of_size(scalar_size(type_scalar(from)), true));
    node_id zero = literal_like(pipeline, left, 0);
    node_id reach =
        rounding == WEFT_TOWARD_ZERO ? zero : with_bits(pipeline, PRIMITIVE_add, zero, ratio / 2);
    node_id up = node_binary(pipeline, PRIMITIVE_less, reach, left);
    node_id down = node_binary(pipeline, PRIMITIVE_less, left,
                               node_binary(pipeline, PRIMITIVE_subtract, zero, reach));

    enum scalar_type type = type_scalar(to);
    node_id x = from_distance(pipeline, top, to);
    if (rounding == WEFT_TOWARD_ZERO && !scalar_is_signed(type))
        return node_binary(pipeline, PRIMITIVE_subtract, x, node_wrap(pipeline, down, type));
    if (rounding == WEFT_TOWARD_ZERO) {
        up = node_binary(pipeline, PRIMITIVE_bit_and, up,
                         node_with_literal(pipeline, PRIMITIVE_less, x, 0));
        down = node_binary(pipeline, PRIMITIVE_bit_and, down,
                           node_binary(pipeline, PRIMITIVE_less, literal_like(pipeline, x, 0), x));
    }
    x = node_binary(pipeline, PRIMITIVE_add, x, node_wrap(pipeline, up, type));
    return node_binary(pipeline, PRIMITIVE_subtract, x, node_wrap(pipeline, down, type));
}

/* All of one integer type on to all of another, exactly. */
static node_id between_types(weft_pipeline *pipeline, node_id x, weft_type from, weft_type to,
                             weft_rounding rounding)
{
    node_id distance =
        sign_flipped(pipeline, node_wrap(pipeline, x, unsigned_like(type_scalar(from))), from);
    if (integer_bits(to) < integer_bits(from))
        return narrowed_distance(pipeline, distance, from, to, rounding);
    distance = node_wrap(pipeline, distance, unsigned_like(type_scalar(to)));
    if (from == WEFT_BOOL &&
        to != WEFT_BOOL) /* the same product, which a GPU does four at a time */
        distance = node_binary(pipeline, PRIMITIVE_subtract, literal_like(pipeline, distance, 0),
                               distance);
    else if (integer_bits(to) > integer_bits(from))
        distance = with_bits(pipeline, PRIMITIVE_multiply, distance, step_ratio(to, from));
    return from_distance(pipeline, distance, to);
}

static struct interval own_range(weft_type type)
{
    return type == WEFT_BOOL || type_is_float(type) ? (struct interval){0, 1}
                                                    : integer_interval(type_scalar(type));
}

struct range {
    node_id low, high;
};

/* The product comes before the quotient, so that whole numbers are rounded only once. */
static node_id between_ranges(weft_pipeline *pipeline, node_id x, struct range from,
                              struct range to, struct format format)
{
    node_id span = node_binary(pipeline, PRIMITIVE_subtract, from.high, from.low);
    node_id spreads = node_nonzero(pipeline, span);
    span = node_select(pipeline, spreads, span, literal_like(pipeline, span, 1));
    to.high = node_select(pipeline, spreads, to.high, to.low);
    node_id y = node_binary(pipeline, PRIMITIVE_subtract, x, from.low);
    y = node_binary(pipeline, PRIMITIVE_multiply, y,
                    node_binary(pipeline, PRIMITIVE_subtract, to.high, to.low));
    y = node_binary(pipeline, PRIMITIVE_add, node_binary(pipeline, PRIMITIVE_divide, y, span),
                    to.low);
    /* The top end may come out a hair short, which rounding to the nearest integer hides. */
    if (type_is_float(format.type) || format.rounding == WEFT_TOWARD_ZERO)
        y = node_select(pipeline, node_binary(pipeline, PRIMITIVE_equal, x, from.high), to.high, y);
    return number_formatted(pipeline, y, format);
}

/* Where no end is given, and either type is a float, the ends are known and most steps drop out. */
static node_id between_own_ranges(weft_pipeline *pipeline, node_id x, struct interval from,
                                  struct interval to)
{
    if (from.low != 0)
        x = node_with_literal(pipeline, PRIMITIVE_subtract, x, (double)from.low);
    if (to.high != 1)
        x = node_with_literal(pipeline, PRIMITIVE_multiply, x, (double)(to.high - to.low));
    if (from.high != 1)
        x = node_with_literal(pipeline, PRIMITIVE_divide, x, (double)(from.high - from.low));
    return to.low != 0 ? node_with_literal(pipeline, PRIMITIVE_add, x, (double)to.low) : x;
}

static weft_value lower_with_ends(struct weft_call *call, weft_type from, struct format format)
{
    struct interval source = own_range(from);
    struct interval target = own_range(format.type);
    const long double fallbacks[] = {source.low, source.high, target.low, target.high};
    struct operand operands[1 + COUNT_OF(fallbacks)] = {call_operand(call, X, ACCEPTS_ANY_EXTENT)};
    for (int i = 0; i < COUNT_OF(fallbacks); i++)
        operands[1 + i] =
            call_operand_or(call, LOW + i, weft_number((double)fallbacks[i]), ACCEPTS_ANY_EXTENT);
    struct frame frame = frame_around(call, operands, COUNT_OF(operands), -1);
    node_id nodes[COUNT_OF(operands)];
    for (int i = 0; i < COUNT_OF(operands); i++)
        nodes[i] = frame_node(&frame, &operands[i], 0, float_between(from, format.type));
    node_id x = between_ranges(call->pipeline, nodes[0], (struct range){nodes[1], nodes[2]},
                               (struct range){nodes[3], nodes[4]}, format);
    return frame_result(&frame, value_of_node(call->pipeline, format.type, x, NO_NODE));
}

static weft_value lower_rescale(struct weft_call *call)
{
    weft_pipeline *pipeline = call->pipeline;
    const struct value *source = call_array(call, X, ACCEPTS_ANY_EXTENT);
    weft_type from = source->type;
    weft_type to = (weft_type)call_integer(call, TYPE);
    if (type_is_complex(to))
        return call_refuse(call, TYPE, "expected a real type, got %s", weft_type_name(to));
    struct format format = {.type = to, .rounding = call_rounding(call, ROUNDING, to)};
    for (int i = LOW; i <= TO_HIGH; i++)
        if (call_has(call, i))
            return lower_with_ends(call, from, format);
    node_id x = source->leaves[0].node;
    if (type_is_float(from) || type_is_float(to)) {
        x = node_convert(pipeline, x, float_between(from, to));
        x = number_formatted(
            pipeline, between_own_ranges(pipeline, x, own_range(from), own_range(to)), format);
    } else {
        x = between_types(pipeline, x, from, to, format.rounding);
    }
    return call_result(call, value_of_node(pipeline, to, x, source->count));
}

const weft_operation rescale_operation = {
    "rescale",
    "conversion",
    "Maps a range on to another. By default each is its type's: 0 to 1 for floats.",
    {{"x", WEFT_TAKES_VALUE},
     {"type", WEFT_TAKES_TYPE},
     {"low", WEFT_TAKES_VALUE, "x's type's"},
     {"high", WEFT_TAKES_VALUE, "x's type's"},
     {"to_low", WEFT_TAKES_VALUE, "the type's"},
     {"to_high", WEFT_TAKES_VALUE, "the type's"},
     ROUNDING_PARAMETER},
    lower_rescale};

weft_value weft_rescale(weft_value x, weft_type type, const weft_rescale_options *options)
{
    weft_rescale_options chosen = OPTIONS_OR_DEFAULTS(options);
    weft_argument arguments[] = {pass_value(x),
                                 pass_integer(type),
                                 pass_value(chosen.low),
                                 pass_value(chosen.high),
                                 pass_value(chosen.to_low),
                                 pass_value(chosen.to_high),
                                 pass_option(chosen.rounding)};
    return apply_operation(&rescale_operation, arguments);
}
