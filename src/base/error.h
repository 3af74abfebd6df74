#ifndef WEFT_BASE_ERROR_H
#define WEFT_BASE_ERROR_H

#include "weft/status.h"

/* Every failure passes through here. Returns `status`; `error` may be NULL. */
[[gnu::format(printf, 3, 4)]] weft_status fail(weft_error *error, weft_status status,
                                               const char *format, ...);

weft_status fail_no_memory(weft_error *error);

#endif
