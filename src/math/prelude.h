/* What the shared arithmetic needs from its compiler: C for the CPU, NVRTC's C++ for the GPU. */
#ifndef WEFT_MATH_PRELUDE_H
#define WEFT_MATH_PRELUDE_H

#ifdef __CUDACC_RTC__
#define MATH static __device__ __forceinline__
typedef unsigned long long u64;
typedef long long i64;
#else
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#define MATH static inline __attribute__((always_inline, unused))
typedef uint64_t u64;
typedef int64_t i64;
#endif

typedef unsigned char u8;
typedef signed char i8;
typedef unsigned short u16;
typedef short i16;
typedef unsigned int u32;
typedef int i32;
typedef float f32;
typedef double f64;
/* Storage formats: bit patterns that are only converted, selected, loaded and stored. */
typedef unsigned short f16;
typedef unsigned short bf16;

#endif
