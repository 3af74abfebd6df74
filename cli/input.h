/* An input on the command line: an image, a .npy file, FILE:TYPE:SHAPE or TYPE:SHAPE. */
#ifndef WEFT_CLI_INPUT_H
#define WEFT_CLI_INPUT_H

#include "weft/view.h"

/* Gives a host array, whose data the caller frees, after a failure too. TYPE:SHAPE gives a layout
 * with NULL data. */
bool input_read(weft_view *array, const char *text, int64_t max_pixels);

/* The forms one by one: an image or .npy file, TYPE:SHAPE, and raw bytes for such a layout. */
bool input_read_file(weft_view *array, const char *path, int64_t max_pixels);
bool input_layout(weft_view *layout, const char *text);
bool input_read_raw(weft_view *array, const char *path);

#endif
