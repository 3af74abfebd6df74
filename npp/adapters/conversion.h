#ifndef WEFT_NPP_ADAPTERS_CONVERSION_H
#define WEFT_NPP_ADAPTERS_CONVERSION_H

#include "core/function.h"

struct npp_convert {
    weft_rounding rounding; /* unless the function has that argument */
};

#endif
