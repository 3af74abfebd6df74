#include "reference/judge.h"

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

static void where(const struct call *call, struct verdict *verdict)
{
    weft_view layout = joint_layout(call->operands + 1, 2);
    weft_view mask = spread_mask(&call->operands[0], &layout);
    weft_view choices[] = {spread(&call->operands[1], &layout),
                           spread(&call->operands[2], &layout)};
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        int chosen = number_at(&mask, &w.point, 0) == 0;
        for (int part = 0; part < component_count(layout.type); part++)
            expect_exactly(verdict, &w.point, part,
                           as_met(&call->operands[1 + chosen],
                                  number_at(&choices[chosen], &w.point, part), layout.type));
    }
}

static void threshold(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *level = &call->operands[2];
    const struct operand *value = is_given(option(call, "value")) ? option(call, "value") : level;
    bool raises = call->operands[1].word[0] == 'l';
    weft_view levels = spread(level, x);
    weft_view values = spread(value, x);
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        real element = number_at(x, &w.point, 0);
        real bound = as_met(level, number_at(&levels, &w.point, 0), x->type);
        if ((raises ? element < bound : element > bound) && !is_kept_alpha(call, x, &w.point))
            element = as_met(value, number_at(&values, &w.point, 0), x->type);
        expect_exactly(verdict, &w.point, 0, element);
    }
}

const struct rule logic_rules[] = {
    {"less", compare},          {"less_equal", compare},  {"greater", compare},
    {"greater_equal", compare}, {"equal", compare},       {"not_equal", compare},
    {"where", where},           {"threshold", threshold}, {nullptr, nullptr}};
