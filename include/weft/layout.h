/* Generated arrays, and changes of coordinates. They take every type, records too. */
#ifndef WEFT_LAYOUT_H
#define WEFT_LAYOUT_H

#include "weft/options.h"

WEFT_API weft_value weft_copy(weft_value x);
/* `value` everywhere. Nothing is stored until the result is finished. */
WEFT_API weft_value weft_full(weft_pipeline *pipeline, weft_type type, int rank,
                              const int64_t *shape, weft_value value);

typedef struct weft_fill_options {
    bool keep_alpha; /* leaves the last of 2 or 4 channels as it is */
    uint64_t reserved[7];
} weft_fill_options;

/* The same with the type, shape and axes of x, which is read only for a kept alpha. */
WEFT_API weft_value weft_fill(weft_value x, weft_value value, const weft_fill_options *options);
/* 0, 1, ... count - 1, saturated. */
WEFT_API weft_value weft_arange(weft_pipeline *pipeline, weft_type type, int64_t count);

/* The same elements in row-major order, with the default roles. One size may be -1: the rest. */
WEFT_API weft_value weft_reshape(weft_value x, int rank, const int64_t *shape);
/* Names the role of each axis, as weft_view's `axes` does. */
WEFT_API weft_value weft_axes(weft_value x, const char *axes);

/* Crop and pad take a signal as an image of one row. */
WEFT_API weft_value weft_crop(weft_value image, int64_t x, int64_t y, int64_t width,
                              int64_t height);

typedef struct weft_pad_options {
    int64_t top, bottom, left, right;
    weft_border border;
    weft_value value; /* beyond the edge, 0 by default; giving it selects WEFT_CONSTANT */
    uint64_t reserved[4];
} weft_pad_options;

WEFT_API weft_value weft_pad(weft_value image, const weft_pad_options *options);

/* Reverses the given axes; with NULL, the width, or else the last axis. */
WEFT_API weft_value weft_flip(weft_value x, const weft_axis_list *axes);
/* Result axis i is the operand's axes[i], and keeps its role. With NULL, an image's rows become its
 * columns, and any other array's axes are reversed. */
WEFT_API weft_value weft_transpose(weft_value x, const weft_axis_list *axes);
/* k quarter turns anticlockwise; k may be negative. */
WEFT_API weft_value weft_rot90(weft_value image, int64_t k);

typedef struct weft_shift_options {
    weft_border border;
    weft_value value; /* beyond the edge, 0 by default; giving it selects WEFT_CONSTANT */
    weft_rounding rounding;
    uint64_t reserved[5];
} weft_shift_options;

/* Moves an image right by dx and down by dy, within its own size. Fractions of a pixel are
 * interpolated linearly, and need numbers. A signal has a dy of 0. */
WEFT_API weft_value weft_shift(weft_value image, double dx, double dy,
                               const weft_shift_options *options);

/* Moves the channels before the rows. */
WEFT_API weft_value weft_planar(weft_value image);
/* Moves the channels last. */
WEFT_API weft_value weft_interleaved(weft_value image);
/* One channel, without the channel axis. */
WEFT_API weft_value weft_channel(weft_value image, int64_t index);

enum { WEFT_NEW_CHANNEL = -1 };

typedef struct weft_channels_options {
    weft_value value; /* of new channels, 0 by default; a list has one for each of the result's */
    uint64_t reserved[6];
} weft_channels_options;

/* Result channel i, of up to 8, is the image's order[i], or WEFT_NEW_CHANNEL. A plane is channel 0.
 */
WEFT_API weft_value weft_channels(weft_value image, int count, const int64_t *order,
                                  const weft_channels_options *options);
/* The channels of a, then b, c and d; the last two may be all zero, for none. A plane or a number
 * is one channel, and a list is several. Arrays have one type. The channel axis is where the first
 * array with channels has it, or else last. */
WEFT_API weft_value weft_merge(weft_value a, weft_value b, weft_value c, weft_value d);

#endif
