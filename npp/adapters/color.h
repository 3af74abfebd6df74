#ifndef WEFT_NPP_COLOR_H
#define WEFT_NPP_COLOR_H

#include "adapters/matrices.h"
#include "weft/color.h"

/* A conversion by one of NPP's matrices. */
struct npp_color_matrix {
    const struct npp_matrix *matrix;
    bool from_bgr, to_bgr;
};

/* The pixels after that conversion, truncated. */
weft_value npp_converted(weft_value pixels, const struct npp_color_matrix *row);

struct npp_hue {
    weft_value (*operation)(weft_value, const weft_hue_options *);
    weft_channel_order order;
};

struct npp_cie {
    weft_value (*operation)(weft_value, const weft_cie_options *);
    weft_channel_order order;
    bool has_toe;
};

struct npp_cmyk {
    weft_channel_order order;
};

struct npp_gamma {
    weft_value (*operation)(weft_value, weft_curve, const weft_gamma_options *);
};

#endif
