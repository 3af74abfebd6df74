/* The list of element primitives. Back ends are generated from it and name none of them, except to
 * recognise compounds. Primitive `p` on type `t` is the function p_t in math/arithmetic.h, or in
 * math/elementary.h. */
#ifndef WEFT_MATH_PRIMITIVES_H
#define WEFT_MATH_PRIMITIVES_H

/* Each set calls F(context..., type) for its types. */
#define FOR_UNSIGNED(F, ...)                                                                       \
    F(__VA_ARGS__, u8) F(__VA_ARGS__, u16) F(__VA_ARGS__, u32) F(__VA_ARGS__, u64)
#define FOR_SIGNED(F, ...)                                                                         \
    F(__VA_ARGS__, i8) F(__VA_ARGS__, i16) F(__VA_ARGS__, i32) F(__VA_ARGS__, i64)
#define FOR_FLOATS(F, ...) F(__VA_ARGS__, f32) F(__VA_ARGS__, f64)
#define FOR_INTEGERS(F, ...) FOR_UNSIGNED(F, __VA_ARGS__) FOR_SIGNED(F, __VA_ARGS__)
#define FOR_NUMBERS(F, ...) FOR_INTEGERS(F, __VA_ARGS__) FOR_FLOATS(F, __VA_ARGS__)
#define FOR_SCALARS(F, ...) FOR_NUMBERS(F, __VA_ARGS__) F(__VA_ARGS__, f16) F(__VA_ARGS__, bf16)
#define FOR_U64(F, ...) F(__VA_ARGS__, u64)
#define FOR_FLOATS_AND_U64(F, ...) FOR_FLOATS(F, __VA_ARGS__) F(__VA_ARGS__, u64)
#define FOR_FLOATS_AND_BITS(F, ...)                                                                \
    FOR_FLOATS(F, __VA_ARGS__) F(__VA_ARGS__, u32) F(__VA_ARGS__, u64)

/* X(name, form, types). The forms, for a type T:
 *   UNARY (T) -> T      BINARY (T, T) -> T      TERNARY (T, T, T) -> T
 *   COMPARE (T, T) -> u8, 0 or 1                SELECT (u8, T, T) -> T
 *   RECAST (T) -> the other of f32 and u32, or of f64 and u64
 * Integer primitives wrap unless they say otherwise, and all are defined for every input. */
#define PRIMITIVES(X) BASIC_PRIMITIVES(X) ELEMENTARY_FUNCTIONS(X)

#define BASIC_PRIMITIVES(X)                                                                        \
    X(add, BINARY, FOR_NUMBERS)                                                                    \
    X(subtract, BINARY, FOR_NUMBERS)                                                               \
    X(multiply, BINARY, FOR_NUMBERS)                                                               \
    X(multiply_add, TERNARY, FOR_NUMBERS) /* a * b + c; floats round once */                       \
    X(divide, BINARY, FOR_FLOATS)                                                                  \
    X(quotient, BINARY, FOR_INTEGERS) /* rounds toward zero; a / 0 is 0 */                         \
    X(remainder, BINARY, FOR_NUMBERS) /* exact, with a's sign; by 0 it is 0, or NaN for floats */  \
    X(add_saturate, BINARY, FOR_INTEGERS)                                                          \
    X(subtract_saturate, BINARY, FOR_INTEGERS)                                                     \
    X(absdiff, BINARY, FOR_NUMBERS) /* saturates */                                                \
    X(absolute, UNARY, FOR_NUMBERS) /* saturates */                                                \
    X(minimum, BINARY, FOR_NUMBERS) /* NaN wins, and -0 is less than +0 */                         \
    X(maximum, BINARY, FOR_NUMBERS)                                                                \
    X(square_root, UNARY, FOR_FLOATS)                                                              \
    X(round_even, UNARY, FOR_FLOATS) /* to the nearest integer, ties to even */                    \
    X(round_away, UNARY, FOR_FLOATS) /* to the nearest integer, ties away from zero */             \
    X(round_to_zero, UNARY, FOR_FLOATS)                                                            \
    X(round_down, UNARY, FOR_FLOATS)                                                               \
    X(round_up, UNARY, FOR_FLOATS)                                                                 \
    X(reinterpret, RECAST, FOR_FLOATS_AND_BITS) /* keeps the bits */                               \
    X(exact, TERNARY, FOR_U64)                  /* slow: see math/exact.h */                       \
    X(shift_left, BINARY, FOR_INTEGERS)         /* counts are unsigned, and of any size */         \
    X(shift_right, BINARY, FOR_INTEGERS)        /* rounds down */                                  \
    X(shift_right_even, BINARY, FOR_INTEGERS)   /* rounds to nearest, ties to even */              \
    X(bit_and, BINARY, FOR_INTEGERS)                                                               \
    X(bit_or, BINARY, FOR_INTEGERS)                                                                \
    X(bit_xor, BINARY, FOR_INTEGERS)                                                               \
    X(less, COMPARE, FOR_NUMBERS)                                                                  \
    X(less_equal, COMPARE, FOR_NUMBERS)                                                            \
    X(equal, COMPARE, FOR_NUMBERS)                                                                 \
    X(not_equal, COMPARE, FOR_NUMBERS)                                                             \
    X(select, SELECT, FOR_SCALARS) /* the second operand where the first is not 0 */

/* These are not correctly rounded: docs/operations/unary.md has their errors. */
#define ELEMENTARY_FUNCTIONS(X) FUNCTIONS_OF_NUMBERS(X) FUNCTIONS_OF_ANGLES(X)

#define FUNCTIONS_OF_NUMBERS(X)                                                                    \
    X(exp, UNARY, FOR_FLOATS)                                                                      \
    X(expm1, UNARY, FOR_FLOATS)                                                                    \
    X(log, UNARY, FOR_FLOATS)                                                                      \
    X(log_of_count, UNARY, FOR_FLOATS) /* log for 1, 2, 3...; negative for 0; else any value */    \
    X(log1p, UNARY, FOR_FLOATS)                                                                    \
    X(log10, UNARY, FOR_FLOATS)                                                                    \
    X(cbrt, UNARY, FOR_FLOATS)                                                                     \
    X(sinh, UNARY, FOR_FLOATS)                                                                     \
    X(cosh, UNARY, FOR_FLOATS)                                                                     \
    X(tanh, UNARY, FOR_FLOATS)                                                                     \
    X(arcsinh, UNARY, FOR_FLOATS)                                                                  \
    X(arccosh, UNARY, FOR_FLOATS)                                                                  \
    X(arctanh, UNARY, FOR_FLOATS)                                                                  \
    X(arcsin, UNARY, FOR_FLOATS)                                                                   \
    X(arccos, UNARY, FOR_FLOATS)                                                                   \
    X(arctan, UNARY, FOR_FLOATS)                                                                   \
    X(erf, UNARY, FOR_FLOATS)                                                                      \
    X(gelu, UNARY, FOR_FLOATS)                                                                     \
    X(power, BINARY, FOR_FLOATS_AND_U64)                                                           \
    X(arctan2, BINARY, FOR_FLOATS)

#define FUNCTIONS_OF_ANGLES(X)                                                                     \
    X(sin, UNARY, FOR_FLOATS) X(cos, UNARY, FOR_FLOATS) X(tan, UNARY, FOR_FLOATS)

/* Beside these, math/arithmetic.h has for each pair of types:
 *   convert_FROM_TO  any scalars: rounds ties to even, saturates integers, takes NaN to integer 0
 *   wrap_FROM_TO     integers: keeps the low bits, as a C cast does */

#endif
