// What the thumbnail chain costs the host, on an image so small that the device keeps up.
#include "cases.h"

static weft_value thumbnail(weft_value photo, int64_t side)
{
    weft_resize_options lanczos = {WEFT_LANCZOS, true};
    weft_value small = weft_gray(weft_resize(photo, side, side, &lanczos), nullptr);
    return weft_sharpen(weft_threshold(small, WEFT_LESS, weft_number(128), nullptr), nullptr);
}

Figures time_host()
{
    constexpr int64_t side = 32;
    Buffer photo_memory(4 * side * side * 3, 1);
    Buffer result_memory(side * side, 1);
    weft_view photo = packed_layout(WEFT_U8, {2 * side, 2 * side, 3});
    weft_view result = packed_layout(WEFT_U8, {side, side});
    photo.data = photo_memory.at();
    result.data = result_memory.at();

    auto pipeline = new_pipeline();
    weft_value recorded = thumbnail(weft_input(pipeline.get(), "photo", &photo), side);
    Prepared prepared({weft_output{recorded, nullptr, "result"}});

    Figures figures;
    figures["empty_launch"] = host_microseconds([] { queue_spin(0); });
    int64_t allocations = weft_stream_counters(wrapped_stream()).allocations;
    figures["run"] = host_microseconds([&] { prepared.run(&photo, &result); });
    figures["run_allocations"] =
        static_cast<double>(weft_stream_counters(wrapped_stream()).allocations - allocations);
    figures["finish"] = host_microseconds([&] {
        weft_pipeline_reset(pipeline.get());
        weft_array *array = nullptr;
        weft_status status =
            weft_finish(thumbnail(weft_from(pipeline.get(), &photo), side), &array);
        check(status, weft_message(pipeline.get()));
        weft_array_destroy(array);
    });
    return figures;
}
