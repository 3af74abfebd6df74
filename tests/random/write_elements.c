/* Random steps of arithmetic and logic. */
#include <stdio.h>

#include "random/draft.h"

static bool is_ordered(weft_type type)
{
    return !is_complex(type);
}

static bool is_number(weft_type type)
{
    return type != WEFT_BOOL;
}

/* An array of x's shape, or of one that broadcasts to it. */
static int partner(struct draft *draft, bool any_type)
{
    weft_view layout = draft->layout;
    if (any_type && is_ordered(layout.type) && chance(draft, 20))
        layout.type = is_float(layout.type) ? any_real_type(draft) : any_integer_type(draft);
    if (layout.rank > 0 && chance(draft, 20))
        layout.shape[between(draft, 0, layout.rank - 1)] = 1;
    return partner_like(draft, &layout);
}

static bool put_operand(struct draft *draft, bool any_type)
{
    if (draft->descriptions[draft->x].counted || chance(draft, 55))
        return put_constant(draft, ", ", any_type);
    put(draft, ", v%d", partner(draft, any_type));
    return true;
}

static void put_narrowing(struct draft *draft, weft_type result, bool exact)
{
    if (chance(draft, 20))
        put(draft, ", scale=%d",
            chance(draft, 85) ? between(draft, -2, 9) : between(draft, -31, 63));
    if (is_float(result) || result == WEFT_BOOL)
        return;
    put_option(draft, 25, "rounding", "even away zero");
    put_option(draft, exact ? 15 : 0, "wrap", "true");
}

static void put_keep_alpha(struct draft *draft)
{
    int channels = axis_of(&draft->layout, 'C');
    put_option(draft, channels >= 0 && draft->layout.shape[channels] == 4 ? 30 : 0, "keep_alpha",
               "true");
}

static bool arithmetic(struct draft *draft)
{
    bool unary = writing(draft, "abs") || writing(draft, "negative") || writing(draft, "sqrt");
    bool needs_order = writing(draft, "absdiff") || writing(draft, "minimum") ||
                       writing(draft, "maximum") || writing(draft, "sqrt") ||
                       writing(draft, "normalize");
    weft_type type = draft->layout.type;
    if (!is_number(type) || (needs_order && !is_ordered(type)))
        return false;
    bool exact = !is_float(type) && is_ordered(type) && !writing(draft, "sqrt");
    if (writing(draft, "normalize")) {
        exact &= put_constant(draft, ", ", true);
        exact &= put_constant(draft, ", ", true);
    } else if (!unary && chance(draft, 8)) {
        snprintf(draft->line, LINE_SIZE, "%s(%d, v%d", draft->operation, between(draft, -3, 255),
                 draft->x);
    } else if (!unary) {
        exact &= put_operand(draft, true);
    }
    if (is_ordered(type) && chance(draft, 15)) {
        type = any_real_type(draft);
        put(draft, ", type=%s", weft_type_name(type));
    }
    put_narrowing(draft, type, exact);
    if (is_ordered(type) && !(writing(draft, "abs") && is_complex(draft->layout.type)))
        put_keep_alpha(draft);
    return true;
}

static bool cast(struct draft *draft)
{
    weft_type type = any_real_type(draft);
    if (is_complex(draft->layout.type) || chance(draft, 5))
        type = (weft_type)between(draft, WEFT_CI16, WEFT_CF64);
    else if (chance(draft, 5))
        type = WEFT_BOOL;
    put(draft, ", %s", weft_type_name(type));
    if (type != WEFT_BOOL)
        put_narrowing(draft, type, !is_float(draft->layout.type));
    return true;
}

static bool compare(struct draft *draft)
{
    if (!is_ordered(draft->layout.type) && !writing(draft, "equal") && !writing(draft, "not_equal"))
        return false;
    put_operand(draft, true);
    return true;
}

static bool where(struct draft *draft)
{
    snprintf(draft->line, LINE_SIZE, "where(v%d, v%d", mask_for(draft, &draft->layout), draft->x);
    put_operand(draft, false);
    return true;
}

static bool threshold(struct draft *draft)
{
    if (!is_ordered(draft->layout.type) || !is_number(draft->layout.type))
        return false;
    put_one_of(draft, ", ", "less greater");
    put_constant(draft, ", ", true);
    if (chance(draft, 40))
        put_constant(draft, ", value=", is_float(draft->layout.type));
    put_keep_alpha(draft);
    return true;
}

const struct writer element_writers[] = {{"add", 6, arithmetic, true},
                                         {"subtract", 5, arithmetic, true},
                                         {"multiply", 6, arithmetic, true},
                                         {"divide", 4, arithmetic, true},
                                         {"absdiff", 2, arithmetic, true},
                                         {"minimum", 1, arithmetic, true},
                                         {"maximum", 1, arithmetic, true},
                                         {"abs", 2, arithmetic, true},
                                         {"negative", 1, arithmetic, true},
                                         {"sqrt", 2, arithmetic, true},
                                         {"normalize", 2, arithmetic, true},
                                         {"cast", 8, cast, true},
                                         {"less", 1, compare, true},
                                         {"less_equal", 1, compare, true},
                                         {"greater", 1, compare, true},
                                         {"greater_equal", 1, compare, true},
                                         {"equal", 1, compare, true},
                                         {"not_equal", 1, compare, true},
                                         {"where", 3, where},
                                         {"threshold", 3, threshold, true},
                                         {nullptr}};
