#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "device.h"

static __device__ uint64_t nanoseconds()
{
    uint64_t now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void spin(uint64_t duration)
{
    uint64_t start = nanoseconds();
    while (nanoseconds() - start < duration) {
    }
}

void queue_spin(double microseconds)
{
    spin<<<1, 1, 0, cuda_stream()>>>(static_cast<uint64_t>(1000 * microseconds));
    check(cudaGetLastError());
}

static __device__ uint64_t scrambled(uint64_t bits)
{
    for (int round = 0; round < 3; round++)
        bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15U;
    return bits ^ (bits >> 32);
}

template <typename T>
static __global__ void fill(T *elements, size_t count)
{
    size_t step = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += step) {
        uint64_t bits = scrambled(reinterpret_cast<uintptr_t>(elements + i));
        if constexpr (std::is_integral_v<T>)
            elements[i] = bits;
        else
            elements[i] = static_cast<T>(0.5F + static_cast<float>(bits >> 40) * 0x1p-24F);
    }
}

template <typename T>
static void queue_fill(void *memory, size_t bytes)
{
    fill<<<2048, 256, 0, cuda_stream()>>>(static_cast<T *>(memory), bytes / sizeof(T));
    check(cudaGetLastError());
}

void queue_random_fill(void *memory, size_t bytes, weft_type type)
{
    switch (type) {
    case WEFT_F16:
        return queue_fill<__half>(memory, bytes);
    case WEFT_BF16:
        return queue_fill<__nv_bfloat16>(memory, bytes);
    case WEFT_F32:
    case WEFT_CF32:
        return queue_fill<float>(memory, bytes);
    case WEFT_F64:
    case WEFT_CF64:
        return queue_fill<double>(memory, bytes);
    default:
        return queue_fill<uint64_t>(memory, bytes);
    }
}
