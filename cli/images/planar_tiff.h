/* libvips 8.14 scrambles the rows of some TIFF files that keep each channel in its own plane, and
 * reports nothing. The pixels of such files are read with libtiff instead. */
#ifndef WEFT_CLI_IMAGES_PLANAR_TIFF_H
#define WEFT_CLI_IMAGES_PLANAR_TIFF_H

#include <vips/vips.h>

/* `loaded` is what libvips made of `source`. `*mended` is a copy of it with the right pixels. Gives
 * 0, or -1 with a libvips error. */
int mend_planar_tiff(VipsSource *source, VipsImage *loaded, VipsImage **mended);

#endif
