/* Steps that read memory, or turn coordinates into numbers. */
#include <string.h>

#include "base/sizes.h"
#include "cpu/transfer.h"

/* A pixel that is taken more than 2^MOST_DOUBLINGS times is worth a call of its own. */
enum { SQUARE = BLOCK * BLOCK, MOST_DOUBLINGS = 6 };

/* The functions here take one pointer for each field, and may write up to a block too many. The
 * analyser supposes that a loop which they call may change the count of fields. */
// NOLINTBEGIN(clang-analyzer-core.CallAndMessage)

static void split_pixels(const struct worker *worker, const struct transfer *transfer,
                         char *const *to, const char *pixels, int64_t count, int64_t readable)
{
    for (int32_t lead = 0; lead <= transfer->longest_lead; lead++) {
        char *planes[LARGEST_PIXEL];
        for (int i = 0; i < transfer->planes.count; i++)
            planes[i] = nullptr;
        for (int i = 0; i < transfer->field_count; i++)
            if (transfer->fields[i].lead == lead)
                planes[transfer->fields[i].plane] = to[i];
        planes_split(worker->loops, transfer->planes, planes, pixels + lead * transfer->stride,
                     count, readable);
    }
}

static void gather_fields(const struct worker *worker, const struct step *step, char *const *to,
                          const char *pixel, int64_t stride, int64_t count)
{
    const struct transfer *transfer = step->plan;
    for (int i = 0; i < step->output_count; i++) {
        struct moved_field field = transfer->fields[i];
        worker->loops->copies[size_class(field.size)](to[i], field.size, pixel + field.offset,
                                                      stride, count);
    }
}

/* A place for `count` points of each field. */
static void stage_fields(const struct worker *worker, const struct step *step, char **places,
                         int64_t count)
{
    const struct transfer *transfer = step->plan;
    char *next = worker->scratch + transfer->staged;
    for (int i = 0; i < step->output_count; i++) {
        places[i] = next;
        next += (round_up(count, BLOCK) + BLOCK) * transfer->fields[i].size;
    }
}

/* `count` pixels of the run, from `last` backwards. */
static void load_backwards(const struct worker *worker, const struct step *step, char *const *to,
                           const char *last, int64_t count)
{
    const struct transfer *transfer = step->plan;
    int64_t size = transfer->fields[0].size;
    char *forwards[MAX_FIELDS];
    stage_fields(worker, step, forwards, count);
    split_pixels(worker, transfer, forwards, last + (count - 1) * transfer->stride, count, count);
    for (int i = 0; i < step->output_count; i++)
        worker->loops->copies[size_class((int)size)](to[i], size, forwards[i] + (count - 1) * size,
                                                     -size, count);
}

/* `count` pixels of the run, from the one that x takes. */
static void load_pixels(const struct worker *worker, const struct step *step, char *const *to,
                        struct row row, int64_t x, int64_t count)
{
    const struct transfer *transfer = step->plan;
    int64_t offset = transfer->access->run.offset, shift = transfer->access->run.shift;
    int64_t first = (x + offset) >> shift, end = ((row.run_end - 1 + offset) >> shift) + 1;
    const char *pixels = row.start + first * transfer->stride;
    if (transfer->planes.count && transfer->stride < 0)
        load_backwards(worker, step, to, pixels, count);
    else if (transfer->planes.count)
        split_pixels(worker, transfer, to, pixels, count, end - first);
    else
        gather_fields(worker, step, to, pixels, transfer->stride, count);
}

/* For a run that takes each pixel 2^shift times, from the first of those. The pixels double on each
 * way between their staged places and `to`. */
static void load_repeated(const struct worker *worker, const struct step *step, char *const *to,
                          struct row row, int64_t x, int64_t count)
{
    const struct transfer *transfer = step->plan;
    int64_t shift = transfer->access->run.shift;
    char *staged[MAX_FIELDS];
    stage_fields(worker, step, staged, divide_up(count, 2));
    char *const *places[] = {to, staged};
    load_pixels(worker, step, places[shift % 2], row, x, ((count - 1) >> shift) + 1);
    for (int i = 0; i < step->output_count; i++) {
        merge_loop *merge = worker->loops->merges[size_class(transfer->fields[i].size)][2];
        for (int64_t left = shift; left > 0; left--) {
            struct operand twice[] = {{places[left % 2][i], 1}, {places[left % 2][i], 1}};
            merge(places[1 - left % 2][i], twice, ((count - 1) >> left) + 1);
        }
    }
}

/* One point of a cluster, whose columns may lie beyond a border. */
static void load_columns(const struct worker *worker, const struct transfer *transfer,
                         char *const *to, struct row row, int64_t x)
{
    const struct access *cluster = transfer->cluster;
    const struct term *term = x_term(worker, cluster);
    for (int i = 0; i < transfer->field_count; i++) {
        struct moved_field field = transfer->fields[i];
        int64_t column = chain_follow(&term->chain, x * cluster->step + field.column, &row.unused);
        memcpy(to[i],
               row.start + (column - cluster->run.offset - field.column) * term->stride +
                   field.offset,
               (size_t)field.size);
    }
}

/* Loads 1 to `limit` points from x on, and says how many. */
static int64_t load_some(const struct worker *worker, const struct step *step, char *const *to,
                         struct row row, int64_t x, int64_t limit)
{
    const struct transfer *transfer = step->plan;
    const struct access *access = transfer->access;
    int64_t in_run = x < access->run.begin ? 0 : smaller(limit, row.run_end - x);
    if (in_run > 0 && access->run.shift == 0) {
        load_pixels(worker, step, to, row, x, in_run);
        return in_run;
    }
    if (in_run > 0 && access->run.shift <= MOST_DOUBLINGS &&
        ((x + access->run.offset) & ((1 << access->run.shift) - 1)) == 0) {
        load_repeated(worker, step, to, row, x, in_run);
        return in_run;
    }
    if (transfer->cluster) {
        load_columns(worker, transfer, to, row, x);
        return 1;
    }
    struct piece piece = chain_piece(&x_term(worker, access)->chain, x, limit);
    gather_fields(worker, step, to, row.start + piece.first * transfer->stride,
                  piece.step * transfer->stride, piece.count);
    return piece.count;
}

static void load_row(const struct worker *worker, const struct step *step, char **to,
                     struct row row, int64_t x, int64_t width)
{
    const struct transfer *transfer = step->plan;
    for (int64_t done = 0; done < width;) {
        int64_t count = load_some(worker, step, to, row, x + done, width - done);
        for (int i = 0; i < step->output_count; i++)
            to[i] += count * transfer->fields[i].size;
        done += count;
    }
}

/* A square of whole blocks from `corner` on, into rows of `width` points. */
static void load_square(const struct worker *worker, const struct step *step, char *const *to,
                        int64_t width, const char *corner)
{
    const struct transfer *transfer = step->plan;
    int64_t y_stride = x_term(worker, transfer->access)[-1].stride;
    bool is_packed = step->output_count == 1 && y_stride == transfer->fields[0].size;
    char *columns[MAX_FIELDS], *next[MAX_FIELDS];
    stage_fields(worker, step, columns, SQUARE);
    for (int64_t x = 0; x < BLOCK && !is_packed; x++) {
        for (int i = 0; i < step->output_count; i++)
            next[i] = columns[i] + x * BLOCK * transfer->fields[i].size;
        if (transfer->planes.count)
            split_pixels(worker, transfer, next, corner + x * transfer->stride, BLOCK, BLOCK);
        else
            gather_fields(worker, step, next, corner + x * transfer->stride, y_stride, BLOCK);
    }
    for (int i = 0; i < step->output_count; i++) {
        int64_t size = transfer->fields[i].size;
        worker->loops->transposes[size_class((int)size)](
            to[i], width * size, is_packed ? corner + transfer->fields[0].offset : columns[i],
            is_packed ? transfer->stride : BLOCK * size);
    }
}

static void load_transposed(const struct worker *worker, const struct step *step, char *const *to,
                            struct row row, const struct strip *strip)
{
    const struct transfer *transfer = step->plan;
    int64_t y_stride = x_term(worker, transfer->access)[-1].stride;
    for (int64_t y = 0, rows; y < strip->rows; y += rows) {
        rows = smaller(BLOCK, strip->rows - y);
        for (int64_t x = 0; x < strip->width; x += BLOCK) {
            int64_t width = smaller(BLOCK, strip->width - x);
            const char *corner = row.start + y * y_stride + (strip->x + x) * transfer->stride;
            char *places[MAX_FIELDS];
            for (int i = 0; i < step->output_count; i++)
                places[i] = to[i] + (y * strip->width + x) * transfer->fields[i].size;
            if (rows * width == SQUARE)
                load_square(worker, step, places, strip->width, corner);
            for (int64_t done = 0; done < rows && rows * width < SQUARE; done++) {
                gather_fields(worker, step, places, corner + done * y_stride, transfer->stride,
                              width);
                for (int i = 0; i < step->output_count; i++)
                    places[i] += strip->width * transfer->fields[i].size;
            }
        }
    }
}

// NOLINTEND(clang-analyzer-core.CallAndMessage)

static void run_load(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct transfer *transfer = step->plan;
    const struct access *access = transfer->access;
    struct row row = access_row(worker, access, strip->y);
    if (transfer->borrows && strip->rows == 1 && strip->x >= access->run.begin &&
        strip->x + round_up(strip->count, BLOCK) <= row.run_end) {
        strip->slots[step->outputs[0]].at = row.start + transfer->fields[0].offset +
                                            (strip->x + access->run.offset) * transfer->stride;
        return;
    }
    char *to[MAX_FIELDS];
    for (int i = 0; i < step->output_count; i++) {
        struct slot *slot = &strip->slots[step->outputs[i]];
        to[i] = slot->at = slot->home;
    }
    if (transfer->is_transposed) {
        load_transposed(worker, step, to, row, strip);
        return;
    }
    load_row(worker, step, to, row, strip->x, strip->width);
    for (int64_t y = strip->y + 1; y < strip->y + strip->rows; y++) {
        access_next_row(worker, access, &row, y);
        load_row(worker, step, to, row, strip->x, strip->width);
    }
}

static void run_uniform_load(struct worker *worker, const struct step *step,
                             const struct strip *strip)
{
    const struct transfer *transfer = step->plan;
    char *to[MAX_FIELDS];
    for (int i = 0; i < step->output_count; i++)
        to[i] = strip->slots[step->outputs[i]].at;
    int64_t x = chain_piece(&x_term(worker, transfer->access)->chain, strip->x, 1).first;
    const char *pixel = access_row(worker, transfer->access, strip->y).start + x * transfer->stride;
    gather_fields(worker, step, to, pixel, 0, BLOCK);
}

bool add_load(struct compiler *compiler, int32_t index)
{
    const struct layer *layer = compiler->layer;
    struct value *values = compiler->routine->values;
    enum varies varies = values[index].varies;
    if (loads_short_columns(compiler, index))
        return add_short_columns(compiler, index);
    struct transfer *transfer = transfer_for(compiler, index);
    struct step *step = add_step(compiler, varies == VARIES_BY_POINT ? run_load : run_uniform_load,
                                 varies, 0, count_alike(layer, index));
    if (!transfer || !step)
        return false;
    step->plan = transfer;
    int64_t capacity = compiler->routine->capacity, staged_size = 0;
    for (int32_t i = index, field = 0; i >= 0; i = next_alike(layer, i)) {
        step->outputs[field++] = i;
        values[i].may_borrow = true;
        staged_size += strip_size(transfer->is_transposed ? SQUARE : capacity, values[i].type);
    }
    if (varies != VARIES_BY_POINT)
        return true;
    transfer->borrows = transfer->is_packed && !compiler->pass->stage->in_place &&
                        !(values[index].in_ring && !compiler->routine->lends_rows);
    if (transfer->access->run.shift > 0 || transfer->is_transposed ||
        (transfer->planes.count && transfer->stride < 0))
        transfer->staged = reserve(compiler, staged_size);
    return true;
}

static void run_position(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct access *access = step->plan;
    const struct term *term = x_term(worker, access);
    int size = scalar_size(step->instruction->type);
    ramp_loop *ramp = worker->loops->ramps[size_class(size)];
    char *to = strip->slots[step->outputs[0]].at;
    for (int64_t y = strip->y; y < strip->y + strip->rows; y++) {
        bool unused = false;
        int64_t start = row_offset(worker, access, y, term[-1].stride, &unused);
        for (int64_t done = 0; done < strip->width;) {
            struct piece piece = chain_piece(&term->chain, strip->x + done, strip->width - done);
            int64_t first = start + piece.first * term->stride;
            if (step->varies != VARIES_BY_POINT) {
                ramp(to, first, 0, BLOCK);
                return;
            }
            ramp(to, first, piece.step * term->stride, piece.count);
            to += piece.count * size;
            done += piece.count;
        }
    }
}

bool add_position(struct compiler *compiler, int32_t index)
{
    const struct instruction *instruction = &compiler->layer->instructions[index];
    struct step *step =
        add_step(compiler, run_position, compiler->routine->values[index].varies, 0, 1);
    if (!step)
        return false;
    step->instruction = instruction;
    step->plan = &compiler->layer->accesses[instruction->source];
    step->outputs[0] = index;
    return true;
}
