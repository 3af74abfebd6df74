/* NVIDIA's assembler gets two kinds of chained integer minima and maxima wrong from sm_90 on,
 * unless it does not optimise. Both were seen on an H200 with CUDA 13.0.
 *
 *   max(max(-a, b), c)          may lose the sign, and so may the same with min
 *   max(min(a, b), 0) == b      takes the result of another comparison
 *
 * The compiler can make these from source that has neither, so they are looked for in its PTX. */
#ifndef WEFT_CUDA_DRIVER_HAZARDS_H
#define WEFT_CUDA_DRIVER_HAZARDS_H

/* Cuts the text into lines. Also true when memory ran out. */
bool ptx_has_hazard(char *ptx);

#endif
