/* Random reductions, scans and selections. */
#include <string.h>

#include "random/draft.h"

static void put_axes(struct draft *draft)
{
    int rank = draft->layout.rank;
    int chosen = between(draft, 1, (1 << rank) - 1);
    const char *before = ", axis=[";
    for (int axis = 0; axis < rank; axis++) {
        if (chosen >> axis & 1) {
            put(draft, "%s%d", before, chance(draft, 20) ? axis - rank : axis);
            before = ", ";
        }
    }
    put(draft, "]");
}

void put_scope(struct draft *draft)
{
    const weft_view *x = &draft->layout;
    int channels = axis_of(x, 'C');
    if (draft->descriptions[draft->x].counted)
        return;
    if (channels >= 0 && chance(draft, 30))
        put(draft, ", per=channel");
    else if (axis_of(x, 'N') >= 0 && chance(draft, 40))
        put(draft, ", per=image");
    else if (x->rank > 0 && chance(draft, 35))
        put_axes(draft);
    else if (channels >= 0 && x->shape[channels] > 0 && chance(draft, 25))
        put(draft, ", channel=%d", between(draft, 0, x->shape[channels] - 1));
    if (chance(draft, 30))
        put(draft, ", mask=v%d", mask_for(draft, x));
}

static void put_sum_type(struct draft *draft)
{
    weft_type type = draft->layout.type;
    if (!is_complex(type) && chance(draft, 30))
        put(draft, ", type=%s",
            weft_type_name(is_float(type) ? WEFT_F64 : any_integer_type(draft)));
}

static bool total(struct draft *draft)
{
    if (writing(draft, "sum"))
        put_sum_type(draft);
    if (writing(draft, "count_zero_crossings"))
        put_option(draft, 80, "kind", "opposite negative halves");
    if (writing(draft, "sum_log") && !is_complex(draft->layout.type))
        put_option(draft, 30, "type", "f64");
    put_scope(draft);
    return !writing(draft, "count_zero_crossings") || !is_complex(draft->layout.type);
}

/* A long product is 0 or infinite, so there must be a short axis. */
static bool product(struct draft *draft)
{
    const weft_view *x = &draft->layout;
    if (x->rank == 0)
        return true;
    int axis = between(draft, 0, x->rank - 1);
    put(draft, ", axis=[%d]", axis);
    put_sum_type(draft);
    if (chance(draft, 30))
        put(draft, ", mask=v%d", mask_for(draft, x));
    return x->shape[axis] <= 17 || (!is_float(x->type) && !is_complex(x->type));
}

static bool spread(struct draft *draft)
{
    put_option(draft, 30, "ddof", "0 1 1 2");
    put_scope(draft);
    if (writing(draft, "mean_std"))
        put_one_of(draft, ").", "mean std");
    return true;
}

static bool count_in_range(struct draft *draft)
{
    if (is_complex(draft->layout.type) || length_of(&draft->layout) <= 1)
        return false;
    put_constant(draft, ", ", true);
    put_constant(draft, ", ", true);
    put_scope(draft);
    return true;
}

static bool measure(struct draft *draft)
{
    if (writing(draft, "quality_index") && is_complex(draft->layout.type))
        return false;
    put(draft, ", v%d", partner_like(draft, &draft->layout));
    if (writing(draft, "dot"))
        put_sum_type(draft);
    if (writing(draft, "psnr"))
        put_option(draft, 40, "peak", "1023 0.5");
    put_scope(draft);
    return true;
}

static bool extreme(struct draft *draft)
{
    if ((is_complex(draft->layout.type) && !strstr(draft->operation, "_abs")) ||
        length_of(&draft->layout) == 0)
        return false;
    put_scope(draft);
    if (writing(draft, "minmax"))
        put_one_of(draft, ").", "min max");
    else if (writing(draft, "minmax_with_index"))
        put_one_of(draft, ").", "min min_index max max_index");
    else if (strstr(draft->operation, "_with_index"))
        put_one_of(draft, ").", "value index");
    return true;
}

static bool norm(struct draft *draft)
{
    if (draft->layout.type == WEFT_BOOL)
        return false;
    if (!writing(draft, "norm"))
        put(draft, ", v%d", partner_like(draft, &draft->layout));
    put_option(draft, 100, "norm", "l1 l2 linf");
    put_scope(draft);
    return true;
}

static void put_axis(struct draft *draft)
{
    int rank = draft->layout.rank;
    if (rank > 0 && !draft->descriptions[draft->x].counted && chance(draft, 50))
        put(draft, ", axis=%d", between(draft, -rank, rank - 1));
}

static bool adjacent_difference(struct draft *draft)
{
    put_option(draft, 70, "side", "left right");
    put_axis(draft);
    return draft->layout.rank > 0 && draft->layout.type != WEFT_BOOL;
}

static bool cumsum(struct draft *draft)
{
    put_axis(draft);
    put_sum_type(draft);
    return true;
}

static bool selection(struct draft *draft)
{
    put(draft, ", v%d", mask_for(draft, &draft->layout));
    return true;
}

const struct writer reduction_writers[] = {{"sum", 3, total, true},
                                           {"mean", 2, total, true},
                                           {"var", 1, spread, true},
                                           {"std", 1, spread, true},
                                           {"mean_std", 1, spread, true},
                                           {"prod", 1, product},
                                           {"count_in_range", 1, count_in_range},
                                           {"sum_log", 1, total, true},
                                           {"count_zero_crossings", 1, total, true},
                                           {"any", 1, total, true},
                                           {"all", 1, total, true},

                                           {"count_nonzero", 1, total, true},
                                           {"min", 1, extreme},
                                           {"max", 1, extreme},
                                           {"minmax", 1, extreme},
                                           {"argmin", 1, extreme},
                                           {"argmax", 1, extreme},
                                           {"min_with_index", 1, extreme},
                                           {"max_with_index", 1, extreme},
                                           {"minmax_with_index", 1, extreme},
                                           {"min_abs", 1, extreme},
                                           {"max_abs", 1, extreme},
                                           {"min_abs_with_index", 1, extreme},
                                           {"max_abs_with_index", 1, extreme},
                                           {"dot", 1, measure},
                                           {"max_error", 1, measure},
                                           {"mean_error", 1, measure},
                                           {"max_relative_error", 1, measure},
                                           {"mean_relative_error", 1, measure},
                                           {"mse", 1, measure},
                                           {"psnr", 1, measure},
                                           {"quality_index", 1, measure},
                                           {"norm", 1, norm, true},
                                           {"norm_difference", 1, norm},
                                           {"norm_relative", 1, norm},
                                           {"adjacent_difference", 4, adjacent_difference},
                                           {"cumsum", 4, cumsum, true},
                                           {"select", 3, selection},
                                           {nullptr}};
