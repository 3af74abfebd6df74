/* Compositing. Alpha is an image's last channel, and is opaque at an integer type's maximum, or at
 * 1 for floats. An alpha that is given apart has the same scale: it is a number, or a plane of the
 * image's type, and every channel of that image is then a colour. */
#ifndef WEFT_ALPHA_H
#define WEFT_ALPHA_H

#include "weft/options.h"

typedef struct weft_premultiply_options {
    weft_value alpha;
    uint64_t reserved[6];
} weft_premultiply_options;

/* Multiplies the colours by alpha. */
WEFT_API weft_value weft_premultiply(weft_value image, const weft_premultiply_options *options);
/* Divides the colours by alpha. They become 0 where it is 0. */
WEFT_API weft_value weft_unpremultiply(weft_value image, const weft_premultiply_options *options);

/* Porter and Duff's operators. */
typedef enum weft_composite_mode {
    WEFT_SOURCE_OVER,
    WEFT_SOURCE_IN,
    WEFT_SOURCE_OUT,
    WEFT_SOURCE_ATOP,
    WEFT_SOURCE_XOR,
    WEFT_SOURCE_PLUS,
    WEFT_SOURCE_ONLY,
    WEFT_BACKDROP_OVER,
    WEFT_BACKDROP_IN,
    WEFT_BACKDROP_OUT,
    WEFT_BACKDROP_ATOP,
    WEFT_BACKDROP_ONLY,
    WEFT_CLEAR
} weft_composite_mode;

/* Which colours are multiplied by their alpha. */
typedef enum weft_premultiplied {
    WEFT_PREMULTIPLIED_NONE,
    WEFT_PREMULTIPLIED_ALL,
    WEFT_PREMULTIPLIED_RESULT
} weft_premultiplied;

typedef struct weft_composite_options {
    weft_composite_mode mode;
    weft_premultiplied premultiplied;
    weft_value alpha;
    weft_value backdrop_alpha; /* for a backdrop without an alpha channel; opaque by default */
    uint64_t reserved[4];
} weft_composite_options;

/* The backdrop, an image or a constant, has the source's colour channels, and may have alpha after
 * them. The result has the backdrop's channels. */
WEFT_API weft_value weft_composite(weft_value source, weft_value backdrop,
                                   const weft_composite_options *options);

typedef struct weft_color_key_options {
    weft_value tolerance;  /* how far a channel may lie from the key; 0 by default */
    weft_value foreground; /* stands where the key does not match; the image by default */
    uint64_t reserved[4];
} weft_color_key_options;

/* The backdrop where all of a pixel's channels, of up to 16, match the key. */
WEFT_API weft_value weft_color_key(weft_value image, weft_value key, weft_value backdrop,
                                   const weft_color_key_options *options);

#endif
