#include "core/arguments.h"

#include <string.h>

enum { LEAST_SCALE = -31, MOST_SCALE = 63 };

struct reader {
    struct npp_call *call;
    struct npp_storage *storage;
    const void *const *next;
};

static int read_int(struct reader *reader)
{
    return *(const int *)*reader->next++;
}

static void *checked(struct reader *reader, void *pointer)
{
    if (!pointer)
        npp_fail(reader->call, NPP_NULL_POINTER_ERROR);
    return pointer;
}

static void *read_pointer(struct reader *reader)
{
    void *pointer;
    memcpy((void *)&pointer, *reader->next++, sizeof pointer);
    return checked(reader, pointer);
}

static void read_size(struct reader *reader, int64_t *width, int64_t *height)
{
    const NppiSize *size = *reader->next++;
    *width = size->width;
    *height = size->height;
    if (size->width < 0 || size->height < 0)
        npp_fail(reader->call, NPP_SIZE_ERROR);
}

static void read_length(struct reader *reader, weft_type type)
{
    struct npp_call *call = reader->call;
    if (type == WEFT_U64)
        call->width = (int64_t)*(const size_t *)*reader->next++;
    else
        call->width = type == WEFT_U32 ? (int64_t)(unsigned)read_int(reader) : read_int(reader);
    call->height = 1;
    if (call->width < 0)
        npp_fail(call, NPP_SIZE_ERROR);
}

static void read_listed_planes(struct reader *reader, struct npp_array *array)
{
    const struct npp_word *word = array->word;
    void *const *pointers = read_pointer(reader);
    const int *steps = word->steps ? read_pointer(reader) : nullptr;
    int step = word->pitched && !word->steps ? read_int(reader) : 0;
    for (int plane = 0; pointers && plane < word->planes; plane++) {
        array->data[plane] = checked(reader, pointers[plane]);
        array->steps[plane] = steps ? steps[plane] : step;
    }
}

static struct npp_array *read_array(struct reader *reader, const struct npp_word *word)
{
    struct npp_array *array = &reader->storage->arrays[reader->storage->array_count++];
    *array = (struct npp_array){word};
    if (word->listed)
        read_listed_planes(reader, array);
    for (int plane = 0; !word->listed && plane < word->planes; plane++) {
        array->data[plane] = read_pointer(reader);
        array->steps[plane] = word->pitched ? read_int(reader) : 0;
    }
    if (word->sized)
        read_size(reader, &array->width, &array->height);
    return array;
}

static void read_constant(struct reader *reader, const struct npp_word *word)
{
    struct npp_call *call = reader->call;
    struct npp_constant *constant = &reader->storage->constants[call->constant_count];
    call->constants[call->constant_count++] = constant;
    constant->word = word;
    constant->data = word->by_value ? *reader->next++ : read_pointer(reader);
    if (constant->data && !word->device)
        npp_read_numbers(constant);
}

static void read_rounding(struct reader *reader)
{
    static const weft_rounding roundings[] = {
        [NPP_RND_NEAR] = WEFT_TIES_TO_EVEN,
        [NPP_RND_FINANCIAL] = WEFT_TIES_AWAY,
        [NPP_RND_ZERO] = WEFT_TOWARD_ZERO,
    };
    int mode = read_int(reader);
    if (mode < NPP_RND_NEAR || mode > NPP_RND_ZERO)
        npp_fail(reader->call, NPP_ROUND_MODE_NOT_SUPPORTED_ERROR);
    else
        reader->call->rounding = roundings[mode];
}

static void read_word(struct reader *reader, const struct npp_word *word)
{
    struct npp_call *call = reader->call;
    switch (word->kind) {
    case NPP_WORD_SRC:
        call->sources[call->source_count++] = read_array(reader, word);
        break;
    case NPP_WORD_SRCDST:
        call->sources[call->source_count++] = call->outputs[call->output_count++] =
            read_array(reader, word);
        break;
    case NPP_WORD_DST:
    case NPP_WORD_RESULT:
        call->outputs[call->output_count++] = read_array(reader, word);
        break;
    case NPP_WORD_MASK:
        call->mask = read_array(reader, word);
        break;
    case NPP_WORD_TABLE:
        call->tables[call->table_count++] = read_array(reader, word);
        break;
    case NPP_WORD_CONST:
        read_constant(reader, word);
        break;
    case NPP_WORD_ROI:
        read_size(reader, &call->width, &call->height);
        break;
    case NPP_WORD_LENGTH:
        read_length(reader, word->type);
        break;
    case NPP_WORD_SCALE:
        call->scale = read_int(reader);
        if (call->scale < LEAST_SCALE || call->scale > MOST_SCALE)
            npp_fail(call, NPP_SCALE_RANGE_ERROR);
        break;
    case NPP_WORD_ROUNDING:
        read_rounding(reader);
        break;
    case NPP_WORD_COI:
        call->coi = read_int(reader);
        if (call->coi < 1 || call->coi > word->count)
            npp_fail(call, NPP_COI_ERROR);
        break;
    case NPP_WORD_INT:
        call->integers[call->integer_count++] = read_int(reader);
        break;
    case NPP_WORD_STRUCT:
        call->pointers[call->pointer_count++] = (void *)*reader->next++;
        break;
    case NPP_WORD_HOST:
        call->pointers[call->pointer_count++] = read_pointer(reader);
        break;
    case NPP_WORD_SCRATCH:
        read_pointer(reader);
        break;
    }
}

NppStatus npp_read_arguments(struct npp_call *call, struct npp_storage *storage,
                             const void *const *arguments)
{
    struct reader reader = {call, storage, arguments};
    storage->array_count = 0;
    call->stores = storage->stores;
    for (int i = 0; i < call->function->word_count; i++)
        read_word(&reader, &call->function->words[i]);
    for (int i = 0; i < storage->array_count; i++) {
        struct npp_array *array = &storage->arrays[i];
        if (array->word->sized)
            continue;
        array->width = call->width;
        array->height = call->height;
    }
    return call->status;
}
