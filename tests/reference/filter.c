/* Windows. Whole-number weights give integers of up to 32 bits exactly. Other results
 * may round once a tap along a row and down a column, and once for each weight. */
#include "weft/filter.h"
#include "reference/judge.h"

/* An image without edges. A signal is one row. */
struct plane {
    const weft_view *view;
    weft_view outside;
    weft_border border;
    int y, x;
};

static struct plane plane_of(const struct call *call)
{
    const weft_view *view = &call->operands[0].view;
    return (struct plane){view, spread(option(call, "value"), view), border_option(call),
                          axis_of(view, 'H'), row_axis(view)};
}

static real neighbour(const struct plane *plane, struct point point, int dy, int dx, int part)
{
    struct point from = point;
    from.at[plane->x] += dx;
    bool inside = bring_inside(&from.at[plane->x], plane->view->shape[plane->x], plane->border);
    if (plane->y >= 0) {
        from.at[plane->y] += dy;
        inside &= bring_inside(&from.at[plane->y], plane->view->shape[plane->y], plane->border);
    }
    return inside ? number_at(plane->view, &from, part)
                  : nearest(plane->view->type, number_at(&plane->outside, &point, part));
}

/* Weight (i, j) is down[i] * along[j], and `centre` more in the middle. */
struct kernel {
    int size;
    const real *down, *along;
    real centre;
    real steepness; /* the largest exponent of weights from sigma; 0 for whole weights */
};

struct weighted_sum {
    wide exact; /* of integers under whole weights */
    real value, size, unweighted, weight;
};

static bool sums_exactly(weft_type type)
{
    return !is_float(type) && weft_type_size(component_type(type)) < 8;
}

static struct weighted_sum convolve(const struct plane *plane, const struct kernel *kernel,
                                    const struct point *point, int part)
{
    struct weighted_sum sum = {};
    weft_type type = plane->view->type;
    bool outgrows_real = !is_float(type) && !sums_exactly(type);
    int radius = kernel->size / 2;
    int rows = plane->y >= 0 ? radius : 0;
    for (int dy = -rows; dy <= rows; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            real weight = kernel->down[dy + radius] * kernel->along[dx + radius] +
                          (dy == 0 && dx == 0 ? kernel->centre : 0);
            real element = neighbour(plane, *point, dy, dx, part);
            if (outgrows_real)
                sum.exact += (int64_t)weight * (wide)element;
            sum.value += weight * element;
            sum.size += fabsl(weight * element);
            sum.unweighted += fabsl(element);
            sum.weight += weight;
        }
    }
    if (sums_exactly(type))
        sum.exact = llrintl(sum.value);
    return sum;
}

/* An exponential multiplies its argument's error in f64, and may underflow as an f32. */
static real filter_tolerance(weft_type type, const struct kernel *kernel,
                             const struct weighted_sum *sum)
{
    real size = sum->size / sum->weight;
    return rounding_tolerance(type, 2 * kernel->size + 4, size) +
           rounding_tolerance(WEFT_F64, 8 * kernel->steepness, size) +
           sum->unweighted * (fits_f32(type) ? 0x1p-149L : 0x1p-1074L);
}

static void expect_filtered(const struct call *call, struct verdict *verdict,
                            const struct kernel *kernel)
{
    struct plane plane = plane_of(call);
    weft_type type = plane.view->type;
    for (struct walk w = expect_layout(verdict, plane.view); walk_next(&w);) {
        for (int part = 0; part < component_count(type); part++) {
            struct weighted_sum sum = convolve(&plane, kernel, &w.point, part);
            if (kernel->steepness == 0 && sums_exactly(type))
                expect_exactly(verdict, &w.point, part,
                               narrow_fraction(fraction_of(sum.exact, (wide)sum.weight),
                                               &(struct narrowing){.type = type}));
            else
                expect_near(verdict, &w.point, part, sum.value / sum.weight,
                            filter_tolerance(type, kernel, &sum));
        }
    }
}

static void box(const struct call *call, struct verdict *verdict)
{
    real ones[WEFT_MAX_WINDOW];
    for (int i = 0; i < WEFT_MAX_WINDOW; i++)
        ones[i] = 1;
    struct kernel kernel = {(int)number_in(&call->operands[1], 0), ones, ones, 0};
    expect_filtered(call, verdict, &kernel);
}

static void gaussian(const struct call *call, struct verdict *verdict)
{
    static const real opencv[][9] = {{1},
                                     {1, 2, 1},
                                     {1, 4, 6, 4, 1},
                                     {2, 7, 14, 18, 14, 7, 2},
                                     {4, 13, 30, 51, 60, 51, 30, 13, 4}};
    int size = (int)number_in(&call->operands[1], 0);
    real sigma = number_in(option(call, "sigma"), 0);
    if (sigma == 0 && size <= 9) {
        struct kernel kernel = {size, opencv[size / 2], opencv[size / 2], 0};
        expect_filtered(call, verdict, &kernel);
        return;
    }
    int radius = size / 2;
    if (sigma == 0)
        sigma = 0.3L * (radius - 1) + 0.8L;
    real weights[WEFT_MAX_WINDOW];
    for (int i = -radius; i <= radius; i++)
        weights[i + radius] = expl(-i * i / (2 * sigma * sigma));
    expect_filtered(
        call, verdict,
        &(struct kernel){size, weights, weights, 0, 1 + radius * radius / (2 * sigma * sigma)});
}

static void sharpen(const struct call *call, struct verdict *verdict)
{
    struct kernel kernel = {3, (const real[]){1, 1, 1}, (const real[]){-1, -1, -1}, 17};
    expect_filtered(call, verdict, &kernel);
}

static weft_type derivative_type(weft_type type)
{
    if (is_float(type))
        return type;
    if (weft_type_size(type) == 1)
        return WEFT_I16;
    return weft_type_size(type) == 2 ? WEFT_I32 : WEFT_I64;
}

static const real *smoothing_weights(const struct call *call)
{
    static const real sobel[] = {1, 2, 1}, scharr[] = {3, 10, 3}, prewitt[] = {1, 1, 1};
    if (option_is(call, "kernel", "scharr"))
        return scharr;
    return option_is(call, "kernel", "prewitt") ? prewitt : sobel;
}

static void gradient_magnitude(const struct call *call, struct verdict *verdict)
{
    static const real slope[] = {-1, 0, 1};
    const real *smooth = smoothing_weights(call);
    struct plane plane = plane_of(call);
    weft_type type = plane.view->type;
    weft_view layout = with_type(plane.view, type_option(call, derivative_type(type)));
    bool l1 = option_is(call, "norm", "l1");
    bool l2 = !l1 && !option_is(call, "norm", "linf");
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct weighted_sum x =
            convolve(&plane, &(struct kernel){3, smooth, slope, 0}, &w.point, 0);
        struct weighted_sum y =
            convolve(&plane, &(struct kernel){3, slope, smooth, 0}, &w.point, 0);
        real across = fabsl(is_float(type) ? x.value : (real)x.exact);
        real down = fabsl(is_float(type) ? y.value : (real)y.exact);
        real norm = l1 ? across + down : fmaxl(across, down);
        real tolerance = sums_exactly(type) ? 0 : rounding_tolerance(type, 8, x.size + y.size);
        if (l2) {
            /* The squares round, and may overflow or underflow, in the working float. */
            norm = hypotl(across, down);
            real squared = rounding_tolerance(type, 6, norm * norm);
            tolerance += isinf(squared) ? squared : fminl(squared / norm, sqrtl(squared));
        }
        expect_near(verdict, &w.point, 0, norm, tolerance);
    }
}

static void extreme(const struct call *call, struct verdict *verdict)
{
    struct plane plane = plane_of(call);
    int radius = (int)number_in(&call->operands[1], 0) / 2;
    int rows = plane.y >= 0 ? radius : 0;
    real sign = is_operation(call, "erode") ? -1 : 1;
    for (struct walk w = expect_layout(verdict, plane.view); walk_next(&w);) {
        real best = -INFINITY;
        for (int dy = -rows; dy <= rows; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                real element = sign * neighbour(&plane, w.point, dy, dx, 0);
                best = element > best || isnan(element) ? element : best;
            }
        }
        expect_exactly(verdict, &w.point, 0, sign * best);
    }
}

const struct rule filter_rules[] = {
    {"box", box},         {"gaussian", gaussian},
    {"sharpen", sharpen}, {"gradient_magnitude", gradient_magnitude},
    {"erode", extreme},   {"dilate", extreme},
    {nullptr, nullptr}};
