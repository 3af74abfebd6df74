#include "ops/search.h"

#include "ops/number.h"

node_id node_search(weft_pipeline *pipeline, struct sorted_table table, node_id x)
{
    node_id index = node_literal(pipeline, SCALAR_i32, &node_at(pipeline, x)->shape,
                                 (union scalar){(u32)table.least});
    int64_t step = 1;
    while (step <= table.greatest - table.least)
        step *= 2;
    while ((step /= 2) > 0) {
        node_id next = node_with_literal(pipeline, PRIMITIVE_add, index, (double)step);
        node_id entry = node_convert(
            pipeline, node_gather_along(pipeline, table.entries, next, table.axes), table.type);
        index = node_select(pipeline, number_compared(pipeline, PRIMITIVE_less_equal, entry, x),
                            next, index);
    }
    return index;
}
