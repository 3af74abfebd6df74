/* One thread's state while it runs a pass. */
#ifndef WEFT_CPU_WORKER_H
#define WEFT_CPU_WORKER_H

#include "cpu/pass.h"

/* Where a value is now. A step that borrows sets `at` to other memory, or back to `home`. */
struct slot {
    union {
        struct operand operand;
        struct {
            char *at;
            int64_t step;
        };
    };
    char *home;
};

/* An accumulator's state. A scan's result is `carry` joined to the running total. */
struct tally {
    struct total total;
    union scalar carry;
    char *scanned; /* a scan's results for this strip, or totals: across groups, or of counters */
};

/* Memory that a later strip will touch, and that has not been asked for yet. */
struct expected {
    const char *at, *end;
};

struct worker {
    const struct pass *pass;
    const struct loops *loops;
    const struct buffer *buffers;
    const struct bindings *bindings;
    char *scratch;
    struct tally *tallies;
    int64_t plane;          /* the leading coordinates, as one number */
    int64_t at[STAGE_RANK]; /* and one by one */
    int64_t tile_x;
    int64_t next_y, next_x; /* how far the running routine's next strip will be from this one */
    int expected_count;
    struct expected expected[MOST_EXPECTED];
};

/* `count` points: `width` from x on, in each of `rows` from y on. Only a pass that is not row by
 * row has strips of several rows. */
struct strip {
    int64_t y, x, rows, width, count;
    struct slot *slots;
    const struct layer *layer;
};

static inline void slot_place(struct slot *slot, char *place)
{
    slot->at = slot->home = place;
}

static inline struct slot *routine_slots(const struct worker *worker, const struct routine *routine)
{
    return (struct slot *)(worker->scratch + routine->slots);
}

static inline void fill_block(const struct worker *worker, const struct slot *slot,
                              const union scalar *value, enum scalar_type type)
{
    int size = scalar_size(type);
    worker->loops->copies[size_class(size)](slot->at, size, (const char *)value, 0, BLOCK);
}

/* What a step's memory of earlier strips holds for. Nothing has a count of 0. */
struct kept {
    int64_t plane, x, count;
};

/* False if the memory held for something else; from now on it is to hold for this. */
static inline bool still_holds(struct kept *kept, int64_t plane, const struct strip *strip)
{
    bool same = kept->count == strip->count && kept->x == strip->x && kept->plane == plane;
    *kept = (struct kept){plane, strip->x, strip->count};
    return same;
}

/* A ring of rows that are computed when first wanted. */
struct kept_rows {
    struct kept kept;
    int64_t rows[]; /* the one in each place */
};

static inline struct kept_rows *kept_rows_for(const struct worker *worker, const struct step *step,
                                              const struct strip *strip, int ring_rows)
{
    struct kept_rows *ring = (struct kept_rows *)(worker->scratch + step->memory);
    if (!still_holds(&ring->kept, worker->plane, strip))
        for (int i = 0; i < ring_rows; i++)
            ring->rows[i] = -1;
    return ring;
}

/* Points the slots at their registers, and computes what never varies. */
void routine_set_up(struct worker *worker, const struct routine *routine);
void routine_run(struct worker *worker, const struct routine *routine, int64_t y, int64_t x,
                 int64_t rows, int64_t width);

/* Runs the body and the windowed layers over a tile of a pass that goes row by row. */
void run_rows(struct worker *worker, struct range y, struct range x);

#endif
