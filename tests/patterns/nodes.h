/* For tests that build nodes by hand in the fixture's pipeline. */
#ifndef WEFT_TESTS_PATTERNS_NODES_H
#define WEFT_TESTS_PATTERNS_NODES_H

#include "ops/reindex.h"
#include "runtime/fixture.h"

static inline node_id node_of(weft_value value)
{
    const struct value *found = pipeline_resolve(pipeline, value);
    assert_recorded(weft_pipeline_status(pipeline));
    return found->leaves[0].node;
}

static inline node_id node_from(weft_view view)
{
    return node_of(weft_from(pipeline, &view));
}

static inline weft_value value_from(node_id node)
{
    weft_type type = scalar_public_type(node_type(pipeline, node));
    return pipeline_publish(pipeline, value_of_node(pipeline, type, node, NO_NODE));
}

/* Random bytes on the device. */
static inline weft_view random_array(weft_type type, int rank, const int64_t *shape)
{
    weft_view view;
    size_t size = element_size(type, nullptr);
    for (int axis = 0; axis < rank; axis++)
        size *= (size_t)shape[axis];
    assert_done(
        weft_view_packed(&view, noise(size), size, (weft_device){}, type, rank, shape, &error));
    return uploaded(view);
}

#endif
