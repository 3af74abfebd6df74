#include "graph/types.h"

#include <string.h>

#include "base/error.h"
#include "base/sizes.h"

static const struct {
    const char *name;
    enum scalar_type scalar;
} types[] = {
    [WEFT_BOOL] = {"bool", SCALAR_u8},     [WEFT_U8] = {"u8", SCALAR_u8},
    [WEFT_I8] = {"i8", SCALAR_i8},         [WEFT_U16] = {"u16", SCALAR_u16},
    [WEFT_I16] = {"i16", SCALAR_i16},      [WEFT_U32] = {"u32", SCALAR_u32},
    [WEFT_I32] = {"i32", SCALAR_i32},      [WEFT_U64] = {"u64", SCALAR_u64},
    [WEFT_I64] = {"i64", SCALAR_i64},      [WEFT_F16] = {"f16", SCALAR_f16},
    [WEFT_BF16] = {"bf16", SCALAR_bf16},   [WEFT_F32] = {"f32", SCALAR_f32},
    [WEFT_F64] = {"f64", SCALAR_f64},      [WEFT_CI16] = {"ci16", SCALAR_i16},
    [WEFT_CI32] = {"ci32", SCALAR_i32},    [WEFT_CI64] = {"ci64", SCALAR_i64},
    [WEFT_CF32] = {"cf32", SCALAR_f32},    [WEFT_CF64] = {"cf64", SCALAR_f64},
    [WEFT_RECORD] = {"record", SCALAR_u8},
};

const char *weft_type_name(weft_type type)
{
    return (unsigned)type <= WEFT_RECORD ? types[type].name : nullptr;
}

size_t weft_type_size(weft_type type)
{
    if (!weft_type_name(type) || type == WEFT_RECORD)
        return 0;
    return (size_t)scalar_size(type_scalar(type)) * (type_is_complex(type) ? 2 : 1);
}

enum scalar_type type_scalar(weft_type type)
{
    return types[type].scalar;
}

bool type_is_float(weft_type type)
{
    return scalar_is_float(type_scalar(type));
}

static weft_type type_among(enum scalar_type scalar, weft_type first, weft_type last)
{
    for (weft_type type = first; type <= last; type++)
        if (type_scalar(type) == scalar)
            return type;
    return WEFT_NO_TYPE;
}

weft_type scalar_public_type(enum scalar_type type)
{
    return type_among(type, WEFT_U8, WEFT_F64);
}

weft_type type_real(weft_type type)
{
    return type_is_complex(type) ? scalar_public_type(type_scalar(type)) : type;
}

weft_type type_complex(weft_type real)
{
    return type_among(type_scalar(real), WEFT_CI16, WEFT_CF64);
}

size_t element_size(weft_type type, const weft_record *record)
{
    return type == WEFT_RECORD && record ? record->size : weft_type_size(type);
}

static void append_scalars(struct element_scalars *scalars, const weft_field *field, size_t base)
{
    size_t offset = base + field->offset;
    if (field->type == WEFT_RECORD) {
        for (int i = 0; i < field->record->field_count; i++)
            append_scalars(scalars, &field->record->fields[i], offset);
        return;
    }
    weft_type real = type_real(field->type);
    for (size_t at = 0; at < weft_type_size(field->type); at += weft_type_size(real)) {
        scalars->items[scalars->count].type = real;
        scalars->items[scalars->count++].offset = (int32_t)(offset + at);
    }
}

void list_scalars(struct element_scalars *scalars, weft_type type, const weft_record *record)
{
    scalars->count = 0;
    append_scalars(scalars, &(weft_field){.type = type, .record = record}, 0);
}

size_t element_alignment(weft_type type, const weft_record *record)
{
    struct element_scalars scalars;
    list_scalars(&scalars, type, record);
    int64_t alignment = 1;
    for (int i = 0; i < scalars.count; i++)
        alignment = larger(alignment, (int64_t)weft_type_size(scalars.items[i].type));
    return (size_t)alignment;
}

static size_t field_end(const weft_field *field)
{
    return field->offset + element_size(field->type, field->record);
}

/* For a field whose type, and whose earlier siblings, are sound. */
static weft_status check_placement(const weft_record *record, const weft_field *field,
                                   weft_error *error)
{
    size_t alignment = element_alignment(field->type, field->record);
    if (field->offset > record->size || field_end(field) > record->size)
        return fail(error, WEFT_INVALID,
                    "field %s, at offset %zu, ends beyond its record of %zu bytes", field->name,
                    field->offset, record->size);
    if ((field->offset | record->size) & (alignment - 1))
        return fail(error, WEFT_INVALID,
                    "field %s: expected an offset and a record size that are multiples of %zu, got "
                    "%zu and %zu",
                    field->name, alignment, field->offset, record->size);
    for (const weft_field *other = record->fields; other < field; other++) {
        if (strcmp(other->name, field->name) == 0)
            return fail(error, WEFT_INVALID, "two fields are named %s", field->name);
        if (other->offset < field_end(field) && field->offset < field_end(other))
            return fail(error, WEFT_INVALID, "fields %s and %s overlap", other->name, field->name);
    }
    return WEFT_OK;
}

static weft_status check_nested(weft_type type, const weft_record *record, int depth,
                                int *scalar_count, weft_error *error)
{
    if (!weft_type_name(type))
        return fail(error, WEFT_INVALID, "expected an element type, got the number %d", (int)type);
    if (type != WEFT_RECORD) {
        *scalar_count += type_is_complex(type) ? 2 : 1;
        if (*scalar_count > MAX_RECORD_SCALARS)
            return fail(error, WEFT_OVER_LIMIT, "a record holds more than %d numbers",
                        MAX_RECORD_SCALARS);
        return WEFT_OK;
    }
    if (!record || !record->fields || record->field_count < 1)
        return fail(error, WEFT_INVALID, "a record needs a description with at least one field");
    if (depth == MAX_RECORD_DEPTH || record->size > MAX_RECORD_SIZE)
        return fail(error, WEFT_OVER_LIMIT,
                    "a record is nested more than %d deep or is larger than %d bytes",
                    MAX_RECORD_DEPTH, MAX_RECORD_SIZE);
    for (int i = 0; i < record->field_count; i++) {
        const weft_field *field = &record->fields[i];
        if (!field->name)
            return fail(error, WEFT_INVALID, "field %d of a record has no name", i);
        weft_status status =
            check_nested(field->type, field->record, depth + 1, scalar_count, error);
        if (status == WEFT_OK)
            status = check_placement(record, field, error);
        if (status != WEFT_OK)
            return status;
    }
    return WEFT_OK;
}

weft_status check_element(weft_type type, const weft_record *record, weft_error *error)
{
    int scalar_count = 0;
    return check_nested(type, record, 0, &scalar_count, error);
}
