#include "cuda/driver/hazards.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/sizes.h"

enum opcode { NEGATE, MINIMUM, MAXIMUM, EQUAL, NOT_EQUAL };

struct line {
    enum opcode opcode;
    char result[16], operands[2][16];
};

/* The lines of one function that have those opcodes. */
struct function {
    struct line *lines;
    int count;
};

static bool parse_line(struct line *line, const char *text)
{
    static const char *const opcodes[] = {"neg.", "min.", "max.", "setp.eq.", "setp.ne."};
    text += strspn(text, " \t");
    for (int i = 0; i < COUNT_OF(opcodes); i++) {
        size_t length = strlen(opcodes[i]);
        if (strncmp(text, opcodes[i], length) != 0)
            continue;
        *line = (struct line){(enum opcode)i};
        /* Integers of 16 or 32 bits. */
        return sscanf(text + length, "%*[bsu]%*1[13]%*1[26] %15[^,], %15[^,;], %15[^;]",
                      line->result, line->operands[0], line->operands[1]) >= 2;
    }
    return false;
}

/* The line that makes an operand of `line`, or NULL. */
static const struct line *source_of(const struct function *function, const struct line *line,
                                    int operand)
{
    for (int i = 0; i < function->count; i++)
        if (strcmp(function->lines[i].result, line->operands[operand]) == 0)
            return &function->lines[i];
    return nullptr;
}

static bool is_extreme(const struct line *line)
{
    return line && (line->opcode == MINIMUM || line->opcode == MAXIMUM);
}

static bool takes(const struct line *line, const char *operand)
{
    return strcmp(line->operands[0], operand) == 0 || strcmp(line->operands[1], operand) == 0;
}

static bool takes_negation(const struct function *function, const struct line *line)
{
    const struct line *first = source_of(function, line, 0), *second = source_of(function, line, 1);
    return (first && first->opcode == NEGATE) || (second && second->opcode == NEGATE);
}

static bool is_hazard(const struct function *function, const struct line *line, int operand)
{
    const struct line *inner = source_of(function, line, operand);
    if (!is_extreme(inner) || line->opcode == NEGATE)
        return false;
    if (is_extreme(line))
        return inner->opcode == line->opcode &&
               (takes_negation(function, inner) || takes_negation(function, line));
    const struct line *clamped = source_of(function, inner, strcmp(inner->operands[0], "0") == 0);
    return inner->opcode == MAXIMUM && takes(inner, "0") && is_extreme(clamped) &&
           takes(clamped, line->operands[!operand]);
}

static bool has_hazard(const struct function *function)
{
    for (int i = 0; i < function->count; i++)
        if (is_hazard(function, &function->lines[i], 0) ||
            is_hazard(function, &function->lines[i], 1))
            return true;
    return false;
}

bool ptx_has_hazard(char *ptx)
{
    size_t most = 1;
    for (const char *at = ptx; *at; at++)
        most += *at == '\n';
    struct function function = {calloc(most, sizeof(struct line))};
    bool found = !function.lines;
    for (const char *text; !found && (text = strsep(&ptx, "\n"));) {
        /* Each function names its registers anew. */
        if (text[0] == '.' || !ptx) {
            found = has_hazard(&function);
            function.count = 0;
        } else {
            function.count += parse_line(&function.lines[function.count], text);
        }
    }
    free(function.lines);
    return found;
}
