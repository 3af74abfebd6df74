#ifndef WEFT_RUNTIME_ARRAY_H
#define WEFT_RUNTIME_ARRAY_H

#include "runtime/stream.h"
#include "weft/array.h"

struct weft_array {
    weft_view view;
    weft_stream *stream;
    struct block *block; /* NULL for pinned memory, which the host may write out of stream order */
    void *pinned;
    weft_array *count;
    char *name; /* of a part, which its whole destroys */
    int part_count;
    weft_array *parts[];
};

/* With that packed layout but no memory yet, and room for parts. NULL when memory ran out. */
weft_array *array_shell(weft_stream *stream, const weft_view *layout, int part_count);
weft_status array_allocate(weft_array *array, weft_error *error);
/* Moves the memory of `from` to a shell of the same size. */
void array_take_memory(weft_array *array, weft_array *from);

#endif
