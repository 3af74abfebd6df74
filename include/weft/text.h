/* Program text, recorded into a pipeline. docs/program-text.md gives the language. */
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include "weft/pipeline.h"

enum { WEFT_MAX_TEXT_SIZE = 1 << 20, WEFT_MAX_TEXT_DEPTH = 64 };

typedef struct weft_named_value {
    const char *name;
    weft_value value;
} weft_named_value;

typedef struct weft_text_outputs {
    int count;
    /* In the program's order. A last statement that assigns nothing is named "result". */
    const weft_named_value *items;
} weft_text_outputs;

/* Records `size` bytes of UTF-8 into `pipeline`. At most one input has a NULL name: a leading
 * operation that lacks its first operand takes it.
 *
 * On failure `*outputs` is NULL, the pipeline should be reset, and the message has three lines:
 * "line L, column C: " and the cause, the text around the place, and a mark under it. */
WEFT_API weft_status weft_text_record(weft_pipeline *pipeline, const char *text, size_t size,
                                      const weft_named_value *inputs, int input_count,
                                      weft_text_outputs **outputs, weft_error *error);

/* Frees the list and its names. The values belong to the pipeline. Takes NULL. */
WEFT_API void weft_text_outputs_destroy(weft_text_outputs *outputs);

/* Finds the valid name that a wrong one was probably meant to be. Start with `wrong` and its
 * `length` set and the rest zero, then offer each valid name. */
typedef struct weft_spelling {
    const char *wrong;
    size_t length;
    const char *nearest; /* NULL while nothing offered is close */
    int distance;
} weft_spelling;

WEFT_API void weft_spelling_offer(weft_spelling *spelling, const char *name);

#endif
