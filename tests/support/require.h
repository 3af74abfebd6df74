/* For what a test needs but does not test: a failure ends the program. */
#ifndef WEFT_TESTS_SUPPORT_REQUIRE_H
#define WEFT_TESTS_SUPPORT_REQUIRE_H

#include <stddef.h>

#include "weft/status.h"

[[noreturn, gnu::format(printf, 1, 2)]] void give_up(const char *format, ...);
void require_ok(weft_status status, const weft_error *error);
/* Zeroed. Release it with free(). */
void *require_memory(size_t size);

#endif
