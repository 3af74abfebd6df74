#include "base/digest.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct digest digest_add(struct digest so_far, const void *bytes, size_t size)
{
    XXH128_hash_t piece = XXH3_128bits(bytes, size);
    const uint64_t both[] = {so_far.low, so_far.high, piece.low64, piece.high64};
    XXH128_hash_t joined = XXH3_128bits(both, sizeof both);
    return (struct digest){joined.low64, joined.high64};
}

struct digest digest_add_text(struct digest so_far, const char *text)
{
    return digest_add(so_far, text ? text : "", text ? strlen(text) : 0);
}
