#include "problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static _Atomic enum exit_status last_status;
static thread_local char **diverted;

void divert_reports(char **message)
{
    diverted = message;
}

void report(enum exit_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!diverted) {
        fputs("weft: ", stderr);
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
        last_status = status;
    } else if (!*diverted && vasprintf(diverted, format, arguments) < 0) {
        *diverted = nullptr;
        fputs("weft: out of memory\n", stderr);
        last_status = EXIT_WORK_FAILED;
    }
    va_end(arguments);
}

enum exit_status exit_status(void)
{
    return last_status;
}

bool succeeded(weft_status status, const char *message)
{
    if (status == WEFT_INVALID || status == WEFT_OVER_LIMIT)
        return wrong_use("%s", message);
    return status == WEFT_OK || work_failed("%s", message);
}

void report_unknown(const char *what, const weft_spelling *spelling, const char *advice)
{
    int length = (int)spelling->length;
    if (spelling->nearest)
        report(EXIT_WRONG_USE, "unknown %s '%.*s'; did you mean '%s'?", what, length,
               spelling->wrong, spelling->nearest);
    else
        report(EXIT_WRONG_USE, "unknown %s '%.*s'; %s", what, length, spelling->wrong, advice);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        report(EXIT_WORK_FAILED, "out of memory: %.0f bytes wanted", (double)count * (double)size);
    return memory;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0) {
        report(EXIT_WORK_FAILED, "out of memory");
        text = nullptr;
    }
    va_end(arguments);
    return text;
}
