/* A plan's run: checks the views against what was prepared, then enqueues. */
#include "base/error.h"
#include "runtime/array.h"
#include "runtime/batch.h"
#include "runtime/blame.h"
#include "runtime/job.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"
#include "runtime/plan.h"

struct run {
    const weft_plan *plan;
    weft_stream *stream;
    const weft_view *named, *outputs;
    void *input_data[MAX_PORTS], *output_data[MAX_PORTS];
};

static const weft_view *input_view(const struct run *run, int input)
{
    const struct slot *slot = &run->plan->inputs[input];
    return slot->port.name ? &run->named[slot->position] : &slot->port.layout;
}

static weft_status check_batch(weft_stream *stream, const struct slot *slot, const weft_view *view,
                               weft_error *error)
{
    if (!slot->is_batch || !view->batch)
        return fail(error, WEFT_INVALID, "expected %s",
                    slot->is_batch ? "a batch, got one array" : "one array, got a batch");
    if (!digest_equal(slot->batch_sizes, batch_sizes(view->batch)))
        return fail(error, WEFT_INVALID, "its images' sizes are not those that were prepared");
    if (!view->batch->table)
        return fail(error, WEFT_INVALID, "the batch was made without a stream");
    const weft_view *table = &view->batch->table->view;
    if (view->data != table->data)
        return fail(error, WEFT_INVALID, "expected a batch's view as weft_batch_view gives it");
    return stream_check_range(stream, table->data, table->data, error);
}

static weft_status check_memory(weft_stream *stream, const struct slot *slot, const weft_view *view,
                                weft_error *error)
{
    if (slot->low == slot->high)
        return WEFT_OK;
    if (!view->data)
        return fail(error, WEFT_INVALID, "its view has no data");
    const char *first = (const char *)view->data + slot->low;
    const char *last = (const char *)view->data + slot->high - 1;
    const char *start = view->allocation;
    bool strays = start && (first < start || (size_t)(last - start) >= view->allocation_size);
    /* The full check is slower, and is here to say what is wrong. */
    if (strays || (uintptr_t)view->data & (slot->alignment - 1))
        return weft_view_check(view, error);
    return stream_check_range(stream, first, last, error);
}

static weft_status check_view(weft_stream *stream, const struct slot *slot, const weft_view *view,
                              weft_error *error)
{
    weft_status status = expect_type_and_shape(&slot->port.layout, view, error);
    if (!status)
        status = stream_check_device(stream, view, error);
    if (status)
        return status;
    if (slot->is_batch || view->batch)
        return check_batch(stream, slot, view, error);
    status = expect_strides(&slot->port.layout, view, error);
    return status ? status : check_memory(stream, slot, view, error);
}

static bool reaches(const struct slot *slot, const weft_view *view, uintptr_t begin, uintptr_t end)
{
    uintptr_t data = (uintptr_t)view->data;
    return slot->low != slot->high && data + (uintptr_t)slot->low < end &&
           begin < data + (uintptr_t)slot->high;
}

/* Most views lie far apart, which is quick to see. */
static enum aliasing aliasing_of(const struct slot *a_slot, const weft_view *a,
                                 const struct slot *b_slot, const weft_view *b)
{
    if (b->batch)
        return batch_overlaps(b->batch, a) ? ALIAS_OVERLAP : ALIAS_NONE;
    uintptr_t data = (uintptr_t)a->data;
    return reaches(b_slot, b, data + (uintptr_t)a_slot->low, data + (uintptr_t)a_slot->high)
               ? views_aliasing(a, b)
               : ALIAS_NONE;
}

static weft_status check_aliasing(const struct run *run, int output, weft_error *error)
{
    const weft_plan *plan = run->plan;
    const struct slot *slot = &plan->outputs[output];
    const weft_view *view = &run->outputs[output];
    for (int other = 0; other < output; other++)
        if (aliasing_of(slot, view, &plan->outputs[other], &run->outputs[other]))
            return fail(error, WEFT_INVALID, "it overlaps output %d", other);
    for (int input = 0; input < plan->input_count && slot->low != slot->high; input++) {
        const struct slot *source = &plan->inputs[input];
        enum aliasing prepared = plan->aliasing[output * plan->input_count + input];
        if (prepared == ALIAS_OVERLAP || (!source->port.name && !plan->executable->reads[input]) ||
            prepared == aliasing_of(slot, view, source, input_view(run, input)))
            continue;
        fail(error, WEFT_INVALID, "%s",
             prepared == ALIAS_SAME ? "they were prepared in place, so they must be one view"
                                    : "they overlap, which the plan was not prepared for");
        return blame_port(WEFT_INVALID, "with input", source->port.name, input, error);
    }
    return WEFT_OK;
}

static weft_status bind_views(struct run *run, weft_error *error)
{
    const weft_plan *plan = run->plan;
    for (int input = 0; input < plan->input_count; input++) {
        const struct slot *slot = &plan->inputs[input];
        const weft_view *view = input_view(run, input);
        weft_status status = slot->port.name ? check_view(run->stream, slot, view, error) : WEFT_OK;
        if (status)
            return blame_port(status, "input", slot->port.name, input, error);
        run->input_data[input] = view->data;
    }
    for (int output = 0; output < plan->output_count; output++) {
        const struct slot *slot = &plan->outputs[output];
        weft_status status = check_view(run->stream, slot, &run->outputs[output], error);
        if (!status)
            status = check_aliasing(run, output, error);
        if (status)
            return blame_port(status, "output", slot->port.name, output, error);
        run->output_data[output] = run->outputs[output].data;
    }
    return WEFT_OK;
}

static weft_status check_scratch(const struct run *run, char *scratch, size_t size,
                                 weft_error *error)
{
    const weft_plan *plan = run->plan;
    size_t needed = weft_plan_scratch_size(plan);
    if (size < needed)
        return fail(error, WEFT_INVALID, "expected %zu bytes, got %zu", needed, size);
    const struct slot slot = {.high = (int64_t)needed};
    const weft_view view = {
        .data = scratch, .type = WEFT_U8, .rank = 1, .shape = {slot.high}, .strides = {1}};
    for (int input = 0; input < plan->input_count; input++)
        if (plan->executable->reads[input] &&
            aliasing_of(&slot, &view, &plan->inputs[input], input_view(run, input)))
            return fail(error, WEFT_INVALID, "it overlaps an input");
    for (int output = 0; output < plan->output_count; output++)
        if (aliasing_of(&slot, &view, &plan->outputs[output], &run->outputs[output]))
            return fail(error, WEFT_INVALID, "it overlaps an output");
    return stream_check_range(run->stream, scratch, scratch + needed - 1, error);
}

static weft_status check_stream(const weft_plan *plan, const weft_stream *stream, weft_error *error)
{
    if (!devices_equal(plan->device, stream->device))
        return fail(error, WEFT_INVALID, "the plan was prepared for %s, but the stream is on %s",
                    device_name(plan->device).text, device_name(stream->device).text);
    if (plan->device.kind != WEFT_CPU && plan->target != stream->target)
        return fail(error, WEFT_INVALID,
                    "the plan was prepared in another CUDA context than the stream's");
    return WEFT_OK;
}

weft_status weft_plan_run(const weft_plan *plan, weft_stream *stream, const weft_view *inputs,
                          const weft_view *outputs, void *scratch, size_t scratch_size,
                          weft_error *error)
{
    if (!plan || !stream || !outputs || (!inputs && plan->named_count))
        return fail(error, WEFT_INVALID, "a run needs a plan, a stream and views, got NULL");
    struct run run; /* too large to clear on this path */
    run.plan = plan;
    run.stream = stream;
    run.named = inputs;
    run.outputs = outputs;
    weft_status status = check_stream(plan, stream, error);
    if (!status)
        status = bind_views(&run, error);
    if (!status && weft_plan_scratch_size(plan))
        status = scratch
                     ? blame(check_scratch(&run, scratch, scratch_size, error), "scratch", error)
                     : stream_refuse_capture(stream, "the workspace's scratch", error);
    if (status)
        return status;
    struct bindings bindings = {
        .inputs = run.input_data, .outputs = run.output_data, .parameters = plan->parameters};
    char *aligned = scratch ? (char *)scratch + (-(uintptr_t)scratch % BUFFER_ALIGNMENT) : nullptr;
    return executable_run(plan->executable, stream, bindings, aligned, error);
}
