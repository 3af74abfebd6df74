/* Arithmetic on nodes, exact and in the narrowest type that allows it. */
#ifndef WEFT_OPS_NUMBER_H
#define WEFT_OPS_NUMBER_H

#include "graph/nodes.h"
#include "math/exact.h"
#include "weft/options.h"

/* A long double holds every 64-bit integer. */
struct interval {
    long double low, high;
};

#define NO_SCALAR SCALAR_TYPE_COUNT

struct interval integer_interval(enum scalar_type type);
long double interval_magnitude(struct interval interval);
bool type_holds(enum scalar_type type, struct interval interval);
/* The narrowest integer type that does, or NO_SCALAR. */
enum scalar_type holding_type(struct interval interval);
/* The same for all the values of two integer types. */
enum scalar_type common_integer_type(enum scalar_type a, enum scalar_type b);
/* f32 if it holds the type's values, else f64. */
enum scalar_type working_float(enum scalar_type type);

/* The same for the values of two types. */
static inline enum scalar_type common_float(enum scalar_type a, enum scalar_type b)
{
    return working_float(a) == SCALAR_f64 ? SCALAR_f64 : working_float(b);
}

/* What becomes of an exact value: times 2^-scale, rounded, and saturated or wrapped to `type`. */
struct format {
    weft_type type; /* bool, which is an integer of one bit, or a real type */
    int scale;
    weft_rounding rounding;
    bool wrap;
    bool negated; /* changes the exact value's sign; for number_result on integers alone */
};

node_id number_formatted(weft_pipeline *pipeline, node_id x, struct format format);

static inline node_id number_as(weft_pipeline *pipeline, node_id x, weft_type type)
{
    return number_formatted(pipeline, x, (struct format){.type = type});
}

/* The operands are integers of any types, and then so is the format; or both f32; or both f64. */
node_id number_result(weft_pipeline *pipeline, enum exact_operation operation, node_id a, node_id b,
                      struct format format);

/* The exact value of an operation on integers, other than a quotient or root; saturated, in the
 * rare case that no type holds it. */
node_id integer_widened(weft_pipeline *pipeline, enum exact_operation operation, node_id a,
                        node_id b);

/* One of the COMPARE primitives on numbers of any two types, exactly. */
node_id number_compared(weft_pipeline *pipeline, enum primitive comparison, node_id a, node_id b);

struct complex_nodes {
    node_id real, imag;
};

/* |z| as an f64. */
node_id complex_magnitude(weft_pipeline *pipeline, struct complex_nodes z);
/* These take parts as number_result does. */
struct complex_nodes complex_product(weft_pipeline *pipeline, struct complex_nodes a,
                                     struct complex_nodes b, struct format format);
struct complex_nodes complex_quotient(weft_pipeline *pipeline, struct complex_nodes a,
                                      struct complex_nodes b, struct format format);
struct complex_nodes complex_root(weft_pipeline *pipeline, struct complex_nodes z,
                                  struct format format);

#endif
