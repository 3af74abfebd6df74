/* A layer's stores; see kernels/store.cuh. */
#include "cuda/emit/emitter.h"

static bool is_packed_store(const struct emitter *emitter, int32_t layer, int32_t access)
{
    const struct access *store = &emitter->stage->layers[layer].accesses[access];
    return store->is_store &&
           transfer_of(emitter->stage, store, emitter->geometry.layers[layer]) == MOVE_PACKED;
}

/* Whether the value is a conversion that could as well pass through an i32, and whose operand is at
 * hand where the stores are. */
static bool narrows_word(const struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct instruction *all = emitter->stage->layers[layer].instructions;
    if (all[index].kind != DO_CONVERT || index < last_loop_begin(emitter, layer))
        return false;
    enum scalar_type from = all[all[index].operands[0]].type;
    return from == SCALAR_f32 || from == SCALAR_i32 ||
           (!scalar_is_float(from) && scalar_size(from) == 2);
}

/* A packed store of 8- or 16-bit integers of one type can saturate them as it packs them. */
static bool saturates(const struct emitter *emitter, int32_t layer, int32_t access)
{
    const struct layer *of = &emitter->stage->layers[layer];
    enum scalar_type type = of->accesses[access].fields[0].type;
    bool gains = false;
    for (int32_t i = 0; i < of->instruction_count; i++) {
        const struct instruction *store = &of->instructions[i];
        if (store->kind != DO_STORE || store->source != access)
            continue;
        if (store->type != type)
            return false;
        gains |= narrows_word(emitter, layer, store->operands[0]);
    }
    return gains && !scalar_is_float(type) && scalar_size(type) <= 2;
}

static void emit_unsaturated(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct layer *of = &emitter->stage->layers[layer];
    struct instruction conversion = of->instructions[index];
    conversion.type = SCALAR_i32;
    if (narrows_word(emitter, layer, index))
        emit_call(emitter, of, &conversion, index);
    else
        emit(emitter, "v%d", index);
}

void emit_stores_begin(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    for (int32_t i = 0; i < of->access_count; i++) {
        const struct access *access = &of->accesses[i];
        if (!is_packed_store(emitter, layer, i))
            continue;
        if (saturates(emitter, layer, i))
            emit(emitter, "        saturating_store<access%d_%d, V, %d, %s> pixels%d;\n", layer, i,
                 access->pixel_size, scalar_name(access->fields[0].type), i);
        else
            emit(emitter, "        packed_store<access%d_%d, V, %d, u%d> pixels%d;\n", layer, i,
                 access->pixel_size, unit_bits(access), i);
    }
}

void emit_store(struct emitter *emitter, int32_t layer, const struct instruction *store)
{
    int32_t offset =
        emitter->stage->layers[layer].accesses[store->source].fields[store->part].offset;
    const int32_t *operands = store->operands;
    if (store->kind == DO_SCATTER) {
        int32_t stride = add_word(emitter, store->stride);
        emit(emitter,
             "scatter_field<access%d_%d, V>(a, p, i, %d, v%d, v%d, v%d, a.words[%d], a.words[%d])",
             layer, store->source, offset, operands[0], operands[1], operands[2], stride,
             add_word(emitter, store->limit));
    } else if (is_packed_store(emitter, layer, store->source) && emitter->in_bytes[operands[0]] &&
               emitter->stage->layers[layer].accesses[store->source].pixel_size == 1) {
        emit(emitter, "pixels%d.set_all(four%d)", store->source, operands[0]);
    } else if (is_packed_store(emitter, layer, store->source)) {
        emit(emitter, "pixels%d.set(i, %d, ", store->source, offset);
        if (saturates(emitter, layer, store->source))
            emit_unsaturated(emitter, layer, operands[0]);
        else
            emit(emitter, "v%d", operands[0]);
        emit(emitter, ")");
    } else {
        emit(emitter, "store_field<access%d_%d, V>(a, p, i, %d, v%d)", layer, store->source, offset,
             operands[0]);
    }
}

void emit_stores_end(struct emitter *emitter, int32_t layer)
{
    for (int32_t i = 0; i < emitter->stage->layers[layer].access_count; i++)
        if (is_packed_store(emitter, layer, i))
            emit(emitter, "        pixels%d.write(a, p);\n", i);
}
