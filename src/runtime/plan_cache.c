#include "runtime/plan_cache.h"

#include <string.h>

#include "graph/view.h"
#include "runtime/batch.h"

struct entry {
    struct digest key;
    struct executable *executable;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct entry entries[PLAN_CACHE_ENTRIES]; /* the most recent first */
static int entry_count;

static struct digest add_layout(struct digest key, const weft_view *view)
{
    struct {
        int64_t type, element_size, alignment;
        struct shape shape;
        int64_t strides[WEFT_MAX_RANK];
        struct digest items;
    } layout = {
        .type = view->type,
        .element_size = (int64_t)weft_view_element_size(view),
        .alignment = (int64_t)view_alignment(view),
        .shape = view_shape(view),
    };
    memcpy(layout.strides, view->strides, (size_t)view->rank * sizeof(int64_t));
    if (view->batch)
        layout.items = batch_sizes(view->batch);
    return digest_add(key, &layout, sizeof layout);
}

struct digest plan_cache_key(const weft_stream *stream, const struct request *request)
{
    const struct graph *graph = request->graph;
    struct digest key = {stream->target, stream->device.kind};
    key = digest_add(key, graph->nodes, (size_t)graph->node_count * sizeof *graph->nodes);
    key = digest_add(key, graph->details, (size_t)graph->details_size);
    for (int i = 0; i < graph->input_count; i++)
        key = add_layout(key, &graph->inputs[i]);
    for (int i = 0; i < request->output_count; i++) {
        const struct output *output = &request->outputs[i];
        key = add_layout(key, &output->view);
        key = digest_add(key, output->leaves, (size_t)output->leaf_count * sizeof *output->leaves);
    }
    size_t pairs = (size_t)request->output_count * (size_t)graph->input_count;
    return digest_add(key, request->aliasing, request->aliasing ? pairs : 0);
}

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

/* A forked child may go on using the CPU, so it must not inherit a held lock. */
[[gnu::constructor]] static void guard_forks(void)
{
    pthread_atfork(lock, unlock, unlock);
}

/* Overwrites the entry at `hole`. */
static void put_first(struct entry entry, int hole)
{
    memmove(entries + 1, entries, (size_t)hole * sizeof entry);
    entries[0] = entry;
    atomic_fetch_add(&entry.executable->references, 1);
}

struct executable *plan_cache_find(struct digest key)
{
    struct executable *found = nullptr;
    lock();
    for (int i = 0; i < entry_count && !found; i++)
        if (digest_equal(entries[i].key, key)) {
            found = entries[i].executable;
            put_first(entries[i], i);
        }
    unlock();
    return found;
}

/* How many of the entries may stay beside a new one with tables of that size. */
static int count_that_fit(int64_t table_bytes)
{
    int count = 0;
    for (; count < entry_count && count < PLAN_CACHE_ENTRIES - 1; count++) {
        table_bytes += entries[count].executable->schedule.tables_size;
        if (table_bytes > PLAN_CACHE_TABLE_BYTES)
            break;
    }
    return count;
}

void plan_cache_add(struct digest key, struct executable *executable)
{
    struct executable *evicted[PLAN_CACHE_ENTRIES];
    int evicted_count = 0;
    lock();
    int staying = count_that_fit(executable->schedule.tables_size);
    while (entry_count > staying)
        evicted[evicted_count++] = entries[--entry_count].executable;
    put_first((struct entry){key, executable}, entry_count++);
    unlock();
    /* Freeing tables waits for the GPU, so it is done without the lock. */
    for (int i = 0; i < evicted_count; i++)
        executable_release(evicted[i]);
}
