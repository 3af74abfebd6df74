/* Exact products and quotients of integers of any width, each in the narrowest type that allows it.
 */
#ifndef WEFT_OPS_ARITHMETIC_INTEGERS_H
#define WEFT_OPS_ARITHMETIC_INTEGERS_H

#include "ops/number.h"

/* 1 for bool. */
int integer_bits(weft_type type);
/* The integer type with that size in bytes. */
enum scalar_type integer_of_size(int size, bool is_signed);

static inline enum scalar_type unsigned_like(enum scalar_type type)
{
    return integer_of_size(scalar_size(type), false);
}

/* Any integer as a u64, and a u8 that is 1 where it is negative. */
struct sign_magnitude {
    node_id magnitude, negative;
};

struct sign_magnitude split_sign(weft_pipeline *pipeline, node_id x);

/* a * b + c, for integers of any types. */
node_id integer_multiply_add(weft_pipeline *pipeline, node_id a, node_id b, node_id c,
                             struct format format);

/* a * b over the largest value of `type`, which both have. That is odd, so there are no ties. */
node_id integer_scaled_product(weft_pipeline *pipeline, node_id a, node_id b, weft_type type,
                               weft_rounding rounding);

/* Of a quotient that is rounded down. By 0, the quotient saturates and the remainder is 0. */
struct division {
    node_id quotient, remainder;
};

struct division integer_division(weft_pipeline *pipeline, node_id a, node_id b, weft_type type);

#endif
