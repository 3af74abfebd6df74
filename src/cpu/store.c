/* Steps that write memory. They touch exactly the strip's pixels. */
#include <string.h>

#include "base/sizes.h"
#include "cpu/transfer.h"

static void merge_pixels(const struct worker *worker, const struct transfer *transfer, char *pixels,
                         const struct operand *from, int64_t count)
{
    static const union scalar zeros[BLOCK];
    struct operand planes[LARGEST_PIXEL];
    for (int i = 0; i < transfer->planes.count; i++)
        planes[i] = (struct operand){(const char *)zeros, 0};
    for (int i = 0; i < transfer->field_count; i++)
        planes[transfer->fields[i].plane] = from[i];
    planes_merge(worker->loops, transfer->planes, pixels, planes, count);
}

static void stream_pixels(const struct worker *worker, const struct transfer *transfer,
                          char *pixels, const struct operand *from, int64_t count)
{
    if (transfer->planes.count) {
        char *merged = worker->scratch + transfer->spare;
        merge_pixels(worker, transfer, merged, from, round_up(count, BLOCK));
        worker->loops->stream(pixels, merged, count * transfer->stride);
        // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): a store has a field
    } else if (pixels + transfer->fields[0].offset != from->at) {
        worker->loops->stream(pixels + transfer->fields[0].offset, from->at,
                              count * transfer->stride);
    }
}

static void spread_fields(const struct worker *worker, const struct step *step, char *pixel,
                          int64_t stride, const struct operand *from, int64_t count)
{
    const struct transfer *transfer = step->plan;
    for (int i = 0; i < step->input_count; i++) {
        struct moved_field field = transfer->fields[i];
        if (pixel + field.offset != from[i].at || stride != field.size)
            worker->loops->copies[size_class(field.size)](pixel + field.offset, stride, from[i].at,
                                                          from[i].step * field.size, count);
    }
}

/* Stores 1 to `limit` points from x on, and says how many. */
static int64_t store_some(const struct worker *worker, const struct step *step, struct row row,
                          const struct operand *from, int64_t x, int64_t limit)
{
    const struct transfer *transfer = step->plan;
    const struct access *access = transfer->access;
    bool in_run = x >= access->run.begin && x < row.run_end && access->run.shift == 0;
    struct piece piece =
        in_run ? (struct piece){x + access->run.offset, 1, smaller(limit, row.run_end - x), false}
               : chain_piece(&x_term(worker, access)->chain, x, limit);
    char *pixels = row.start + piece.first * transfer->stride;
    if (row.unused || piece.unused)
        return piece.count;
    if (in_run && transfer->streams)
        stream_pixels(worker, transfer, pixels, from, piece.count);
    else if (in_run && transfer->planes.count)
        merge_pixels(worker, transfer, pixels, from, piece.count);
    else
        spread_fields(worker, step, pixels, piece.step * transfer->stride, from, piece.count);
    return piece.count;
}

static void run_store(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct transfer *transfer = step->plan;
    struct operand from[MAX_FIELDS];
    for (int i = 0; i < step->input_count; i++)
        from[i] = strip->slots[step->inputs[i]].operand;
    struct row row = access_row(worker, transfer->access, strip->y);
    for (int64_t y = strip->y; y < strip->y + strip->rows; y++) {
        if (y > strip->y)
            access_next_row(worker, transfer->access, &row, y);
        for (int64_t done = 0; done < strip->width;) {
            int64_t count =
                store_some(worker, step, row, from, strip->x + done, strip->width - done);
            for (int i = 0; i < step->input_count; i++)
                from[i].at += count * transfer->fields[i].size * from[i].step;
            done += count;
        }
    }
}

bool add_store(struct compiler *compiler, int32_t index)
{
    const struct layer *layer = compiler->layer;
    struct routine *routine = compiler->routine;
    struct transfer *transfer = transfer_for(compiler, index);
    struct step *step =
        add_step(compiler, run_store, VARIES_BY_POINT, count_alike(layer, index), 0);
    if (!transfer || !step)
        return false;
    step->plan = transfer;
    for (int32_t i = index, field = 0; i >= 0; i = next_alike(layer, i))
        step->inputs[field++] = layer->instructions[i].operands[0];
    struct value *value = &routine->values[step->inputs[0]];
    transfer->streams &= transfer->planes.count || value->varies == VARIES_BY_POINT;
    if (transfer->streams && transfer->planes.count)
        transfer->spare = reserve_hot(compiler, transfer->planes.count *
                                                    strip_size(routine->capacity, value->type));
    if ((!transfer->streams || value->can_stream) && transfer->is_packed &&
        value->varies == VARIES_BY_POINT && !value->may_borrow && !value->is_placed) {
        value->is_placed = true;
        value->streams = transfer->streams;
        routine->placements[routine->placement_count++] =
            (struct placed_store){transfer->access, step->inputs[0]};
    }
    return true;
}

/* A bit for each of a block's flags, set where that is not 0. */
static u64 flag_bits(const u8 *flags)
{
    const u64 low = 0x7F7F7F7F7F7F7F7F, gathering = 0x0002040810204081;
    u64 bits = 0;
    for (int at = 0; at < BLOCK; at += 8) {
        u64 eight;
        memcpy(&eight, flags + at, sizeof eight);
        bits |= ((((eight & low) + low) | eight) & ~low) * gathering >> 56 << at;
    }
    return bits;
}

/* Goes from one set bit to the next, since a branch on each flag would often miss. */
static inline void scatter(char *start, const struct instruction *instruction, const char *values,
                           const i64 *positions, const u8 *flags, int64_t count, size_t size)
{
    int64_t limit = instruction->limit, stride = instruction->stride;
    for (int64_t at = 0; at < count; at += BLOCK) {
        u64 wanted = flag_bits(flags + at) & UINT64_MAX >> larger(0, at + BLOCK - count);
        for (; wanted; wanted &= wanted - 1) {
            int64_t i = at + __builtin_ctzll(wanted);
            if ((u64)positions[i] < (u64)limit)
                memcpy(start + positions[i] * stride, values + (size_t)i * size, size);
        }
    }
}

static void run_scatter(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct access *access = step->plan;
    const struct instruction *instruction = step->instruction;
    const struct field *field = &access->fields[instruction->part];
    char *start = buffer_address(&worker->buffers[access->buffer], worker->bindings) +
                  access->offset + field->offset;
    const char *values = strip->slots[step->inputs[0]].at;
    const i64 *positions = (const i64 *)strip->slots[step->inputs[1]].at;
    const u8 *flags = (const u8 *)strip->slots[step->inputs[2]].at;
    switch (scalar_size(field->type)) {
    case 1:
        scatter(start, instruction, values, positions, flags, strip->count, 1);
        break;
    case 2:
        scatter(start, instruction, values, positions, flags, strip->count, 2);
        break;
    case 4:
        scatter(start, instruction, values, positions, flags, strip->count, 4);
        break;
    default:
        scatter(start, instruction, values, positions, flags, strip->count, 8);
    }
}

bool add_scatter(struct compiler *compiler, int32_t index)
{
    const struct instruction *instruction = &compiler->layer->instructions[index];
    int32_t inputs[3];
    for (int i = 0; i < 3; i++) {
        int32_t operand = instruction->operands[i];
        enum scalar_type type = i == 1 ? SCALAR_i64 : compiler->routine->values[operand].type;
        inputs[i] = add_strip_of(compiler, operand, type);
        if (inputs[i] == NO_VALUE)
            return false;
    }
    struct step *step = add_step(compiler, run_scatter, VARIES_BY_POINT, 3, 0);
    if (!step)
        return false;
    step->instruction = instruction;
    step->plan = &compiler->layer->accesses[instruction->source];
    memcpy(step->inputs, inputs, sizeof inputs);
    return true;
}
