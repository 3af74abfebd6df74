/* Arrays: memory that weft owns, from a stream's workspace. Transfers, and batches of mixed sizes.
 *
 * An array is valid in its stream's order: it may be destroyed while work queued on that stream
 * still uses it. Work on any other stream must be ordered by the caller. */
#ifndef WEFT_ARRAY_H
#define WEFT_ARRAY_H

#include "weft/stream.h"

/* Packed and uninitialised, on the stream's device. */
WEFT_API weft_status weft_array_create(weft_array **array, weft_stream *stream, weft_type type,
                                       int rank, const int64_t *shape, weft_error *error);
/* The same with the type, record, shape and axes of `layout`. */
WEFT_API weft_status weft_array_like(weft_array **array, weft_stream *stream,
                                     const weft_view *layout, weft_error *error);
/* The same in host memory, pinned for a GPU's stream so that weft_transfer need not wait. */
WEFT_API weft_status weft_array_pinned(weft_array **array, weft_stream *stream,
                                       const weft_view *layout, weft_error *error);
/* From any thread. Destroys the array's parts too. */
WEFT_API void weft_array_destroy(weft_array *array);

/* Lives as long as the array. For a result made of separate parts, its type is WEFT_NO_TYPE. */
WEFT_API const weft_view *weft_array_view(const weft_array *array);

/* The separate parts of a result, such as "value" and "index". They belong to the array. */
WEFT_API int weft_array_part_count(const weft_array *array);
WEFT_API const char *weft_array_part_name(const weft_array *array, int part);
/* NULL when there is no such part. */
WEFT_API weft_array *weft_array_part(const weft_array *array, const char *name);

/* For a result whose view is a capacity, its true length: one i64 on the device. Otherwise NULL. */
WEFT_API const weft_view *weft_array_count(const weft_array *array);
/* Waits for that count, and shortens the view, and those of the parts, to it. Does nothing to an
 * array without a count. */
WEFT_API weft_status weft_array_shorten(weft_array *array, weft_error *error);

/* A new array on the stream's device with the elements of a host view of any strides. The host's
 * memory is free again on return. */
WEFT_API weft_status weft_upload(weft_array **array, weft_stream *stream, const weft_view *host,
                                 weft_error *error);
/* Into a host view of the same type and shape and of any strides. Waits. */
WEFT_API weft_status weft_download(const weft_array *array, const weft_view *host,
                                   weft_error *error);
/* Queues a copy between views of one type and shape, each on the host or on the stream's device.
 * Pinned host memory is in use until the stream gets there; other host memory only until return. */
WEFT_API weft_status weft_transfer(weft_stream *stream, const weft_view *to, const weft_view *from,
                                   weft_error *error);

/* Gives an array to a pipeline, even when the call fails. Finishing into a new array may then reuse
 * its memory, after which the pipeline must be reset before it finishes anything else. */
WEFT_API weft_value weft_from_owned(weft_pipeline *pipeline, weft_array *array);
/* Takes an owned input back, unchanged; the pipeline then borrows it. NULL if it was reused. */
WEFT_API weft_array *weft_take_back(weft_value input);

/* Images of one type and channel count on the stream's device, each of its own size and row pitch,
 * with packed pixels. Their memory is borrowed. A batch may be destroyed while work queued on its
 * stream uses it, but a pipeline that names it must then be reset before it finishes more.
 *
 * With a NULL stream the images need no data, and the batch can be recorded but not run on: it
 * stands for batches of those sizes when a plan is prepared. */
WEFT_API weft_status weft_batch_create(weft_batch **batch, weft_stream *stream,
                                       const weft_view *images, int64_t count, weft_error *error);
/* An NHW or NHWC input for weft_from, with the largest height and width. */
WEFT_API const weft_view *weft_batch_view(const weft_batch *batch);
WEFT_API void weft_batch_destroy(weft_batch *batch);

#endif
