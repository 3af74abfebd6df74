#include "runtime/blame.h"

#include <stdio.h>

#include "base/error.h"

weft_status blame(weft_status status, const char *subject, weft_error *error)
{
    if (!status || !error)
        return status;
    weft_error cause = *error;
    return fail(error, status, "%s: %s", subject, cause.message);
}

weft_status blame_port(weft_status status, const char *kind, const char *name, int index,
                       weft_error *error)
{
    if (!status)
        return status;
    char subject[128];
    if (name && *name)
        snprintf(subject, sizeof subject, "%s '%.100s'", kind, name);
    else
        snprintf(subject, sizeof subject, "%s %d", kind, index);
    return blame(status, subject, error);
}
