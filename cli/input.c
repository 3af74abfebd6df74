#include "input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format.h"
#include "host.h"
#include "image.h"
#include "npy.h"
#include "options.h"
#include "problem.h"

static weft_type parse_type(const char *name, size_t length)
{
    weft_spelling spelling = {.wrong = name, .length = length};
    for (weft_type type = WEFT_BOOL; type < WEFT_RECORD; type++) {
        const char *valid = weft_type_name(type);
        if (strlen(valid) == length && strncasecmp(name, valid, length) == 0)
            return type;
        weft_spelling_offer(&spelling, valid);
    }
    report_unknown("type", &spelling,
                   "an input is a file, FILE:TYPE:SHAPE or TYPE:SHAPE, with a "
                   "type such as u8, i16 or f32");
    return WEFT_NO_TYPE;
}

bool input_layout(weft_view *layout, const char *text)
{
    const char *at = strchr(text, ':');
    if (!at)
        return wrong_use("%s is not TYPE:SHAPE, such as u8:1080x1920x3", text);
    weft_type type = parse_type(text, (size_t)(at - text));
    if (type == WEFT_NO_TYPE)
        return false;
    int64_t shape[WEFT_MAX_RANK];
    int rank = 0;
    do {
        at++;
        if (rank == WEFT_MAX_RANK)
            return wrong_use("%s has more than %d axes", text, WEFT_MAX_RANK);
        if (!take_count(&at, &shape[rank++]) || (*at && *at != 'x' && *at != 'X'))
            return wrong_use("%s has a wrong shape; write sizes outermost first, as in "
                             "u8:1080x1920x3",
                             text);
    } while (*at);
    return host_layout(layout, type, rank, shape) || wrong_use("%s is too large", text);
}

static FILE *open_input(const char *path)
{
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (file && fstat(fileno(file), &status) == 0 && S_ISDIR(status.st_mode)) {
        fclose(file);
        report(EXIT_WORK_FAILED, "cannot read %s: %s; 'weft batch' takes a folder", path,
               strerror(EISDIR));
        return nullptr;
    }
    if (!file)
        report(EXIT_WORK_FAILED, "cannot read %s: %s", path, strerror(errno));
    return file;
}

bool input_read_raw(weft_view *array, const char *path)
{
    FILE *file = open_input(path);
    bool done = file && host_read(array, file, path);
    if (file)
        fclose(file);
    return done;
}

static bool read_by_content(weft_view *array, FILE *file, const char *path, int64_t max_pixels)
{
    char start[sizeof NPY_MAGIC] = "";
    if (pread(fileno(file), start, sizeof start - 1, 0) == 0)
        return work_failed("%s is empty", path);
    if (strncmp(start, "PK\3\4", 4) == 0)
        return work_failed("%s is a zip or .npz archive; unpack it and give one file", path);
    if (strcmp(start, NPY_MAGIC) == 0 || strcasecmp(extension_of(path), ".npy") == 0)
        return npy_read(array, file, path);
    const struct image_codec *codec = image_codec(path);
    weft_error error;
    return codec && (codec->read(array, fileno(file), max_pixels, &error) ||
                     work_failed("cannot read %s: %s", path, error.message));
}

/* Where the TYPE:SHAPE that ends `text` starts; NULL where the text is a file's name. */
static const char *layout_in(const char *text)
{
    const char *colon = strrchr(text, ':');
    if (!colon || strpbrk(colon, "./") || access(text, F_OK) == 0)
        return nullptr;
    const char *earlier = memrchr(text, ':', (size_t)(colon - text));
    return earlier ? earlier + 1 : text;
}

bool input_read_file(weft_view *array, const char *path, int64_t max_pixels)
{
    FILE *file = open_input(path);
    bool done = file && read_by_content(array, file, path, max_pixels);
    if (file)
        fclose(file);
    return done;
}

bool input_read(weft_view *array, const char *text, int64_t max_pixels)
{
    const char *layout = layout_in(text);
    if (!layout)
        return input_read_file(array, text, max_pixels);
    if (layout == text)
        return input_layout(array, text);
    char *path = formatted("%.*s", (int)(layout - 1 - text), text);
    bool done = path && input_layout(array, layout) && input_read_raw(array, path);
    free(path);
    return done;
}
