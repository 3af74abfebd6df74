/* The records that the arithmetic family's other files give to its list. */
#ifndef WEFT_OPS_ARITHMETIC_OPERATIONS_H
#define WEFT_OPS_ARITHMETIC_OPERATIONS_H

#include "ops/call.h"

extern const weft_operation multiply_add_operation, multiply_scaled_operation,
    accumulate_square_operation, accumulate_product_operation, accumulate_weighted_operation,
    floor_divide_operation, remainder_operation;

#endif
