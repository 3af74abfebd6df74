#include <string.h>

#include "reference/channels.h"

/* An alpha that is given apart, repeated over the channels. */
static real alpha_apart(const struct operand *alpha, const weft_view *layout,
                        const struct point *point)
{
    weft_view levels = spread_mask(alpha, layout);
    return number_at(&levels, point, 0);
}

static void premultiply(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *given = option(call, "alpha");
    int64_t last = channels_of(x) - 1;
    bool divides = is_operation(call, "unpremultiply");
    bool is_narrow = !is_float(x->type) && weft_type_size(x->type) <= (divides ? 1 : 4);
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        real color = number_at(x, &w.point, 0);
        real alpha =
            is_given(given) ? alpha_apart(given, x, &w.point) : in_channel(x, x, w.point, last);
        real value = !divides     ? color * alpha / white_level(x->type)
                     : alpha == 0 ? 0
                                  : color * white_level(x->type) / alpha;
        if (!is_given(given) && channel_at(x, &w.point) == last)
            expect_exactly(verdict, &w.point, 0, color);
        else if (is_narrow && alpha == nearest(x->type, alpha))
            expect_exactly(verdict, &w.point, 0, value);
        else
            expect_near(verdict, &w.point, 0, value, rounding_tolerance(x->type, 5, fabsl(value)));
    }
}

struct sample {
    real color, alpha;
};

/* Of the four regions of a pixel, what shows where the source lies alone, where the backdrop does,
 * and where both do: 's', 'b', '+' for both, or '-'. */
static const char *regions_of(const char *mode)
{
    static const char *const table[][2] = {{"in", "--s"},
                                           {"out", "s--"},
                                           {"atop", "-bs"},
                                           {"xor", "sb-"},
                                           {"plus", "sb+"},
                                           {"source", "s-s"},
                                           {"backdrop_over", "sbb"},
                                           {"backdrop_in", "--b"},
                                           {"backdrop_out", "-b-"},
                                           {"backdrop_atop", "s-b"},
                                           {"backdrop", "-bb"},
                                           {"clear", "---"}};
    for (size_t i = 0; mode && i < sizeof table / sizeof table[0]; i++)
        if (strcmp(table[i][0], mode) == 0)
            return table[i][1];
    return "sbs";
}

static void expect_composite(const struct call *call, struct verdict *verdict,
                             const struct point *point, const struct sample layers[2],
                             bool is_alpha)
{
    weft_type type = verdict->result->type;
    const char *regions = regions_of(option(call, "mode")->word);
    real opaque = white_level(type);
    real color = 0, color_size = 0, alpha = 0, alpha_size = 0;
    for (int i = 0; i < 2; i++) {
        real other = layers[1 - i].alpha;
        bool alone = regions[i] != '-';
        bool shared = regions[2] == '+' || regions[2] == "sb"[i];
        if (!alone && !shared)
            continue;
        real share = alone && shared ? 1 : (alone ? opaque - other : other) / opaque;
        real covered = share * layers[i].alpha / opaque;
        real term = layers[i].color * (option_is(call, "premultiplied", "all") ? share : covered);
        color += term;
        color_size += fabsl(term);
        alpha += covered;
        alpha_size += fabsl(covered);
    }
    alpha = regions[2] == '+' && alpha > 1 ? 1 : alpha;
    if (is_alpha) {
        expect_near(verdict, point, 0, alpha * opaque,
                    rounding_tolerance(type, 6, alpha_size * opaque));
    } else if (option_is(call, "premultiplied", "all") ||
               option_is(call, "premultiplied", "result")) {
        expect_near(verdict, point, 0, color, rounding_tolerance(type, 10, color_size));
    } else if (alpha_size == 0 && isfinite(color_size)) {
        expect_exactly(verdict, point, 0, 0);
    } else if (fabsl(alpha) > 1e-20L && alpha_size < 100 * fabsl(alpha)) {
        real roundings = 10 + 6 * alpha_size / fabsl(alpha);
        expect_near(verdict, point, 0, color / alpha,
                    rounding_tolerance(type, roundings, color_size / fabsl(alpha)));
    }
}

/* Floats far outside 0 to 1 may overflow or underflow on the way, and 64-bit alphas lose their
 * complements. */
static bool is_tame(weft_type type, real alpha)
{
    if (is_float(type))
        return alpha == 0 || (fabsl(alpha) > 1e-9L && fabsl(alpha) < 1e9L);
    return weft_type_size(type) < 8 || alpha < 0.5L * white_level(type);
}

static void composite(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *backdrop = &call->operands[1];
    const struct operand *alpha = option(call, "alpha");
    const struct operand *backdrop_alpha = option(call, "backdrop_alpha");
    int64_t colors = channels_of(x) - !is_given(alpha);
    int64_t channels = backdrop->view.rank > 1           ? channels_of(&backdrop->view)
                       : length_of(&backdrop->view) == 1 ? colors
                                                         : length_of(&backdrop->view);
    weft_view layout = sliced(x, axis_of(x, 'C'), 0, channels);
    weft_view behind = spread(backdrop, &layout);
    for (struct walk w = expect_layout(verdict, &layout); walk_next(&w);) {
        bool is_alpha = channel_at(&layout, &w.point) == colors;
        struct sample layers[2] = {{is_alpha ? 0 : number_at(x, &w.point, 0),
                                    is_given(alpha) ? alpha_apart(alpha, &layout, &w.point)
                                                    : in_channel(x, x, w.point, colors)},
                                   {number_at(&behind, &w.point, 0), white_level(x->type)}};
        if (channels > colors)
            layers[1].alpha = in_channel(&behind, &layout, w.point, colors);
        else if (is_given(backdrop_alpha))
            layers[1].alpha = alpha_apart(backdrop_alpha, &layout, &w.point);
        if (is_tame(x->type, layers[0].alpha) && is_tame(x->type, layers[1].alpha))
            expect_composite(call, verdict, &w.point, layers, is_alpha);
    }
}

static void color_key(const struct call *call, struct verdict *verdict)
{
    const weft_view *x = &call->operands[0].view;
    const struct operand *foreground = option(call, "foreground");
    weft_view key = spread(&call->operands[1], x);
    weft_view tolerance = spread(option(call, "tolerance"), x);
    weft_view choices[] = {is_given(foreground) ? spread(foreground, x) : *x,
                           spread(&call->operands[2], x)};
    weft_type working = fits_f32(x->type) ? WEFT_F32 : WEFT_F64;
    for (struct walk w = expect_layout(verdict, x); walk_next(&w);) {
        bool keyed = true;
        for (int64_t i = 0; i < channels_of(x); i++) {
            real level = in_channel(x, x, w.point, i), wanted = in_channel(&key, x, w.point, i);
            real distance = fabsl(level - wanted);
            if (!is_given(option(call, "tolerance")))
                keyed &= level == wanted;
            else
                keyed &= (is_float(x->type) ? nearest(working, distance) : distance) <=
                         in_channel(&tolerance, x, w.point, i);
        }
        expect_exactly(verdict, &w.point, 0, number_at(&choices[keyed], &w.point, 0));
    }
}

const struct rule alpha_rules[] = {{"composite", composite},
                                   {"premultiply", premultiply},
                                   {"unpremultiply", premultiply},
                                   {"color_key", color_key},
                                   {nullptr, nullptr}};
