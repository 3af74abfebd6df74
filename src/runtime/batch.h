#ifndef WEFT_RUNTIME_BATCH_H
#define WEFT_RUNTIME_BATCH_H

#include "base/digest.h"
#include "graph/graph.h"

/* Stands for its images' widths and heights, which is all of it that a plan depends on. */
struct digest batch_sizes(const weft_batch *batch);
/* Whether any of its images shares a byte with the view. */
bool batch_overlaps(const weft_batch *batch, const weft_view *view);

#endif
