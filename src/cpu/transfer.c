#include "cpu/transfer.h"

#include <stdlib.h>

enum { SHORTEST_STREAM = 8 * CACHE_LINE, SHORTEST_EXPECTED = 5 * CACHE_LINE };

static void find_planes(struct transfer *transfer, int field_count, int64_t stride)
{
    int32_t size = transfer->fields[0].size;
    const struct access *access = transfer->access;
    int64_t pixel = llabs(stride), count = pixel / size;
    bool backwards = stride < 0;
    if ((!access->dense && field_count != count) ||
        (backwards && (access->is_store || access->run.shift || transfer->is_transposed)) ||
        pixel % size || count < 2 || count > MAX_PLANES)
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

static void expect(struct compiler *compiler, const struct transfer *transfer)
{
    struct routine *routine = compiler->routine;
    int64_t stride = llabs(transfer->stride);
    if (stride > CACHE_LINE || routine->capacity * stride < SHORTEST_EXPECTED ||
        compiler->several_rows || routine->expected_count == MOST_EXPECTED ||
        (transfer->access->is_store && compiler->pass->stage->in_place))
        return;
    routine->expected[routine->expected_count++] = transfer->access;
    compiler->expected_size += routine->capacity * stride;
}

struct transfer *transfer_for(struct compiler *compiler, int32_t index)
{
    const struct layer *layer = compiler->layer;
    const struct access *access = &layer->accesses[layer->instructions[index].source];
    int rank = compiler->pass->stage->rank;
    struct transfer *transfer = arena_allocate(compiler->arena, 1, sizeof *transfer);
    if (!transfer)
        return nullptr;
    transfer->access = access;
    transfer->stride = access->terms[rank - 1].stride;
    transfer->is_packed = access_is_packed(access, rank);
    transfer->is_transposed = compiler->several_rows && access_is_transposed(access, rank);
    int count = 0;
    for (int32_t i = index; i >= 0; i = next_alike(layer, i)) {
        const struct field *field = &access->fields[layer->instructions[i].part];
        transfer->fields[count++] = (struct moved_field){field->offset, scalar_size(field->type)};
    }
    find_planes(transfer, count, access->terms[rank - 1 - transfer->is_transposed].stride);
    transfer->streams = access->is_store && compiler->streams &&
                        (transfer->plane_count || transfer->is_packed) &&
                        compiler->pass->tiling.width * transfer->stride >= SHORTEST_STREAM;
    if (!transfer->streams)
        expect(compiler, transfer);
    return transfer;
}
