/* Random steps that rearrange the channels of pixels. */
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

const struct writer pixel_writers[] = {{"channels", 3, channels}, {"merge", 3, merge}, {nullptr}};
