#include "harness/data.h"

#include <string.h>

#include "support/require.h"

weft_view new_tensor(const weft_view *layout)
{
    weft_view tensor = packed(layout);
    tensor.device = (weft_device){WEFT_CPU, 0};
    tensor.data = require_memory(length_of(layout) * weft_view_element_size(layout));
    return tensor;
}

enum style { FEW_VALUES, BYTE_SIZED, WHOLE_RANGE, EXTREMES };

static real random_integer(weft_type type, enum style style, struct random *random)
{
    if (style == FEW_VALUES)
        return (real)random_between(random, -2, 3);
    if (style == BYTE_SIZED)
        return (real)random_between(random, is_unsigned(type) ? 0 : -128, 255);
    if (style == WHOLE_RANGE || random_chance(random, 20))
        return wrapped(type, random_bits(random));
    real ends[] = {lowest(type), 0, highest(type)};
    return ends[random_between(random, 0, 2)] + (real)random_between(random, -1, 1);
}

static real random_float(enum style style, struct random *random)
{
    static const real nasty[] = {NAN,    INFINITY, -INFINITY, -0.0L, 0,      65504, 65520,
                                 0x1p31, -0x1p63,  0x1p64,    3e38L, -3e38L, 1e-7L, 1e-42L};
    if (style == FEW_VALUES)
        return (real)random_between(random, -5, 6) / 2;
    if (style == EXTREMES && random_chance(random, 2))
        return nasty[random_between(random, 0, sizeof nasty / sizeof nasty[0] - 1)];
    if (style == BYTE_SIZED)
        return 300 * random_fraction(random) - 20;
    return ldexp(2 * random_fraction(random) - 1, (int)random_between(random, -6, 10));
}

/* Makes the first few thousand numbers, and draws the rest from those. */
void fill_at_random(const weft_view *tensor, bool nasty, struct random *random)
{
    enum { POOL = 4096 };
    weft_type type = component_type(tensor->type);
    size_t size = weft_type_size(type);
    int64_t count = length_of(tensor) * component_count(tensor->type);
    enum style style =
        nasty ? (enum style)random_between(random, FEW_VALUES, EXTREMES) : BYTE_SIZED;
    char *numbers = tensor->data;
    for (int64_t i = 0; i < count; i++) {
        if (i >= POOL)
            memcpy(numbers + i * size, numbers + random_bits(random) % POOL * size, size);
        else if (type == WEFT_BOOL)
            numbers[i] = "\0\0\0\1\1\2\200\377"[random_between(random, 0, 7)];
        else
            store_number(type, numbers + i * size, 0,
                         is_float(type) ? random_float(style, random)
                                        : random_integer(type, style, random));
    }
}

void visit_runs(const weft_view *a, const weft_view *b,
                void (*visit)(void *a, void *b, size_t size))
{
    if (length_of(a) == 0)
        return;
    weft_view outer = *a;
    int64_t run = (int64_t)weft_view_element_size(a);
    while (outer.rank > 0 && a->strides[outer.rank - 1] == run && b->strides[outer.rank - 1] == run)
        run *= outer.shape[--outer.rank];
    for (struct walk w = walk_all(&outer); walk_next(&w);)
        visit(element_at(a, &w.point), element_at(b, &w.point), run);
}

static void copy_run(void *to, void *from, size_t size)
{
    memcpy(to, from, size);
}

void copy_elements(const weft_view *to, const weft_view *from)
{
    visit_runs(to, from, copy_run);
}

int64_t first_difference(const weft_view *a, const weft_view *b)
{
    size_t size = weft_view_element_size(a);
    for (struct walk w = walk_all(a); walk_next(&w);) {
        if (memcmp(element_at(a, &w.point), element_at(b, &w.point), size) == 0)
            continue;
        for (int part = 0; part < component_count(a->type); part++) {
            real x = number_at(a, &w.point, part);
            real y = number_at(b, &w.point, part);
            if (isnan(x) ? !isnan(y) : x != y || !signbit(x) != !signbit(y))
                return w.index;
        }
    }
    return -1;
}

/* The axes from the innermost in memory to the outermost. */
static void choose_order(int *order, int rank, bool shuffle, struct random *random)
{
    for (int i = 0; i < rank; i++) {
        int other = shuffle ? (int)random_between(random, 0, i) : i;
        order[i] = order[other];
        order[other] = rank - 1 - i;
    }
}

struct place place_view(const weft_view *layout, enum placement placement, struct random *random)
{
    struct place place = {packed(layout)};
    int64_t element = (int64_t)weft_view_element_size(layout);
    bool scattered = placement == SCATTERED && random_chance(random, 80);
    bool wild = scattered && random_chance(random, 35);
    int order[WEFT_MAX_RANK] = {};
    choose_order(order, layout->rank, wild && random_chance(random, 30), random);
    int64_t stride = wild && random_chance(random, 25) ? 2 * element : element;
    int64_t start = scattered ? element * random_between(random, 0, 17) : 0;
    int64_t span = start;
    for (int i = 0; i < layout->rank; i++) {
        int axis = order[i];
        int64_t size = layout->shape[axis] > 0 ? layout->shape[axis] : 1;
        bool backwards = wild && random_chance(random, 30);
        place.view.strides[axis] = backwards ? -stride : stride;
        start += backwards ? (size - 1) * stride : 0;
        if (placement == REGION && axis == row_axis(layout)) {
            start += stride;
            size += 3;
        }
        stride *= size;
        if (scattered && random_chance(random, wild || axis == row_axis(layout) ? 50 : 0))
            stride += element * random_between(random, 1, axis == row_axis(layout) ? 9 : 2);
    }
    place.start = start;
    place.span = span + stride;
    return place;
}
