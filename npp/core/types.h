/* The types in NPP's signatures. Names, numbers and layouts are its binary interface. */
#ifndef WEFT_NPP_TYPES_H
#define WEFT_NPP_TYPES_H

#include <stddef.h>

// NOLINTBEGIN(readability-identifier-naming, readability-enum-initial-value)
// clang-format off
typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned Npp32u;
typedef int Npp32s;
typedef unsigned long long Npp64u;
typedef long long Npp64s;
typedef struct { short fp16; } Npp16f;
typedef float Npp32f;
typedef double Npp64f;
typedef struct { Npp16s re, im; } Npp16sc;
typedef struct { Npp32s re, im; } Npp32sc;
typedef struct { Npp64s re, im; } Npp64sc;
typedef struct { Npp32f re, im; } Npp32fc;
typedef struct { Npp64f re, im; } Npp64fc;

typedef struct { int x, y; } NppiPoint;
typedef struct { int width, height; } NppiSize;
typedef struct { int x, y, width, height; } NppiRect;
// clang-format on

typedef struct {
    struct CUstream_st *hStream;
    int nCudaDeviceId;
    int nMultiProcessorCount, nMaxThreadsPerMultiProcessor, nMaxThreadsPerBlock;
    size_t nSharedMemPerBlock;
    int nCudaDevAttrComputeCapabilityMajor, nCudaDevAttrComputeCapabilityMinor;
    unsigned nStreamFlags;
    int nReserved0;
} NppStreamContext;

typedef enum {
    NPP_DOUBLE_SIZE_WARNING = 35,
    NPP_SUCCESS = 0,
    NPP_BAD_ARGUMENT_ERROR = -5,
    NPP_SIZE_ERROR = -6,
    NPP_RANGE_ERROR = -7,
    NPP_NULL_POINTER_ERROR = -8,
    NPP_MEMORY_ALLOCATION_ERR = -9,
    NPP_DIVIDE_BY_ZERO_ERROR = -10,
    NPP_OUT_OFF_RANGE_ERROR = -11,
    NPP_SCALE_RANGE_ERROR = -13,
    NPP_STEP_ERROR = -14,
    NPP_THRESHOLD_ERROR = -18,
    NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR = -19,
    NPP_INTERPOLATION_ERROR = -22,
    NPP_CHANNEL_ERROR = -47,
    NPP_DIVISOR_ERROR = -51,
    NPP_COI_ERROR = -52,
    NPP_COEFFICIENT_ERROR = -56,
    NPP_RECTANGLE_ERROR = -57,
    NPP_CHANNEL_ORDER_ERROR = -60,
    NPP_LUT_NUMBER_OF_LEVELS_ERROR = -106,
    NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR = -107,
    NPP_NOT_EVEN_STEP_ERROR = -108,
    NPP_ROUND_MODE_NOT_SUPPORTED_ERROR = -213,
    NPP_STREAM_CTX_ERROR = -215,
    NPP_CUDA_KERNEL_EXECUTION_ERROR = -1000,
    NPP_ALIGNMENT_ERROR = -1002,
    NPP_WRONG_INTERSECTION_ROI_ERROR = -1020,
    NPP_ZC_MODE_NOT_SUPPORTED_ERROR = -1028,
    NPP_LUT_PALETTE_BITSIZE_ERROR = -1030,
    NPP_INVALID_DEVICE_POINTER_ERROR = -1031,
    NPP_NOT_SUPPORTED_MODE_ERROR = -9999
} NppStatus;

typedef enum { NPP_RND_NEAR, NPP_RND_FINANCIAL, NPP_RND_ZERO } NppRoundMode;
typedef enum { NPP_ALG_HINT_NONE, NPP_ALG_HINT_FAST, NPP_ALG_HINT_ACCURATE } NppHintAlgorithm;
typedef enum { nppiNormInf, nppiNormL1, nppiNormL2 } NppiNorm;
typedef enum { nppZCR, nppZCXor, nppZCC } NppsZCType;

typedef enum {
    NPP_CMP_LESS,
    NPP_CMP_LESS_EQ,
    NPP_CMP_EQ,
    NPP_CMP_GREATER_EQ,
    NPP_CMP_GREATER
} NppCmpOp;

typedef enum {
    NPPI_BAYER_BGGR,
    NPPI_BAYER_RGGB,
    NPPI_BAYER_GBRG,
    NPPI_BAYER_GRBG
} NppiBayerGridPosition;

typedef enum {
    NPPI_INTER_UNDEFINED = 0,
    NPPI_INTER_NN = 1,
    NPPI_INTER_LINEAR = 2,
    NPPI_INTER_CUBIC = 4
} NppiInterpolationMode;

typedef enum {
    NPPI_OP_ALPHA_OVER,
    NPPI_OP_ALPHA_IN,
    NPPI_OP_ALPHA_OUT,
    NPPI_OP_ALPHA_ATOP,
    NPPI_OP_ALPHA_XOR,
    NPPI_OP_ALPHA_PLUS,
    NPPI_OP_ALPHA_OVER_PREMUL,
    NPPI_OP_ALPHA_IN_PREMUL,
    NPPI_OP_ALPHA_OUT_PREMUL,
    NPPI_OP_ALPHA_ATOP_PREMUL,
    NPPI_OP_ALPHA_XOR_PREMUL,
    NPPI_OP_ALPHA_PLUS_PREMUL,
    NPPI_OP_ALPHA_PREMUL
} NppiAlphaOp;
// NOLINTEND(readability-identifier-naming, readability-enum-initial-value)

#endif
