#include "cuda/program.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "cuda/driver/memory.h"
#include "cuda/emit/kernel.h"
#include "cuda/kernel_cache.h"

/* What a run needs of a struct kernel. */
struct launch {
    cu_function function;
    int blocks, threads;
    int word_count, patch_count;
    const uint64_t *words;
    const struct patch *patches;
    int64_t cleared_size;
    struct second_launch again;
};

struct cuda_program {
    const struct schedule *schedule;
    const struct context *context;
    void *tables;
    int64_t kernel_scratch_size; /* the counters of a captured run follow */
    int64_t counters_size;
    struct arena arena;
    struct launch launches[];
};

static weft_status keep_launch(struct cuda_program *program, struct launch *launch,
                               const struct kernel *kernel, weft_error *error)
{
    launch->blocks = kernel->blocks;
    launch->threads = kernel->threads;
    launch->cleared_size = kernel->cleared_size;
    launch->again = kernel->again;
    launch->word_count = kernel->word_count;
    launch->patch_count = kernel->patch_count;
    launch->words =
        arena_copy(&program->arena, kernel->words, kernel->word_count, sizeof *kernel->words);
    launch->patches =
        arena_copy(&program->arena, kernel->patches, kernel->patch_count, sizeof *kernel->patches);
    if (!launch->words || !launch->patches)
        return fail_no_memory(error);
    program->kernel_scratch_size =
        larger(program->kernel_scratch_size, round_up(kernel->scratch_size, BUFFER_ALIGNMENT));
    program->counters_size =
        larger(program->counters_size, round_up(kernel->counters_size, BUFFER_ALIGNMENT));
    return WEFT_OK;
}

/* Also gives how many of the kernel's blocks the device holds at once. */
static weft_status find_function(const struct context *context, const struct stage *stage,
                                 bool may_compile, cu_function *function, int *resident,
                                 weft_counters *counters, weft_error *error)
{
    struct kernel kernel;
    weft_status status = kernel_emit(&kernel, stage, 0, error);
    if (status)
        return status;
    status = kernel_cache_get(context, kernel.source, may_compile, function, counters, error);
    if (!status)
        status = context_resident_blocks(context, *function, kernel.threads, resident, error);
    kernel_free(&kernel);
    return status;
}

static weft_status prepare_launch(struct cuda_program *program, int index, bool may_compile,
                                  weft_counters *counters, weft_error *error)
{
    const struct stage *stage = &program->schedule->stages[index];
    struct launch *launch = &program->launches[index];
    struct kernel kernel;
    int resident = 0;
    weft_status status = find_function(program->context, stage, may_compile, &launch->function,
                                       &resident, counters, error);
    if (!status)
        status = kernel_emit(&kernel, stage, resident, error);
    if (status)
        return status;
    status = keep_launch(program, launch, &kernel, error);
    kernel_free(&kernel);
    return status;
}

weft_status cuda_prepare(struct cuda_program **program, const struct schedule *schedule,
                         const struct context *context, bool may_compile, weft_counters *counters,
                         weft_error *error)
{
    struct cuda_program *made =
        calloc(1, sizeof *made + (size_t)schedule->stage_count * sizeof made->launches[0]);
    if (!made)
        return fail_no_memory(error);
    made->schedule = schedule;
    made->context = context;
    weft_status status = WEFT_OK;
    for (int stage = 0; stage < schedule->stage_count && !status; stage++)
        status = prepare_launch(made, stage, may_compile, counters, error);
    if (!status && schedule->tables_size)
        status = memory_with_bytes(context, schedule->tables, (size_t)schedule->tables_size,
                                   &made->tables, error);
    if (status)
        cuda_free(made);
    else
        *program = made;
    return status;
}

int64_t cuda_scratch_size(const struct cuda_program *program)
{
    return program->kernel_scratch_size + program->counters_size;
}

int cuda_launch_count(const struct cuda_program *program)
{
    int count = 0;
    for (int stage = 0; stage < program->schedule->stage_count; stage++)
        count += program->launches[stage].again.blocks ? 2 : 1;
    return count;
}

char *cuda_tables(const struct cuda_program *program)
{
    return program->tables;
}

static void fill_words(uint64_t *words, const struct launch *launch, const struct buffer *buffers,
                       const struct bindings *bindings, const void *counters)
{
    memcpy(words, launch->words, (size_t)launch->word_count * sizeof *words);
    for (int i = 0; i < launch->patch_count; i++) {
        const struct patch *patch = &launch->patches[i];
        switch (patch->kind) {
        case PATCH_BUFFER:
            words[patch->word] += (uintptr_t)buffer_address(&buffers[patch->source], bindings);
            break;
        case PATCH_PARAMETER:
            words[patch->word] = bindings->parameters[patch->source].bits;
            break;
        case PATCH_SCRATCH:
            words[patch->word] += (uintptr_t)bindings->scratch;
            break;
        case PATCH_COUNTERS:
            words[patch->word] = (uintptr_t)counters;
            break;
        }
    }
}

/* A graph may be replayed on any stream, at the same time as this one works, so it cannot share the
 * stream's counters. */
static weft_status choose_counters(const struct cuda_program *program, const struct queue *queue,
                                   char *scratch, void **counters, weft_error *error)
{
    bool capturing = false;
    weft_status status = queue_is_capturing(queue, &capturing, error);
    *counters = capturing ? scratch + program->kernel_scratch_size : queue->counters;
    return status || !capturing
               ? status
               : queue_clear(queue, *counters, (size_t)program->counters_size, error);
}

weft_status cuda_run(const struct cuda_program *program, const struct queue *queue,
                     const struct bindings *bindings, weft_error *error)
{
    struct visit visit;
    weft_status status = context_enter(queue->context, &visit, error);
    if (status)
        return status;
    void *counters = nullptr;
    if (program->counters_size)
        status = choose_counters(program, queue, bindings->scratch, &counters, error);
    for (int stage = 0; stage < program->schedule->stage_count && !status; stage++) {
        const struct launch *launch = &program->launches[stage];
        uint64_t words[MAX_ARGUMENT_WORDS];
        fill_words(words, launch, program->schedule->buffers, bindings, counters);
        if (launch->cleared_size)
            status = queue_clear(queue, bindings->scratch, (size_t)launch->cleared_size, error);
        if (!status)
            status = queue_launch(queue, launch->function, launch->blocks, launch->threads, words,
                                  error);
        if (!status && launch->again.blocks) {
            words[launch->again.word] = 1;
            status = queue_launch(queue, launch->function, launch->again.blocks, launch->threads,
                                  words, error);
        }
    }
    context_leave(&visit);
    return status;
}

void cuda_free(struct cuda_program *program)
{
    if (!program)
        return;
    memory_free(program->context, program->tables, false);
    arena_free(&program->arena);
    free(program);
}
