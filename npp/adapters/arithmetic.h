#ifndef WEFT_NPP_ARITHMETIC_H
#define WEFT_NPP_ARITHMETIC_H

#include "core/function.h"

/* How a family rounds results of each type, without a scale factor and with one. Families that
 * have none of these take ties to even. */
struct npp_roundings {
    weft_rounding unscaled[WEFT_RECORD], scaled[WEFT_RECORD];
};

extern const struct npp_roundings npp_image_quotients, npp_signal_quotients,
    npp_signal_constant_quotients, npp_signal_roots;

struct npp_unary {
    weft_value (*operation)(weft_value x, const weft_arithmetic_options *options);
    const struct npp_roundings *roundings;
};

/* In these two, the last source is the first operand; the other source or the constant follows. */
struct npp_binary {
    weft_value (*operation)(weft_value a, weft_value b, const weft_arithmetic_options *options);
    const struct npp_roundings *roundings;
    bool reversed;
};

struct npp_bitwise {
    weft_value (*operation)(weft_value a, weft_value b, const weft_element_options *options);
};

#endif
