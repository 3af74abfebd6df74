/* Groups of instructions that one loop does at once, with the same bits. */
#ifndef WEFT_CPU_COMPOUND_H
#define WEFT_CPU_COMPOUND_H

#include "cpu/compiler.h"

enum { MAX_TERMS = 6, MAX_MOVES = 10, MAX_COMPOUND_INPUTS = 2 * MAX_MOVES + 1 };

/* A sum, then perhaps a shift, then perhaps a conversion. */
struct ending {
    int32_t sum; /* the instruction */
    int shift;
    bool to_even, wraps;
};

/* Stands at the last of its instructions, and takes that one's value. */
struct compound {
    step_function *run; /* this and `map` are NULL where the instruction stands alone */
    map_loop *map;
    int32_t input_count;
    int32_t inputs[MAX_COMPOUND_INPUTS]; /* instructions */
    const void *plan;
    int64_t memory;  /* as in struct step */
    bool can_stream; /* as in struct value */
};

/* What the search knows of the layer in hand. */
struct search {
    struct compiler *compiler;
    const struct instruction *instructions;
    const struct value *values;
    const int32_t *readers; /* how many each instruction has */
    bool out_of_memory;
};

/* Each fills in `compound` if its pattern ends at instruction `index`. */
bool find_window(struct search *search, int32_t index, struct compound *compound);
bool find_light_sum(struct search *search, int32_t index, struct compound *compound);
bool find_sum(struct search *search, int32_t index, struct compound *compound);
bool find_squares(struct search *search, int32_t index, struct compound *compound);
bool find_distance(struct search *search, int32_t index, struct compound *compound);
bool find_formula(struct search *search, int32_t index, struct compound *compound);

/* The longest ending at `index` whose inner instructions have no other reader. */
struct ending ending_at(const struct search *search, int32_t index);
/* The instruction that `index` converts or widens, if a sum of taps can take that; else `index`. */
int32_t narrow_source(const struct loops *loops, const struct instruction *instructions,
                      int32_t index);
/* Keeps a copy of `plan` for the compound. */
bool keep_plan(struct search *search, struct compound *compound, const void *plan, size_t size);

static inline bool is_uniform(const struct search *search, int32_t index)
{
    return search->values[index].varies != VARIES_BY_POINT;
}

/* Whether a compound may take in the instruction without leaving it to be computed as well. */
static inline bool is_inner(const struct search *search, int32_t index)
{
    return search->readers[index] == 1 && !is_uniform(search, index);
}

static inline bool is_primitive(const struct search *search, int32_t index,
                                enum primitive primitive)
{
    return search->instructions[index].kind == DO_PRIMITIVE &&
           search->instructions[index].primitive == primitive;
}

#endif
