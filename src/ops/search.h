/* Binary search in a table that never falls. */
#ifndef WEFT_OPS_SEARCH_H
#define WEFT_OPS_SEARCH_H

#include "graph/nodes.h"

/* For each of `x`, the index of the last entry that is not above it, or `least` (0 or -1) if that
 * is larger or `x` is NaN. An i32, which stands for the last entry wherever it lies beyond it. The
 * table and `axes` are as for node_gather_along. Each doubling of the table's length selects code.
 */
node_id node_search(weft_pipeline *pipeline, node_id table, node_id x, uint32_t axes, int least);

#endif
