#include "cuda/kernel_cache.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "cuda/disk_cache.h"
#include "cuda/embedded.h"
#include "cuda/emit/kernel.h"

enum { BUCKETS = 256 };

struct loaded {
    struct loaded *next;
    const struct context *context;
    struct digest key;
    cu_function function;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct loaded *buckets[BUCKETS];

/* Everything that steers the search for NVRTC. */
static struct digest search_key(const struct gpu *gpu)
{
    static const char *const variables[] = {"WEFT_NVRTC", "CUDA_HOME", "LD_LIBRARY_PATH"};
    const int numbers[] = {gpu->driver_version, gpu->architecture};
    struct digest key = digest_add((struct digest){}, numbers, sizeof numbers);
    for (int i = 0; i < COUNT_OF(variables); i++)
        key = digest_add_text(key, secure_getenv(variables[i]));
    return key;
}

weft_status kernel_cache_compiler(struct nvrtc *nvrtc, const struct gpu *gpu, weft_error *error)
{
    struct digest key = search_key(gpu);
    size_t size;
    struct nvrtc *noted = disk_cache_read(key, &size);
    bool known = noted && size == sizeof *noted && nvrtc_is_unchanged(noted);
    if (known)
        *nvrtc = *noted;
    free(noted);
    if (known)
        return WEFT_OK;
    weft_error reason;
    if (nvrtc_find(nvrtc, gpu->driver_version, gpu->architecture, &reason))
        return fail(error, WEFT_NO_COMPILER,
                    "there is a GPU, but no NVRTC to compile its kernels: install NVRTC from CUDA "
                    "%d, or set WEFT_NVRTC to the library's path (%s)",
                    gpu->driver_version / 1000, reason.message);
    disk_cache_write(key, nvrtc, sizeof *nvrtc);
    return WEFT_OK;
}

struct digest kernel_key(const char *source)
{
    return digest_add_text((struct digest){}, source);
}

struct digest kernel_surroundings(void)
{
    struct nvrtc_options options;
    nvrtc_choose_options(&(struct nvrtc){.version = INT32_MAX}, &options);
    struct digest key = {};
    for (int i = 0; i < options.count; i++)
        key = digest_add_text(key, options.words[i]);
    for (int i = 0; i < embedded_count; i++)
        key = digest_add_text(digest_add_text(key, embedded_names[i]), embedded_texts[i]);
    return key;
}

weft_status kernel_cache_cubin(const struct nvrtc *nvrtc, const char *source, struct cubin *cubin,
                               weft_error *error)
{
    struct digest key = digest_add(kernel_surroundings(), nvrtc, offsetof(struct nvrtc, path));
    key = digest_add_text(key, source);
    cubin->bytes = disk_cache_read(key, &cubin->size);
    cubin->from_disk = cubin->bytes != nullptr;
    if (cubin->from_disk)
        return WEFT_OK;
    weft_status status = nvrtc_compile(nvrtc, source, &cubin->bytes, &cubin->size, error);
    if (!status)
        disk_cache_write(key, cubin->bytes, cubin->size);
    return status;
}

static cu_function find_loaded(const struct context *context, struct digest key)
{
    pthread_mutex_lock(&lock);
    const struct loaded *entry = buckets[key.low % BUCKETS];
    while (entry && (entry->context != context || !digest_equal(entry->key, key)))
        entry = entry->next;
    pthread_mutex_unlock(&lock);
    return entry ? entry->function : nullptr;
}

weft_status kernel_cache_add(const struct context *context, struct digest key, const void *cubin,
                             weft_error *error)
{
    if (find_loaded(context, key))
        return WEFT_OK;
    struct loaded *entry = malloc(sizeof *entry);
    if (!entry)
        return fail_no_memory(error);
    cu_function function;
    weft_status status = context_load(context, cubin, KERNEL_NAME, &function, error);
    if (status) {
        free(entry);
        return status;
    }
    pthread_mutex_lock(&lock);
    *entry = (struct loaded){buckets[key.low % BUCKETS], context, key, function};
    buckets[key.low % BUCKETS] = entry;
    pthread_mutex_unlock(&lock);
    return WEFT_OK;
}

/* No lock is held while compiling, so threads that miss together each compile. That wastes a
 * little, and spares every other thread the wait. */
weft_status kernel_cache_get(const struct context *context, const char *source, bool may_compile,
                             cu_function *function, weft_counters *counters, weft_error *error)
{
    struct digest key = kernel_key(source);
    *function = find_loaded(context, key);
    if (*function)
        return WEFT_OK;
    if (!may_compile)
        return fail(error, WEFT_NOT_IN_BUNDLE,
                    "no loaded bundle has a kernel that this work needs: build one that holds the "
                    "program with these types, shapes, strides and aliasing");
    struct nvrtc nvrtc;
    struct cubin cubin;
    weft_status status = kernel_cache_compiler(&nvrtc, &context->gpu, error);
    if (!status)
        status = kernel_cache_cubin(&nvrtc, source, &cubin, error);
    if (status)
        return status;
    ++*(cubin.from_disk ? &counters->kernels_loaded : &counters->kernels_compiled);
    status = kernel_cache_add(context, key, cubin.bytes, error);
    free(cubin.bytes);
    *function = find_loaded(context, key);
    return status;
}
