/* The records that the layout family's other files give to its list. */
#ifndef WEFT_OPS_LAYOUT_OPERATIONS_H
#define WEFT_OPS_LAYOUT_OPERATIONS_H

#include "ops/call.h"

extern const weft_operation full_operation, fill_operation, arange_operation, reshape_operation;
extern const weft_operation merge_operation, channels_operation;
extern const weft_operation shift_operation;

#endif
