/* 128-bit digests, wide enough to stand for the bytes that they were made from. */
#ifndef WEFT_BASE_DIGEST_H
#define WEFT_BASE_DIGEST_H

#include <stddef.h>
#include <stdint.h>

/* All zero is the digest of nothing. */
struct digest {
    uint64_t low, high;
};

/* The digest of the pieces so far and then this one. Where one piece ends matters. */
struct digest digest_add(struct digest so_far, const void *bytes, size_t size);
/* NULL counts as empty. */
struct digest digest_add_text(struct digest so_far, const char *text);

static inline bool digest_equal(struct digest a, struct digest b)
{
    return a.low == b.low && a.high == b.high;
}

#endif
