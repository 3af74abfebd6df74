/* Numbers, coordinates and names as CUDA C. Sizes and addresses go into the kernel's argument and
 * never into its text, so that they select no code. */
#include <inttypes.h>
#include <stdarg.h>

#include "cuda/emit/emitter.h"

void emit(struct emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(emitter->out, format, arguments);
    va_end(arguments);
}

int32_t add_word(struct emitter *emitter, int64_t value)
{
    struct kernel *kernel = emitter->kernel;
    emitter->too_many_words |= kernel->word_count == MAX_ARGUMENT_WORDS;
    if (emitter->too_many_words)
        return 0;
    kernel->words[kernel->word_count] = (uint64_t)value;
    return kernel->word_count++;
}

int32_t add_patched_word(struct emitter *emitter, enum patch_kind kind, int32_t source,
                         int64_t value)
{
    int32_t word = add_word(emitter, value);
    if (!emitter->too_many_words)
        emitter->kernel->patches[emitter->kernel->patch_count++] =
            (struct patch){kind, word, source};
    return word;
}

void emit_number(struct emitter *emitter, const char *name, int64_t value)
{
    emit(emitter, "    DEVICE coord %s(const arguments &a) { return (coord)a.words[%d]; }\n", name,
         add_word(emitter, value));
}

void emit_literal(struct emitter *emitter, enum scalar_type type, union scalar value)
{
    emit(emitter, "from_bits<%s>(0x%" PRIx64 "ull)", scalar_name(type), value.bits);
}

const char *border_name(enum border border)
{
    static const char *const names[] = {"BORDER_NONE",   "BORDER_REPLICATE", "BORDER_REFLECT",
                                        "BORDER_MIRROR", "BORDER_WRAP",      "BORDER_UNUSED"};
    return names[border];
}

void emit_chain(struct emitter *emitter, const struct chain *chain, const char *start,
                bool flags_unused)
{
    for (int64_t i = chain->count - 1; i >= 0; i--) {
        enum border border = chain->links[i].border;
        if (border == BORDER_UNUSED && flags_unused)
            emit(emitter, "keep_inside_or_flag");
        else if (border != BORDER_NONE)
            emit(emitter, "keep_inside<%s>", border_name(border));
        emit(emitter, "((");
    }
    emit(emitter, "%s", start);
    for (int i = 0; i < chain->count; i++) {
        const struct link *link = &chain->links[i];
        if (link->scale != 1)
            emit(emitter, " * (coord)a.words[%d]", add_word(emitter, link->scale));
        emit(emitter, " + (coord)a.words[%d]) >> %d", add_word(emitter, link->offset), link->shift);
        if (link->border != BORDER_NONE)
            emit(emitter, ", (coord)a.words[%d]", add_word(emitter, link->length));
        emit(emitter, link->border == BORDER_UNUSED && flags_unused ? ", unused)" : ")");
    }
}

void emit_item(struct emitter *emitter, const struct item_choice *item)
{
    char start[24] = "0";
    if (item->axis != NO_AXIS)
        snprintf(start, sizeof start, "p.at[%d]", item->axis);
    emit_chain(emitter, &item->chain, start, false);
}

const char *join_name(enum combine combine)
{
    return primitive_name(combine_primitive(combine));
}

void emit_identity(struct emitter *emitter, enum combine combine, enum scalar_type type)
{
    union scalar identity = scalar_identity(combine, type);
    if (combine == COMBINE_ADD && scalar_is_float(type))
        identity = scalar_convert((union scalar){.as_f64 = -0.0}, SCALAR_f64, type);
    emit_literal(emitter, type, identity);
}
