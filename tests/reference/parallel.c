#include "reference/judge.h"

static void adjacent_difference(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *given = option(call, "axis");
    int axis = is_given(given) ? axis_numbered(x, number_in(given, 0)) : row_axis(x);
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        struct point beside = w.point;
        beside.at[axis] += option_is(call, "side", "right") ? 1 : -1;
        bool exists = bring_inside(&beside.at[axis], x->shape[axis], WEFT_CONSTANT);
        for (int part = 0; part < component_count(x->type); part++) {
            real a = number_at(x, &w.point, part);
            real b = exists ? number_at(x, &beside, part) : 0;
            double in_f64 = (double)a - (double)b;
            real in_floats = fits_f32(x->type) ? (float)in_f64 : in_f64;
            expect_exactly(verdict, &w.point, part, is_float(x->type) ? in_floats : a - b);
        }
    }
}

/* Judges the prefix sums of `length` elements from `first`, `step` apart in row-major order. Floats
 * may round once an element in f64. */
static void expect_prefixes(struct verdict *verdict, const weft_view *x, int part, int64_t first,
                            int64_t step, int64_t length)
{
    weft_type type = verdict->result->type;
    wide exact = 0;
    real sum = 0, size = 0;
    for (int64_t i = 0; i < length; i++) {
        struct point from = point_numbered(x, first + i * step);
        struct point to = point_numbered(verdict->result, first + i * step);
        real element = number_at(x, &from, part);
        sum += element;
        size += fabsl(element);
        if (is_float(type))
            expect_near(verdict, &to, part, sum,
                        isfinite(sum) ? rounding_tolerance(WEFT_F64, i + 1, size) : 0);
        else
            expect_exactly(verdict, &to, part, wrapped(type, exact += (wide)element));
    }
}

static void cumsum(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *given = option(call, "axis");
    weft_view layout = is_given(given) ? *x : (weft_view){.rank = 1, .shape = {length_of(x)}};
    layout.type = sum_type(call, x->type);
    int axis = axis_numbered(&layout, number_in(given, 0));
    int64_t step = 1;
    for (int inner = axis + 1; inner < layout.rank; inner++)
        step *= layout.shape[inner];
    int64_t length = expect_layout(verdict, &layout).length;
    for (int64_t block = 0; block < length; block += step * layout.shape[axis])
        for (int64_t first = block; first < block + step; first++)
            for (int part = 0; part < component_count(x->type); part++)
                expect_prefixes(verdict, x, part, first, step, layout.shape[axis]);
}

/* The result comes shortened to its true length. */
static void selection(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view mask = spread_mask(&call->operands[1], x);
    weft_view layout = {.type = x->type, .rank = 1};
    for (struct walk w = walk_all(x); walk_next(&w);)
        layout.shape[0] += number_at(&mask, &w.point, 0) != 0;
    if (expect_layout(verdict, &layout).length == 0)
        return;
    struct point to = {{0}};
    for (struct walk w = walk_all(x); walk_next(&w);) {
        if (number_at(&mask, &w.point, 0) == 0)
            continue;
        for (int part = 0; part < component_count(x->type); part++)
            expect_exactly(verdict, &to, part, number_at(x, &w.point, part));
        to.at[0]++;
    }
}

const struct rule parallel_rules[] = {{"adjacent_difference", adjacent_difference},
                                      {"cumsum", cumsum},
                                      {"select", selection},
                                      {nullptr, nullptr}};
