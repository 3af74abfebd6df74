/* The family's records, each of which is beside its lowering. */
#ifndef WEFT_OPS_COLOR_OPERATIONS_H
#define WEFT_OPS_COLOR_OPERATIONS_H

#include "weft/table.h"

extern const weft_operation gray_operation, from_gray_operation, color_norm_operation;
extern const weft_operation color_twist_operation, demosaic_operation;
extern const weft_operation gamma_encode_operation, gamma_decode_operation;

#endif
