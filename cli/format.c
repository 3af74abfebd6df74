#include "format.h"

#include <errno.h>
#include <string.h>

#include "host.h"
#include "image.h"
#include "npy.h"
#include "problem.h"

#define BIT(n) (1U << (n))

enum {
    BYTES = BIT(WEFT_BOOL) | BIT(WEFT_U8),
    UP_TO_16_BITS = BYTES | BIT(WEFT_U16),
    TIFF_TYPES = UP_TO_16_BITS | BIT(WEFT_I8) | BIT(WEFT_I16) | BIT(WEFT_U32) | BIT(WEFT_I32) |
                 BIT(WEFT_F32),
    ONE_TO_FOUR = BIT(1) | BIT(2) | BIT(3) | BIT(4),
    MOST_CHANNELS = 4,
    LARGEST_SIDE = 10000000, /* libvips's limit */
};

struct format {
    const char *extension;
    enum { RAW, NPY, IMAGE } kind;
    /* Of images alone: */
    unsigned types, channel_counts;
    int largest_side;
    const char *holds, *settings;
};

#define JPEG IMAGE, BYTES, BIT(1) | BIT(3), 65500, "u8 with 1 or 3 channels", ",Q=95"
#define TIFF                                                                                       \
    IMAGE, TIFF_TYPES, ONE_TO_FOUR, LARGEST_SIDE,                                                  \
        "f32 or integers of up to 32 bits with 1 to 4 channels", ""

static const struct format formats[] = {
    {".npy", NPY},
    {".raw", RAW},
    {".bin", RAW},
    {".png", IMAGE, UP_TO_16_BITS, ONE_TO_FOUR, LARGEST_SIDE, "u8 or u16 with 1 to 4 channels", ""},
    {".jpg", JPEG},
    {".jpeg", JPEG},
    {".tif", TIFF},
    {".tiff", TIFF},
    {".webp", IMAGE, BYTES, BIT(3), 16383, "u8 with 3 channels", ",lossless"},
    {".pgm", IMAGE, UP_TO_16_BITS, BIT(1), LARGEST_SIDE, "u8 or u16 with 1 channel", ""},
    {".ppm", IMAGE, UP_TO_16_BITS, BIT(3), LARGEST_SIDE, "u8 or u16 with 3 channels", ""},
};

const char *file_name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : path + strlen(path);
}

const struct format *format_of(const char *path)
{
    char known[COUNT_OF(formats) * 8] = "", *end = known;
    for (int i = 0; i < COUNT_OF(formats); i++) {
        if (strcasecmp(extension_of(path), formats[i].extension) == 0)
            return &formats[i];
        end = stpcpy(stpcpy(end, " "), formats[i].extension);
    }
    report(EXIT_WRONG_USE, "cannot tell a format from the name %s; end it with one of%s", path,
           known);
    return nullptr;
}

bool format_has_type(const struct format *format, weft_type type)
{
    if (format->kind == IMAGE)
        return format->types & BIT(type);
    return format->kind == NPY ? npy_holds(type) : weft_type_size(type) > 0;
}

/* What to do about an array that an image format cannot hold; NULL where it can. */
static const char *advice_for(const struct format *format, const weft_view *layout)
{
    const char *channel_axis = strchr(layout->axes, 'C');
    int64_t channels = layout->rank == 3 ? layout->shape[2] : 1;
    if (layout->rank < 2 || layout->rank > 3 || strchr(layout->axes, 'N'))
        return "this is not one image, so save it as .npy";
    if (layout->rank == 3 && channel_axis && channel_axis[1])
        return "this is planar, so keep its channels last or save it as .npy";
    if (!format_has_type(format, layout->type))
        return TIFF_TYPES & BIT(layout->type) ? "add '| cast(u8)', or save it as .tif or .npy"
                                              : "add '| cast(u8)', or save it as .npy";
    if (weft_view_length(layout) == 0)
        return "this is empty, so save it as .npy";
    if (channels > MOST_CHANNELS)
        return "save it as .npy";
    if (!(format->channel_counts & BIT(channels)))
        return "save it as .png, .tif or .npy";
    if (layout->shape[0] > format->largest_side || layout->shape[1] > format->largest_side)
        return "this is too wide or too high for it, so resize it or save it as .npy";
    return nullptr;
}

bool format_check(const struct format *format, const weft_view *layout, const char *path)
{
    if (format->kind != IMAGE)
        return format_has_type(format, layout->type) ||
               wrong_use("cannot save %s as %s: NumPy has no such type; add '| cast(f32)', or "
                         "save it as .raw",
                         layout_text(layout), path);
    const char *advice = advice_for(format, layout);
    if (advice)
        return wrong_use("cannot save %s as %s: %s holds an image of %s; %s", layout_text(layout),
                         path, format->extension, format->holds, advice);
    return image_codec(path);
}

bool format_write(const struct format *format, const weft_view *array, FILE *file, const char *path)
{
    if (!format_check(format, array, path))
        return false;
    weft_error error;
    if (format->kind == NPY)
        npy_write_header(array, file);
    if (format->kind != IMAGE && host_size(array) > 0)
        fwrite(array->data, 1, host_size(array), file);
    if (format->kind == IMAGE &&
        !image_codec(path)->write(array, file, format->extension, format->settings, &error))
        return work_failed("cannot write %s: %s", path, error.message);
    return (!ferror(file) && fflush(file) == 0) ||
           work_failed("cannot write %s: %s", path, strerror(errno));
}
