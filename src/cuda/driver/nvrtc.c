#include "cuda/driver/nvrtc.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/sizes.h"
#include "cuda/driver/hazards.h"
#include "cuda/embedded.h"

enum { OLDEST_MAJOR = 12, MAX_ARCHITECTURES = 256, FIRST_WITH_HAZARDS = 90 };

struct library {
    void *handle;
    unsigned (*version)(int *major, int *minor);
    unsigned (*count_architectures)(int *count);
    unsigned (*list_architectures)(int *architectures);
    unsigned (*create)(void **program, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names);
    unsigned (*destroy)(void **program);
    unsigned (*compile)(void *program, int option_count, const char *const *options);
    unsigned (*cubin_size)(void *program, size_t *size);
    unsigned (*cubin)(void *program, char *cubin);
    unsigned (*ptx_size)(void *program, size_t *size);
    unsigned (*ptx)(void *program, char *ptx);
    unsigned (*log_size)(void *program, size_t *size);
    unsigned (*log)(void *program, char *log);
};

/* A library stays loaded once it has been opened. */
static bool open_library(struct library *library, const char *name, weft_error *error)
{
    const struct {
        const char *name;
        void *function;
    } symbols[] = {
        {"nvrtcVersion", &library->version},
        {"nvrtcGetNumSupportedArchs", &library->count_architectures},
        {"nvrtcGetSupportedArchs", &library->list_architectures},
        {"nvrtcCreateProgram", &library->create},
        {"nvrtcDestroyProgram", &library->destroy},
        {"nvrtcCompileProgram", &library->compile},
        {"nvrtcGetCUBINSize", &library->cubin_size},
        {"nvrtcGetCUBIN", &library->cubin},
        {"nvrtcGetPTXSize", &library->ptx_size},
        {"nvrtcGetPTX", &library->ptx},
        {"nvrtcGetProgramLogSize", &library->log_size},
        {"nvrtcGetProgramLog", &library->log},
    };
    library->handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle) {
        fail(error, WEFT_NO_COMPILER, "%s", dlerror());
        return false;
    }
    for (int i = 0; i < COUNT_OF(symbols); i++) {
        void *function = dlsym(library->handle, symbols[i].name);
        if (!function) {
            fail(error, WEFT_NO_COMPILER, "%s lacks %s", name, symbols[i].name);
            return false;
        }
        memcpy(symbols[i].function, &function, sizeof function);
    }
    return true;
}

static bool knows_architecture(const struct library *library, int architecture)
{
    int count = 0, known[MAX_ARCHITECTURES];
    if (library->count_architectures(&count) || count > MAX_ARCHITECTURES ||
        library->list_architectures(known))
        return false;
    for (int i = 0; i < count; i++)
        if (known[i] == architecture)
            return true;
    return false;
}

static bool stamp_file(const char *path, int64_t *size, int64_t *modified)
{
    struct stat file;
    if (stat(path, &file))
        return false;
    *size = file.st_size;
    *modified = file.st_mtim.tv_sec;
    return true;
}

bool nvrtc_is_unchanged(const struct nvrtc *nvrtc)
{
    int64_t size, modified;
    return stamp_file(nvrtc->path, &size, &modified) && size == nvrtc->size &&
           modified == nvrtc->modified;
}

/* A library that is there but does not suit makes a better reason than one that is absent. */
static bool try_library(struct nvrtc *nvrtc, const char *name, int driver_version,
                        weft_error *reason)
{
    struct library library = {};
    struct link_map *map;
    int major = 0, minor = 0;
    if (!open_library(&library, name, reason->status ? nullptr : reason))
        return false;
    library.version(&major, &minor);
    nvrtc->version = major * 1000 + minor * 10;
    if (major > driver_version / 1000)
        fail(reason, WEFT_NO_COMPILER, "%s is version %d.%d, too new for a CUDA %d driver", name,
             major, minor, driver_version / 1000);
    else if (!knows_architecture(&library, nvrtc->architecture))
        fail(reason, WEFT_NO_COMPILER, "%s is version %d.%d, which cannot compile for sm_%d", name,
             major, minor, nvrtc->architecture);
    else
        return !dlinfo(library.handle, RTLD_DI_LINKMAP, &map) &&
               realpath(map->l_name, nvrtc->path) &&
               stamp_file(nvrtc->path, &nvrtc->size, &nvrtc->modified);
    return false;
}

static bool search(struct nvrtc *nvrtc, int driver_version, weft_error *reason)
{
    const char *named = secure_getenv("WEFT_NVRTC");
    if (named && *named)
        return try_library(nvrtc, named, driver_version, reason);
    const char *toolkits[] = {secure_getenv("CUDA_HOME"), "/usr/local/cuda"};
    for (int major = driver_version / 1000; major >= OLDEST_MAJOR; major--) {
        char name[PATH_MAX];
        snprintf(name, sizeof name, "libnvrtc.so.%d", major);
        if (try_library(nvrtc, name, driver_version, reason))
            return true;
        for (int i = 0; i < COUNT_OF(toolkits); i++) {
            if (!toolkits[i])
                continue;
            snprintf(name, sizeof name, "%s/lib64/libnvrtc.so.%d", toolkits[i], major);
            if (try_library(nvrtc, name, driver_version, reason))
                return true;
        }
    }
    return false;
}

weft_status nvrtc_find(struct nvrtc *nvrtc, int driver_version, int architecture, weft_error *error)
{
    weft_error reason = {};
    *nvrtc = (struct nvrtc){.architecture = architecture};
    if (search(nvrtc, driver_version, &reason))
        return WEFT_OK;
    return fail(error, WEFT_NO_COMPILER, "%s", reason.message);
}

void nvrtc_choose_options(const struct nvrtc *nvrtc, struct nvrtc_options *options)
{
    static const struct {
        int since;
        const char *word;
    } known[] = {
        {0, "--std=c++20"}, /* the newest that NVRTC 12 takes */
        {0, "--fmad=false"},   {0, "--device-as-default-execution-space"},
        {12040, "--minimal"},  {12040, "--modify-stack-limit=false"},
        {12090, "--no-cache"}, /* its own cache would start the driver */
    };
    snprintf(options->architecture, sizeof options->architecture, "--gpu-architecture=sm_%d",
             nvrtc->architecture);
    options->words[0] = options->architecture;
    options->count = 1;
    for (int i = 0; i < COUNT_OF(known); i++)
        if (nvrtc->version >= known[i].since)
            options->words[options->count++] = known[i].word;
}

/* NVRTC opens this by name alone, which fails off the loader's path unless it is loaded already. */
static void load_builtins(const struct nvrtc *nvrtc)
{
    char path[PATH_MAX + 64];
    int folder_length = (int)(strrchr(nvrtc->path, '/') - nvrtc->path);
    snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", folder_length, nvrtc->path,
             nvrtc->version / 1000, nvrtc->version % 1000 / 10);
    dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static weft_status fail_with_log(const struct library *library, void *program, unsigned result,
                                 weft_error *error)
{
    size_t size = 0;
    library->log_size(program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return fail_no_memory(error);
    library->log(program, log);
    const char *start = strstr(log, "error");
    while (start && start > log && start[-1] != '\n')
        start--;
    fail(error, WEFT_DEVICE_FAILED, "NVRTC could not compile a kernel (error %u): %s", result,
         start ? start : log);
    free(log);
    return WEFT_DEVICE_FAILED;
}

static bool has_hazard(const struct library *library, void *program)
{
    size_t size = 0;
    library->ptx_size(program, &size);
    char *ptx = calloc(size + 1, 1);
    bool found = !ptx || library->ptx(program, ptx) || ptx_has_hazard(ptx);
    free(ptx);
    return found;
}

static weft_status take_cubin(const struct library *library, void *program, char **cubin,
                              size_t *size, weft_error *error)
{
    unsigned result = library->cubin_size(program, size);
    if (result)
        return fail_with_log(library, program, result, error);
    *cubin = malloc(*size);
    if (!*cubin)
        return fail_no_memory(error);
    library->cubin(program, *cubin);
    return WEFT_OK;
}

/* Gives no cubin if it is `wary` and finds a hazard. */
static weft_status build(const struct library *library, const char *source,
                         const struct nvrtc_options *options, bool wary, char **cubin, size_t *size,
                         weft_error *error)
{
    void *program;
    if (library->create(&program, source, "stage.cu", embedded_count, embedded_texts,
                        embedded_names))
        return fail_no_memory(error);
    unsigned result = library->compile(program, options->count, options->words);
    weft_status status = result ? fail_with_log(library, program, result, error) : WEFT_OK;
    if (!status && !(wary && has_hazard(library, program)))
        status = take_cubin(library, program, cubin, size, error);
    library->destroy(&program);
    return status;
}

weft_status nvrtc_compile(const struct nvrtc *nvrtc, const char *source, char **cubin, size_t *size,
                          weft_error *error)
{
    struct library library;
    struct nvrtc_options options;
    *cubin = nullptr;
    if (!open_library(&library, nvrtc->path, error))
        return WEFT_NO_COMPILER;
    load_builtins(nvrtc);
    nvrtc_choose_options(nvrtc, &options);
    bool wary = nvrtc->architecture >= FIRST_WITH_HAZARDS;
    weft_status status = build(&library, source, &options, wary, cubin, size, error);
    if (status || *cubin)
        return status;
    options.words[options.count++] = "--ptxas-options=-O0";
    return build(&library, source, &options, false, cubin, size, error);
}
