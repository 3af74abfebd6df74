/* From one element type to another: by value, by range, or through a scale and a zero point. */
#ifndef WEFT_CONVERSION_H
#define WEFT_CONVERSION_H

#include "weft/options.h"

typedef struct weft_cast_options {
    int scale;              /* multiplies by 2^-scale first */
    weft_rounding rounding; /* for a float result, only without `scale` */
    bool wrap;
    uint64_t reserved[4];
} weft_cast_options;

/* Rounds and saturates. NaN becomes integer 0, and anything but 0 becomes true. */
WEFT_API weft_value weft_cast(weft_value x, weft_type type, const weft_cast_options *options);

/* An end that is not given is that of the type: all of an integer type, or 0 to 1 for floats. */
typedef struct weft_rescale_options {
    weft_value low, high;       /* of x */
    weft_value to_low, to_high; /* of the result */
    weft_rounding rounding;
    uint64_t reserved[4];
} weft_rescale_options;

/* Maps one range linearly on to another, and saturates to `type`. */
WEFT_API weft_value weft_rescale(weft_value x, weft_type type, const weft_rescale_options *options);

/* Which elements share a scale and a zero point. With neither field set, those broadcast as any
 * operand does: one for all, one a channel, one an image. */
typedef struct weft_grouping {
    weft_axis_list axis; /* one axis. Without `block`, there is one scale for each place along it */
    int64_t block; /* one scale for each run of this length along the axis, by default the last */
} weft_grouping;

typedef struct weft_quantize_options {
    weft_value zero_point; /* integers; 0 by default */
    weft_grouping groups;
    weft_rounding rounding;
    uint64_t reserved[4];
} weft_quantize_options;

/* round(x / scale) + zero_point, saturated to an integer type of up to 32 bits. */
WEFT_API weft_value weft_quantize(weft_value x, weft_type type, weft_value scale,
                                  const weft_quantize_options *options);

typedef struct weft_quantize_dynamic_options {
    weft_grouping groups; /* by default, all the elements are one group */
    bool symmetric;       /* puts 0 in the middle of the type's range */
    uint64_t reserved[4];
} weft_quantize_dynamic_options;

/* Finds each group's scale and zero point from its extremes, on the device, and quantises with
 * them. The parts are "values", "scale" and "zero_point". */
WEFT_API weft_value weft_quantize_dynamic(weft_value x, weft_type type,
                                          const weft_quantize_dynamic_options *options);

typedef struct weft_dequantize_options {
    weft_value zero_point; /* integers; 0 by default */
    weft_grouping groups;
    weft_type type; /* a real float type; f32 by default */
    uint64_t reserved[4];
} weft_dequantize_options;

/* (x - zero_point) * scale */
WEFT_API weft_value weft_dequantize(weft_value x, weft_value scale,
                                    const weft_dequantize_options *options);

#endif
