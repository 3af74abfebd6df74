/* Image files through libvips. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vips/vips.h>

#include "../pages.h"
#include "codec.h"
#include "netpbm.h"
#include "planar_tiff.h"

enum { STEP_COUNT = 4, STRIP_ROWS = 16 };
static const char UNREADABLE[] = "the image is damaged, truncated or of an unsupported kind";

static const weft_type types[VIPS_FORMAT_LAST] = {
    [VIPS_FORMAT_UCHAR] = WEFT_U8,     [VIPS_FORMAT_CHAR] = WEFT_I8,
    [VIPS_FORMAT_USHORT] = WEFT_U16,   [VIPS_FORMAT_SHORT] = WEFT_I16,
    [VIPS_FORMAT_UINT] = WEFT_U32,     [VIPS_FORMAT_INT] = WEFT_I32,
    [VIPS_FORMAT_FLOAT] = WEFT_F32,    [VIPS_FORMAT_DOUBLE] = WEFT_F64,
    [VIPS_FORMAT_COMPLEX] = WEFT_CF32, [VIPS_FORMAT_DPCOMPLEX] = WEFT_CF64,
};

/* libvips has one error buffer for all threads. Calls share this lock, and one that fails is made
 * again with the lock to itself, so that the cause it gives is its own. */
static pthread_rwlock_t turns = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static void take_turn(bool alone)
{
    (alone ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&turns);
    if (alone)
        vips_error_clear();
}

/* Decoders repeat themselves, so only the first line is kept. */
static bool take_vips_error(weft_error *error, const char *problem)
{
    char *buffer = vips_error_buffer_copy();
    const char *cause = *buffer ? buffer : "libvips gave no reason";
    snprintf(error->message, sizeof error->message, "%s (%.*s)", problem, (int)strcspn(cause, "\n"),
             cause);
    g_free(buffer);
    return false;
}

/* Operations take four channels for RGBA, so inks and Lab become RGB. */
static int convert_to_rgb(VipsImage *image, VipsImage **rgb)
{
    VipsInterpretation space = vips_image_guess_interpretation(image);
    if (space != VIPS_INTERPRETATION_CMYK && space != VIPS_INTERPRETATION_LAB &&
        space != VIPS_INTERPRETATION_LABQ && space != VIPS_INTERPRETATION_LABS)
        return vips_image_decode(image, rgb);
    bool wide = vips_format_sizeof(image->BandFmt) > 1;
    if (space == VIPS_INTERPRETATION_CMYK)
        return vips_icc_transform(image, rgb, "srgb", "embedded", TRUE, "input_profile", "cmyk",
                                  "depth", wide ? 16 : 8, nullptr);
    return vips_colourspace(image, rgb, wide ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB,
                            nullptr);
}

/* Decodes on this thread: libvips's own thread pool can lose an error in the last rows. */
static int pull_pixels(VipsImage *image, void *pixels)
{
    size_t row_size = VIPS_IMAGE_SIZEOF_LINE(image);
    VipsRegion *region = vips_region_new(image);
    int status = region ? 0 : -1;
    for (int top = 0; top < image->Ysize && status == 0; top += STRIP_ROWS) {
        VipsRect strip = {0, top, image->Xsize, VIPS_MIN(STRIP_ROWS, image->Ysize - top)};
        status = vips_region_prepare(region, &strip);
        for (int y = top; y < top + strip.height && status == 0; y++)
            memcpy((char *)pixels + y * row_size, VIPS_REGION_ADDR(region, 0, y), row_size);
    }
    VIPS_UNREF(region);
    return status;
}

/* Files are decoded top to bottom, so one that must be turned goes through memory first. */
static int turn_upright(VipsImage *image, VipsImage **upright)
{
    if (vips_image_get_orientation(image) == 1)
        return vips_copy(image, upright, nullptr);
    VipsImage *held = vips_image_new_memory();
    int failed = vips_image_pipelinev(held, VIPS_DEMAND_STYLE_ANY, image, nullptr) ||
                 vips_image_write_prepare(held) || pull_pixels(image, held->data) ||
                 vips_autorot(held, upright, nullptr);
    g_object_unref(held);
    return -failed;
}

static bool decode(weft_view *view, VipsImage *image, weft_error *error)
{
    size_t size = VIPS_IMAGE_SIZEOF_IMAGE(image);
    void *pixels = allocate_pages(size);
    if (!pixels) {
        snprintf(error->message, sizeof error->message, "out of memory: %zu bytes wanted", size);
        return false;
    }
    bool done = pull_pixels(image, pixels) == 0 || take_vips_error(error, UNREADABLE);
    if (done && weft_view_image(view, pixels, size, (weft_device){}, types[image->BandFmt],
                                image->Xsize, image->Ysize, image->Bands, 0, error) == WEFT_OK)
        return true;
    free(pixels);
    return false;
}

static bool starts_with(VipsSource *source, const char *magic)
{
    const unsigned char *start = vips_source_sniff(source, strlen(magic));
    return start && memcmp(start, magic, strlen(magic)) == 0;
}

static VipsImage *refuse(weft_error *error, const char *reason)
{
    snprintf(error->message, sizeof error->message, "%s", reason);
    return nullptr;
}

static VipsImage *open_source(VipsSource *source, weft_error *error)
{
    if (starts_with(source, "PF\n") || starts_with(source, "Pf\n"))
        return refuse(error, "libvips may turn a PFM file upside down; convert it to TIFF or .npy");
    VipsImage *image = nullptr;
    if (is_plain_or_bitmap_netpbm(source)) {
        image = read_netpbm(source);
    } else if (starts_with(source, "BM")) { /* its loader is only found from the whole file */
        size_t size = 0;
        const void *bytes = vips_source_map(source, &size);
        image = bytes ? vips_image_new_from_buffer(bytes, size, "", nullptr) : nullptr;
    } else {
        const char *loader = vips_foreign_find_load_source(source);
        if (!loader)
            return refuse(error,
                          "not a known image format or .npy; give raw bytes as FILE:TYPE:SHAPE");
        vips_error_clear(); /* of the loaders that declined */
        vips_call(loader, source, &image, "fail_on", VIPS_FAIL_ON_WARNING, "access",
                  VIPS_ACCESS_SEQUENTIAL, nullptr);
    }
    if (!image)
        take_vips_error(error, UNREADABLE);
    return image;
}

static bool read_source(weft_view *view, VipsSource *source, VipsImage **steps, int64_t max_pixels,
                        weft_error *error)
{
    steps[0] = open_source(source, error);
    if (!steps[0])
        return false;
    if ((int64_t)steps[0]->Xsize * steps[0]->Ysize > max_pixels) {
        snprintf(error->message, sizeof error->message,
                 "%d x %d pixels is over the limit of %lld; raise it with --max-pixels",
                 steps[0]->Xsize, steps[0]->Ysize, (long long)max_pixels);
        return false;
    }
    if (mend_planar_tiff(source, steps[0], &steps[1]) || turn_upright(steps[1], &steps[2]) ||
        convert_to_rgb(steps[2], &steps[3]))
        return take_vips_error(error, UNREADABLE);
    return decode(view, steps[3], error);
}

/* libvips sees a descriptor and never a name, in which it would look for options. */
static bool read_once(weft_view *view, int descriptor, int64_t max_pixels, weft_error *error)
{
    VipsSource *source = vips_source_new_from_descriptor(descriptor);
    if (!source)
        return take_vips_error(error, UNREADABLE);
    VipsImage *steps[STEP_COUNT] = {};
    bool done = read_source(view, source, steps, max_pixels, error);
    for (int i = 0; i < STEP_COUNT; i++)
        VIPS_UNREF(steps[i]);
    g_object_unref(source);
    return done;
}

static VipsBandFormat format_of(weft_type type)
{
    for (VipsBandFormat format = VIPS_FORMAT_UCHAR; format < VIPS_FORMAT_LAST; format++)
        if (types[format] == type)
            return format;
    return VIPS_FORMAT_UCHAR;
}

/* Savers convert any image whose tag does not match its depth and channels. */
static VipsInterpretation interpretation_of(weft_type type, int channels)
{
    if (type == WEFT_U16)
        return channels < 3 ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
    return channels < 3 ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
}

/* Encodes into memory, so that a failed write is the caller's to see. */
static bool write_once(const weft_view *view, FILE *file, const char *extension,
                       const char *settings, weft_error *error)
{
    int channels = view->rank == 3 ? (int)view->shape[2] : 1;
    size_t size = (size_t)weft_view_length(view) * weft_type_size(view->type);
    VipsImage *image =
        vips_image_new_from_memory(view->data, size, (int)view->shape[1], (int)view->shape[0],
                                   channels, format_of(view->type));
    if (!image)
        return take_vips_error(error, "the encoder failed");
    VipsImage *steps[2] = {};
    char *format = g_strdup_printf("%s[strip%s]", extension, settings);
    void *bytes = nullptr;
    bool done = (view->type == WEFT_BOOL ? vips_notequal_const1(image, &steps[0], 0, nullptr)
                                         : vips_copy(image, &steps[0], nullptr)) == 0 &&
                vips_copy(steps[0], &steps[1], "interpretation",
                          interpretation_of(view->type, channels), nullptr) == 0 &&
                vips_image_write_to_buffer(steps[1], format, &bytes, &size, nullptr) == 0;
    if (done)
        fwrite(bytes, 1, size, file);
    g_free(bytes);
    g_free(format);
    VIPS_UNREF(steps[1]);
    VIPS_UNREF(steps[0]);
    g_object_unref(image);
    return done || take_vips_error(error, "the encoder failed");
}

/* A pipe can be read only once. */
static bool read_image(weft_view *view, int descriptor, int64_t max_pixels, weft_error *error)
{
    bool done = false;
    for (int alone = lseek(descriptor, 0, SEEK_CUR) < 0; alone <= 1 && !done; alone++) {
        lseek(descriptor, 0, SEEK_SET);
        take_turn(alone);
        done = read_once(view, descriptor, max_pixels, error);
        pthread_rwlock_unlock(&turns);
    }
    return done;
}

static bool write_image(const weft_view *view, FILE *file, const char *extension,
                        const char *settings, weft_error *error)
{
    bool done = false;
    for (int alone = 0; alone <= 1 && !done; alone++) {
        take_turn(alone);
        done = write_once(view, file, extension, settings, error);
        pthread_rwlock_unlock(&turns);
    }
    return done;
}

static void ignore_log(const char *, GLogLevelFlags, const char *, void *)
{
}

const struct image_codec *weft_image_codec(void)
{
    static const struct image_codec codec = {read_image, write_image};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore_log, nullptr);
    if (VIPS_INIT("weft"))
        return nullptr;
    vips_cache_set_max(0);
    vips_concurrency_set(1); /* the pixels are ready, and each encoder is serial */
    return &codec;
}
