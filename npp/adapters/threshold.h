#ifndef WEFT_NPP_ADAPTERS_THRESHOLD_H
#define WEFT_NPP_ADAPTERS_THRESHOLD_H

#include "core/function.h"

struct npp_threshold {
    NppCmpOp comparison; /* unless the function has that argument */
};

#endif
