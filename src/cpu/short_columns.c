/* A pass that goes across short, packed groups has a group for each column. It takes a group as a
 * pixel, so that one split gives all the rows of a tile. */
#include "cpu/access.h"
#include "cpu/compiler.h"
#include "cpu/planes.h"

struct columns_plan {
    const struct access *access;
    struct planes planes;
    int64_t rows, pitch; /* the first row's place, and the bytes to the next */
};

static void run_short_columns(struct worker *worker, const struct step *step,
                              const struct strip *strip)
{
    const struct columns_plan *plan = step->plan;
    char *first = worker->scratch + plan->rows;
    strip->slots[step->outputs[0]].at = first + strip->y * plan->pitch;
    if (still_holds((struct kept *)(worker->scratch + step->memory), worker->plane, strip))
        return;
    char *rows[LARGEST_PIXEL];
    for (int i = 0; i < plan->planes.count; i++)
        rows[i] = first + i * plan->pitch;
    const char *pixels = access_row(worker, plan->access, 0).start +
                         strip->x * x_term(worker, plan->access)->stride +
                         plan->access->fields[0].offset;
    planes_split(worker->loops, plan->planes, rows, pixels, strip->count, strip->count);
}

static struct planes planes_of(const struct compiler *compiler, int32_t index)
{
    return (struct planes){(int32_t)smaller(compiler->pass->height, LARGEST_PIXEL + 1),
                           scalar_size(compiler->layer->instructions[index].type)};
}

bool loads_short_columns(const struct compiler *compiler, int32_t index)
{
    const struct layer *layer = compiler->layer;
    const struct access *access = &layer->accesses[layer->instructions[index].source];
    const struct term *y = &access->terms[compiler->pass->stage->rank - 2], *x = y + 1;
    struct planes planes = planes_of(compiler, index);
    return compiler->pass->across && access->field_count == 1 && planes_have_loops(planes) &&
           y->chain.count == 0 && x->chain.count == 0 && y->stride == planes.size &&
           x->stride == y->stride * planes.count;
}

bool add_short_columns(struct compiler *compiler, int32_t index)
{
    const struct instruction *load = &compiler->layer->instructions[index];
    struct columns_plan *plan = arena_allocate(compiler->arena, 1, sizeof *plan);
    struct step *step = add_step(compiler, run_short_columns, VARIES_BY_POINT, 0, 1);
    if (!plan || !step)
        return false;
    plan->access = &compiler->layer->accesses[load->source];
    plan->planes = planes_of(compiler, index);
    plan->pitch = strip_size(compiler->routine->capacity, load->type);
    plan->rows = reserve_hot(compiler, plan->planes.count * plan->pitch);
    step->plan = plan;
    step->memory = reserve(compiler, sizeof(struct kept));
    step->outputs[0] = index;
    compiler->routine->values[index].may_borrow = true;
    return true;
}
