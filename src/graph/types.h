/* Element types, and the scalars that they are made of. */
#ifndef WEFT_GRAPH_TYPES_H
#define WEFT_GRAPH_TYPES_H

#include "graph/scalar.h"
#include "weft/view.h"

enum { MAX_RECORD_SCALARS = 256, MAX_RECORD_DEPTH = 8, MAX_RECORD_SIZE = 1 << 20 };

static inline bool type_is_complex(weft_type type)
{
    return type >= WEFT_CI16 && type <= WEFT_CF64;
}

/* The type of a complex number's parts; any other type itself. */
weft_type type_real(weft_type type);
/* The complex type with such parts, or WEFT_NO_TYPE. */
weft_type type_complex(weft_type real);

/* These two take any type but a record, and speak of a complex number's parts. */
enum scalar_type type_scalar(weft_type type);
bool type_is_float(weft_type type);

weft_type scalar_public_type(enum scalar_type type);

size_t element_size(weft_type type, const weft_record *record);
size_t element_alignment(weft_type type, const weft_record *record);

struct element_scalars {
    int count;
    struct {
        weft_type type; /* bool or a real type */
        int32_t offset;
    } items[MAX_RECORD_SCALARS];
};

/* Depth first, in the order of the fields. */
void list_scalars(struct element_scalars *scalars, weft_type type, const weft_record *record);

/* Refuses a number that is no type, and a record that no C struct could be. */
weft_status check_element(weft_type type, const weft_record *record, weft_error *error);

#endif
