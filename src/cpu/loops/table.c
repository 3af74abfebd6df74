#include "cpu/loops/variant.h"

void VARIANT(fill_loops)(struct loops *loops)
{
    VARIANT(fill_primitives)(loops);
    VARIANT(fill_elementary)(loops);
    VARIANT(fill_converts)(loops);
    VARIANT(fill_formula)(loops);
    VARIANT(fill_layouts)(loops);
    VARIANT(fill_taps)(loops);
    VARIANT(fill_totals)(loops);
#ifdef __AVX2__
    VARIANT(override_primitives)(loops);
    VARIANT(override_totals)(loops);
    VARIANT(override_converts)(loops);
    VARIANT(override_formula)(loops);
    VARIANT(override_layouts)(loops);
    VARIANT(override_lookups)(loops);
    VARIANT(override_taps)(loops);
    VARIANT(override_columns)(loops);
#endif
}
