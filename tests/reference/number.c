#include "reference/number.h"

#include <float.h>
#include <string.h>

static_assert(LDBL_MANT_DIG >= 64, "long double must hold every 64-bit integer");

/* A binary float: its significant bits, and the exponent of its largest binade. */
struct format {
    int digits, top;
};

static struct format format_of(weft_type type)
{
    switch (type) {
    case WEFT_F16:
        return (struct format){11, 15};
    case WEFT_BF16:
        return (struct format){8, 127};
    case WEFT_F32:
        return (struct format){24, 127};
    default:
        return (struct format){53, 1023};
    }
}

bool is_complex(weft_type type)
{
    return type >= WEFT_CI16 && type <= WEFT_CF64;
}

int component_count(weft_type type)
{
    return is_complex(type) ? 2 : 1;
}

weft_type component_type(weft_type type)
{
    static const weft_type parts[] = {WEFT_I16, WEFT_I32, WEFT_I64, WEFT_F32, WEFT_F64};
    // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.UndefReturn): is_complex bounds the index
    return is_complex(type) ? parts[type - WEFT_CI16] : type;
}

bool is_float(weft_type type)
{
    return component_type(type) >= WEFT_F16;
}

bool is_unsigned(weft_type type)
{
    return type == WEFT_BOOL || type == WEFT_U8 || type == WEFT_U16 || type == WEFT_U32 ||
           type == WEFT_U64;
}

static int bit_count(weft_type type)
{
    return type == WEFT_BOOL ? 1 : 8 * (int)weft_type_size(component_type(type));
}

real highest(weft_type type)
{
    if (is_float(type))
        return INFINITY;
    return (real)(UINT64_MAX >> (64 - bit_count(type) + !is_unsigned(type)));
}

real lowest(weft_type type)
{
    return is_unsigned(type) ? 0 : -highest(type) - 1;
}

bool fits_f32(weft_type type)
{
    return bit_count(type) <= 16 || component_type(type) == WEFT_F32;
}

real working_error(weft_type type)
{
    return fits_f32(type) ? 0x1p-24L : 0x1p-53L;
}

static real decode_16_bits(struct format format, unsigned bits)
{
    int unit = 1 << (format.digits - 1);
    int exponent = (int)(bits & 0x7fff) / unit;
    int fraction = (int)bits % unit;
    double size =
        ldexp(exponent ? fraction + unit : 2 * fraction, exponent - format.top - format.digits + 1);
    if (exponent > 2 * format.top)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

/* Patterns rise with the magnitudes that they stand for, so bisection finds one. */
static uint16_t encode_16_bits(struct format format, real value)
{
    unsigned bits = 0;
    for (unsigned bit = 0x4000; bit; bit >>= 1)
        if (isnan(value) || decode_16_bits(format, bits | bit) <= fabsl(value))
            bits |= bit;
    return (uint16_t)(bits | (signbit(value) ? 0x8000 : 0));
}

real load_number(weft_type type, const void *element, int component)
{
    switch (component_type(type)) {
    case WEFT_BOOL:
        return *(const uint8_t *)element != 0;
    case WEFT_U8:
        return *(const uint8_t *)element;
    case WEFT_I8:
        return *(const int8_t *)element;
    case WEFT_U16:
        return *(const uint16_t *)element;
    case WEFT_I16:
        return ((const int16_t *)element)[component];
    case WEFT_U32:
        return *(const uint32_t *)element;
    case WEFT_I32:
        return ((const int32_t *)element)[component];
    case WEFT_U64:
        return (real) * (const uint64_t *)element;
    case WEFT_I64:
        return (real)((const int64_t *)element)[component];
    case WEFT_F32:
        return ((const float *)element)[component];
    case WEFT_F64:
        return ((const double *)element)[component];
    default:
        return decode_16_bits(format_of(type), *(const uint16_t *)element);
    }
}

void store_number(weft_type type, void *element, int component, real value)
{
    type = component_type(type);
    value = nearest(type, value);
    if (type == WEFT_F32) {
        ((float *)element)[component] = (float)value;
    } else if (type == WEFT_F64) {
        ((double *)element)[component] = (double)value;
    } else if (is_float(type)) {
        *(uint16_t *)element = encode_16_bits(format_of(type), value);
    } else {
        wide little_endian = (wide)value;
        size_t size = weft_type_size(type);
        memcpy((char *)element + component * size, &little_endian, size);
    }
}

static real nearest_float(struct format format, real value)
{
    if (!isfinite(value) || value == 0)
        return value;
    int binade = ilogbl(value) > -format.top ? ilogbl(value) : 1 - format.top;
    int unit = binade - format.digits + 1;
    real rounded = scalbnl(rintl(scalbnl(value, -unit)), unit);
    return ilogbl(rounded) > format.top ? value * INFINITY : rounded;
}

real nearest(weft_type type, real value)
{
    if (is_float(type))
        return nearest_float(format_of(component_type(type)), value);
    if (type == WEFT_BOOL)
        return value != 0;
    return isnan(value) ? 0 : fminl(fmaxl(rintl(value), lowest(type)), highest(type));
}

real whole(real value, weft_rounding rounding)
{
    if (rounding == WEFT_TOWARD_ZERO)
        return truncl(value);
    return rounding == WEFT_TIES_AWAY ? roundl(value) : rintl(value);
}

real wrapped(weft_type type, unsigned_wide bits)
{
    unsigned_wide modulus = (unsigned_wide)1 << bit_count(type);
    real low = (real)(uint64_t)(bits & (modulus - 1));
    return low > highest(type) ? low - (real)modulus : low;
}

struct fraction fraction_of(wide numerator, wide denominator)
{
    return (struct fraction){(numerator < 0) != (denominator < 0),
                             numerator < 0 ? -(unsigned_wide)numerator : (unsigned_wide)numerator,
                             denominator < 0 ? -denominator : denominator};
}

static unsigned_wide rounded_size(struct fraction value, weft_rounding rounding)
{
    unsigned_wide quotient = value.numerator / value.denominator;
    unsigned_wide below = value.numerator % value.denominator;
    unsigned_wide above = value.denominator - below;
    if (rounding == WEFT_TOWARD_ZERO || below < above)
        return quotient;
    return quotient + (below > above || rounding == WEFT_TIES_AWAY || quotient % 2 == 1);
}

real narrow_fraction(struct fraction value, const struct narrowing *how)
{
    real limit = value.negative ? lowest(how->type) : highest(how->type);
    if (value.denominator == 0)
        return value.numerator == 0 ? 0 : limit;
    bool overflows = how->scale < 0 && value.numerator >> (128 + how->scale) != 0;
    if (how->scale < 0)
        value.numerator <<= -how->scale;
    else
        value.denominator <<= how->scale;
    unsigned_wide size = rounded_size(value, how->rounding);
    if (how->wrap)
        return wrapped(how->type, value.negative ? -size : size);
    return overflows ? limit : nearest(how->type, value.negative ? -(real)size : (real)size);
}

real narrow_root(wide square, const struct narrowing *how)
{
    struct narrowing rest = *how;
    rest.scale = how->scale > 0 ? how->scale : 0;
    unsigned_wide scaled =
        square < 0 ? 0 : (unsigned_wide)square << 2 * (1 + rest.scale - how->scale);
    uint64_t halves = 0;
    for (uint64_t bit = UINT64_C(1) << 63; bit; bit >>= 1)
        if ((unsigned_wide)(halves | bit) * (halves | bit) <= scaled)
            halves |= bit;
    /* A further quarter stands for whatever lies beyond the whole halves. */
    bool inexact = (unsigned_wide)halves * halves != scaled;
    return narrow_fraction((struct fraction){false, 2 * (unsigned_wide)halves + inexact, 4}, &rest);
}
