#include "math/arithmetic.h"

#include "cpu/loops/variant.h"

#define WORK f32
#define FOR_ENDS FOR_F32_FORMULA_ENDS
#include "cpu/loops/formula.inc"

#define WORK f64
#define FOR_ENDS FOR_F64_FORMULA_ENDS
#include "cpu/loops/formula.inc" // NOLINT(readability-duplicate-include)

void VARIANT(fill_formula)(struct loops *loops)
{
    loops->formulas[SCALAR_f32] = run_formula_f32;
    loops->formulas[SCALAR_f64] = run_formula_f64;
}
