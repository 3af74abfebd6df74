/* What the conversion family's files share. */
#ifndef WEFT_OPS_CONVERSION_OPERATIONS_H
#define WEFT_OPS_CONVERSION_OPERATIONS_H

#include "ops/call.h"
#include "ops/number.h"

extern const weft_operation rescale_operation, quantize_operation, quantize_dynamic_operation,
    dequantize_operation;

/* f32 if it holds the values of both types, else f64. */
static inline enum scalar_type float_between(weft_type from, weft_type to)
{
    return common_float(type_scalar(from), type_scalar(to));
}

#endif
