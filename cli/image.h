/* Image files, through a module that is loaded when the first one is met. */
#ifndef WEFT_CLI_IMAGE_H
#define WEFT_CLI_IMAGE_H

#include "images/codec.h"

/* NULL, reported as the reason why `path` cannot be used, where images are not supported. */
const struct image_codec *image_codec(const char *path);

#endif
