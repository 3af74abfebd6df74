#include "planar_tiff.h"

#include <string.h>
#include <tiffio.h>

static tmsize_t read_bytes(thandle_t source, void *bytes, tmsize_t size)
{
    return vips_source_read(source, bytes, (size_t)size);
}

static toff_t seek_to(thandle_t source, toff_t offset, int whence)
{
    return (toff_t)vips_source_seek(source, (gint64)offset, whence);
}

static toff_t size_of(thandle_t source)
{
    return (toff_t)vips_source_length(source);
}

static int leave_open(thandle_t)
{
    return 0;
}

static uint16_t short_field(TIFF *tiff, uint32_t tag)
{
    uint16_t value = 0;
    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* Whether the file's samples are the image's, with no conversion between them. */
static bool has_plain_samples(TIFF *tiff, const VipsImage *image)
{
    uint16_t meaning = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    return (meaning == PHOTOMETRIC_MINISBLACK || meaning == PHOTOMETRIC_RGB ||
            meaning == PHOTOMETRIC_SEPARATED) &&
           short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) == image->Bands &&
           short_field(tiff, TIFFTAG_BITSPERSAMPLE) == 8 * VIPS_IMAGE_SIZEOF_ELEMENT(image) &&
           (size_t)TIFFScanlineSize(tiff) * (size_t)image->Bands == VIPS_IMAGE_SIZEOF_LINE(image);
}

static int read_planes(TIFF *tiff, VipsImage *image)
{
    size_t sample_size = VIPS_IMAGE_SIZEOF_ELEMENT(image);
    char *row = vips_malloc(VIPS_OBJECT(image), (size_t)TIFFScanlineSize(tiff));
    if (!row || vips_image_write_prepare(image))
        return -1;
    for (int plane = 0; plane < image->Bands; plane++) {
        for (int y = 0; y < image->Ysize; y++) {
            if (TIFFReadScanline(tiff, row, (uint32_t)y, (uint16_t)plane) < 0)
                return -1;
            for (int x = 0; x < image->Xsize; x++)
                memcpy(VIPS_IMAGE_ADDR(image, x, y) + plane * sample_size, row + x * sample_size,
                       sample_size);
        }
    }
    return 0;
}

/* Divides by a premultiplied alpha, as libvips does for interleaved files. */
static int straighten_alpha(TIFF *tiff, VipsImage *image, VipsImage **straight)
{
    uint16_t count = 0, *kinds = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (count == 0 || kinds[count - 1] != EXTRASAMPLE_ASSOCALPHA)
        return vips_copy(image, straight, nullptr);
    VipsImage *divided = nullptr;
    int failed = vips_unpremultiply(image, &divided, nullptr) ||
                 vips_cast(divided, straight, image->BandFmt, nullptr);
    VIPS_UNREF(divided);
    return -failed;
}

static int read_planar(TIFF *tiff, VipsImage *loaded, VipsImage **mended)
{
    if (!has_plain_samples(tiff, loaded)) {
        vips_error("TIFF", "%s", "separate planes must hold grey, RGB or CMYK in whole bytes");
        return -1;
    }
    VipsImage *image = vips_image_new_memory();
    int failed = vips_image_pipelinev(image, VIPS_DEMAND_STYLE_ANY, loaded, nullptr) ||
                 read_planes(tiff, image) || straighten_alpha(tiff, image, mended);
    g_object_unref(image);
    return -failed;
}

int mend_planar_tiff(VipsSource *source, VipsImage *loaded, VipsImage **mended)
{
    const char *loader;
    if (loaded->Bands == 1 || vips_image_get_string(loaded, VIPS_META_LOADER, &loader) ||
        !g_str_has_prefix(loader, "tiffload"))
        return vips_copy(loaded, mended, nullptr);
    if (vips_source_rewind(source))
        return -1;
    TIFF *tiff = TIFFClientOpen("TIFF", "rm", source, read_bytes, read_bytes, seek_to, leave_open,
                                size_of, nullptr, nullptr);
    if (!tiff)
        return -1;
    bool planar = short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE &&
                  short_field(tiff, TIFFTAG_SAMPLESPERPIXEL) > 1 && !TIFFIsTiled(tiff);
    /* libvips converts these within JPEG alone, and would give others as if they were RGB. */
    if (short_field(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR &&
        short_field(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_JPEG &&
        short_field(tiff, TIFFTAG_COMPRESSION) != COMPRESSION_OJPEG) {
        vips_error("TIFF", "%s", "YCbCr needs JPEG compression; convert the file to RGB");
        TIFFClose(tiff);
        return -1;
    }
    int status = planar ? read_planar(tiff, loaded, mended) : vips_copy(loaded, mended, nullptr);
    TIFFClose(tiff);
    return status;
}
