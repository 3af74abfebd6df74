/* What loads and stores share: how an access's fields map to a step's values. */
#ifndef WEFT_CPU_TRANSFER_H
#define WEFT_CPU_TRANSFER_H

#include "cpu/access.h"
#include "cpu/compiler.h"

enum { LARGEST_PIXEL = MAX_PLANES * sizeof(union scalar) };

struct transfer {
    const struct access *access;
    int64_t stride; /* x's */
    /* In the order of the step's values. */
    struct moved_field {
        int32_t offset, size;
    } fields[MAX_FIELDS];
    /* Where the pixels of the run are 2 to MAX_PLANES fields of one size: that count, or else 0.
     * A transposed load's pixels are those of a column.
     * Each plane names one of the step's fields, or -1. */
    int32_t plane_count;
    int32_t planes[MAX_PLANES];
    bool is_packed, is_transposed;
    bool borrows;
    bool streams;   /* a store's, past the caches */
    int64_t spare;  /* the place for planes that nothing wants, or for pixels to be streamed */
    int64_t staged; /* and for fields before they are repeated, reversed or transposed */
};

/* For the instruction at `index` and the later ones like it. NULL when memory ran out. */
struct transfer *transfer_for(struct compiler *compiler, int32_t index);

#endif
