#include "graph/scalar.h"

#include "math/arithmetic.h"

#define SCALAR_NAME(unused, type) #type,
#define SCALAR_SIZE(unused, type) sizeof(type),

const char *scalar_name(enum scalar_type type)
{
    static const char *const names[] = {FOR_SCALARS(SCALAR_NAME, _)};
    return names[type];
}

int scalar_size(enum scalar_type type)
{
    static const int sizes[] = {FOR_SCALARS(SCALAR_SIZE, _)};
    return sizes[type];
}

bool scalar_is_float(enum scalar_type type)
{
    return type >= SCALAR_f32;
}

bool scalar_is_signed(enum scalar_type type)
{
    return type >= SCALAR_i8;
}

#define CONVERT_CASE(FROM, TO)                                                                     \
    case SCALAR_##TO:                                                                              \
        result.as_##TO = convert_##FROM##_##TO(x);                                                 \
        break;

#define DEFINE_SCALAR_FROM(FROM)                                                                   \
    static union scalar scalar_from_##FROM(FROM x, enum scalar_type to) {                          \
        union scalar result = {};                                                                  \
        switch (to) {                                                                              \
            FOR_SCALARS(CONVERT_CASE, FROM)                                                        \
        default:                                                                                   \
            break;                                                                                 \
        }                                                                                          \
        return result;                                                                             \
    }

DEFINE_SCALAR_FROM(u64)
DEFINE_SCALAR_FROM(i64)
DEFINE_SCALAR_FROM(f64)

#define WIDEN_CASE(WIDE, FROM)                                                                     \
    case SCALAR_##FROM:                                                                            \
        return scalar_from_##WIDE(convert_##FROM##_##WIDE(value.as_##FROM), to);

/* Widening loses nothing, so three sources stand for all. */
union scalar scalar_convert(union scalar value, enum scalar_type from, enum scalar_type to)
{
    switch (from) {
        FOR_UNSIGNED(WIDEN_CASE, u64)
        FOR_SIGNED(WIDEN_CASE, i64)
        FOR_FLOATS(WIDEN_CASE, f64)
        WIDEN_CASE(f64, f16)
        WIDEN_CASE(f64, bf16)
    default:
        return value;
    }
}

union scalar scalar_identity(enum combine combine, enum scalar_type type)
{
    if (combine == COMBINE_ADD)
        return (union scalar){};
    if (combine == COMBINE_MULTIPLY)
        return scalar_from_f64(1, type);
    bool lowers = combine_primitive(combine) == PRIMITIVE_minimum;
    return scalar_from_f64(lowers ? INFINITY : -INFINITY, type);
}

static const struct {
    const char *name;
    enum primitive primitive;
} combines[] = {[COMBINE_ADD] = {"add", PRIMITIVE_add},
                [COMBINE_MIN] = {"min", PRIMITIVE_minimum},
                [COMBINE_MAX] = {"max", PRIMITIVE_maximum},
                [COMBINE_MULTIPLY] = {"multiply", PRIMITIVE_multiply},
                [COMBINE_ARGMIN] = {"argmin", PRIMITIVE_minimum},
                [COMBINE_ARGMAX] = {"argmax", PRIMITIVE_maximum}};

const char *combine_name(enum combine combine)
{
    return combines[combine].name;
}

enum primitive combine_primitive(enum combine combine)
{
    return combines[combine].primitive;
}

#define PRIMITIVE_NAME(name, form, types) #name,
#define PRIMITIVE_ARITY(name, form, types) ARITY_##form,
enum {
    ARITY_UNARY = 1,
    ARITY_RECAST = 1,
    ARITY_BINARY = 2,
    ARITY_COMPARE = 2,
    ARITY_TERNARY = 3,
    ARITY_SELECT = 3
};

const char *primitive_name(enum primitive primitive)
{
    static const char *const names[] = {PRIMITIVES(PRIMITIVE_NAME)};
    return names[primitive];
}

int primitive_arity(enum primitive primitive)
{
    static const int arities[] = {PRIMITIVES(PRIMITIVE_ARITY)};
    return arities[primitive];
}
