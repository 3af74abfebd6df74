/* The table of video formats, and frames taken apart into three planes and put together again. */
#ifndef WEFT_OPS_VIDEO_FORMAT_H
#define WEFT_OPS_VIDEO_FORMAT_H

#include "ops/call.h"
#include "weft/video.h"

enum { COMPONENTS = 3 }; /* y, u and v, in that order */

/* A chroma sample stands for 2^x by 2^y pixels. */
struct subsampling {
    int x, y;
};

enum packing {
    PACKING_PLANES,   /* an array a component */
    PACKING_PAIRS,    /* an array of luma, and one with two channels */
    PACKING_ELEMENTS, /* one array of groups, with a sample an element */
    PACKING_WORDS,    /* the same with three samples in a u32, from its low end */
    PACKING_BYTES     /* the same with the samples' bits in a row, the highest first, in u8 */
};

struct video_format {
    enum packing packing;
    const char *order; /* of the planes, or of a group's samples */
    struct subsampling subsampling;
    int bits;         /* 0 where the array's type gives the depth */
    uint32_t padding; /* what the two highest bits of a word are written as */
};

extern const struct video_format video_formats[];
extern const char *const video_format_choices[];

/* Samples are u8, u16 or floats. Those of 10 bits lie at the low end of a u16. */
struct depth {
    weft_type type;
    int bits; /* 0 for floats */
};

/* Refuses that argument unless samples can have the type. */
struct depth call_depth(struct weft_call *call, int argument, weft_type type);

static inline struct depth own_depth(const struct video_format *format)
{
    return (struct depth){WEFT_U16, format->bits};
}

/* Planes have no channel axis. */
struct planes {
    node_id of[COMPONENTS];
    struct depth depth;
};

/* Where a call has a frame's arguments; -1 for those that it lacks. */
struct frame_arguments {
    int frame, u, v, uv, width;
};

/* Check the pipeline before looking at the planes' shapes. */
struct planes unpacked(struct weft_call *call, struct frame_arguments at, weft_video_format name);

/* An array, or a value with parts; NULL once the pipeline has failed. */
const struct value *packed_frame(weft_pipeline *pipeline, const struct planes *planes,
                                 const struct video_format *format);

/* What unpacked and packed share. */

enum { MAX_GROUP = 12, PACKED_BITS = 10, SAMPLES_IN_WORD = 3 };

static inline int component_named(char letter)
{
    return letter == 'y' ? 0 : letter == 'u' ? 1 : 2;
}

/* How many of the first `count` samples of a group belong to the component. */
int samples_among(const struct video_format *format, int count, int component);
int group_samples(const struct video_format *format);
int group_pixels(const struct video_format *format);
int group_elements(const struct video_format *format);

/* The names of the format's arrays, ending with NULL; "y" alone if it has one. */
const char *const *plane_names(const struct video_format *format);

#endif
