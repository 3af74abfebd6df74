/* Arrays in host memory. The command owns one by owning its view's data, which free() releases. */
#ifndef WEFT_CLI_HOST_H
#define WEFT_CLI_HOST_H

#include <stdio.h>

#include "weft/view.h"

/* A packed view without data. False, and not reported, where its size overflows. */
bool host_layout(weft_view *view, weft_type type, int rank, const int64_t *shape);
size_t host_size(const weft_view *view);
/* Gives a packed layout its memory. */
bool host_allocate(weft_view *view);

/* Gives a packed layout the rest of a file, which must have exactly its size. */
bool host_read(weft_view *view, FILE *file, const char *path);
/* The same bytes for the same seed. No number is zero, and floats lie in [0.5, 2). */
void host_randomise(const weft_view *view, uint64_t seed);

/* The type of a complex type's two parts; any other type itself. */
weft_type component_type(weft_type type);
/* "u8:1080x1920x3", valid until the thread's next call. */
const char *layout_text(const weft_view *view);

/* On a clock that never goes back. */
double seconds_now(void);

#endif
