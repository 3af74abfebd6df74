/* Norms, and the measures of how far one array is from another. */
#include <string.h>

#include "reference/groups.h"

struct norm {
    real value, roundings;
};

/* Of a - b, or of b alone. */
static struct norm norm_of(const struct call *call, const struct reduction *group, bool of_b)
{
    bool l1 = option_is(call, "norm", "l1");
    bool linf = option_is(call, "norm", "linf");
    struct norm norm = {0, 8};
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        real parts[2];
        for (int part = 0; part < 2; part++)
            parts[part] = (of_b ? 0 : number_at(&group->a, &w.point, part)) -
                          number_at(&group->b, &w.point, part);
        real size = modulus(parts[0], parts[1]);
        if (linf)
            norm.value = size > norm.value || isnan(size) ? size : norm.value;
        else
            norm.value += l1 ? size : size * size;
        norm.roundings += !linf;
    }
    norm.value = l1 || linf ? norm.value : sqrtl(norm.value);
    return norm;
}

void judge_norm(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, is_operation(call, "norm") ? 1 : 2);
    all.layout.type = type_option(call, WEFT_F64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        struct norm norm = norm_of(call, &group, false);
        struct norm base = {1, 0};
        if (is_operation(call, "norm_relative"))
            base = norm_of(call, &group, true);
        real value = norm.value / base.value;
        expect_statistic(verdict, &w.point, 0, value, norm.roundings + base.roundings, value);
    }
}

static real error_at(const struct call *call, const struct reduction *group,
                     const struct point *point)
{
    real error = modulus(number_at(&group->a, point, 0) - number_at(&group->b, point, 0),
                         number_at(&group->a, point, 1) - number_at(&group->b, point, 1));
    if (strstr(call->operation->name, "relative") && error != 0)
        return error / fmaxl(modulus_at(&group->a, point), modulus_at(&group->b, point));
    return strstr(call->operation->name, "error") ? error : error * error;
}

static void expect_psnr(const struct call *call, struct verdict *verdict, const struct point *point,
                        real mse, real roundings)
{
    weft_type type = call->operands[0].view.type;
    real peak = is_float(type) ? 1 : highest(type) - lowest(type);
    if (is_given(option(call, "peak")))
        peak = number_in(option(call, "peak"), 0);
    real decibels = 10 * log10l(peak * peak / mse);
    if (mse == 0 || isnan(mse) || fabsl(log2l(mse)) < 900)
        expect_statistic(verdict, point, 0, decibels, 8, roundings + fabsl(decibels));
}

/* A relative error of narrow integers is rounded to f32. */
void judge_error(const struct call *call, struct verdict *verdict)
{
    const char *name = call->operation->name;
    struct reduction all = reduction_of(call, 2);
    bool is_largest = strstr(name, "max"), is_relative = strstr(name, "relative");
    bool is_narrow = !is_float(all.a.type) && weft_type_size(all.a.type) <= 2;
    real own_roundings =
        is_relative && is_narrow ? working_error(WEFT_F32) / working_error(WEFT_F64) : 16;
    all.layout.type = type_option(call, WEFT_F64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        real largest = 0, sum = 0, count = 0, reach = 0;
        for (struct walk v = walk_all(&group.a); next_selected(&v, &group); count++) {
            real error = error_at(call, &group, &v.point);
            largest = error > largest || isnan(error) ? error : largest;
            sum += error;
            reach = fmaxl(reach, modulus_at(&group.a, &v.point) + modulus_at(&group.b, &v.point));
        }
        real value = is_largest ? largest : sum / count;
        bool overflows = isfinite(value) && isinf(nearest(WEFT_F64, is_relative ? reach : sum));
        if (is_operation(call, "psnr"))
            expect_psnr(call, verdict, &w.point, value, count + own_roundings);
        else if (!overflows)
            expect_statistic(verdict, &w.point, 0, value, own_roundings + (is_largest ? 0 : count),
                             value);
    }
}

/* 2 product / squares, and how far an error in each of the three terms may take it. */
static struct scatter likeness(real product, real squares, real error)
{
    if (squares == 0)
        return (struct scatter){1, 0};
    return (struct scatter){2 * product / squares,
                            error < squares / 8 ? 8 * error / squares : INFINITY};
}

void judge_quality_index(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 2);
    all.layout.type = type_option(call, WEFT_F64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        struct sum a = sum_of(&group, 0),
                   b = sum_of(&(struct reduction){group.b, .mask = group.mask}, 0);
        struct scatter shared = scatter_of(&group, &group.a, &group.b, 0);
        real spreads = scatter_of(&group, &group.a, &group.a, 0).value +
                       scatter_of(&group, &group.b, &group.b, 0).value;
        struct scatter structure = likeness(shared.value, spreads, shared.error);
        real size = (a.size + b.size) * (a.size + b.size);
        struct scatter level = likeness(a.value * b.value, a.value * a.value + b.value * b.value,
                                        rounding_tolerance(WEFT_F64, 2 * a.count + 8, size));
        bool is_defined = a.count > 0 && isfinite(size);
        if (!is_defined || fabsl(log2l(size)) < 900 || size == 0)
            expect_near(verdict, &w.point, 0, is_defined ? structure.value * level.value : NAN,
                        is_defined ? structure.error + level.error : 0);
    }
}
