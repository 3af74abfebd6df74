/* Memory for whole arrays, for the command and its image module alike. */
#ifndef WEFT_CLI_PAGES_H
#define WEFT_CLI_PAGES_H

#include <stdlib.h>
#include <sys/mman.h>

/* Uninitialised, for free(); NULL when memory ran out. Faulting in small pages would add half again
 * to the time that a large JPEG takes to decode. */
static inline void *allocate_pages(size_t size)
{
    enum { HUGE_PAGE = 2 << 20, CACHE_LINE = 64 };
    void *memory;
    if (posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE, size ? size : 1))
        return nullptr;
    if (size >= HUGE_PAGE)
        madvise(memory, size, MADV_HUGEPAGE);
    return memory;
}

#endif
