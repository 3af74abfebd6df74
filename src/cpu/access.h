/* Where points lie in memory. */
#ifndef WEFT_CPU_ACCESS_H
#define WEFT_CPU_ACCESS_H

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
int64_t chosen_item(const struct worker *worker, const struct item_choice *choice);
/* The sum of the offset and of all terms but x's. */
int64_t row_offset(const struct worker *worker, const struct access *access, int64_t y,
                   int64_t y_stride, bool *unused);
struct row access_row(const struct worker *worker, const struct access *access, int64_t y);

/* What `chain` makes of 1 to `limit` points from `at` on. */
struct piece chain_piece(const struct chain *chain, int64_t at, int64_t limit);

/* Whether a pixel is one field and nothing else, and the run takes each pixel once. */
bool access_is_packed(const struct access *access, int rank);
/* For a packed access: the strip's memory if it is whole blocks within the run, or else NULL. */
char *access_whole_blocks(const struct worker *worker, const struct access *access,
                          const struct strip *strip);

#endif
