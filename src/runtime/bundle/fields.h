/* What a bundle's file is made of: fields of the form `KEY SIZE:VALUE` and a new line, in parts
 * that each end with a checksum. docs/bundles.md specifies this, and it may never change. */
#ifndef WEFT_RUNTIME_BUNDLE_FIELDS_H
#define WEFT_RUNTIME_BUNDLE_FIELDS_H

#include <stdint.h>
#include <stdio.h>

/* `out` is a memory stream over `bytes` and `size`. */
struct field_writer {
    FILE *out;
    char *bytes;
    size_t size;
};

void write_field(struct field_writer *writer, const char *key, const void *value, size_t size);
/* Writes nothing for NULL. */
void write_text_field(struct field_writer *writer, const char *key, const char *text);
void write_numbers_field(struct field_writer *writer, const char *key, const int64_t *numbers,
                         int count);
void write_checksum(struct field_writer *writer);

struct field_reader {
    const char *file, *at, *end;
};

struct field {
    const char *key, *value; /* neither is terminated */
    size_t key_size, size;
};

/* Moves `rest` past its next part, which goes to `part` without the checksum. False when that is
 * cut short or fails its checksum. */
bool read_part(struct field_reader *rest, struct field_reader *part);
/* Takes the next field if it has that key. */
bool read_field(struct field_reader *reader, const char *key, struct field *field);
/* How many of the fields that remain have that key. */
int count_fields(struct field_reader reader, const char *key);
/* How many numbers the value holds; -1 for more than `most`, or for anything else. */
int field_numbers(const struct field *field, int64_t *numbers, int most);

#endif
