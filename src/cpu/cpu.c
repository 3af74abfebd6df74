#include "cpu/cpu.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/sizes.h"
#include "cpu/pass.h"
#include "cpu/pool.h"

struct cpu_program {
    const struct schedule *schedule;
    int64_t scratch_size;
    struct arena arena;
    struct pass passes[];
};

weft_status cpu_prepare(struct cpu_program **program, const struct schedule *schedule, int threads,
                        weft_error *error)
{
    struct cpu_program *made =
        calloc(1, sizeof *made + (size_t)schedule->stage_count * sizeof *made->passes);
    *program = nullptr;
    if (!made)
        return fail_no_memory(error);
    made->schedule = schedule;
    threads = (int)larger(1, smaller(threads, MAX_THREADS));
    for (int i = 0; i < schedule->stage_count; i++) {
        struct pass *pass = &made->passes[i];
        if (!pass_prepare(pass, &schedule->stages[i], threads, &made->arena)) {
            cpu_free(made);
            return fail_no_memory(error);
        }
        made->scratch_size =
            larger(made->scratch_size, pass->shared_size + pass->tiling.seats * pass->worker_size);
        pool_start(pass->tiling.seats);
    }
    *program = made;
    return WEFT_OK;
}

int64_t cpu_scratch_size(const struct cpu_program *program)
{
    return program->scratch_size;
}

void cpu_run(const struct cpu_program *program, const struct bindings *bindings)
{
    for (int i = 0; i < program->schedule->stage_count; i++)
        pass_run(&program->passes[i], program->schedule, bindings);
}

void cpu_free(struct cpu_program *program)
{
    if (program)
        arena_free(&program->arena);
    free(program);
}

int cpu_default_threads(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)larger(1, smaller(count, MAX_THREADS));
}

const char *cpu_instruction_set(void)
{
    return loops_in_use()->name;
}
