/* The family's records, each of which is beside its lowering. */
#ifndef WEFT_OPS_COLOR_OPERATIONS_H
#define WEFT_OPS_COLOR_OPERATIONS_H

#include "weft/table.h"

extern const weft_operation gray_operation, from_gray_operation, color_norm_operation;
extern const weft_operation color_twist_operation, demosaic_operation;
extern const weft_operation gamma_encode_operation, gamma_decode_operation;
extern const weft_operation to_ycbcr_operation, from_ycbcr_operation;
extern const weft_operation to_analog_yuv_operation, from_analog_yuv_operation;
extern const weft_operation to_ycc_operation, from_ycc_operation;
extern const weft_operation to_xyz_operation, from_xyz_operation;
extern const weft_operation to_lab_operation, from_lab_operation;
extern const weft_operation to_luv_operation, from_luv_operation;
extern const weft_operation to_hsv_operation, from_hsv_operation;
extern const weft_operation to_hls_operation, from_hls_operation;
extern const weft_operation to_cmyk_operation, from_cmyk_operation;
extern const weft_operation to_ycck_operation, from_ycck_operation;

#endif
