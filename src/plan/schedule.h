/* The planner: cuts a graph into stages, the same for every device. */
#ifndef WEFT_PLAN_SCHEDULE_H
#define WEFT_PLAN_SCHEDULE_H

#include <stdio.h>

#include "base/arena.h"
#include "plan/stage.h"

enum { BUFFER_ALIGNMENT = 256 };

/* One scalar of an output's elements. */
struct leaf {
    node_id node;
    int32_t offset;
};

struct output {
    weft_view view; /* with the leaves' sizes; its pointers are not looked at */
    int32_t leaf_count;
    const struct leaf *leaves;
};

enum aliasing {
    ALIAS_NONE,
    ALIAS_SAME, /* the same address, element size, shape and strides */
    ALIAS_OVERLAP
};

struct request {
    const struct graph *graph;
    int32_t output_count;
    const struct output *outputs;
    const uint8_t *aliasing; /* enum aliasing at [output * input_count + input]; NULL for none */
};

enum buffer_kind { BUFFER_INPUT, BUFFER_OUTPUT, BUFFER_TEMPORARY, BUFFER_TABLE };

struct buffer {
    enum buffer_kind kind;
    int32_t index;  /* of an input or output */
    int64_t offset; /* into the temporaries or the tables */
    int64_t size;   /* bytes of its elements */
};

/* Immutable, and independent of the request once made. */
struct schedule {
    int32_t stage_count, buffer_count;
    struct stage *stages; /* to be run in order */
    struct buffer *buffers;
    int64_t temporaries_size; /* a multiple of BUFFER_ALIGNMENT */
    int64_t tables_size;
    char *tables;              /* to be copied to the device once */
    struct stage_notes *notes; /* for schedule_print */
    struct arena arena;
};

/* The memory and numbers of one run. Pointers are the device's. */
struct bindings {
    void *const *inputs;
    void *const *outputs;
    char *temporaries; /* these three are aligned to BUFFER_ALIGNMENT */
    char *tables;
    char *scratch; /* the back end's own, of the size that it asked for; may hold garbage */
    const union scalar *parameters;
};

static inline char *buffer_address(const struct buffer *buffer, const struct bindings *bindings)
{
    switch (buffer->kind) {
    case BUFFER_INPUT:
        return bindings->inputs[buffer->index];
    case BUFFER_OUTPUT:
        return bindings->outputs[buffer->index];
    case BUFFER_TEMPORARY:
        return bindings->temporaries + buffer->offset;
    default:
        return bindings->tables + buffer->offset;
    }
}

/* Depends on the request's nodes, details, layouts, item sizes and aliasing; never on its pointers
 * or parameters. Leaves nothing to free when it fails. */
weft_status schedule_make(struct schedule *schedule, const struct request *request,
                          weft_error *error);
void schedule_free(struct schedule *schedule);

/* The stages, the bytes that each moves, and why each cut or copy was made. */
void schedule_print(const struct schedule *schedule, FILE *out);
/* A stage's layers and instructions. */
void stage_print(const struct stage *stage, FILE *out);

#endif
