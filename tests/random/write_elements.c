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

bool put_operand(struct draft *draft, bool any_type)
{
    if (draft->descriptions[draft->x].counted || chance(draft, 55))
        return put_constant(draft, ", ", any_type);
    put(draft, ", v%d", partner(draft, any_type));
    return true;
}

void put_narrowing(struct draft *draft, weft_type result, bool exact)
{
    if (chance(draft, 20))
        put(draft, ", scale=%d",
            chance(draft, 85) ? between(draft, -2, 9) : between(draft, -31, 63));
    if (is_float(result) || result == WEFT_BOOL)
        return;
    put_option(draft, 25, "rounding", "even away zero");
    put_option(draft, exact ? 15 : 0, "wrap", "true");
}

void put_keep_alpha(struct draft *draft)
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
    if (is_float(type) && chance(draft, 30))
        put_option(draft, 100, "rounding", "away zero");
    else if (type != WEFT_BOOL)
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

/* A real constant, also beside complex numbers. */
static void put_level(struct draft *draft, const char *before)
{
    if (is_ordered(draft->layout.type))
        put_constant(draft, before, true);
    else
        put_one_of(draft, before, "0 2 5 100 2.5 -1 30000");
}

static void put_replacement(struct draft *draft, const char *before)
{
    if (chance(draft, 40))
        put_constant(draft, before, is_float(draft->layout.type));
}

static bool threshold(struct draft *draft)
{
    if (!is_number(draft->layout.type))
        return false;
    if (writing(draft, "threshold")) {
        put_one_of(draft, ", ", "less greater");
        put_level(draft, ", ");
        put_replacement(draft, ", value=");
    } else {
        put_level(draft, ", ");
        put_level(draft, ", ");
        put_replacement(draft, ", below=");
        put_replacement(draft, ", above=");
    }
    put_keep_alpha(draft);
    return true;
}

static bool clip(struct draft *draft)
{
    if (!is_ordered(draft->layout.type) || !is_number(draft->layout.type))
        return false;
    bool has_low = chance(draft, 80);
    if (has_low)
        put_constant(draft, ", low=", true);
    if (!has_low || chance(draft, 80))
        put_constant(draft, ", high=", true);
    put_keep_alpha(draft);
    return true;
}

static bool masked_fill(struct draft *draft)
{
    put(draft, ", v%d", mask_for(draft, &draft->layout));
    put_operand(draft, false);
    put_keep_alpha(draft);
    return true;
}

static bool no_arguments(struct draft *)
{
    return true;
}

static bool logical(struct draft *draft)
{
    put_operand(draft, true);
    return true;
}

static bool isclose(struct draft *draft)
{
    put_operand(draft, false);
    put_option(draft, 60, "rtol", "0 0.01 0.5");
    put_option(draft, 60, "atol", "0 0.5 1 70");
    put_option(draft, 30, "equal_nan", "true");
    return true;
}

static bool bitwise(struct draft *draft)
{
    weft_type type = draft->layout.type;
    bool shifts = writing(draft, "left_shift") || writing(draft, "right_shift");
    if (is_float(type) || is_complex(type) || (shifts && !is_number(type)))
        return false;
    if (is_number(type) && !draft->descriptions[draft->x].counted &&
        !writing(draft, "bitwise_not") && chance(draft, 30))
        put(draft, ", v%d", partner(draft, true));
    else if (!writing(draft, "bitwise_not"))
        put_operand(draft, false);
    put_keep_alpha(draft);
    return true;
}

/* Products of complex integers beyond 16 bits are not exact. */
static bool has_exact_products(weft_type type)
{
    return is_number(type) && type != WEFT_CI32 && type != WEFT_CI64;
}

static bool multiply_add(struct draft *draft)
{
    weft_type type = draft->layout.type;
    if (!has_exact_products(type))
        return false;
    bool exact = put_operand(draft, is_ordered(type));
    exact &= put_operand(draft, is_ordered(type)) && !is_float(type);
    if (is_ordered(type) && chance(draft, 15)) {
        type = any_real_type(draft);
        put(draft, ", type=%s", weft_type_name(type));
    }
    put_narrowing(draft, type, exact);
    put_keep_alpha(draft);
    return true;
}

static bool accumulate(struct draft *draft)
{
    if (!has_exact_products(draft->layout.type))
        return false;
    put(draft, ", v%d", partner(draft, true));
    if (writing(draft, "accumulate_product"))
        put_operand(draft, is_ordered(draft->layout.type));
    else if (writing(draft, "accumulate_weighted"))
        put_one_of(draft, ", ", "0 1 0.5 0.05 0.3 1.25");
    if (chance(draft, 50))
        put(draft, ", mask=v%d", mask_for(draft, &draft->layout));
    put_keep_alpha(draft);
    return true;
}

static bool multiply_scaled(struct draft *draft)
{
    if (!is_ordered(draft->layout.type) || !is_number(draft->layout.type))
        return false;
    if (chance(draft, 30))
        put(draft, ", %d", between(draft, 0, 127));
    else
        put(draft, ", v%d", partner(draft, false));
    put_option(draft, is_float(draft->layout.type) ? 0 : 50, "rounding", "even away zero");
    put_keep_alpha(draft);
    return true;
}

static bool floor_division(struct draft *draft)
{
    if (!is_ordered(draft->layout.type) || !is_number(draft->layout.type))
        return false;
    put_operand(draft, true);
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
                                         {"multiply_add", 1, multiply_add, true},
                                         {"multiply_scaled", 1, multiply_scaled},
                                         {"accumulate_square", 1, accumulate},
                                         {"accumulate_product", 1, accumulate},
                                         {"accumulate_weighted", 1, accumulate},
                                         {"floor_divide", 1, floor_division, true},
                                         {"remainder", 1, floor_division, true},
                                         {"isclose", 1, isclose, true},
                                         {"isnan", 1, no_arguments, true},
                                         {"isinf", 1, no_arguments, true},
                                         {"isfinite", 1, no_arguments, true},
                                         {"logical_not", 1, no_arguments, true},
                                         {"logical_and", 1, logical, true},
                                         {"logical_or", 1, logical, true},
                                         {"logical_xor", 1, logical, true},
                                         {"bitwise_and", 1, bitwise, true},
                                         {"bitwise_or", 1, bitwise, true},
                                         {"bitwise_xor", 1, bitwise, true},
                                         {"bitwise_not", 1, bitwise, true},
                                         {"left_shift", 1, bitwise, true},
                                         {"right_shift", 1, bitwise, true},
                                         {"masked_fill", 1, masked_fill},
                                         {"clip", 1, clip, true},
                                         {"threshold_outside", 1, threshold, true},
                                         {nullptr}};
