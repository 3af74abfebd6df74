#ifndef WEFT_NPP_ARITHMETIC_H
#define WEFT_NPP_ARITHMETIC_H

#include "core/function.h"

/* How a family rounds results of each type, without a scale factor and with one. */
struct npp_roundings {
    weft_rounding unscaled[WEFT_RECORD], scaled[WEFT_RECORD];
};

struct npp_unary {
    weft_value (*operation)(weft_value x, const weft_arithmetic_options *options);
    struct npp_roundings rounds;
};

/* The last source comes first, then the other source or the constant. */
struct npp_binary {
    weft_value (*operation)(weft_value a, weft_value b, const weft_arithmetic_options *options);
    bool reversed;
    struct npp_roundings rounds;
};

#endif
