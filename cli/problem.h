/* Reporting. Functions of the command give false once they have reported a problem. */
#ifndef WEFT_CLI_PROBLEM_H
#define WEFT_CLI_PROBLEM_H

#include "weft/text.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum exit_status { EXIT_DONE, EXIT_WORK_FAILED, EXIT_WRONG_USE };

/* Prints to standard error and sets the exit status. */
[[gnu::format(printf, 2, 3)]] void report(enum exit_status status, const char *format, ...);
enum exit_status exit_status(void);
/* Until it is called with NULL, this thread's first report goes to `*message` instead, which starts
 * as NULL and which the caller frees. */
void divert_reports(char **message);

/* Reports, and is false. */
#define work_failed(...) (report(EXIT_WORK_FAILED, __VA_ARGS__), false)
#define wrong_use(...) (report(EXIT_WRONG_USE, __VA_ARGS__), false)

/* Whether a call to the library succeeded; reports `message` if not. */
bool succeeded(weft_status status, const char *message);
/* Reports an unknown name with the nearest valid one, or else with `advice`. */
void report_unknown(const char *what, const weft_spelling *spelling, const char *advice);

/* Zeroed, and never NULL for a count of 0; NULL, reported, when memory ran out. */
void *allocate(size_t count, size_t size);
/* A new string; NULL, reported, when memory ran out. */
[[gnu::format(printf, 1, 2)]] char *formatted(const char *format, ...);

#endif
