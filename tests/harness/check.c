#include "harness/check.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/fused.h"
#include "support/require.h"
#include "weft/finish.h"

/* The program, one step at a time on one thread of the CPU. */
struct unfused {
    const struct program *program;
    const struct trial *trial;
    const struct slot *slots;
    weft_pipeline *pipeline;
    weft_value *values;
    weft_view *views;
    weft_array **arrays;
};

static void blame(const struct unfused *run, const char *how, int index)
{
    const struct step *step = &run->program->steps[index];
    fprintf(stderr, "%s step %d, %s = %s: ", how, index, step->name, step->operation->name);
}

static bool finish_alone(struct unfused *run, int index)
{
    const struct step *step = &run->program->steps[index];
    weft_pipeline_reset(run->pipeline);
    for (int i = 0; i < WEFT_MAX_PARAMETERS; i++) {
        int operand = step->arguments[i].step;
        if (step->arguments[i].kind == A_STEP)
            run->values[operand] = weft_from(run->pipeline, &run->views[operand]);
    }
    if (weft_finish(step_record(step, run->pipeline, run->values), &run->arrays[index]) !=
        WEFT_OK) {
        blame(run, "unfused", index);
        fprintf(stderr, "%s\n", weft_message(run->pipeline));
        return false;
    }
    weft_error error;
    require_ok(weft_array_shorten(run->arrays[index], &error), &error);
    run->views[index] = *weft_array_view(run->arrays[index]);
    return true;
}

static bool satisfies_reference(const struct unfused *run, const char *how, int index)
{
    struct call call = step_call(&run->program->steps[index], run->views);
    struct verdict verdict = {&run->views[index], run->trial->samples};
    reference_judge(&call, &verdict);
    if (!verdict.complaint[0])
        return true;
    blame(run, how, index);
    fprintf(stderr, "%s\n", verdict.complaint);
    return false;
}

static bool matches_fused(const struct unfused *run, int index)
{
    const weft_view *fused = &run->slots[index].elements;
    const weft_view *alone = &run->views[index];
    if (fused->type != alone->type || !same_shape(fused, alone)) {
        blame(run, "fused", index);
        fprintf(stderr, "%" PRId64 " of %s, but %" PRId64 " of %s unfused\n", length_of(fused),
                weft_type_name(fused->type), length_of(alone), weft_type_name(alone->type));
        return false;
    }
    int64_t differs = first_difference(fused, alone);
    if (differs < 0)
        return true;
    struct point point = point_numbered(fused, differs);
    blame(run, "fused", index);
    fputs("element [", stderr);
    for (int axis = 0; axis < fused->rank; axis++)
        fprintf(stderr, " %" PRId64, point.at[axis]);
    fprintf(stderr, " ] is %.20Lg, but %.20Lg unfused\n", number_at(fused, &point, 0),
            number_at(alone, &point, 0));
    return false;
}

static bool check_step(struct unfused *run, int index)
{
    const struct slot *slot = &run->slots[index];
    if (!run->program->steps[index].operation) {
        run->views[index] = slot->elements;
        return true;
    }
    if (!finish_alone(run, index) || !satisfies_reference(run, "unfused", index))
        return false;
    if (!slot->depends_on_order)
        return !slot->is_stored || matches_fused(run, index);
    run->views[index] = slot->elements;
    return satisfies_reference(run, "fused", index);
}

static bool check_steps(const struct program *program, const struct trial *trial,
                        const struct slot *slots)
{
    weft_stream *stream = nullptr;
    weft_error error;
    require_ok(weft_stream_create(&stream, (weft_device){WEFT_CPU, 0},
                                  &(weft_stream_options){.threads = 1}, &error),
               &error);
    struct unfused run = {program,
                          trial,
                          slots,
                          weft_pipeline_create(stream),
                          require_memory(program->count * sizeof(weft_value)),
                          require_memory(program->count * sizeof(weft_view)),
                          require_memory(program->count * sizeof(weft_array *))};
    bool passed = true;
    for (int i = 0; passed && i < program->count; i++)
        passed = check_step(&run, i);
    for (int i = 0; i < program->count; i++)
        weft_array_destroy(run.arrays[i]);
    weft_pipeline_destroy(run.pipeline);
    weft_stream_destroy(stream);
    free(run.values);
    free(run.views);
    free((void *)run.arrays);
    return passed;
}

bool check_program(const struct program *program, const struct trial *trial)
{
    if (program->count == 0 || !program->steps[program->count - 1].operation)
        give_up("the program ends with no step to check");
    struct slot *slots = require_memory(program->count * sizeof *slots);
    bool passed = run_fused(program, trial, slots) && check_steps(program, trial, slots);
    if (!passed)
        print_views(program, slots);
    free_slots(slots, program->count);
    return passed;
}

bool check_text(const char *inputs, const char *text, const struct trial *trial)
{
    struct program program = {};
    program_add_inputs(&program, inputs);
    program_add_statements(&program, text);
    bool passed = check_program(&program, trial);
    if (!passed)
        fprintf(stderr, "  seed %" PRIu64 ": weft run '%.2000s' %s\n\n", trial->seed, text, inputs);
    program_free(&program);
    return passed;
}
