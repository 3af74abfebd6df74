/* Resampling. */
#ifndef WEFT_GEOMETRY_H
#define WEFT_GEOMETRY_H

#include "weft/options.h"

typedef enum weft_filter { WEFT_LINEAR, WEFT_NEAREST, WEFT_CUBIC, WEFT_LANCZOS } weft_filter;

typedef struct weft_resize_options {
    weft_filter filter;
    bool no_antialias; /* keep the filter's own width when shrinking */
    uint64_t reserved[6];
} weft_resize_options;

/* Aligns pixel centres, and renormalises at the edges. Takes an image, a stack, or a batch of mixed
 * sizes, which it makes a stack. */
WEFT_API weft_value weft_resize(weft_value image, int64_t width, int64_t height,
                                const weft_resize_options *options);

#endif
