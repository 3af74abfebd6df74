/* What loads and stores share: how an access's fields map to a step's values. */
#ifndef WEFT_CPU_TRANSFER_H
#define WEFT_CPU_TRANSFER_H

#include "cpu/access.h"
#include "cpu/compiler.h"
#include "cpu/planes.h"

struct transfer {
    /* A cluster is restated as an access with one wide pixel a point, which holds in its run alone.
     */
    const struct access *access, *cluster;
    int64_t stride; /* x's */
    /* In the order of the step's values. */
    struct moved_field {
        int32_t offset, size;
        int32_t column;      /* of a cluster */
        int32_t plane, lead; /* it is that plane of the pixel that lies `lead` after the point's */
    } fields[MAX_FIELDS];
    int32_t field_count, longest_lead;
    /* The count is 0 unless the run's pixels are split or merged. A transposed load's pixels are
     * those of a column. */
    struct planes planes;
    bool is_packed, is_transposed;
    bool borrows;
    bool streams;   /* a store's, past the caches */
    int64_t spare;  /* the place for pixels to be streamed */
    int64_t staged; /* and for fields before they are repeated, reversed or transposed */
};

/* For the instruction at `index` and the later ones like it. NULL when memory ran out. */
struct transfer *transfer_for(struct compiler *compiler, int32_t index);

#endif
