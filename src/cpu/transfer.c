#include "cpu/transfer.h"

#include <stdlib.h>

enum { SHORTEST_STREAM = 8 * CACHE_LINE };

static void find_planes(struct transfer *transfer, int field_count)
{
    int32_t size = transfer->fields[0].size;
    const struct access *access = transfer->access;
    int64_t pixel = llabs(transfer->stride), count = pixel / size;
    bool backwards = transfer->stride < 0;
    if ((!access->dense && field_count != count) ||
        (backwards && (access->is_store || access->run.shift)) || pixel % size || count < 2 ||
        count > MAX_PLANES)
        return;
    for (int plane = 0; plane < count; plane++)
        transfer->planes[plane] = -1;
    for (int i = 0; i < field_count; i++) {
        struct moved_field field = transfer->fields[i];
        if (field.size != size || field.offset % size || field.offset < 0 ||
            field.offset >= pixel || transfer->planes[field.offset / size] >= 0)
            return;
        transfer->planes[field.offset / size] = i;
    }
    transfer->plane_count = (int32_t)count;
}

struct transfer *transfer_for(struct compiler *compiler, int32_t index)
{
    const struct layer *layer = compiler->layer;
    const struct access *access = &layer->accesses[layer->instructions[index].source];
    int rank = compiler->pass->stage->rank;
    struct transfer *transfer = arena_allocate(compiler->arena, 1, sizeof *transfer);
    if (!transfer)
        return NULL;
    transfer->access = access;
    transfer->stride = access->terms[rank - 1].stride;
    transfer->is_packed = access_is_packed(access, rank);
    transfer->is_transposed = access_is_transposed(access, rank);
    int count = 0;
    for (int32_t i = index; i >= 0; i = next_alike(layer, i)) {
        const struct field *field = &access->fields[layer->instructions[i].part];
        transfer->fields[count++] = (struct moved_field){field->offset, scalar_size(field->type)};
    }
    find_planes(transfer, count);
    transfer->streams = access->is_store && compiler->streams &&
                        (transfer->plane_count || transfer->is_packed) &&
                        compiler->pass->tiling.width * transfer->stride >= SHORTEST_STREAM;
    transfer->expects = transfer->stride > 0 && transfer->stride <= CACHE_LINE &&
                        !compiler->several_rows && !transfer->streams &&
                        !(access->is_store && compiler->pass->stage->in_place);
    if (transfer->expects)
        compiler->expected_size += compiler->routine->capacity * transfer->stride;
    return transfer;
}
