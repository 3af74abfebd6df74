#ifndef WEFT_NPP_EXCHANGE_H
#define WEFT_NPP_EXCHANGE_H

#include "core/function.h"

struct npp_copy_border {
    weft_border border;
};

#endif
