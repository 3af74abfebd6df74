#ifndef WEFT_NPP_VIDEO_H
#define WEFT_NPP_VIDEO_H

#include "adapters/color.h"

/* The order of planes, pairs or packed samples. A row's words give the rest of a format. */
enum npp_sample_order { NPP_YCBCR, NPP_YCRCB, NPP_CBYCR };

struct npp_encode {
    struct npp_color_matrix colors;
    enum npp_sample_order order;
    bool first_pixel; /* chroma is that of a block's first pixel, and not the mean */
    bool gamma;       /* the colours are linear light */
};

struct npp_decode {
    struct npp_color_matrix colors;
    enum npp_sample_order order;
    int alpha; /* where the call gives none */
};

struct npp_resample {
    enum npp_sample_order from, to;
};

#endif
