/* Random steps that change coordinates, filter, resample or convert colours. */
#include <inttypes.h>
#include <stdio.h>

#include "random/draft.h"

static int64_t size_of(const struct draft *draft, char role)
{
    int axis = role == 'W' && draft->layout.rank == 1 ? 0 : axis_of(&draft->layout, role);
    return axis < 0 ? 1 : draft->layout.shape[axis];
}

static bool has(const struct draft *draft, char role)
{
    return axis_of(&draft->layout, role) >= 0;
}

static bool is_image(const struct draft *draft)
{
    return has(draft, 'H') && has(draft, 'W');
}

static bool is_image_or_signal(const struct draft *draft)
{
    return is_image(draft) || (draft->layout.rank == 1 && role_of(&draft->layout, 0) == '_');
}

static bool has_room(const struct draft *draft)
{
    return length_of(&draft->layout) > 0 && length_of(&draft->layout) <= 2 * draft->longest;
}

static void put_list(struct draft *draft, const int64_t *numbers, int count)
{
    put(draft, ", [");
    for (int i = 0; i < count; i++)
        put(draft, "%s%" PRId64, i ? ", " : "", numbers[i]);
    put(draft, "]");
}

static bool copy(struct draft *draft)
{
    return draft->x >= 0;
}

static bool full(struct draft *draft)
{
    snprintf(draft->line, LINE_SIZE, "full(%s", weft_type_name(draft->layout.type));
    put_list(draft, draft->layout.shape, draft->layout.rank);
    draft->layout.axes[0] = '\0';
    put_constant(draft, ", ", is_float(draft->layout.type));
    return draft->layout.rank > 0;
}

static bool arange(struct draft *draft)
{
    weft_type type = any_real_type(draft);
    snprintf(draft->line, LINE_SIZE, "arange(%s, %" PRId64, weft_type_name(type),
             length_of(&draft->layout));
    return true;
}

static bool reshape(struct draft *draft)
{
    int64_t rest = length_of(&draft->layout);
    int64_t shape[4];
    int rank = between(draft, 1, 4);
    for (int axis = rank - 1; axis > 0; axis--) {
        shape[axis] = axis == 2 || axis == 3 ? between(draft, 1, 4) : awkward_size(draft, rest);
        while (rest % shape[axis] != 0)
            shape[axis]--;
        rest /= shape[axis];
    }
    shape[0] = rest > 0 && chance(draft, 30) ? -1 : rest;
    put_list(draft, shape, rank);
    return true;
}

static bool axes(struct draft *draft)
{
    static const char *const roles[] = {"HW WH", "CHW NHW HCW HWC", "NCHW NHWC CNHW", "N_HWC"};
    if (draft->layout.rank < 2 || draft->layout.rank > 5)
        return false;
    put_one_of(draft, ", ", roles[draft->layout.rank - 2]);
    return true;
}

/* Mostly trims a little, so that later steps have something to work on. */
static int trimmed(struct draft *draft, int64_t size)
{
    if (size == 0 || chance(draft, 25))
        return 0;
    return between(draft, 0, chance(draft, 75) && size > 8 ? 4 : size - 1);
}

static bool crop(struct draft *draft)
{
    int x = trimmed(draft, size_of(draft, 'W'));
    int y = trimmed(draft, size_of(draft, 'H'));
    int64_t width = size_of(draft, 'W') - x;
    int64_t height = size_of(draft, 'H') - y;
    width -= trimmed(draft, width);
    height -= trimmed(draft, height);
    put(draft, ", %d, %d, %" PRId64 ", %" PRId64, x, y, width, height);
    return is_image_or_signal(draft);
}

static void put_border(struct draft *draft)
{
    if (chance(draft, 20))
        put_constant(draft, ", value=", is_float(draft->layout.type));
    else
        put_option(draft, 65, "border", "replicate constant reflect mirror wrap");
}

static bool pad(struct draft *draft)
{
    static const char *const sides[] = {"left", "right", "top", "bottom"};
    if (!is_image_or_signal(draft) || !has_room(draft))
        return false;
    int64_t length = length_of(&draft->layout);
    for (int side = 0; side < (is_image(draft) ? 4 : 2); side++) {
        bool thin = length / size_of(draft, side < 2 ? 'W' : 'H') * 40 < draft->longest;
        if (chance(draft, 70))
            put(draft, ", %s=%d", sides[side],
                between(draft, 0, thin && chance(draft, 30) ? 40 : 3));
    }
    put_border(draft);
    return true;
}

static bool rearrange(struct draft *draft)
{
    int rank = draft->layout.rank;
    int64_t order[WEFT_MAX_RANK] = {};
    for (int i = 0; i < rank; i++) {
        int other = between(draft, 0, i);
        order[i] = order[other];
        order[other] = chance(draft, 20) ? i - rank : i;
    }
    if (rank > 0 && chance(draft, 50))
        put_list(draft, order, writing(draft, "flip") ? between(draft, 1, rank) : rank);
    return rank > 0;
}

static bool move_channels(struct draft *draft)
{
    return is_image(draft) && has(draft, 'C');
}

static bool channel(struct draft *draft)
{
    if (!has(draft, 'C') || size_of(draft, 'C') == 0)
        return false;
    put(draft, ", %d", between(draft, 0, size_of(draft, 'C') - 1));
    return true;
}

static bool window(struct draft *draft)
{
    weft_type type = draft->layout.type;
    bool ranks = writing(draft, "erode") || writing(draft, "dilate");
    bool derives = writing(draft, "gradient_magnitude");
    bool needs_image = derives || writing(draft, "sharpen");
    if (!(needs_image ? is_image(draft) : is_image_or_signal(draft)) ||
        (type == WEFT_BOOL && !ranks) || (is_complex(type) && (ranks || derives)))
        return false;
    bool cheap = !is_image(draft) || length_of(&draft->layout) < 3000;
    if (!needs_image)
        put_one_of(draft, ", ", cheap && chance(draft, 30) ? "1 9 11 13 21 35" : "3 3 3 5 5 7");
    if (writing(draft, "gaussian"))
        put_option(draft, 25, "sigma", "0.4 1.0 2.5");
    if (derives) {
        put_option(draft, 60, "kernel", "sobel scharr prewitt");
        put_option(draft, 80, "norm", "l1 l1 l2 linf");
        put_option(draft, 25, "type", "u8 i32 f32");
    }
    put_border(draft);
    return true;
}

static int resized(struct draft *draft, int64_t size, int64_t largest)
{
    static const int quarters[] = {1, 2, 2, 3, 4, 6, 8};
    int64_t scaled = size * quarters[between(draft, 0, 6)] / 4;
    return scaled > 0 && scaled <= largest && chance(draft, 60) ? (int)scaled
                                                                : awkward_size(draft, largest);
}

static bool resize(struct draft *draft)
{
    if (!is_image(draft) || !has_room(draft) || draft->layout.type == WEFT_BOOL ||
        size_of(draft, 'W') > 16000 || size_of(draft, 'H') > 16000)
        return false;
    int64_t planes = length_of(&draft->layout) / size_of(draft, 'W') / size_of(draft, 'H');
    int64_t room = draft->longest / planes / 2;
    int width = resized(draft, size_of(draft, 'W'), room / 2);
    put(draft, ", %d, %d", width, resized(draft, size_of(draft, 'H'), room / width));
    put_option(draft, 80, "filter", "linear nearest cubic lanczos");
    put_option(draft, 50, "antialias", "false false true");
    return true;
}

const struct writer spatial_writers[] = {{"copy", 1, copy},
                                         {"full", 1, full},
                                         {"arange", 1, arange},
                                         {"reshape", 3, reshape},
                                         {"axes", 2, axes},
                                         {"crop", 9, crop},
                                         {"pad", 9, pad},
                                         {"flip", 5, rearrange},
                                         {"transpose", 4, rearrange},
                                         {"planar", 6, move_channels},
                                         {"interleaved", 4, move_channels},
                                         {"channel", 4, channel},
                                         {"box", 6, window},
                                         {"gaussian", 8, window},
                                         {"sharpen", 4, window},
                                         {"gradient_magnitude", 4, window},
                                         {"erode", 4, window},
                                         {"dilate", 4, window},
                                         {"resize", 16, resize},
                                         {nullptr}};
