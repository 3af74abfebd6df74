#include "reference/channels.h"

/* Entry `index` of a table, in the column that serves the channel. */
static real entry_of(const weft_view *table, int64_t index, int64_t channel)
{
    int64_t column = table->rank == 2 && table->shape[1] > 1 ? channel : 0;
    return number_at(table, &(struct point){{index, column}}, 0);
}

static real clamped(real x, real low, real high)
{
    return x < low ? low : x > high ? high : x;
}

static void lookup(const struct call *call, struct verdict *verdict)
{
    weft_view x = call->operands[0].view;
    const struct operand *table = &call->operands[1];
    weft_view layout = x;
    if (table->view.rank == 2 && channels_of(&x) == 1) {
        layout = with_channels(&x, (int)table->view.shape[1]);
        x = channels_as_in(&x, &layout);
        x.strides[axis_of(&x, 'C')] = 0;
    }
    layout.type = type_option(call, table->is_text ? x.type : table->view.type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real given = number_at(&x, &w.point, 0);
        int64_t index = (int64_t)clamped(given, 0, (real)table->view.shape[0] - 1);
        expect_exactly(verdict, &w.point, 0,
                       is_kept_alpha(call, &layout, &w.point)
                           ? given
                           : entry_of(&table->view, index, channel_at(&layout, &w.point)));
    }
}

/* An interval, between points 1 and 2, with its neighbours. */
struct knots {
    real levels[4], values[4];
};

static struct knots knots_around(const struct call *call, int64_t interval, int64_t channel,
                                 weft_type working)
{
    struct knots knots;
    const weft_view *levels = &call->operands[1].view;
    for (int i = 0; i < 4; i++) {
        int64_t index = (int64_t)clamped((real)interval + i - 1, 0, (real)levels->shape[0] - 1);
        knots.levels[i] = nearest(working, entry_of(levels, index, channel));
        knots.values[i] = nearest(working, entry_of(&call->operands[2].view, index, channel));
    }
    for (int end = 0; end < 4; end += 3) {
        int near = end ? 2 : 1, far = 3 - near;
        if (knots.levels[end] != knots.levels[near])
            continue;
        knots.levels[end] = 2 * knots.levels[near] - knots.levels[far];
        knots.values[end] = 2 * knots.values[near] - knots.values[far];
    }
    return knots;
}

/* What the natural spline adds to the straight line. Its second derivatives come from relaxation.
 */
static real spline_bulge(const struct knots *knots, real t)
{
    real widths[3], slopes[3], second[4] = {};
    for (int i = 0; i < 3; i++) {
        widths[i] = knots->levels[i + 1] - knots->levels[i];
        slopes[i] = (knots->values[i + 1] - knots->values[i]) / widths[i];
    }
    for (int round = 0; round < 64; round++) {
        int i = 1 + round % 2;
        second[i] = (6 * (slopes[i] - slopes[i - 1]) - widths[i - 1] * second[i - 1] -
                     widths[i] * second[i + 1]) /
                    (2 * (widths[i - 1] + widths[i]));
    }
    real u = 1 - t;
    return ((u * u * u - u) * second[1] + (t * t * t - t) * second[2]) * widths[1] * widths[1] / 6;
}

/* The curve is `start` plus `rise`, within the tolerance. */
struct estimate {
    real start, rise, tolerance;
};

static struct estimate curve_at(const struct call *call, real given, int64_t channel,
                                weft_type working)
{
    const weft_view *levels = &call->operands[1].view;
    real x = nearest(working, given);
    int64_t count = levels->shape[0], reached = 0;
    while (reached < count && entry_of(levels, reached, channel) <= x)
        reached++;
    bool outside = reached == 0 || reached == count;
    if (isnan(x) || (outside && option_is(call, "keep_outside", "true")))
        return (struct estimate){given};
    struct knots knots = knots_around(call, reached ? reached - 1 : 0, channel, working);
    if (outside || option_is(call, "curve", "step"))
        return (struct estimate){knots.values[1]};
    real t = (x - knots.levels[1]) / (knots.levels[2] - knots.levels[1]);
    real rise = t * (knots.values[2] - knots.values[1]);
    real size = fabsl(knots.values[1]) + fabsl(knots.values[2]);
    if (!option_is(call, "curve", "cubic"))
        return (struct estimate){knots.values[1], rise, rounding_tolerance(working, 6, size)};
    size += fabsl(knots.values[0]) + fabsl(knots.values[3]);
    return (struct estimate){knots.values[1], rise + spline_bulge(&knots, t),
                             rounding_tolerance(working, 40, size)};
}

static void interp(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view layout = with_type(x, type_option(call, x->type));
    weft_rounding rounding = rounding_option(call);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        real given = number_at(x, &w.point, 0);
        if (is_kept_alpha(call, x, &w.point)) {
            expect_exactly(verdict, &w.point, 0, given);
            continue;
        }
        struct estimate y =
            curve_at(call, given, channel_at(x, &w.point), float_holding(x->type, layout.type));
        real bounds[2];
        for (int i = 0; i < 2; i++) {
            real error = i ? y.tolerance : -y.tolerance;
            real rise = y.rise;
            if (!is_float(layout.type) && option_is(call, "round_rise", "true"))
                rise = whole(rise + error, rounding);
            bounds[i] = y.start + rise + error;
            bounds[i] = is_float(layout.type) ? bounds[i] : whole(bounds[i], rounding);
        }
        if (isfinite(y.tolerance))
            expect_between(verdict, &w.point, 0, bounds[0], bounds[1]);
    }
}

static void lookup3d(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const weft_view *cube = &call->operands[1].view;
    weft_view layout =
        with_channels(x, (int)cube->shape[3] + option_is(call, "keep_alpha", "true"));
    layout.type = type_option(call, cube->type);
    weft_type working = float_holding(x->type, layout.type);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        if (is_kept_alpha(call, &layout, &w.point)) {
            expect_exactly(verdict, &w.point, 0, in_channel(x, x, w.point, 3));
            continue;
        }
        real places[3], sum = 0, size = 0;
        for (int axis = 0; axis < 3; axis++)
            places[axis] =
                clamped(in_channel(x, x, w.point, 2 - axis) / white_level(x->type), 0, 1) *
                (real)(cube->shape[axis] - 1);
        /* Each point has a tent of weights. Rounding may reach the cells around a place too. */
        weft_view points = sliced(cube, 3, channel_at(&layout, &w.point), 1);
        for (struct walk p = walk_all(&points); walk_next(&p);) {
            real weight = 1, farthest = 0;
            for (int axis = 0; axis < 3; axis++) {
                real distance = fabsl(places[axis] - (real)p.point.at[axis]);
                weight *= distance > 1 ? 0 : 1 - distance;
                farthest = fmaxl(farthest, distance);
            }
            if (farthest > 1.001L)
                continue;
            sum += weight * number_at(&points, &p.point, 0);
            size += fabsl(number_at(&points, &p.point, 0));
        }
        real sides = (real)(cube->shape[0] + cube->shape[1] + cube->shape[2]);
        expect_near(verdict, &w.point, 0, sum, rounding_tolerance(working, 8 + 3 * sides, size));
    }
}

const struct rule lookup_rules[] = {
    {"lookup", lookup}, {"interp", interp}, {"lookup3d", lookup3d}, {nullptr, nullptr}};
