// The GPU, cold random data on it, and the one way that every contestant is timed.
// Failures are exceptions.
#ifndef WEFT_BENCH_GPU_DEVICE_H
#define WEFT_BENCH_GPU_DEVICE_H

#include <cuda_runtime_api.h>

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "weft/weft.h"

using Figures = std::map<std::string, double>;

void check(cudaError_t status);
void check(weft_status status, const char *message);

// The stream that all work goes to, and weft's wrapper of it.
cudaStream_t cuda_stream();
weft_stream *wrapped_stream();

// Device memory with room for a few copies of one array, so that calls can take turns.
class Buffer
{
  public:
    // Integers get random bits, and floats are spread over [0.5, 1.5).
    Buffer(size_t bytes, int copy_count, weft_type type = WEFT_U8);

    template <typename T = unsigned char>
    T *at(int turn = 0) const
    {
        return reinterpret_cast<T *>(memory.get() + static_cast<size_t>(turn % copies) * spacing);
    }

  private:
    size_t spacing;
    int copies;
    std::shared_ptr<char> memory;
};

// How many copies of a call's data keep it out of the L2 cache until its next turn.
int cold_copies(size_t bytes_a_call);

// Device time of one call: the median of 5 rounds of 8 calls. Each round waits behind a kernel
// that spins until the host has queued it, so the host's cost does not count.
double device_microseconds(const std::function<void(int turn)> &call);
// Host time of one call: the median of 9 rounds of 100, which never wait for the device.
double host_microseconds(const std::function<void()> &call);

double microseconds_since(std::chrono::steady_clock::time_point start);

// In kernels.cu.
void queue_spin(double microseconds);
void queue_random_fill(void *memory, size_t bytes, weft_type type);

#endif
