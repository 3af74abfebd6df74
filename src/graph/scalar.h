/* The types and primitives that the graph computes with. Booleans are u8 here, and complex numbers
 * and records are one node a field, so nothing below the operations knows of them. */
#ifndef WEFT_GRAPH_SCALAR_H
#define WEFT_GRAPH_SCALAR_H

#include "math/prelude.h"
#include "math/primitives.h"

#define SCALAR_ENUMERATOR(prefix, type) prefix##type,
enum scalar_type { FOR_SCALARS(SCALAR_ENUMERATOR, SCALAR_) SCALAR_TYPE_COUNT };

/* Eight bytes with the value in the member of its type, and the rest zero. */
#define SCALAR_MEMBER(prefix, type) type prefix##type;
union scalar {
    u64 bits;
    FOR_SCALARS(SCALAR_MEMBER, as_)
};

#define PRIMITIVE_ENUMERATOR(name, form, types) PRIMITIVE_##name,
enum primitive { PRIMITIVES(PRIMITIVE_ENUMERATOR) PRIMITIVE_COUNT };

/* How a window, sweep, reduction or scan joins elements. */
enum combine {
    COMBINE_ADD,
    COMBINE_MIN,
    COMBINE_MAX,
    COMBINE_MULTIPLY, /* this and those after it are for reductions only */
    COMBINE_ARGMIN,
    COMBINE_ARGMAX
};

const char *scalar_name(enum scalar_type type);
int scalar_size(enum scalar_type type);
bool scalar_is_float(enum scalar_type type);
bool scalar_is_signed(enum scalar_type type);
/* As convert_FROM_TO does. */
union scalar scalar_convert(union scalar value, enum scalar_type from, enum scalar_type to);
/* What changes nothing when combined: 0, 1, or the type's largest or smallest value or infinity. */
union scalar scalar_identity(enum combine combine, enum scalar_type type);

const char *combine_name(enum combine combine);
/* What joins two values. For a position, it joins the values that are compared. */
enum primitive combine_primitive(enum combine combine);

const char *primitive_name(enum primitive primitive);
int primitive_arity(enum primitive primitive);

#endif
