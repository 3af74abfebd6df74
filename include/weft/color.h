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

typedef struct weft_gray_options {
    weft_channel_order order;
    weft_value weights; /* of red, green and blue, and of alpha if there are four */
    weft_rounding rounding;
    uint64_t reserved[6];
} weft_gray_options;

/* BT.601's luma, without the channel axis. Alpha is ignored, and a grey image passes through. */
WEFT_API weft_value weft_gray(weft_value image, const weft_gray_options *options);

/* Three equal channels. A second channel stays as alpha. */
WEFT_API weft_value weft_from_gray(weft_value image);

typedef struct weft_color_norm_options {
    weft_norm_kind norm;
    bool average; /* divides the sum of magnitudes or of squares by the number of channels */
    weft_rounding rounding;
    uint64_t reserved[6];
} weft_color_norm_options;

/* The norm of each pixel's 1 to 4 channels, in the image's type and without the channel axis. */
WEFT_API weft_value weft_color_norm(weft_value image, const weft_color_norm_options *options);

typedef struct weft_twist_options {
    weft_value offsets; /* beside a square matrix: one number, or one a row */
    weft_rounding rounding;
    uint64_t reserved[6];
} weft_twist_options;

/* Each pixel of 1 to 4 channels times a matrix: an array, or a list of its rows end to end. It has
 * a row and a column for each channel, and may have offsets in one more column. Of 2 or 4 channels
 * it may leave out the last, which then passes through as alpha. */
WEFT_API weft_value weft_color_twist(weft_value image, weft_value matrix,
                                     const weft_twist_options *options);

/* The top left 2 x 2 pixels, row by row. */
typedef enum weft_bayer_pattern { WEFT_RGGB, WEFT_GRBG, WEFT_GBRG, WEFT_BGGR } weft_bayer_pattern;

typedef enum weft_demosaic_method {
    WEFT_BILINEAR_COLORS, /* the mean of the nearest samples of each colour, as in OpenCV */
    WEFT_ADAPTIVE_GREEN   /* the same, but green follows the smoother direction, as in NPP */
} weft_demosaic_method;

typedef struct weft_demosaic_options {
    weft_demosaic_method method;
    weft_channel_order order;
    bool truncate; /* rounds integer means down, not to nearest with ties up */
    uint64_t reserved[6];
} weft_demosaic_options;

/* Three channels from a Bayer mosaic of any size, which is mirrored at its edges. */
WEFT_API weft_value weft_demosaic(weft_value raw, weft_bayer_pattern pattern,
                                  const weft_demosaic_options *options);

typedef enum weft_curve { WEFT_SRGB_CURVE, WEFT_BT709_CURVE } weft_curve;

typedef struct weft_gamma_options {
    bool keep_alpha;
    bool truncate; /* rounds integers down, not to nearest */
    uint64_t reserved[6];
} weft_gamma_options;

/* Levels from linear light, and back, in any shape. White is 1, or an integer type's maximum. */
WEFT_API weft_value weft_gamma_encode(weft_value image, weft_curve curve,
                                      const weft_gamma_options *options);
WEFT_API weft_value weft_gamma_decode(weft_value image, weft_curve curve,
                                      const weft_gamma_options *options);

/* The colour spaces below take u8, u16, and floats with white at 1. Each goes to that space from
 * red, green and blue, or back, and a fourth channel passes through as alpha. */

/* With the levels of video: u16 has its bits at the top. */
WEFT_API weft_value weft_to_ycbcr(weft_value image, weft_matrix matrix, weft_range range,
                                  const weft_color_options *options);
WEFT_API weft_value weft_from_ycbcr(weft_value image, weft_matrix matrix, weft_range range,
                                    const weft_color_options *options);

/* PAL's YUV, with U and V about the middle of the range. */
WEFT_API weft_value weft_to_analog_yuv(weft_value image, const weft_color_options *options);
WEFT_API weft_value weft_from_analog_yuv(weft_value image, const weft_color_options *options);

/* Photo CD's. */
WEFT_API weft_value weft_to_ycc(weft_value image, const weft_color_options *options);
WEFT_API weft_value weft_from_ycc(weft_value image, const weft_color_options *options);

/* CIE XYZ, with linear sRGB on the other side. */
WEFT_API weft_value weft_to_xyz(weft_value image, const weft_color_options *options);
WEFT_API weft_value weft_from_xyz(weft_value image, const weft_color_options *options);

typedef struct weft_cie_options {
    weft_channel_order order;
    bool linear;    /* red, green and blue are light, without sRGB's curve */
    bool pure_root; /* lightness is a cube root even near black */
    bool truncate;  /* rounds integers down, not to nearest */
    uint64_t reserved[6];
} weft_cie_options;

/* As floats, L* is from 0 to 100. Integers spread their range over that, over -128 to 127 for a*
 * and b*, over -134 to 220 for u* and over -140 to 122 for v*. */
WEFT_API weft_value weft_to_lab(weft_value image, const weft_cie_options *options);
WEFT_API weft_value weft_from_lab(weft_value image, const weft_cie_options *options);
WEFT_API weft_value weft_to_luv(weft_value image, const weft_cie_options *options);
WEFT_API weft_value weft_from_luv(weft_value image, const weft_cie_options *options);

typedef struct weft_hue_options {
    weft_channel_order order;
    bool truncate; /* rounds integers down, not to nearest */
    double turn;   /* the hue of a full turn; by default 180 for u8, 65536 for u16, else 360 */
    uint64_t reserved[6];
} weft_hue_options;

/* Grey has hue 0. */
WEFT_API weft_value weft_to_hsv(weft_value image, const weft_hue_options *options);
WEFT_API weft_value weft_from_hsv(weft_value image, const weft_hue_options *options);
WEFT_API weft_value weft_to_hls(weft_value image, const weft_hue_options *options);
WEFT_API weft_value weft_from_hls(weft_value image, const weft_hue_options *options);

typedef struct weft_cmyk_options {
    weft_channel_order order;
    bool truncate; /* rounds integers down, not to nearest */
    uint64_t reserved[6];
} weft_cmyk_options;

/* Four inks, with no profile and no alpha. */
WEFT_API weft_value weft_to_cmyk(weft_value image, const weft_cmyk_options *options);
WEFT_API weft_value weft_from_cmyk(weft_value image, const weft_cmyk_options *options);

/* These two have CMYK on the other side, as in a JPEG file. */
WEFT_API weft_value weft_to_ycck(weft_value image);
WEFT_API weft_value weft_from_ycck(weft_value image);

#endif
