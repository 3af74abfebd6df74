/* The operations on complex numbers that mix their two parts. */
#include "graph/types.h"
#include "ops/number.h"

static struct complex_nodes in_f64(weft_pipeline *pipeline, struct complex_nodes z)
{
    z.real = node_convert(pipeline, z.real, SCALAR_f64);
    z.imag = node_convert(pipeline, z.imag, SCALAR_f64);
    return z;
}

static struct complex_nodes formatted(weft_pipeline *pipeline, struct complex_nodes z,
                                      struct format format)
{
    z.real = number_formatted(pipeline, z.real, format);
    z.imag = number_formatted(pipeline, z.imag, format);
    return z;
}

static struct complex_nodes each_part(weft_pipeline *pipeline, enum primitive primitive,
                                      struct complex_nodes z, node_id number)
{
    z.real = node_binary(pipeline, primitive, z.real, number);
    z.imag = node_binary(pipeline, primitive, z.imag, number);
    return z;
}

/* a * b + c * d, or the difference. */
static node_id two_products(weft_pipeline *pipeline, enum primitive join, node_id a, node_id b,
                            node_id c, node_id d)
{
    node_id first = node_binary(pipeline, PRIMITIVE_multiply, a, b);
    return node_binary(pipeline, join, first, node_binary(pipeline, PRIMITIVE_multiply, c, d));
}

/* Multiplying the f64 parts of a number by `factor`, a power of two, keeps their squares in range.
 */
struct safe_scale {
    node_id factor, inverse;
};

static struct safe_scale safe_scale(weft_pipeline *pipeline, struct complex_nodes z)
{
    node_id real = node_unary(pipeline, PRIMITIVE_absolute, z.real);
    node_id size = node_binary(pipeline, PRIMITIVE_maximum, real,
                               node_unary(pipeline, PRIMITIVE_absolute, z.imag));
    node_id tiny = node_with_literal(pipeline, PRIMITIVE_less, size, 0x1p-400);
    node_id modest = node_with_literal(pipeline, PRIMITIVE_less, size, 0x1p400);
    node_id one = literal_like(pipeline, size, 1);
    node_id up = literal_like(pipeline, size, 0x1p700);
    node_id down = literal_like(pipeline, size, 0x1p-700);
    node_id factor = node_select(pipeline, tiny, up, node_select(pipeline, modest, one, down));
    return (struct safe_scale){
        factor, node_select(pipeline, tiny, down, node_select(pipeline, modest, one, up))};
}

static node_id plain_magnitude(weft_pipeline *pipeline, struct complex_nodes z)
{
    return node_unary(pipeline, PRIMITIVE_square_root,
                      two_products(pipeline, PRIMITIVE_add, z.real, z.real, z.imag, z.imag));
}

node_id complex_magnitude(weft_pipeline *pipeline, struct complex_nodes z)
{
    if (node_type(pipeline, z.real) != SCALAR_f64)
        return plain_magnitude(pipeline, in_f64(pipeline, z));
    struct safe_scale scale = safe_scale(pipeline, z);
    z = each_part(pipeline, PRIMITIVE_multiply, z, scale.factor);
    return node_binary(pipeline, PRIMITIVE_multiply, plain_magnitude(pipeline, z), scale.inverse);
}

static node_id term(weft_pipeline *pipeline, node_id a, node_id b)
{
    if (scalar_is_float(node_type(pipeline, a)))
        return node_binary(pipeline, PRIMITIVE_multiply, a, b);
    return integer_widened(pipeline, EXACT_MULTIPLY, a, b);
}

/* Differences of products of signed parts fit the products' type. So do sums, but for one that is
 * too large by 1, where all four parts are the least. Whether the format hides that. */
static bool hides_saturation(enum scalar_type type, struct format format)
{
    if (scalar_is_float(type) || format.wrap)
        return false;
    if (format.scale > 0)
        return format.rounding != WEFT_TOWARD_ZERO && format.scale < 8 * scalar_size(type);
    return scalar_size(type_scalar(format.type)) <= scalar_size(type);
}

/* a * b + c * d, or the difference. */
static node_id product_part(weft_pipeline *pipeline, enum exact_operation join, node_id a,
                            node_id b, node_id c, node_id d, struct format format)
{
    node_id first = term(pipeline, a, b);
    node_id second = term(pipeline, c, d);
    if (!hides_saturation(node_type(pipeline, first), format))
        return number_result(pipeline, join, first, second, format);
    enum primitive primitive = join == EXACT_ADD ? PRIMITIVE_add_saturate : PRIMITIVE_subtract;
    return number_formatted(pipeline, node_binary(pipeline, primitive, first, second), format);
}

struct complex_nodes complex_product(weft_pipeline *pipeline, struct complex_nodes a,
                                     struct complex_nodes b, struct format format)
{
    if (scalar_size(node_type(pipeline, a.real)) == 8 ||
        scalar_size(node_type(pipeline, b.real)) == 8) {
        a = in_f64(pipeline, a);
        b = in_f64(pipeline, b);
    }
    struct complex_nodes product;
    product.real = product_part(pipeline, EXACT_SUBTRACT, a.real, b.real, a.imag, b.imag, format);
    product.imag = product_part(pipeline, EXACT_ADD, a.real, b.imag, a.imag, b.real, format);
    return product;
}

struct complex_nodes complex_quotient(weft_pipeline *pipeline, struct complex_nodes a,
                                      struct complex_nodes b, struct format format)
{
    bool scaled = node_type(pipeline, b.real) == SCALAR_f64;
    a = in_f64(pipeline, a);
    b = in_f64(pipeline, b);
    if (scaled) {
        node_id factor = safe_scale(pipeline, b).factor;
        a = each_part(pipeline, PRIMITIVE_multiply, a, factor);
        b = each_part(pipeline, PRIMITIVE_multiply, b, factor);
    }
    struct complex_nodes above;
    above.real = two_products(pipeline, PRIMITIVE_add, a.real, b.real, a.imag, b.imag);
    above.imag = two_products(pipeline, PRIMITIVE_subtract, a.imag, b.real, a.real, b.imag);
    node_id below = two_products(pipeline, PRIMITIVE_add, b.real, b.real, b.imag, b.imag);
    return formatted(pipeline, each_part(pipeline, PRIMITIVE_divide, above, below), format);
}

/* The principal root. Its larger part is sqrt((|z| + |real|) / 2), a sum that cannot cancel. */
struct complex_nodes complex_root(weft_pipeline *pipeline, struct complex_nodes z,
                                  struct format format)
{
    node_id magnitude = complex_magnitude(pipeline, z);
    z = in_f64(pipeline, z);
    node_id half = literal_like(pipeline, magnitude, 0.5);
    node_id mean = two_products(pipeline, PRIMITIVE_add, magnitude, half,
                                node_unary(pipeline, PRIMITIVE_absolute, z.real), half);
    node_id major = node_unary(pipeline, PRIMITIVE_square_root, mean);
    node_id minor = node_binary(pipeline, PRIMITIVE_divide, z.imag,
                                node_binary(pipeline, PRIMITIVE_add, major, major));
    minor = node_select(pipeline, node_nonzero(pipeline, major), minor, z.imag);
    /* The sign bit tells -0 from +0. */
    node_id bits =
        node_wrap(pipeline, node_unary(pipeline, PRIMITIVE_reinterpret, z.imag), SCALAR_i64);
    node_id lower = node_with_literal(pipeline, PRIMITIVE_less, bits, 0);
    node_id signed_major = node_select(
        pipeline, lower, node_with_literal(pipeline, PRIMITIVE_multiply, major, -1), major);
    node_id left = node_with_literal(pipeline, PRIMITIVE_less, z.real, 0);
    struct complex_nodes root;
    root.real = node_select(pipeline, left, node_unary(pipeline, PRIMITIVE_absolute, minor), major);
    root.imag = node_select(pipeline, left, signed_major, minor);
    return formatted(pipeline, root, format);
}
