/* Choices that several families of operations share.
 *
 * An operation's options are a trailing struct in which zero means the default; NULL means all
 * defaults. Leave `reserved` zero: later options take their place from it. */
#ifndef WEFT_OPTIONS_H
#define WEFT_OPTIONS_H

#include "weft/pipeline.h"

typedef enum weft_rounding {
    WEFT_TIES_TO_EVEN,
    WEFT_TIES_AWAY, /* from zero */
    WEFT_TOWARD_ZERO
} weft_rounding;

typedef enum weft_border {
    WEFT_REPLICATE, /* a a | a b c */
    WEFT_CONSTANT,  /* v v | a b c */
    WEFT_REFLECT,   /* b a | a b c */
    WEFT_MIRROR,    /* c b | a b c */
    WEFT_WRAP       /* b c | a b c */
} weft_border;

typedef enum weft_norm_kind { WEFT_L2, WEFT_L1, WEFT_LINF } weft_norm_kind;

typedef struct weft_border_options {
    weft_border border;
    weft_value value; /* beyond the edge, 0 by default; giving it selects WEFT_CONSTANT */
    uint64_t reserved[6];
} weft_border_options;

/* For an element-wise operation that has no other choices. */
typedef struct weft_element_options {
    bool keep_alpha; /* pass the last channel through */
    uint64_t reserved[4];
} weft_element_options;

/* Axes count from the outermost, or from the innermost when negative. */
typedef struct weft_axis_list {
    int count;
    int64_t axes[WEFT_MAX_RANK];
} weft_axis_list;

#endif
