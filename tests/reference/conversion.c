/* Conversions by range and by scale. */
#include <stdlib.h>
#include <string.h>

#include "reference/elements.h"
#include "support/require.h"

static real low_end(weft_type type)
{
    return is_float(type) ? 0 : lowest(type);
}

static real between_types(real x, weft_type from, const struct narrowing *how)
{
    unsigned_wide span = (unsigned_wide)(highest(from) - lowest(from));
    unsigned_wide above =
        (unsigned_wide)(x - lowest(from)) * (unsigned_wide)(highest(how->type) - lowest(how->type));
    unsigned_wide below = (unsigned_wide)-lowest(how->type) * span;
    return narrow_fraction(
        (struct fraction){above < below, above < below ? below - above : above - below, span}, how);
}

/* `ends` are low, high, to_low and to_high. The way from them rounds six times. */
static void expect_between_ranges(struct verdict *verdict, const struct point *point, real x,
                                  const real *ends, weft_type work, const struct narrowing *how)
{
    real span = ends[1] - ends[0];
    real gain = span == 0 ? 0 : (ends[3] - ends[2]) / span;
    real value = (x - ends[0]) * gain + ends[2];
    real size = fabsl(value - ends[2]) + fabsl(ends[2]);
    real tolerance = rounding_tolerance(work, 6, size);
    real product = (x - ends[0]) * (ends[3] - ends[2]);
    if (isinf(tolerance + rounding_tolerance(work, 1, fabsl(product) + fabsl(span))) || isnan(x))
        return;
    if (span != 0)
        tolerance += rounding_tolerance(work, 1, 0) / fabsl(span);
    bool keeps_top = is_float(how->type) || how->rounding == WEFT_TOWARD_ZERO;
    if (x == ends[0] || (x == ends[1] && span != 0 && keeps_top)) {
        value = ends[x == ends[0] ? 2 : 3];
        tolerance = 0;
    }
    if (is_float(how->type))
        expect_near(verdict, point, 0, value, tolerance);
    else
        expect_between(verdict, point, 0,
                       fmaxl(whole(value - tolerance, how->rounding), lowest(how->type)),
                       fmaxl(whole(value + tolerance, how->rounding), lowest(how->type)));
}

static void rescale(const struct call *call, struct verdict *verdict)
{
    enum { FIRST_END = 2 };
    const weft_view *x = &call->operands[0].view;
    struct narrowing how = narrowing_of(call, x->type);
    weft_type work = float_holding(x->type, how.type);
    weft_view layout = with_type(x, how.type);
    const real own[] = {low_end(x->type), white_level(x->type), low_end(how.type),
                        white_level(how.type)};
    weft_view given[4];
    bool is_exact = !is_float(x->type) && !is_float(how.type);
    for (int i = 0; i < 4; i++) {
        given[i] = spread(&call->operands[FIRST_END + i], x);
        is_exact &= !is_given(&call->operands[FIRST_END + i]);
    }
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real ends[4];
        for (int i = 0; i < 4; i++)
            ends[i] = nearest(work, is_given(&call->operands[FIRST_END + i])
                                        ? number_at(&given[i], &w.point, 0)
                                        : own[i]);
        real element = number_at(x, &w.point, 0);
        if (is_exact)
            expect_exactly(verdict, &w.point, 0, between_types(element, x->type, &how));
        else
            expect_between_ranges(verdict, &w.point, nearest(work, element), ends, work, &how);
    }
}

struct grouping {
    int axis;      /* -1 for none */
    int64_t block; /* 0 for none */
};

static struct grouping grouping_of(const struct call *call)
{
    const weft_view *x = &call->operands[0].view;
    int64_t block = (int64_t)number_in(option(call, "block"), 0);
    if (is_given(option(call, "axis")))
        return (struct grouping){axis_numbered(x, number_in(option(call, "axis"), 0)), block};
    return (struct grouping){block ? x->rank - 1 : -1, block};
}

/* The shape with one element for each group. */
static weft_view group_layout(struct grouping groups, const weft_view *x, weft_type type)
{
    if (!groups.block)
        return (weft_view){.type = type,
                           .rank = groups.axis >= 0,
                           .shape = {groups.axis >= 0 ? x->shape[groups.axis] : 0}};
    weft_view layout = with_type(x, type);
    layout.shape[groups.axis] = (x->shape[groups.axis] + groups.block - 1) / groups.block;
    return layout;
}

static struct point group_at(struct grouping groups, struct point point)
{
    if (!groups.block)
        return (struct point){{groups.axis >= 0 ? point.at[groups.axis] : 0}};
    point.at[groups.axis] /= groups.block;
    return point;
}

static real grouped_number(const struct call *call, const char *name, const struct point *point)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *operand = option(call, name);
    struct grouping groups = grouping_of(call);
    if (groups.axis < 0 || !is_given(operand)) {
        weft_view numbers = spread(operand, x);
        return number_at(&numbers, point, 0);
    }
    weft_view layout = group_layout(groups, x, x->type);
    weft_view numbers = broadcast(&operand->view, &layout);
    struct point group = group_at(groups, *point);
    return number_at(&numbers, &group, 0);
}

static void quantize(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view layout = with_type(x, type_option(call, WEFT_F32));
    weft_type work = float_holding(x->type, layout.type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real element = number_at(x, &w.point, 0);
        real scale = grouped_number(call, "scale", &w.point);
        real zero = grouped_number(call, "zero_point", &w.point);
        real steps = whole(in_float(work, element, '/', scale), rounding_option(call));
        expect_exactly(verdict, &w.point, 0,
                       is_operation(call, "quantize")
                           ? in_float(work, steps, '+', zero)
                           : in_float(work, in_float(work, element, '-', zero), '*', scale));
    }
}

struct calibration {
    real low, high, scale, zero_point;
};

static void calibrate(struct calibration *group, weft_type work, weft_type type, bool symmetric)
{
    real middle = (lowest(type) + highest(type) + 1) / 2;
    real reach = isnan(group->low) ? group->low : fmaxl(group->high, -group->low);
    real scale = symmetric ? in_float(work, reach, '/', highest(type) - middle)
                           : in_float(work, in_float(work, group->high, '-', group->low), '/',
                                      highest(type) - lowest(type));
    group->scale = scale == 0 ? 1 : scale;
    real zero = in_float(work, lowest(type), '-', in_float(work, group->low, '/', group->scale));
    group->zero_point = symmetric ? middle : nearest(type, zero);
}

static int64_t place_in(const weft_view *layout, struct point point)
{
    int64_t place = 0;
    for (int axis = 0; axis < layout->rank; axis++)
        place = place * layout->shape[axis] + point.at[axis];
    return place;
}

/* One for each element of `layout`, to be freed. */
static struct calibration *calibrations(const struct call *call, const weft_view *layout,
                                        weft_type work)
{
    const weft_view *x = &call->operands[0].view;
    struct grouping groups = grouping_of(call);
    struct calibration *all = require_memory(length_of(layout) * sizeof *all);
    for (struct walk w = walk_all(x); walk_next(&w);) {
        struct calibration *group = &all[place_in(layout, group_at(groups, w.point))];
        real element = number_at(x, &w.point, 0);
        group->low = element < group->low || isnan(element) ? element : group->low;
        group->high = fmaxl(group->high, element);
    }
    for (int64_t i = 0; i < length_of(layout); i++)
        calibrate(&all[i], work, layout->type, option_is(call, "symmetric", "true"));
    return all;
}

static void quantize_dynamic(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    struct grouping groups = grouping_of(call);
    weft_view each = group_layout(groups, x, type_option(call, WEFT_NO_TYPE));
    weft_type work = float_holding(x->type, each.type);
    struct calibration *all = calibrations(call, &each, work);
    bool of_values = strcmp(call->part, "values") == 0;
    bool of_scales = strcmp(call->part, "scale") == 0;
    weft_view layout = with_type(of_values ? x : &each, of_scales ? work : each.type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct calibration group =
            all[place_in(&each, of_values ? group_at(groups, w.point) : w.point)];
        real expected = of_scales ? group.scale : group.zero_point;
        if (of_values)
            expected += rintl(in_float(work, number_at(x, &w.point, 0), '/', group.scale));
        expect_exactly(verdict, &w.point, 0, expected);
    }
    free(all);
}

const struct rule conversion_rules[] = {{"rescale", rescale},
                                        {"quantize", quantize},
                                        {"dequantize", quantize},
                                        {"quantize_dynamic", quantize_dynamic},
                                        {nullptr, nullptr}};
