/* What every C test starts with: cmocka, and the device that WEFT_TEST_DEVICE names. */
#ifndef WEFT_TESTS_SUPPORT_TEST_H
#define WEFT_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "weft/weft.h"

enum test_target { ON_CPU, ON_STANDIN, ON_GPU };

enum test_target test_target(void);
/* Where a real GPU is wanted and there is none, ends the program with the status for "skipped".
 * Call it, or test_stream, in main before the tests start. */
weft_device test_device(void);
/* One stream on that device, which lives until the program ends. */
weft_stream *test_stream(void);

/* `message` is read only after `status` has been computed. */
#define assert_ok(status, message)                                                                 \
    ((status) == WEFT_OK ? (void)0 : test_fail_at(message, __FILE__, __LINE__))

void test_fail_at(const char *message, const char *file, int line);

#endif
