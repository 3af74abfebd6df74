#include "cpu/loops/x86/vectors.h"

#define WORK f32
#define FOR_ENDS FOR_F32_FORMULA_ENDS
#include "cpu/loops/x86/formula.inc"

#define WORK f64
#define FOR_ENDS FOR_F64_FORMULA_ENDS
#include "cpu/loops/x86/formula.inc" // NOLINT(readability-duplicate-include)

void VARIANT(override_formula)(struct loops *loops)
{
    loops->formulas[SCALAR_f32] = run_formula_f32;
    loops->formulas[SCALAR_f64] = run_formula_f64;
}
