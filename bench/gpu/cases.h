// What bench_gpu can measure.
#ifndef WEFT_BENCH_GPU_CASES_H
#define WEFT_BENCH_GPU_CASES_H

#include "device.h"

struct Program {
    std::string inputs; // "photo=u8:2160x3840x3 mask=u8:2160x3840"
    std::string text;
    bool region; // inputs and outputs start one pixel into wider rows, and so are unaligned
};

Figures time_program(const Program &program);
// The time to prepare a plan, and how many kernels that compiled or loaded.
Figures time_preparation(const Program &program);
Figures time_host();
// `tuned` picks a shorter sequence than the usual one, where NPP has one.
Figures time_npp(const std::string &job, bool tuned);
Figures time_cub(const std::string &primitive, size_t count);
Figures time_record_difference(size_t count);

// The 24-byte record whose neighbours weft and CUB subtract in place.
struct Sample {
    double x, y;
    int64_t time;
};

// A plan with its own scratch.
class Prepared
{
  public:
    explicit Prepared(const std::vector<weft_output> &outputs);
    void run(const weft_view *inputs, const weft_view *outputs) const;
    // Launches and scratch bytes a run.
    Figures costs() const;

    std::shared_ptr<weft_plan> plan;
    double milliseconds;

  private:
    std::shared_ptr<Buffer> scratch;
};

std::shared_ptr<weft_pipeline> new_pipeline();
// Packed, on the GPU and without data.
weft_view packed_layout(weft_type type, const std::vector<int64_t> &shape);

#endif
