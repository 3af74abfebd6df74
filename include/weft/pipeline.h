/* Pipelines record operations on values. Nothing runs until a value is finished (weft/finish.h). */
#ifndef WEFT_PIPELINE_H
#define WEFT_PIPELINE_H

#include "weft/view.h"

typedef struct weft_stream weft_stream;
typedef struct weft_array weft_array;

/* For one thread at a time. The first error sticks and later calls do nothing, so check once. */
typedef struct weft_pipeline weft_pipeline;

typedef enum weft_value_kind {
    WEFT_ABSENT,
    WEFT_STEP,
    WEFT_NUMBER,
    WEFT_INTEGER,
    WEFT_UNSIGNED,
    WEFT_LIST
} weft_value_kind;

/* A step's result or a host constant, passed by value. All zero means "not given". */
typedef struct weft_value {
    weft_pipeline *pipeline;
    weft_value_kind kind;
    int32_t index; /* of a step's result; or a list's length */
    union {
        double number;
        int64_t integer;
        uint64_t natural;
        const double *list;
        uint64_t generation; /* of the pipeline, so that a value from before a reset is refused */
    } as;
} weft_value;

/* NULL when memory ran out; every call takes that as a failed pipeline. With a NULL stream, values
 * can be described and explained but not finished. */
WEFT_API weft_pipeline *weft_pipeline_create(weft_stream *stream);
/* Forgets every value and the error, frees owned inputs, and keeps its memory for the next use. */
WEFT_API void weft_pipeline_reset(weft_pipeline *pipeline);
WEFT_API void weft_pipeline_destroy(weft_pipeline *pipeline);

WEFT_API weft_status weft_pipeline_status(const weft_pipeline *pipeline);
/* Names the step, the argument, what was expected and what came. Empty while all is well. */
WEFT_API const char *weft_message(const weft_pipeline *pipeline);

/* Borrows a view: nothing is copied, and it is written only if it is also named as an output. */
WEFT_API weft_value weft_from(weft_pipeline *pipeline, const weft_view *view);
/* The same under a name, by which a plan's runs bind it. Its data may be NULL for weft_prepare. */
WEFT_API weft_value weft_input(weft_pipeline *pipeline, const char *name, const weft_view *view);
/* Copies packed host elements into the pipeline. Meant for small arrays. */
WEFT_API weft_value weft_literal(weft_pipeline *pipeline, weft_type type, int rank,
                                 const int64_t *shape, const void *elements);

/* Constants take their type from the array that they meet. */
WEFT_API weft_value weft_number(double number);
WEFT_API weft_value weft_integer(int64_t integer);
WEFT_API weft_value weft_unsigned(uint64_t natural);
/* One number a channel. The operation that takes the list copies it. */
WEFT_API weft_value weft_list(const double *numbers, int count);

typedef struct weft_description {
    weft_view layout; /* type, shape and axes, with packed strides and no data */
    int64_t length;   /* elements; a capacity where `counted` */
    bool counted;     /* the true length is on the device: see weft_count */
    bool mixed_sizes; /* a batch whose shape gives the largest height and width */
    bool owned;       /* an input that the pipeline owns */
    bool borrowed;    /* an input that it does not */
    /* Fields of a record, or "real" and "imag"; or, where layout.type is WEFT_NO_TYPE, separate
     * arrays such as "value" and "index". */
    int part_count;
} weft_description;

WEFT_API weft_status weft_describe(weft_value value, weft_description *description);
/* NULL beyond the last part. */
WEFT_API const char *weft_part_name(weft_value value, int part);
WEFT_API weft_value weft_part(weft_value value, const char *name);
/* Joins one value a field, in the record's order, into an array of records. */
WEFT_API weft_value weft_zip(const weft_record *record, const weft_value *fields);
/* The true length as an i64, which stays on the device. */
WEFT_API weft_value weft_count(weft_value value);

/* What weft_slice does with one axis. */
typedef struct weft_subscript {
    enum { WEFT_RANGE, WEFT_TAKE, WEFT_NEW_AXIS } kind;
    /* A range is `count` coordinates from `start`, `step` apart. WEFT_TAKE drops its axis, at
     * `start`. WEFT_NEW_AXIS adds one of size 1 and uses up none. */
    int64_t start, step, count;
} weft_subscript;

/* NumPy's basic indexing, with a subscript for every axis. Axes keep their roles. A new axis is the
 * batch if it is an image's first, and the channels if it is its last. */
WEFT_API weft_value weft_slice(weft_value value, const weft_subscript *subscripts, int count);

/* For work on tiles: how far a tile must reach into its neighbours along the axis with that role
 * ('H', 'W', or '_' for a signal) for its own part of `value` to be that of the whole array. The
 * first input with such an axis is taken to be cut, and so is every other of its length. Fails,
 * naming the step, where no halo is enough: after a resize, a flip or a sum along the axis, say. */
WEFT_API weft_status weft_halo(weft_value value, char role, int64_t *halo);

/* A user's operator: builds its result from two elements with the ordinary element-wise functions.
 * It is called while recording, and may capture constants and values through `context`. */
typedef struct weft_operator {
    weft_value (*build)(weft_value first, weft_value second, void *context);
    void *context;
} weft_operator;

#endif
