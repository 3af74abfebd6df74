/* What the operations of the reference are written with. */
#ifndef WEFT_TESTS_REFERENCE_JUDGE_H
#define WEFT_TESTS_REFERENCE_JUDGE_H

#include "reference/reference.h"

typedef void judge(const struct call *call, struct verdict *verdict);

/* Each family's list ends with a null name. */
struct rule {
    const char *operation;
    judge *function;
};

extern const struct rule arithmetic_rules[], multiply_add_rules[], unary_rules[], logic_rules[],
    conversion_rules[], layout_rules[], alpha_rules[], lookup_rules[], filter_rules[],
    image_rules[], color_rules[], video_rules[], statistics_rules[], histogram_rules[],
    parallel_rules[];

bool is_operation(const struct call *call, const char *name);
bool is_given(const struct operand *operand);
/* One that is not given when the operation has no such parameter. */
const struct operand *option(const struct call *call, const char *name);
bool option_is(const struct call *call, const char *name, const char *word);
/* The operand's number, or that element of its list; 0 when it is not given. */
real number_in(const struct operand *operand, int64_t index);
weft_type type_named(const char *name);
weft_type type_option(const struct call *call, weft_type fallback);

/* Whether an operand is one value, or one for each channel of `array`. */
bool is_constant_for(const struct operand *operand, const weft_view *array);
/* The operand with the layout's shape. Constants bind to the channel axis; one not given is 0. */
weft_view spread(const struct operand *operand, const weft_view *layout);
/* The same for a mask, which may lack the channel axis. One not given selects everything. */
weft_view spread_mask(const struct operand *mask, const weft_view *layout);
/* The shape that these operands broadcast to, with the type of the first that is no constant. */
weft_view joint_layout(const struct operand *operands, int count);
/* Whether the point lies in a channel that keep_alpha passes through. */
bool is_kept_alpha(const struct call *call, const weft_view *layout, const struct point *point);

/* Of a sum or a prefix sum of that type. */
weft_type sum_type(const struct call *call, weft_type type);

weft_border border_option(const struct call *call);
/* Brings a coordinate inside. False when the constant stands there instead. */
bool bring_inside(int64_t *at, int64_t length, weft_border border);

/* Checks the result's type and shape, and its axes if the layout spells them. Gives the points to
 * judge: none when the layout is wrong. */
struct walk expect_layout(struct verdict *verdict, const weft_view *layout);
/* The element must lie between the values of its type that are nearest to these two. Where only
 * one of them is NaN, any value will do. */
void expect_between(struct verdict *verdict, const struct point *point, int component, real low,
                    real high);
void expect_exactly(struct verdict *verdict, const struct point *point, int component, real value);
/* Any value will do where the tolerance is not finite. */
void expect_near(struct verdict *verdict, const struct point *point, int component, real value,
                 real tolerance);
/* The result must be these elements, in this layout. */
void expect_copy(struct verdict *verdict, const weft_view *view);

/* The error of a weighted sum of `type` in its working float: `roundings` along the longest path,
 * each relative to `size`, the sum of the terms' magnitudes. Infinite where that may overflow. */
real rounding_tolerance(weft_type type, real roundings, real size);

#endif
