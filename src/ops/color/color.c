#include "ops/call.h"
#include "ops/color/operations.h"

const weft_operation *const color_family[] = {
    &gray_operation,     &from_gray_operation,    &color_norm_operation,   &color_twist_operation,
    &demosaic_operation, &gamma_encode_operation, &gamma_decode_operation, nullptr};
