/* A layer's sweeps and windows; see kernels/sweep.cuh and kernels/window.cuh. */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

/* What sweeps and windows have alike: their type, and how a sum starts and takes in a value. */
static void emit_summing(struct emitter *emitter, int32_t source, enum combine combine,
                         enum scalar_type type)
{
    const char *from = scalar_name(result_type(&emitter->stage->layers[source]));
    emit(emitter, "    typedef %s type;\n    DEVICE type none() { return ", scalar_name(type));
    emit_identity(emitter, combine, type);
    emit(emitter, "; }\n    DEVICE type widen(%s value) { return convert_%s_%s(value); }\n", from,
         from, scalar_name(type));
}

static void emit_sweep_join(struct emitter *emitter, const struct sweep *sweep)
{
    const char *type = scalar_name(sweep->type);
    emit(emitter, "    DEVICE type join(type sum, type value, type weight) { return ");
    if (sweep->weighted)
        emit(emitter, "multiply_add_%s(value, weight, sum); }\n", type);
    else if (sweep->longest == 1)
        emit(emitter, "value; }\n");
    else
        emit(emitter, "%s_%s(sum, value); }\n", join_name(sweep->combine), type);
}

static void emit_sweep(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct sweep *sweep = &emitter->stage->layers[layer].sweeps[index];
    emit(emitter, "struct sweep%d_%d {\n    typedef layer%d source;\n", layer, index, sweep->layer);
    emit(emitter, "    static constexpr bool WEIGHTED = %d, AS_SUBNORMALS = %d;\n", sweep->weighted,
         sweep->weighted && sweep->type == SCALAR_f32 &&
             takes_coarse_weights(result_type(&emitter->stage->layers[sweep->layer])));
    emit_summing(emitter, sweep->layer, sweep->combine, sweep->type);
    emit_sweep_join(emitter, sweep);
    emit(emitter,
         "    DEVICE const type *weights(const arguments &a) { return (type *)a.words[%d]; "
         "}\n",
         add_patched_word(emitter, PATCH_BUFFER, sweep->weights, 0));
    emit(emitter,
         "    DEVICE const span *spans(const arguments &a, const point &p) "
         "{ return (span *)a.words[%d]",
         add_patched_word(emitter, PATCH_BUFFER, sweep->spans, 0));
    if (sweep->item.mixed) {
        emit(emitter, " + (i64)a.words[%d] * ", add_word(emitter, sweep->length));
        emit_item(emitter, &sweep->item);
    }
    emit(emitter,
         "; }\n    DEVICE coord place(const arguments &a, coord c, bool &unused) { return ");
    emit_chain(emitter, &sweep->chain, "c", true);
    emit(emitter, "; }\n    DEVICE bool skips_row(const arguments &a, const point &p) "
                  "{ bool unused = false; (void)");
    emit_chain(emitter, &sweep->rows, "p.at[Y]", true);
    emit(emitter, "; return unused; }\n};\n");
}

static void emit_window(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct instruction *instruction = &emitter->stage->layers[layer].instructions[index];
    const struct window *window = instruction->window;
    /* Sums wrap alike in a whole register, where narrow ones would be cut down at every step. */
    enum scalar_type wide = scalar_size(instruction->type) < 4 ? SCALAR_i32 : instruction->type;
    const char *type = scalar_name(wide);
    emit(emitter, "struct window%d_%d {\n", layer, index);
    emit(emitter, "    static constexpr int WIDTH = %d, HEIGHT = %d, SEPARABLE = %d;\n",
         window->width, window->height, window->separable != 0);
    emit_summing(emitter, instruction->source, instruction->combine, wide);
    emit(emitter, "    DEVICE type join(type sum, type value, int weight) {\n"
                  "        switch (weight) {\n");
    int count = window->separable ? window->width + window->height : window->width * window->height;
    for (int i = 0; i < count; i++) {
        union scalar weight = {.as_f64 = window->weights[i]};
        if (weight.as_f64 == 0)
            continue;
        emit(emitter, "        case %d: return ", i);
        if (instruction->combine != COMBINE_ADD) {
            emit(emitter, "%s_%s(sum, value);\n", join_name(instruction->combine), type);
            continue;
        }
        emit(emitter, "multiply_add_%s(value, ", type);
        emit_literal(emitter, wide, scalar_convert(weight, SCALAR_f64, wide));
        emit(emitter, ", sum);\n");
    }
    emit(emitter, "        default: return sum;\n        }\n    }\n};\n");
}

/* The statement that gives a window the source's row that finishes row `row`. */
static void emit_take_row(struct emitter *emitter, const struct instruction *window, int32_t index)
{
    emit(emitter, "window%d.take_row(layer%d::planes()[%d], row + %d);\n", index, window->source,
         window->part, window->window->height / 2);
}

/* One loop serves all of a layer's windows, so that those of one source share its reads. */
static void emit_sliders(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    int64_t tallest = 1;
    emit(emitter, "struct sliders%d {\n    int row;\n", layer);
    for (int32_t i = 0; i < of->instruction_count; i++) {
        if (of->instructions[i].kind == DO_WINDOW) {
            emit(emitter, "    slider<window%d_%d, %d> window%d;\n", layer, i,
                 emitter->geometry.layers[layer].points, i);
            tallest = larger(tallest, of->instructions[i].window->height);
        }
    }
    emit(emitter, "    __device__ __forceinline__ void advance(int rows_to_go) {\n");
    for (int32_t i = 0; i < of->instruction_count; i++) {
        if (of->instructions[i].kind == DO_WINDOW) {
            emit(emitter, "        if (rows_to_go < %d) ", of->instructions[i].window->height);
            emit_take_row(emitter, &of->instructions[i], i);
        }
    }
    emit(emitter,
         "        row++;\n    }\n    __device__ __forceinline__ void prime(int first) {\n");
    for (int32_t i = 0; i < of->instruction_count; i++)
        if (of->instructions[i].kind == DO_WINDOW)
            emit(emitter, "        window%d.clear();\n", i);
    emit(emitter,
         "        row = first - %d;\n"
         "#pragma unroll\n        for (int i = %d; i > 0; i--) advance(i);\n    }\n};\n",
         (int)tallest - 1, (int)tallest - 1);
}

void emit_neighbour_types(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    for (int32_t i = 0; i < of->sweep_count; i++)
        emit_sweep(emitter, layer, i);
    for (int32_t i = 0; i < of->instruction_count; i++)
        if (of->instructions[i].kind == DO_WINDOW)
            emit_window(emitter, layer, i);
    if (emitter->geometry.tiled && (of->kind == LAYER_WINDOWED || of->kind == LAYER_BODY))
        emit_sliders(emitter, layer);
}

void emit_neighbour_calls(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    for (int32_t i = 0; i < of->sweep_count; i++) {
        const struct sweep *sweep = &of->sweeps[i];
        emit(emitter, "        %s swept%d[%d][V];\n", scalar_name(sweep->type), i,
             emitter->stage->layers[sweep->layer].result_count);
        emit(emitter, "        sweep_%s<sweep%d_%d>(a, p, swept%d);\n",
             sweep->along_x ? "across" : "down", layer, i, i);
    }
    if (emitter->geometry.tiled && (of->kind == LAYER_WINDOWED || of->kind == LAYER_BODY))
        emit(emitter, "        context.advance(0);\n");
}
