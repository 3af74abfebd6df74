#include "reference/groups.h"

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

struct reduction reduction_of(const struct call *call, int arity)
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
    weft_view *operands[] = {&reduction.a, &reduction.b, &reduction.c};
    for (int i = 0; i < 3; i++)
        *operands[i] =
            arranged(call, spread(i < arity ? &call->operands[i] : &(struct operand){}, &x), order);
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

struct reduction group_at(const struct reduction *all, const struct point *point)
{
    int kept = all->layout.rank;
    return (struct reduction){group_of(&all->a, kept, point), group_of(&all->b, kept, point),
                              group_of(&all->c, kept, point), group_of(&all->mask, kept, point)};
}

bool next_selected(struct walk *walk, const struct reduction *group)
{
    while (walk_next(walk))
        if (number_at(&group->mask, &walk->point, 0) != 0)
            return true;
    return false;
}

struct sum sum_of(const struct reduction *group, int part)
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

/* It may be taken as the sum of products less the product of the sums over the count. */
struct scatter scatter_of(const struct reduction *group, const weft_view *a, const weft_view *b,
                          int part)
{
    struct sum of_a = sum_of(&(struct reduction){*a, .mask = group->mask}, part);
    struct sum of_b = sum_of(&(struct reduction){*b, .mask = group->mask}, part);
    real value = 0, size = 0;
    for (struct walk w = walk_all(a); next_selected(&w, group);) {
        real x = number_at(a, &w.point, part), y = number_at(b, &w.point, part);
        value += (x - of_a.value / of_a.count) * (y - of_b.value / of_b.count);
        size += (x * x + y * y) / 2;
    }
    return (struct scatter){value, rounding_tolerance(WEFT_F64, 3 * of_a.count + 8, size)};
}

/* Infinities and NaN are certain, where a tolerance from them would not be. */
void expect_statistic(struct verdict *verdict, const struct point *point, int part, real value,
                      real roundings, real size)
{
    expect_near(verdict, point, part, value,
                isfinite(value) ? rounding_tolerance(WEFT_F64, roundings, size) : 0);
}
