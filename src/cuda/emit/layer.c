/* A layer as a struct whose compute has a line for each instruction; see kernels/point.cuh. */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

#define OR_IS(name, form, types) || primitive == PRIMITIVE_##name

bool is_elementary(enum primitive primitive)
{
    return false ELEMENTARY_FUNCTIONS(OR_IS);
}

/* A conversion to an integer can do the rounding of the instruction before it. */
static bool truncates(const struct layer *layer, const struct instruction *instruction,
                      int32_t index)
{
    const struct instruction *operand = &layer->instructions[instruction->operands[0]];
    return instruction->kind == DO_CONVERT && !scalar_is_float(instruction->type) &&
           instruction->operands[0] == index - 1 && operand->kind == DO_PRIMITIVE &&
           operand->primitive == PRIMITIVE_round_to_zero;
}

void emit_call(struct emitter *emitter, const struct layer *layer,
               const struct instruction *instruction, int32_t index)
{
    int count = instruction->kind == DO_PRIMITIVE ? primitive_arity(instruction->primitive) : 1;
    const char *from = scalar_name(layer->instructions[instruction->operands[count - 1]].type);
    emitter->calls_elementary |=
        instruction->kind == DO_PRIMITIVE && is_elementary(instruction->primitive);
    if (truncates(layer, instruction, index)) {
        emit(emitter, "truncate_%s_%s(v%d)", from, scalar_name(instruction->type),
             layer->instructions[index - 1].operands[0]);
        return;
    }
    if (instruction->kind == DO_PRIMITIVE)
        emit(emitter, "%s_%s", primitive_name(instruction->primitive), from);
    else
        emit(emitter, "%s_%s_%s", instruction->kind == DO_WRAP ? "wrap" : "convert", from,
             scalar_name(instruction->type));
    for (int i = 0; i < count; i++)
        emit(emitter, "%sv%d", i ? ", " : "(", instruction->operands[i]);
    emit(emitter, ")");
}

void emit_expression(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct layer *of = &emitter->stage->layers[layer];
    const struct instruction *instruction = &of->instructions[index];
    const char *type = scalar_name(instruction->type);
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
        emit_call(emitter, of, instruction, index);
        break;
    case DO_GATHER:
        emit_gather(emitter, layer, instruction);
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
        emit_feed(emitter, index);
        break;
    case DO_STORE:
    case DO_SCATTER:
        emit_store(emitter, layer, instruction);
        break;
    }
}

static void emit_instruction(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct instruction *instruction = &emitter->stage->layers[layer].instructions[index];
    emit(emitter, "            ");
    if (instruction->kind < DO_ACCUMULATE)
        emit(emitter, "%s v%d = ", scalar_name(instruction->type), index);
    if (emitter->in_bytes[index] && instruction->kind != DO_LOAD)
        emit(emitter, "four%d[i]", index);
    else
        emit_expression(emitter, layer, index);
    emit(emitter, ";\n");
}

/* See kernels/rounded.cuh. */
static bool takes_all_points(const struct instruction *instruction)
{
    return instruction->kind == DO_PRIMITIVE && instruction->type == SCALAR_f32 &&
           (instruction->primitive == PRIMITIVE_divide ||
            instruction->primitive == PRIMITIVE_square_root);
}

int32_t last_loop_begin(const struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    int32_t begin = emitter->geometry.layers[layer].points > 1 ? of->instruction_count : 0;
    while (begin > 0 && !takes_all_points(&of->instructions[begin - 1]))
        begin--;
    return begin;
}

static bool is_read_after(const struct layer *layer, int32_t value, int32_t end)
{
    bool read = false;
    for (int32_t i = end; i < layer->instruction_count; i++)
        for (int k = 0; k < COUNT_OF(layer->instructions[i].operands); k++)
            read |= layer->instructions[i].operands[k] == value;
    for (int32_t i = 0; i < layer->result_count; i++)
        read |= layer->results[i] == value;
    return read;
}

/* The instructions from `begin` up to `end`, in a loop over the lane's points that it leaves open.
 * A value vN that passes from one loop to another does so in the array allN. */
static void emit_loop(struct emitter *emitter, int32_t layer, int32_t begin, int32_t end)
{
    const struct layer *of = &emitter->stage->layers[layer];
    bool is_last = end == of->instruction_count;
    for (int32_t i = begin; i < end && !is_last; i++)
        if (is_read_after(of, i, end))
            emit(emitter, "        %s all%d[V];\n", scalar_name(of->instructions[i].type), i);
    emit(emitter, "#pragma unroll\n        for (int i = 0; i < V; i++) {\n");
    for (int32_t i = 0; i < begin; i++)
        if (is_read_after(of, i, begin))
            emit(emitter, "            auto v%d = all%d[i];\n", i, i);
    for (int32_t i = begin; i < end; i++) {
        emit_instruction(emitter, layer, i);
        if (!is_last && is_read_after(of, i, end))
            emit(emitter, "            all%d[i] = v%d;\n", i, i);
    }
}

static void emit_for_all_points(struct emitter *emitter, const struct instruction *instruction,
                                int32_t index)
{
    emit(emitter, "        f32 all%d[V];\n        %s_points(all%d", index,
         primitive_name(instruction->primitive), index);
    for (int k = 0; k < primitive_arity(instruction->primitive); k++)
        emit(emitter, ", all%d", instruction->operands[k]);
    emit(emitter, ");\n");
    emitter->rounds_points = true;
}

static void emit_compute(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    emit(emitter, "    template <class Context>\n    DEVICE void compute(const arguments &a, "
                  "const point &p, const fetched &f, const constants &c, Context &context, "
                  "results &r) {\n");
    emit_neighbour_calls(emitter, layer);
    emit_bytes(emitter, layer);
    emit_stores_begin(emitter, layer);
    int32_t begin = 0;
    for (int32_t i = 0; i < of->instruction_count; i++) {
        if (takes_all_points(&of->instructions[i]) && emitter->geometry.layers[layer].points > 1) {
            emit_loop(emitter, layer, begin, i);
            emit(emitter, "        }\n");
            emit_for_all_points(emitter, &of->instructions[i], i);
            begin = i + 1;
        }
    }
    emit_loop(emitter, layer, begin, of->instruction_count);
    for (int32_t i = 0; i < of->result_count; i++)
        emit(emitter,
             has_results_in_bytes(emitter, layer) ? "            r.values[%d] = four%d;\n"
                                                  : "            r.values[%d][i] = v%d;\n",
             i, of->results[i]);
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
         scalar_name(result_type(of)), emitter->geometry.tallest_tile);
    emit(emitter,
         "    DEVICE result_plane *planes() { __shared__ result_plane all[N]; return all; }\n");
}

void emit_layer(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    find_bytes(emitter, layer);
    emit_accesses(emitter, layer);
    emit_neighbour_types(emitter, layer);
    emit(emitter, "struct layer%d {\n    static constexpr int V = %d, BATCH = %d, N = %d;\n", layer,
         emitter->geometry.layers[layer].points, emitter->geometry.layers[layer].batch,
         of->result_count);
    if (of->result_count > 0 && has_results_in_bytes(emitter, layer))
        emit(emitter, "    struct results { bytes<V> values[N]; };\n");
    else if (of->result_count > 0)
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
