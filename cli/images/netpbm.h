/* The Netpbm forms P1 to P4: text, and bitmaps. libvips 8.14 pads such a file that is cut short,
 * takes any word for 0 and misreads bits with no space between them, and reports nothing. */
#ifndef WEFT_CLI_IMAGES_NETPBM_H
#define WEFT_CLI_IMAGES_NETPBM_H

#include <vips/vips.h>

bool is_plain_or_bitmap_netpbm(VipsSource *source);
/* NULL, with a libvips error, for a damaged file. */
VipsImage *read_netpbm(VipsSource *source);

#endif
