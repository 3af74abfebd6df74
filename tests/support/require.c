#include "support/require.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void require_ok(weft_status status, const weft_error *error)
{
    if (status != WEFT_OK)
        give_up("%s", error->message);
}

void *require_memory(size_t size)
{
    void *memory = calloc(size > 0 ? size : 1, 1);
    if (!memory)
        give_up("no memory for %zu bytes", size);
    return memory;
}
