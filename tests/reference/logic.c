#include "reference/elements.h"

/* A number from the text takes the precision of the float array that it meets. */
static real as_met(const struct operand *operand, real value, weft_type array)
{
    if (!operand->is_text || !is_float(array))
        return value;
    return nearest(fits_f32(array) ? WEFT_F32 : WEFT_F64, value);
}

static bool holds(const struct call *call, real a, real b)
{
    if (is_operation(call, "less"))
        return a < b;
    if (is_operation(call, "less_equal"))
        return a <= b;
    if (is_operation(call, "greater"))
        return a > b;
    return is_operation(call, "greater_equal") ? a >= b : a == b;
}

static void compare(const struct call *call, struct verdict *verdict)
{
    const struct operand *operands = call->operands;
    weft_view joint = joint_layout(operands, 2);
    weft_view layout = with_type(&joint, WEFT_BOOL);
    weft_view a = spread(&operands[0], &layout);
    weft_view b = spread(&operands[1], &layout);
    int parts = is_complex(a.type) || is_complex(b.type) ? 2 : 1;
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        bool all = true;
        for (int part = 0; part < parts; part++)
            all &= holds(call, as_met(&operands[0], number_at(&a, &w.point, part), joint.type),
                         as_met(&operands[1], number_at(&b, &w.point, part), joint.type));
        expect_exactly(verdict, &w.point, 0, all != is_operation(call, "not_equal"));
    }
}

/* The arguments `first` and `second` are the choices where the mask selects and where it does not.
 */
static void expect_chosen(const struct call *call, struct verdict *verdict, const weft_view *layout,
                          int first, int second)
{
    weft_view mask = spread_mask(option(call, "mask"), layout);
    const struct operand *operands[] = {&call->operands[first], &call->operands[second]};
    weft_view choices[] = {spread(operands[0], layout), spread(operands[1], layout)};
    for (struct walk w = expect_layout(verdict, layout); walk_next(&w);) {
        int chosen = number_at(&mask, &w.point, 0) == 0 || is_kept_alpha(call, layout, &w.point);
        for (int part = 0; part < component_count(layout->type); part++)
            expect_exactly(verdict, &w.point, part,
                           as_met(operands[chosen], number_at(&choices[chosen], &w.point, part),
                                  layout->type));
    }
}

static void where(const struct call *call, struct verdict *verdict)
{
    weft_view layout = joint_layout(call->operands + 1, 2);
    expect_chosen(call, verdict, &layout, 1, 2);
}

static void masked_fill(const struct call *call, struct verdict *verdict)
{
    expect_chosen(call, verdict, &call->operands[0].view, 2, 0);
}

/* A part of a constant or an array, as it meets the first operand at that point. */
static real met_at(const struct call *call, const struct operand *operand,
                   const struct point *point, int part)
{
    const weft_view *x = &call->operands[0].view;
    weft_view numbers = spread(operand, x);
    return as_met(operand, number_at(&numbers, point, part), x->type);
}

static real magnitude_at(const weft_view *view, const struct point *point)
{
    real re = number_at(view, point, 0);
    real im = number_at(view, point, 1);
    return sqrtl(re * re + im * im);
}

struct side {
    bool less;
    const struct operand *level, *value;
};

/* Gives whether the side decides the element. Magnitudes in f64 that are a rounding away from the
 * level could fall on either side of it. */
static bool expect_side(const struct call *call, struct verdict *verdict, const struct point *point,
                        struct side side)
{
    const weft_view *x = &call->operands[0].view;
    bool complex_x = is_complex(x->type);
    real tested = complex_x ? magnitude_at(x, point) : number_at(x, point, 0);
    real level = met_at(call, side.level, point, 0);
    if (complex_x && tested != level && fabsl(tested - level) < 0x1p-51L * tested)
        return true;
    if (!(side.less ? tested < level : tested > level))
        return false;
    for (int part = 0; part < component_count(x->type); part++) {
        if (is_given(side.value) || !complex_x) {
            expect_exactly(
                verdict, point, part,
                met_at(call, is_given(side.value) ? side.value : side.level, point, part));
            continue;
        }
        real scaled = tested == 0 ? 0 : number_at(x, point, part) / tested * fmaxl(level, 0);
        expect_near(verdict, point, part, scaled, rounding_tolerance(x->type, 5, fabsl(scaled)));
    }
    return true;
}

static void threshold(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    struct side sides[] = {{true, option(call, "low"), option(call, "below")},
                           {false, option(call, "high"), option(call, "above")}};
    if (is_operation(call, "threshold"))
        sides[0] = (struct side){option_is(call, "comparison", "less"), option(call, "level"),
                                 option(call, "value")};
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        bool decided = false;
        for (int i = 0; i < 2 && !decided && !is_kept_alpha(call, x, &w.point); i++)
            decided = is_given(sides[i].level) && expect_side(call, verdict, &w.point, sides[i]);
        for (int part = 0; part < component_count(x->type) && !decided; part++)
            expect_exactly(verdict, &w.point, part, number_at(x, &w.point, part));
    }
}

static void clip(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        real element = number_at(x, &w.point, 0);
        for (int i = 1; i <= 2 && !is_kept_alpha(call, x, &w.point); i++) {
            if (!is_given(&call->operands[i]))
                continue;
            real bound = nearest(x->type, met_at(call, &call->operands[i], &w.point, 0));
            element =
                isnan(bound) || (i == 1 ? element < bound : element > bound) ? bound : element;
        }
        expect_exactly(verdict, &w.point, 0, element);
    }
}

static bool is_true_at(const weft_view *view, const struct point *point)
{
    return number_at(view, point, 0) != 0 || number_at(view, point, 1) != 0;
}

static bool is_nan_at(const weft_view *view, const struct point *point)
{
    return isnan(number_at(view, point, 0)) || isnan(number_at(view, point, 1));
}

static void test_of_one(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view layout = with_type(x, WEFT_BOOL);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        bool infinite = isinf(number_at(x, &w.point, 0)) || isinf(number_at(x, &w.point, 1));
        bool expected = is_operation(call, "isinf") ? infinite : is_nan_at(x, &w.point);
        if (is_operation(call, "isfinite"))
            expected = !expected && !infinite;
        expect_exactly(verdict, &w.point, 0,
                       is_operation(call, "logical_not") ? !is_true_at(x, &w.point) : expected);
    }
}

static void logical(const struct call *call, struct verdict *verdict)
{
    struct elements x = elements_of(call, 2);
    x.layout.type = WEFT_BOOL;
    for (struct walk w = expect_layout(verdict, &x.layout); walk_next(&w);) {
        int count = is_true_at(&x.views[0], &w.point) + is_true_at(&x.views[1], &w.point);
        bool expected =
            count == 2 ? !is_operation(call, "logical_xor") : !is_operation(call, "logical_and");
        expect_exactly(verdict, &w.point, 0, count > 0 && expected);
    }
}

/* Gives no verdict where a few roundings could decide. */
static void isclose(const struct call *call, struct verdict *verdict)
{
    struct elements x = elements_of(call, 2);
    weft_type type = x.layout.type;
    real rtol = is_given(option(call, "rtol")) ? number_in(option(call, "rtol"), 0) : 1e-5;
    real atol = is_given(option(call, "atol")) ? number_in(option(call, "atol"), 0) : 1e-8;
    x.layout.type = WEFT_BOOL;
    for (struct walk w = expect_layout(verdict, &x.layout); walk_next(&w);) {
        real gaps[2];
        bool same = true;
        for (int part = 0; part < 2; part++) {
            real a = number_at(&x.views[0], &w.point, part);
            real b = as_met(&call->operands[1], number_at(&x.views[1], &w.point, part), type);
            same &= a == b;
            gaps[part] = a - b;
        }
        same |= option_is(call, "equal_nan", "true") && is_nan_at(&x.views[0], &w.point) &&
                is_nan_at(&x.views[1], &w.point);
        real size = magnitude_at(&x.views[1], &w.point);
        real distance = sqrtl(gaps[0] * gaps[0] + gaps[1] * gaps[1]);
        real margin = atol + rtol * size - distance;
        if (same || !isfinite(margin))
            expect_exactly(verdict, &w.point, 0, same);
        else if (fabsl(margin) > rounding_tolerance(type, 6, size + distance + atol))
            expect_exactly(verdict, &w.point, 0, margin > 0);
    }
}

static wide bits_of(const struct call *call, wide a, wide b)
{
    int count = b < 0 || b > 64 ? 64 : (int)b;
    if (is_operation(call, "left_shift"))
        return (wide)((unsigned_wide)a << count);
    if (is_operation(call, "right_shift"))
        return a >> count;
    if (is_operation(call, "bitwise_and") || is_operation(call, "bitwise_or"))
        return is_operation(call, "bitwise_or") ? a | b : a & b;
    return is_operation(call, "bitwise_xor") ? a ^ b : ~a;
}

static void bitwise(const struct call *call, struct verdict *verdict)
{
    int last = !is_operation(call, "bitwise_not");
    struct elements x = elements_of(call, last + 1);
    for (struct walk w = expect_layout(verdict, &x.layout); walk_next(&w);) {
        wide bits = bits_of(call, (wide)number_at(&x.views[0], &w.point, 0),
                            (wide)number_at(&x.views[last], &w.point, 0));
        expect_exactly(verdict, &w.point, 0,
                       is_kept_alpha(call, &x.layout, &w.point)
                           ? number_at(&x.views[x.lead], &w.point, 0)
                           : wrapped(x.layout.type, (unsigned_wide)bits));
    }
}

const struct rule logic_rules[] = {{"less", compare},
                                   {"less_equal", compare},
                                   {"greater", compare},
                                   {"greater_equal", compare},
                                   {"equal", compare},
                                   {"not_equal", compare},
                                   {"isclose", isclose},
                                   {"isnan", test_of_one},
                                   {"isinf", test_of_one},
                                   {"isfinite", test_of_one},
                                   {"logical_not", test_of_one},
                                   {"logical_and", logical},
                                   {"logical_or", logical},
                                   {"logical_xor", logical},
                                   {"bitwise_and", bitwise},
                                   {"bitwise_or", bitwise},
                                   {"bitwise_xor", bitwise},
                                   {"bitwise_not", bitwise},
                                   {"left_shift", bitwise},
                                   {"right_shift", bitwise},
                                   {"where", where},
                                   {"masked_fill", masked_fill},
                                   {"clip", clip},
                                   {"threshold", threshold},
                                   {"threshold_outside", threshold},
                                   {nullptr, nullptr}};
