/* Elements as long double, which holds every value of every type, and exact integer results. */
#ifndef WEFT_TESTS_REFERENCE_NUMBER_H
#define WEFT_TESTS_REFERENCE_NUMBER_H

#include <math.h>

#include "weft/options.h"

typedef long double real;
typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

bool is_complex(weft_type type);
/* 2 for a complex type, else 1. */
int component_count(weft_type type);
/* The type of a complex type's parts; any other type is its own. */
weft_type component_type(weft_type type);
/* These four look at the component type. Bool is an unsigned integer. */
bool is_float(weft_type type);
bool is_unsigned(weft_type type);
real lowest(weft_type type); /* infinite for floats */
real highest(weft_type type);

/* Whether f32 holds every value of the type. */
bool fits_f32(weft_type type);
/* The relative error of one rounding in the float that work on this type is done in. */
real working_error(weft_type type);

real load_number(weft_type type, const void *element, int component);
void store_number(weft_type type, void *element, int component, real value);

/* The nearest value of the type, ties to even. Integers saturate, and take NaN to 0; bool
 * takes all but 0 to 1. */
real nearest(weft_type type, real value);
real whole(real value, weft_rounding rounding);
/* The low bits, read as the type. */
real wrapped(weft_type type, unsigned_wide bits);

struct fraction {
    bool negative;
    unsigned_wide numerator, denominator;
};

struct fraction fraction_of(wide numerator, wide denominator);

struct narrowing {
    weft_type type;
    int scale;
    weft_rounding rounding;
    bool wrap;
};

/* Times 2^-scale, rounded once, then saturated or wrapped. x / 0 saturates and 0 / 0 is 0. */
real narrow_fraction(struct fraction value, const struct narrowing *how);
/* The same for the square root of `square`, which is 0 when that is negative. */
real narrow_root(wide square, const struct narrowing *how);

#endif
