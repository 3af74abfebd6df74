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
    int count, source_size;
    bool weighted;
    int8_t rows[MAX_TAPS], columns[MAX_TAPS]; /* from the top left */
    alignas(union scalar) char weights[MAX_TAPS * sizeof(union scalar)];
};

struct window_plan {
    const struct window *window;
    const struct routine *source;
    const struct product *product;
    struct ending ending;
    union scalar start;
    struct kernel first, second; /* the second, if any, takes the first one's results */
    int64_t between, pitch;      /* the place of those, and the bytes to their next row */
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

static void copy_element(char *to, const char *from, int size)
{
    if (size == 1)
        *to = *from;
    else if (size == 2)
        memcpy(to, from, 2);
    else if (size == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, 8);
}

static void copy_border(const struct layer *layer, char *row, int64_t origin, int size,
                        struct range computed, struct range beyond)
{
    for (int64_t x = beyond.begin; x < beyond.end; x++) {
        int64_t from = folded(x, layer->x, layer->border);
        if (from >= computed.begin && from < computed.end)
            copy_element(row + (origin + x) * size, row + (origin + from) * size, size);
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
        sources[i] = rows[kernel->rows[i]] + (ptrdiff_t)kernel->columns[i] * kernel->source_size;
    struct taps taps = {.count = kernel->count,
                        .sources = sources,
                        .weights = kernel->weighted ? kernel->weights : nullptr,
                        .start = plan->start,
                        .shift = ending.shift,
                        .to_even = ending.to_even,
                        .wraps = ending.wraps};
    kernel->loop(out, &taps, count);
}

/* The source's row that row `i` of the window takes. */
static int64_t window_row(const struct window_plan *plan, const struct strip *strip, int i)
{
    const struct layer *layer = plan->source->layer;
    return folded(strip->y + i - plan->window->height / 2, layer->y, layer->border);
}

/* That row from the left column of the strip's first window on. */
static const char *source_row(const struct worker *worker, const struct window_plan *plan,
                              const struct strip *strip, int64_t y)
{
    int64_t left = ring_origin(worker, plan->source->layer) + strip->x - plan->window->width / 2;
    return ring_row(worker, plan->source, plan->product, y) + left * plan->first.source_size;
}

/* Away from the top and the bottom, they follow each other round the ring. */
static void find_rows(const struct worker *worker, const struct window_plan *plan,
                      const struct strip *strip, const char **rows)
{
    int height = plan->window->height;
    struct range bounds = plan->source->layer->y;
    bool is_inside = strip->y - height / 2 >= bounds.begin && strip->y + height / 2 < bounds.end;
    int64_t pitch = plan->product->pitch, ring_size = plan->source->ring_rows * pitch;
    const char *last = worker->scratch + plan->product->ring + ring_size - pitch;
    rows[0] = source_row(worker, plan, strip, window_row(plan, strip, 0));
    for (int i = 1; i < height; i++)
        rows[i] = is_inside ? rows[i - 1] + (rows[i - 1] < last ? pitch : pitch - ring_size)
                            : source_row(worker, plan, strip, window_row(plan, strip, i));
}

static bool is_beyond_source(const struct window_plan *plan, const struct strip *strip)
{
    return strip->y < plan->source->layer->y.begin || strip->y >= plan->source->layer->y.end;
}

/* All at once, or else down and then across, which keeps no rows but the source's narrow ones. */
static void run_window(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct window_plan *plan = step->plan;
    if (is_beyond_source(plan, strip))
        return;
    const char *rows[MAX_WINDOW_SIDE];
    find_rows(worker, plan, strip, rows);
    if (plan->second.loop) {
        char *columns = worker->scratch + plan->between;
        run_kernel(plan, &plan->first, columns, rows, (struct ending){},
                   strip->count + plan->window->width - 1);
        rows[0] = columns;
    }
    run_kernel(plan, plan->second.loop ? &plan->second : &plan->first,
               strip->slots[step->outputs[0]].at, rows, plan->ending, strip->count);
}

/* A separable sum of floats is defined to go across first. The rows' results are kept in a ring. */
static void run_window_in_order(struct worker *worker, const struct step *step,
                                const struct strip *strip)
{
    const struct window_plan *plan = step->plan;
    int height = plan->window->height;
    if (is_beyond_source(plan, strip))
        return;
    struct kept_rows *kept = kept_rows_for(worker, step, strip, height);
    const char *rows[MAX_WINDOW_SIDE];
    for (int i = 0; i < height; i++) {
        int64_t y = window_row(plan, strip, i);
        int64_t row = y - plan->source->layer->y.begin, turn = row % height;
        char *results = worker->scratch + plan->between + turn * plan->pitch;
        if (kept->rows[turn] != row) {
            const char *source = source_row(worker, plan, strip, y);
            run_kernel(plan, &plan->first, results, &source, (struct ending){}, strip->count);
            kept->rows[turn] = row;
        }
        rows[i] = results;
    }
    run_kernel(plan, &plan->second, strip->slots[step->outputs[0]].at, rows, plan->ending,
               strip->count);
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

static bool adds_floats(const struct instruction *instruction)
{
    return instruction->combine == COMBINE_ADD && scalar_is_float(instruction->type);
}

/* False if the window is better taken in two parts. */
static bool fill_whole(struct kernel *kernel, const struct instruction *instruction)
{
    enum { MOST_JOINED_TAPS = 6 };
    const struct window *window = instruction->window;
    const double *weights = window->weights;
    double products[MAX_TAPS] = {};
    if (window->separable) {
        int count = 0;
        for (int i = 0; i < window->height * window->width; i++) {
            products[i] = weights[i % window->width] * weights[window->width + i / window->width];
            count += products[i] != 0;
        }
        if (count > MOST_JOINED_TAPS || adds_floats(instruction))
            return false;
        weights = products;
    }
    fill_kernel(kernel, instruction, weights, window->height, window->width);
    return true;
}

/* False if no loop ends in `result`. */
static bool plan_kernels(struct compiler *compiler, struct window_plan *plan,
                         const struct instruction *instruction, enum scalar_type result)
{
    const struct loops *loops = compiler->pass->loops;
    const struct window *window = plan->window;
    enum scalar_type from = plan->product->type, sum = instruction->type;
    plan->first.source_size = scalar_size(from);
    plan->second.source_size = scalar_size(sum);
    if (fill_whole(&plan->first, instruction)) {
        plan->first.loop = loops->taps[instruction->combine][from][sum][result];
        return plan->first.loop != nullptr;
    }
    plan->first.loop = loops->taps[instruction->combine][from][sum][sum];
    plan->second.loop = loops->taps[instruction->combine][sum][sum][result];
    if (!plan->second.loop)
        return false;
    bool in_order = adds_floats(instruction);
    fill_kernel(in_order ? &plan->first : &plan->second, instruction, window->weights, 1,
                window->width);
    fill_kernel(in_order ? &plan->second : &plan->first, instruction,
                window->weights + window->width, window->height, 1);
    plan->pitch = strip_size(compiler->routine->capacity, sum);
    plan->between = reserve_hot(compiler, plan->pitch * (in_order ? window->height : 1));
    return true;
}

bool find_window(struct search *search, int32_t index, struct compound *compound)
{
    struct compiler *compiler = search->compiler;
    struct window_plan plan = {.ending = ending_at(search, index)};
    const struct instruction *instruction = &search->instructions[plan.ending.sum];
    if (instruction->kind != DO_WINDOW ||
        (instruction->combine != COMBINE_ADD && plan.ending.sum != index))
        return false;
    struct routine *source = &compiler->pass->routines[instruction->source];
    plan.window = instruction->window;
    plan.source = source;
    plan.product = product_for(compiler, instruction->source, instruction->part, instruction->type,
                               instruction->combine == COMBINE_ADD);
    plan.start = join_start(instruction->combine, instruction->type);
    if (!plan_kernels(compiler, &plan, instruction, search->instructions[index].type))
        return false;
    int32_t lead = source->layer->halo_y - compiler->layer->halo_y;
    source->ring_rows = (int32_t)larger(source->ring_rows, lead + plan.window->height / 2 + 1);
    compiler->routine->cost += (plan.first.count + plan.second.count) / 2.0;
    compound->run = run_window;
    if (plan.second.loop && adds_floats(instruction)) {
        compound->run = run_window_in_order;
        compound->memory =
            reserve(compiler, sizeof(struct kept_rows) + sizeof(i64[MAX_WINDOW_SIDE]));
    }
    return keep_plan(search, compound, &plan, sizeof plan);
}
