#include "random/draft.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void put(struct draft *draft, const char *format, ...)
{
    size_t used = strlen(draft->line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(draft->line + used, sizeof draft->line - used, format, arguments);
    va_end(arguments);
}

bool chance(struct draft *draft, int percent)
{
    return random_chance(&draft->random, percent);
}

int between(struct draft *draft, int64_t low, int64_t high)
{
    return (int)random_between(&draft->random, low, high);
}

void put_one_of(struct draft *draft, const char *before, const char *words)
{
    const char *chosen = words;
    int seen = 1;
    for (const char *space = strchr(words, ' '); space; space = strchr(space + 1, ' '))
        chosen = between(draft, 0, seen++) == 0 ? space + 1 : chosen;
    put(draft, "%s%.*s", before, (int)strcspn(chosen, " "), chosen);
}

void put_option(struct draft *draft, int percent, const char *name, const char *words)
{
    if (!chance(draft, percent))
        return;
    put(draft, ", %s", name);
    put_one_of(draft, "=", words);
}

bool writing(const struct draft *draft, const char *operation)
{
    return strcmp(draft->operation, operation) == 0;
}

weft_type any_real_type(struct draft *draft)
{
    if (chance(draft, 35))
        return chance(draft, 60) ? WEFT_U8 : WEFT_F32;
    return (weft_type)between(draft, WEFT_U8, WEFT_F64);
}

weft_type any_integer_type(struct draft *draft)
{
    return (weft_type)between(draft, WEFT_U8, WEFT_I64);
}

int awkward_size(struct draft *draft, int64_t largest)
{
    static const int edges[] = {2,  2,   4,   8,   16,   16,   32,   64,
                                64, 128, 256, 512, 1024, 2048, 4096, 16384};
    int size = edges[between(draft, 0, sizeof edges / sizeof edges[0] - 1)];
    size += chance(draft, 60) ? between(draft, -1, 1) : between(draft, 0, size);
    return size <= largest ? size : between(draft, 1, largest > 1 ? largest : 1);
}

int new_input(struct draft *draft, const weft_view *layout)
{
    int index = draft->program.count;
    char *line = draft->lines[index];
    int used = snprintf(line, LINE_SIZE, "v%d=%s:", index, weft_type_name(layout->type));
    for (int axis = 0; axis < layout->rank; axis++)
        used += snprintf(line + used, LINE_SIZE - used, "%s%" PRId64, axis ? "x" : "",
                         layout->shape[axis]);
    program_add_inputs(&draft->program, line);
    draft->values[index] = step_record(&draft->program.steps[index], draft->pipeline, nullptr);
    weft_describe(draft->values[index], &draft->descriptions[index]);
    return index;
}

/* Whether a value could stand where a new input with that layout does. */
static bool is_like(const weft_description *value, const weft_view *layout)
{
    weft_view plain = *layout;
    plain.axes[0] = '\0';
    bool like = !value->counted && same_shape(&value->layout, layout);
    for (int axis = 0; like && axis < layout->rank; axis++)
        like = role_of(&value->layout, axis) == role_of(layout, axis) ||
               role_of(&value->layout, axis) == role_of(&plain, axis);
    return like && value->layout.type == layout->type;
}

int partner_like(struct draft *draft, const weft_view *layout)
{
    for (int i = draft->program.count - 1; i >= 0; i--)
        if (is_like(&draft->descriptions[i], layout) && chance(draft, i == draft->x ? 10 : 70))
            return i;
    return new_input(draft, layout);
}

int mask_for(struct draft *draft, const weft_view *layout)
{
    int channels = axis_of(layout, 'C');
    weft_view mask = channels >= 0 && chance(draft, 60) ? without_axis(layout, channels) : *layout;
    mask.type = chance(draft, 70) ? WEFT_BOOL : any_integer_type(draft);
    return partner_like(draft, &mask);
}

static void put_number(struct draft *draft, const char *before, bool whole_number)
{
    if (!whole_number)
        put_one_of(draft, before, "0.5 -0.5 1.5 2.5 0.3 -1.7 127.5 0.001 100.25");
    else if (chance(draft, 90))
        put(draft, "%s%d", before,
            chance(draft, 50) ? between(draft, -2, 5) : between(draft, -20, 260));
    else
        put_one_of(draft, before, "32767 65535 65536 -32769 2147483648 -2147483649 4294967295");
}

bool put_constant(struct draft *draft, const char *before, bool fractions)
{
    const weft_view *x = &draft->layout;
    int channels = axis_of(x, 'C');
    int64_t count = channels >= 0 && chance(draft, 50) ? x->shape[channels] : 0;
    bool whole_numbers = !fractions || chance(draft, is_float(x->type) ? 30 : 75);
    if (x->rank > 0 && chance(draft, 20)) {
        /* Beside an array of rank 1, one of the same length is no constant. */
        bool as_floats = fractions && !is_complex(x->type) && chance(draft, 40);
        weft_type type = as_floats && (x->rank > 1 || count <= 1) ? WEFT_F32 : x->type;
        put(draft, "%sv%d", before,
            partner_like(draft, &(weft_view){.type = type, .rank = count > 0, .shape = {count}}));
        return !is_float(type);
    }
    if (count == 0 || count > LONGEST_LIST) {
        put_number(draft, before, whole_numbers);
        return whole_numbers;
    }
    put(draft, "%s[", before);
    for (int i = 0; i < count; i++)
        put_number(draft, i ? ", " : "", whole_numbers);
    put(draft, "]");
    return whole_numbers;
}
