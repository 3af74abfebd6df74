#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/error.h"
#include "cpu/cpu.h"
#include "runtime/stream.h"

enum { HUGE_PAGE = 2 << 20 };

struct cpu_queue {
    int threads;
    struct timespec started;
};

static weft_status check_index(int index, weft_error *error)
{
    return index ? fail(error, WEFT_NO_DEVICE, "the CPU's index is 0, not %d", index) : WEFT_OK;
}

static void read_model_name(char name[256])
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file) && sscanf(line, "model name : %255[^\n]", name) != 1)
        continue;
    fclose(file);
}

static weft_status describe(int index, weft_device_info *info, weft_error *error)
{
    *info = (weft_device_info){
        .name = "CPU",
        .memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE),
        .processors = cpu_default_threads(),
    };
    read_model_name(info->name);
    snprintf(info->features, sizeof info->features, "%s", cpu_instruction_set());
    return check_index(index, error);
}

static weft_status open_queue(weft_stream *stream, int index, int threads, weft_error *error)
{
    if (check_index(index, error))
        return WEFT_NO_DEVICE;
    struct cpu_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return fail_no_memory(error);
    queue->threads = threads ? threads : cpu_default_threads();
    stream->queue = queue;
    stream->device = (weft_device){WEFT_CPU, 0};
    stream->target = (uint64_t)queue->threads;
    return WEFT_OK;
}

static void *handle(const void *)
{
    return nullptr;
}

static weft_status wait_for(void *, weft_error *)
{
    return WEFT_OK;
}

static weft_status is_capturing(void *, bool *capturing, weft_error *)
{
    *capturing = false;
    return WEFT_OK;
}

static weft_status start_timer(void *queue, weft_error *)
{
    clock_gettime(CLOCK_MONOTONIC, &((struct cpu_queue *)queue)->started);
    return WEFT_OK;
}

static weft_status stop_timer(void *queue, double *microseconds, weft_error *)
{
    struct timespec now, then = ((struct cpu_queue *)queue)->started;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *microseconds =
        (double)(now.tv_sec - then.tv_sec) * 1e6 + (double)(now.tv_nsec - then.tv_nsec) * 1e-3;
    return WEFT_OK;
}

static weft_status allocate(void *, size_t size, bool, void **memory, weft_error *error)
{
    bool large = size / HUGE_PAGE >= 2;
    if (posix_memalign(memory, large ? HUGE_PAGE : BUFFER_ALIGNMENT, size))
        return fail(error, WEFT_NO_MEMORY, "the host has no room for %zu more bytes", size);
    if (large)
        madvise(*memory, size, MADV_HUGEPAGE);
    return WEFT_OK;
}

static void release(void *, void *memory, bool)
{
    free(memory);
}

static weft_status check_device_memory(void *, const char *, const char *, weft_error *)
{
    return WEFT_OK;
}

static weft_status check_host_memory(void *, const char *, bool *pinned, weft_error *)
{
    *pinned = false;
    return WEFT_OK;
}

static weft_status prepare(void *queue, const struct schedule *schedule, struct program *program,
                           weft_counters *, weft_error *error)
{
    void *tables = nullptr;
    if (schedule->tables_size) {
        if (allocate(queue, (size_t)schedule->tables_size, false, &tables, error))
            return WEFT_NO_MEMORY;
        memcpy(tables, schedule->tables, (size_t)schedule->tables_size);
    }
    struct cpu_program *code;
    weft_status status = cpu_prepare(&code, schedule, ((struct cpu_queue *)queue)->threads, error);
    if (status)
        free(tables);
    else
        *program = (struct program){code, tables, cpu_scratch_size(code), schedule->stage_count};
    return status;
}

static weft_status run(void *, const struct program *program, const struct bindings *bindings,
                       weft_error *)
{
    cpu_run(program->code, bindings);
    return WEFT_OK;
}

static void free_program(struct program *program)
{
    cpu_free(program->code);
    free(program->tables);
}

const struct backend cpu_backend = {
    .describe = describe,
    .open = open_queue,
    .close = free,
    .handle = handle,
    .wait = wait_for,
    .is_capturing = is_capturing,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .allocate = allocate,
    .release = release,
    .check_device_memory = check_device_memory,
    .check_host_memory = check_host_memory,
    .prepare = prepare,
    .run = run,
    .free_program = free_program,
};
