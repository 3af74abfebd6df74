/* Reductions. Extremes, counts and integer sums are exact. The rest may round once an element in
 * f64, in any order. */
#include <string.h>

#include "reference/judge.h"

/* The operands, with the kept axes first. */
struct reduction {
    weft_view a, b, mask;
    weft_view layout;
};

static bool is_reduced(const struct call *call, const weft_view *x, int axis)
{
    const struct operand *list = option(call, "axis");
    if (is_given(option(call, "channel")) && role_of(x, axis) == 'C' && is_given(list))
        return true;
    for (int i = 0; is_given(list) && i < length_of(&list->view); i++)
        if (axis_numbered(x, number_in(list, i)) == axis)
            return true;
    return !is_given(list) && !(option_is(call, "per", "channel") && role_of(x, axis) == 'C') &&
           !(option_is(call, "per", "image") && role_of(x, axis) == 'N');
}

static weft_view arranged(const struct call *call, weft_view view, const int *order)
{
    const struct operand *channel = option(call, "channel");
    if (is_given(channel))
        view = sliced(&view, axis_of(&view, 'C'), (int64_t)number_in(channel, 0), 1);
    return permuted(&view, order);
}

static struct reduction reduction_of(const struct call *call, int arity)
{
    weft_view x = joint_layout(call->operands, arity);
    struct reduction reduction = {.layout = {.type = x.type}};
    int order[WEFT_MAX_RANK];
    int placed = 0;
    for (int axis = 0; axis < x.rank; axis++) {
        if (!is_reduced(call, &x, axis)) {
            reduction.layout.shape[reduction.layout.rank++] = x.shape[axis];
            order[placed++] = axis;
        }
    }
    for (int axis = 0; axis < x.rank; axis++)
        if (is_reduced(call, &x, axis))
            order[placed++] = axis;
    reduction.a = arranged(call, spread(&call->operands[0], &x), order);
    reduction.b =
        arranged(call, spread(arity == 2 ? &call->operands[1] : &(struct operand){}, &x), order);
    reduction.mask = arranged(call, spread_mask(option(call, "mask"), &x), order);
    return reduction;
}

static weft_view group_of(const weft_view *view, int kept, const struct point *point)
{
    weft_view group = *view;
    for (int axis = 0; axis < kept; axis++) {
        group = sliced(&group, 0, point->at[axis], 1);
        group = without_axis(&group, 0);
    }
    return group;
}

/* The elements that give one element of the result. */
static struct reduction group_at(const struct reduction *all, const struct point *point)
{
    int kept = all->layout.rank;
    return (struct reduction){group_of(&all->a, kept, point), group_of(&all->b, kept, point),
                              group_of(&all->mask, kept, point)};
}

static bool next_selected(struct walk *walk, const struct reduction *group)
{
    while (walk_next(walk))
        if (number_at(&group->mask, &walk->point, 0) != 0)
            return true;
    return false;
}

struct sum {
    wide exact; /* of integers */
    real value, size, count;
};

static struct sum sum_of(const struct reduction *group, int part)
{
    struct sum sum = {};
    bool integers = !is_float(group->a.type);
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        real element = number_at(&group->a, &w.point, part);
        sum.exact += integers ? (wide)element : 0;
        sum.value += element;
        sum.size += fabsl(element);
        sum.count++;
    }
    return sum;
}

weft_type sum_type(const struct call *call, weft_type type)
{
    if (is_float(type))
        return type_option(call, weft_type_size(type) == 2 ? WEFT_F32 : type);
    if (is_complex(type))
        return type_option(call, WEFT_CI64);
    return type_option(call, is_unsigned(type) && type != WEFT_BOOL ? WEFT_U64 : WEFT_I64);
}

/* Infinities and NaN are certain, where a tolerance from them would not be. */
static void expect_statistic(struct verdict *verdict, const struct point *point, int part,
                             real value, real roundings, real size)
{
    expect_near(verdict, point, part, value,
                isfinite(value) ? rounding_tolerance(WEFT_F64, roundings, size) : 0);
}

static void sum_or_mean(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    bool averages = is_operation(call, "mean");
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

/* The variance may be taken as the mean square less the squared mean. */
static void deviation(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    all.layout.type = type_option(call, WEFT_F64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        real variance = 0, size = 0, count = 0;
        for (int part = 0; part < component_count(all.a.type); part++) {
            struct sum sum = sum_of(&group, part);
            count = sum.count;
            for (struct walk v = walk_all(&group.a); next_selected(&v, &group);) {
                real element = number_at(&group.a, &v.point, part);
                variance += (element - sum.value / count) * (element - sum.value / count);
                size += element * element;
            }
        }
        real error = rounding_tolerance(WEFT_F64, 3 * count + 8, size);
        if (isfinite(error))
            expect_between(verdict, &w.point, 0, sqrtl(fmaxl(variance - error, 0) / count),
                           sqrtl((variance + error) / count));
    }
}

static void count_nonzero(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    all.layout.type = type_option(call, WEFT_I64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        real count = 0;
        for (struct walk v = walk_all(&group.a); next_selected(&v, &group);)
            count += number_at(&group.a, &v.point, 0) != 0 || number_at(&group.a, &v.point, 1) != 0;
        expect_exactly(verdict, &w.point, 0, count);
    }
}

static void extreme(const struct call *call, struct verdict *verdict)
{
    const char *name = call->operation->name;
    bool smallest = strstr(is_operation(call, "minmax") ? call->part : name, "min") != nullptr;
    bool wants_index = name[0] == 'a' || (call->part && strcmp(call->part, "index") == 0);
    struct reduction all = reduction_of(call, 1);
    all.layout.type = wants_index ? WEFT_I64 : type_option(call, all.a.type);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        real best = smallest ? highest(all.a.type) : lowest(all.a.type);
        int64_t index = -1;
        for (struct walk v = walk_all(&group.a); next_selected(&v, &group) && !isnan(best);) {
            real element = number_at(&group.a, &v.point, 0);
            if (index < 0 || isnan(element) || (smallest ? element < best : element > best)) {
                best = element;
                index = v.index;
            }
        }
        expect_exactly(verdict, &w.point, 0, wants_index ? (real)index : best);
    }
}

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
        real size =
            parts[1] == 0 ? fabsl(parts[0]) : sqrtl(parts[0] * parts[0] + parts[1] * parts[1]);
        if (linf)
            norm.value = size > norm.value || isnan(size) ? size : norm.value;
        else
            norm.value += l1 ? size : size * size;
        norm.roundings += !linf;
    }
    norm.value = l1 || linf ? norm.value : sqrtl(norm.value);
    return norm;
}

static void norms(const struct call *call, struct verdict *verdict)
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

const struct rule statistics_rules[] = {{"sum", sum_or_mean},
                                        {"mean", sum_or_mean},
                                        {"std", deviation},
                                        {"count_nonzero", count_nonzero},
                                        {"min", extreme},
                                        {"max", extreme},
                                        {"minmax", extreme},
                                        {"argmin", extreme},
                                        {"argmax", extreme},
                                        {"min_with_index", extreme},
                                        {"max_with_index", extreme},
                                        {"norm", norms},
                                        {"norm_difference", norms},
                                        {"norm_relative", norms},
                                        {nullptr, nullptr}};
