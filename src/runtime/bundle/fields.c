#include "runtime/bundle/fields.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char CHECKSUM[] = "checksum";

void write_field(struct field_writer *writer, const char *key, const void *value, size_t size)
{
    fprintf(writer->out, "%s %zu:", key, size);
    fwrite(value, 1, size, writer->out);
    fputc('\n', writer->out);
}

void write_text_field(struct field_writer *writer, const char *key, const char *text)
{
    if (text)
        write_field(writer, key, text, strlen(text));
}

void write_numbers_field(struct field_writer *writer, const char *key, const int64_t *numbers,
                         int count)
{
    int size = 0;
    for (int i = 0; i < count; i++)
        size += (i > 0) + snprintf(nullptr, 0, "%" PRId64, numbers[i]);
    fprintf(writer->out, "%s %d:", key, size);
    for (int i = 0; i < count; i++)
        fprintf(writer->out, "%s%" PRId64, i ? " " : "", numbers[i]);
    fputc('\n', writer->out);
}

struct checksum {
    char digits[17];
};

/* Not base/digest.h, which is free to change between releases. */
static struct checksum checksum_of(const char *bytes, size_t size)
{
    struct checksum checksum;
    snprintf(checksum.digits, sizeof checksum.digits, "%016" PRIx64,
             (uint64_t)XXH64(bytes ? bytes : "", size, 0));
    return checksum;
}

void write_checksum(struct field_writer *writer)
{
    if (fflush(writer->out) == 0)
        write_text_field(writer, CHECKSUM, checksum_of(writer->bytes, writer->size).digits);
}

static bool read_any_field(struct field_reader *reader, struct field *field)
{
    const char *at = memchr(reader->at, ' ', (size_t)(reader->end - reader->at));
    if (!at)
        return false;
    *field = (struct field){.key = reader->at, .key_size = (size_t)(at - reader->at)};
    size_t most = (size_t)(reader->end - at);
    for (at++; at < reader->end && isdigit((unsigned char)*at) && field->size <= most; at++)
        field->size = field->size * 10 + (size_t)(*at - '0');
    if (field->size + 2 > (size_t)(reader->end - at) || *at != ':' || at[field->size + 1] != '\n')
        return false;
    field->value = at + 1;
    reader->at = field->value + field->size + 1;
    return true;
}

static bool has_key(const struct field *field, const char *key)
{
    return field->key_size == strlen(key) && memcmp(field->key, key, field->key_size) == 0;
}

bool read_part(struct field_reader *rest, struct field_reader *part)
{
    struct field field;
    *part = *rest;
    do {
        if (!read_any_field(rest, &field))
            return false;
    } while (!has_key(&field, CHECKSUM));
    part->end = field.key;
    struct checksum expected = checksum_of(part->file, (size_t)(part->end - part->file));
    return field.size == strlen(expected.digits) &&
           memcmp(field.value, expected.digits, field.size) == 0;
}

bool read_field(struct field_reader *reader, const char *key, struct field *field)
{
    struct field_reader ahead = *reader;
    if (!read_any_field(&ahead, field) || !has_key(field, key))
        return false;
    *reader = ahead;
    return true;
}

int count_fields(struct field_reader reader, const char *key)
{
    int count = 0;
    for (struct field field; read_any_field(&reader, &field);)
        count += has_key(&field, key);
    return count;
}

int field_numbers(const struct field *field, int64_t *numbers, int most)
{
    const char *at = field->value, *end = at + field->size;
    int count = 0;
    while (at < end) {
        /* The new line after the value stops the conversion. */
        char *after;
        if (count == most || (*at != '-' && !isdigit((unsigned char)*at)))
            return -1;
        errno = 0;
        numbers[count++] = strtoll(at, &after, 10);
        if (errno || after == at)
            return -1;
        at = after + (*after == ' ');
    }
    return count;
}
