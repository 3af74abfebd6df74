#ifndef WEFT_NPP_STATISTICS_H
#define WEFT_NPP_STATISTICS_H

#include "adapters/arithmetic.h"

typedef weft_value npp_of_one(weft_value x, const weft_reduce_options *options);
typedef weft_value npp_of_two(weft_value a, weft_value b, const weft_reduce_options *options);

/* One of the two operations is given. */
struct npp_statistic {
    npp_of_one *of_one;
    npp_of_two *of_two;
    bool pools_channels;
    bool is_extreme; /* so an empty region has none */
    int ddof;
    const char *parts[2]; /* one for each result, where there are two */
};

struct npp_norm {
    weft_norm_kind norm;
    bool relative;
};

/* The results are a value, then its index: one number, or an x and a y. */
struct npp_extreme {
    npp_of_one *operation;
};

#endif
