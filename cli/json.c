#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double from_f16(uint16_t bits)
{
    int exponent = bits >> 10 & 0x1F, fraction = bits & 0x3FF;
    double magnitude = exponent ? ldexp(fraction + 0x400, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 0x1F)
        magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

static double from_bf16(uint16_t bits)
{
    uint32_t wide = (uint32_t)bits << 16;
    float number;
    memcpy(&number, &wide, sizeof number);
    return number;
}

static void print_real(double number, FILE *out)
{
    if (!isfinite(number)) {
        fputs(isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity", out);
        return;
    }
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, nullptr) == number)
            break;
    }
    fprintf(out, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void print_element(weft_type type, const void *element, FILE *out)
{
    uint64_t bits = 0;
    memcpy(&bits, element, weft_type_size(type));
    int unused_bits = 64 - 8 * (int)weft_type_size(type);
    switch (type) {
    case WEFT_BOOL:
        fputs(bits ? "true" : "false", out);
        break;
    case WEFT_I8:
    case WEFT_I16:
    case WEFT_I32:
    case WEFT_I64:
        fprintf(out, "%" PRId64, (int64_t)(bits << unused_bits) >> unused_bits);
        break;
    case WEFT_F16:
        print_real(from_f16((uint16_t)bits), out);
        break;
    case WEFT_BF16:
        print_real(from_bf16((uint16_t)bits), out);
        break;
    case WEFT_F32:
        print_real(*(const float *)element, out);
        break;
    case WEFT_F64:
        print_real(*(const double *)element, out);
        break;
    default:
        fprintf(out, "%" PRIu64, bits);
    }
}

static void print_axis(const weft_view *array, int axis, int64_t offset, FILE *out)
{
    if (axis == array->rank) {
        print_element(array->type, (const char *)array->data + offset, out);
        return;
    }
    fputc('[', out);
    for (int64_t i = 0; i < array->shape[axis] && !ferror(out); i++) {
        fputs(i ? ", " : "", out);
        print_axis(array, axis + 1, offset + i * array->strides[axis], out);
    }
    fputc(']', out);
}

void json_print_array(const weft_view *array, FILE *out)
{
    print_axis(array, 0, 0, out);
}

void json_print_text(const char *text, FILE *out)
{
    fputc('"', out);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", *text);
        else
            fprintf(out, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
    }
    fputc('"', out);
}
