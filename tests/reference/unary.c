/* Functions of elements. Integers give exact results where a function has them. The rest lie within
 * a number of last places, of the working float, from the value in long double. */
#include <float.h>

#include "reference/elements.h"

static real sign(real x)
{
    return isnan(x) ? x : (x > 0) - (x < 0);
}

static real square(real x)
{
    return x * x;
}

static real reciprocal(real x)
{
    return 1 / x;
}

static real same(real x)
{
    return x;
}

static real relu(real x)
{
    return x < 0 ? 0 : x;
}

static real rsqrt_of(real x)
{
    return 1 / sqrtl(x);
}

static real gelu(real x)
{
    return x == -INFINITY ? 0 : x * erfcl(-x * sqrtl(0.5L)) / 2;
}

static real sigmoid(real x)
{
    return 1 / (1 + expl(-x));
}

static real silu(real x)
{
    return x == -INFINITY ? 0 : x * sigmoid(x);
}

static real phase(real a, real b)
{
    return atan2l(b, a);
}

static real squared_magnitude(real a, real b)
{
    return a * a + b * b;
}

/* glibc's powl makes an infinity of -inf to the power of -2^63. */
static real power(real x, real exponent)
{
    return powl(fmodl(exponent, 2) == 0 ? fabsl(x) : x, exponent);
}

static real leaky(real x, real slope)
{
    return x < 0 ? slope * x : x;
}

static real elu(real x, real alpha)
{
    return x < 0 ? alpha * expm1l(x) : x;
}

static real celu(real x, real alpha)
{
    return x < 0 ? alpha * expm1l(x / alpha) : x;
}

static real cauchy(real x, real c)
{
    return log1pl(square(x / c)) / 2;
}

static real cauchy_derivative(real x, real c)
{
    return x / (c * c + x * x);
}

static real cauchy_second_derivative(real x, real c)
{
    return (c - x) * (c + x) / square(c * c + x * x);
}

enum trait {
    EXACT = 1,    /* for integers; it computes as arithmetic does */
    OF_PARTS = 2, /* its two numbers are the parts of one operand */
    SQUARES = 4,  /* which may leave the working float's range */
    PASSES_X = 8, /* where that is not negative */
    FADES = 16    /* a factor of up to 1000 magnifies the rounding of a subnormal */
};

struct function {
    const char *name;
    real places;
    real (*of_one)(real);
    real (*of_two)(real, real);
    unsigned traits;
    real fallback;
};

static const struct function functions[] = {
    {"sign", 0, sign, .traits = EXACT},
    {"round", 0, rintl, .traits = EXACT},
    {"floor", 0, floorl, .traits = EXACT},
    {"ceil", 0, ceill, .traits = EXACT},
    {"trunc", 0, truncl, .traits = EXACT},
    {"square", 0.5, square, .traits = EXACT},
    {"reciprocal", 0.5, reciprocal, .traits = EXACT},
    {"conjugate", 0, same, .traits = EXACT},
    {"relu", 0, relu, .traits = EXACT},
    {"power", 1, .of_two = power, EXACT},
    {"squared_magnitude", 2, .of_two = squared_magnitude, EXACT | OF_PARTS},
    {"phase", 3, .of_two = phase, OF_PARTS},
    {"arctan2", 3, .of_two = atan2l},
    {"rsqrt", 2, rsqrt_of},
    {"cbrt", 1, cbrtl},
    {"exp", 1, expl},
    {"expm1", 2, expm1l},
    {"log", 2, logl},
    {"log1p", 2, log1pl},
    {"log10", 1, log10l},
    {"erf", 2, erfl},
    {"sin", 3, sinl},
    {"cos", 3, cosl},
    {"tan", 5, tanl},
    {"arcsin", 3, asinl},
    {"arccos", 3, acosl},
    {"arctan", 3, atanl},
    {"sinh", 2, sinhl},
    {"cosh", 2, coshl},
    {"tanh", 3, tanhl},
    {"arcsinh", 3, asinhl},
    {"arccosh", 3, acoshl},
    {"arctanh", 3, atanhl},
    {"cauchy", 6, .of_two = cauchy, SQUARES},
    {"cauchy_derivative", 3, .of_two = cauchy_derivative, SQUARES},
    {"cauchy_second_derivative", 6, .of_two = cauchy_second_derivative, SQUARES},
    {"leaky_relu", 0.5, .of_two = leaky, PASSES_X, 0.01},
    {"prelu", 0.5, .of_two = leaky, PASSES_X},
    {"elu", 3, .of_two = elu, PASSES_X | FADES, 1},
    {"celu", 4, .of_two = celu, PASSES_X | FADES, 1},
    {"gelu", 6, gelu},
    {"sigmoid", 3, sigmoid},
    {"silu", 4, silu, .traits = FADES}};

/* What holds for every element of a call. */
struct setting {
    const struct function *function;
    struct narrowing how;
    weft_type operand_type, work;
    bool integers; /* in the operands and the result */
};

static void expect_within(struct verdict *verdict, const struct point *point, int part,
                          const struct setting *setting, real value, real error)
{
    real largest = setting->work == WEFT_F32 ? FLT_MAX : DBL_MAX;
    real ends[] = {isinf(value) ? value : value - error, isinf(value) ? value : value + error};
    for (int i = 0; i < 2; i++) {
        bool may_overflow = (i ? ends[i] : -ends[i]) > largest;
        ends[i] = scalbnl(may_overflow ? ends[i] * INFINITY : ends[i], -setting->how.scale);
        if (!is_float(setting->how.type))
            ends[i] = isnan(ends[i]) ? 0 : whole(ends[i], setting->how.rounding);
    }
    expect_between(verdict, point, part, ends[0], ends[1]);
}

static real last_place(weft_type work, real size)
{
    return work == WEFT_F32 ? fmaxl(size, FLT_MIN) * FLT_EPSILON
                            : fmaxl(size, DBL_MIN) * DBL_EPSILON;
}

static bool is_moderate(weft_type work, real x)
{
    real limit = work == WEFT_F32 ? 0x1p30L : 0x1p250L;
    return x == 0 || (fabsl(x) < limit && fabsl(x) > 1 / limit);
}

/* False where the power is inexact by the rules: a fraction that is scaled up, or one of 2^64 or
 * more that is scaled down. */
static bool power_as_fraction(real x, real exponent, const struct narrowing *how,
                              struct fraction *value)
{
    unsigned_wide size = 1;
    unsigned_wide factor = (unsigned_wide)fabsl(x);
    for (uint64_t rest = (uint64_t)fabsl(exponent); rest; rest /= 2, factor *= factor)
        size *= rest % 2 ? factor : 1;
    bool huge = powl(fabsl(x), fabsl(exponent)) >= 0x1p64L;
    if (huge)
        size = (uint64_t)size | (unsigned_wide)1 << 64;
    bool negative = x < 0 && fmodl(exponent, 2) != 0;
    *value =
        exponent < 0 ? (struct fraction){negative, 1, size} : (struct fraction){negative, size, 1};
    return exponent < 0 ? how->scale >= 0 || how->wrap : !huge || how->scale <= 0;
}

static bool exact_value(const struct setting *setting, real a, real b, struct fraction *value)
{
    const struct function *function = setting->function;
    bool passes = function->traits & PASSES_X && a >= 0 && !is_float(setting->operand_type) &&
                  !is_float(setting->how.type);
    if (!passes &&
        (!setting->integers || !(function->traits & EXACT) || setting->operand_type == WEFT_CI64))
        return false;
    if (function->of_two == power)
        return power_as_fraction(a, b, &setting->how, value);
    if (function->of_one == square || function->of_two == squared_magnitude)
        *value = (struct fraction){false, (unsigned_wide)(wide)a * (wide)a + (wide)b * (wide)b, 1};
    else if (function->of_one == reciprocal)
        *value = fraction_of(1, (wide)a);
    else
        *value = fraction_of((wide)(function->of_one ? function->of_one(a) : a), 1);
    return true;
}

static void expect_function(struct verdict *verdict, const struct point *point,
                            const struct setting *setting, real a, real b)
{
    const struct function *function = setting->function;
    struct fraction exact;
    if (exact_value(setting, a, b, &exact)) {
        expect_exactly(verdict, point, 0, narrow_fraction(exact, &setting->how));
        return;
    }
    a = nearest(setting->work, a);
    b = setting->integers && function->of_two == power ? b : nearest(setting->work, b);
    if (function->traits & SQUARES &&
        !(is_moderate(setting->work, a) && is_moderate(setting->work, b)))
        return;
    real value = function->of_two ? function->of_two(a, b) : function->of_one(a);
    real error = function->places * last_place(setting->work, fabsl(value));
    if (function->traits & FADES)
        error += fmaxl(1000, fabsl(b)) * last_place(setting->work, 0);
    /* With a negative alpha, the exponential magnifies the ratio's rounding. */
    if (function->of_two == celu && b < 0 && a < 0)
        error *= 1 + a / b;
    expect_within(verdict, point, 0, setting, value, error);
}

/* The square, reciprocal or conjugate of a + bi. */
static void expect_parts(struct verdict *verdict, const struct point *point,
                         const struct setting *setting, real a, real b)
{
    real (*of_one)(real) = setting->function->of_one;
    real norm = of_one == reciprocal ? a * a + b * b : 1;
    real parts[] = {of_one == square ? a * a - b * b : a / norm,
                    of_one == square ? 2 * a * b : -b / norm};
    bool exact = setting->integers &&
                 (of_one == same || (of_one == square && setting->operand_type != WEFT_CI64));
    real error = of_one == same ? 0 : 4 * last_place(setting->work, hypotl(parts[0], parts[1]));
    for (int part = 0; part < 2; part++) {
        if (exact)
            expect_exactly(verdict, point, part,
                           narrow_fraction(fraction_of((wide)parts[part], 1), &setting->how));
        else if (of_one == same || (is_moderate(setting->work, a) && is_moderate(setting->work, b)))
            expect_within(verdict, point, part, setting, parts[part], error);
    }
}

/* An integer result with binary places, or a truncated one, has f32 only between bytes. */
static bool needs_f64(const struct call *call, const struct narrowing *how, const weft_view *layout,
                      int count)
{
    bool bytes = weft_type_size(how->type) == 1;
    for (const struct operand *each = call->operands; each < call->operands + count; each++)
        bytes &= is_constant_for(each, layout) || weft_type_size(each->view.type) == 1;
    return !is_float(how->type) && !bytes && (how->scale < 0 || how->rounding == WEFT_TOWARD_ZERO);
}

static struct setting setting_of(const struct call *call, const struct function *function,
                                 const weft_view *layout, int count)
{
    struct setting setting = {function,
                              narrowing_of(call, function->traits & OF_PARTS
                                                     ? component_type(layout->type)
                                                     : layout->type),
                              layout->type};
    weft_type arithmetic = working_type(call, count, layout, setting.how.type);
    setting.integers = arithmetic == WEFT_NO_TYPE;
    setting.work = working_type(call, count, layout, float_holding(setting.how.type, WEFT_F32));
    if (needs_f64(call, &setting.how, layout, count))
        setting.work = WEFT_F64;
    if (function->traits & EXACT && (function->of_two != power || setting.integers))
        setting.work = setting.integers ? WEFT_F64 : arithmetic;
    return setting;
}

static void unary(const struct call *call, struct verdict *verdict)
{
    const struct function *function = functions;
    while (!is_operation(call, function->name))
        function++;
    int count =
        function->of_two && !(function->traits & OF_PARTS) && is_given(&call->operands[1]) ? 2 : 1;
    struct elements elements = elements_of(call, count);
    struct setting setting = setting_of(call, function, &elements.layout, count);
    weft_view layout = elements.layout;
    layout.type = setting.how.type;
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real a = number_at(&elements.views[0], &w.point, 0);
        real b = count == 2 ? number_at(&elements.views[1], &w.point, 0) : function->fallback;
        if (is_complex(setting.operand_type))
            b = number_at(&elements.views[0], &w.point, 1);
        if (option_is(call, "keep_alpha", "true") && is_kept_alpha(call, &layout, &w.point))
            expect_exactly(verdict, &w.point, 0,
                           number_at(&elements.views[elements.lead], &w.point, 0));
        else if (is_complex(layout.type))
            expect_parts(verdict, &w.point, &setting, a, b);
        else
            expect_function(verdict, &w.point, &setting, a, b);
    }
}

static weft_type complex_holding(weft_type type)
{
    if (is_float(type))
        return fits_f32(type) ? WEFT_CF32 : WEFT_CF64;
    if (highest(type) <= INT16_MAX)
        return WEFT_CI16;
    return highest(type) <= INT32_MAX ? WEFT_CI32 : WEFT_CI64;
}

static void joined_parts(const struct call *call, struct verdict *verdict)
{
    struct elements elements = elements_of(call, 2);
    elements.layout.type = type_option(call, complex_holding(elements.layout.type));
    for (struct walk w = expect_layout(verdict, &elements.layout); walk_next(&w);)
        for (int part = 0; part < 2; part++)
            expect_exactly(verdict, &w.point, part, number_at(&elements.views[part], &w.point, 0));
}

const struct rule unary_rules[] = {{"sign", unary},
                                   {"round", unary},
                                   {"floor", unary},
                                   {"ceil", unary},
                                   {"trunc", unary},
                                   {"square", unary},
                                   {"reciprocal", unary},
                                   {"power", unary},
                                   {"conjugate", unary},
                                   {"squared_magnitude", unary},
                                   {"phase", unary},
                                   {"complex", joined_parts},
                                   {"rsqrt", unary},
                                   {"cbrt", unary},
                                   {"exp", unary},
                                   {"expm1", unary},
                                   {"log", unary},
                                   {"log1p", unary},
                                   {"log10", unary},
                                   {"erf", unary},
                                   {"sin", unary},
                                   {"cos", unary},
                                   {"tan", unary},
                                   {"arcsin", unary},
                                   {"arccos", unary},
                                   {"arctan", unary},
                                   {"arctan2", unary},
                                   {"sinh", unary},
                                   {"cosh", unary},
                                   {"tanh", unary},
                                   {"arcsinh", unary},
                                   {"arccosh", unary},
                                   {"arctanh", unary},
                                   {"cauchy", unary},
                                   {"cauchy_derivative", unary},
                                   {"cauchy_second_derivative", unary},
                                   {"relu", unary},
                                   {"prelu", unary},
                                   {"leaky_relu", unary},
                                   {"elu", unary},
                                   {"celu", unary},
                                   {"gelu", unary},
                                   {"sigmoid", unary},
                                   {"silu", unary},
                                   {nullptr, nullptr}};
