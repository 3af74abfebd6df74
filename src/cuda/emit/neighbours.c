/* A layer's sweeps and windows; see kernels/sweep.cuh and kernels/window.cuh. */
#include <inttypes.h>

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
    emit_number(emitter, "weight_step", sweep->weight_step);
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

enum row_method row_method_of(const struct emitter *emitter, int32_t layer,
                              const struct instruction *window)
{
    const struct window *shape = window->window;
    if (result_type(&emitter->stage->layers[window->source]) != SCALAR_u8 ||
        emitter->geometry.layers[layer].points % 4 != 0)
        return BY_POINTS;
    if (window->combine != COMBINE_ADD)
        return window->type == SCALAR_u8 ? BY_PAIRS : BY_POINTS;
    for (int i = 0; i < shape->width * (shape->separable ? 1 : shape->height); i++)
        if (shape->weights[i] < INT8_MIN || shape->weights[i] > INT8_MAX)
            return BY_POINTS;
    return scalar_is_float(window->type) || scalar_size(window->type) > 4 ? BY_POINTS : BY_PRODUCTS;
}

static void emit_byte_weights(struct emitter *emitter, const struct window *window)
{
    emit(emitter, "    DEVICE u64 byte_weights(int first, int w) {\n"
                  "        switch (first * 4 + w) {\n");
    for (int row = 0; row < (window->separable ? 1 : window->height); row++) {
        for (int word = 0; word < (window->width + 6) / 4; word++) {
            uint64_t eight = 0;
            for (int k = 0; k < 8; k++) {
                int column = 4 * (word - 1) + k;
                if (column >= 0 && column < window->width)
                    eight |= (uint64_t)(uint8_t)(int)window->weights[row * window->width + column]
                             << 8 * k;
            }
            emit(emitter, "        case %d: return 0x%" PRIx64 "ull;\n",
                 row * window->width * 4 + word, eight);
        }
    }
    emit(emitter, "        default: return 0;\n        }\n    }\n");
}

static void emit_window_join(struct emitter *emitter, const struct instruction *instruction,
                             enum scalar_type type, bool by_pairs)
{
    const struct window *window = instruction->window;
    emit(emitter, "    DEVICE type join(type sum, type value, int weight, bool starts) {\n"
                  "        switch (weight) {\n");
    int count = window->separable ? window->width + window->height : window->width * window->height;
    for (int i = 0; i < count; i++) {
        union scalar weight = {.as_f64 = window->weights[i]};
        if (weight.as_f64 == 0)
            continue;
        emit(emitter, "        case %d: return ", i);
        if (by_pairs) {
            emit(emitter, "starts ? value : %s(sum, value);\n",
                 instruction->combine == COMBINE_MIN ? "__vminu2" : "__vmaxu2");
        } else if (instruction->combine != COMBINE_ADD) {
            emit(emitter, "%s_%s(sum, value);\n", join_name(instruction->combine),
                 scalar_name(type));
        } else {
            emit(emitter, "multiply_add_%s(value, ", scalar_name(type));
            emit_literal(emitter, type, scalar_convert(weight, SCALAR_f64, type));
            emit(emitter, ", sum);\n");
        }
    }
    emit(emitter, "        default: return sum;\n        }\n    }\n");
}

static void emit_window(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct instruction *instruction = &emitter->stage->layers[layer].instructions[index];
    const struct window *window = instruction->window;
    enum row_method method = row_method_of(emitter, layer, instruction);
    /* Sums wrap alike in a whole register, where narrow ones would be cut down at every step. */
    enum scalar_type type = scalar_size(instruction->type) < 4 ? SCALAR_i32 : instruction->type;
    type = method == BY_PAIRS ? SCALAR_u32 : type;
    emit(emitter, "struct window%d_%d {\n", layer, index);
    emit(emitter, "    static constexpr int WIDTH = %d, HEIGHT = %d, SEPARABLE = %d;\n",
         window->width, window->height, window->separable != 0);
    emit_summing(emitter, instruction->source, instruction->combine, type);
    emit_window_join(emitter, instruction, type, method == BY_PAIRS);
    if (method == BY_PRODUCTS)
        emit_byte_weights(emitter, window);
    emit(emitter, "};\n");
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
    static const char *const methods[] = {"by_points", "by_products", "by_pairs"};
    int64_t tallest = 1;
    emit(emitter, "struct sliders%d {\n    int row;\n", layer);
    for (int32_t i = 0; i < of->instruction_count; i++) {
        if (of->instructions[i].kind == DO_WINDOW) {
            emit(emitter, "    slider<window%d_%d, %s<window%d_%d, %d>> window%d;\n", layer, i,
                 methods[row_method_of(emitter, layer, &of->instructions[i])], layer, i,
                 emitter->geometry.layers[layer].points, i);
            tallest = larger(tallest, of->instructions[i].window->height);
        }
    }
    for (int32_t i = 0; i < of->sweep_count; i++)
        if (of->sweeps[i].along_x)
            emit(emitter, "    sweep_%s<sweep%d_%d, %d> sweep%d;\n",
                 emitter->geometry.layers[of->sweeps[i].layer].scattered ? "scattered" : "across",
                 layer, i, emitter->geometry.layers[layer].points, i);
    emit(emitter, "    __device__ __forceinline__ void advance(int rows_to_go) {\n");
    for (int32_t i = 0; i < of->instruction_count; i++) {
        if (of->instructions[i].kind == DO_WINDOW) {
            emit(emitter, "        if (rows_to_go < %d) ", of->instructions[i].window->height);
            emit_take_row(emitter, &of->instructions[i], i);
        }
    }
    emit(emitter, "        row++;\n    }\n    __device__ __forceinline__ void prime(const "
                  "arguments &a, const point &p, int first) {\n");
    for (int32_t i = 0; i < of->sweep_count; i++)
        if (of->sweeps[i].along_x)
            emit(emitter, "        sweep%d.prime(a, p);\n", i);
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
        if (sweep->along_x)
            emit(emitter, "        context.sweep%d.run(a, p, swept%d);\n", i, i);
        else
            emit(emitter, "        sweep_down<sweep%d_%d>(a, p, swept%d);\n", layer, i, i);
    }
    if (emitter->geometry.tiled && (of->kind == LAYER_WINDOWED || of->kind == LAYER_BODY))
        emit(emitter, "        context.advance(0);\n");
}
