/* Colour conversions. */
#ifndef WEFT_COLOR_H
#define WEFT_COLOR_H

#include "weft/options.h"

typedef enum weft_channel_order { WEFT_RGB, WEFT_BGR } weft_channel_order;
typedef enum weft_matrix { WEFT_BT601, WEFT_BT709, WEFT_BT2020 } weft_matrix;
typedef enum weft_range { WEFT_LIMITED, WEFT_FULL } weft_range;

typedef struct weft_color_options {
    weft_channel_order order;
    uint64_t reserved[6];
} weft_color_options;

/* BT.601's luma, without the channel axis. Alpha is ignored, and a grey image passes through. */
WEFT_API weft_value weft_gray(weft_value image, const weft_color_options *options);

#endif
