/* What a name may stand for: an operation, a type, a constant or a variable. */
#include <math.h>
#include <string.h>

#include "base/digest.h"
#include "text/parser.h"

enum { LONGEST_OPERATION_NAME = 63 };

char text_lower(char letter)
{
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool text_word_is(struct span word, const char *name)
{
    for (int i = 0; i < word.length; i++)
        if (!name[i] || text_lower(word.start[i]) != text_lower(name[i]))
            return false;
    return !name[word.length];
}

weft_spelling text_spelling(struct span word)
{
    return (weft_spelling){.wrong = word.start, .length = (size_t)word.length};
}

const weft_operation *text_operation(struct span word)
{
    char name[LONGEST_OPERATION_NAME + 1] = "";
    if (word.length > LONGEST_OPERATION_NAME)
        return nullptr;
    for (int i = 0; i < word.length; i++)
        name[i] = text_lower(word.start[i]);
    return weft_operation_named(name);
}

void text_offer_operations(weft_spelling *spelling)
{
    for (int i = 0; weft_operation_at(i); i++)
        weft_spelling_offer(spelling, weft_operation_at(i)->name);
}

const weft_operation *text_required_operation(struct parser *parser, struct span word)
{
    const weft_operation *operation = text_operation(word);
    if (!operation) {
        weft_spelling spelling = text_spelling(word);
        text_offer_operations(&spelling);
        text_fail_name(parser, "unknown operation", &spelling, "'weft help' lists them");
    }
    return operation;
}

static weft_type text_type(struct span word)
{
    for (weft_type type = WEFT_BOOL; type < WEFT_RECORD; type++)
        if (text_word_is(word, weft_type_name(type)))
            return type;
    return WEFT_NO_TYPE;
}

weft_type text_required_type(struct parser *parser, struct span word)
{
    weft_type found = text_type(word);
    if (found != WEFT_NO_TYPE)
        return found;
    weft_spelling spelling = text_spelling(word);
    for (weft_type type = WEFT_BOOL; type < WEFT_RECORD; type++)
        weft_spelling_offer(&spelling, weft_type_name(type));
    text_fail_name(parser, "unknown type", &spelling, "types are spelled like u8, i16 and f32");
    return WEFT_NO_TYPE;
}

weft_value text_named_constant(struct span word)
{
    if (text_word_is(word, "true") || text_word_is(word, "false"))
        return weft_integer(text_word_is(word, "true"));
    if (text_word_is(word, "inf") || text_word_is(word, "infinity"))
        return weft_number(INFINITY);
    return text_word_is(word, "nan") ? weft_number(NAN) : (weft_value){};
}

static struct variable **bucket_of(const struct parser *parser, struct span name)
{
    struct digest digest = digest_add((struct digest){}, name.start, (size_t)name.length);
    return &parser->buckets[digest.low % parser->bucket_count];
}

struct variable *text_variable(const struct parser *parser, struct span name)
{
    struct variable *variable = *bucket_of(parser, name);
    while (variable && (strncmp(variable->name, name.start, (size_t)name.length) != 0 ||
                        variable->name[name.length]))
        variable = variable->next_in_bucket;
    return variable;
}

struct variable *text_assign(struct parser *parser, struct span name, struct operand operand)
{
    struct variable *variable = text_variable(parser, name);
    if (!variable) {
        const char *copy = text_string(parser, name);
        variable = text_allocate(parser, 1, sizeof *variable);
        if (!copy || !variable)
            return nullptr;
        struct variable **bucket = bucket_of(parser, name);
        *variable = (struct variable){.name = copy, .next_in_bucket = *bucket};
        *bucket = variable;
    }
    variable->operand = operand;
    return variable;
}

void text_offer_variables(const struct parser *parser, weft_spelling *spelling)
{
    for (size_t i = 0; i < parser->bucket_count; i++)
        for (const struct variable *each = parser->buckets[i]; each; each = each->next_in_bucket)
            weft_spelling_offer(spelling, each->name);
}
