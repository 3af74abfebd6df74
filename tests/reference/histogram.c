/* Histograms. The counts are exact. Where floats place an element within rounding of an edge,
 * either bin will do. */
#include <stdlib.h>
#include <string.h>

#include "reference/groups.h"
#include "support/require.h"

struct bounds {
    real low, high;
};

/* A bound or an edge from the text is rounded beside narrow floats. */
static real bound_in(const struct call *call, const struct operand *operand, int64_t index)
{
    weft_type type = call->operands[0].view.type;
    real bound = number_in(operand, index);
    return operand->is_text && is_float(type) && fits_f32(type) ? nearest(WEFT_F32, bound) : bound;
}

static struct bounds even_bounds(const struct call *call)
{
    weft_type type = call->operands[0].view.type;
    const struct operand *low = option(call, "low"), *high = option(call, "high");
    return (struct bounds){is_given(low) ? bound_in(call, low, 0) : lowest(type),
                           is_given(high) ? bound_in(call, high, 0) : highest(type) + 1};
}

/* 1 if x is certainly at or beyond edge k, -1 if it is certainly before it, and else 0. */
static int side_of_edge(const struct call *call, real x, int64_t k, int64_t bins)
{
    if (is_operation(call, "histogram_with_edges"))
        return x >= bound_in(call, &call->operands[1], k) ? 1 : -1;
    struct bounds range = even_bounds(call);
    real span = range.high - range.low;
    if (k == 0 || k == bins || !isfinite(x))
        return x >= (k == 0 ? range.low : range.high) ? 1 : -1;
    if (is_float(call->operands[0].view.type) || range.low != rintl(range.low) ||
        span != rintl(span)) {
        real excess = x - range.low - k * span / bins;
        return fabsl(excess) <= 0x1p-51L * span ? 0 : excess > 0 ? 1 : -1;
    }
    wide distance = (wide)x - (wide)range.low, width = (wide)span;
    if (option_is(call, "whole_widths", "true"))
        return distance >= k * (width / bins) + (k < width % bins ? k : width % bins) ? 1 : -1;
    return distance * bins >= k * width ? 1 : -1;
}

/* A group's numbers in order, so that equal ones are placed once. No bin holds a NaN. */
struct sorted {
    real *numbers;
    int64_t count;
};

static int compare_numbers(const void *a, const void *b)
{
    return (*(const real *)a > *(const real *)b) - (*(const real *)a < *(const real *)b);
}

static struct sorted sorted_numbers(const struct reduction *group)
{
    struct sorted sorted = {require_memory(((size_t)length_of(&group->a) + 1) * sizeof(real))};
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        sorted.numbers[sorted.count] = number_at(&group->a, &w.point, 0);
        sorted.count += !isnan(sorted.numbers[sorted.count]);
    }
    qsort(sorted.numbers, (size_t)sorted.count, sizeof(real), compare_numbers);
    return sorted;
}

/* Where the numbers that equal the one at `first` end. */
static int64_t end_of_equals(struct sorted sorted, int64_t first)
{
    int64_t end = first + 1;
    for (int64_t leap = 1; leap > 0;) {
        bool equal =
            end + leap <= sorted.count && sorted.numbers[end + leap - 1] == sorted.numbers[first];
        end += equal ? leap : 0;
        leap = equal ? 2 * leap : leap / 2;
    }
    return end;
}

static void histogram(const struct call *call, struct verdict *verdict)
{
    struct reduction all = reduction_of(call, 1);
    int64_t bins = is_operation(call, "histogram") ? (int64_t)number_in(&call->operands[1], 0)
                                                   : length_of(&call->operands[1].view) - 1;
    weft_view layout = {.type = type_option(call, WEFT_I64), .rank = all.layout.rank + 1};
    memcpy(layout.shape, all.layout.shape, sizeof layout.shape);
    layout.shape[all.layout.rank] = bins;
    struct sorted sorted = {};
    struct point last = {};
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        if (!sorted.numbers ||
            memcmp(last.at, w.point.at, (size_t)all.layout.rank * sizeof *last.at) != 0) {
            struct reduction group = group_at(&all, &w.point);
            free(sorted.numbers);
            sorted = sorted_numbers(&group);
            last = w.point;
        }
        int64_t k = w.point.at[all.layout.rank], certain = 0, possible = 0;
        for (int64_t first = 0, end; first < sorted.count; first = end) {
            end = end_of_equals(sorted, first);
            real x = sorted.numbers[first];
            int from = side_of_edge(call, x, k, bins), to = side_of_edge(call, x, k + 1, bins);
            certain += from > 0 && to < 0 ? end - first : 0;
            possible += from >= 0 && to <= 0 ? end - first : 0;
        }
        expect_between(verdict, &w.point, 0, certain, possible);
    }
    free(sorted.numbers);
}

/* The channel of the image that a point lies in, with the other axes in place. */
static weft_view channel_at(weft_view view, const weft_view *x, const struct point *point)
{
    for (int axis = 0; axis < x->rank; axis++)
        if (role_of(x, axis) == 'N' || role_of(x, axis) == 'C')
            view = sliced(&view, axis, point->at[axis], 1);
    return view;
}

static struct reduction channel_group(const struct call *call, const struct point *point)
{
    const weft_view *x = &call->operands[0].view;
    return (struct reduction){channel_at(*x, x, point),
                              .mask = channel_at(spread_mask(option(call, "mask"), x), x, point)};
}

static real equalized(const struct reduction *group, real x)
{
    real least = INFINITY, of_least = 0, up_to = 0, all = 0;
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        real other = number_at(&group->a, &w.point, 0);
        of_least = other < least ? 1 : of_least + (other == least);
        least = fminl(least, other);
        up_to += other <= x;
        all++;
    }
    real bottom = lowest(group->a.type), top = highest(group->a.type);
    return all == of_least ? x : bottom + (up_to - of_least) * (top - bottom) / (all - of_least);
}

static void equalize(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    real tolerance = weft_type_size(x->type) == 1 ? 0x1p-14L : 0x1p-35L;
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        struct reduction group = channel_group(call, &w.point);
        real own = number_at(x, &w.point, 0);
        expect_near(verdict, &w.point, 0,
                    is_kept_alpha(call, x, &w.point) ? own : equalized(&group, own), tolerance);
    }
}

static real offset_of(const struct call *call, const struct point *point, char role,
                      const char *centre)
{
    const weft_view *x = &call->operands[0].view;
    int axis = axis_of(x, role);
    const struct operand *given = option(call, centre);
    return point->at[axis] - (is_given(given) ? number_in(given, 0) : (x->shape[axis] - 1) / 2.0L);
}

static real radius_at(const struct call *call, const struct point *point)
{
    real x = offset_of(call, point, 'W', "center_x"), y = offset_of(call, point, 'H', "center_y");
    if (!is_given(option(call, "ratio")))
        return sqrtl(x * x + y * y);
    real angle = number_in(option(call, "angle"), 0);
    return hypotl((x * sinl(angle) - y * cosl(angle)) / number_in(option(call, "ratio"), 0),
                  x * cosl(angle) + y * sinl(angle));
}

/* Of the ring's elements less `centre`, or of the squares of those. */
static struct sum ring_sum(const struct call *call, const struct reduction *group, int64_t ring,
                           real centre, bool squared)
{
    struct sum sum = {};
    for (struct walk w = walk_all(&group->a); next_selected(&w, group);) {
        if (rintl(radius_at(call, &w.point)) != ring)
            continue;
        real term = number_at(&group->a, &w.point, 0) - centre;
        sum.value += squared ? term * term : term;
        sum.size += fabsl(squared ? term * term : term);
        sum.count++;
    }
    return sum;
}

static void judge_ring(const struct call *call, struct verdict *verdict, const struct point *point,
                       const struct reduction *group, int64_t ring)
{
    struct sum sum = ring_sum(call, group, ring, 0, false);
    real mean = sum.value / sum.count;
    if (strcmp(call->part, "count") == 0) {
        expect_exactly(verdict, point, 0, sum.count);
    } else if (strcmp(call->part, "mean") == 0) {
        expect_statistic(verdict, point, 0, mean, sum.count + 2, sum.size / sum.count);
    } else if (sum.size < 0x1p500L) {
        real deviation = sqrtl(ring_sum(call, group, ring, mean, true).value / sum.count);
        expect_near(verdict, point, 0, deviation, 0x1p-50L * (sum.size + deviation) + 0x1p-500L);
    }
}

static void radial_profile(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    weft_view layout = {.type = strcmp(call->part, "count") == 0 ? WEFT_I64 : WEFT_F64};
    int kept[WEFT_MAX_RANK];
    for (int axis = 0; axis < x->rank; axis++) {
        kept[layout.rank] = axis;
        if (role_of(x, axis) == 'N' || role_of(x, axis) == 'C')
            layout.shape[layout.rank++] = x->shape[axis];
    }
    layout.shape[layout.rank++] = (int64_t)number_in(&call->operands[1], 0);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point pixel = {};
        for (int i = 0; i + 1 < layout.rank; i++)
            pixel.at[kept[i]] = w.point.at[i];
        struct reduction group = channel_group(call, &pixel);
        judge_ring(call, verdict, &w.point, &group, w.point.at[layout.rank - 1]);
    }
}

const struct rule histogram_rules[] = {{"histogram", histogram},
                                       {"histogram_with_edges", histogram},
                                       {"equalize", equalize},
                                       {"radial_profile", radial_profile},
                                       {}};
