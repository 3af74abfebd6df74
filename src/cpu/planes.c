/* The loops take 2 to 4 fields. A wider pixel is dealt out in rounds: six fields first go three
 * ways, and each of those parts then goes two ways. */
#include "cpu/planes.h"

#include <string.h>

#include "base/sizes.h"

enum { CHUNK = BLOCK * LARGEST_PIXEL }; /* bytes that pass from one round to the next at a time */

/* A part of the pixels: `count` of the planes, which are `apart` in the list of all. */
struct part {
    int32_t count, apart;
};

/* Whole blocks of pixels, from the one at `first` on. */
struct chunk {
    const struct loops *loops;
    int32_t size;
    int64_t first, count;
};

static int32_t ways_of(int32_t count)
{
    return count % 3 == 0 ? 3 : count % 4 == 0 ? 4 : 2;
}

static struct part part_of(struct part whole, int32_t ways)
{
    return (struct part){ways == 3 ? whole.count / 3 : whole.count >> ways / 2, whole.apart * ways};
}

bool planes_have_loops(struct planes planes)
{
    int32_t rest = planes.count;
    while (rest > 1 && rest % ways_of(rest) == 0)
        rest /= ways_of(rest);
    return rest == 1 && planes.count > 1 && planes.count * planes.size <= LARGEST_PIXEL;
}

static int64_t chunk_length(struct planes planes)
{
    return (int64_t)(LARGEST_PIXEL / (planes.count * planes.size)) * BLOCK;
}

static int32_t count_wanted(char *const *to, struct part part)
{
    int32_t wanted = 0;
    for (int64_t i = 0; i < part.count; i++)
        wanted += to[i * part.apart] != nullptr;
    return wanted;
}

static void split_chunk(const struct chunk *chunk, char *const *to, struct part whole,
                        const char *pixels)
{
    alignas(BLOCK) char room[CHUNK];
    int32_t ways = ways_of(whole.count);
    struct part part = part_of(whole, ways);
    char *parts[MAX_PLANES];
    for (int64_t i = 0; i < ways; i++)
        parts[i] = part.count == 1 && to[i * whole.apart]
                       ? to[i * whole.apart] + chunk->first * chunk->size
                       : room + i * chunk->count * part.count * chunk->size;
    chunk->loops->splits[size_class(chunk->size)][ways](parts, pixels, chunk->count * part.count);
    for (int64_t i = 0; i < ways && part.count > 1; i++)
        if (count_wanted(to + i * whole.apart, part) > 0)
            split_chunk(chunk, to + i * whole.apart, part, parts[i]);
}

void planes_split(const struct loops *loops, struct planes planes, char *const *to,
                  const char *pixels, int64_t count, int64_t readable)
{
    struct part all = {planes.count, 1};
    int64_t pixel = (int64_t)planes.count * planes.size;
    int64_t whole = smaller(round_up(count, BLOCK), readable / BLOCK * BLOCK);
    if (planes.count <= MAX_PLANES && count_wanted(to, all) == planes.count) {
        loops->splits[size_class(planes.size)][planes.count](to, pixels, whole);
    } else {
        for (int64_t at = 0, length = chunk_length(planes); at < whole; at += length)
            split_chunk(&(struct chunk){loops, planes.size, at, smaller(length, whole - at)}, to,
                        all, pixels + at * pixel);
    }
    if (whole >= count)
        return;
    alignas(BLOCK) char last[CHUNK];
    memcpy(last, pixels + whole * pixel, (size_t)((count - whole) * pixel));
    split_chunk(&(struct chunk){loops, planes.size, whole, BLOCK}, to, all, last);
}

static void merge_chunk(const struct chunk *chunk, char *pixels, const struct operand *from,
                        struct part whole)
{
    alignas(BLOCK) char room[CHUNK];
    int32_t ways = ways_of(whole.count);
    struct part part = part_of(whole, ways);
    struct operand parts[MAX_PLANES];
    for (int64_t i = 0; i < ways; i++) {
        const struct operand *first = from + i * whole.apart;
        if (part.count == 1) {
            parts[i] =
                (struct operand){first->at + chunk->first * chunk->size * first->step, first->step};
        } else {
            char *merged = room + i * chunk->count * part.count * chunk->size;
            merge_chunk(chunk, merged, first, part);
            parts[i] = (struct operand){merged, 1};
        }
    }
    chunk->loops->merges[size_class(chunk->size)][ways](pixels, parts, chunk->count * part.count);
}

void planes_merge(const struct loops *loops, struct planes planes, char *pixels,
                  const struct operand *from, int64_t count)
{
    struct part all = {planes.count, 1};
    int64_t pixel = (int64_t)planes.count * planes.size;
    int64_t whole = count / BLOCK * BLOCK;
    if (planes.count <= MAX_PLANES) {
        loops->merges[size_class(planes.size)][planes.count](pixels, from, whole);
    } else {
        for (int64_t at = 0, length = chunk_length(planes); at < whole; at += length)
            merge_chunk(&(struct chunk){loops, planes.size, at, smaller(length, whole - at)},
                        pixels + at * pixel, from, all);
    }
    if (whole == count)
        return;
    alignas(BLOCK) char last[CHUNK];
    merge_chunk(&(struct chunk){loops, planes.size, whole, BLOCK}, last, from, all);
    memcpy(pixels + whole * pixel, last, (size_t)((count - whole) * pixel));
}
