/* The file formats that results are saved in, chosen by extension. */
#ifndef WEFT_CLI_FORMAT_H
#define WEFT_CLI_FORMAT_H

#include <stdio.h>

#include "weft/view.h"

struct format;

/* After the last slash. */
const char *file_name_of(const char *path);
/* From the last dot of the file's name; the path's end where it has none. */
const char *extension_of(const char *path);
/* NULL, reported, for an unknown extension. */
const struct format *format_of(const char *path);

bool format_has_type(const struct format *format, weft_type type);
/* Reports what to do where the format cannot hold such an array. */
bool format_check(const struct format *format, const weft_view *layout, const char *path);
/* Writes a packed host array to `file`. Messages name `path`. */
bool format_write(const struct format *format, const weft_view *array, FILE *file,
                  const char *path);

#endif
