/* Windows over the height and width of each channel, or along a signal. Sizes are odd. */
#ifndef WEFT_FILTER_H
#define WEFT_FILTER_H

#include "weft/options.h"

enum { WEFT_MAX_WINDOW = 1023 };

/* The mean of a square. */
WEFT_API weft_value weft_box(weft_value image, int size, const weft_border_options *options);

typedef struct weft_gaussian_options {
    double sigma; /* by default it follows from the size */
    weft_border border;
    weft_value value; /* as in weft_border_options */
    uint64_t reserved[4];
} weft_gaussian_options;

/* With OpenCV's weights. A size of 0 follows from sigma. */
WEFT_API weft_value weft_gaussian(weft_value image, int size, const weft_gaussian_options *options);

/* 16 in the centre and -1 around it, over 8. */
WEFT_API weft_value weft_sharpen(weft_value image, const weft_border_options *options);

typedef enum weft_derivative { WEFT_SOBEL, WEFT_SCHARR, WEFT_PREWITT } weft_derivative;

typedef struct weft_gradient_options {
    weft_derivative kernel;
    weft_norm_kind norm;
    weft_border border;
    weft_value value; /* as in weft_border_options */
    weft_type type;   /* by default, for integers, the signed type of twice the width */
    uint64_t reserved[4];
} weft_gradient_options;

/* The norm of the two 3x3 derivatives. */
WEFT_API weft_value weft_gradient_magnitude(weft_value image, const weft_gradient_options *options);

/* The minimum, and the maximum, of a square. */
WEFT_API weft_value weft_erode(weft_value image, int size, const weft_border_options *options);
WEFT_API weft_value weft_dilate(weft_value image, int size, const weft_border_options *options);

#endif
