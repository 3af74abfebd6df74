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
    struct digest key = digest_add((struct digest){0}, numbers, sizeof numbers);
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
    weft_status status = nvrtc_find(nvrtc, gpu->driver_version, gpu->architecture, error);
    if (!status)
        disk_cache_write(key, nvrtc, sizeof *nvrtc);
    return status;
}

static struct digest cubin_key(const struct nvrtc *nvrtc, const char *source)
{
    struct nvrtc_options options;
    nvrtc_choose_options(nvrtc, &options);
    struct digest key = digest_add((struct digest){0}, nvrtc, offsetof(struct nvrtc, path));
    for (int i = 0; i < options.count; i++)
        key = digest_add_text(key, options.words[i]);
    for (int i = 0; i < embedded_count; i++)
        key = digest_add_text(digest_add_text(key, embedded_names[i]), embedded_texts[i]);
    return digest_add_text(key, source);
}

static weft_status load_or_compile(const struct context *context, const char *source,
                                   cu_function *function, weft_counters *counters,
                                   weft_error *error)
{
    struct nvrtc nvrtc;
    weft_status status = kernel_cache_compiler(&nvrtc, &context->gpu, error);
    if (status)
        return status;
    struct digest key = cubin_key(&nvrtc, source);
    size_t size;
    char *cubin = disk_cache_read(key, &size);
    bool loaded = cubin && !context_load(context, cubin, KERNEL_NAME, function, NULL);
    free(cubin);
    if (loaded) {
        counters->kernels_loaded++;
        return WEFT_OK;
    }
    status = nvrtc_compile(&nvrtc, source, &cubin, &size, error);
    if (status)
        return status;
    counters->kernels_compiled++;
    disk_cache_write(key, cubin, size);
    status = context_load(context, cubin, KERNEL_NAME, function, error);
    free(cubin);
    return status;
}

static cu_function find_loaded(struct digest key)
{
    pthread_mutex_lock(&lock);
    const struct loaded *entry = buckets[key.low % BUCKETS];
    while (entry && !digest_equal(entry->key, key))
        entry = entry->next;
    pthread_mutex_unlock(&lock);
    return entry ? entry->function : NULL;
}

/* No lock is held while compiling, so threads that miss together each compile. That wastes a
 * little, and spares every other thread the wait. */
weft_status kernel_cache_get(const struct context *context, const char *source,
                             cu_function *function, weft_counters *counters, weft_error *error)
{
    struct digest key = digest_add_text((struct digest){.low = context->id}, source);
    *function = find_loaded(key);
    if (*function)
        return WEFT_OK;
    struct loaded *entry = malloc(sizeof *entry);
    if (!entry)
        return fail_no_memory(error);
    weft_status status = load_or_compile(context, source, function, counters, error);
    if (status) {
        free(entry);
        return status;
    }
    pthread_mutex_lock(&lock);
    *entry = (struct loaded){buckets[key.low % BUCKETS], key, *function};
    buckets[key.low % BUCKETS] = entry;
    pthread_mutex_unlock(&lock);
    return WEFT_OK;
}
