/* The fused half of a check. */
#ifndef WEFT_TESTS_HARNESS_FUSED_H
#define WEFT_TESTS_HARNESS_FUSED_H

#include "harness/check.h"
#include "support/guarded.h"

/* What a check knows of one step. */
struct slot {
    weft_description description;
    bool depends_on_order;
    bool is_stored;        /* an input or an output of the fused run */
    struct place place;    /* of its view */
    int owner;             /* the step whose buffer holds the view */
    struct guarded buffer; /* of an owner */
    weft_view elements;    /* packed, on the host: an input's, or the fused run's result */
};

/* Makes the inputs, runs the program and fetches its outputs. */
bool run_fused(const struct program *program, const struct trial *trial, struct slot *slots);
void print_views(const struct program *program, const struct slot *slots);
void free_slots(struct slot *slots, int count);

#endif
