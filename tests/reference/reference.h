/* The reference: judges one step's result from its operands, by the documented rules alone. It
 * shares no code with the library. It is exact where the rules fix a result; elsewhere each
 * operation derives its tolerance from the precision that the rules allow. */
#ifndef WEFT_TESTS_REFERENCE_REFERENCE_H
#define WEFT_TESTS_REFERENCE_REFERENCE_H

#include "reference/tensor.h"
#include "weft/table.h"

/* A word, numbers from the program's text, or an array. All zero when it is not given. */
struct operand {
    const char *word;
    weft_view view; /* on the host. Numbers are i64, u64 or f64, of rank 0, or 1 for a list */
    bool is_text;
};

struct call {
    const weft_operation *operation;
    const char *part; /* of a result that has several */
    struct operand operands[WEFT_MAX_PARAMETERS];
};

struct verdict {
    const weft_view *result;
    int64_t samples; /* about how many elements to judge; 0 for all */
    int64_t judged;
    char complaint[256]; /* the first; empty when the result is right */
};

bool reference_knows(const char *operation);
/* Whether the result depends on the order in which floats are added. */
bool reference_depends_on_order(const char *operation, weft_type operand, weft_type result);
void reference_judge(const struct call *call, struct verdict *verdict);

#endif
