/* Steps that read a table at indices that come from data. */
#include <string.h>

#include "base/sizes.h"
#include "cpu/compiler.h"
#include "cpu/worker.h"

enum { BYTE_VALUES = 256, FEWEST_SHUFFLED = 512 };

struct lookup {
    const char *table, *indices;
    const i64 *starts; /* NULL where all points share a table */
    int64_t stride, last, count;
    bool clamps;
};

typedef void lookup_loop(char *out, const struct lookup *lookup);

#define UNROLLED_BY_8 _Pragma("GCC unroll 8")

#define DEFINE_LOOKUP(INDEX, ELEMENT)                                                              \
    static void look_up_##INDEX##_##ELEMENT(char *out, const struct lookup *given)                 \
    {                                                                                              \
        const struct lookup lookup = *given;                                                       \
        const INDEX *indices = (const INDEX *)lookup.indices;                                      \
        const ELEMENT *packed = (const ELEMENT *)lookup.table;                                     \
        if (lookup.starts || lookup.stride != sizeof(ELEMENT)) {                                   \
            for (int64_t i = 0; i < lookup.count; i++) {                                           \
                int64_t at = smaller(larger(indices[i], 0), lookup.last) * lookup.stride;          \
                at += lookup.starts ? lookup.starts[i] : 0;                                        \
                ((ELEMENT *)out)[i] = *(const ELEMENT *)(lookup.table + at);                       \
            }                                                                                      \
        } else if (lookup.clamps) {                                                                \
            UNROLLED_BY_8                                                                          \
            for (int64_t i = 0; i < lookup.count; i++)                                             \
                ((ELEMENT *)out)[i] = packed[smaller(larger(indices[i], 0), lookup.last)];         \
        } else {                                                                                   \
            UNROLLED_BY_8                                                                          \
            for (int64_t i = 0; i < lookup.count; i++)                                             \
                ((ELEMENT *)out)[i] = packed[indices[i]];                                          \
        }                                                                                          \
    }
FOR_UNSIGNED(DEFINE_LOOKUP, u8)
FOR_UNSIGNED(DEFINE_LOOKUP, u16)
FOR_UNSIGNED(DEFINE_LOOKUP, i32)
FOR_UNSIGNED(DEFINE_LOOKUP, i64)

#define NAME_LOOKUP(INDEX, ELEMENT) look_up_##INDEX##_##ELEMENT,
static lookup_loop *const lookups[SCALAR_TYPE_COUNT][SIZE_CLASSES] = {
    [SCALAR_u8] = {FOR_UNSIGNED(NAME_LOOKUP, u8)},
    [SCALAR_u16] = {FOR_UNSIGNED(NAME_LOOKUP, u16)},
    [SCALAR_i32] = {FOR_UNSIGNED(NAME_LOOKUP, i32)},
    [SCALAR_i64] = {FOR_UNSIGNED(NAME_LOOKUP, i64)}};

/* A table that is short or strided is first spread over every index. */
static void look_up_bytes(const struct loops *loops, char *out, const struct lookup *lookup)
{
    const u8 *table = (const u8 *)lookup->table;
    u8 whole[BYTE_VALUES];
    if (lookup->clamps || lookup->stride != 1) {
        for (int64_t i = 0; i < BYTE_VALUES; i++)
            whole[i] = table[smaller(i, lookup->last) * lookup->stride];
        table = whole;
    }
    loops->byte_lookup((u8 *)out, (const u8 *)lookup->indices, table, lookup->count);
}

static void run_gather(struct worker *worker, const struct step *step, const struct strip *strip)
{
    const struct instruction *gather = step->instruction;
    const struct access *access = step->plan;
    enum scalar_type index_type = strip->layer->instructions[gather->operands[0]].type;
    int size = scalar_size(gather->type);
    struct lookup lookup = {.table =
                                buffer_address(&worker->buffers[access->buffer], worker->bindings) +
                                access->offset,
                            .indices = strip->slots[step->inputs[0]].at,
                            .stride = access->table.stride,
                            .last = access->table.length - 1,
                            .count = step->varies == VARIES_BY_POINT ? strip->count : BLOCK,
                            .clamps = !table_holds_all(access, index_type)};
    if (step->input_count > 1) {
        const struct slot *starts = &strip->slots[step->inputs[1]];
        if (starts->step)
            lookup.starts = (const i64 *)starts->at;
        else
            lookup.table += *(const i64 *)starts->at;
    }
    char *out = strip->slots[step->outputs[0]].at;
    if (index_type == SCALAR_u8 && size == 1 && !lookup.starts && worker->loops->byte_lookup &&
        lookup.count >= FEWEST_SHUFFLED)
        look_up_bytes(worker->loops, out, &lookup);
    else
        lookups[index_type][size_class(size)](out, &lookup);
}

bool add_gather(struct compiler *compiler, int32_t index)
{
    const struct instruction *gather = &compiler->layer->instructions[index];
    const struct value *values = compiler->routine->values;
    enum varies varies = values[index].varies;
    int32_t indices = gather->operands[0];
    if (varies == VARIES_BY_POINT)
        indices = add_strip_of(compiler, indices, values[indices].type);
    struct step *step = add_step(compiler, run_gather, varies, operand_count(gather), 1);
    if (indices == NO_VALUE || !step)
        return false;
    step->instruction = gather;
    step->plan = &compiler->layer->accesses[gather->source];
    step->may_overwrite = true;
    memcpy(step->inputs, gather->operands, (size_t)step->input_count * sizeof *step->inputs);
    step->inputs[0] = indices;
    step->outputs[0] = index;
    return true;
}
