// Times program text through a prepared plan.
#include <cstring>
#include <sstream>
#include <stdexcept>

#include "cases.h"

std::shared_ptr<weft_pipeline> new_pipeline()
{
    return {weft_pipeline_create(wrapped_stream()), weft_pipeline_destroy};
}

Prepared::Prepared(const std::vector<weft_output> &outputs)
{
    weft_plan *made = nullptr;
    auto start = std::chrono::steady_clock::now();
    weft_status status = weft_prepare(outputs.data(), static_cast<int>(outputs.size()), &made);
    milliseconds = microseconds_since(start) / 1000;
    check(status, weft_message(outputs[0].value.pipeline));
    plan.reset(made, weft_plan_destroy);
    scratch = std::make_shared<Buffer>(weft_plan_scratch_size(made), 1);
}

void Prepared::run(const weft_view *inputs, const weft_view *outputs) const
{
    weft_error error;
    check(weft_plan_run(plan.get(), wrapped_stream(), inputs, outputs, scratch->at(),
                        weft_plan_scratch_size(plan.get()), &error),
          error.message);
}

Figures Prepared::costs() const
{
    return {{"kernels", weft_plan_kernel_count(plan.get())},
            {"scratch_bytes", static_cast<double>(weft_plan_scratch_size(plan.get()))}};
}

// The axis of a large view along which a region is cut, or -1.
static int row_axis(const weft_view &view)
{
    if (weft_view_length(&view) < 1024)
        return -1;
    if (const char *width = std::strchr(view.axes, 'W'))
        return static_cast<int>(width - view.axes);
    return view.rank < 3 ? view.rank - 1 : view.rank - 2;
}

// A region's rows are 3 pixels longer than it is, and it starts at the second.
static weft_view with_strides(weft_view view, bool region)
{
    auto stride = static_cast<int64_t>(weft_view_element_size(&view));
    for (int axis = view.rank - 1; axis >= 0; axis--) {
        view.strides[axis] = stride;
        stride *= view.shape[axis] + (region && axis == row_axis(view) ? 3 : 0);
    }
    view.device = weft_stream_device(wrapped_stream());
    return view;
}

static int64_t first_byte(const weft_view &view, bool region)
{
    return region && row_axis(view) >= 0 ? view.strides[row_axis(view)] : 0;
}

static size_t element_bytes(const weft_view &view)
{
    return weft_view_length(&view) * weft_view_element_size(&view);
}

weft_view packed_layout(weft_type type, const std::vector<int64_t> &shape)
{
    weft_view view = {};
    view.type = type;
    for (int64_t size : shape)
        view.shape[view.rank++] = size;
    return with_strides(view, false);
}

static weft_type type_named(const std::string &name)
{
    for (int type = WEFT_BOOL; type < WEFT_RECORD; type++)
        if (name == weft_type_name(static_cast<weft_type>(type)))
            return static_cast<weft_type>(type);
    throw std::runtime_error("no type is named " + name);
}

static std::map<std::string, weft_view> input_layouts(const Program &program)
{
    std::map<std::string, weft_view> layouts;
    std::istringstream words(program.inputs);
    std::string name, type, sizes;
    while (std::getline(words >> std::ws, name, '=') && std::getline(words, type, ':') &&
           words >> sizes) {
        std::vector<int64_t> shape;
        std::istringstream numbers(sizes);
        for (std::string size; std::getline(numbers, size, 'x');)
            shape.push_back(std::stoll(size));
        layouts[name] = with_strides(packed_layout(type_named(type), shape), program.region);
    }
    return layouts;
}

static Prepared prepare(const Program &program)
{
    auto pipeline = new_pipeline();
    auto layouts = input_layouts(program);
    std::vector<weft_named_value> inputs;
    for (const auto &[name, layout] : layouts)
        inputs.push_back({name.c_str(), weft_input(pipeline.get(), name.c_str(), &layout)});

    weft_text_outputs *results = nullptr;
    weft_error error;
    check(weft_text_record(pipeline.get(), program.text.data(), program.text.size(), inputs.data(),
                           static_cast<int>(inputs.size()), &results, &error),
          error.message);
    std::shared_ptr<weft_text_outputs> owner(results, weft_text_outputs_destroy);

    std::vector<weft_view> views(results->count);
    std::vector<weft_output> outputs;
    for (int i = 0; i < results->count; i++) {
        outputs.push_back({results->items[i].value, nullptr, results->items[i].name});
        weft_description description;
        weft_status status = weft_describe(outputs[i].value, &description);
        check(status, weft_message(pipeline.get()));
        if (program.region && row_axis(description.layout) >= 0) {
            views[i] = with_strides(description.layout, true);
            outputs[i].into = &views[i];
        }
    }
    return Prepared(outputs);
}

Figures time_preparation(const Program &program)
{
    weft_counters before = weft_stream_counters(wrapped_stream());
    double milliseconds = prepare(program).milliseconds;
    weft_counters after = weft_stream_counters(wrapped_stream());
    return {{"milliseconds", milliseconds},
            {"compiled", static_cast<double>(after.kernels_compiled - before.kernels_compiled)},
            {"loaded", static_cast<double>(after.kernels_loaded - before.kernels_loaded)}};
}

// The inputs' layouts, then the outputs'.
static std::vector<weft_view> port_layouts(const weft_plan *plan)
{
    std::vector<weft_view> layouts;
    for (int i = 0; i < weft_plan_input_count(plan); i++)
        layouts.push_back(weft_plan_input(plan, i)->layout);
    for (int i = 0; i < weft_plan_output_count(plan); i++)
        layouts.push_back(weft_plan_output(plan, i)->layout);
    return layouts;
}

Figures time_program(const Program &program)
{
    Prepared prepared = prepare(program);
    std::vector<weft_view> views = port_layouts(prepared.plan.get());
    size_t bytes = 0;
    for (const weft_view &view : views)
        bytes += element_bytes(view);
    std::vector<Buffer> buffers;
    for (const weft_view &view : views) {
        size_t span = view.rank == 0 ? element_bytes(view) : view.shape[0] * view.strides[0];
        buffers.emplace_back(span + first_byte(view, program.region), cold_copies(bytes),
                             view.type);
    }

    Figures figures = prepared.costs();
    figures["bytes"] = static_cast<double>(bytes);
    figures["microseconds"] = device_microseconds([&](int turn) {
        for (size_t i = 0; i < views.size(); i++)
            views[i].data = buffers[i].at(turn) + first_byte(views[i], program.region);
        prepared.run(views.data(), views.data() + weft_plan_input_count(prepared.plan.get()));
    });
    return figures;
}
