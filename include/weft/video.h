/* Video formats, whose chroma is subsampled or whose samples are packed. */
#ifndef WEFT_VIDEO_H
#define WEFT_VIDEO_H

#include "weft/color.h"

/* Three channels from luma, and from chroma pairs at half its size, rounded up. Chroma is repeated.
 * Takes u8, u16 with its bits at the top, and floats from 0 to 1. */
WEFT_API weft_value weft_from_nv12(weft_value y, weft_value uv, weft_matrix matrix,
                                   weft_range range, const weft_color_options *options);

#endif
