#include "core/streams.h"

#include <pthread.h>
#include <string.h>

/* Dropping one waits for the GPU, so there is room for more than programs tend to use. */
enum { KEPT_LANES = 64 };

struct lane {
    weft_stream *stream;
    weft_pipeline *pipeline;
};

/* The latest used is first. */
static thread_local struct lane lanes[KEPT_LANES];

static pthread_key_t thread_end;

static void close_lane(struct lane *lane)
{
    weft_pipeline_destroy(lane->pipeline);
    weft_stream_abandon(lane->stream);
    *lane = (struct lane){};
}

static void close_lanes(void *)
{
    for (int i = 0; i < KEPT_LANES; i++)
        close_lane(&lanes[i]);
}

[[gnu::constructor]] static void watch_threads(void)
{
    pthread_key_create(&thread_end, close_lanes);
}

static weft_status open_lane(struct lane *lane, weft_device device, void *cuda_stream,
                             weft_error *error)
{
    weft_stream_options options = {.device = &device, .accepts_pinned = true};
    weft_status status = device.kind == WEFT_CPU
                             ? weft_stream_create(&lane->stream, device, nullptr, error)
                             : weft_stream_wrap(&lane->stream, cuda_stream, &options, error);
    if (status)
        return status;
    lane->pipeline = weft_pipeline_create(lane->stream);
    if (lane->pipeline && !pthread_setspecific(thread_end, lanes))
        return WEFT_OK;
    close_lane(lane);
    *error = (weft_error){WEFT_NO_MEMORY, "out of host memory"};
    return WEFT_NO_MEMORY;
}

static bool serves(const struct lane *lane, weft_device device, void *cuda_stream)
{
    weft_device own = weft_stream_device(lane->stream);
    if (own.kind != device.kind || own.index != device.index)
        return false;
    return own.kind == WEFT_CPU || weft_stream_wraps(lane->stream, cuda_stream);
}

weft_status npp_pipeline(weft_device device, void *cuda_stream, weft_pipeline **pipeline,
                         weft_error *error)
{
    int at = 0;
    while (at < KEPT_LANES && lanes[at].stream && !serves(&lanes[at], device, cuda_stream))
        at++;
    if (at == KEPT_LANES)
        close_lane(&lanes[--at]);
    struct lane lane = lanes[at];
    weft_status status = lane.stream ? WEFT_OK : open_lane(&lane, device, cuda_stream, error);
    if (status)
        return status;
    memmove(lanes + 1, lanes, (size_t)at * sizeof lane);
    lanes[0] = lane;
    weft_pipeline_reset(lane.pipeline);
    *pipeline = lane.pipeline;
    return WEFT_OK;
}
