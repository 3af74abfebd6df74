/* The operation table, for programs that find and call operations by name. */
#ifndef WEFT_TABLE_H
#define WEFT_TABLE_H

#include "weft/pipeline.h"

enum { WEFT_MAX_PARAMETERS = 12 };

typedef enum weft_parameter_kind {
    WEFT_TAKES_VALUE,    /* an array or a constant */
    WEFT_TAKES_INTEGER,  /* in `integer` */
    WEFT_TAKES_NUMBER,   /* in `number` */
    WEFT_TAKES_FLAG,     /* 0 or 1 in `integer` */
    WEFT_TAKES_CHOICE,   /* an index into the parameter's choices, in `integer` */
    WEFT_TAKES_TYPE,     /* a weft_type in `integer` */
    WEFT_TAKES_INTEGERS, /* a shape or axes, in `integers` and `count` */
    WEFT_TAKES_WORD,     /* in `word` */
    WEFT_TAKES_OPERATOR
} weft_parameter_kind;

typedef struct weft_parameter {
    const char *name;
    weft_parameter_kind kind;
    const char *fallback;       /* the default, as help shows it; NULL where one must be given */
    const char *const *choices; /* ends with NULL */
} weft_parameter;

typedef struct weft_argument {
    bool given;
    int count;
    int64_t integer;
    double number;
    const int64_t *integers;
    const char *word;
    weft_value value;
    weft_operator user_operator;
} weft_argument;

struct weft_call;

typedef struct weft_operation {
    const char *name;
    const char *family;
    const char *summary;
    weft_parameter parameters[WEFT_MAX_PARAMETERS + 1]; /* ends with a NULL name */
    weft_value (*lower)(struct weft_call *call);        /* private: use weft_apply */
} weft_operation;

/* Grouped by family; NULL beyond the last. */
WEFT_API const weft_operation *weft_operation_at(int index);
WEFT_API const weft_operation *weft_operation_named(const char *name);

/* Records one step. `arguments` has an entry for each parameter, in order. */
WEFT_API weft_value weft_apply(weft_pipeline *pipeline, const weft_operation *operation,
                               const weft_argument *arguments);

#endif
