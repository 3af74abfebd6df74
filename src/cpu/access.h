/* Where points lie in memory. */
#ifndef WEFT_CPU_ACCESS_H
#define WEFT_CPU_ACCESS_H

#include "base/sizes.h"
#include "cpu/worker.h"

/* One row of an access. */
struct row {
    char *start;     /* what x's term is added to */
    int64_t run_end; /* the run's, cut to the item's width */
    bool unused;
};

/* `count` points whose coordinates rise evenly from `first`. */
struct piece {
    int64_t first, step, count;
    bool unused;
};

static inline const struct term *x_term(const struct worker *worker, const struct access *access)
{
    return &access->terms[worker->pass->stage->rank - 1];
}

/* The item of the worker's plane; 0 where there are no items. */
static inline int64_t chosen_item(const struct worker *worker, const struct item_choice *choice)
{
    bool unused = false;
    if (!choice->mixed)
        return 0;
    return chain_follow(&choice->chain, choice->axis == NO_AXIS ? 0 : worker->at[choice->axis],
                        &unused);
}

/* The sum of the offset and of all terms but x's. */
static inline int64_t row_offset(const struct worker *worker, const struct access *access,
                                 int64_t y, int64_t y_stride, bool *unused)
{
    int y_axis = worker->pass->stage->rank - 2;
    int64_t offset =
        access->offset + chain_follow(&access->terms[y_axis].chain, y, unused) * y_stride;
    for (int axis = 0; axis < y_axis; axis++) {
        const struct term *term = &access->terms[axis];
        offset += chain_follow(&term->chain, worker->at[axis], unused) * term->stride;
    }
    return offset;
}

[[gnu::always_inline]] static inline struct row access_row(const struct worker *worker,
                                                           const struct access *access, int64_t y)
{
    struct row row = {buffer_address(&worker->buffers[access->buffer], worker->bindings),
                      access->run.end, false};
    int64_t y_stride = access->terms[worker->pass->stage->rank - 2].stride;
    if (access->item.mixed) {
        const struct batch_item *item =
            (const struct batch_item *)row.start + chosen_item(worker, &access->item);
        row.start = item->data;
        row.run_end = smaller(row.run_end, (item->width << access->run.shift) - access->run.offset);
        y_stride = item->row_stride;
    }
    row.start += row_offset(worker, access, y, y_stride, &row.unused);
    return row;
}

/* Moves `row` on to y from the row before. */
static inline void access_next_row(const struct worker *worker, const struct access *access,
                                   struct row *row, int64_t y)
{
    const struct term *term = x_term(worker, access) - 1;
    if (term->chain.count || access->item.mixed)
        *row = access_row(worker, access, y);
    else
        row->start += term->stride;
}

/* What `chain` makes of 1 to `limit` points from `at` on. */
struct piece chain_piece(const struct chain *chain, int64_t at, int64_t limit);

/* Asks for the access's pixels in the strip that is expected after this one. */
void access_expect(struct worker *worker, const struct access *access, const struct strip *strip);

/* Whether a pixel is one field and nothing else, and the run takes each pixel once. */
bool access_is_packed(const struct access *access, int rank);
/* Whether it is a load whose neighbours along y, and not along x, share cache lines. */
bool access_is_transposed(const struct access *access, int rank);
/* For a packed access: the strip's memory if it is whole blocks within the run, or else NULL. */
char *access_whole_blocks(const struct worker *worker, const struct access *access,
                          const struct strip *strip);

#endif
