/* NumPy's .npy files: versions 1 to 3, either byte order, C or Fortran order. */
#ifndef WEFT_CLI_NPY_H
#define WEFT_CLI_NPY_H

#include <stdio.h>

#include "weft/view.h"

#define NPY_MAGIC "\x93NUMPY"

bool npy_holds(weft_type type);
/* The caller frees the view's data, after a failure too. */
bool npy_read(weft_view *view, FILE *file, const char *path);
/* The packed elements go after it. */
void npy_write_header(const weft_view *view, FILE *file);

#endif
