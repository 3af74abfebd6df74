/* Turns bytes into tokens, one ahead of the parser. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"
#include "text/parser.h"

static char peek(const struct parser *parser, int ahead)
{
    return (char)(parser->end - parser->cursor > ahead ? parser->cursor[ahead] : 0);
}

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool starts_name(char byte)
{
    return (text_lower(byte) >= 'a' && text_lower(byte) <= 'z') || byte == '_';
}

static bool continues_name(char byte)
{
    return starts_name(byte) || is_digit(byte);
}

/* Skips blanks and comments. Gives the first line end among them, or NULL. */
static const char *skip_space(struct parser *parser)
{
    const char *line_end = nullptr;
    bool in_comment = false;
    for (; parser->cursor < parser->end; parser->cursor++) {
        char byte = *parser->cursor;
        if (byte == '\n' || byte == '\r') {
            line_end = line_end ? line_end : parser->cursor;
            in_comment = false;
        } else if (byte == '#') {
            in_comment = true;
        } else if (!in_comment && !is_one_of(byte, " \t\f\v")) {
            break;
        }
    }
    return line_end;
}

static bool starts_number(const struct parser *parser)
{
    int at = is_one_of(peek(parser, 0), "+-");
    if (at && parser->end - parser->cursor > 3) {
        struct span word = {parser->cursor + 1, 3};
        if (text_word_is(word, "inf") || text_word_is(word, "nan"))
            return true;
    }
    return is_digit(peek(parser, at + (peek(parser, at) == '.')));
}

/* Absent unless all of `digits` is an integer that fits 64 bits. -0 is left to the floats. */
static weft_value integer_from(const char *digits, locale_t locale)
{
    bool negative = digits[0] == '-';
    digits += is_one_of(digits[0], "+-");
    int base = digits[0] == '0' && text_lower(digits[1]) == 'x' ? 16 : 10;
    char *rest;
    errno = 0;
    uint64_t magnitude = strtoull_l(digits, &rest, base, locale);
    if (*rest || errno || (negative && magnitude - 1 > INT64_MAX))
        return (weft_value){};
    if (negative)
        return weft_integer(-(int64_t)(magnitude - 1) - 1);
    return magnitude > INT64_MAX ? weft_unsigned(magnitude) : weft_integer((int64_t)magnitude);
}

static weft_value number_from(struct parser *parser, struct span place)
{
    const char *digits = text_string(parser, place);
    if (!digits)
        return (weft_value){};
    weft_value integer = integer_from(digits, parser->c_locale);
    if (integer.kind != WEFT_ABSENT)
        return integer;
    char *rest;
    errno = 0;
    double number = strtod_l(digits, &rest, parser->c_locale);
    if (*rest)
        text_fail(parser, WEFT_INVALID, place, "'%.*s' is not a number", SHOWN(place));
    else if (errno && isinf(number))
        text_fail(parser, WEFT_INVALID, place, "%.*s is too large for f64", SHOWN(place));
    return weft_number(number);
}

static int number_length(const struct parser *parser)
{
    for (int length = 1;; length++) {
        char byte = peek(parser, length);
        bool exponent_sign = is_one_of(byte, "+-") && is_one_of(peek(parser, length - 1), "eE");
        if (!continues_name(byte) && byte != '.' && !exponent_sign)
            return length;
    }
}

static const char *complaint_about(const struct parser *parser)
{
    static const struct {
        const char *characters[8];
        const char *complaint;
    } complaints[] = {
        {{"\u2018", "\u2019", "\u201C", "\u201D"}, "a typographic quote; names take no quotes"},
        {{"'", "\"", "`"}, "a quote; names take no quotes"},
        {{"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"},
         "a typographic dash; write a plain '-'"},
        {{"\u00A0", "\u2007", "\u2009", "\u202F", "\u3000"},
         "a non-breaking or typographic space; write a plain space"},
        {{"\u200B", "\u200E", "\u200F", "\u2060", "\uFEFF"}, "an invisible character; delete it"},
        {{"+", "-", "*", "/", "<", ">"},
         "an arithmetic sign; write an operation, such as x | add(1) or x | less(5)"},
    };
    size_t left = (size_t)(parser->end - parser->cursor);
    for (int i = 0; i < COUNT_OF(complaints); i++)
        for (const char *const *character = complaints[i].characters; *character; character++)
            if (strlen(*character) <= left &&
                memcmp(*character, parser->cursor, strlen(*character)) == 0)
                return complaints[i].complaint;
    if (*parser->cursor & 0x80)
        return "a character outside ASCII, which only a comment may hold";
    return *parser->cursor < ' ' ? "a control character" : "a character that has no meaning here";
}

static void track_depth(struct parser *parser, struct token token)
{
    if (token.kind == ')' || token.kind == ']')
        parser->depth -= parser->depth > 0;
    else if ((token.kind == '(' || token.kind == '[') && ++parser->depth > WEFT_MAX_TEXT_DEPTH)
        text_fail(parser, WEFT_OVER_LIMIT, token.place, "brackets nest more than %d deep",
                  WEFT_MAX_TEXT_DEPTH);
}

static struct token scan_token(struct parser *parser)
{
    const char *previous_end = parser->cursor;
    const char *line_end = skip_space(parser);
    if (parser->cursor == parser->end)
        return (struct token){TOKEN_END, {previous_end, 0}};
    char first = *parser->cursor;
    bool continues =
        parser->depth > 0 || first == '|' || parser->token.kind == '|' || parser->token.kind == '=';
    if (line_end && !continues)
        return (struct token){TOKEN_BREAK, {previous_end, 0}};

    struct token token = {first, {parser->cursor, 1}};
    if (starts_name(first)) {
        token.kind = TOKEN_NAME;
        while (continues_name(peek(parser, token.place.length)))
            token.place.length++;
    } else if (starts_number(parser)) {
        token.kind = TOKEN_NUMBER;
        token.place.length = number_length(parser);
        token.number = number_from(parser, token.place);
    } else if (is_one_of(first, "|()[],=.;")) {
        track_depth(parser, token);
    } else {
        text_fail(parser, WEFT_INVALID, token.place, "found %s", complaint_about(parser));
    }
    parser->cursor += token.place.length;
    return token;
}

struct token text_take(struct parser *parser)
{
    struct token taken = parser->token;
    if (text_failed(parser))
        return taken;
    parser->token = parser->next;
    parser->next = scan_token(parser);
    if (text_failed(parser))
        parser->next.kind = TOKEN_END;
    return taken;
}

bool text_take_if(struct parser *parser, int kind)
{
    bool found = parser->token.kind == kind;
    if (found)
        text_take(parser);
    return found;
}

struct token text_expect(struct parser *parser, int kind, const char *expected)
{
    if (parser->token.kind != kind)
        text_fail_expected(parser, expected);
    return text_take(parser);
}

static bool is_wide_encoding(const char *text, size_t size)
{
    return size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0 ||
                         !text[0] || !text[1]);
}

void text_start(struct parser *parser)
{
    size_t size = (size_t)(parser->end - parser->text);
    if (size >= 3 && memcmp(parser->text, "\uFEFF", 3) == 0)
        parser->text += 3;
    parser->cursor = parser->text;
    parser->token.place = parser->next.place = (struct span){parser->text, 0};
    if (size > WEFT_MAX_TEXT_SIZE)
        text_fail(parser, WEFT_OVER_LIMIT, parser->token.place, "the program is over 1 MiB");
    if (is_wide_encoding(parser->text, (size_t)(parser->end - parser->text)))
        text_fail(parser, WEFT_INVALID, parser->token.place,
                  "the program is in UTF-16 or UTF-32; save it as UTF-8");
    text_take(parser);
    text_take(parser);
}
