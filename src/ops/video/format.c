#include "ops/video/format.h"

const char *const video_format_choices[] = {"i420", "yv12", "i422", "i411", "i444",  "nv12", "nv21",
                                            "nv16", "nv11", "p010", "p016", "p210",  "yuyv", "yvyu",
                                            "uyvy", "uyvp", "v210", "y410", "yuv24", nullptr};

const struct video_format video_formats[] = {
    [WEFT_I420] = {PACKING_PLANES, "yuv", {1, 1}},
    [WEFT_YV12] = {PACKING_PLANES, "yvu", {1, 1}},
    [WEFT_I422] = {PACKING_PLANES, "yuv", {1, 0}},
    [WEFT_I411] = {PACKING_PLANES, "yuv", {2, 0}},
    [WEFT_I444] = {PACKING_PLANES, "yuv", {0, 0}},
    [WEFT_NV12] = {PACKING_PAIRS, "yuv", {1, 1}},
    [WEFT_NV21] = {PACKING_PAIRS, "yvu", {1, 1}},
    [WEFT_NV16] = {PACKING_PAIRS, "yuv", {1, 0}},
    [WEFT_NV11] = {PACKING_PAIRS, "yuv", {2, 0}},
    [WEFT_P010] = {PACKING_PAIRS, "yuv", {1, 1}, 10},
    [WEFT_P016] = {PACKING_PAIRS, "yuv", {1, 1}, 16},
    [WEFT_P210] = {PACKING_PAIRS, "yuv", {1, 0}, 10},
    [WEFT_YUYV] = {PACKING_ELEMENTS, "yuyv", {1, 0}},
    [WEFT_YVYU] = {PACKING_ELEMENTS, "yvyu", {1, 0}},
    [WEFT_UYVY] = {PACKING_ELEMENTS, "uyvy", {1, 0}},
    [WEFT_UYVP] = {PACKING_BYTES, "uyvy", {1, 0}, 10},
    [WEFT_V210] = {PACKING_WORDS, "uyvyuyvyuyvy", {1, 0}, 10},
    [WEFT_Y410] = {PACKING_WORDS, "uyv", {0, 0}, 10, .padding = 3}, /* an opaque alpha */
    [WEFT_YUV24] = {PACKING_ELEMENTS, "yuv", {0, 0}},
};

static_assert(sizeof video_formats / sizeof *video_formats + 1 ==
              sizeof video_format_choices / sizeof *video_format_choices);

struct depth call_depth(struct weft_call *call, int argument, weft_type type)
{
    if (type == WEFT_U8 || type == WEFT_U16)
        return (struct depth){type, type == WEFT_U8 ? 8 : 16};
    if (type_is_float(type) && !type_is_complex(type))
        return (struct depth){type};
    call_refuse(call, argument, "expected u8, u16 or floats, got %s", weft_type_name(type));
    return (struct depth){WEFT_U8, 8};
}

int samples_among(const struct video_format *format, int count, int component)
{
    int found = 0;
    for (int i = 0; i < count; i++)
        found += component_named(format->order[i]) == component;
    return found;
}

int group_samples(const struct video_format *format)
{
    return (int)strlen(format->order);
}

int group_pixels(const struct video_format *format)
{
    return samples_among(format, group_samples(format), 0);
}

int group_elements(const struct video_format *format)
{
    int samples = group_samples(format);
    if (format->packing == PACKING_WORDS)
        return samples / SAMPLES_IN_WORD;
    return format->packing == PACKING_BYTES ? samples * PACKED_BITS / 8 : samples;
}

const char *const *plane_names(const struct video_format *format)
{
    static const char *const names[][COMPONENTS + 1] = {
        {"y", "u", "v"}, {"y", "v", "u"}, {"y", "uv"}, {"y"}};
    if (format->packing == PACKING_PLANES)
        return names[format->order[1] == 'v'];
    return names[format->packing == PACKING_PAIRS ? 2 : 3];
}
