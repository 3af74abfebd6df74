/* Random steps that convert by range or by scale. */
#include "random/draft.h"

static bool rescale(struct draft *draft)
{
    if (is_complex(draft->layout.type))
        return false;
    weft_type type = any_real_type(draft);
    put(draft, ", %s", weft_type_name(type));
    static const char *const ends[] = {", low=", ", high=", ", to_low=", ", to_high="};
    int percent = chance(draft, 50) ? 0 : 70;
    for (int i = 0; i < 4; i++)
        if (chance(draft, percent))
            put_constant(draft, ends[i], true);
    put_option(draft, is_float(type) ? 0 : 40, "rounding", "even away zero");
    return true;
}

/* Gives the shape with one element for each group: of rank 0 where it writes nothing. */
static weft_view put_groups(struct draft *draft)
{
    weft_view groups = draft->layout;
    if (groups.rank == 0 || draft->descriptions[draft->x].counted || chance(draft, 35))
        return (weft_view){};
    int axis = between(draft, 0, groups.rank - 1);
    bool in_blocks = groups.rank < WEFT_MAX_RANK && chance(draft, 65);
    if (!in_blocks || axis < groups.rank - 1)
        put(draft, ", axis=%d", chance(draft, 50) ? axis : axis - groups.rank);
    if (!in_blocks)
        return (weft_view){.rank = 1, .shape = {groups.shape[axis]}};
    int block = chance(draft, 60) ? 1 << between(draft, 0, 7) : between(draft, 1, 40);
    put(draft, ", block=%d", block);
    groups.shape[axis] = (groups.shape[axis] + block - 1) / block;
    return groups;
}

static void put_for_groups(struct draft *draft, const char *before, weft_view groups,
                           weft_type type)
{
    groups.type = type;
    if (groups.rank == 0 && (is_float(type) || !is_float(draft->layout.type)))
        put_constant(draft, before, is_float(type));
    else if (groups.rank == 0 || chance(draft, 20))
        put(draft, "%s%d", before, between(draft, -3, 130));
    else
        put(draft, "%sv%d", before, partner_like(draft, &groups));
}

static void put_quantized_type(struct draft *draft)
{
    put_one_of(draft, ", ", "u8 u8 i8 i8 u16 i16 u32 i32");
}

static bool quantize(struct draft *draft)
{
    bool restores = writing(draft, "dequantize");
    if (is_complex(draft->layout.type) || (restores && is_float(draft->layout.type)))
        return false;
    if (restores) {
        put_option(draft, 40, "type", "f16 bf16 f32 f64");
    } else {
        put_quantized_type(draft);
        put_option(draft, 30, "rounding", "even away zero");
    }
    weft_view groups = put_groups(draft);
    put_for_groups(draft, ", scale=", groups, chance(draft, 70) ? WEFT_F32 : WEFT_F16);
    if (chance(draft, 50))
        put_for_groups(draft, ", zero_point=", groups, any_integer_type(draft));
    return true;
}

static bool quantize_dynamic(struct draft *draft)
{
    if (is_complex(draft->layout.type))
        return false;
    put_quantized_type(draft);
    put_groups(draft);
    put_option(draft, 40, "symmetric", "true");
    put_one_of(draft, ").", "values values scale zero_point");
    return true;
}

const struct writer conversion_writers[] = {{"rescale", 2, rescale, true},
                                            {"quantize", 1, quantize, true},
                                            {"dequantize", 1, quantize, true},
                                            {"quantize_dynamic", 1, quantize_dynamic},
                                            {nullptr}};
