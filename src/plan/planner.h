/* The state that the planner's parts share.
 *
 * A sink is a node that must reach memory. Each is drafted as a stage that computes it from the
 * inputs. Where a node cannot fuse, the draft names a node to cut; that node becomes a sink too,
 * and the draft is tried again. Sinks with the same domain then share stages. */
#ifndef WEFT_PLAN_PLANNER_H
#define WEFT_PLAN_PLANNER_H

#include "plan/schedule.h"

enum { NO_BUFFER = -1, UNROLLED = -2 };

/* Where an array's scalars lie in a buffer. */
struct placement {
    int32_t buffer;
    int32_t leaf_count; /* scalars in an element */
    int64_t offset, element_size;
    int64_t strides[WEFT_MAX_RANK];
    bool mixed; /* a batch of mixed sizes */
};

struct domain {
    enum stage_kind kind;
    int32_t rank, group_rank;
    int64_t sizes[STAGE_RANK];
    int64_t counters, bins; /* of a histogram */
};

struct sink {
    node_id node;
    struct placement destination;
    bool copied; /* read from its temporary after all else, because it overlaps an input */
    int32_t level;
    /* What drafts have found out. Axes are those of sink_body_shape. */
    node_id total; /* the reduction, scan or histogram that it finishes */
    int32_t y_axis, x_axis;
    bool rolled; /* channels are an axis of the domain */
    /* Set by sink_choose_domain. */
    struct domain domain;
    int32_t domain_axis[WEFT_MAX_RANK]; /* or UNROLLED */
};

struct node_plan {
    const char *cut; /* why it is kept in a temporary; NULL while it fuses */
    int32_t temporary, table, weights, weight_step;
    int32_t longest; /* of a sweep's spans */
    int32_t level;   /* of the stage that writes the temporary */
    bool queued;
};

struct stage_notes {
    int32_t first_step, last_step, cut_count;
    const char *first_name, *last_name;
    struct cut_note {
        const char *operation, *reason;
        int32_t step;
    } *cuts;
};

struct planner {
    const struct graph *graph;
    const struct request *request;
    struct schedule *schedule;
    weft_error *error;
    weft_status status;
    struct arena arena; /* freed when planning ends */
    struct node_plan *nodes;
    struct buffer *buffers; /* the inputs, the outputs, then the rest */
    node_id *buffer_nodes;
    int32_t buffer_count, cut_count;
    struct draft *draft;
};

static inline const struct node *planned_node(const struct planner *planner, node_id id)
{
    return &planner->graph->nodes[id];
}

/* planner.c */
bool planner_start(struct planner *planner, const struct request *request,
                   struct schedule *schedule, weft_error *error);
void planner_end(struct planner *planner);
/* NULL, with the planner's status set, when memory ran out. */
void *planner_allocate(struct planner *planner, struct arena *arena, int64_t count, size_t size);
int32_t planner_add_buffer(struct planner *planner, enum buffer_kind kind, node_id node,
                           int64_t size);
void planner_cut(struct planner *planner, node_id id, const char *reason);
struct placement placement_packed(int32_t buffer, const struct shape *shape, int64_t element_size);
struct placement placement_of_view(int32_t buffer, const weft_view *view, int64_t offset);
bool placement_is_packed(const struct placement *placement, const struct shape *shape);
/* The same packed memory under another shape. */
struct placement placement_reshaped(const struct placement *placement, const struct shape *shape);

/* domain.c */
/* The shape of what the sink stores, point by point. */
const struct shape *sink_shape(const struct planner *planner, const struct sink *sink);
/* The shape that the stage's body covers. */
const struct shape *sink_body_shape(const struct planner *planner, const struct sink *sink);
void sink_choose_domain(const struct planner *planner, struct sink *sink);

/* tables.c */
int32_t table_of_literal(struct planner *planner, node_id id);
void tables_of_sweep(struct planner *planner, node_id id);
void tables_fill(struct planner *planner);

/* sinks.c: every sink, by rising level; NULL on failure. `copied` has a flag an output. */
struct sink *sinks_find(struct planner *planner, const bool *copied, int32_t *count);

/* fuse.c: makes the schedule's stages. */
void sinks_fuse(struct planner *planner, struct sink *sinks, int32_t count);

/* overlap.c: marks the stages that work in place, and sets `copied` for the outputs that cannot be
 * written where they are computed. Returns whether it set any. */
bool overlaps_check(struct planner *planner, bool edges_saved, bool *copied);

/* edges.c: a request that takes neighbours across ordered spans from saved copies. The nodes in
 * `saved` must be cut. False if the graph does not suit. */
struct saved_edges {
    struct request request;
    struct graph graph;
    node_id *saved;
    int32_t saved_count;
};
bool edges_rewrite(struct planner *planner, struct arena *arena, struct saved_edges *edges);

/* temporaries.c: gives temporaries offsets, sharing memory where their lives do not meet. */
void temporaries_place(struct planner *planner);

#endif
