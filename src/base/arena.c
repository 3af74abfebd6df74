#include "base/arena.h"

#include <stdckdint.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"

enum { FIRST_BLOCK = 16 << 10, DOUBLING_LIMIT = 16 << 20 };

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
};

static struct arena_block *add_block(struct arena *arena, size_t needed)
{
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_BLOCK;
    capacity = (size_t)larger(smaller((int64_t)capacity, DOUBLING_LIMIT), (int64_t)needed);
    struct arena_block *block = malloc(sizeof *block + capacity);
    if (block) {
        *block = (struct arena_block){.older = arena->newest, .capacity = capacity};
        arena->newest = block;
    }
    return block;
}

void *arena_allocate(struct arena *arena, size_t count, size_t size)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, size) || bytes > SIZE_MAX / 4)
        return nullptr;
    bytes = (size_t)round_up((int64_t)bytes, alignof(max_align_t));
    struct arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < bytes)
        block = add_block(arena, bytes);
    if (!block)
        return nullptr;
    block->used += bytes;
    return memset(block->bytes + block->used - bytes, 0, bytes);
}

void *arena_copy(struct arena *arena, const void *items, size_t count, size_t size)
{
    void *copy = arena_allocate(arena, count, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    if (!arena->newest)
        return;
    free_blocks(arena->newest->older);
    arena->newest->older = nullptr;
    arena->newest->used = 0;
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->newest);
    arena->newest = nullptr;
}
