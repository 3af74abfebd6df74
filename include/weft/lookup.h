/* Tables, curves and colour cubes. A table is a list on the host, or an array on the device. Its
 * first axis runs over its entries; a second gives each channel a column of its own. */
#ifndef WEFT_LOOKUP_H
#define WEFT_LOOKUP_H

#include "weft/options.h"

typedef struct weft_lookup_options {
    weft_type type;  /* of the result; by default the table's, or the operand's for a list */
    bool keep_alpha; /* passes the last of 2 or 4 channels through */
    uint64_t reserved[7];
} weft_lookup_options;

/* table[x], for integers x, which are clamped into the table. A table with columns is a palette for
 * an x of one channel: the result has a channel for each column. */
WEFT_API weft_value weft_lookup(weft_value x, weft_value table, const weft_lookup_options *options);

/* Interpolates trilinearly in a cube whose points lie evenly from 0 to the maximum of the image's
 * type, or to 1 for floats. For an RGB image, its axes are blue, green, red and the result's
 * channels, as in a .cube file. */
WEFT_API weft_value weft_lookup3d(weft_value image, weft_value cube,
                                  const weft_lookup_options *options);

typedef enum weft_interp_curve {
    WEFT_CURVE_LINEAR,
    WEFT_CURVE_STEP,
    WEFT_CURVE_CUBIC
} weft_interp_curve;

typedef struct weft_interp_options {
    weft_interp_curve curve;
    weft_type type; /* of the result; x's by default */
    weft_rounding rounding;
    bool round_rise;   /* rounds the change from the interval's first value, and not the sum */
    bool keep_outside; /* passes x through below the first level and from the last one on */
    bool keep_alpha;
    uint64_t reserved[6];
} weft_interp_options;

/* The curve that has `values` at `levels`, which never fall. Beyond them it is flat. */
WEFT_API weft_value weft_interp(weft_value x, weft_value levels, weft_value values,
                                const weft_interp_options *options);

#endif
