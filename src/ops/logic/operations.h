/* What the logic family's files share. */
#ifndef WEFT_OPS_LOGIC_OPERATIONS_H
#define WEFT_OPS_LOGIC_OPERATIONS_H

#include "ops/operand.h"

extern const weft_operation isclose_operation, isnan_operation, isinf_operation, isfinite_operation,
    logical_and_operation, logical_or_operation, logical_xor_operation, logical_not_operation,
    bitwise_and_operation, bitwise_or_operation, bitwise_xor_operation, bitwise_not_operation,
    left_shift_operation, right_shift_operation, where_operation, masked_fill_operation,
    clip_operation, threshold_operation, threshold_outside_operation;

/* One of the COMPARE primitives on a leaf of each operand, exactly. */
node_id operands_compared(const struct frame *frame, enum primitive comparison,
                          const struct operand *first, const struct operand *second, int leaf);

#endif
