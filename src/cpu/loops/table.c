#include "cpu/loops/variant.h"

void VARIANT(fill_loops)(struct loops *loops)
{
    VARIANT(fill_primitives)(loops);
    VARIANT(fill_converts)(loops);
    VARIANT(fill_layouts)(loops);
    VARIANT(fill_taps)(loops);
    VARIANT(fill_totals)(loops);
}
