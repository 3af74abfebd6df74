/* A stage under construction. Its room is fixed: that bounds a kernel's size and arguments, and the
 * time that planning takes. Once a verdict is set, further building does nothing. */
#ifndef WEFT_PLAN_DRAFT_H
#define WEFT_PLAN_DRAFT_H

#include "plan/planner.h"

enum {
    MAX_ACCESSES = 40,
    MAX_SWEEPS = 4,
    MAX_RESULTS = 16,
    MAX_ACCUMULATORS = 48,
    MAX_FEEDS = 8,
    MAX_MAPPINGS = 96,
    MAX_VISITS = 2048,
    MEMO_SLOTS = 2 * MAX_VISITS,
    MAX_DEPTH = 400,
    LARGEST_DENSE_PIXEL = 64,
    TALLEST_BLOCK = 2,
    WIDEST_BLOCK = 4
};

enum verdict {
    FITS,
    NEEDS_CUT,   /* `culprit` must be cut, for `reason` */
    NEEDS_TOTAL, /* the sink must finish the reduction or scan `culprit` */
    NEEDS_AXES,  /* the domain's axes `wanted_y` and `wanted_x` must become y and x */
    TOO_LARGE
};

/* A node's coordinate: `chain` of the domain's `axis`, or `fixed` for NO_AXIS. */
struct coordinate {
    int64_t axis, fixed;
    struct chain chain;
};

/* Where a node is evaluated. Compared as bytes. */
struct mapping {
    struct coordinate of[WEFT_MAX_RANK];
};

struct draft_layer {
    struct layer layer;
    node_id node; /* what it computes for a window or a sweep */
    bool under_x; /* swept along x */
    int32_t effect_count;
    struct instruction instructions[MAX_INSTRUCTIONS], effects[MAX_INSTRUCTIONS];
    struct access accesses[MAX_ACCESSES];
    int32_t fields_in_pixel[MAX_ACCESSES]; /* what a dense store must write */
    struct sweep sweeps[MAX_SWEEPS];
    int32_t results[MAX_RESULTS];
};

struct feeds {
    int32_t count;
    int32_t values[MAX_FEEDS], positions[MAX_FEEDS];
};

struct memo {
    uint32_t attempt;
    node_id node;
    int16_t layer, mapping;
    int32_t instruction;
};

struct block {
    int64_t height, width;
};

struct draft {
    struct planner *planner;
    struct domain domain;
    enum verdict verdict;
    node_id culprit;
    const char *reason;
    int32_t wanted_y, wanted_x;
    bool chooses_from_stack; /* a stack's axis is not unrolled, so all its operands are computed */
    bool has_blocks, has_folded;
    struct block wished; /* the block in which more would be known while planning */
    uint32_t attempt;
    int32_t layer_count, instruction_count, accumulator_count, mapping_count, visit_count;
    struct memo memos[MEMO_SLOTS];
    node_id visits[MAX_VISITS];
    struct accumulator accumulators[MAX_ACCUMULATORS];
    struct feeds feeds[MAX_ACCUMULATORS];
    struct mapping mappings[MAX_MAPPINGS];
    struct draft_layer layers[MAX_LAYERS];
};

enum { BODY = 0, FINISH = 1 };

/* Whether it has no window or sweep so far. */
static inline bool draft_is_flat(const struct draft *draft)
{
    return draft->layer_count == (draft->domain.kind == STAGE_MAP ? 1 : 2);
}

/* Whether loads may be clusters in that layer, and places within blocks are folded. */
static inline bool draft_sees_blocks(const struct draft *draft, int32_t layer)
{
    return draft->domain.kind == STAGE_MAP && layer == BODY;
}

static inline bool link_is_affine(const struct link *link)
{
    return link->shift == 0 && link->border == BORDER_NONE;
}

/* Where and why a node is being lowered. */
struct context {
    const struct sink *sink;
    int32_t layer, mapping;
    /* The operand of the nearest pattern above that is not a map: the place to cut when something
     * beneath cannot fuse. NO_NODE when only maps lie between here and the sink. */
    node_id barrier;
    int32_t depth, halo_y, halo_x;
};

/* draft.c */
struct draft *draft_create(struct planner *planner);
void draft_begin(struct draft *draft, const struct domain *domain);
/* These two return 0, to stand for the instruction that could not be made. */
int32_t draft_refuse(struct draft *draft, enum verdict verdict);
int32_t draft_block(struct draft *draft, struct context context, node_id node, const char *reason);
/* Whether `count` is still below `room`; if not, the draft is too large. */
bool draft_has_room(struct draft *draft, int32_t count, int32_t room);
int32_t draft_add_layer(struct draft *draft, enum layer_kind kind, struct range y, struct range x);
int32_t draft_mapping(struct draft *draft, const struct mapping *mapping);
struct instruction instruction_of(enum instruction_kind kind, enum scalar_type type);
int32_t draft_emit(struct draft *draft, int32_t layer, const struct instruction *instruction);
int32_t draft_primitive(struct draft *draft, int32_t layer, enum primitive primitive,
                        enum scalar_type type, const int32_t operands[3]);
int32_t draft_result(struct draft *draft, int32_t layer, int32_t instruction);

/* access.c: sets the instruction's source and part for a scalar at `placement`. */
void draft_access(struct draft *draft, struct context context, const struct placement *placement,
                  const struct shape *shape, struct instruction *instruction);
struct item_choice item_choice_of(const struct coordinate *coordinate);
/* False if the chain has no room for the link. */
bool coordinate_follow(struct coordinate *coordinate, struct link link);
/* Sets `run` and `dense`. */
void access_find_run(struct access *access, int32_t x_axis, struct range bounds);

/* blocks.c */
/* How many of the sink's elements a point of the stage stands for. */
struct block block_of(const struct domain *stage, const struct sink *sink);
/* Makes `into` the coarser of two maps' domains, along y and along x, if each divides the other. */
bool domains_join_in_blocks(struct domain *into, const struct domain *other);
void draft_wish_for_block(struct draft *draft, int32_t axis, int64_t size);
/* Removes a border that no point of the body reaches, so that equal places compare equal. */
void coordinate_drop_idle_border(const struct draft *draft, struct coordinate *coordinate);

/* clusters.c */
/* Gives the load its term for x, if it can be a cluster. */
bool access_make_cluster(const struct draft *draft, struct access *access,
                         const struct chain *chain, int64_t stride);
/* Widens the cluster to take the wanted one, if it can, and sets the field's column. */
bool cluster_takes(const struct domain *domain, struct access *cluster, struct access wanted,
                   struct field *field);
void draft_close_clusters(struct draft *draft);

/* fold.c */
/* Makes an instruction of the body a literal, if its place in a block decides its value. */
void draft_fold(struct draft *draft, struct instruction *instruction);
/* Removes the instructions that folding has left without a use. */
void draft_drop_folded(struct draft *draft);

/* lower.c */
int32_t lower(struct draft *draft, struct context context, node_id id);
/* The context for `operand` of a pattern that evaluates it at `mapping`. */
struct context context_beneath(struct draft *draft, struct context context, node_id operand,
                               const struct mapping *mapping);
/* False unless the node is already in memory. */
bool find_in_memory(struct planner *planner, node_id id, bool may_be_temporary,
                    struct placement *placement);
/* The sum over the axes of `shape` of coordinate times step. */
int32_t lower_position(struct draft *draft, struct context context, enum scalar_type type,
                       const struct shape *shape, const int64_t *steps);
void lower_sink(struct draft *draft, const struct sink *sink);

/* lower_gather.c, lower_neighbours.c and lower_totals.c */
int32_t lower_gather(struct draft *draft, struct context context, node_id id);
int32_t lower_window(struct draft *draft, struct context context, node_id id);
int32_t lower_sweep(struct draft *draft, struct context context, node_id id);
int32_t lower_total(struct draft *draft, struct context context, node_id id);

/* seal.c */
/* Lowers the sinks into one stage, and returns the verdict. */
enum verdict draft_stage(struct draft *draft, const struct domain *domain,
                         const struct sink *const *sinks, int32_t count);
/* Copies a draft that fits into the schedule's arena. */
void draft_seal(struct draft *draft, struct stage *stage);

/* merge_axes.c: joins neighbouring axes that every access walks as one. */
void draft_merge_axes(struct draft *draft);

#endif
