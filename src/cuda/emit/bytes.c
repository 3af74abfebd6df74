/* The instructions that work on four u8 at a time; see kernels/bytes.cuh. Value N is then `fourN`.
 */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

/* What stands before, between and after the operands. */
static const char *const *spelling_of(enum primitive primitive)
{
    static const char *const spellings[][3] = {
        [PRIMITIVE_add] = {"__vadd4(", ", ", ")"},
        [PRIMITIVE_subtract] = {"__vsub4(", ", ", ")"},
        [PRIMITIVE_add_saturate] = {"__vaddus4(", ", ", ")"},
        [PRIMITIVE_subtract_saturate] = {"__vsubus4(", ", ", ")"},
        [PRIMITIVE_absdiff] = {"__vabsdiffu4(", ", ", ")"},
        [PRIMITIVE_minimum] = {"__vminu4(", ", ", ")"},
        [PRIMITIVE_maximum] = {"__vmaxu4(", ", ", ")"},
        [PRIMITIVE_bit_and] = {"", " & ", ""},
        [PRIMITIVE_bit_or] = {"", " | ", ""},
        [PRIMITIVE_bit_xor] = {"", " ^ ", ""},
        [PRIMITIVE_less] = {"__vsetltu4(", ", ", ")"},
        [PRIMITIVE_less_equal] = {"__vsetleu4(", ", ", ")"},
        [PRIMITIVE_equal] = {"__vseteq4(", ", ", ")"},
        [PRIMITIVE_not_equal] = {"__vsetne4(", ", ", ")"},
        [PRIMITIVE_select] = {"select_bytes(", ", ", ")"}};
    return (int)primitive < COUNT_OF(spellings) && spellings[primitive][0] ? spellings[primitive]
                                                                           : nullptr;
}

static bool is_constant_byte(const struct instruction *instruction)
{
    return instruction->type == SCALAR_u8 &&
           (instruction->kind == DO_LITERAL || instruction->kind == DO_PARAMETER);
}

static bool loads_bytes(const struct emitter *emitter, int32_t layer, const struct access *access)
{
    return access->dense && !access->step && access->pixel_size <= 4 && access->run.shift == 0 &&
           transfer_of(emitter->stage, access, emitter->geometry.layers[layer]) == MOVE_PACKED;
}

/* The load whose bytes the instruction gives: itself, or one of i8 that it wraps; else NULL. */
static const struct instruction *load_behind(const struct layer *layer,
                                             const struct instruction *instruction)
{
    if (instruction->kind == DO_WRAP)
        instruction = &layer->instructions[instruction->operands[0]];
    return instruction->kind == DO_LOAD && scalar_size(instruction->type) == 1 ? instruction
                                                                               : nullptr;
}

static bool can_be_in_bytes(const struct emitter *emitter, int32_t layer,
                            const struct instruction *instruction)
{
    const struct layer *of = &emitter->stage->layers[layer];
    if (instruction->type != SCALAR_u8 || emitter->geometry.layers[layer].points % 4 != 0)
        return false;
    const struct instruction *load = load_behind(of, instruction);
    if (load)
        return loads_bytes(emitter, layer, &of->accesses[load->source]);
    if (instruction->kind == DO_WINDOW)
        return row_method_of(emitter, layer, instruction) == BY_PAIRS;
    if (instruction->kind != DO_PRIMITIVE || !spelling_of(instruction->primitive))
        return false;
    for (int k = 0; k < primitive_arity(instruction->primitive); k++)
        if (!emitter->in_bytes[instruction->operands[k]] &&
            !is_constant_byte(&of->instructions[instruction->operands[k]]))
            return false;
    return true;
}

void find_bytes(struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    for (int32_t i = 0; i < of->instruction_count; i++)
        emitter->in_bytes[i] = can_be_in_bytes(emitter, layer, &of->instructions[i]);
}

bool has_results_in_bytes(const struct emitter *emitter, int32_t layer)
{
    const struct layer *of = &emitter->stage->layers[layer];
    bool all = of->kind == LAYER_WINDOWED;
    for (int32_t i = 0; i < of->result_count; i++)
        all &= emitter->in_bytes[of->results[i]];
    return all;
}

static void emit_word(struct emitter *emitter, int32_t layer, int32_t index)
{
    const struct layer *of = &emitter->stage->layers[layer];
    const struct instruction *instruction = &of->instructions[index];
    const struct instruction *load = load_behind(of, instruction);
    if (load) {
        emit(emitter, "f.pixels%d.four_fields(w, %d)", load->source,
             of->accesses[load->source].fields[load->part].offset);
        return;
    }
    if (instruction->kind == DO_WINDOW) {
        emit(emitter, "context.window%d.finished_word(w)", index);
        return;
    }
    const char *const *spelling = spelling_of(instruction->primitive);
    for (int k = 0; k < primitive_arity(instruction->primitive); k++) {
        int32_t operand = instruction->operands[k];
        if (emitter->in_bytes[operand]) {
            emit(emitter, "%sfour%d.words[w]", spelling[k > 0], operand);
        } else {
            emit(emitter, "%sfour_times(", spelling[k > 0]);
            emit_expression(emitter, layer, operand);
            emit(emitter, ")");
        }
    }
    emit(emitter, "%s", spelling[2]);
}

void emit_bytes(struct emitter *emitter, int32_t layer)
{
    for (int32_t i = 0; i < emitter->stage->layers[layer].instruction_count; i++) {
        if (!emitter->in_bytes[i])
            continue;
        emit(emitter, "        auto four%d = bytes_of<V>([&](int w) { return ", i);
        emit_word(emitter, layer, i);
        emit(emitter, "; });\n");
    }
}
