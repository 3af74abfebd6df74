#ifndef WEFT_STANDIN_FILES_H
#define WEFT_STANDIN_FILES_H

#include <stdio.h>
#include <stdlib.h>

enum { TEMPORARY_PATH_SIZE = 1024 };

/* For mkstemp and mkdtemp. */
static inline void temporary_pattern(char path[TEMPORARY_PATH_SIZE])
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, TEMPORARY_PATH_SIZE, "%s/weft-standin-XXXXXX", folder ? folder : "/tmp");
}

#endif
