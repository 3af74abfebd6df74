/* A loop for each basic primitive and type. */
#include "math/arithmetic.h"

#include "cpu/loops/map_loop.h"

BASIC_PRIMITIVES(DEFINE_FOR_TYPES)

MAP_LOOP(distance, f64, f32, f32, 2, absdiff_f64(a[i], b[i]))

void VARIANT(fill_primitives)(struct loops *loops)
{
    BASIC_PRIMITIVES(ENTER_FOR_TYPES)
    loops->distance = distance_loop;
}
