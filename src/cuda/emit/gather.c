/* Tables and the gathers that read them; see kernels/gather.cuh. */
#include "cuda/emit/emitter.h"

void emit_table(struct emitter *emitter, const struct access *access)
{
    int64_t stride = access->table.stride;
    emit(emitter, "    DEVICE %s table_stride(const arguments &a) { return ",
         is_wide(stride) ? "i64" : "i32");
    if (stride == scalar_size(access->fields[0].type))
        emit(emitter, "%d; }\n", (int)stride);
    else
        emit(emitter, "a.words[%d]; }\n", add_word(emitter, stride));
    emit(emitter, "    DEVICE i64 table_last(const arguments &a) { return a.words[%d]; }\n",
         add_word(emitter, access->table.length - 1));
    emitter->gathers = true;
}

void emit_gather(struct emitter *emitter, int32_t layer, const struct instruction *gather)
{
    const struct layer *of = &emitter->stage->layers[layer];
    const int32_t *operands = gather->operands;
    emit(emitter, "gather<%s, access%d_%d, %d>(a, p, v%d", scalar_name(gather->type), layer,
         gather->source,
         !table_holds_all(&of->accesses[gather->source], of->instructions[operands[0]].type),
         operands[0]);
    if (operands[1] >= 0)
        emit(emitter, ", table_start<V>(p, i, v%d)", operands[1]);
    emit(emitter, ")");
}
