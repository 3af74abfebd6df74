#include "netpbm.h"

#include <ctype.h>
#include <stdint.h>

enum form { PLAIN_BITS = '1', PLAIN_GRAY, PLAIN_COLOUR, PACKED_BITS };
enum { MOST_DIGITS = 9 };

struct cursor {
    const unsigned char *at, *end;
};

bool is_plain_or_bitmap_netpbm(VipsSource *source)
{
    const unsigned char *start = vips_source_sniff(source, 3);
    return start && start[0] == 'P' && start[1] >= PLAIN_BITS && start[1] <= PACKED_BITS &&
           isspace(start[2]);
}

static void skip_comment(struct cursor *text)
{
    if (text->at < text->end && *text->at == '#')
        while (text->at < text->end && *text->at != '\n' && *text->at != '\r')
            text->at++;
}

/* Of at most that many digits; -1 where there is none. */
static int take_number(struct cursor *text, int digits)
{
    for (skip_comment(text); text->at < text->end && isspace(*text->at); skip_comment(text))
        text->at++;
    int number = -1;
    for (; digits > 0 && text->at < text->end && isdigit(*text->at); digits--)
        number = VIPS_MAX(number, 0) * 10 + (*text->at++ - '0');
    return number;
}

/* A set bit is black. */
static bool read_samples(VipsImage *image, struct cursor *text, enum form form, int most)
{
    size_t width = VIPS_IMAGE_N_ELEMENTS(image), row_size = (width + 7) / 8, i = 0;
    for (size_t y = 0; y < (size_t)image->Ysize; y++)
        for (size_t x = 0; x < width; x++, i++) {
            int sample = form == PACKED_BITS
                             ? text->at[y * row_size + x / 8] >> (7 - x % 8) & 1
                             : take_number(text, form == PLAIN_BITS ? 1 : MOST_DIGITS);
            if (sample < 0 || sample > most)
                return false;
            if (most > UINT8_MAX)
                ((uint16_t *)image->data)[i] = (uint16_t)sample;
            else if (form == PLAIN_BITS || form == PACKED_BITS)
                image->data[i] = sample ? 0 : UINT8_MAX;
            else
                image->data[i] = (uint8_t)sample;
        }
    return true;
}

static VipsImage *damaged(const char *cause)
{
    vips_error("Netpbm", "%s", cause);
    return nullptr;
}

VipsImage *read_netpbm(VipsSource *source)
{
    size_t size;
    const unsigned char *bytes = vips_source_map(source, &size);
    if (!bytes)
        return nullptr;
    struct cursor text = {bytes + 2, bytes + size};
    enum form form = bytes[1];
    int width = take_number(&text, MOST_DIGITS), height = take_number(&text, MOST_DIGITS);
    int most = form == PLAIN_GRAY || form == PLAIN_COLOUR ? take_number(&text, MOST_DIGITS) : 1;
    int channels = form == PLAIN_COLOUR ? 3 : 1;
    skip_comment(&text);
    if (width < 1 || height < 1 || VIPS_MAX(width, height) > VIPS_MAX_COORD || most < 1 ||
        most > UINT16_MAX || text.at == text.end || !isspace(*text.at))
        return damaged("the header is wrong");
    text.at++;
    int64_t least_size =
        (int64_t)height * (form == PACKED_BITS ? (width + 7) / 8 : width * channels);
    if (text.end - text.at < least_size)
        return damaged("pixels are missing");

    VipsImage *image = vips_image_new_memory();
    vips_image_init_fields(image, width, height, channels,
                           most > UINT8_MAX ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR,
                           VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
    if (vips_image_write_prepare(image) == 0 && read_samples(image, &text, form, most))
        return image;
    g_object_unref(image);
    return damaged("a pixel is missing, or is no number up to the header's maximum");
}
