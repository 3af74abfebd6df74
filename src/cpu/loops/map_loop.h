/* Defines name_loop, a map_loop in which `expression` gives an element from a[i], b[i] and c[i]. */
#ifndef WEFT_CPU_LOOPS_MAP_LOOP_H
#define WEFT_CPU_LOOPS_MAP_LOOP_H

#include "cpu/loops/variant.h"

#define MAP_LOOP(name, result, first, rest, arity, expression)                                     \
    static void name##_loop(void *out, const struct operand *in, int64_t count)                    \
    {                                                                                              \
        const struct operand x = in[0], y = in[(arity) > 1], z = in[(arity) - 1];                  \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            const first *a = BLOCK_OF(first, x, at);                                               \
            const rest *b = BLOCK_OF(rest, y, at), *c = BLOCK_OF(rest, z, at);                     \
            (void)b, (void)c;                                                                      \
            VECTORISED                                                                             \
            for (int i = 0; i < BLOCK; i++)                                                        \
                ((result *)out)[at + i] = expression;                                              \
        }                                                                                          \
    }

#define UNARY_LOOP(name, T) MAP_LOOP(name, T, T, T, 1, name(a[i]))
#define BINARY_LOOP(name, T) MAP_LOOP(name, T, T, T, 2, name(a[i], b[i]))
#define TERNARY_LOOP(name, T) MAP_LOOP(name, T, T, T, 3, name(a[i], b[i], c[i]))
#define RECAST_LOOP(name, T) MAP_LOOP(name, typeof(name(0)), T, T, 1, name(a[i]))
#define COMPARE_LOOP(name, T) MAP_LOOP(name, u8, T, T, 2, name(a[i], b[i]))
#define SELECT_LOOP(name, T) MAP_LOOP(name, T, u8, T, 3, name(a[i], b[i], c[i]))

#define DEFINE(name, form, T) form##_LOOP(name##_##T, T)
#define DEFINE_FOR_TYPES(name, form, types) types(DEFINE, name, form)

#define ENTER(name, T) loops->primitives[PRIMITIVE_##name][SCALAR_##T] = name##_##T##_loop;
#define ENTER_FOR_TYPES(name, form, types) types(ENTER, name)

#endif
