/* Loading and launching the shared objects that the stand-in for NVRTC makes. */
#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"
#include "files.h"
#include "grid.h"

enum { MAX_PARAMETER_SIZE = 4096 };

/* Its file stays until the process ends, so that a sanitizer's report can name lines. */
struct CUmod_st {
    struct CUmod_st *next;
    struct standin_module *module;
    cu_context context;
    pid_t owner;
    char path[TEMPORARY_PATH_SIZE];
};

static cu_module modules;

[[gnu::destructor]] static void remove_files(void)
{
    for (cu_module module = modules; module; module = module->next)
        if (module->owner == getpid())
            unlink(module->path);
}

static struct standin_module *load(char *path, const char *bytes, size_t size)
{
    temporary_pattern(path);
    int file = mkstemp(path);
    if (file < 0)
        return nullptr;
    bool written = write(file, bytes, size) == (ssize_t)size;
    void *library = !close(file) && written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : nullptr;
    if (library)
        return dlsym(library, "standin_self");
    fprintf(stderr, "stand-in GPU: %s\n", written ? dlerror() : "cannot write a kernel's file");
    unlink(path);
    return nullptr;
}

cu_result standin_ModuleLoadData(cu_module *module, const void *image)
{
    struct standin_image header;
    memcpy(&header, image, sizeof header);
    if (!current_context())
        return INVALID_CONTEXT;
    if (header.magic != STANDIN_MAGIC)
        return INVALID_IMAGE;
    cu_module made = malloc(sizeof *made);
    if (!made)
        return RESULT_OUT_OF_MEMORY;
    *made = (struct CUmod_st){.context = current_context(), .owner = getpid()};
    made->module = load(made->path, (const char *)image + sizeof header, header.size);
    if (!made->module || made->module->parameter_size > MAX_PARAMETER_SIZE) {
        free(made);
        return INVALID_IMAGE;
    }
    lock_driver();
    made->next = modules;
    *module = modules = made;
    return unlock_driver(0);
}

cu_result standin_ModuleGetFunction(cu_function *function, cu_module module, const char *name)
{
    *function = (cu_function)module;
    return strcmp(name, "weft_stage") == 0 ? 0 : NOT_FOUND;
}

cu_result standin_OccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cu_function function,
                                                            int threads, size_t shared_size)
{
    *blocks = threads <= MAX_THREADS ? 2 : 0;
    return !function || shared_size ? INVALID_VALUE : 0;
}

cu_result standin_LaunchKernelEx(const struct CUlaunchConfig_st *config, cu_function function,
                                 void **parameters, void **extra)
{
    const struct cu_launch *launch = (const void *)config;
    const unsigned *grid = launch->grid, *block = launch->block;
    cu_module module = (cu_module)function;
    if (module->context != current_context())
        return INVALID_CONTEXT;
    if (!grid[0] || grid[0] > INT_MAX || !block[0] || block[0] > MAX_THREADS ||
        grid[1] * grid[2] * block[1] * block[2] != 1 || launch->shared_size || extra)
        return INVALID_VALUE;
    struct work work = {
        .kind = WORK_KERNEL,
        .module = module->module,
        .blocks = grid[0],
        .threads = block[0],
        .byte_count = module->module->parameter_size,
    };
    return stream_add(launch->stream, &work, parameters[0]);
}
