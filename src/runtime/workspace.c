#include "runtime/workspace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/sizes.h"
#include "runtime/stream.h"

/* Giving memory back waits for the stream, so a workspace keeps at least this much. */
enum { ALWAYS_KEPT = 64 << 20 };

static const int64_t no_cap = INT64_MAX / 4;

void workspace_init(struct workspace *workspace, weft_stream *stream,
                    const weft_stream_options *options)
{
    size_t cap = options->workspace_cap;
    *workspace = (struct workspace){
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .stream = stream,
        .allocator = options->allocator,
        .cap = cap && cap < (size_t)no_cap ? (int64_t)cap : no_cap,
    };
}

static void release(struct workspace *workspace, struct block *block)
{
    const weft_allocator *allocator = &workspace->allocator;
    if (allocator->release)
        allocator->release(block->memory, (size_t)block->size, allocator->context);
    else
        workspace->stream->backend->release(workspace->stream->queue, block->memory, false);
    free(block);
}

/* Keeps the most recent blocks that fit in `limit` bytes. */
static void keep_at_most(struct workspace *workspace, int64_t limit)
{
    if (workspace->bytes_kept <= limit)
        return;
    stream_settle(workspace->stream);
    workspace->bytes_kept = 0;
    for (struct block **link = &workspace->kept; *link;) {
        struct block *block = *link;
        if (workspace->bytes_kept + block->size <= limit) {
            workspace->bytes_kept += block->size;
            link = &block->older;
        } else {
            *link = block->older;
            release(workspace, block);
        }
    }
}

/* The most recent block that wastes no more than a quarter. */
static struct block *recycle(struct workspace *workspace, int64_t size)
{
    for (struct block **link = &workspace->kept; *link; link = &(*link)->older) {
        struct block *block = *link;
        if (block->size >= size && block->size - size <= size / 4) {
            *link = block->older;
            workspace->bytes_kept -= block->size;
            return block;
        }
    }
    return nullptr;
}

static weft_status obtain(struct workspace *workspace, struct block *block, weft_error *error)
{
    const weft_allocator *allocator = &workspace->allocator;
    size_t size = (size_t)block->size;
    if (!allocator->allocate)
        return workspace->stream->backend->allocate(workspace->stream->queue, size, false,
                                                    &block->memory, error);
    block->memory = allocator->allocate(size, allocator->context);
    if (!block->memory)
        return fail(error, WEFT_NO_MEMORY, "the allocator has no room for %zu more bytes", size);
    const char *first = block->memory;
    weft_status status =
        (uintptr_t)first % BUFFER_ALIGNMENT
            ? fail(error, WEFT_INVALID, "the allocator gave %p, which is not aligned to %d bytes",
                   block->memory, BUFFER_ALIGNMENT)
            : stream_check_range(workspace->stream, first, first + size - 1, error);
    if (status)
        allocator->release(block->memory, size, allocator->context);
    return status;
}

static weft_status allocate(struct workspace *workspace, int64_t size, struct block **made,
                            weft_error *error)
{
    int64_t room = workspace->cap - workspace->bytes_in_use - size;
    if (room < 0)
        return fail(error, WEFT_NO_MEMORY,
                    "the workspace's cap is %" PRId64 " bytes: %" PRId64 " are in use, and %" PRId64
                    " more are needed",
                    workspace->cap, workspace->bytes_in_use, size);
    struct block *block = calloc(1, sizeof *block);
    if (!block)
        return fail_no_memory(error);
    block->size = size;
    keep_at_most(workspace, smaller(room, ALWAYS_KEPT + 2 * workspace->peak));
    weft_error reason;
    weft_status status = obtain(workspace, block, &reason);
    if (status == WEFT_NO_MEMORY && workspace->kept) {
        keep_at_most(workspace, 0);
        status = obtain(workspace, block, &reason);
    }
    if (status) {
        free(block);
        return fail(error, status, "%s", reason.message);
    }
    workspace->allocations++;
    *made = block;
    return WEFT_OK;
}

weft_status workspace_take(struct workspace *workspace, int64_t size, struct block **block,
                           weft_error *error)
{
    *block = nullptr;
    if (size > no_cap)
        return fail(error, WEFT_NO_MEMORY, "no device has room for %" PRId64 " bytes", size);
    size = round_up(larger(size, 1), BUFFER_ALIGNMENT);
    pthread_mutex_lock(&workspace->lock);
    *block = recycle(workspace, size);
    weft_status status = *block ? WEFT_OK : allocate(workspace, size, block, error);
    if (*block) {
        workspace->bytes_in_use += (*block)->size;
        workspace->peak = larger(workspace->peak, workspace->bytes_in_use);
    }
    pthread_mutex_unlock(&workspace->lock);
    return status;
}

void workspace_give(struct workspace *workspace, struct block *block)
{
    if (!block)
        return;
    pthread_mutex_lock(&workspace->lock);
    block->older = workspace->kept;
    workspace->kept = block;
    workspace->bytes_in_use -= block->size;
    workspace->bytes_kept += block->size;
    pthread_mutex_unlock(&workspace->lock);
}

void workspace_trim(struct workspace *workspace)
{
    pthread_mutex_lock(&workspace->lock);
    keep_at_most(workspace, 0);
    pthread_mutex_unlock(&workspace->lock);
}

void workspace_free(struct workspace *workspace)
{
    workspace_trim(workspace);
    pthread_mutex_destroy(&workspace->lock);
}

void workspace_report(struct workspace *workspace, weft_counters *counters)
{
    pthread_mutex_lock(&workspace->lock);
    counters->allocations = workspace->allocations;
    counters->bytes_in_use = workspace->bytes_in_use;
    counters->bytes_kept = workspace->bytes_kept;
    counters->peak_bytes_in_use = workspace->peak;
    pthread_mutex_unlock(&workspace->lock);
}
