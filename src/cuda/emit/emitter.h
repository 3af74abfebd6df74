/* What the parts of the emitter share. The text that they write fills in the skeletons of
 * src/cuda/kernels, whose heads say what each struct must hold. */
#ifndef WEFT_CUDA_EMIT_EMITTER_H
#define WEFT_CUDA_EMIT_EMITTER_H

#include "cuda/emit/geometry.h"
#include "cuda/emit/kernel.h"

struct emitter {
    const struct stage *stage;
    struct geometry geometry;
    struct kernel *kernel;
    int resident; /* as for kernel_emit */
    FILE *out;
    bool too_many_words;
    bool rounds_points;              /* the text needs kernels/rounded.cuh */
    bool gathers;                    /* and kernels/gather.cuh */
    bool calls_elementary;           /* and math/elementary.h */
    bool in_bytes[MAX_INSTRUCTIONS]; /* of the layer being written */
};

/* text.c */
[[gnu::format(printf, 2, 3)]] void emit(struct emitter *emitter, const char *format, ...);
/* Adds a word to the kernel's argument, and gives its index. */
int32_t add_word(struct emitter *emitter, int64_t value);
int32_t add_patched_word(struct emitter *emitter, enum patch_kind kind, int32_t source,
                         int64_t value);
/* A function `name(a)` that gives a number of the run. */
void emit_number(struct emitter *emitter, const char *name, int64_t value);
void emit_literal(struct emitter *emitter, enum scalar_type type, union scalar value);
/* An expression for `chain` of `start`. If `flags_unused`, it sets a bool `unused` in scope. */
void emit_chain(struct emitter *emitter, const struct chain *chain, const char *start,
                bool flags_unused);
/* An expression for the item of the point `p`. */
void emit_item(struct emitter *emitter, const struct item_choice *item);
/* The primitive that joins two values; for ARGMIN and ARGMAX, that of their extremes. */
const char *join_name(enum combine combine);
/* What a join starts from. Sums of floats start from -0, which adds to anything exactly. */
void emit_identity(struct emitter *emitter, enum combine combine, enum scalar_type type);
const char *border_name(enum border border);

/* access.c: the struct of each access, then a layer's `fetched`, fetch and complete. */
void emit_accesses(struct emitter *emitter, int32_t layer);
void emit_loading(struct emitter *emitter, int32_t layer);
/* The statements that copy a tile's turned loads. */
void emit_turning(struct emitter *emitter, int32_t layer);
void emit_load(struct emitter *emitter, int32_t layer, const struct instruction *load);
/* A pixel is aligned at least as its widest field is. */
int unit_bits(const struct access *access);

/* store.c */
void emit_stores_begin(struct emitter *emitter, int32_t layer);
void emit_store(struct emitter *emitter, int32_t layer, const struct instruction *store);
void emit_stores_end(struct emitter *emitter, int32_t layer);

/* gather.c */
/* What the struct of an access has for its table. */
void emit_table(struct emitter *emitter, const struct access *access);
void emit_gather(struct emitter *emitter, int32_t layer, const struct instruction *gather);

/* neighbours.c: a layer's sweeps, windows and `sliders`; and their calls at the head of compute. */
void emit_neighbour_types(struct emitter *emitter, int32_t layer);
void emit_neighbour_calls(struct emitter *emitter, int32_t layer);

/* As the structs of these names in kernels/window.cuh. */
enum row_method { BY_POINTS, BY_PRODUCTS, BY_PAIRS };
enum row_method row_method_of(const struct emitter *emitter, int32_t layer,
                              const struct instruction *window);

/* bytes.c */
/* Sets `in_bytes`. */
void find_bytes(struct emitter *emitter, int32_t layer);
bool has_results_in_bytes(const struct emitter *emitter, int32_t layer);
void emit_bytes(struct emitter *emitter, int32_t layer);

/* totals.c */
void emit_totals(struct emitter *emitter);
int64_t totals_size(const struct stage *stage);
/* The statement with which the body's instruction `index`, a DO_ACCUMULATE, keeps its operands. */
void emit_feed(struct emitter *emitter, int32_t index);
/* The body's `results`, then its accumulate and extended, or its count. */
void emit_feeding(struct emitter *emitter);
void emit_total(struct emitter *emitter, const struct instruction *total);

/* histogram.c */
int histogram_warps(const struct geometry *geometry);
void emit_counter_words(struct emitter *emitter);
/* The rest of the stage's struct, and its launch. */
void plan_histogram(struct emitter *emitter, int64_t blocks_in_group);
/* The body's count. */
void emit_counting(struct emitter *emitter);
void emit_bin(struct emitter *emitter, const struct instruction *total);

/* layer.c */
bool is_elementary(enum primitive primitive);
/* What an instruction gives or does at the lane's point `i`. */
/* The primitive or conversion that stands, or could stand, at `index`. */
void emit_call(struct emitter *emitter, const struct layer *layer,
               const struct instruction *instruction, int32_t index);
/* The first instruction of the loop over a lane's points that holds the stores. */
int32_t last_loop_begin(const struct emitter *emitter, int32_t layer);
void emit_expression(struct emitter *emitter, int32_t layer, int32_t index);
void emit_layer(struct emitter *emitter, int32_t layer);

#endif
