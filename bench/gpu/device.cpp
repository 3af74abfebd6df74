#include "device.h"

#include <algorithm>
#include <stdexcept>

using Clock = std::chrono::steady_clock;

void check(cudaError_t status)
{
    if (status != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(status));
}

void check(weft_status status, const char *message)
{
    if (status != WEFT_OK)
        throw std::runtime_error(message);
}

cudaStream_t cuda_stream()
{
    static cudaStream_t stream;
    if (!stream)
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

weft_stream *wrapped_stream()
{
    static weft_stream *stream;
    weft_error error;
    if (!stream)
        check(weft_stream_wrap(&stream, cuda_stream(), nullptr, &error), error.message);
    return stream;
}

Buffer::Buffer(size_t bytes, int copy_count, weft_type type)
    : spacing((bytes / 512 + 1) * 512), copies(copy_count)
{
    void *allocation = nullptr;
    check(cudaMalloc(&allocation, spacing * copies));
    memory.reset(static_cast<char *>(allocation), cudaFree);
    queue_random_fill(allocation, spacing * copies, type);
    check(cudaStreamSynchronize(cuda_stream()));
}

int cold_copies(size_t bytes_a_call)
{
    int cache_bytes = 0;
    check(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, 0));
    // A measurement makes fewer than 64 calls, so more copies would never be used.
    return static_cast<int>(std::min<size_t>(size_t{4} * cache_bytes / bytes_a_call + 2, 64));
}

double microseconds_since(Clock::time_point start)
{
    return std::chrono::duration<double, std::micro>(Clock::now() - start).count();
}

static double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

static std::shared_ptr<CUevent_st> queued_event()
{
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    std::shared_ptr<CUevent_st> owner(event, cudaEventDestroy);
    check(cudaEventRecord(event, cuda_stream()));
    return owner;
}

double device_microseconds(const std::function<void(int turn)> &call)
{
    constexpr int rounds = 5;
    constexpr int calls = 8;
    int turn = 0;
    auto queue_round = [&] {
        for (int i = 0; i < calls; i++)
            call(turn++);
    };
    call(turn++);
    check(cudaStreamSynchronize(cuda_stream()));
    auto warm_start = Clock::now();
    queue_round();
    double queueing = microseconds_since(warm_start);

    std::vector<double> times;
    for (int round = 0; round < rounds; round++) {
        queue_spin(2 * queueing + 1000);
        auto start = queued_event();
        queue_round();
        auto stop = queued_event();
        check(cudaEventSynchronize(stop.get()));
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()));
        times.push_back(1000.0 * milliseconds / calls);
    }
    return median(times);
}

double host_microseconds(const std::function<void()> &call)
{
    constexpr int rounds = 9;
    constexpr int calls = 100;
    std::vector<double> times;
    call();
    for (int round = 0; round < rounds; round++) {
        check(cudaStreamSynchronize(cuda_stream()));
        auto start = Clock::now();
        for (int i = 0; i < calls; i++)
            call();
        times.push_back(microseconds_since(start) / calls);
    }
    check(cudaStreamSynchronize(cuda_stream()));
    return median(times);
}
