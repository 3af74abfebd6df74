/* A stage made ready for the CPU.
 *
 * Each layer becomes a routine: a list of steps, each of which calls a loop over one strip of
 * points. Values between steps lie in registers, which are places in a worker's scratch. All
 * "places" here are byte offsets into that scratch. */
#ifndef WEFT_CPU_PASS_H
#define WEFT_CPU_PASS_H

#include "cpu/loops/loops.h"
#include "plan/schedule.h"

enum { MOST_EXPECTED = 8, MAX_TAPS = MAX_WINDOW_SIDE * MAX_WINDOW_SIDE, NO_VALUE = -1 };

struct worker;
struct strip;
struct step;
typedef void step_function(struct worker *worker, const struct step *step,
                           const struct strip *strip);

/* The first values of a routine are those of its layer's instructions. */
struct value {
    enum scalar_type type;
    enum varies varies; /* any but VARIES_BY_POINT is held as one block */
    bool may_borrow;    /* its step may point at memory that holds it, and not write it */
    bool is_placed;     /* its step writes it where it is wanted: in a ring or an output */
    bool can_stream;    /* its step can write past the caches, and it has just one reader */
    bool streams;       /* its step does, wherever it is placed */
    bool in_ring;       /* always placed, so it has no register */
    bool lasts;         /* it is read after the routine */
    int64_t home;       /* its register */
};

struct step {
    step_function *run; /* NULL for a step that is just its `map` */
    enum varies varies;
    bool may_overwrite; /* its output may take the register of an input that ends here */
    int32_t input_count, output_count;
    int32_t *inputs, *outputs; /* values */
    const struct instruction *instruction;
    map_loop *map;
    const void *plan; /* whatever else `run` needs */
    int64_t memory;   /* a place that starts with a struct kept, or 0 */
};

/* A value that windows or a sweep read. The routine leaves it in one of a ring of rows. */
struct product {
    int32_t instruction;
    enum scalar_type type; /* converted to this, if the instruction has another */
    int32_t value;
    int64_t ring, pitch; /* the first row's place, and the bytes to the next */
};

/* A store whose value its step can write in place, given a strip of whole blocks. */
struct placed_store {
    const struct access *access;
    int32_t value;
};

struct routine {
    const struct layer *layer;
    int64_t capacity; /* the most points of a strip */
    int32_t ring_rows;
    bool lends_rows; /* its reader takes a product from wherever the slot points */
    double cost;     /* about how many loops a point goes through */
    int32_t value_count, product_count, placement_count;
    int32_t step_count, setup_count; /* the first setup_count steps run once for each worker */
    struct value *values;
    struct step *steps;
    struct product *products;
    struct placed_store *placements;
    int32_t expected_count;
    const struct access *expected[MOST_EXPECTED]; /* each strip asks for the next one's memory */
    int64_t slots;                                /* a struct slot for each value */
};

/* How the domain is shared out. A tile is `width` x `height` points of a plane, which is what the
 * leading axes name. A task is a run of whole groups, or one of the `parts` of a group. Across, a
 * group is one column of tiles. For stages that add floats, nothing here but `seats` depends on the
 * count of threads. */
struct tiling {
    int64_t width, height;
    int64_t columns, bands;
    int64_t groups, group_tiles;
    int64_t parts, part_tiles;
    int64_t tasks, task_groups;
    int seats; /* the threads that are worth waking */
};

struct pass {
    const struct stage *stage;
    const struct loops *loops;
    struct routine *routines; /* one for each layer */
    bool row_by_row;          /* it has windows or sweeps; otherwise a tile is one strip */
    bool across;              /* each column has totals of its own: see plan/across.h */
    int32_t halo_y;           /* the largest of any layer */
    int64_t width, height;    /* of the domain */
    struct tiling tiling;
    int64_t prefetch_size;        /* bytes that are asked for after each step */
    int64_t tallies;              /* a struct tally for each accumulator */
    int64_t totals, totals_pitch; /* across: a strip for each accumulator; or the counters */
    int64_t worker_size;          /* bytes of scratch for each seat */
    int64_t shared_size;          /* and for the totals that tasks hand on */
};

/* False when memory ran out. */
bool pass_prepare(struct pass *pass, const struct stage *stage, int threads, struct arena *arena);
void pass_run(const struct pass *pass, const struct schedule *schedule,
              const struct bindings *bindings);

#endif
