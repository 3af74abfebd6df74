#include "strips.h"

#include <string.h>

#include "base/sizes.h"
#include "support/test.h"

enum { GUARD_BYTE = 0xA5 };

static union scalar from_f64(double value, enum scalar_type type)
{
    return scalar_convert((union scalar){.as_f64 = value}, SCALAR_f64, type);
}

static union scalar awkward(struct random *random, enum scalar_type type)
{
    static const double edges[] = {
        0,      -0.0,   1,       -1,       0.5,   1.5,      2.5,       127.5,  -128.5,
        255.5,  256,    32767.5, -32768.5, 65504, 65520,    65536,     0x1p31, -0x1p31,
        0x1p32, 0x1p63, 0x1p-24, 0x1p-140, 1e300, INFINITY, -INFINITY, NAN};
    switch (random_between(random, 0, 3)) {
    case 0:
        return from_f64(edges[random_between(random, 0, COUNT_OF(edges) - 1)], type);
    case 1:
        return from_f64((double)random_between(random, -20, 140) / 2, type);
    default:
        return (union scalar){random_bits(random)};
    }
}

void fill_awkward(struct random *random, void *elements, enum scalar_type type, int64_t count)
{
    int size = scalar_size(type);
    for (int64_t i = 0; i < count; i++) {
        union scalar value = awkward(random, type);
        memcpy((char *)elements + i * size, &value, (size_t)size);
    }
}

void fill_small(struct random *random, void *elements, enum scalar_type type, int64_t count)
{
    int size = scalar_size(type);
    for (int64_t i = 0; i < count; i++) {
        union scalar value = from_f64((double)random_between(random, -100, 200) / 7, type);
        memcpy((char *)elements + i * size, &value, (size_t)size);
    }
}

void fill_guards(struct memory *memory)
{
    memset(memory->bytes, GUARD_BYTE, sizeof memory->bytes);
}

static bool is_nan(union scalar value, enum scalar_type type)
{
    return isnan(scalar_convert(value, type, SCALAR_f64).as_f64);
}

void assert_same(const char *what, struct memory *expected, struct memory *got,
                 enum scalar_type type, int64_t count, int64_t writable)
{
    int size = scalar_size(type);
    for (int64_t i = 0; i < count; i++) {
        union scalar a = {}, b = {};
        memcpy(&a, inside(expected) + i * size, (size_t)size);
        memcpy(&b, inside(got) + i * size, (size_t)size);
        if (a.bits != b.bits && !(is_nan(a, type) && is_nan(b, type)))
            fail_msg("%s: element %d of %d is %llx, not %llx", what, (int)i, (int)count,
                     (unsigned long long)b.bits, (unsigned long long)a.bits);
    }
    for (const char *at = got->bytes; at < got->bytes + sizeof got->bytes; at++)
        if ((at < inside(got) || at >= inside(got) + writable * size) && *at != (char)GUARD_BYTE)
            fail_msg("%s: wrote byte %d, for %d elements", what, (int)(at - inside(got)),
                     (int)count);
}
