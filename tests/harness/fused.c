#include "harness/fused.h"

#include <inttypes.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/require.h"
#include "weft/finish.h"

struct run {
    const struct program *program;
    const struct trial *trial;
    struct slot *slots;
    weft_value *values;
    struct random random;
};

static bool is_input(const struct run *run, int step)
{
    return run->program->steps[step].operation == nullptr;
}

static bool succeeded(const weft_pipeline *pipeline)
{
    if (weft_pipeline_status(pipeline) != WEFT_OK)
        fprintf(stderr, "fused: %s\n", weft_message(pipeline));
    return weft_pipeline_status(pipeline) == WEFT_OK;
}

static bool depends_on_order(const struct run *run, int index)
{
    const struct step *step = &run->program->steps[index];
    if (step->arguments[0].kind != A_STEP)
        return false;
    return reference_depends_on_order(step->operation->name,
                                      run->slots[step->arguments[0].step].description.layout.type,
                                      run->slots[index].description.layout.type);
}

static bool describe_steps(struct run *run)
{
    weft_pipeline *pipeline = weft_pipeline_create(nullptr);
    for (int i = 0; i < run->program->count; i++) {
        struct slot *slot = &run->slots[i];
        run->values[i] = step_record(&run->program->steps[i], pipeline, run->values);
        if (weft_describe(run->values[i], &slot->description) != WEFT_OK)
            break;
        slot->depends_on_order = depends_on_order(run, i);
        slot->is_stored =
            is_input(run, i) || slot->depends_on_order || program_gives(run->program, i);
    }
    bool described = succeeded(pipeline);
    weft_pipeline_destroy(pipeline);
    return described;
}

static bool can_share(const struct run *run, int output, int input)
{
    const weft_view *from = &run->slots[input].description.layout;
    const weft_view *to = &run->slots[output].description.layout;
    for (int i = 0; i < output; i++)
        if (i != input && run->slots[i].is_stored && run->slots[i].owner == input)
            return false;
    if (!is_input(run, input) || is_input(run, output) || run->trial->sharing == APART)
        return false;
    return run->trial->sharing == OVERLAPPING ||
           (same_shape(from, to) && weft_type_size(from->type) == weft_type_size(to->type) &&
            component_count(from->type) == component_count(to->type));
}

static void choose_place(struct run *run, int step)
{
    struct slot *slot = &run->slots[step];
    slot->place = place_view(&slot->description.layout, run->trial->placement, &run->random);
    for (slot->owner = 0; slot->owner < step && !can_share(run, step, slot->owner);)
        slot->owner++;
    struct place *shared = &run->slots[slot->owner].place;
    if (slot->owner != step && run->trial->sharing == IN_PLACE) {
        memcpy(slot->place.view.strides, shared->view.strides, sizeof shared->view.strides);
        slot->place.start = shared->start;
    } else if (slot->owner != step) {
        size_t shift = 16 * random_between(&run->random, 0, 2);
        slot->place.start += shift;
        if (shared->span < slot->place.span + shift)
            shared->span = slot->place.span + shift;
    }
}

static struct guarded *buffer_of(const struct run *run, int step)
{
    return &run->slots[run->slots[step].owner].buffer;
}

static weft_view view_within(uint8_t *memory, const struct slot *slot)
{
    weft_view view = slot->place.view;
    view.data = memory + slot->place.start;
    return view;
}

static void make_buffers(struct run *run)
{
    for (int i = 0; i < run->program->count; i++)
        if (run->slots[i].is_stored)
            choose_place(run, i);
    for (int i = 0; i < run->program->count; i++) {
        struct slot *slot = &run->slots[i];
        if (slot->is_stored)
            slot->elements = new_tensor(&slot->description.layout);
        if (slot->is_stored && slot->owner == i)
            slot->buffer = guarded_create(run->trial->stream, slot->place.span, &run->random);
        if (is_input(run, i)) {
            weft_view view = view_within(slot->buffer.host, slot);
            fill_at_random(&slot->elements, run->trial->nasty, &run->random);
            copy_elements(&view, &slot->elements);
            guarded_upload(&slot->buffer);
        }
    }
}

static void allow_run(void *memory, void *, size_t size)
{
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
}

/* Under AddressSanitizer, has it report even a read of a byte that lies in no view. */
static void fence_views(const struct run *run, bool fenced)
{
    if (!run->trial->fenced)
        return;
    for (int i = 0; i < run->program->count; i++) {
        if (!run->slots[i].is_stored)
            continue;
        const struct guarded *buffer = buffer_of(run, i);
        weft_view view = view_within(buffer->device, &run->slots[i]);
        if (!fenced)
            allow_run(buffer->device - GUARD_SIZE, nullptr, buffer->size + 2 * (size_t)GUARD_SIZE);
        else if (run->slots[i].owner == i)
            ASAN_POISON_MEMORY_REGION(buffer->device - GUARD_SIZE,
                                      buffer->size + 2 * (size_t)GUARD_SIZE);
        visit_runs(&view, &view, allow_run);
    }
}

/* Shortens a counted result to its true length. */
static void fetch_count(struct slot *slot, weft_array *count)
{
    int64_t length = 0;
    weft_error error;
    require_ok(weft_download(count, &(weft_view){&length, .type = WEFT_I64}, &error), &error);
    if (length < 0 || length > slot->elements.shape[0])
        give_up("fused: a count of %" PRId64 " is beyond its capacity", length);
    slot->elements.shape[0] = length;
}

static bool finish_outputs(struct run *run)
{
    int steps = run->program->count;
    weft_pipeline *pipeline = weft_pipeline_create(run->trial->stream);
    weft_view *views = require_memory(steps * sizeof *views);
    weft_output *outputs = require_memory(2 * sizeof *outputs * steps);
    weft_array **arrays = require_memory(2 * sizeof(weft_array *) * steps);
    int count = 0;
    for (int i = 0; i < steps; i++) {
        if (run->slots[i].is_stored) {
            weft_view host = view_within(buffer_of(run, i)->host, &run->slots[i]);
            views[i] = guarded_view(buffer_of(run, i), &host);
        }
        run->values[i] = is_input(run, i)
                             ? weft_from(pipeline, &views[i])
                             : step_record(&run->program->steps[i], pipeline, run->values);
        if (!run->slots[i].is_stored || is_input(run, i))
            continue;
        outputs[count++] = (weft_output){run->values[i], &views[i]};
        if (run->slots[i].description.counted)
            outputs[count++] = (weft_output){weft_count(run->values[i])};
    }
    /* The uploads write the bytes that are about to be fenced. */
    weft_error error;
    require_ok(weft_stream_wait(run->trial->stream, &error), &error);
    fence_views(run, true);
    weft_finish_all(outputs, count, arrays);
    require_ok(weft_stream_wait(run->trial->stream, &error), &error);
    fence_views(run, false);
    bool finished = succeeded(pipeline);
    for (int i = 0, next = 0; finished && i < steps; i++) {
        if (!run->slots[i].is_stored || !run->slots[i].description.counted)
            continue;
        while (!arrays[next])
            next++;
        fetch_count(&run->slots[i], arrays[next]);
        weft_array_destroy(arrays[next++]);
    }
    weft_pipeline_destroy(pipeline);
    free(views);
    free(outputs);
    free((void *)arrays);
    return finished;
}

/* Fetches the outputs, and checks that no other byte changed. */
static bool fetch_outputs(const struct run *run)
{
    for (int i = 0; i < run->program->count; i++) {
        struct slot *slot = &run->slots[i];
        if (slot->buffer.array)
            guarded_download(&slot->buffer);
        if (!slot->is_stored || is_input(run, i))
            continue;
        weft_view written = view_within(buffer_of(run, i)->host, slot);
        weft_view sent = view_within(buffer_of(run, i)->sent, slot);
        copy_elements(&slot->elements, &written);
        copy_elements(&sent, &written);
    }
    for (int i = 0; i < run->program->count; i++) {
        const struct guarded *buffer = &run->slots[i].buffer;
        if (buffer->array &&
            (!guarded_intact(buffer) || memcmp(buffer->host, buffer->sent, buffer->size) != 0)) {
            fprintf(stderr, "fused: bytes of no output changed in the buffer of step %d\n", i);
            return false;
        }
    }
    return true;
}

bool run_fused(const struct program *program, const struct trial *trial, struct slot *slots)
{
    struct run run = {
        program, trial, slots, require_memory(program->count * sizeof(weft_value)), {trial->seed}};
    bool passed = describe_steps(&run);
    if (passed)
        make_buffers(&run);
    passed = passed && finish_outputs(&run) && fetch_outputs(&run);
    free(run.values);
    return passed;
}

void print_views(const struct program *program, const struct slot *slots)
{
    for (int i = 0; i < program->count; i++) {
        const weft_view *view = &slots[i].place.view;
        if (!slots[i].elements.data)
            continue;
        fprintf(stderr, "  step %d %s: %s at byte %zu of buffer %d, size/stride", i,
                program->steps[i].name, weft_type_name(view->type), slots[i].place.start,
                slots[i].owner);
        for (int axis = 0; axis < view->rank; axis++)
            fprintf(stderr, " %" PRId64 "/%" PRId64, view->shape[axis], view->strides[axis]);
        fputc('\n', stderr);
    }
}

void free_slots(struct slot *slots, int count)
{
    for (int i = 0; i < count; i++) {
        if (slots[i].buffer.array)
            guarded_destroy(&slots[i].buffer);
        free(slots[i].elements.data);
    }
    free(slots);
}
