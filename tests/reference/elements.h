/* For operations that give each element from their operands' elements at the same place. */
#ifndef WEFT_TESTS_REFERENCE_ELEMENTS_H
#define WEFT_TESTS_REFERENCE_ELEMENTS_H

#include "reference/judge.h"

/* A call's first operands, spread to one shape. */
struct elements {
    weft_view layout; /* with the first array's type */
    weft_view views[3];
    int lead; /* that array */
};

struct elements elements_of(const struct call *call, int count);

/* The float that the rules compute in for that result; WEFT_NO_TYPE where all are integers. */
weft_type working_type(const struct call *call, int count, const weft_view *layout,
                       weft_type result);
/* An integer type's maximum; 1 for floats. */
real white_level(weft_type type);
/* f32 if it holds the values of both types, else f64. */
weft_type float_holding(weft_type a, weft_type b);
/* a `sign` b, where `sign` is one of + - * /, correctly rounded in f32 or f64. */
real in_float(weft_type work, real a, char sign, real b);

weft_rounding rounding_option(const struct call *call);
/* From the options type, scale, rounding and wrap. */
struct narrowing narrowing_of(const struct call *call, weft_type type);
/* The value of a float type that the rounding leads to. */
real rounded_float(weft_type type, real value, weft_rounding rounding);

#endif
