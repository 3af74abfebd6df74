#include "ops/search.h"

#include "ops/number.h"

node_id node_search(weft_pipeline *pipeline, node_id table, node_id x, uint32_t axes, int least)
{
    int64_t length = node_shape(pipeline, table).sizes[__builtin_popcount(axes)];
    node_id index = node_literal(pipeline, SCALAR_i32, &node_at(pipeline, x)->shape,
                                 (union scalar){(u32)least});
    int64_t step = 1;
    while (step < length - least)
        step *= 2;
    while ((step /= 2) > 0) {
        node_id next = node_with_literal(pipeline, PRIMITIVE_add, index, (double)step);
        node_id entry = node_computable(pipeline, node_gather_along(pipeline, table, next, axes));
        index = node_select(pipeline, number_compared(pipeline, PRIMITIVE_less_equal, entry, x),
                            next, index);
    }
    return index;
}
