/* A program as a list of steps, which can be recorded together or one at a time. It is read from
 * the part of the program text that tests need: no literal arrays, and no unnamed input. A mistake
 * in the text ends the test. */
#ifndef WEFT_TESTS_HARNESS_PROGRAM_H
#define WEFT_TESTS_HARNESS_PROGRAM_H

#include "reference/reference.h"

enum { NAME_SIZE = 32, LONGEST_LIST = 20 };

enum argument_kind { NOT_GIVEN, A_STEP, A_WORD, A_NUMBER, A_LIST };

struct argument {
    enum argument_kind kind;
    int step;
    char word[NAME_SIZE];
    weft_value number;
    int count;
    double list[LONGEST_LIST];
};

struct step {
    char name[NAME_SIZE];
    bool is_output;
    const weft_operation *operation; /* NULL for an input */
    char part[NAME_SIZE];
    struct argument arguments[WEFT_MAX_PARAMETERS];
    weft_view layout; /* of an input */
};

/* All zero is empty. */
struct program {
    struct step *steps;
    int count, capacity;
};

/* Such as "photo=u8:48x64x3 level=f32:". */
void program_add_inputs(struct program *program, const char *inputs);
void program_add_statements(struct program *program, const char *text);
void program_free(struct program *program);

/* The steps marked `out`, or else the last. */
bool program_gives(const struct program *program, int step);
/* `values` has an entry for each step that this one reads. An input gets a name but no data. */
weft_value step_record(const struct step *step, weft_pipeline *pipeline, const weft_value *values);
/* The same step for the reference, with views on the host. */
struct call step_call(const struct step *step, const weft_view *views);

#endif
