/* Random steps that rearrange channels, move pixels, composite them or look them up. */
#include "random/draft.h"

static int64_t channel_count(const weft_view *layout)
{
    int axis = axis_of(layout, 'C');
    return axis < 0 ? 1 : layout->shape[axis];
}

static bool can_gain_channels(const struct draft *draft)
{
    const weft_view *x = &draft->layout;
    return x->rank > 0 && x->rank < WEFT_MAX_RANK && length_of(x) <= draft->longest;
}

static bool channels(struct draft *draft)
{
    int count = between(draft, 1, chance(draft, 80) ? 4 : 8);
    for (int i = 0; i < count; i++)
        put(draft, "%s%d", i ? ", " : ", [", between(draft, -1, channel_count(&draft->layout) - 1));
    put(draft, "]");
    put_option(draft, 70, "value", "1 255 -3 70000");
    return can_gain_channels(draft);
}

static bool merge(struct draft *draft)
{
    const weft_view *x = &draft->layout;
    int axis = axis_of(x, 'C');
    if (!can_gain_channels(draft))
        return false;
    /* A new input has the default roles. */
    bool is_default = axis == x->rank - 1 && (x->rank == 3 || x->rank == 4);
    weft_view plane = without_axis(x, axis);
    for (int count = between(draft, 1, 3); count > 0; count--) {
        weft_view part = is_default && chance(draft, 50)
                             ? with_axis(&plane, axis, between(draft, 1, 3), 'C')
                             : plane;
        if (chance(draft, 25))
            put_one_of(draft, ", ", "0 255 -1 [1,2]");
        else
            put(draft, ", v%d", chance(draft, 20) ? draft->x : partner_like(draft, &part));
    }
    return true;
}

static bool is_image(const struct draft *draft)
{
    return axis_of(&draft->layout, 'H') >= 0 && axis_of(&draft->layout, 'W') >= 0;
}

static bool fill(struct draft *draft)
{
    put_constant(draft, ", ", is_float(draft->layout.type));
    put_keep_alpha(draft);
    return draft->layout.rank > 1 || length_of(&draft->layout) > 1;
}

static bool rot90(struct draft *draft)
{
    put_option(draft, 80, "k", "0 1 2 3 -1 -6 7");
    return is_image(draft);
}

static bool shift(struct draft *draft)
{
    bool is_signal = draft->layout.rank == 1 && role_of(&draft->layout, 0) == '_';
    const char *distances =
        draft->layout.type == WEFT_BOOL ? "0 1 -2 37" : "0 1 -2 37 0.5 -0.25 -0.625 2.3 -40.7";
    put_one_of(draft, ", ", distances);
    put_option(draft, is_signal ? 0 : 80, "dy", distances);
    if (chance(draft, 20))
        put_constant(draft, ", value=", is_float(draft->layout.type));
    else
        put_option(draft, 65, "border", "replicate constant reflect mirror wrap");
    put_option(draft, 40, "rounding", "even away zero");
    return is_image(draft) || is_signal;
}

static bool is_real_image(const struct draft *draft)
{
    return is_image(draft) && !is_complex(draft->layout.type) && draft->layout.type != WEFT_BOOL &&
           channel_count(&draft->layout) > 0;
}

/* Whether a new input of the same rank has the same roles. */
static bool has_default_roles(const weft_view *layout)
{
    weft_view plain = {.rank = layout->rank};
    for (int axis = 0; axis < layout->rank; axis++)
        if (role_of(layout, axis) != role_of(&plain, axis))
            return false;
    return true;
}

static void put_alpha(struct draft *draft, const char *name)
{
    weft_view plane = without_axis(&draft->layout, axis_of(&draft->layout, 'C'));
    if (chance(draft, 30))
        put(draft, ", %s=v%d", name, partner_like(draft, &plane));
    else
        put_option(draft, 100, name, is_float(plane.type) ? "0 0.25 0.75 1" : "0 1 100 127 63.5");
}

/* Gives the count of colours, which is all the channels if it writes an alpha. */
static int64_t put_source_alpha(struct draft *draft)
{
    int64_t count = channel_count(&draft->layout);
    if (count > 1 && chance(draft, 70))
        return count - 1;
    put_alpha(draft, "alpha");
    return count;
}

static bool premultiply(struct draft *draft)
{
    return is_real_image(draft) && put_source_alpha(draft) > 0;
}

static bool composite(struct draft *draft)
{
    if (!is_real_image(draft) || length_of(&draft->layout) > draft->longest)
        return false;
    int axis = axis_of(&draft->layout, 'C');
    int64_t colors = put_source_alpha(draft);
    bool has_alpha = false;
    if (has_default_roles(&draft->layout) && chance(draft, 80)) {
        has_alpha = axis >= 0 && chance(draft, 60);
        weft_view backdrop = sliced(&draft->layout, axis, 0, colors + has_alpha);
        put(draft, ", backdrop=v%d", partner_like(draft, &backdrop));
    } else {
        put_option(draft, 100, "backdrop", colors == 3 ? "1 [0,1,100]" : "0 1 100");
    }
    if (!has_alpha && chance(draft, 50))
        put_alpha(draft, "backdrop_alpha");
    put_option(draft, 80, "mode",
               "over in out atop xor plus source backdrop_over backdrop_in backdrop_out "
               "backdrop_atop backdrop clear");
    put_option(draft, 70, "premultiplied", "none all result");
    return true;
}

static bool color_key(struct draft *draft)
{
    if (!is_real_image(draft) || channel_count(&draft->layout) > 16)
        return false;
    put_constant(draft, ", ", false);
    put(draft, ", v%d", partner_like(draft, &draft->layout));
    put_option(draft, 70, "tolerance", "0 2 100 200 30000 2000000000");
    if (chance(draft, 30))
        put_constant(draft, ", foreground=", false);
    return true;
}

/* Writes a new table, which has no columns if `columns` is 0. */
static void put_table(struct draft *draft, weft_type type, int64_t entries, int64_t columns)
{
    weft_view table = {.type = type, .rank = columns ? 2 : 1, .shape = {entries, columns}};
    put(draft, ", v%d", new_input(draft, &table));
}

static bool lookup(struct draft *draft)
{
    int64_t count = channel_count(&draft->layout);
    if (is_float(draft->layout.type) || is_complex(draft->layout.type) || count == 0)
        return false;
    int64_t columns = count > 1 ? count : can_gain_channels(draft) ? between(draft, 1, 4) : 0;
    if (chance(draft, 20))
        put_one_of(draft, ", ", "[1,0] [3,1,4,1,5,9,2,6] [-1,300,70000]");
    else
        put_table(draft, any_real_type(draft), chance(draft, 50) ? 256 : awkward_size(draft, 600),
                  chance(draft, 50) ? columns : 0);
    put_option(draft, 20, "type", "u8 i16 f32");
    put_keep_alpha(draft);
    return true;
}

static bool interp(struct draft *draft)
{
    if (is_complex(draft->layout.type) || draft->layout.type == WEFT_BOOL ||
        channel_count(&draft->layout) == 0)
        return false;
    int count = between(draft, 1, chance(draft, 70) ? 6 : LONGEST_LIST);
    int step = (weft_type_size(draft->layout.type) == 1 || chance(draft, 50) ? 300 : 60000) / count;
    for (int i = 0, level = -step; i < count; i++) {
        level += chance(draft, 10) ? 0 : between(draft, step / 4, step);
        put(draft, "%s%d", i ? ", " : ", [", level);
    }
    put(draft, "]");
    put_table(draft, chance(draft, 70) ? draft->layout.type : any_real_type(draft), count,
              chance(draft, 40) ? channel_count(&draft->layout) : 0);
    put_option(draft, 80, "curve", "linear step cubic");
    put_option(draft, 40, "keep_outside", "true");
    put_option(draft, 25, "type", "u8 i16 i32 f32 f64");
    put_option(draft, 30, "rounding", "even away zero");
    put_option(draft, 20, "round_rise", "true");
    put_keep_alpha(draft);
    return true;
}

static bool lookup3d(struct draft *draft)
{
    int64_t count = channel_count(&draft->layout);
    if (!is_real_image(draft) || (count != 3 && count != 4))
        return false;
    weft_view cube = {.type = chance(draft, 50) ? WEFT_U8 : any_real_type(draft), .rank = 4};
    for (int axis = 0; axis < cube.rank; axis++)
        cube.shape[axis] = between(draft, axis < 3 ? 2 : 1, 5);
    put(draft, ", v%d%s", new_input(draft, &cube), count == 4 ? ", keep_alpha=true" : "");
    put_option(draft, 25, "type", "u8 i32 f32");
    return true;
}

const struct writer pixel_writers[] = {{"channels", 3, channels},
                                       {"merge", 3, merge},
                                       {"fill", 1, fill},
                                       {"rot90", 1, rot90},
                                       {"shift", 2, shift},
                                       {"composite", 2, composite},
                                       {"premultiply", 1, premultiply},
                                       {"unpremultiply", 1, premultiply},
                                       {"color_key", 1, color_key},
                                       {"lookup", 2, lookup},
                                       {"interp", 2, interp},
                                       {"lookup3d", 1, lookup3d},
                                       {nullptr}};
