/* Binary search in a table that never falls. */
#ifndef WEFT_OPS_SEARCH_H
#define WEFT_OPS_SEARCH_H

#include "graph/nodes.h"

struct sorted_table {
    node_id entries;
    uint32_t axes;         /* as for node_gather_along */
    enum scalar_type type; /* entries are converted to this, and then compared exactly */
    /* The results that matter. The least is 0 or -1; each doubling of their count selects code. */
    int64_t least, greatest;
};

/* For each of `x`, an i32: the index of the last entry that is not above it. It is `least` for NaN
 * and for any index below that, and `greatest` or more for any index from there on. */
node_id node_search(weft_pipeline *pipeline, struct sorted_table table, node_id x);

#endif
