#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

weft_status fail(weft_error *error, weft_status status, const char *format, ...)
{
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = status;
    }
    return status;
}

weft_status fail_no_memory(weft_error *error)
{
    return fail(error, WEFT_NO_MEMORY, "out of host memory");
}

const char *weft_version(void)
{
    return WEFT_VERSION;
}
