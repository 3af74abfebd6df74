/* A layer as a struct whose compute has a line for each instruction; see kernels/point.cuh. */
#include "cuda/emit/emitter.h"

static void emit_call(struct emitter *emitter, const struct layer *layer,
                      const struct instruction *instruction)
{
    int count = instruction->kind == DO_PRIMITIVE ? primitive_arity(instruction->primitive) : 1;
    const char *from = scalar_name(layer->instructions[instruction->operands[count - 1]].type);
    if (instruction->kind == DO_PRIMITIVE)
        emit(emitter, "%s_%s", primitive_name(instruction->primitive), from);
    else
        emit(emitter, "%s_%s_%s", instruction->kind == DO_WRAP ? "wrap" : "convert", from,
             scalar_name(instruction->type));
    for (int i = 0; i < count; i++)
        emit(emitter, "%sv%d", i ? ", " : "(", instruction->operands[i]);
    emit(emitter, ")");
}

static void emit_instruction(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct layer *of = &emitter->stage->layers[layer];
    const struct instruction *instruction = &of->instructions[index];
    const char *type = scalar_name(instruction->type);
    emit(emitter, "            ");
    if (instruction->kind < DO_ACCUMULATE)
        emit(emitter, "%s v%d = ", type, index);
    switch (instruction->kind) {
    case DO_LITERAL:
        emit_literal(emitter, instruction->type, instruction->literal);
        break;
    case DO_PARAMETER:
        emit(emitter, "from_bits<%s>(a.words[%d])", type,
             add_patched_word(emitter, PATCH_PARAMETER, instruction->source, 0));
        break;
    case DO_POSITION:
        emit(emitter, "(%s)position<access%d_%d>(a, p, i)", type, layer, instruction->source);
        break;
    case DO_LOAD:
        emit_load(emitter, layer, instruction);
        break;
    case DO_PRIMITIVE:
    case DO_CONVERT:
    case DO_WRAP:
        emit_call(emitter, of, instruction);
        break;
    case DO_WINDOW:
        emit(emitter, "(%s)context.window%d.sums[0][i]", type, index);
        break;
    case DO_SWEEP:
        emit(emitter, "swept%d[%d][i]", instruction->source, instruction->part);
        break;
    case DO_TOTAL:
        emit_total(emitter, instruction);
        break;
    case DO_ACCUMULATE:
        for (int k = 0; k < 2 && instruction->operands[k] >= 0; k++)
            emit(emitter, "%sr.feed%d_%d[i] = v%d", k ? "; " : "", index, k,
                 instruction->operands[k]);
        break;
    case DO_STORE:
    case DO_SCATTER:
        emit_store(emitter, layer, instruction);
        break;
    }
    emit(emitter, ";\n");
}

static void emit_compute(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit(emitter, "    template <class Context>\n    DEVICE void compute(const arguments &a, "
                  "const point &p, const fetched &f, Context &context, results &r) {\n");
    emit_neighbour_calls(emitter, layer);
    emit_stores_begin(emitter, layer);
    emit(emitter, "#pragma unroll\n        for (int i = 0; i < V; i++) {\n");
    for (int32_t i = 0; i < of->instruction_count; i++)
        emit_instruction(emitter, layer, i);
    for (int32_t i = 0; i < of->result_count; i++)
        emit(emitter, "            r.values[%d][i] = v%d;\n", i, of->results[i]);
    emit(emitter, "        }\n");
    emit_stores_end(emitter, layer);
    emit(emitter, "    }\n");
}

static void emit_tiling(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit(emitter, "    typedef sliders%d sliders;\n", layer);
    emit(emitter, "    static constexpr int HALO_Y = %d, HALO_X = %d;\n", of->halo_y, of->halo_x);
    emit_number(emitter, "top", of->y.begin);
    emit_number(emitter, "bottom", of->y.end);
    emit_number(emitter, "left", of->x.begin);
    emit_number(emitter, "right", of->x.end);
    if (of->kind != LAYER_WINDOWED)
        return;
    emit(emitter, "    static constexpr border BORDER = %s;\n", border_name(of->border));
    emit(emitter, "    typedef plane<%s, V, HALO_Y, %d> result_plane;\n",
         scalar_name(result_type(of)), emitter->geometry.tile_height);
    emit(emitter,
         "    DEVICE result_plane *planes() { __shared__ result_plane all[N]; return all; }\n");
}

void emit_layer(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit_accesses(emitter, layer);
    emit_neighbour_types(emitter, layer);
    emit(emitter, "struct layer%d {\n    static constexpr int V = %d, BATCH = %d, N = %d;\n", layer,
         emitter->geometry.layers[layer].points, emitter->geometry.layers[layer].batch,
         of->result_count);
    if (of->result_count > 0)
        emit(emitter, "    struct results { %s values[N][V]; };\n", scalar_name(result_type(of)));
    else if (of->kind == LAYER_BODY && emitter->stage->kind != STAGE_MAP)
        emit_feeding(emitter);
    else
        emit(emitter, "    typedef nothing results;\n");
    if (emitter->geometry.tiled && (of->kind == LAYER_WINDOWED || of->kind == LAYER_BODY))
        emit_tiling(emitter, layer);
    emit_loading(emitter, layer);
    emit_compute(emitter, layer);
    emit(emitter, "};\n\n");
}
