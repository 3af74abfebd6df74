/* Bytes kept between processes, one checksummed file a key. Any failure is a miss. */
#ifndef WEFT_CUDA_DISK_CACHE_H
#define WEFT_CUDA_DISK_CACHE_H

#include "base/digest.h"

/* NULL for a miss. The caller frees the bytes. */
void *disk_cache_read(struct digest key, size_t *size);
void disk_cache_write(struct digest key, const void *bytes, size_t size);

#endif
