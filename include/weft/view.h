/* Element types, and views: typed, checked descriptions of memory that someone else owns. */
#ifndef WEFT_VIEW_H
#define WEFT_VIEW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "weft/status.h"

enum { WEFT_MAX_RANK = 8 };

typedef enum weft_type {
    WEFT_NO_TYPE, /* in options: the operation's default */
    WEFT_BOOL,    /* one byte; any value but 0 reads as true */
    WEFT_U8,
    WEFT_I8,
    WEFT_U16,
    WEFT_I16,
    WEFT_U32,
    WEFT_I32,
    WEFT_U64,
    WEFT_I64,
    WEFT_F16,
    WEFT_BF16,
    WEFT_F32,
    WEFT_F64,
    WEFT_CI16, /* complex: the real part, then the imaginary */
    WEFT_CI32,
    WEFT_CI64,
    WEFT_CF32,
    WEFT_CF64,
    WEFT_RECORD
} weft_type;

typedef struct weft_field {
    const char *name;
    size_t offset;
    weft_type type;
    const struct weft_record *record; /* for a nested WEFT_RECORD */
} weft_field;

/* A C struct. The description must outlive every view, pipeline, array and plan that names it. */
typedef struct weft_record {
    size_t size;
    int field_count;
    const weft_field *fields;
} weft_record;

typedef enum weft_device_kind { WEFT_CPU, WEFT_CUDA } weft_device_kind;

/* All zero is the CPU. */
typedef struct weft_device {
    weft_device_kind kind;
    int index;
} weft_device;

typedef struct weft_batch weft_batch;

typedef struct weft_view {
    void *data; /* the element at coordinate 0 of every axis, aligned as its type */
    weft_device device;
    weft_type type;
    int rank;
    const weft_record *record;      /* for WEFT_RECORD */
    int64_t shape[WEFT_MAX_RANK];   /* outermost first */
    int64_t strides[WEFT_MAX_RANK]; /* in bytes, signed */
    /* A letter an axis: N batch, H height, W width, C channel, _ none. Empty means by rank: "HW",
     * "HWC", "NHWC", and no roles at other ranks. */
    char axes[WEFT_MAX_RANK + 1];
    const void *allocation; /* where known, the memory that the view must stay within */
    size_t allocation_size;
    const weft_batch *batch; /* set by weft_batch_view alone */
} weft_view;

/* "u8", "cf32"; NULL for a number that is no type. */
WEFT_API const char *weft_type_name(weft_type type);
/* Bytes an element; 0 for WEFT_RECORD and for a number that is no type. */
WEFT_API size_t weft_type_size(weft_type type);

WEFT_API size_t weft_view_element_size(const weft_view *view);
WEFT_API int64_t weft_view_length(const weft_view *view);

/* Checks a view that the caller filled in. Every call that takes a view does this too. */
WEFT_API weft_status weft_view_check(const weft_view *view, weft_error *error);

/* Packed elements in row-major order, within `size` bytes at `data`. */
WEFT_API weft_status weft_view_packed(weft_view *view, void *data, size_t size, weft_device device,
                                      weft_type type, int rank, const int64_t *shape,
                                      weft_error *error);

/* `count` packed records, within `size` bytes at `data`. */
WEFT_API weft_status weft_view_records(weft_view *view, void *data, size_t size, weft_device device,
                                       const weft_record *record, int64_t count, weft_error *error);

/* Interleaved pixels in rows `pitch` bytes apart (0: packed). One channel gives rank 2. */
WEFT_API weft_status weft_view_image(weft_view *view, void *data, size_t size, weft_device device,
                                     weft_type type, int64_t width, int64_t height,
                                     int64_t channels, int64_t pitch, weft_error *error);

/* A rectangle of an image, or of each image of a stack. `region` may be `whole`. */
WEFT_API weft_status weft_view_region(weft_view *region, const weft_view *whole, int64_t x,
                                      int64_t y, int64_t width, int64_t height, weft_error *error);

/* One channel or plane, without the channel axis. `plane` may be `whole`. */
WEFT_API weft_status weft_view_channel(weft_view *plane, const weft_view *whole, int64_t channel,
                                       weft_error *error);

#endif
