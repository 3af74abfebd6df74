/* What the command needs from its image module. */
#ifndef WEFT_CLI_IMAGES_CODEC_H
#define WEFT_CLI_IMAGES_CODEC_H

#include <stdio.h>

#include "weft/view.h"

/* On failure, each function leaves the cause in the error's message. */
struct image_codec {
    /* An upright, packed HW or HWC image, whose data the caller frees. */
    bool (*read)(weft_view *image, int descriptor, int64_t max_pixels, weft_error *error);
    /* From a packed image, with libvips's `settings`. The caller checks the file for errors. */
    bool (*write)(const weft_view *image, FILE *file, const char *extension, const char *settings,
                  weft_error *error);
};

/* The module's one symbol. NULL when libvips does not start. */
WEFT_API const struct image_codec *weft_image_codec(void);

#endif
