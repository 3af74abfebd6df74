/* Turns a layer into a routine. Each kind of step has a file that both adds and runs it.
 * Functions here give false, NULL or NO_VALUE when memory ran out. */
#ifndef WEFT_CPU_COMPILER_H
#define WEFT_CPU_COMPILER_H

#include "cpu/pass.h"

struct compiler {
    struct pass *pass;
    struct arena *arena;
    int64_t ring_limit;    /* the most rows that a sweep keeps */
    int64_t source_limit;  /* the most points of a source that a sweep along x takes at once */
    bool several_rows;     /* a strip may hold several rows */
    int64_t hot_size;      /* bytes of scratch that the work on every strip goes through */
    int64_t expected_size; /* bytes of memory that a strip asks for ahead */
    int64_t step_count;    /* that a strip runs */
    bool streams;          /* the stage stores too much for the caches to keep */
    bool wants_narrower;   /* a sweep's source would fit one strip if tiles were narrower */

    /* The layer in hand. */
    struct routine *routine;
    const struct layer *layer;
};

/* Layers are compiled from the last to the first: each gives those it reads their capacity, and
 * asks for their products. */
bool compile_layer(struct compiler *compiler, int32_t layer);

/* A place in each worker's scratch. */
int64_t reserve(struct compiler *compiler, int64_t size);
int64_t reserve_hot(struct compiler *compiler, int64_t size);
/* Bytes for `count` points, with room for loops to work in whole blocks from any of them. */
int64_t strip_size(int64_t count, enum scalar_type type);

/* Appends a step for the caller to fill in. */
struct step *add_step(struct compiler *compiler, step_function *run, enum varies varies,
                      int32_t input_count, int32_t output_count);
/* Adds a step that makes a new strip of `value` as `type`. */
int32_t add_conversion(struct compiler *compiler, int32_t value, enum scalar_type type, bool wraps);
/* `value` itself if it is a strip of `type`, or else a conversion in which integers wrap. */
int32_t add_strip_of(struct compiler *compiler, int32_t value, enum scalar_type type);

/* What to read for result `part` of a layer, so as to join it in `type`. With `widens`, that may be
 * of a narrower type which a sum of taps takes. */
const struct product *product_for(struct compiler *compiler, int32_t layer, int32_t part,
                                  enum scalar_type type, bool widens);
/* Where a sum or an extreme begins, so that its first element comes out unchanged. */
union scalar join_start(enum combine combine, enum scalar_type type);

/* Each adds the step for an instruction. Where instructions share an access or a sweep, the step
 * for the first does the work of all. */
bool add_constant(struct compiler *compiler, int32_t index);
bool add_map(struct compiler *compiler, int32_t index);
bool add_position(struct compiler *compiler, int32_t index);
bool add_load(struct compiler *compiler, int32_t index);
bool add_short_columns(struct compiler *compiler, int32_t index);
bool add_gather(struct compiler *compiler, int32_t index);
bool add_store(struct compiler *compiler, int32_t index);
bool add_scatter(struct compiler *compiler, int32_t index);
bool add_sweep(struct compiler *compiler, int32_t index);
bool add_accumulate(struct compiler *compiler, int32_t index);
bool add_total(struct compiler *compiler, int32_t index);

/* Whether add_short_columns suits the load at `index`. */
bool loads_short_columns(const struct compiler *compiler, int32_t index);

int operand_count(const struct instruction *instruction);
/* The next instruction after `index` of the same kind and source, or -1. */
int32_t next_alike(const struct layer *layer, int32_t index);
/* How many there are, with that at `index`. */
int32_t count_alike(const struct layer *layer, int32_t index);

/* Moves the steps that run once to the front, and gives each value a register. */
bool assign_registers(struct compiler *compiler);

#endif
