/* Checks a program three ways. Fused on a stream, it may write nothing but its outputs. One step
 * at a time on the CPU, each result must satisfy the reference. And the two must agree in every
 * bit, except where floats are added in an open order: there the fused result faces the reference
 * itself, and is what later steps are given. */
#ifndef WEFT_TESTS_HARNESS_CHECK_H
#define WEFT_TESTS_HARNESS_CHECK_H

#include "harness/data.h"
#include "harness/program.h"

enum sharing {
    APART,
    IN_PLACE,   /* an output takes the view of an input of its shape and element size, if any */
    OVERLAPPING /* an output lies anywhere over an input */
};

struct trial {
    weft_stream *stream;
    uint64_t seed; /* of the data and the views */
    enum placement placement;
    enum sharing sharing;
    bool nasty;      /* see fill_at_random */
    bool fenced;     /* the device's memory is the host's, so AddressSanitizer can watch the gaps */
    int64_t samples; /* for the reference: see struct verdict */
};

/* Says on the standard error what is wrong, and how the views lay. */
bool check_program(const struct program *program, const struct trial *trial);
/* The same from text, which it also prints after a failure. */
bool check_text(const char *inputs, const char *text, const struct trial *trial);

#endif
