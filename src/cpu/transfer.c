#include "cpu/transfer.h"

#include <stdlib.h>

enum { SHORTEST_STREAM = 8 * CACHE_LINE, SHORTEST_EXPECTED = 5 * CACHE_LINE };

/* Splitting this many bytes costs about as much as copying one field by itself. */
enum { SPLIT_FOR_A_FIELD = 16 };

static void find_planes(struct transfer *transfer, int64_t stride)
{
    const struct access *access = transfer->access;
    int32_t size = transfer->fields[0].size;
    int32_t pixel = (int32_t)smaller(llabs(stride), LARGEST_PIXEL + 1);
    struct planes planes = {pixel / size, size};
    if ((!access->dense && transfer->field_count != planes.count) ||
        (stride < 0 && (access->is_store || access->run.shift || transfer->is_transposed)) ||
        pixel % size || !planes_have_loops(planes) ||
        (planes.count > MAX_PLANES && pixel > SPLIT_FOR_A_FIELD * transfer->field_count))
        return;
    for (int i = 0; i < transfer->field_count; i++) {
        struct moved_field *field = &transfer->fields[i];
        field->plane = field->offset % pixel / size;
        field->lead = field->offset / pixel;
        if (field->size != size || field->offset % size || field->offset < 0 ||
            (field->lead > 0 && !transfer->cluster))
            return;
        for (int k = 0; k < i; k++)
            if (transfer->fields[k].offset == field->offset)
                return;
        transfer->longest_lead = (int32_t)larger(transfer->longest_lead, field->lead);
    }
    transfer->planes = planes;
}

/* Its run has the points whose columns, rounded up to whole steps, are all in the cluster's run. */
static const struct access *as_wide_pixels(struct arena *arena, const struct access *cluster,
                                           int x_axis)
{
    struct access *wide = arena_copy(arena, cluster, 1, sizeof *cluster);
    if (!wide)
        return nullptr;
    int64_t step = cluster->step, stride = cluster->terms[x_axis].stride;
    wide->step = wide->columns = 0;
    wide->terms[x_axis] = (struct term){step * stride};
    wide->pixel_size *= cluster->step;
    wide->offset += cluster->run.offset * stride;
    wide->run.offset = 0;
    wide->run.begin = divide_up(cluster->run.begin, step);
    wide->run.end = cluster->run.end / step + 1 - divide_up(cluster->columns, step);
    return wide;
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
    if (access->step) {
        transfer->cluster = access;
        access = as_wide_pixels(compiler->arena, access, rank - 1);
        if (!access)
            return nullptr;
    }
    transfer->access = access;
    transfer->stride = access->terms[rank - 1].stride;
    transfer->is_packed = !transfer->cluster && access_is_packed(access, rank);
    transfer->is_transposed = compiler->several_rows && access_is_transposed(access, rank);
    for (int32_t i = index; i >= 0; i = next_alike(layer, i)) {
        const struct field *field = &access->fields[layer->instructions[i].part];
        int32_t before = transfer->cluster ? field->column * transfer->cluster->pixel_size : 0;
        transfer->fields[transfer->field_count++] =
            (struct moved_field){before + field->offset, scalar_size(field->type), field->column};
    }
    find_planes(transfer, access->terms[rank - 1 - transfer->is_transposed].stride);
    transfer->streams = access->is_store && compiler->streams &&
                        (transfer->planes.count || transfer->is_packed) &&
                        compiler->pass->tiling.width * transfer->stride >= SHORTEST_STREAM;
    if (!transfer->streams)
        expect(compiler, transfer);
    return transfer;
}
