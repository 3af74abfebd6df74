#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include <stdexcept>

#include "cases.h"

struct InUpperHalf {
    __device__ bool operator()(uint32_t value) const
    {
        return value > 0x7fffffffU;
    }
};

struct SampleDifference {
    __device__ Sample operator()(const Sample &a, const Sample &b) const
    {
        uint64_t time = static_cast<uint64_t>(a.time) - static_cast<uint64_t>(b.time);
        return {a.x - b.x, a.y - b.y, static_cast<int64_t>(time)};
    }
};

// `call` takes scratch, its size and a turn. Without scratch it gives the size, as CUB does.
template <typename Call>
static Figures time_with_scratch(Call call)
{
    size_t size = 0;
    check(call(nullptr, size, 0));
    Buffer scratch(size, 1);
    double time = device_microseconds([&](int turn) { check(call(scratch.at(), size, turn)); });
    return {{"microseconds", time}, {"scratch_bytes", static_cast<double>(size)}};
}

static Figures time_difference(int count)
{
    size_t bytes = count * sizeof(Sample);
    Buffer samples(bytes, cold_copies(bytes), WEFT_F64);
    return time_with_scratch([&](void *scratch, size_t &size, int turn) {
        return cub::DeviceAdjacentDifference::SubtractLeft(
            scratch, size, samples.at<Sample>(turn), count, SampleDifference{}, cuda_stream());
    });
}

Figures time_cub(const std::string &primitive, size_t count)
{
    int items = static_cast<int>(count);
    if (primitive == "difference")
        return time_difference(items);
    size_t bytes = count * sizeof(uint32_t);
    Buffer from(bytes, cold_copies(2 * bytes));
    Buffer to(bytes, cold_copies(2 * bytes));
    Buffer selected(sizeof(int64_t), 1);
    if (primitive == "cumsum")
        return time_with_scratch([&](void *scratch, size_t &size, int turn) {
            return cub::DeviceScan::InclusiveSum(scratch, size, from.at<uint32_t>(turn),
                                                 to.at<uint32_t>(turn), items, cuda_stream());
        });
    if (primitive == "select")
        return time_with_scratch([&](void *scratch, size_t &size, int turn) {
            return cub::DeviceSelect::If(scratch, size, from.at<uint32_t>(turn),
                                         to.at<uint32_t>(turn), selected.at<int64_t>(), items,
                                         InUpperHalf{}, cuda_stream());
        });
    throw std::runtime_error("no primitive is named " + primitive);
}
