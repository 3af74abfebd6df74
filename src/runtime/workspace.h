/* Recycles a stream's memory. A block that is given back may be taken again at once, because the
 * work that uses it next is queued behind the work that used it last. Thread-safe. */
#ifndef WEFT_RUNTIME_WORKSPACE_H
#define WEFT_RUNTIME_WORKSPACE_H

#include <pthread.h>

#include "weft/stream.h"

struct block {
    struct block *older;
    void *memory;
    int64_t size;
};

struct workspace {
    pthread_mutex_t lock;
    weft_stream *stream;
    weft_allocator allocator;
    struct block *kept; /* the last given back comes first */
    int64_t cap, bytes_in_use, bytes_kept, peak, allocations;
};

void workspace_init(struct workspace *workspace, weft_stream *stream,
                    const weft_stream_options *options);
void workspace_free(struct workspace *workspace);

weft_status workspace_take(struct workspace *workspace, int64_t size, struct block **block,
                           weft_error *error);
/* Takes NULL. */
void workspace_give(struct workspace *workspace, struct block *block);
void workspace_trim(struct workspace *workspace);
void workspace_report(struct workspace *workspace, weft_counters *counters);

#endif
