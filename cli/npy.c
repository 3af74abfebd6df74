#include "npy.h"

#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "options.h"
#include "problem.h"

enum { MAGIC_SIZE = sizeof NPY_MAGIC - 1, LONGEST_HEADER = 1 << 20, HEADER_ALIGNMENT = 64 };

static const char *const type_codes[WEFT_RECORD + 1] = {
    [WEFT_BOOL] = "b1", [WEFT_U8] = "u1",   [WEFT_I8] = "i1",  [WEFT_U16] = "u2",
    [WEFT_I16] = "i2",  [WEFT_U32] = "u4",  [WEFT_I32] = "i4", [WEFT_U64] = "u8",
    [WEFT_I64] = "i8",  [WEFT_F16] = "f2",  [WEFT_F32] = "f4", [WEFT_F64] = "f8",
    [WEFT_CF32] = "c8", [WEFT_CF64] = "c16"};

bool npy_holds(weft_type type)
{
    return type_codes[type];
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static bool is_quote(char character)
{
    return character == '\'' || character == '"';
}

/* Where the value of a key of the header's dictionary starts, or NULL. */
static const char *value_of(const char *header, const char *key)
{
    const char *found = strstr(header, key);
    if (!found || !is_quote(found[strlen(key)]))
        return nullptr;
    const char *colon = after_blanks(found + strlen(key) + 1);
    return *colon == ':' ? after_blanks(colon + 1) : nullptr;
}

static weft_type parse_type(const char *text, bool *big_endian)
{
    if (!is_quote(*text++))
        return WEFT_NO_TYPE;
    *big_endian = *text == '>';
    text += *text && strchr("<>|=", *text);
    for (weft_type type = WEFT_BOOL; type < WEFT_RECORD; type++) {
        const char *code = type_codes[type];
        if (code && strncmp(text, code, strlen(code)) == 0 && is_quote(text[strlen(code)]))
            return type;
    }
    return WEFT_NO_TYPE;
}

/* The rank, which may be over the limit; -1 for a damaged shape. */
static int parse_shape(const char *text, int64_t *shape)
{
    if (*text != '(')
        return -1;
    int rank = 0;
    for (text = after_blanks(text + 1); *text != ')'; rank++) {
        int64_t size;
        if (!take_count(&text, &size))
            return -1;
        if (rank < WEFT_MAX_RANK)
            shape[rank] = size;
        text = after_blanks(text + (*text == 'L')); /* Python 2 wrote long integers so */
        if (*text != ',' && *text != ')')
            return -1;
        text = after_blanks(text + (*text == ','));
    }
    return rank;
}

static void use_fortran_order(weft_view *view)
{
    int64_t stride = (int64_t)weft_type_size(view->type);
    for (int axis = 0; axis < view->rank; axis++) {
        view->strides[axis] = stride;
        stride *= view->shape[axis];
    }
}

static bool parse_header(weft_view *view, bool *big_endian, const char *header, const char *path)
{
    const char *type_text = value_of(header, "descr"), *shape_text = value_of(header, "shape");
    const char *order = value_of(header, "fortran_order");
    bool fortran = order && strncmp(order, "True", 4) == 0;
    if (!type_text || !shape_text || !order || (!fortran && strncmp(order, "False", 5) != 0))
        return work_failed("%s has a damaged .npy header", path);
    weft_type type = parse_type(type_text, big_endian);
    if (type == WEFT_NO_TYPE)
        return work_failed("%s holds elements of type %.*s; weft reads bool, integers, floats of "
                           "up to 64 bits and their complex pairs",
                           path, *type_text == '[' ? 6 : (int)strcspn(type_text, ",}\n"),
                           *type_text == '[' ? "record" : type_text);
    int64_t shape[WEFT_MAX_RANK];
    int rank = parse_shape(shape_text, shape);
    if (rank > WEFT_MAX_RANK)
        return work_failed("%s has %d axes, over the limit of %d", path, rank, WEFT_MAX_RANK);
    if (rank < 0 || !host_layout(view, type, rank, shape))
        return work_failed("%s has a damaged shape in its .npy header", path);
    if (fortran)
        use_fortran_order(view);
    return true;
}

static char *read_header(FILE *file, const char *path)
{
    unsigned char start[MAGIC_SIZE + 2];
    if (fread(start, sizeof start, 1, file) != 1 || memcmp(start, NPY_MAGIC, MAGIC_SIZE) != 0) {
        report(EXIT_WORK_FAILED, "%s is not a .npy file", path);
        return nullptr;
    }
    int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3) {
        report(EXIT_WORK_FAILED, "%s has .npy version %d; weft reads 1 to 3", path, version);
        return nullptr;
    }
    uint32_t length = 0;
    bool sound = fread(&length, version == 1 ? 2 : 4, 1, file) == 1 && length <= LONGEST_HEADER;
    char *header = allocate(sound ? length + 1 : 1, 1);
    if (header && (!sound || fread(header, 1, length, file) != length)) {
        report(EXIT_WORK_FAILED, "%s has a damaged or truncated .npy header", path);
        free(header);
        return nullptr;
    }
    return header;
}

static void swap_bytes(const weft_view *view)
{
    size_t width = weft_type_size(component_type(view->type));
    char *end = (char *)view->data + host_size(view);
    for (char *number = view->data; number < end; number += width) {
        for (char *low = number, *high = number + width - 1; low < high; low++, high--) {
            char byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

bool npy_read(weft_view *view, FILE *file, const char *path)
{
    char *header = read_header(file, path);
    bool big_endian = false;
    bool done =
        header && parse_header(view, &big_endian, header, path) && host_read(view, file, path);
    free(header);
    if (done && big_endian)
        swap_bytes(view);
    return done;
}

void npy_write_header(const weft_view *view, FILE *file)
{
    char text[80 + 22 * WEFT_MAX_RANK];
    int used = snprintf(text, sizeof text, "{'descr': '%c%s', 'fortran_order': False, 'shape': (",
                        weft_type_size(view->type) == 1 ? '|' : '<', type_codes[view->type]);
    for (int axis = 0; axis < view->rank; axis++)
        used += snprintf(text + used, sizeof text - (size_t)used, "%lld, ",
                         (long long)view->shape[axis]);
    used += snprintf(text + used, sizeof text - (size_t)used, ")}");
    int before = MAGIC_SIZE + 4;
    int length = ((before + used) / HEADER_ALIGNMENT + 1) * HEADER_ALIGNMENT - before;
    fprintf(file, NPY_MAGIC "%c%c%c%c%-*s\n", 1, 0, length & 0xFF, length >> 8, length - 1, text);
}
