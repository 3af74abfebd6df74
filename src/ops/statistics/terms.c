#include "ops/statistics/terms.h"

#include "ops/arithmetic/integers.h"

static bool is_integer_of_up_to(enum scalar_type type, int size)
{
    return !scalar_is_float(type) && scalar_size(type) <= size;
}

bool has_exact_product(const weft_pipeline *pipeline, node_id a, node_id b)
{
    return is_integer_of_up_to(node_type(pipeline, a), sizeof(i32)) &&
           is_integer_of_up_to(node_type(pipeline, b), sizeof(i32));
}

node_id wide_product(weft_pipeline *pipeline, node_id a, node_id b)
{
    if (has_exact_product(pipeline, a, b))
        return integer_widened(pipeline, EXACT_MULTIPLY, a, b);
    a = node_convert(pipeline, a, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_multiply, a, node_convert(pipeline, b, SCALAR_f64));
}

/* A signed integer less the lowest of its type. */
static node_id biased(weft_pipeline *pipeline, node_id x)
{
    enum scalar_type type = node_type(pipeline, x);
    return node_with_literal(pipeline, PRIMITIVE_bit_xor,
                             node_wrap(pipeline, x, unsigned_like(type)),
                             (double)-integer_interval(type).low);
}

/* For two integers of one type, in the unsigned type of their width. */
static node_id integer_distance(weft_pipeline *pipeline, node_id a, node_id b)
{
    enum scalar_type type = node_type(pipeline, a);
    if (!scalar_is_signed(type))
        return node_binary(pipeline, PRIMITIVE_absdiff, a, b);
    if (is_integer_of_up_to(type, sizeof(i16))) {
        a = biased(pipeline, a);
        return node_binary(pipeline, PRIMITIVE_absdiff, a, biased(pipeline, b));
    }
    node_id most = node_binary(pipeline, PRIMITIVE_maximum, a, b);
    node_id least = node_binary(pipeline, PRIMITIVE_minimum, a, b);
    return node_wrap(pipeline, node_binary(pipeline, PRIMITIVE_subtract, most, least),
                     unsigned_like(type));
}

static node_id size_of(const struct reduction *reduction, int operand, int leaf)
{
    weft_pipeline *pipeline = reduction->pipeline;
    node_id x = reduction_elements(reduction, operand, leaf);
    if (scalar_is_float(node_type(pipeline, x)))
        x = node_unary(pipeline, PRIMITIVE_absolute, x);
    else if (scalar_is_signed(node_type(pipeline, x)))
        x = integer_distance(pipeline, x, literal_like(pipeline, x, 0));
    return reduction_masked(reduction, x, 0);
}

static node_id any_distance(weft_pipeline *pipeline, node_id a, node_id b)
{
    enum scalar_type first = node_type(pipeline, a), second = node_type(pipeline, b);
    if (!scalar_is_float(first) && !scalar_is_float(second))
        return first == second ? integer_distance(pipeline, a, b)
                               : integer_widened(pipeline, EXACT_ABSDIFF, a, b);
    a = node_convert(pipeline, a, SCALAR_f64);
    return node_binary(pipeline, PRIMITIVE_absdiff, a, node_convert(pipeline, b, SCALAR_f64));
}

static node_id distance(const struct reduction *reduction, int leaf)
{
    node_id a = reduction_elements(reduction, 0, leaf);
    node_id b = reduction_elements(reduction, 1, leaf);
    return reduction_masked(reduction, any_distance(reduction->pipeline, a, b), 0);
}

static bool squares_safely(const struct reduction *reduction, int operand)
{
    return frame_own_type(&reduction->frame, &reduction->operands[operand]) != SCALAR_f64;
}

struct sizes operand_sizes(const struct reduction *reduction, int operand)
{
    struct sizes sizes = {size_of(reduction, operand, 0), NO_NODE,
                          squares_safely(reduction, operand)};
    if (operand_is_complex(&reduction->operands[operand]))
        sizes.imag = size_of(reduction, operand, 1);
    return sizes;
}

struct sizes difference_sizes(const struct reduction *reduction)
{
    struct sizes sizes = {distance(reduction, 0), NO_NODE,
                          squares_safely(reduction, 0) && squares_safely(reduction, 1)};
    if (operand_is_complex(&reduction->operands[0]) || operand_is_complex(&reduction->operands[1]))
        sizes.imag = distance(reduction, 1);
    return sizes;
}

node_id root_of(weft_pipeline *pipeline, node_id x)
{
    return node_unary(pipeline, PRIMITIVE_square_root, node_convert(pipeline, x, SCALAR_f64));
}

node_id squared_magnitude_of(weft_pipeline *pipeline, struct sizes sizes)
{
    if (sizes.imag == NO_NODE)
        return wide_product(pipeline, sizes.real, sizes.real);
    if (is_integer_of_up_to(node_type(pipeline, sizes.real), sizeof(i16))) {
        node_id real = wide_product(pipeline, sizes.real, sizes.real);
        return integer_widened(pipeline, EXACT_ADD, real,
                               wide_product(pipeline, sizes.imag, sizes.imag));
    }
    node_id real = node_convert(pipeline, sizes.real, SCALAR_f64);
    node_id imag = node_convert(pipeline, sizes.imag, SCALAR_f64);
    return node_map(pipeline, PRIMITIVE_multiply_add, real, real,
                    wide_product(pipeline, imag, imag));
}

node_id magnitude_of(weft_pipeline *pipeline, struct sizes sizes)
{
    if (sizes.imag == NO_NODE)
        return sizes.real;
    if (sizes.square_safely)
        return root_of(pipeline, squared_magnitude_of(pipeline, sizes));
    return complex_magnitude(pipeline, (struct complex_nodes){sizes.real, sizes.imag});
}
