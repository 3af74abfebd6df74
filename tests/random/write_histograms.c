/* Random histograms. The reference goes through a group for each result, so groups stay short. */
#include "random/draft.h"

static bool is_countable(const struct draft *draft, int64_t longest)
{
    return !is_complex(draft->layout.type) && draft->layout.rank < 5 &&
           length_of(&draft->layout) <= longest;
}

static bool is_short_integer(weft_type type)
{
    return !is_float(type) && weft_type_size(type) <= 2;
}

static bool histogram(struct draft *draft)
{
    weft_type type = draft->layout.type;
    if (!is_countable(draft, 20000))
        return false;
    put_one_of(draft, ", ", length_of(&draft->layout) < 200 ? "1 2 7 256 300" : "1 2 7 33");
    if (!is_short_integer(type) || chance(draft, 60)) {
        bool are_whole = chance(draft, 75);
        put_one_of(draft, ", low=", are_whole ? "0 -1 -100 -70000 -2147483648" : "-0.5 0.1 -99.25");
        put_one_of(draft, ", high=", "1 12 200 256 40000 4294967296");
        if (are_whole && !is_float(type) && weft_type_size(type) <= 4)
            put_option(draft, 25, "whole_widths", "true");
    }
    put_scope(draft);
    put_option(draft, 20, "type", "u8 i32 f32");
    return true;
}

static bool histogram_with_edges(struct draft *draft)
{
    if (!is_countable(draft, 20000))
        return false;
    double edge = between(draft, -200, 50);
    for (int i = 0, count = between(draft, 2, 18); i < count; i++) {
        put(draft, "%s%.2f", i ? ", " : ", [", edge);
        edge += between(draft, 0, chance(draft, 10) ? 100000 : 100) / 4.0;
    }
    put(draft, "]");
    put_scope(draft);
    return true;
}

static void put_mask(struct draft *draft)
{
    if (chance(draft, 30))
        put(draft, ", mask=v%d", mask_for(draft, &draft->layout));
}

static bool equalize(struct draft *draft)
{
    weft_type type = draft->layout.type;
    if (!is_countable(draft, 1500) || !is_short_integer(type) || type == WEFT_BOOL)
        return false;
    put_keep_alpha(draft);
    put_mask(draft);
    return true;
}

/* Ellipses get odd numbers, so that no pixel lies just between two rings. */
static bool radial_profile(struct draft *draft)
{
    if (!is_countable(draft, 5000) || axis_of(&draft->layout, 'H') < 0 ||
        axis_of(&draft->layout, 'W') < 0)
        return false;
    put(draft, ", %d", between(draft, 1, 20));
    if (chance(draft, 40))
        put(draft, ", center_x=3.0137, center_y=1.4142, ratio=1.7321, angle=0.577");
    else
        put_option(draft, 40, "center_x", "0 2.5 -4");
    put_mask(draft);
    put_one_of(draft, ").", "count mean std");
    return true;
}

const struct writer histogram_writers[] = {{"histogram", 2, histogram, true},
                                           {"histogram_with_edges", 1, histogram_with_edges, true},
                                           {"equalize", 1, equalize},
                                           {"radial_profile", 1, radial_profile},
                                           {}};
