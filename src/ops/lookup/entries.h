/* The tables that lookups read, and the channels that read them. */
#ifndef WEFT_OPS_LOOKUP_ENTRIES_H
#define WEFT_OPS_LOOKUP_ENTRIES_H

#include "ops/channel_axis.h"

/* Argument 0, apart from an alpha that is kept. */
struct looked_up {
    const struct value *whole;
    node_id x;
    node_id alpha; /* a plane, or NO_NODE */
};

struct looked_up call_looked_up(struct weft_call *call, int alpha_argument, unsigned accepts);

/* The result, with the kept alpha after its channels. */
weft_value lookup_result(struct weft_call *call, const struct looked_up *source,
                         struct value *result);

/* The table at that argument, with its entries along the last axis: of rank 1, or of rank 2 with a
 * row for each channel. A list on the host becomes `list_type`. Never NULL. */
const struct value *call_entries(struct weft_call *call, int argument, weft_type list_type,
                                 unsigned accepts);

/* The same for a node of rank 2. */
node_id entries_of_columns(weft_pipeline *pipeline, node_id table);

/* A table whose rows, if it has any, are those of the source's channels. One row serves them all.
 */
node_id entries_for(struct weft_call *call, int argument, node_id entries,
                    const struct looked_up *source);

static inline int64_t entry_count(const weft_pipeline *pipeline, node_id entries)
{
    const struct shape *shape = &node_at(pipeline, entries)->shape;
    return shape->rank ? shape->sizes[shape->rank - 1] : 0;
}

/* Each channel of the indices reads its own row, if the table has rows. */
node_id entries_at(weft_pipeline *pipeline, node_id entries, node_id indices);

struct interpolation {
    weft_type result;
    enum scalar_type work; /* f32, unless the result or the source needs f64 */
};

/* For a result of the type at that argument, or else of the type of `like_argument`. */
struct interpolation call_interpolation(struct weft_call *call, int type_argument,
                                        int like_argument);

extern const weft_operation interp_operation, lookup3d_operation;

#endif
