/* Resampling. Its weights are floats, so none is exact. */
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

const struct rule image_rules[] = {{"resize", resize}, {nullptr, nullptr}};
