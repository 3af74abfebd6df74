/* Windows, and the rings of rows that they read.
 *
 * A tile is walked from the top. For each row of the body, a windowed layer first computes the row
 * that lies its halo further down, as wide as the tile and its halo. Rings hold only rows within
 * the layer's bounds: a window picks the row that the border names. Beyond the left and the right
 * bound, points are copied in. */
#include <string.h>

#include "base/sizes.h"
#include "cpu/compound.h"
#include "cpu/worker.h"

/* The elements of weight other than 0, in row-major order. */
struct kernel {
    taps_loop *loop;
    int count;
    bool weighted;
    int8_t rows[MAX_TAPS], columns[MAX_TAPS]; /* from the top left */
    _Alignas(union scalar) char weights[MAX_TAPS * sizeof(union scalar)];
};

struct window_plan {
    const struct window *window;
    const struct routine *source;
    const struct product *product;
    struct ending ending;
    union scalar start;
    int source_size;
    struct kernel across; /* the whole window, unless it is separable */
    struct kernel down;
    int64_t ring, pitch; /* of a separable window's row results */
};

/* Where in its ring a layer's point at x = 0 would lie. Computed points start on a whole block. */
static int64_t ring_origin(const struct worker *worker, const struct layer *layer)
{
    int64_t left = worker->tile_x - layer->halo_x;
    return (left < layer->x.begin ? (left - layer->x.begin) & (BLOCK - 1) : 0) - left;
}

static char *ring_row(const struct worker *worker, const struct routine *routine,
                      const struct product *product, int64_t y)
{
    uint64_t turn = (uint64_t)(y - routine->layer->y.begin) % (uint32_t)routine->ring_rows;
    return worker->scratch + product->ring + (int64_t)turn * product->pitch;
}

static int64_t folded(int64_t at, struct range bounds, enum border border)
{
    return bounds.begin + border_index(at - bounds.begin, bounds.end - bounds.begin, border);
}

static void copy_border(const struct layer *layer, char *row, int64_t origin, int size,
                        struct range computed, struct range beyond)
{
    for (int64_t x = beyond.begin; x < beyond.end; x++) {
        int64_t from = folded(x, layer->x, layer->border);
        if (from >= computed.begin && from < computed.end)
            memcpy(row + (origin + x) * size, row + (origin + from) * size, (size_t)size);
    }
}

static void run_windowed_row(struct worker *worker, const struct routine *routine, int64_t y,
                             struct range tile)
{
    const struct layer *layer = routine->layer;
    struct range read = {tile.begin - layer->halo_x, tile.end + layer->halo_x};
    struct range computed = {larger(read.begin, layer->x.begin), smaller(read.end, layer->x.end)};
    if (y < layer->y.begin || y >= layer->y.end || computed.begin >= computed.end)
        return;
    int64_t origin = ring_origin(worker, layer);
    for (int i = 0; i < routine->product_count; i++) {
        const struct product *product = &routine->products[i];
        slot_place(&routine_slots(worker, routine)[product->value],
                   ring_row(worker, routine, product, y) +
                       (origin + computed.begin) * scalar_size(product->type));
    }
    routine_run(worker, routine, y, computed.begin, 1, computed.end - computed.begin);
    struct range left = {larger(read.begin, computed.begin - layer->halo_x), computed.begin};
    struct range right = {computed.end, smaller(read.end, computed.end + layer->halo_x)};
    for (int i = 0; i < routine->product_count; i++) {
        char *row = ring_row(worker, routine, &routine->products[i], y);
        int size = scalar_size(routine->products[i].type);
        copy_border(layer, row, origin, size, computed, left);
        copy_border(layer, row, origin, size, computed, right);
    }
}

void run_rows(struct worker *worker, struct range y, struct range x)
{
    const struct pass *pass = worker->pass;
    worker->tile_x = x.begin;
    for (int64_t row = y.begin - 2 * (int64_t)pass->halo_y; row < y.end; row++) {
        for (int i = 0; i < pass->stage->layer_count; i++) {
            const struct layer *layer = &pass->stage->layers[i];
            if (layer->kind == LAYER_WINDOWED && row + layer->halo_y >= y.begin - layer->halo_y)
                run_windowed_row(worker, &pass->routines[i], row + layer->halo_y, x);
        }
        if (row >= y.begin)
            routine_run(worker, &pass->routines[pass->stage->body], row, x.begin, 1,
                        x.end - x.begin);
    }
}

/* `rows` are those of the window, each at its left column. */
static void run_kernel(const struct window_plan *plan, const struct kernel *kernel, char *out,
                       const char *const *rows, struct ending ending, int64_t count)
{
    const char *sources[MAX_TAPS];
    for (int i = 0; i < kernel->count; i++)
        sources[i] = rows[kernel->rows[i]] + (ptrdiff_t)kernel->columns[i] * plan->source_size;
    struct taps taps = {.count = kernel->count,
                        .sources = sources,
                        .weights = kernel->weighted ? kernel->weights : NULL,
                        .start = plan->start,
                        .shift = ending.shift,
                        .to_even = ending.to_even};
    kernel->loop(out, &taps, count);
}

static void run_window(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct window_plan *plan = step->plan;
    const struct window *window = plan->window;
    const struct layer *layer = plan->source->layer;
    if (strip->y < layer->y.begin || strip->y >= layer->y.end)
        return;
    int64_t left = (ring_origin(worker, layer) + strip->x - window->width / 2) * plan->source_size;
    struct kept_rows *kept =
        window->separable ? kept_rows_for(worker, step, strip, window->height) : NULL;
    const char *rows[MAX_WINDOW_SIDE];
    for (int i = 0; i < window->height; i++) {
        int64_t y = folded(strip->y + i - window->height / 2, layer->y, layer->border);
        if (!kept) {
            rows[i] = ring_row(worker, plan->source, plan->product, y) + left;
            continue;
        }
        int64_t row = y - layer->y.begin, turn = row % window->height;
        char *results = worker->scratch + plan->ring + turn * plan->pitch;
        if (kept->rows[turn] != row) {
            const char *source = ring_row(worker, plan->source, plan->product, y) + left;
            run_kernel(plan, &plan->across, results, &source, (struct ending){0}, strip->count);
            kept->rows[turn] = row;
        }
        rows[i] = results;
    }
    run_kernel(plan, kept ? &plan->down : &plan->across, strip->slots[step->outputs[0]].at, rows,
               plan->ending, strip->count);
}

static void fill_kernel(struct kernel *kernel, const struct instruction *instruction,
                        const double *weights, int height, int width)
{
    size_t size = (size_t)scalar_size(instruction->type);
    for (int i = 0; i < height * width; i++) {
        if (weights[i] == 0)
            continue;
        union scalar weight =
            scalar_convert((union scalar){.as_f64 = weights[i]}, SCALAR_f64,
                           scalar_is_float(instruction->type) ? instruction->type : SCALAR_i64);
        memcpy(kernel->weights + (size_t)kernel->count * size, &weight, size);
        kernel->weighted |= weights[i] != 1 && instruction->combine == COMBINE_ADD;
        kernel->rows[kernel->count] = (int8_t)(i / width);
        kernel->columns[kernel->count++] = (int8_t)(i % width);
    }
}

static void plan_kernels(struct compiler *compiler, struct window_plan *plan,
                         const struct instruction *instruction, enum scalar_type result)
{
    const struct loops *loops = compiler->pass->loops;
    const struct window *window = plan->window;
    enum scalar_type from = plan->product->type, sum = instruction->type;
    if (!window->separable) {
        fill_kernel(&plan->across, instruction, window->weights, window->height, window->width);
        plan->across.loop = loops->taps[instruction->combine][from][sum][result];
        return;
    }
    fill_kernel(&plan->across, instruction, window->weights, 1, window->width);
    fill_kernel(&plan->down, instruction, window->weights + window->width, window->height, 1);
    plan->across.loop = loops->taps[instruction->combine][from][sum][sum];
    plan->down.loop = loops->taps[instruction->combine][sum][sum][result];
    plan->pitch = strip_size(compiler->routine->capacity, sum);
    plan->ring = reserve_hot(compiler, plan->pitch * window->height);
}

bool find_window(struct search *search, int32_t index, struct compound *compound)
{
    struct compiler *compiler = search->compiler;
    struct window_plan plan = {.ending = ending_at(search, index)};
    const struct instruction *instruction = &search->instructions[plan.ending.sum];
    if (instruction->kind != DO_WINDOW ||
        (instruction->combine != COMBINE_ADD && plan.ending.sum != index))
        return false;
    enum scalar_type sum = instruction->type, result = search->instructions[index].type;
    struct routine *source = &compiler->pass->routines[instruction->source];
    plan.window = instruction->window;
    plan.source = source;
    plan.product = product_for(compiler, instruction->source, instruction->part, sum,
                               instruction->combine == COMBINE_ADD);
    enum scalar_type last = plan.window->separable ? sum : plan.product->type;
    if (!compiler->pass->loops->taps[instruction->combine][last][sum][result])
        return false;
    plan.start = join_start(instruction->combine, sum);
    plan.source_size = scalar_size(plan.product->type);
    plan_kernels(compiler, &plan, instruction, result);
    int32_t lead = source->layer->halo_y - compiler->layer->halo_y;
    source->ring_rows = (int32_t)larger(source->ring_rows, lead + plan.window->height / 2 + 1);
    compiler->routine->cost += (plan.across.count + plan.down.count) / 2.0;
    compound->run = run_window;
    if (plan.window->separable)
        compound->memory =
            reserve(compiler, sizeof(struct kept_rows) + sizeof(i64[MAX_WINDOW_SIDE]));
    return keep_plan(search, compound, &plan, sizeof plan);
}
