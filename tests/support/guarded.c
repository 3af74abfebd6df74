#include "support/guarded.h"

#include <stdlib.h>
#include <string.h>

#include "support/require.h"

static size_t whole_size(const struct guarded *buffer)
{
    return buffer->size + 2 * (size_t)GUARD_SIZE;
}

static weft_view whole_host_view(const struct guarded *buffer)
{
    return (weft_view){.data = buffer->host - GUARD_SIZE,
                       .type = WEFT_U8,
                       .rank = 1,
                       .shape = {(int64_t)whole_size(buffer)},
                       .strides = {1}};
}

struct guarded guarded_create(weft_stream *stream, size_t size, struct random *random)
{
    struct guarded buffer = {.size = size, .stream = stream};
    buffer.host = (uint8_t *)require_memory(whole_size(&buffer)) + GUARD_SIZE;
    buffer.sent = (uint8_t *)require_memory(whole_size(&buffer)) + GUARD_SIZE;
    random_bytes(random, buffer.host - GUARD_SIZE, whole_size(&buffer));
    weft_view whole = whole_host_view(&buffer);
    weft_error error;
    require_ok(weft_array_like(&buffer.array, stream, &whole, &error), &error);
    buffer.device = (uint8_t *)weft_array_view(buffer.array)->data + GUARD_SIZE;
    guarded_upload(&buffer);
    return buffer;
}

void guarded_destroy(struct guarded *buffer)
{
    weft_array_destroy(buffer->array);
    free(buffer->host - GUARD_SIZE);
    free(buffer->sent - GUARD_SIZE);
}

void guarded_upload(struct guarded *buffer)
{
    weft_view whole = whole_host_view(buffer);
    weft_error error;
    memcpy(buffer->sent - GUARD_SIZE, whole.data, whole_size(buffer));
    require_ok(weft_transfer(buffer->stream, weft_array_view(buffer->array), &whole, &error),
               &error);
}

void guarded_download(struct guarded *buffer)
{
    weft_view whole = whole_host_view(buffer);
    weft_error error;
    require_ok(weft_download(buffer->array, &whole, &error), &error);
}

weft_view guarded_view(const struct guarded *buffer, const weft_view *host)
{
    weft_view view = *host;
    view.data = buffer->device + ((uint8_t *)host->data - buffer->host);
    view.device = weft_stream_device(buffer->stream);
    view.allocation = buffer->device;
    view.allocation_size = buffer->size;
    return view;
}

bool guarded_intact(const struct guarded *buffer)
{
    return memcmp(buffer->host - GUARD_SIZE, buffer->sent - GUARD_SIZE, GUARD_SIZE) == 0 &&
           memcmp(buffer->host + buffer->size, buffer->sent + buffer->size, GUARD_SIZE) == 0;
}
