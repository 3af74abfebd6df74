/* Filters that are a sum with integer weights over an integer. */
#include "ops/filter/neighbourhood.h"

enum scalar_type window_sum_type(const struct window *window, enum scalar_type type, int headroom)
{
    if (scalar_is_float(type))
        return working_float(type);
    struct interval sums = window_interval(window, type);
    enum scalar_type holding =
        holding_type((struct interval){sums.low * headroom, sums.high * headroom});
    return holding == NO_SCALAR ? SCALAR_f64 : holding;
}

/* Small integers are added as integers, which a back end may regroup. */
static enum scalar_type swept_sum_type(const struct neighbourhood *near, enum scalar_type own,
                                       enum scalar_type otherwise)
{
    if (scalar_is_float(own) || scalar_size(own) > 2)
        return otherwise;
    long double area = near->size * (near->plane.y == NO_AXIS ? 1 : near->size);
    struct interval each = integer_interval(own);
    enum scalar_type holding = holding_type((struct interval){each.low * area, each.high * area});
    return scalar_size(holding) <= 4 ? holding : otherwise;
}

/* As `type`, which is a float type if the neighbourhood is swept. */
static node_id weighted_sum(const struct neighbourhood *near, node_id x, struct window window,
                            enum scalar_type type)
{
    enum scalar_type own = node_type(near->pipeline, x);
    node_id sum =
        near->swept
            ? neighbourhood_swept(near, x, swept_sum_type(near, own, type), COMBINE_ADD, 0)
            : neighbourhood_window(near, x, window_sum_type(&window, own, 1), COMBINE_ADD, window);
    return node_convert(near->pipeline, sum, type);
}

static node_id divided(weft_pipeline *pipeline, node_id sum, int divisor)
{
    return node_binary(pipeline, PRIMITIVE_divide, sum, parameter_like(pipeline, sum, divisor));
}

static node_id float_quotient(const struct neighbourhood *near, node_id x, struct window window,
                              int divisor)
{
    enum scalar_type type = working_float(node_type(near->pipeline, x));
    if (divisor % 2)
        return divided(near->pipeline, weighted_sum(near, x, window, type), divisor);
    for (int i = 0; i < window.width * (window.separable ? 1 : window.height); i++)
        window.weights[i] /= divisor;
    return weighted_sum(near, x, window, type);
}

static node_id integer_quotient(const struct neighbourhood *near, node_id x, struct window window,
                                int divisor)
{
    weft_pipeline *pipeline = near->pipeline;
    enum scalar_type type = node_type(pipeline, x);
    if (divisor % 2 == 0) {
        node_id sum = weighted_sum(near, x, window, window_sum_type(&window, type, 1));
        node_id quotient = node_with_literal(pipeline, PRIMITIVE_shift_right_even, sum,
                                             __builtin_ctz((unsigned)divisor));
        struct interval sums = window_interval(&window, type);
        bool in_range =
            type_holds(type, (struct interval){sums.low / divisor, sums.high / divisor});
        return in_range ? node_wrap(pipeline, quotient, type) : quotient;
    }
    if (interval_magnitude(integer_interval(type)) * divisor >= 0x1p22L)
        return divided(pipeline, weighted_sum(near, x, window, SCALAR_f64), divisor);
    /* An odd divisor leaves no ties, so for small sums a reciprocal rounds as the quotient does. */
    node_id sum = weighted_sum(near, x, window, SCALAR_f32);
    return node_binary(pipeline, PRIMITIVE_multiply, sum,
                       parameter_like(pipeline, sum, 1.0 / divisor));
}

/* The sum over 32 of the bits of `x`, as an i64. */
static node_id half_sum(const struct neighbourhood *near, node_id x, enum scalar_type half,
                        struct window window)
{
    node_id sum = weighted_sum(near, node_wrap(near->pipeline, x, half), window,
                               near->swept ? SCALAR_f64 : SCALAR_i64);
    return node_convert(near->pipeline, sum, SCALAR_i64);
}

/* Long division, with the upper and lower halves of 64-bit integers as its two digits. */
static node_id long_quotient(const struct neighbourhood *near, node_id x, struct window window,
                             int divisor)
{
    weft_pipeline *pipeline = near->pipeline;
    enum scalar_type type = node_type(pipeline, x);
    enum scalar_type upper_type = type == SCALAR_i64 ? SCALAR_i32 : SCALAR_u32;
    struct format rounded = {.type = WEFT_I64};
    node_id uppers = half_sum(near, node_with_literal(pipeline, PRIMITIVE_shift_right, x, 32),
                              upper_type, window);
    node_id base = literal_like(pipeline, uppers, 0x1p32);
    node_id by = size_like(pipeline, uppers, divisor);
    node_id upper = number_result(pipeline, EXACT_DIVIDE, uppers, by, rounded);
    node_id rest = node_binary(pipeline, PRIMITIVE_subtract, uppers,
                               node_binary(pipeline, PRIMITIVE_multiply, upper, by));
    rest = node_map(pipeline, PRIMITIVE_multiply_add, rest, base,
                    half_sum(near, x, SCALAR_u32, window));
    node_id lower = number_result(pipeline, EXACT_DIVIDE, rest, by, rounded);

    node_id bits =
        node_wrap(pipeline, node_map(pipeline, PRIMITIVE_multiply_add, upper, base, lower), type);
    node_id top = node_binary(pipeline, PRIMITIVE_add, upper,
                              node_with_literal(pipeline, PRIMITIVE_shift_right, lower, 32));
    struct interval room = integer_interval(upper_type);
    node_id too_low = node_with_literal(pipeline, PRIMITIVE_less, top, (double)room.low);
    bits = node_select(pipeline, too_low, literal_like(pipeline, bits, -INFINITY), bits);
    node_id fits = node_with_literal(pipeline, PRIMITIVE_less_equal, top, (double)room.high);
    return node_select(pipeline, fits, bits, literal_like(pipeline, bits, INFINITY));
}

node_id neighbourhood_quotient(const struct neighbourhood *near, node_id x, struct window window,
                               int divisor)
{
    enum scalar_type type = node_type(near->pipeline, x);
    if (scalar_is_float(type))
        return float_quotient(near, x, window, divisor);
    return (scalar_size(type) == 8 ? long_quotient : integer_quotient)(near, x, window, divisor);
}
