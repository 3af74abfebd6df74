#ifndef WEFT_NPP_LOOKUP_H
#define WEFT_NPP_LOOKUP_H

#include "core/function.h"

struct npp_curve {
    weft_interp_curve curve;
};

struct npp_palette_swap {
    bool swaps_tables; /* a table goes with its source channel, and not with its destination */
};

#endif
