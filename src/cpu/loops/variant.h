/* For the files that are built once for each instruction set, with ISA as its name. */
#ifndef WEFT_CPU_LOOPS_VARIANT_H
#define WEFT_CPU_LOOPS_VARIANT_H

#include "cpu/loops/loops.h"

#define JOINED(name, isa) name##_##isa
#define SUFFIXED(name, isa) JOINED(name, isa)
#define VARIANT(name) SUFFIXED(name, ISA)

/* For the .inc files, which are included once for each type WORK. */
#define TYPED(name) SUFFIXED(name, WORK)

/* The next loop's turns do not depend on each other, whatever its pointers. */
#define VECTORISED _Pragma("omp simd")
/* Clang would take GCC's count as a factor, and leave arrays of vectors in memory. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif
#define INLINE [[gnu::always_inline, maybe_unused]] static inline

/* The block of an operand that starts at point `at`. */
#define BLOCK_OF(type, operand, at_) ((const type *)(operand).at + (at_) * (operand).step)

void VARIANT(fill_loops)(struct loops *loops);
void VARIANT(fill_primitives)(struct loops *loops);
void VARIANT(fill_elementary)(struct loops *loops);
void VARIANT(fill_converts)(struct loops *loops);
void VARIANT(fill_formula)(struct loops *loops);
void VARIANT(fill_layouts)(struct loops *loops);
void VARIANT(fill_taps)(struct loops *loops);
void VARIANT(fill_totals)(struct loops *loops);

/* Intrinsics, where the compiler's own vectors are much slower. */
void VARIANT(override_primitives)(struct loops *loops);
void VARIANT(override_totals)(struct loops *loops);
void VARIANT(override_converts)(struct loops *loops);
void VARIANT(override_formula)(struct loops *loops);
void VARIANT(override_layouts)(struct loops *loops);
void VARIANT(override_lookups)(struct loops *loops);
void VARIANT(override_taps)(struct loops *loops);
void VARIANT(override_columns)(struct loops *loops);

#endif
