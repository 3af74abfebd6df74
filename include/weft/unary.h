/* Functions of elements: powers, logarithms, angles, activations and the parts of complex numbers.
 * They take the options of arithmetic, and a second operand may be a constant or broadcast. */
#ifndef WEFT_UNARY_H
#define WEFT_UNARY_H

#include "weft/arithmetic.h"

/* -1, 0 or 1; NaN for NaN. */
WEFT_API weft_value weft_sign(weft_value x, const weft_arithmetic_options *options);
/* Ties go to even. */
WEFT_API weft_value weft_round(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_floor(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_ceil(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_trunc(weft_value x, const weft_arithmetic_options *options);

WEFT_API weft_value weft_square(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_reciprocal(weft_value x, const weft_arithmetic_options *options);
/* Exact for integers. A negative exponent gives a fraction, which is scaled and rounded. */
WEFT_API weft_value weft_power(weft_value x, weft_value exponent,
                               const weft_arithmetic_options *options);

WEFT_API weft_value weft_conjugate(weft_value x, const weft_arithmetic_options *options);
/* These two give the type of the parts. A phase is from -pi to pi. */
WEFT_API weft_value weft_squared_magnitude(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_phase(weft_value x, const weft_arithmetic_options *options);
/* By default the type is the narrowest whose parts hold the first array's values. */
WEFT_API weft_value weft_complex(weft_value real, weft_value imag,
                                 const weft_arithmetic_options *options);

/* From here on, work is in f32 if that holds the values of the arrays and the result, else in f64.
 * Outside its domain a function gives NaN, or 0 in an integer result. */
WEFT_API weft_value weft_rsqrt(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_cbrt(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_exp(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_expm1(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_log(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_log1p(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_log10(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_erf(weft_value x, const weft_arithmetic_options *options);

/* Angles are in radians. */
WEFT_API weft_value weft_sin(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_cos(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_tan(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arcsin(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arccos(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arctan(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arctan2(weft_value y, weft_value x,
                                 const weft_arithmetic_options *options);
WEFT_API weft_value weft_sinh(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_cosh(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_tanh(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arcsinh(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arccosh(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_arctanh(weft_value x, const weft_arithmetic_options *options);

/* log(1 + x^2 / c^2) / 2, and its derivatives by x. */
WEFT_API weft_value weft_cauchy(weft_value x, weft_value c, const weft_arithmetic_options *options);
WEFT_API weft_value weft_cauchy_derivative(weft_value x, weft_value c,
                                           const weft_arithmetic_options *options);
WEFT_API weft_value weft_cauchy_second_derivative(weft_value x, weft_value c,
                                                  const weft_arithmetic_options *options);

WEFT_API weft_value weft_relu(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_prelu(weft_value x, weft_value slopes,
                               const weft_arithmetic_options *options);
/* The second operand may be left out, as (weft_value){0}: a slope is then 0.01, an alpha 1. */
WEFT_API weft_value weft_leaky_relu(weft_value x, weft_value slope,
                                    const weft_arithmetic_options *options);
WEFT_API weft_value weft_elu(weft_value x, weft_value alpha,
                             const weft_arithmetic_options *options);
WEFT_API weft_value weft_celu(weft_value x, weft_value alpha,
                              const weft_arithmetic_options *options);

/* With erf, not its approximation by tanh. */
WEFT_API weft_value weft_gelu(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_sigmoid(weft_value x, const weft_arithmetic_options *options);
WEFT_API weft_value weft_silu(weft_value x, const weft_arithmetic_options *options);

#endif
