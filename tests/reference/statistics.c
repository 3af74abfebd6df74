/* Reductions. Extremes, counts and integer sums are exact. The rest may round once an element in
 * f64, in any order. */
#include <string.h>

#include "reference/groups.h"

weft_type sum_type(const struct call *call, weft_type type)
{
    if (is_float(type))
        return type_option(call, weft_type_size(type) == 2 ? WEFT_F32 : type);
    if (is_complex(type))
        return type_option(call, WEFT_CI64);
    return type_option(call, is_unsigned(type) && type != WEFT_BOOL ? WEFT_U64 : WEFT_I64);
}

static void sum_or_mean(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    bool averages = !is_operation(call, "sum");
    weft_type type = averages ? type_option(call, is_complex(all.a.type) ? WEFT_CF64 : WEFT_F64)
                              : sum_type(call, all.a.type);
    all.layout.type = type;
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        for (int part = 0; part < component_count(type); part++) {
            struct sum sum = sum_of(&group, part);
            real divisor = averages ? sum.count : 1;
            if (is_float(type))
                expect_statistic(verdict, &w.point, part, sum.value / divisor, sum.count + 2,
                                 sum.size / divisor);
            else
                expect_exactly(verdict, &w.point, part, wrapped(type, sum.exact));
        }
    }
}

static void deviation(const struct call *call, struct verdict *verdict)
{
    if (call->part && strcmp(call->part, "mean") == 0) {
        sum_or_mean(call, verdict);
        return;
    }
    struct reduction all = reduction_of(call, 1);
    all.layout.type = type_option(call, WEFT_F64);
    real power = is_operation(call, "var") ? 1 : 0.5L;
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        struct scatter total = {};
        for (int part = 0; part < component_count(all.a.type); part++) {
            struct scatter scatter = scatter_of(&group, &group.a, &group.a, part);
            total = (struct scatter){total.value + scatter.value, total.error + scatter.error};
        }
        real freedom = fmaxl(sum_of(&group, 0).count - number_in(option(call, "ddof"), 0), 0);
        if (freedom == 0 && total.value == 0)
            expect_exactly(verdict, &w.point, 0, NAN);
        else if (isfinite(total.error))
            expect_between(verdict, &w.point, 0,
                           powl(fmaxl(total.value - total.error, 0) / freedom, power),
                           powl((total.value + total.error) / freedom, power));
    }
}

/* Beside narrow floats, a constant is rounded to f32. */
static real bound_at(const struct call *call, const struct reduction *group, int operand,
                     const struct point *point)
{
    real bound = number_at(operand == 1 ? &group->b : &group->c, point, 0);
    bool rounds = is_float(group->a.type) && fits_f32(group->a.type) &&
                  is_constant_for(&call->operands[operand], &call->operands[0].view);
    return rounds ? nearest(WEFT_F32, bound) : bound;
}

static int crossing_axis(const weft_view *group)
{
    int last = group->rank - 1;
    if (axis_of(group, 'W') >= 0)
        return axis_of(group, 'W');
    return last > 0 && role_of(group, last) == 'C' ? last - 1 : last;
}

static real crossing_at(const struct call *call, const struct reduction *group,
                        const struct point *point)
{
    int axis = crossing_axis(&group->a);
    struct point before = *point;
    if (axis < 0 || before.at[axis]-- == 0 || number_at(&group->mask, &before, 0) == 0)
        return 0;
    real a = number_at(&group->a, &before, 0), b = number_at(&group->a, point, 0);
    if (option_is(call, "kind", "halves"))
        return fabsl((real)(a > 0) - (a < 0) - (b > 0) + (b < 0)) / 2;
    return option_is(call, "kind", "negative") ? (a < 0) != (b < 0) : a * b < 0;
}

static real counted_at(const struct call *call, const struct reduction *group,
                       const struct point *point)
{
    real x = number_at(&group->a, point, 0);
    if (is_operation(call, "count_zero_crossings"))
        return crossing_at(call, group, point);
    if (is_operation(call, "count_in_range"))
        return bound_at(call, group, 1, point) <= x && x <= bound_at(call, group, 2, point);
    return modulus_at(&group->a, point) != 0;
}

static void count(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, is_operation(call, "count_in_range") ? 3 : 1);
    bool is_any = is_operation(call, "any"), is_all = is_operation(call, "all");
    weft_type type = option_is(call, "kind", "halves") ? WEFT_F64 : WEFT_I64;
    all.layout.type = type_option(call, is_any || is_all ? WEFT_BOOL : type);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        real passed = 0, selected = 0;
        for (struct walk v = walk_all(&group.a); next_selected(&v, &group); selected++)
            passed += counted_at(call, &group, &v.point);
        expect_exactly(verdict, &w.point, 0,
                       is_all   ? passed == selected
                       : is_any ? passed > 0
                                : passed);
    }
}

static weft_type magnitude_type(weft_type type)
{
    if (is_complex(type) || is_float(type) || is_unsigned(type))
        return is_complex(type) ? WEFT_F64 : type;
    return type == WEFT_I8    ? WEFT_U8
           : type == WEFT_I16 ? WEFT_U16
           : type == WEFT_I32 ? WEFT_U32
                              : WEFT_U64;
}

struct extreme {
    real value;
    int64_t index;
    bool has_rival; /* another element is too close for rounded magnitudes to tell them apart */
};

static struct extreme extreme_of(const struct reduction *group, real start, bool smallest,
                                 bool of_magnitudes)
{
    struct extreme best = {start, -1};
    for (struct walk w = walk_all(&group->a); next_selected(&w, group) && !isnan(best.value);) {
        real x =
            of_magnitudes ? modulus_at(&group->a, &w.point) : number_at(&group->a, &w.point, 0);
        bool is_close = is_complex(group->a.type) && best.index >= 0 && x != 0 &&
                        fabsl(x - best.value) <= 8 * working_error(WEFT_F64) * x;
        if (best.index < 0 || isnan(x) || (smallest ? x < best.value : x > best.value))
            best = (struct extreme){x, w.index};
        best.has_rival |= is_close;
    }
    return best;
}

static void extreme(const struct call *call, struct verdict *verdict)
{
    const char *name = call->operation->name;
    bool smallest = strstr(strstr(name, "minmax") ? call->part : name, "min") != nullptr;
    bool wants_index = name[0] == 'a' || (call->part && strstr(call->part, "index"));
    bool of_magnitudes = strstr(name, "_abs") != nullptr;
    struct reduction all = reduction_of(call, 1);
    weft_type type = of_magnitudes ? magnitude_type(all.a.type) : all.a.type;
    real start = smallest ? highest(type) : of_magnitudes ? 0 : lowest(type);
    all.layout.type = wants_index ? WEFT_I64 : type_option(call, type);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        struct extreme best = extreme_of(&group, start, smallest, of_magnitudes);
        if (!wants_index && is_complex(all.a.type))
            expect_statistic(verdict, &w.point, 0, best.value, 8, best.value);
        else if (!best.has_rival)
            expect_exactly(verdict, &w.point, 0, wants_index ? (real)best.index : best.value);
    }
}

static bool is_among(const char *operation, const char *const *names)
{
    for (; *names; names++)
        if (strcmp(operation, *names) == 0)
            return true;
    return false;
}

bool reference_depends_on_order(const char *operation, weft_type operand, weft_type result)
{
    static const char *const rounding[] = {"sum_log", "mean_relative_error", nullptr};
    static const char *const adding[] = {
        "sum",  "cumsum",          "dot",           "mean",       "var", "std",  "mean_std",
        "norm", "norm_difference", "norm_relative", "mean_error", "mse", "psnr", "quality_index",
        nullptr};
    if (strcmp(operation, "prod") == 0)
        return is_float(operand) || is_float(result);
    bool exact_operand = !is_float(operand) && weft_type_size(operand) <= 2;
    return is_among(operation, rounding) ||
           (is_among(operation, adding) &&
            (is_float(operand) || (is_float(result) && !exact_operand)));
}

const struct rule statistics_rules[] = {{"sum", sum_or_mean},
                                        {"mean", sum_or_mean},
                                        {"prod", judge_prod},
                                        {"sum_log", judge_sum_log},
                                        {"dot", judge_dot},
                                        {"var", deviation},
                                        {"std", deviation},
                                        {"mean_std", deviation},
                                        {"count_nonzero", count},
                                        {"count_in_range", count},
                                        {"count_zero_crossings", count},
                                        {"any", count},
                                        {"all", count},
                                        {"min", extreme},
                                        {"max", extreme},
                                        {"minmax", extreme},
                                        {"argmin", extreme},
                                        {"argmax", extreme},
                                        {"min_with_index", extreme},
                                        {"max_with_index", extreme},
                                        {"minmax_with_index", extreme},
                                        {"min_abs", extreme},
                                        {"max_abs", extreme},
                                        {"min_abs_with_index", extreme},
                                        {"max_abs_with_index", extreme},
                                        {"norm", judge_norm},
                                        {"norm_difference", judge_norm},
                                        {"norm_relative", judge_norm},
                                        {"max_error", judge_error},
                                        {"mean_error", judge_error},
                                        {"max_relative_error", judge_error},
                                        {"mean_relative_error", judge_error},
                                        {"mse", judge_error},
                                        {"psnr", judge_error},
                                        {"quality_index", judge_quality_index},
                                        {nullptr, nullptr}};
