/* The program is parsed and recorded in one pass, with no tree in between. The first error sticks,
 * and from then on every token is TOKEN_END, so loops stop without checks of their own. */
#ifndef WEFT_TEXT_PARSER_H
#define WEFT_TEXT_PARSER_H

#include <locale.h>

#include "base/arena.h"
#include "weft/table.h"
#include "weft/text.h"

struct span {
    const char *start;
    int length;
};

/* The arguments for "%.*s", cut so that a long name cannot crowd out the message. */
#define SHOWN(span) ((span).length < 40 ? (span).length : 40), (span).start

/* Punctuation is its own character. */
enum { TOKEN_END = 0, TOKEN_BREAK = ';', TOKEN_NAME = 256, TOKEN_NUMBER };

struct token {
    int kind;
    struct span place;
    weft_value number;
};

struct item {
    weft_value number;
    struct span place;
};

struct list {
    struct span place;
    int rank, count;
    int64_t shape[WEFT_MAX_RANK];
    const struct item *items;
    weft_value constant, array; /* made on first use */
};

/* A bare word stays unresolved until it is known which parameter takes it. */
struct operand {
    enum { OPERAND_ABSENT, OPERAND_WORD, OPERAND_LIST, OPERAND_VALUE } kind;
    struct span place;
    weft_value value;
    struct list *list;
};

struct variable {
    const char *name;
    struct operand operand;
    bool is_output;
    struct variable *next_in_bucket;
};

struct parser {
    weft_pipeline *pipeline;
    weft_error error;
    struct arena arena;

    const char *text, *cursor, *end;
    struct token token, next;
    int depth;
    locale_t c_locale;

    struct variable **buckets;
    size_t bucket_count;
    weft_value unnamed_input;
};

static inline bool text_failed(const struct parser *parser)
{
    return parser->error.status != WEFT_OK;
}

/* report.c */
[[gnu::format(printf, 4, 5)]] void text_fail(struct parser *parser, weft_status status,
                                             struct span place, const char *format, ...);
/* "<problem> 'name'; did you mean 'nearest'?", or `advice` where nothing is near. */
void text_fail_name(struct parser *parser, const char *problem, const weft_spelling *spelling,
                    const char *advice);
void text_fail_expected(struct parser *parser, const char *expected);
/* Reports the pipeline's error, if it has one, at `place`. */
void text_check_pipeline(struct parser *parser, struct span place);
/* From the parser's arena; NULL, and a failure, when memory ran out. */
void *text_allocate(struct parser *parser, size_t count, size_t size);
const char *text_string(struct parser *parser, struct span word);

/* lexer.c */
void text_start(struct parser *parser);
struct token text_take(struct parser *parser);
bool text_take_if(struct parser *parser, int kind);
struct token text_expect(struct parser *parser, int kind, const char *expected);

/* names.c */
char text_lower(char letter);
/* Ignores letter case. */
bool text_word_is(struct span word, const char *name);
weft_spelling text_spelling(struct span word);
const weft_operation *text_operation(struct span word);
/* The same, and a failure where the word is no operation. */
const weft_operation *text_required_operation(struct parser *parser, struct span word);
void text_offer_operations(weft_spelling *spelling);
/* A failure where the word is no type. */
weft_type text_required_type(struct parser *parser, struct span word);
/* What true, false, inf and nan stand for; absent for any other word. */
weft_value text_named_constant(struct span word);
struct variable *text_variable(const struct parser *parser, struct span name);
struct variable *text_assign(struct parser *parser, struct span name, struct operand operand);
void text_offer_variables(const struct parser *parser, weft_spelling *spelling);

/* lists.c */
struct list *text_list(struct parser *parser);
weft_value text_typed_array(struct parser *parser, const struct list *list, weft_type type);
/* A resolved operand as an operation takes it: a number or a flat list stays a constant. */
weft_value text_value(struct parser *parser, struct operand operand);
/* The same, but constants become arrays of i64, u64 or f64. */
weft_value text_array(struct parser *parser, struct operand operand);
bool text_whole_number(weft_value number, int64_t *whole);
double text_real_number(weft_value number);

/* expressions.c */
struct operand text_expression(struct parser *parser);
/* Looks a bare word up; leaves any other operand as it is. */
struct operand text_resolved(struct parser *parser, struct operand operand);

/* calls.c: records the operation `name`, with the arguments in parentheses if `has_arguments`.
 * `piped` is absent for a leading operation. */
struct operand text_call(struct parser *parser, struct span name, struct operand piped,
                         bool has_arguments);

/* arguments.c */
weft_argument text_argument(struct parser *parser, const weft_operation *operation, int parameter,
                            struct operand operand);

#endif
