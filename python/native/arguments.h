/* A call's arguments: the arrays among them, and keys for all that selects a trace or a plan. */
#ifndef WEFT_PYTHON_ARGUMENTS_H
#define WEFT_PYTHON_ARGUMENTS_H

#include "operand.h"

/* Starts as all zero. */
struct arguments {
    struct operand *operands;
    int count, capacity;
    bool has_values; /* so the call is to be recorded, not run */
    bool at_outputs; /* the arrays that are added now will be written */
    /* The key so far: words, and objects that are compared with ==. */
    int64_t *words;
    int word_count, word_capacity;
    PyObject *objects;
};

/* Goes through lists, tuples and dictionaries in the order of weft._trees, and adds to the key the
 * type and shape of each array, and all else by value. */
bool arguments_add(struct arguments *arguments, PyObject *tree);
/* Adds to the key where the arrays lie, and how those from `first_output` on overlap the others. */
bool arguments_add_placement(struct arguments *arguments, int first_output);
/* Starts the next key. */
PyObject *arguments_take_key(struct arguments *arguments);

/* A new last operand, which is zeroed. It moves the others. */
struct operand *arguments_append(struct arguments *arguments);
void arguments_release(struct arguments *arguments);

#endif
