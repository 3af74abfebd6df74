#include "runtime/batch.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/sizes.h"
#include "graph/view.h"
#include "runtime/array.h"
#include "runtime/blame.h"
#include "runtime/layout.h"
#include "runtime/overlap.h"

struct whole_batch {
    weft_batch batch;
    struct digest sizes;
    weft_view image; /* the first one */
    struct batch_item items[];
};

static const struct whole_batch *whole_of(const weft_batch *batch)
{
    return (const struct whole_batch *)batch;
}

struct digest batch_sizes(const weft_batch *batch)
{
    return whole_of(batch)->sizes;
}

/* `image` with the item's memory and size. */
static weft_view item_view(weft_view image, const struct batch_item *item)
{
    image.data = item->data;
    image.shape[0] = item->height;
    image.shape[1] = item->width;
    image.strides[0] = item->row_stride;
    return image;
}

static struct batch_item item_of(const weft_view *image)
{
    return (struct batch_item){image->data, image->strides[0], image->shape[1], image->shape[0]};
}

bool batch_overlaps(const weft_batch *batch, const weft_view *view)
{
    for (int64_t i = 0; i < batch->count; i++) {
        weft_view image = item_view(whole_of(batch)->image, &batch->items[i]);
        if (views_overlap(&image, view))
            return true;
    }
    return false;
}

static weft_status check_image(weft_stream *stream, const weft_view *image, const weft_view *first,
                               weft_error *error)
{
    weft_status status = check_plain_view(image, error);
    if (status)
        return status;
    struct shape shape = view_shape(image);
    if (image->rank > 3 || shape.roles[0] != 'H' || shape.roles[1] != 'W' ||
        (image->rank == 3 && shape.roles[2] != 'C'))
        return fail(error, WEFT_INVALID, "expected the axes HW or HWC, got '%.8s'", shape.roles);
    if (!weft_view_length(image))
        return fail(error, WEFT_INVALID, "expected at least one pixel, got none");
    struct batch_item item = item_of(image);
    weft_view expected = item_view(packed_layout(first, weft_stream_device(stream)), &item);
    status = expect_type_and_shape(&expected, image, error);
    if (!status)
        status = expect_strides(&expected, image, error);
    if (status || !stream)
        return status;
    status = stream_check_device(stream, image, error);
    return status ? status : stream_check_memory(stream, image, error);
}

static weft_status fill_batch(struct whole_batch *whole, weft_stream *stream,
                              const weft_view *images, int64_t count, weft_error *error)
{
    weft_view *view = &whole->batch.view;
    *view = (weft_view){
        .device = weft_stream_device(stream),
        .type = images->type,
        .record = images->record,
        .rank = images->rank + 1,
        .shape = {count, 0, 0, images->rank == 3 ? images->shape[2] : 0},
        .axes = {'N', 'H', 'W', images->rank == 3 ? 'C' : '\0'},
    };
    for (int64_t i = 0; i < count; i++) {
        whole->items[i] = item_of(&images[i]);
        whole->sizes = digest_add(whole->sizes, images[i].shape, 2 * sizeof(int64_t));
        view->shape[1] = larger(view->shape[1], images[i].shape[0]);
        view->shape[2] = larger(view->shape[2], images[i].shape[1]);
    }
    weft_status status = check_sizes(view->rank, view->shape, weft_view_element_size(view), error);
    if (status)
        return status;
    view_pack(view);
    whole->image = packed_layout(images, view->device);
    whole->batch.count = count;
    whole->batch.items = whole->items;
    view->batch = &whole->batch;
    if (!stream)
        return WEFT_OK;
    weft_view bytes = {
        .data = whole->items,
        .type = WEFT_U8,
        .rank = 1,
        .shape = {count * (int64_t)sizeof whole->items[0]},
        .strides = {1},
    };
    status = weft_upload(&whole->batch.table, stream, &bytes, error);
    if (!status)
        view->data = whole->batch.table->view.data;
    return status;
}

weft_status weft_batch_create(weft_batch **batch, weft_stream *stream, const weft_view *images,
                              int64_t count, weft_error *error)
{
    if (!batch)
        return fail(error, WEFT_INVALID, "batch is NULL");
    *batch = nullptr;
    if (!images || count < 1 || count > INT32_MAX)
        return fail(error, WEFT_INVALID, "a batch takes from 1 to %d images", INT32_MAX);
    weft_status status =
        stream ? stream_refuse_capture(stream, "creating a batch", error) : WEFT_OK;
    for (int i = 0; i < count && !status; i++)
        status =
            blame_port(check_image(stream, &images[i], images, error), "image", nullptr, i, error);
    if (status)
        return status;
    struct whole_batch *whole = calloc(1, sizeof *whole + (size_t)count * sizeof whole->items[0]);
    if (!whole)
        return fail_no_memory(error);
    status = fill_batch(whole, stream, images, count, error);
    if (status)
        free(whole);
    else
        *batch = &whole->batch;
    return status;
}

const weft_view *weft_batch_view(const weft_batch *batch)
{
    return batch ? &batch->view : nullptr;
}

void weft_batch_destroy(weft_batch *batch)
{
    if (batch)
        weft_array_destroy(batch->table);
    free(batch);
}
