/* Video formats, whose chroma is subsampled or whose samples are packed.
 *
 * Images and samples are u8, u16 with their bits at the top, or floats from 0 to 1. Chroma's size
 * is rounded up. Each plane is a value of its own, so it has its own strides. */
#ifndef WEFT_VIDEO_H
#define WEFT_VIDEO_H

#include "weft/color.h"

typedef enum weft_video_format {
    /* Planes: parts "y", "u" and "v". */
    WEFT_I420,
    WEFT_YV12, /* 4:2:0, with v before u */
    WEFT_I422,
    WEFT_I411,
    WEFT_I444,
    /* Luma, and chroma pairs as two channels: parts "y" and "uv". */
    WEFT_NV12, /* 4:2:0 */
    WEFT_NV21, /* 4:2:0, with v before u in each pair */
    WEFT_NV16, /* 4:2:2 */
    WEFT_NV11, /* 4:1:1 */
    WEFT_P010, /* 4:2:0; 10 bits at the top of a u16 */
    WEFT_P016, /* 4:2:0; u16 */
    WEFT_P210, /* 4:2:2; 10 bits at the top of a u16 */
    /* One array, with a column for each group of pixels and the group's elements as channels. */
    WEFT_YUYV, /* 4:2:2; 2 pixels in 4 samples. These three are also read as height x width x 2 */
    WEFT_YVYU,
    WEFT_UYVY,
    WEFT_UYVP, /* 4:2:2 of 10 bits; 2 pixels in 5 u8 */
    WEFT_V210, /* 4:2:2 of 10 bits; 6 pixels in 4 u32 */
    WEFT_Y410, /* 4:4:4 of 10 bits; a pixel in a u32, with no channel axis */
    WEFT_YUV24 /* 4:4:4; an image whose channels are y, u and v, of any of the types */
} weft_video_format;

typedef struct weft_frame {
    weft_video_format format;
    /* In the format's order. The first may instead be a result that has them all as parts. */
    weft_value planes[3];
    int64_t width; /* in pixels, where a packed row's last group is not full; else 0 */
} weft_frame;

typedef enum weft_chroma_filter {
    WEFT_CHROMA_AUTO,    /* nearest on the way up, linear on the way down */
    WEFT_CHROMA_NEAREST, /* repeats a sample, or keeps the first of a block */
    WEFT_CHROMA_LINEAR   /* interpolates, or takes the mean of a block's area around the site */
} weft_chroma_filter;

/* Where a chroma sample lies in its block of pixels. */
typedef enum weft_siting { WEFT_SITE_CENTER, WEFT_SITE_LEFT, WEFT_SITE_TOP_LEFT } weft_siting;

typedef struct weft_video_options {
    weft_channel_order order; /* of the image */
    weft_chroma_filter chroma;
    weft_siting siting;
    weft_type type; /* of the result's pixels or samples */
    uint64_t reserved[5];
} weft_video_options;

/* An image of three channels, with the samples' type by default; u16 for those of 10 bits. */
WEFT_API weft_value weft_from_yuv(const weft_frame *frame, weft_matrix matrix, weft_range range,
                                  const weft_video_options *options);
/* From three channels, or four, of which alpha is ignored. Samples have the image's type by
 * default, unless the format has a depth of its own. */
WEFT_API weft_value weft_to_yuv(weft_value image, weft_video_format format, weft_matrix matrix,
                                weft_range range, const weft_video_options *options);

/* The same for WEFT_NV12 and WEFT_I420. */
WEFT_API weft_value weft_from_nv12(weft_value y, weft_value uv, weft_matrix matrix,
                                   weft_range range, const weft_video_options *options);
WEFT_API weft_value weft_to_yuv420(weft_value image, weft_matrix matrix, weft_range range,
                                   const weft_video_options *options);

typedef struct weft_convert_yuv_options {
    weft_chroma_filter chroma;
    weft_siting siting;
    /* Of the samples, unless the format has a depth of its own. By default the frame's, or u8 if
     * the frame's format has one. */
    weft_type type;
    weft_rounding rounding;
    uint64_t reserved[5];
} weft_convert_yuv_options;

/* The frame in another format. Its matrix and range stay as they are. */
WEFT_API weft_value weft_convert_yuv(const weft_frame *frame, weft_video_format to,
                                     const weft_convert_yuv_options *options);

#endif
