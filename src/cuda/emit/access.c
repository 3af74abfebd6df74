/* A layer's accesses and loads; see kernels/load.cuh. */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

static enum transfer transfer_in(const struct emitter *emitter, int32_t layer, int32_t access)
{
    return transfer_of(emitter->stage, &emitter->stage->layers[layer].accesses[access],
                       emitter->geometry.layers[layer]);
}

static void emit_origin(struct emitter *emitter, const struct access *access)
{
    emit(emitter, "    DEVICE i64 origin(const arguments &a, const point &p) { return %s",
         access->item.mixed ? "(i64)item(a, p).data + " : "");
    emit(emitter, "(i64)a.words[%d]; }\n",
         access->item.mixed || access->buffer < 0
             ? add_word(emitter, access->offset)
             : add_patched_word(emitter, PATCH_BUFFER, access->buffer, access->offset));
}

static void emit_row(struct emitter *emitter, const struct access *access)
{
    int y = emitter->stage->rank - 2;
    char strides[STAGE_RANK][32];
    emit(emitter, "    DEVICE u32 pitches(const arguments &a, const point &p) { return 0");
    for (int axis = 0; axis <= y; axis++) {
        if (access->terms[axis].stride == 0)
            continue;
        if (access->item.mixed && axis == y)
            snprintf(strides[axis], sizeof *strides, "item(a, p).row_stride");
        else
            snprintf(strides[axis], sizeof *strides, "(coord)a.words[%d]",
                     add_word(emitter, access->terms[axis].stride));
        emit(emitter, " | (u32)%s", strides[axis]);
    }
    emit(emitter,
         "; }\n    DEVICE i64 row(const arguments &a, const point &p, i64 offset = 0) { return ");
    for (int axis = 0; axis <= y; axis++)
        emit(emitter, "%s", access->terms[axis].stride != 0 ? "moved(" : "");
    emit(emitter, "origin(a, p) + offset");
    for (int axis = 0; axis <= y; axis++) {
        char start[24];
        if (access->terms[axis].stride == 0)
            continue;
        snprintf(start, sizeof start, "p.at[%d]", axis);
        emit(emitter, ", ");
        emit_chain(emitter, &access->terms[axis].chain, start, false);
        emit(emitter, ", %s)", strides[axis]);
    }
    emit(emitter, "; }\n");
}

static void emit_run(struct emitter *emitter, const struct access *access)
{
    const struct chain *chain = &x_term(emitter->stage, access)->chain;
    bool is_plain = chain->count == 0;
    bool only_run = !is_plain && !access->step;
    for (int i = 0; i < chain->count; i++)
        only_run &= chain->links[i].scale == 1 && (chain->links[i].border == BORDER_NONE ||
                                                   chain->links[i].border == BORDER_UNUSED);
    emit(emitter, "    static constexpr bool ONLY_RUN = %d, BACKWARD = %d;\n", only_run,
         !access->dense);
    emit(emitter, "    static constexpr int STEP = %d, COLUMNS = %d;\n",
         (int)larger(access->step, 1), (int)larger(access->columns, 1));
    emit_number(emitter, "run_begin", access->run.begin);
    if (is_plain)
        emit(emitter, "    DEVICE coord run_offset(const arguments &) { return 0; }\n");
    else
        emit_number(emitter, "run_offset", access->run.offset);
    emit(emitter, "    DEVICE coord run_end(const arguments &a, const point &p) { return (coord)");
    if (access->item.mixed)
        emit(emitter, "item(a, p).width; }\n");
    else
        emit(emitter, "a.words[%d]; }\n", add_word(emitter, access->run.end));
}

static void emit_columns(struct emitter *emitter, const struct chain *chain)
{
    if (chain->count == 0) {
        emit(emitter, "    typedef same_columns columns;\n");
        return;
    }
    emit(emitter, "    struct columns { DEVICE coord of(const arguments &a, coord x) { return ");
    emit_chain(emitter, chain, "x", false);
    emit(emitter, "; } };\n");
}

void emit_accesses(struct emitter *emitter, int32_t layer)
{
    for (int32_t i = 0; i < emitter->stage->layers[layer].access_count; i++) {
        const struct access *access = &emitter->stage->layers[layer].accesses[i];
        const struct term *x = x_term(emitter->stage, access);
        emit(emitter, "struct access%d_%d {\n", layer, i);
        if (access->item.mixed) {
            emit(emitter,
                 "    DEVICE const batch_item &item(const arguments &a, const point &p) "
                 "{ return ((const batch_item *)a.words[%d])[",
                 add_patched_word(emitter, PATCH_BUFFER, access->buffer, 0));
            emit_item(emitter, &access->item);
            emit(emitter, "]; }\n");
        }
        emit_origin(emitter, access);
        if (access->table.length > 0)
            emit_table(emitter, access);
        emit_row(emitter, access);
        emit_columns(emitter, &x->chain);
        if (x->stride == 0 || is_contiguous(emitter->stage, access))
            emit(emitter, "    DEVICE coord stride(const arguments &) { return %d; }\n",
                 (int)x->stride);
        else
            emit_number(emitter, "stride", x->stride);
        if (!access->is_store && transfer_in(emitter, layer, i) == MOVE_PACKED)
            emit_run(emitter, access);
        if (transfer_in(emitter, layer, i) == MOVE_TURNED)
            emit(emitter, "    static constexpr bool UPWARD = %d;\n", x[-1].stride < 0);
        emit(emitter, "};\n");
    }
}

int unit_bits(const struct access *access)
{
    int64_t size = 1;
    for (int32_t k = 0; k < access->field_count; k++)
        size = larger(size, scalar_size(access->fields[k].type));
    return (int)size * 8;
}

static bool moves_pixels(enum transfer transfer)
{
    return transfer == MOVE_PACKED || transfer == MOVE_TURNED;
}

static void emit_fetched(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct access *access = &emitter->stage->layers[layer].accesses[index];
    enum transfer transfer = transfer_in(emitter, layer, index);
    if (transfer == MOVE_PACKED)
        emit(emitter, "        packed_load<access%d_%d, V, %d, u%d, %d, %d> pixels%d;\n", layer,
             index, access->pixel_size, unit_bits(access), (int)access->run.shift,
             (int)(access->run.offset & access->run.shift), index);
    if (transfer == MOVE_TURNED)
        emit(emitter, "        turned_load<access%d_%d, V, %d, %d, %d> pixels%d;\n", layer, index,
             access->pixel_size, unit_bits(access) / 8, TURNED_ROWS, index);
    for (int32_t k = 0; !moves_pixels(transfer) && k < access->field_count; k++)
        emit(emitter, "        field_load<access%d_%d, V, %s, %s, %d> field%d_%d;\n", layer, index,
             transfer == MOVE_ONCE ? "1" : "V", scalar_name(access->fields[k].type),
             access->fields[k].offset, index, k);
}

static bool is_fetched(const struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct access *access = &emitter->stage->layers[layer].accesses[index];
    return !access->is_store && access->buffer >= 0 &&
           transfer_in(emitter, layer, index) != MOVE_CONSTANT;
}

static void emit_constants(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit(emitter, "    struct constants {\n        const arguments &a;\n");
    for (int32_t i = 0; i < of->access_count; i++) {
        const struct access *access = &of->accesses[i];
        if (access->buffer < 0 || access->table.length > 0 ||
            transfer_in(emitter, layer, i) != MOVE_CONSTANT)
            continue;
        for (int32_t k = 0; k < access->field_count; k++) {
            const char *type = scalar_name(access->fields[k].type);
            emit(emitter,
                 "        %s field%d_%d = read_global<%s>(access%d_%d::row(a, {}) + %d);\n", type,
                 i, k, type, layer, i, access->fields[k].offset);
        }
    }
    emit(emitter, "    };\n");
}

static bool is_packed_load(const struct emitter *emitter, int32_t layer, int32_t index)
{
    return is_fetched(emitter, layer, index) && transfer_in(emitter, layer, index) == MOVE_PACKED;
}

static void emit_for_packed_loads(struct emitter *emitter, int32_t layer)
{
    int32_t count = emitter->stage->layers[layer].access_count;
    emit(emitter, "    DEVICE bool covers(const arguments &a, const point &p) { return true");
    for (int32_t i = 0; i < count; i++)
        if (is_packed_load(emitter, layer, i))
            emit(emitter, " & decltype(fetched::pixels%d)::covers(a, p)", i);
    emit(emitter, "; }\n    DEVICE void aim(const arguments &a, const point &p, fetched &f) {\n");
    for (int32_t i = 0; i < count; i++)
        if (is_packed_load(emitter, layer, i))
            emit(emitter, "        f.pixels%d.aim(a, p);\n", i);
    emit(emitter, "    }\n    template <int ROWS>\n"
                  "    DEVICE void complete(const arguments &a, const point *p, fetched *f) {\n");
    for (int32_t i = 0; i < count; i++)
        if (is_packed_load(emitter, layer, i))
            emit(emitter,
                 "        decltype(f->pixels%d)::template complete<ROWS>(a, p, [&](int i) { return "
                 "&f[i].pixels%d; });\n",
                 i, i);
    emit(emitter, "    }\n");
}

void emit_loading(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit_constants(emitter, layer);
    emit(emitter, "    struct fetched {\n");
    for (int32_t i = 0; i < of->access_count; i++)
        if (is_fetched(emitter, layer, i))
            emit_fetched(emitter, layer, i);
    emit(emitter,
         "    };\n    DEVICE void fetch(const arguments &a, const point &p, fetched &f) {\n");
    for (int32_t i = 0; i < of->access_count; i++) {
        bool packed = moves_pixels(transfer_in(emitter, layer, i));
        if (is_fetched(emitter, layer, i) && packed)
            emit(emitter, "        f.pixels%d.fetch(a, p);\n", i);
        for (int32_t k = 0;
             is_fetched(emitter, layer, i) && !packed && k < of->accesses[i].field_count; k++)
            emit(emitter, "        f.field%d_%d.fetch(a, p);\n", i, k);
    }
    emit(emitter, "    }\n");
    emit_for_packed_loads(emitter, layer);
}

void emit_turning(struct emitter *emitter, int32_t layer)
{
    for (int32_t i = 0; i < emitter->stage->layers[layer].access_count; i++)
        if (transfer_in(emitter, layer, i) == MOVE_TURNED)
            emit(emitter, "        decltype(layer%d::fetched::pixels%d)::copy_tile(a, t);\n", layer,
                 i);
    emit(emitter, "        __syncthreads();\n");
}

void emit_load(struct emitter *emitter, int32_t layer, const struct instruction *load)
{
    const struct access *access = &emitter->stage->layers[layer].accesses[load->source];
    if (moves_pixels(transfer_in(emitter, layer, load->source)))
        emit(emitter, "f.pixels%d.field<%s>(i, %d)", load->source, scalar_name(load->type),
             access->fields[load->part].offset +
                 access->fields[load->part].column * access->pixel_size);
    else if (transfer_in(emitter, layer, load->source) == MOVE_CONSTANT)
        emit(emitter, "c.field%d_%d", load->source, load->part);
    else
        emit(emitter, "f.field%d_%d[i]", load->source, load->part);
}
