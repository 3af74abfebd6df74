#include "cuda/driver/api.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sizes.h"

struct driver cu;

static pthread_once_t started = PTHREAD_ONCE_INIT;
static weft_error problem;

typedef cu_result lookup_function(const char *name, void **function, int version, uint64_t flags,
                                  unsigned *found);

#define DRIVER_SYMBOL(name, version, ...) {"cu" #name, version, (void **)&cu.name},
static const struct {
    const char *name;
    int version;
    void **function;
} symbols[] = {DRIVER_FUNCTIONS(DRIVER_SYMBOL)};

static const char *reason_for(cu_result result)
{
    const char *reason = nullptr;
    cu.GetErrorString(result, &reason);
    return reason ? reason : "unknown error";
}

static weft_status load(weft_error *error)
{
    /* The name without a version may be the toolkit's stub. */
    const char *named = secure_getenv("WEFT_CUDA_DRIVER");
    void *library = dlopen(named && *named ? named : "libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail(error, WEFT_NO_DEVICE, "no GPU: the NVIDIA driver is not installed (%s)",
                    dlerror());
    lookup_function *lookup = (lookup_function *)dlsym(library, "cuGetProcAddress_v2");
    if (!lookup)
        return fail(error, WEFT_NO_DEVICE, "no GPU: the NVIDIA driver is older than CUDA 12.0");
    for (int i = 0; i < COUNT_OF(symbols); i++) {
        unsigned found;
        if (lookup(symbols[i].name, symbols[i].function, symbols[i].version, LOOKUP_LEGACY_STREAM,
                   &found) ||
            !*symbols[i].function)
            return fail(error, WEFT_NO_DEVICE, "no GPU: the NVIDIA driver lacks %s",
                        symbols[i].name);
    }
    return WEFT_OK;
}

static void refuse_in_child(void)
{
    fail(&problem, WEFT_NO_DEVICE,
         "CUDA is unusable in a process forked after its parent used it: fork first, or exec");
}

static void start(void)
{
    if (load(&problem))
        return;
    cu_result result = cu.Init(0);
    if (!result)
        result = cu.DriverGetVersion(&cu.version);
    if (result == RESULT_NO_DEVICE)
        fail(&problem, WEFT_NO_DEVICE, "no GPU: the NVIDIA driver is installed but sees none");
    else if (result)
        fail(&problem, WEFT_NO_DEVICE, "no GPU: the NVIDIA driver did not start: %s%s",
             reason_for(result),
             result == RESULT_NOT_INITIALIZED ? " (was this process forked after using CUDA?)"
                                              : "");
    else if (pthread_atfork(nullptr, nullptr, refuse_in_child))
        fail_no_memory(&problem);
}

weft_status driver_start(weft_error *error)
{
    pthread_once(&started, start);
    if (problem.status && error)
        *error = problem;
    return problem.status;
}

weft_status driver_status(cu_result result, const char *action, weft_error *error)
{
    if (!result)
        return WEFT_OK;
    return fail(error, result == RESULT_OUT_OF_MEMORY ? WEFT_NO_MEMORY : WEFT_DEVICE_FAILED,
                "CUDA could not %s: %s (error %u)", action, reason_for(result), result);
}
