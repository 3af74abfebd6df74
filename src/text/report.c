/* Error messages that give the line and column, and mark the place. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/sizes.h"
#include "text/parser.h"

enum { EXCERPT_WIDTH = 72, COLUMNS_BEFORE_MARK = 44, CAUSE_SIZE = 320 };

struct position {
    int line, column;
    const char *line_start;
};

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static struct position position_of(const struct parser *parser, const char *place)
{
    struct position position = {1, 1, parser->text};
    for (const char *at = parser->text; at < place; at++) {
        bool before_line_feed = at + 1 < parser->end && at[1] == '\n';
        if (*at == '\n' || (*at == '\r' && !before_line_feed))
            position = (struct position){position.line + 1, 1, at + 1};
        else if (!continues_character(*at))
            position.column++;
    }
    return position;
}

static char printable(char byte)
{
    if (byte == '\t')
        return ' ';
    return (char)(byte >= ' ' && byte <= '~' ? byte : '?');
}

/* One plain character a column, so that the mark lines up on any terminal. */
static void write_excerpt(const struct parser *parser, struct position position, struct span place,
                          char *excerpt, char *mark)
{
    const char *at = position.line_start;
    if (place.start - at > COLUMNS_BEFORE_MARK)
        at = place.start - COLUMNS_BEFORE_MARK;
    int width = 0, marked = 0;
    for (; at < parser->end && *at != '\n' && *at != '\r' && width < EXCERPT_WIDTH; at++) {
        if (continues_character(*at) && at != place.start)
            continue;
        excerpt[width++] = printable(*at);
        if (at < place.start + place.length)
            mark[marked++] = at < place.start ? ' ' : '^';
    }
    if (marked == 0 || mark[marked - 1] != '^')
        mark[marked] = '^';
}

void text_fail(struct parser *parser, weft_status status, struct span place, const char *format,
               ...)
{
    if (text_failed(parser))
        return;
    char cause[CAUSE_SIZE], excerpt[EXCERPT_WIDTH + 1] = "", mark[EXCERPT_WIDTH + 2] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    struct position position = position_of(parser, place.start);
    write_excerpt(parser, position, place, excerpt, mark);
    fail(&parser->error, status, "line %d, column %d: %s\n  %s\n  %s", position.line,
         position.column, cause, excerpt, mark);
    parser->token.kind = parser->next.kind = TOKEN_END;
}

void text_fail_name(struct parser *parser, const char *problem, const weft_spelling *spelling,
                    const char *advice)
{
    struct span word = {spelling->wrong, (int)spelling->length};
    if (spelling->nearest)
        text_fail(parser, WEFT_INVALID, word, "%s '%.*s'; did you mean '%s'?", problem, SHOWN(word),
                  spelling->nearest);
    else
        text_fail(parser, WEFT_INVALID, word, "%s '%.*s'; %s", problem, SHOWN(word), advice);
}

void text_fail_expected(struct parser *parser, const char *expected)
{
    struct token found = parser->token;
    if (found.kind == TOKEN_END || found.kind == TOKEN_BREAK)
        text_fail(parser, WEFT_INVALID, found.place, "expected %s, but the %s ends", expected,
                  found.kind == TOKEN_END ? "program" : "statement");
    else
        text_fail(parser, WEFT_INVALID, found.place, "expected %s, but found '%.*s'", expected,
                  SHOWN(found.place));
}

void text_check_pipeline(struct parser *parser, struct span place)
{
    weft_status status = weft_pipeline_status(parser->pipeline);
    if (status != WEFT_OK)
        text_fail(parser, status, place, "%s", weft_message(parser->pipeline));
}

void *text_allocate(struct parser *parser, size_t count, size_t size)
{
    void *memory = arena_allocate(&parser->arena, count, size);
    if (!memory)
        text_fail(parser, WEFT_NO_MEMORY, parser->token.place, "out of memory");
    return memory;
}

const char *text_string(struct parser *parser, struct span word)
{
    char *string = text_allocate(parser, (size_t)word.length + 1, 1);
    return string ? memcpy(string, word.start, (size_t)word.length) : nullptr;
}
