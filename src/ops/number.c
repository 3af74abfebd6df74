#include "ops/number.h"

#include "base/sizes.h"
#include "graph/types.h"

struct interval integer_interval(enum scalar_type type)
{
    uint64_t ones = UINT64_MAX >> (64 - 8 * scalar_size(type));
    if (scalar_is_signed(type))
        return (struct interval){-(long double)(ones >> 1) - 1, ones >> 1};
    return (struct interval){0, ones};
}

static struct interval hull(struct interval a, struct interval b)
{
    return (struct interval){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

long double interval_magnitude(struct interval interval)
{
    return -interval.low > interval.high ? -interval.low : interval.high;
}

bool type_holds(enum scalar_type type, struct interval interval)
{
    struct interval room = integer_interval(type);
    return room.low <= interval.low && interval.high <= room.high;
}

enum scalar_type holding_type(struct interval interval)
{
    static const enum scalar_type by_size[] = {SCALAR_u8,  SCALAR_i8,  SCALAR_u16, SCALAR_i16,
                                               SCALAR_i32, SCALAR_u32, SCALAR_i64, SCALAR_u64};
    for (int i = 0; i < COUNT_OF(by_size); i++)
        if (type_holds(by_size[i], interval))
            return by_size[i];
    return NO_SCALAR;
}

enum scalar_type common_integer_type(enum scalar_type a, enum scalar_type b)
{
    return a == b ? a : holding_type(hull(integer_interval(a), integer_interval(b)));
}

enum scalar_type working_float(enum scalar_type type)
{
    return type == SCALAR_f32 || scalar_size(type) <= 2 ? SCALAR_f32 : SCALAR_f64;
}

static const enum primitive primitive_of[] = {
    [EXACT_ADD] = PRIMITIVE_add,           [EXACT_SUBTRACT] = PRIMITIVE_subtract,
    [EXACT_MULTIPLY] = PRIMITIVE_multiply, [EXACT_DIVIDE] = PRIMITIVE_divide,
    [EXACT_ABSDIFF] = PRIMITIVE_absdiff,   [EXACT_MINIMUM] = PRIMITIVE_minimum,
    [EXACT_MAXIMUM] = PRIMITIVE_maximum,   [EXACT_ROOT] = PRIMITIVE_square_root,
};

/* The last step, for an integer or for a float that need only saturate. */
static node_id narrowed(weft_pipeline *pipeline, node_id x, struct format format)
{
    enum scalar_type type = type_scalar(format.type);
    x = format.wrap ? node_wrap(pipeline, x, type) : node_convert(pipeline, x, type);
    if (format.type != WEFT_BOOL)
        return x;
    return node_with_literal(pipeline, format.wrap ? PRIMITIVE_bit_and : PRIMITIVE_minimum, x, 1);
}

/* A u64 that has the low bits of a float from -2^63 to 2^64. */
static node_id low_bits(weft_pipeline *pipeline, node_id x)
{
    node_id negative = node_wrap(pipeline, node_convert(pipeline, x, SCALAR_i64), SCALAR_u64);
    node_id positive = node_convert(pipeline, x, SCALAR_u64);
    return node_select(pipeline, node_with_literal(pipeline, PRIMITIVE_less, x, 0), negative,
                       positive);
}

static node_id float_formatted(weft_pipeline *pipeline, node_id x, struct format format)
{
    if (format.scale != 0 || format.rounding != WEFT_TIES_TO_EVEN || format.wrap)
        x = node_computable(pipeline, x);
    if (format.scale != 0)
        x = node_binary(pipeline, PRIMITIVE_multiply, x,
                        parameter_like(pipeline, x, ldexp(1, -format.scale)));
    if (format.rounding != WEFT_TIES_TO_EVEN)
        x = node_unary(
            pipeline,
            format.rounding == WEFT_TIES_AWAY ? PRIMITIVE_round_away : PRIMITIVE_round_to_zero, x);
    return narrowed(pipeline, format.wrap ? low_bits(pipeline, x) : x, format);
}

static node_id float_result(weft_pipeline *pipeline, enum exact_operation operation, node_id a,
                            node_id b, struct format format)
{
    node_id x =
        node_binary(pipeline, primitive_of[operation], a, operation == EXACT_ROOT ? NO_NODE : b);
    return float_formatted(pipeline, x, format);
}

/* Holds the operands, and the result unless that is a quotient or root. */
static struct interval room_for(enum exact_operation operation, enum scalar_type first,
                                enum scalar_type second)
{
    struct interval a = integer_interval(first);
    struct interval b = integer_interval(second);
    struct interval room = hull(a, b);
    struct interval difference = {a.low - b.high, a.high - b.low};
    switch (operation) {
    case EXACT_ADD:
        return hull(room, (struct interval){a.low + b.low, a.high + b.high});
    case EXACT_SUBTRACT:
        return hull(room, difference);
    case EXACT_MULTIPLY:
        room = hull(room, (struct interval){a.low * b.high, a.low * b.low});
        return hull(room, (struct interval){a.high * b.low, a.high * b.high});
    case EXACT_ABSDIFF:
        return hull(room, (struct interval){0, interval_magnitude(difference)});
    default:
        return room;
    }
}

/* The float type whose own rounding is too fine to change the rounded result; or NO_SCALAR. */
static enum scalar_type faithful_float(enum exact_operation operation, struct interval room,
                                       int scale)
{
    int growth = scale < 0 ? -scale : 0;
    long double reach =
        ldexpl(interval_magnitude(room), operation == EXACT_ROOT ? 2 * growth + 1 : growth);
    if (reach < 0x1p22L)
        return SCALAR_f32;
    return reach < 0x1p51L ? SCALAR_f64 : NO_SCALAR;
}

static node_id slow_result(weft_pipeline *pipeline, enum exact_operation operation, node_id a,
                           node_id b, struct format format)
{
    bool signed_result = scalar_is_signed(type_scalar(format.type));
    int mode = (int)operation | (format.scale - EXACT_LEAST_SCALE) << EXACT_SCALE_SHIFT;
    mode |= scalar_is_signed(node_type(pipeline, a)) ? EXACT_SIGNED_A : 0;
    mode |= scalar_is_signed(node_type(pipeline, b)) ? EXACT_SIGNED_B : 0;
    mode |= signed_result ? EXACT_SIGNED_RESULT : 0;
    mode |= format.negated ? EXACT_NEGATE : 0;
    mode |= format.wrap ? EXACT_WRAP : 0;
    mode |= format.rounding == WEFT_TIES_AWAY ? EXACT_TIES_AWAY : 0;
    mode |= format.rounding == WEFT_TOWARD_ZERO ? EXACT_TOWARD_ZERO : 0;
    a = node_wrap(pipeline, a, SCALAR_u64);
    b = node_wrap(pipeline, b, SCALAR_u64);
    node_id modes =
        format.scale ? parameter_like(pipeline, a, mode) : literal_like(pipeline, a, mode);
    node_id x = node_map(pipeline, PRIMITIVE_exact, a, b, modes);
    return narrowed(pipeline, signed_result ? node_wrap(pipeline, x, SCALAR_i64) : x, format);
}

/* The one primitive of the result's type that does all but a negative scale, or PRIMITIVE_COUNT. */
static enum primitive direct_primitive(enum exact_operation operation, enum scalar_type a,
                                       enum scalar_type b, struct format format)
{
    if (format.scale > 0)
        return PRIMITIVE_COUNT;
    if (format.wrap)
        return operation <= EXACT_MULTIPLY ? primitive_of[operation] : PRIMITIVE_COUNT;
    enum scalar_type type = type_scalar(format.type);
    if (common_integer_type(a, type) != type || common_integer_type(b, type) != type)
        return PRIMITIVE_COUNT;
    if (operation == EXACT_ADD || operation == EXACT_SUBTRACT)
        return operation == EXACT_ADD ? PRIMITIVE_add_saturate : PRIMITIVE_subtract_saturate;
    return operation == EXACT_ABSDIFF ? PRIMITIVE_absdiff : PRIMITIVE_COUNT;
}

static node_id in_type(weft_pipeline *pipeline, enum primitive primitive, node_id a, node_id b,
                       enum scalar_type type)
{
    a = node_wrap(pipeline, a, type);
    return node_binary(pipeline, primitive, a, node_wrap(pipeline, b, type));
}

/* x * 2^-scale for a negative scale, saturated to a type of up to 32 bits. Whatever saturates
 * before it grows does so after, and so does all but 0 once it grows by the type's width. */
static node_id grown(weft_pipeline *pipeline, node_id x, struct format format)
{
    static const enum scalar_type twice_as_wide[] = {
        [SCALAR_u8] = SCALAR_u16,  [SCALAR_i8] = SCALAR_i16,  [SCALAR_u16] = SCALAR_u32,
        [SCALAR_i16] = SCALAR_i32, [SCALAR_u32] = SCALAR_u64, [SCALAR_i32] = SCALAR_i64};
    enum scalar_type type = type_scalar(format.type);
    x = node_wrap(pipeline, node_convert(pipeline, x, type), twice_as_wide[type]);
    int64_t factor = (int64_t)1 << smaller(-format.scale, 8 * (int64_t)scalar_size(type));
    x = node_binary(pipeline, PRIMITIVE_multiply, x, size_like(pipeline, x, factor));
    return narrowed(pipeline, x, format);
}

/* x * 2^-scale, for a positive scale below the type's width. It rises from the floor where the bits
 * that are shifted out pass a level. */
static node_id shifted_unevenly(weft_pipeline *pipeline, node_id x, struct format format)
{
    enum scalar_type type = node_type(pipeline, x);
    int64_t mask = (int64_t)(((uint64_t)1 << format.scale) - 1);
    bool away = format.rounding == WEFT_TIES_AWAY;
    node_id down =
        node_binary(pipeline, PRIMITIVE_shift_right, x, size_like(pipeline, x, format.scale));
    if (!away && !scalar_is_signed(type))
        return down;
    node_id level = size_like(pipeline, x, away ? mask / 2 : mask);
    if (scalar_is_signed(type)) {
        node_id negative = node_with_literal(pipeline, PRIMITIVE_less, x, 0);
        level =
            node_select(pipeline, negative, size_like(pipeline, x, away ? mask / 2 + 1 : 0), level);
    }
    node_id rest = node_binary(pipeline, PRIMITIVE_bit_and, x, size_like(pipeline, x, mask));
    node_id rises = node_binary(pipeline, PRIMITIVE_less, level, rest);
    return node_binary(pipeline, PRIMITIVE_add, down, node_wrap(pipeline, rises, type));
}

/* Whether whole_formatted takes an integer of that type. */
static bool stays_whole(enum scalar_type type, struct format format)
{
    if (format.scale < 0)
        return !format.wrap && scalar_size(type_scalar(format.type)) < 8;
    return format.rounding == WEFT_TIES_TO_EVEN || format.scale < 8 * scalar_size(type);
}

static node_id whole_formatted(weft_pipeline *pipeline, node_id x, struct format format)
{
    if (format.scale < 0)
        return grown(pipeline, x, format);
    if (format.scale > 0 && format.rounding == WEFT_TIES_TO_EVEN)
        x = node_binary(pipeline, PRIMITIVE_shift_right_even, x,
                        size_like(pipeline, x, format.scale));
    else if (format.scale > 0)
        x = shifted_unevenly(pipeline, x, format);
    return narrowed(pipeline, x, format);
}

static node_id integer_result(weft_pipeline *pipeline, enum exact_operation operation, node_id a,
                              node_id b, struct format format)
{
    if (format.negated)
        return slow_result(pipeline, operation, a, b, format);
    enum scalar_type type = type_scalar(format.type);
    enum primitive direct =
        direct_primitive(operation, node_type(pipeline, a), node_type(pipeline, b), format);
    if (direct != PRIMITIVE_COUNT && stays_whole(type, format))
        return whole_formatted(pipeline, in_type(pipeline, direct, a, b, type), format);

    struct interval room = room_for(operation, node_type(pipeline, a), node_type(pipeline, b));
    enum scalar_type wide = holding_type(room);
    bool whole = operation != EXACT_DIVIDE && operation != EXACT_ROOT;
    if (whole && wide != NO_SCALAR && stays_whole(wide, format))
        return whole_formatted(pipeline, in_type(pipeline, primitive_of[operation], a, b, wide),
                               format);

    enum scalar_type real = faithful_float(operation, room, format.scale);
    if (real == NO_SCALAR)
        return slow_result(pipeline, operation, a, b, format);
    a = node_convert(pipeline, a, real);
    return float_result(pipeline, operation, a, node_convert(pipeline, b, real), format);
}

node_id number_result(weft_pipeline *pipeline, enum exact_operation operation, node_id a, node_id b,
                      struct format format)
{
    bool floats = scalar_is_float(node_type(pipeline, a));
    if (!pipeline_ok(pipeline))
        return NO_NODE;
    node_id result = (floats ? float_result : integer_result)(pipeline, operation, a, b, format);
    if (operation != EXACT_DIVIDE || !format.wrap)
        return result;
    /* x / 0 has no low bits to keep. */
    format.wrap = false;
    node_id saturated = (floats ? float_result : integer_result)(pipeline, operation, a, b, format);
    return node_select(pipeline, node_nonzero(pipeline, b), result, saturated);
}

node_id number_formatted(weft_pipeline *pipeline, node_id x, struct format format)
{
    enum scalar_type type = node_type(pipeline, x);
    /* A scale may take a narrow float to where only f64 reaches. */
    if (scalar_is_float(type) && type_scalar(type_real(format.type)) == SCALAR_f64)
        x = node_convert(pipeline, x, SCALAR_f64);
    if (scalar_is_float(type))
        return float_formatted(pipeline, x, format);
    if (format.scale == 0)
        return narrowed(pipeline, x, format);
    if (!type_is_float(format.type) && stays_whole(type, format))
        return whole_formatted(pipeline, x, format);
    if (!type_is_float(format.type))
        return integer_result(pipeline, EXACT_MAXIMUM, x, x, format);
    enum scalar_type result = type_scalar(format.type);
    enum scalar_type real = result >= SCALAR_f16 ? working_float(type) : result;
    return float_formatted(pipeline, node_convert(pipeline, x, real), format);
}

node_id integer_widened(weft_pipeline *pipeline, enum exact_operation operation, node_id a,
                        node_id b)
{
    enum scalar_type wide =
        holding_type(room_for(operation, node_type(pipeline, a), node_type(pipeline, b)));
    if (wide != NO_SCALAR)
        return in_type(pipeline, primitive_of[operation], a, b, wide);
    return integer_result(
        pipeline, operation, a, b,
        (struct format){.type = operation == EXACT_ABSDIFF ? WEFT_U64 : WEFT_I64});
}

/* Rounding a 64-bit integer keeps its order with any float that it does not then equal. Where it
 * does, that float is an integer too, and in range once the largest are kept from rounding up. */
static node_id compared_with_float(weft_pipeline *pipeline, enum primitive comparison, node_id a,
                                   node_id b)
{
    bool integer_first = !scalar_is_float(node_type(pipeline, a));
    enum scalar_type type = node_type(pipeline, integer_first ? a : b);
    node_id reals[] = {node_convert(pipeline, a, SCALAR_f64), NO_NODE};
    reals[1] = node_convert(pipeline, b, SCALAR_f64);
    double largest = nextafter((double)integer_interval(type).high, 0);
    reals[!integer_first] =
        node_with_literal(pipeline, PRIMITIVE_minimum, reals[!integer_first], largest);
    a = node_convert(pipeline, a, type);
    node_id as_integers = node_binary(pipeline, comparison, a, node_convert(pipeline, b, type));
    node_id as_reals = node_binary(pipeline, comparison, reals[0], reals[1]);
    return node_select(pipeline, node_binary(pipeline, PRIMITIVE_equal, reals[0], reals[1]),
                       as_integers, as_reals);
}

static bool is_long_integer(enum scalar_type type)
{
    return type == SCALAR_i64 || type == SCALAR_u64;
}

node_id number_compared(weft_pipeline *pipeline, enum primitive comparison, node_id a, node_id b)
{
    enum scalar_type first = node_type(pipeline, a);
    enum scalar_type second = node_type(pipeline, b);
    if (!scalar_is_float(first) && !scalar_is_float(second)) {
        enum scalar_type common = common_integer_type(first, second);
        if (common != NO_SCALAR)
            return in_type(pipeline, comparison, a, b, common);
        return node_with_literal(pipeline, comparison,
                                 integer_widened(pipeline, EXACT_SUBTRACT, a, b), 0);
    }
    if (is_long_integer(first) || is_long_integer(second))
        return compared_with_float(pipeline, comparison, a, b);
    enum scalar_type real = common_float(first, second);
    a = node_convert(pipeline, a, real);
    return node_binary(pipeline, comparison, a, node_convert(pipeline, b, real));
}
