#include <float.h>
#include <inttypes.h>
#include <stdio.h>

#include "reference/judge.h"
#include "support/require.h"

static FILE *open_complaint(struct verdict *verdict)
{
    FILE *out = fmemopen(verdict->complaint, sizeof verdict->complaint - 1, "w");
    if (!out)
        give_up("no memory for a complaint");
    return out;
}

static void print_layout(FILE *out, const char *label, const weft_view *layout)
{
    fprintf(out, "%s %s[", label, weft_type_name(layout->type));
    for (int axis = 0; axis < layout->rank; axis++)
        fprintf(out, " %c:%" PRId64, role_of(layout, axis), layout->shape[axis]);
    fputs(" ]", out);
}

struct walk expect_layout(struct verdict *verdict, const weft_view *layout)
{
    const weft_view *result = verdict->result;
    bool right = result->type == layout->type && same_shape(result, layout);
    for (int axis = 0; right && layout->axes[0] && axis < layout->rank; axis++)
        right = role_of(result, axis) == role_of(layout, axis);
    if (right)
        return walk_some(result, verdict->samples);
    FILE *out = open_complaint(verdict);
    print_layout(out, "the layout is", result);
    print_layout(out, ", and should be", layout);
    fclose(out);
    return (struct walk){.view = result};
}

void expect_between(struct verdict *verdict, const struct point *point, int component, real low,
                    real high)
{
    if (verdict->complaint[0] || !isnan(low) != !isnan(high))
        return;
    verdict->judged++;
    real found = number_at(verdict->result, point, component);
    if (found >= low && found <= high)
        return;
    low = nearest(verdict->result->type, low);
    high = nearest(verdict->result->type, high);
    if (isnan(low) ? isnan(found) : found >= low && found <= high)
        return;
    FILE *out = open_complaint(verdict);
    fputs("element [", out);
    for (int axis = 0; axis < verdict->result->rank; axis++)
        fprintf(out, " %" PRId64, point->at[axis]);
    fprintf(out, " ]%s is %.20Lg, and should be %.20Lg", component ? ".imag" : "", found, low);
    if (low < high)
        fprintf(out, " to %.20Lg", high);
    fclose(out);
}

void expect_exactly(struct verdict *verdict, const struct point *point, int component, real value)
{
    expect_between(verdict, point, component, value, value);
}

void expect_near(struct verdict *verdict, const struct point *point, int component, real value,
                 real tolerance)
{
    if (isfinite(tolerance))
        expect_between(verdict, point, component, value - tolerance, value + tolerance);
}

void expect_copy(struct verdict *verdict, const weft_view *view)
{
    for (struct walk w = expect_layout(verdict, view); walk_next(&w);)
        for (int part = 0; part < component_count(view->type); part++)
            expect_exactly(verdict, &w.point, part, number_at(view, &w.point, part));
}

real rounding_tolerance(weft_type type, real roundings, real size)
{
    real largest = fits_f32(type) ? FLT_MAX : DBL_MAX;
    real smallest_normal = fits_f32(type) ? FLT_MIN : DBL_MIN;
    /* Weights are often applied as whole numbers, and their sum divided out afterwards. */
    if (!(size * 0x1p20L < largest))
        return INFINITY;
    return roundings * working_error(type) * (size + roundings * smallest_normal);
}
