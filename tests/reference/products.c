/* Products, sums of products and sums of logarithms. */
#include "reference/groups.h"

static weft_type complex_of(weft_type type)
{
    return type == WEFT_F32 ? WEFT_CF32 : WEFT_CF64;
}

static wide whole_at(const weft_view *view, const struct point *point, int part)
{
    return is_float(view->type) ? 0 : (wide)number_at(view, point, part);
}

struct product {
    unsigned_wide low_bits;
    real parts[2], count;
    real reach; /* no partial product is further than this many binary places from 1, unless it is 0
                 */
};

static struct product product_of(const struct reduction *group)
{
    struct product product = {1, {1, 0}};
    for (struct walk w = walk_all(&group->a); next_selected(&w, group); product.count++) {
        real x = number_at(&group->a, &w.point, 0), y = number_at(&group->a, &w.point, 1);
        real old = product.parts[0];
        product.low_bits *= (unsigned_wide)whole_at(&group->a, &w.point, 0);
        product.parts[0] = old * x - product.parts[1] * y;
        product.parts[1] = old * y + product.parts[1] * x;
        product.reach += modulus(x, y) == 0 ? 0 : fabsl(log2l(modulus(x, y)));
    }
    return product;
}

/* The error of a complex product is that of its phase, a sum of up to pi for each factor. */
void judge_prod(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    bool is_polar = is_complex(all.a.type);
    weft_type type = is_polar ? type_option(call, complex_of(component_type(all.a.type)))
                              : sum_type(call, all.a.type);
    all.layout.type = type;
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        struct product product = product_of(&group);
        real roundings = (product.count + 2) * (is_polar ? 2 * product.count + 16 : 2);
        if (!is_float(type))
            expect_exactly(verdict, &w.point, 0, wrapped(type, product.low_bits));
        for (int part = 0; is_float(type) && product.reach < 1000 && part < component_count(type);
             part++)
            expect_statistic(verdict, &w.point, part, product.parts[part], roundings,
                             modulus(product.parts[0], product.parts[1]));
    }
}

void judge_sum_log(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    bool is_polar = is_complex(all.a.type);
    weft_type own = fits_f32(component_type(all.a.type)) ? WEFT_F32 : WEFT_F64;
    weft_type type = all.layout.type = type_option(call, is_polar ? complex_of(own) : own);
    real own_roundings = 4 * working_error(type) / working_error(WEFT_F64);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        for (int part = 0; part < component_count(type); part++) {
            struct sum sum = {};
            for (struct walk v = walk_all(&group.a); next_selected(&v, &group); sum.count++) {
                real x = number_at(&group.a, &v.point, 0), y = number_at(&group.a, &v.point, 1);
                real term =
                    part ? atan2l(y, x) : logl(is_polar ? nearest(WEFT_F64, modulus(x, y)) : x);
                sum.value += term;
                sum.size += fabsl(term) + is_polar;
            }
            expect_statistic(verdict, &w.point, part, sum.value, sum.count + own_roundings,
                             sum.size);
        }
    }
}

/* For operands of one type. */
static struct sum part_of_dot(const struct reduction *group, int part)
{
    struct sum sum = {};
    unsigned_wide low_bits = 0;
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        for (int i = 0; i < component_count(group->a.type); i++, sum.count++) {
            int sign = i == 1 && part == 0 ? -1 : 1;
            real term =
                number_at(&group->a, &w.point, i) * number_at(&group->b, &w.point, i ^ part);
            low_bits += (unsigned_wide)(sign * whole_at(&group->a, &w.point, i)) *
                        (unsigned_wide)whole_at(&group->b, &w.point, i ^ part);
            sum.value += sign * term;
            sum.size += isfinite(term) ? fabsl(term) : 0;
        }
    }
    sum.exact = (wide)low_bits;
    return sum;
}

void judge_dot(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 2);
    weft_type type = all.layout.type =
        sum_type(call, all.a.type == WEFT_BOOL ? WEFT_U8 : all.a.type);
    for (struct walk w = expect_layout(verdict, &all.layout); walk_next(&w);) {
        struct reduction group = group_at(&all, &w.point);
        for (int part = 0; part < component_count(type); part++) {
            struct sum sum = part_of_dot(&group, part);
            if (!is_float(type))
                expect_exactly(verdict, &w.point, part, wrapped(type, (unsigned_wide)sum.exact));
            else if (isfinite(nearest(WEFT_F64, sum.size)))
                expect_statistic(verdict, &w.point, part, sum.value, sum.count + 4, sum.size);
        }
    }
}
