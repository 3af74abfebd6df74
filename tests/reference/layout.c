#include <stdio.h>

#include "reference/channels.h"

static void copy(const struct call *call, struct verdict *verdict)
{
    expect_copy(verdict, &call->operands[0].view);
}

static weft_view layout_listed(weft_type type, const struct operand *sizes)
{
    weft_view layout = {.type = type, .rank = (int)length_of(&sizes->view)};
    for (int axis = 0; axis < layout.rank; axis++)
        layout.shape[axis] = (int64_t)number_in(sizes, axis);
    return layout;
}

static void full(const struct call *call, struct verdict *verdict)
{
    weft_view layout = layout_listed(type_named(call->operands[0].word), &call->operands[1]);
    weft_view values = spread(&call->operands[2], &layout);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);)
        for (int part = 0; part < component_count(layout.type); part++)
            expect_exactly(verdict, &w.point, part, number_at(&values, &w.point, part));
}

static void fill(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view values = spread(&call->operands[1], x);
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);)
        for (int part = 0; part < component_count(x->type); part++)
            expect_exactly(
                verdict, &w.point, part,
                number_at(is_kept_alpha(call, x, &w.point) ? x : &values, &w.point, part));
}

static void arange(const struct call *call, struct verdict *verdict)
{
    weft_view layout = layout_listed(type_named(call->operands[0].word), &call->operands[1]);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);)
        for (int part = 0; part < component_count(layout.type); part++)
            expect_exactly(verdict, &w.point, part, part == 0 ? (real)w.index : 0);
}

static void reshape(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view layout = layout_listed(x->type, &call->operands[1]);
    for (int axis = 0; axis < layout.rank; axis++)
        if (layout.shape[axis] == -1)
            layout.shape[axis] = length_of(x) / -length_of(&layout);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point from = point_numbered(x, w.index);
        for (int part = 0; part < component_count(x->type); part++)
            expect_exactly(verdict, &w.point, part, number_at(x, &from, part));
    }
}

static void axes(const struct call *call, struct verdict *verdict)
{
    weft_view view = call->operands[0].view;
    snprintf(view.axes, sizeof view.axes, "%s", call->operands[1].word);
    expect_copy(verdict, &view);
}

static void crop(const struct call *call, struct verdict *verdict)
{
    weft_view view = call->operands[0].view;
    int along[] = {row_axis(&view), axis_of(&view, 'H')};
    for (int i = 0; i < 2 && along[i] >= 0; i++)
        view = sliced(&view, along[i], (int64_t)number_in(&call->operands[1 + i], 0),
                      (int64_t)number_in(&call->operands[3 + i], 0));
    expect_copy(verdict, &view);
}

static void pad(const struct call *call, struct verdict *verdict)
{
    static const char *const sides[][2] = {{"left", "right"}, {"top", "bottom"}};
    const weft_view *x = &call->operands[0].view;
    int along[] = {row_axis(x), axis_of(x, 'H')};
    int64_t before[WEFT_MAX_RANK] = {};
    weft_view layout = *x;
    for (int i = 0; i < 2 && along[i] >= 0; i++) {
        before[along[i]] = (int64_t)number_in(option(call, sides[i][0]), 0);
        layout.shape[along[i]] +=
            before[along[i]] + (int64_t)number_in(option(call, sides[i][1]), 0);
    }
    weft_border border = border_option(call);
    weft_view values = spread(option(call, "value"), &layout);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point from = w.point;
        bool inside = true;
        for (int axis = 0; axis < x->rank; axis++) {
            from.at[axis] -= before[axis];
            inside &= bring_inside(&from.at[axis], x->shape[axis], border);
        }
        for (int part = 0; part < component_count(x->type); part++)
            expect_exactly(verdict, &w.point, part,
                           inside ? number_at(x, &from, part) : number_at(&values, &w.point, part));
    }
}

static void flip(const struct call *call, struct verdict *verdict)
{
    weft_view view = call->operands[0].view;
    const struct operand *list = &call->operands[1];
    if (!is_given(list))
        view = flipped(&view, row_axis(&view));
    for (int i = 0; is_given(list) && i < length_of(&list->view); i++)
        view = flipped(&view, axis_numbered(&view, number_in(list, i)));
    expect_copy(verdict, &view);
}

static void transpose(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *list = &call->operands[1];
    int rows = axis_of(x, 'H');
    int columns = axis_of(x, 'W');
    bool swaps = !is_given(list) && rows >= 0 && columns >= 0;
    int order[WEFT_MAX_RANK];
    for (int axis = 0; axis < x->rank; axis++) {
        if (swaps)
            order[axis] = axis == rows || axis == columns ? rows + columns - axis : axis;
        else
            order[axis] = axis_numbered(x, is_given(list) ? number_in(list, axis) : -1 - axis);
    }
    weft_view view = permuted(x, order);
    for (int axis = 0; swaps && axis < x->rank && axis < WEFT_MAX_RANK; axis++)
        view.axes[axis] = role_of(x, axis);
    expect_copy(verdict, &view);
}

static void rot90(const struct call *call, struct verdict *verdict)
{
    weft_view view = call->operands[0].view;
    int rows = axis_of(&view, 'H');
    int columns = axis_of(&view, 'W');
    int64_t turns = is_given(&call->operands[1]) ? (int64_t)number_in(&call->operands[1], 0) : 1;
    for (turns = (turns % 4 + 4) % 4; turns > 0; turns--) {
        weft_view mirrored = flipped(&view, columns);
        view = mirrored;
        view.shape[rows] = mirrored.shape[columns];
        view.shape[columns] = mirrored.shape[rows];
        view.strides[rows] = mirrored.strides[columns];
        view.strides[columns] = mirrored.strides[rows];
    }
    expect_copy(verdict, &view);
}

struct weighted_sum {
    real sum, size;
};

static struct weighted_sum shifted(const struct call *call, const struct point *point, int part)
{
    const weft_view *x = &call->operands[0].view;
    int along[] = {row_axis(x), axis_of(x, 'H')};
    weft_view values = spread(option(call, "value"), x);
    struct weighted_sum total = {};
    for (int corner = 0; corner < 4; corner++) {
        struct point from = *point;
        real weight = 1;
        bool inside = true;
        for (int i = 0; i < 2; i++) {
            real offset = -number_in(&call->operands[1 + i], 0);
            real step = floorl(offset) + (corner >> i & 1);
            weight *= 1 - fabsl(offset - step);
            if (along[i] < 0)
                continue;
            from.at[along[i]] += (int64_t)step;
            inside &= bring_inside(&from.at[along[i]], x->shape[along[i]], border_option(call));
        }
        real tap =
            inside ? number_at(x, &from, part) : nearest(x->type, number_at(&values, point, part));
        total.sum += weight == 0 ? 0 : weight * tap;
        total.size += weight == 0 ? 0 : weight * fabsl(tap);
    }
    return total;
}

static void shift(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    real dx = number_in(&call->operands[1], 0), dy = number_in(&call->operands[2], 0);
    weft_type type = component_type(x->type);
    weft_rounding rounding = rounding_option(call);
    /* Sixteenths of 16-bit integers add up exactly. */
    int parts = !is_float(type) && fits_f32(type) ? 16 : 1;
    bool is_exact = dx * parts == floorl(dx * parts) && dy * parts == floorl(dy * parts);
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        for (int part = 0; part < component_count(x->type); part++) {
            struct weighted_sum total = shifted(call, &w.point, part);
            real tolerance = is_exact ? 0 : rounding_tolerance(type, 6, total.size);
            if (is_float(type))
                expect_near(verdict, &w.point, part, total.sum, tolerance);
            else
                expect_between(verdict, &w.point, part, whole(total.sum - tolerance, rounding),
                               whole(total.sum + tolerance, rounding));
        }
    }
}

static void move_channels(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    int channels = axis_of(x, 'C');
    weft_view view = without_axis(x, channels);
    if (channels >= 0) {
        int rows = axis_of(&view, 'H'), columns = axis_of(&view, 'W');
        int to = !is_operation(call, "planar") ? view.rank : rows < columns ? rows : columns;
        view = with_axis(&view, to, x->shape[channels], 'C');
        view.strides[to] = x->strides[channels];
    }
    expect_copy(verdict, &view);
}

static void channel(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view plane = sliced(x, axis_of(x, 'C'), (int64_t)number_in(&call->operands[1], 0), 1);
    plane = without_axis(&plane, axis_of(x, 'C'));
    expect_copy(verdict, &plane);
}

static void channels(const struct call *call, struct verdict *verdict)
{
    const struct operand *order = &call->operands[1];
    weft_view layout = with_channels(&call->operands[0].view, (int)length_of(&order->view));
    weft_view x = channels_as_in(&call->operands[0].view, &layout);
    weft_view values = spread(option(call, "value"), &layout);
    int axis = axis_of(&layout, 'C');
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point from = w.point;
        from.at[axis] = (int64_t)number_in(order, w.point.at[axis]);
        for (int part = 0; part < component_count(x.type); part++)
            expect_exactly(verdict, &w.point, part,
                           from.at[axis] < 0 ? number_at(&values, &w.point, part)
                                             : number_at(&x, &from, part));
    }
}

static void merge(const struct call *call, struct verdict *verdict)
{
    const weft_view *lead = nullptr;
    int count = 0;
    for (; count < 4 && is_given(&call->operands[count]); count++)
        if (!call->operands[count].is_text &&
            (!lead || call->operands[count].view.rank > lead->rank))
            lead = &call->operands[count].view;
    if (!lead)
        return;
    weft_view layout = with_channels(lead, 0);
    int axis = axis_of(&layout, 'C');
    weft_view parts[4] = {};
    for (int i = 0; i < count; i++) {
        const struct operand *part = &call->operands[i];
        weft_view constants = with_channels(lead, (int)length_of(&part->view));
        parts[i] = part->is_text || part->view.rank < layout.rank - 1
                       ? spread(part, &constants)
                       : channels_as_in(&part->view, &layout);
        layout.shape[axis] += parts[i].shape[axis];
    }
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point from = w.point;
        const weft_view *x = parts;
        for (; from.at[axis] >= x->shape[axis]; x++)
            from.at[axis] -= x->shape[axis];
        for (int part = 0; part < component_count(layout.type); part++)
            expect_exactly(verdict, &w.point, part, number_at(x, &from, part));
    }
}

const struct rule layout_rules[] = {{"copy", copy},
                                    {"full", full},
                                    {"arange", arange},
                                    {"reshape", reshape},
                                    {"axes", axes},
                                    {"crop", crop},
                                    {"pad", pad},
                                    {"flip", flip},
                                    {"transpose", transpose},
                                    {"planar", move_channels},
                                    {"interleaved", move_channels},
                                    {"channel", channel},
                                    {"channels", channels},
                                    {"merge", merge},
                                    {"fill", fill},
                                    {"rot90", rot90},
                                    {"shift", shift},
                                    {nullptr, nullptr}};
