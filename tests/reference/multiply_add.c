/* Products with a sum or a scale, and quotients that are rounded down. */
#include "reference/elements.h"

static struct fraction exact_multiply_add(real a, real b, real c)
{
    struct fraction factors = fraction_of((wide)a, (wide)b);
    unsigned_wide product = factors.numerator * factors.denominator;
    unsigned_wide term = (unsigned_wide)fabsl(c);
    if (factors.negative == (c < 0))
        return (struct fraction){c < 0, product + term, 1};
    return product < term ? (struct fraction){c < 0, term - product, 1}
                          : (struct fraction){factors.negative, product - term, 1};
}

static real fused(weft_type work, real a, real b, real c)
{
    return work == WEFT_F32 ? fmaf((float)a, (float)b, (float)c)
                            : fma((double)a, (double)b, (double)c);
}

static real multiplied_and_added(weft_type work, const struct narrowing *how, real a, real b,
                                 real c)
{
    if (work == WEFT_NO_TYPE)
        return narrow_fraction(exact_multiply_add(a, b, c), how);
    real value = nearest(work, scalbnl(fused(work, a, b, c), -how->scale));
    return is_float(how->type) ? value : whole(value, how->rounding);
}

/* Of `terms`, which are a, b and c. Products of two complex floats round a few times. */
static void expect_multiply_add(struct verdict *verdict, const struct point *point, int part,
                                weft_type work, const struct narrowing *how,
                                const weft_view *const *terms)
{
    real c = number_at(terms[2], point, part);
    if (!is_complex(terms[0]->type) || !is_complex(terms[1]->type)) {
        real a = number_at(terms[0], point, is_complex(terms[0]->type) ? part : 0);
        real b = number_at(terms[1], point, is_complex(terms[1]->type) ? part : 0);
        if (part == 1 && !is_complex(terms[0]->type) && !is_complex(terms[1]->type))
            a = b = 0;
        expect_exactly(verdict, point, part, multiplied_and_added(work, how, a, b, c));
        return;
    }
    real first = number_at(terms[0], point, 0) * number_at(terms[1], point, part);
    real second =
        number_at(terms[0], point, 1) * number_at(terms[1], point, !part) * (part ? 1 : -1);
    if (work == WEFT_NO_TYPE) {
        expect_exactly(verdict, point, part, multiplied_and_added(work, how, first + second, 1, c));
        return;
    }
    real tolerance = rounding_tolerance(work, 4, fabsl(first) + fabsl(second) + fabsl(c));
    expect_near(verdict, point, part, scalbnl(first + second + c, -how->scale),
                scalbnl(tolerance, -how->scale));
}

static void expect_weighted(struct verdict *verdict, const struct point *point, int part,
                            weft_type work, const weft_view *views)
{
    real weight = number_at(&views[2], point, 0);
    real kept =
        in_float(work, number_at(&views[0], point, part), '*', in_float(work, 1, '-', weight));
    expect_exactly(verdict, point, part,
                   fused(work, number_at(&views[1], point, part), weight, kept));
}

static void multiply_add(const struct call *call, struct verdict *verdict)
{
    int count = is_operation(call, "accumulate_square") ? 2 : 3;
    bool weighs = is_operation(call, "accumulate_weighted");
    struct elements x = elements_of(call, count);
    const weft_view *in_order[] = {&x.views[0], &x.views[1], &x.views[2]};
    const weft_view *total_last[] = {&x.views[1], &x.views[count - 1], &x.views[0]};
    struct narrowing how = narrowing_of(call, x.layout.type);
    weft_type work = working_type(call, count, &x.layout, how.type);
    if (weighs && !is_float(how.type))
        work = float_holding(how.type, x.views[1].type);
    weft_view mask = spread_mask(option(call, "mask"), &x.layout);
    x.layout.type = how.type;
    for (struct walk w = expect_layout(verdict, &x.layout); walk_next(&w);) {
        bool kept = is_kept_alpha(call, &x.layout, &w.point) || number_at(&mask, &w.point, 0) == 0;
        for (int part = 0; part < component_count(how.type); part++) {
            if (kept)
                expect_exactly(verdict, &w.point, part,
                               number_at(&x.views[x.lead], &w.point, part));
            else if (weighs)
                expect_weighted(verdict, &w.point, part, work, x.views);
            else
                expect_multiply_add(verdict, &w.point, part, work, &how,
                                    is_operation(call, "multiply_add") ? in_order : total_last);
        }
    }
}

/* `work` is as working_type gives it. */
typedef real formula(weft_type work, const struct narrowing *how, real a, real b);

static real scaled_product(weft_type work, const struct narrowing *how, real a, real b)
{
    if (work != WEFT_NO_TYPE)
        return in_float(work, a, '*', b);
    struct fraction value = exact_multiply_add(a, b, 0);
    value.denominator = (unsigned_wide)highest(how->type);
    return narrow_fraction(value, how);
}

static real rest_of(weft_type work, const struct narrowing *, real a, real b)
{
    if (work == WEFT_NO_TYPE)
        return b == 0 ? 0 : (real)(((wide)a % (wide)b + (wide)b) % (wide)b);
    b = nearest(work, b);
    real rest = fmodl(nearest(work, a), b);
    return rest != 0 && (rest < 0) != (b < 0) ? in_float(work, rest, '+', b) : rest;
}

static real floor_of(weft_type work, const struct narrowing *how, real a, real b)
{
    if (b == 0)
        return a / b;
    if (work == WEFT_NO_TYPE) {
        wide exact = ((wide)a - (wide)rest_of(work, how, a, b)) / (wide)b;
        return (real)exact;
    }
    b = nearest(work, b);
    real rest = fmodl(nearest(work, a), b);
    real quotient = in_float(work, in_float(work, a, '-', rest), '/', b);
    quotient = in_float(work, quotient, '-', rest != 0 && (rest < 0) != (b < 0));
    return ceill(quotient - 0.5L);
}

static void binary(const struct call *call, struct verdict *verdict)
{
    formula *result = is_operation(call, "remainder") ? rest_of : floor_of;
    if (is_operation(call, "multiply_scaled"))
        result = scaled_product;
    struct elements x = elements_of(call, 2);
    struct narrowing how = narrowing_of(call, x.layout.type);
    weft_type work = working_type(call, 2, &x.layout, how.type);
    for (struct walk w = expect_layout(verdict, &x.layout); walk_next(&w);) {
        real operands[] = {number_at(&x.views[0], &w.point, 0),
                           number_at(&x.views[1], &w.point, 0)};
        expect_exactly(verdict, &w.point, 0,
                       is_kept_alpha(call, &x.layout, &w.point)
                           ? operands[x.lead]
                           : result(work, &how, operands[0], operands[1]));
    }
}

const struct rule multiply_add_rules[] = {{"multiply_add", multiply_add},
                                          {"accumulate_square", multiply_add},
                                          {"accumulate_product", multiply_add},
                                          {"accumulate_weighted", multiply_add},
                                          {"multiply_scaled", binary},
                                          {"floor_divide", binary},
                                          {"remainder", binary},
                                          {nullptr, nullptr}};
