/* Resampling and colour. Their weights are fixed point or floats, so none is exact. */
#include <stdlib.h>

#include "reference/judge.h"
#include "support/require.h"

static real triangle(real x)
{
    return 1 - x;
}

/* Keys' cubic with a = -1/2. */
static real cubic(real x)
{
    return x < 1 ? 1.5L * x * x * x - 2.5L * x * x + 1
                 : -0.5L * x * x * x + 2.5L * x * x - 4 * x + 2;
}

static real lanczos(real x)
{
    real angle = M_PIl * x;
    return x == 0 ? 1 : 3 * sinl(angle) * sinl(angle / 3) / (angle * angle);
}

struct taps {
    int64_t first, count;
    real *weights; /* NULL until they are wanted */
};

/* `known` has an entry for each of the `to` results along an axis. */
static struct taps find_taps(struct taps *known, const struct call *call, int64_t at, int64_t from,
                             int64_t to)
{
    struct taps *taps = &known[at];
    if (taps->weights)
        return *taps;
    real (*curve)(real) = triangle;
    int radius = 1;
    if (option_is(call, "filter", "cubic") || option_is(call, "filter", "lanczos")) {
        radius = option_is(call, "filter", "cubic") ? 2 : 3;
        curve = radius == 2 ? cubic : lanczos;
    }
    real stretch = from > to && !option_is(call, "antialias", "false") ? (real)from / to : 1;
    real centre = (at + 0.5L) * from / to - 0.5L;
    taps->first = (int64_t)fmaxl(0, floorl(centre - radius * stretch));
    taps->count = (int64_t)fminl(from - 1, ceill(centre + radius * stretch)) - taps->first + 1;
    taps->weights = require_memory(taps->count * sizeof(real));
    real total = 0;
    for (int i = 0; i < taps->count; i++) {
        real distance = fabsl(taps->first + i - centre) / stretch;
        total += taps->weights[i] = distance < radius ? curve(distance) : 0;
    }
    for (int i = 0; i < taps->count; i++)
        taps->weights[i] /= total;
    return *taps;
}

/* The sum rounds once a tap along each axis and once for each weight. The weights come from f64
 * coordinates, whose error grows with the length of the axis. */
static void expect_resampled(const struct call *call, struct verdict *verdict, struct taps *rows,
                             struct taps *columns, const struct point *point, int part)
{
    const weft_view *image = &call->operands[0].view;
    int y = axis_of(image, 'H');
    int x = axis_of(image, 'W');
    struct taps down =
        find_taps(rows, call, point->at[y], image->shape[y], verdict->result->shape[y]);
    struct taps along =
        find_taps(columns, call, point->at[x], image->shape[x], verdict->result->shape[x]);
    real sum = 0, size = 0, unweighted = 0;
    struct point from = *point;
    for (int i = 0; i < down.count; i++) {
        for (int j = 0; j < along.count; j++) {
            from.at[y] = down.first + i;
            from.at[x] = along.first + j;
            real element = number_at(image, &from, part);
            sum += down.weights[i] * along.weights[j] * element;
            size += fabsl(down.weights[i] * along.weights[j] * element);
            unweighted += fabsl(element);
        }
    }
    expect_near(
        verdict, point, part, sum,
        rounding_tolerance(image->type, down.count + along.count + 2, size) +
            rounding_tolerance(WEFT_F64, 4 * (image->shape[y] + image->shape[x]), unweighted));
}

static void resize(const struct call *call, struct verdict *verdict)
{
    const weft_view *image = &call->operands[0].view;
    weft_view layout = *image;
    int64_t width = (int64_t)number_in(&call->operands[1], 0);
    int64_t height = (int64_t)number_in(&call->operands[2], 0);
    layout.shape[axis_of(image, 'W')] = width;
    layout.shape[axis_of(image, 'H')] = height;
    struct taps *known = require_memory((height + width) * sizeof *known);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point closest;
        for (int axis = 0; axis < layout.rank; axis++)
            closest.at[axis] =
                (2 * w.point.at[axis] + 1) * image->shape[axis] / (2 * layout.shape[axis]);
        for (int part = 0; part < component_count(image->type); part++) {
            if (option_is(call, "filter", "nearest"))
                expect_exactly(verdict, &w.point, part, number_at(image, &closest, part));
            else
                expect_resampled(call, verdict, known, known + height, &w.point, part);
        }
    }
    for (int64_t i = 0; i < height + width; i++)
        free(known[i].weights);
    free(known);
}

static weft_view plane_numbered(const weft_view *image, int64_t channel)
{
    weft_view plane = sliced(image, axis_of(image, 'C'), channel, 1);
    return without_axis(&plane, axis_of(image, 'C'));
}

static weft_view first_plane(const weft_view *image)
{
    return axis_of(image, 'C') < 0 ? *image : plane_numbered(image, 0);
}

/* Where black and neutral lie, and how far luma and chroma reach, as parts of `top`. */
struct levels {
    real top, black, neutral, luma, chroma;
};

static struct levels levels_of(weft_type type, bool limited)
{
    real top = is_float(type) ? 1 : highest(type);
    real unit = is_float(type) ? 1 / 255.0L : (top + 1) / 256;
    if (limited)
        return (struct levels){top, 16 * unit, 128 * unit, 219 * unit / top, 224 * unit / top};
    return (struct levels){top, 0, 128 * unit, 1, 1};
}

/* u8 weights have 16 bits after the point; a channel's three products and its offset each err by
 * half a unit of the weight. */
static void from_nv12(const struct call *call, struct verdict *verdict)
{
    static const real red_and_blue[][2] = {
        {0.299L, 0.114L}, {0.2126L, 0.0722L}, {0.2627L, 0.0593L}};
    int matrix = option_is(call, "matrix", "bt709") + 2 * option_is(call, "matrix", "bt2020");
    real kr = red_and_blue[matrix][0];
    real kb = red_and_blue[matrix][1];
    weft_view luma = first_plane(&call->operands[0].view);
    weft_view u = plane_numbered(&call->operands[1].view, 0);
    weft_view v = plane_numbered(&call->operands[1].view, 1);
    weft_view layout = with_axis(&luma, luma.rank, 3, 'C');
    struct levels levels = levels_of(luma.type, !option_is(call, "range", "full"));
    bool reversed = option_is(call, "order", "bgr");
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        struct point half = w.point;
        half.at[axis_of(&luma, 'H')] /= 2;
        half.at[axis_of(&luma, 'W')] /= 2;
        real y = (number_at(&luma, &w.point, 0) - levels.black) / levels.luma;
        real cb = (number_at(&u, &half, 0) - levels.neutral) / levels.chroma;
        real cr = (number_at(&v, &half, 0) - levels.neutral) / levels.chroma;
        real red = y + 2 * (1 - kr) * cr;
        real blue = y + 2 * (1 - kb) * cb;
        real rgb[] = {red, (y - kr * red - kb * blue) / (1 - kr - kb), blue};
        int64_t channel = w.point.at[luma.rank];
        real size = fabsl(y) + 2 * (fabsl(cb) + fabsl(cr) + levels.top);
        expect_near(verdict, &w.point, 0, rgb[reversed ? 2 - channel : channel],
                    luma.type == WEFT_U8 ? (3 * 255 + 1) * 0x1p-17L
                                         : rounding_tolerance(luma.type, 6, size));
    }
}

const struct rule image_rules[] = {
    {"resize", resize}, {"from_nv12", from_nv12}, {nullptr, nullptr}};
