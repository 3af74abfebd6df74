/* A loop for each elementary function and type. */
#include "math/elementary.h"

#include "cpu/loops/map_loop.h"

/* A block with no far angle has a loop with no branch, which gives the same bits. */
#define ANGULAR_LOOP(name, T)                                                                      \
    static void name##_##T##_loop(void *out, const struct operand *in, int64_t count)              \
    {                                                                                              \
        const struct operand x = in[0];                                                            \
        for (int64_t at = 0; at < count; at += BLOCK) {                                            \
            const T *a = BLOCK_OF(T, x, at);                                                       \
            int far = 0;                                                                           \
            for (int i = 0; i < BLOCK; i++)                                                        \
                far |= is_far_##T(a[i]);                                                           \
            if (far) {                                                                             \
                for (int i = 0; i < BLOCK; i++)                                                    \
                    ((T *)out)[at + i] = name##_##T(a[i]);                                         \
                continue;                                                                          \
            }                                                                                      \
            VECTORISED                                                                             \
            for (int i = 0; i < BLOCK; i++)                                                        \
                ((T *)out)[at + i] = name##_at_##T(near_angle_##T(a[i]), a[i]);                    \
        }                                                                                          \
    }

#define DEFINE_ANGULAR(name, form, types) types(ANGULAR_LOOP, name)
FUNCTIONS_OF_NUMBERS(DEFINE_FOR_TYPES)
FUNCTIONS_OF_ANGLES(DEFINE_ANGULAR)

void VARIANT(fill_elementary)(struct loops *loops)
{
    ELEMENTARY_FUNCTIONS(ENTER_FOR_TYPES)
}
