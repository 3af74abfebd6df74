/* The groups of elements that a statistic covers, and what their rules share. */
#ifndef WEFT_TESTS_REFERENCE_GROUPS_H
#define WEFT_TESTS_REFERENCE_GROUPS_H

#include "reference/judge.h"

/* The operands, with the kept axes first. Those that the operation lacks are 0. */
struct reduction {
    weft_view a, b, c, mask;
    weft_view layout;
};

struct reduction reduction_of(const struct call *call, int arity);
/* The elements that give one element of the result. */
struct reduction group_at(const struct reduction *all, const struct point *point);
bool next_selected(struct walk *walk, const struct reduction *group);

struct sum {
    wide exact; /* of integers */
    real value, size, count;
};

/* Of one part of the first operand. */
struct sum sum_of(const struct reduction *group, int part);

/* A sum of squared deviations, or of products of them, and how far rounding may take it. */
struct scatter {
    real value, error;
};

/* Between one part of two of the group's operands. */
struct scatter scatter_of(const struct reduction *group, const weft_view *a, const weft_view *b,
                          int part);

/* Allows `roundings` in f64, each relative to `size`. */
void expect_statistic(struct verdict *verdict, const struct point *point, int part, real value,
                      real roundings, real size);

static inline real modulus(real x, real y)
{
    return y == 0 ? fabsl(x) : sqrtl(x * x + y * y);
}

static inline real modulus_at(const weft_view *view, const struct point *point)
{
    return modulus(number_at(view, point, 0), number_at(view, point, 1));
}

/* measures.c */
judge judge_norm, judge_error, judge_quality_index;
/* products.c */
judge judge_prod, judge_sum_log, judge_dot;

#endif
