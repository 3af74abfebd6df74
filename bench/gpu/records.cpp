// Adjacent difference of records, in place and with a user's operator.
#include <stdexcept>

#include "cases.h"

static const weft_field sample_fields[] = {{"x", offsetof(Sample, x), WEFT_F64},
                                           {"y", offsetof(Sample, y), WEFT_F64},
                                           {"time", offsetof(Sample, time), WEFT_I64}};
static const weft_record sample_record = {sizeof(Sample), 3, sample_fields};

static weft_value sample_difference(weft_value a, weft_value b, void * /*context*/)
{
    weft_arithmetic_options wrapping = {};
    wrapping.wrap = true;
    weft_value fields[] = {weft_subtract(weft_part(a, "x"), weft_part(b, "x"), nullptr),
                           weft_subtract(weft_part(a, "y"), weft_part(b, "y"), nullptr),
                           weft_subtract(weft_part(a, "time"), weft_part(b, "time"), &wrapping)};
    return weft_zip(&sample_record, fields);
}

static std::vector<Sample> download(const Sample *samples, size_t count)
{
    std::vector<Sample> copy(count);
    check(cudaStreamSynchronize(cuda_stream()));
    check(cudaMemcpy(copy.data(), samples, count * sizeof(Sample), cudaMemcpyDeviceToHost));
    return copy;
}

static void check_differences(const std::vector<Sample> &before, const std::vector<Sample> &after)
{
    for (size_t i = 0; i < before.size(); i++) {
        Sample left = i > 0 ? before[i - 1] : Sample{};
        if (after[i].x != before[i].x - left.x || after[i].y != before[i].y - left.y ||
            after[i].time != before[i].time - left.time)
            throw std::runtime_error("record " + std::to_string(i) + " is wrong");
    }
}

Figures time_record_difference(size_t count)
{
    size_t bytes = count * sizeof(Sample);
    Buffer samples(bytes, cold_copies(bytes), WEFT_F64);
    weft_view view;
    weft_error error;
    check(weft_view_records(&view, samples.at(), bytes, weft_stream_device(wrapped_stream()),
                            &sample_record, static_cast<int64_t>(count), &error),
          error.message);

    auto pipeline = new_pipeline();
    weft_adjacent_options options = {};
    options.difference = {sample_difference, nullptr};
    weft_value steps =
        weft_adjacent_difference(weft_input(pipeline.get(), "samples", &view), &options);
    Prepared prepared({weft_output{steps, nullptr, "steps", "samples"}});

    std::vector<Sample> before = download(samples.at<Sample>(), count);
    prepared.run(&view, &view);
    check_differences(before, download(samples.at<Sample>(), count));

    Figures figures = prepared.costs();
    figures["microseconds"] = device_microseconds([&](int turn) {
        view.allocation = view.data = samples.at(turn);
        prepared.run(&view, &view);
    });
    return figures;
}
