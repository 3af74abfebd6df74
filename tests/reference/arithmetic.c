/* Integers give the exact value, scaled and rounded once. Floats of one type give the correctly
 * rounded result of their working type. Where types are mixed the rules leave the working type
 * open, so anything from the exact result to that of f64, or of f32 if that suits, will do. */
#include "reference/elements.h"

enum kind {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    ABSDIFF,
    MINIMUM,
    MAXIMUM,
    ABS,
    NEGATIVE,
    SQRT,
    NORMALIZE,
    CAST
};

/* Its operands are those of a call at one point. */
struct formula {
    enum kind kind;
    int arity;
    struct narrowing how;
    bool integers; /* in the operands' arrays and the result */
    bool uniform;  /* floats that all share one working type */
    bool f32_suits;
};

static real exactly(enum kind kind, real a, real b)
{
    switch (kind) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case ABSDIFF:
        return fabsl(a - b);
    case MINIMUM:
        return a < b || isnan(a) ? a : b;
    case MAXIMUM:
        return a > b || isnan(a) ? a : b;
    case ABS:
        return fabsl(a);
    case NEGATIVE:
        return -a;
    case SQRT:
        return sqrtl(a);
    default:
        return a;
    }
}

/* Rounding a long double result again would not always give the correctly rounded f64. */
static double in_f64(enum kind kind, double a, double b)
{
    switch (kind) {
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return a / b;
    case ABSDIFF:
        return fabs(a - b);
    case SQRT:
        return sqrt(a);
    default:
        return (double)exactly(kind, a, b);
    }
}

/* WEFT_NO_TYPE works in long double. */
static real worked_in(weft_type work, enum kind kind, real a, real b)
{
    if (work == WEFT_NO_TYPE)
        return exactly(kind, a, b);
    if (work == WEFT_F64)
        return in_f64(kind, (double)a, (double)b);
    return (float)in_f64(kind, (float)a, (float)b);
}

static real float_result(const struct formula *formula, weft_type work, const real *x)
{
    real value = formula->kind == NORMALIZE
                     ? worked_in(work, DIVIDE, worked_in(work, SUBTRACT, x[0], x[1]), x[2])
                     : worked_in(work, formula->kind, x[0], x[1]);
    if (formula->how.scale != 0)
        value = scalbnl(value, -formula->how.scale);
    if (is_float(formula->how.type))
        return formula->how.rounding
                   ? rounded_float(component_type(formula->how.type), value, formula->how.rounding)
                   : value;
    return isnan(value) ? 0 : whole(value, formula->how.rounding);
}

static real integer_result(const struct formula *formula, const real *x)
{
    wide a = (wide)x[0];
    wide b = (wide)x[1];
    struct fraction value = fraction_of(a, b);
    switch (formula->kind) {
    case SQRT:
        return narrow_root(a, &formula->how);
    case DIVIDE:
        break;
    case MULTIPLY:
        value = (struct fraction){value.negative, value.numerator * value.denominator, 1};
        break;
    case NORMALIZE:
        value = fraction_of(a - b, (wide)x[2]);
        /* The difference saturates at 64 bits and a sign. */
        value.numerator = value.numerator >> 64 ? UINT64_MAX : value.numerator;
        break;
    case ADD:
        value = fraction_of(a + b, 1);
        break;
    case SUBTRACT:
    case ABSDIFF:
        value = fraction_of(formula->kind == ABSDIFF && a < b ? b - a : a - b, 1);
        break;
    default:
        value = fraction_of((wide)exactly(formula->kind, x[0], x[1]), 1);
    }
    return narrow_fraction(value, &formula->how);
}

static void expect_real(struct verdict *verdict, const struct point *point, int part,
                        const struct formula *formula, const real *x)
{
    if (formula->kind == CAST && formula->how.type == WEFT_BOOL) {
        expect_exactly(verdict, point, part, x[0] != 0);
    } else if (formula->integers) {
        expect_exactly(verdict, point, part, integer_result(formula, x));
    } else if (formula->kind == CAST) {
        expect_exactly(verdict, point, part, float_result(formula, WEFT_NO_TYPE, x));
    } else if (formula->uniform) {
        weft_type work = fits_f32(formula->how.type) ? WEFT_F32 : WEFT_F64;
        expect_exactly(verdict, point, part, float_result(formula, work, x));
    } else {
        real exact = float_result(formula, WEFT_NO_TYPE, x);
        real in_64 = float_result(formula, WEFT_F64, x);
        real in_32 = formula->f32_suits ? float_result(formula, WEFT_F32, x) : in_64;
        if (!isnan(exact) == !isnan(in_64) && !isnan(exact) == !isnan(in_32))
            expect_between(verdict, point, part, fminl(exact, fminl(in_64, in_32)),
                           fmaxl(exact, fmaxl(in_64, in_32)));
    }
}

/* Products, quotients and magnitudes of complex numbers a + bi and c + di. Products of parts of up
 * to 32 bits are exact; the rest round at most 8 times in the working float. */
static void expect_complex(struct verdict *verdict, const struct point *point, int part,
                           const struct formula *formula, const real *re, const real *im)
{
    bool divides = formula->kind == DIVIDE;
    real a = re[0], b = im[0], c = re[1], d = divides ? -im[1] : im[1];
    real first = part == 0 ? a * c : a * d;
    real second = part == 0 ? -b * d : b * c;
    weft_type type = formula->how.type;
    if (formula->integers && formula->kind == MULTIPLY && type != WEFT_CI64 && c == rintl(c)) {
        wide sum = (wide)first + (wide)second;
        expect_exactly(verdict, point, part, narrow_fraction(fraction_of(sum, 1), &formula->how));
        return;
    }
    real value = (first + second) / (divides ? c * c + d * d : 1);
    real size = hypotl(a, b) * (divides ? 1 / hypotl(c, d) : hypotl(c, d));
    if (formula->kind == ABS)
        value = size = hypotl(a, b);
    real squares = a * a + b * b + c * c + d * d;
    real tolerance = rounding_tolerance(is_float(type) ? type : WEFT_F64, 8, size);
    if (isinf(tolerance + rounding_tolerance(type, 1, squares)))
        return;
    real low = scalbnl(value - tolerance, -formula->how.scale);
    real high = scalbnl(value + tolerance, -formula->how.scale);
    if (is_float(type))
        expect_between(verdict, point, part, low, high);
    else
        expect_between(verdict, point, part, whole(low, formula->how.rounding),
                       whole(high, formula->how.rounding));
}

static struct formula formula_of(const struct call *call, weft_type operand_type)
{
    struct formula formula = {ADD};
    while (!is_operation(call, arithmetic_rules[formula.kind].operation))
        formula.kind++;
    formula.arity = formula.kind == NORMALIZE ? 3 : 1 + (formula.kind < ABS);
    formula.how =
        narrowing_of(call, formula.kind == ABS ? component_type(operand_type) : operand_type);
    weft_type type = formula.how.type;
    formula.integers = !is_float(type);
    formula.uniform = is_float(type);
    bool all_fit = true;
    bool has_floats = is_float(type);
    for (int i = 0; i < formula.arity; i++) {
        weft_type own = call->operands[i].view.type;
        if (call->operands[i].is_text)
            continue;
        formula.integers &= !is_float(own);
        formula.uniform &= is_float(own) && fits_f32(own) == fits_f32(type);
        all_fit &= fits_f32(own);
        has_floats |= is_float(own);
    }
    formula.f32_suits = (has_floats && all_fit) || (is_float(type) && fits_f32(type)) ||
                        (is_float(operand_type) && fits_f32(operand_type));
    return formula;
}

static bool are_whole(const real *x)
{
    return x[0] == rintl(x[0]) && x[1] == rintl(x[1]) && x[2] == rintl(x[2]);
}

static void arithmetic(const struct call *call, struct verdict *verdict)
{
    int arity = formula_of(call, WEFT_U8).arity;
    weft_view layout = joint_layout(call->operands, arity);
    struct formula formula = formula_of(call, layout.type);
    bool mixes_parts = is_complex(layout.type) &&
                       (formula.kind == MULTIPLY || formula.kind == DIVIDE || formula.kind == ABS);
    weft_view views[3];
    int kept = 0;
    for (int i = arity - 1; i >= 0; i--) {
        views[i] = spread(&call->operands[i], &layout);
        kept = is_constant_for(&call->operands[i], &layout) ? kept : i;
    }
    bool keeps_alpha = option_is(call, "keep_alpha", "true");
    layout.type = formula.how.type;
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real x[2][3] = {{0}};
        for (int i = 0; i < arity; i++)
            for (int part = 0; part < 2; part++)
                x[part][i] = number_at(&views[i], &w.point, part);
        /* A fractional constant takes both parts of a complex number through floats. */
        struct formula here = formula;
        here.integers &= are_whole(x[0]) && are_whole(x[1]);
        for (int part = 0; part < component_count(layout.type); part++) {
            if (keeps_alpha && is_kept_alpha(call, &layout, &w.point))
                expect_exactly(verdict, &w.point, part, x[part][kept]);
            else if (mixes_parts)
                expect_complex(verdict, &w.point, part, &formula, x[0], x[1]);
            else
                expect_real(verdict, &w.point, part, &here, x[part]);
        }
    }
}

/* In the order of enum kind. */
const struct rule arithmetic_rules[] = {
    {"add", arithmetic},     {"subtract", arithmetic},  {"multiply", arithmetic},
    {"divide", arithmetic},  {"absdiff", arithmetic},   {"minimum", arithmetic},
    {"maximum", arithmetic}, {"abs", arithmetic},       {"negative", arithmetic},
    {"sqrt", arithmetic},    {"normalize", arithmetic}, {"cast", arithmetic},
    {nullptr, nullptr}};
