/* Schedules and stages as text, for `weft explain` and for tests. */
#include <inttypes.h>

#include "base/sizes.h"
#include "plan/planner.h"

static bool touches(const struct stage *stage, int32_t buffer, bool is_store)
{
    for (int32_t i = 0; i < stage->layer_count; i++)
        for (int32_t k = 0; k < stage->layers[i].access_count; k++)
            if (stage->layers[i].accesses[k].buffer == buffer &&
                stage->layers[i].accesses[k].is_store == is_store)
                return true;
    return false;
}

static int64_t bytes_moved(const struct schedule *schedule, const struct stage *stage,
                           bool is_store)
{
    int64_t bytes = 0;
    for (int32_t buffer = 0; buffer < schedule->buffer_count; buffer++)
        bytes += touches(stage, buffer, is_store) ? schedule->buffers[buffer].size : 0;
    return bytes;
}

static void print_patterns(const struct stage *stage, FILE *out)
{
    static const char *const kinds[] = {"map", "reduce", "scan", "histogram"};
    for (int32_t i = 0; i < stage->layer_count; i++) {
        if (stage->layers[i].kind == LAYER_WINDOWED)
            fputs("window, ", out);
        for (int32_t k = 0; k < stage->layers[i].sweep_count; k++)
            fputs(stage->layers[i].sweeps[k].along_x ? "sweep across, " : "sweep down, ", out);
    }
    fprintf(out, "%s over ", kinds[stage->kind]);
    for (int axis = 0; axis < stage->rank; axis++)
        fprintf(out, "%s%" PRId64, axis ? " x " : "", stage->sizes[axis]);
    fputs(stage->in_place ? ", in place\n" : "\n", out);
}

void schedule_print(const struct schedule *schedule, FILE *out)
{
    fprintf(out, "%d stage%s, %" PRId64 " bytes of intermediates, %" PRId64 " bytes of tables\n",
            schedule->stage_count, schedule->stage_count == 1 ? "" : "s",
            schedule->temporaries_size, schedule->tables_size);
    for (int32_t i = 0; i < schedule->stage_count; i++) {
        const struct stage *stage = &schedule->stages[i];
        const struct stage_notes *notes = &schedule->notes[i];
        fprintf(out, "stage %d: step %d (%s)", i + 1, notes->first_step + 1, notes->first_name);
        if (notes->last_step != notes->first_step)
            fprintf(out, " to step %d (%s)", notes->last_step + 1, notes->last_name);
        fputs("\n  ", out);
        print_patterns(stage, out);
        fprintf(out, "  reads up to %" PRId64 " bytes, writes %" PRId64 " bytes\n",
                bytes_moved(schedule, stage, false), bytes_moved(schedule, stage, true));
        for (int32_t k = 0; k < notes->cut_count; k++)
            fprintf(out, "  cut at step %d (%s): %s\n", notes->cuts[k].step + 1,
                    notes->cuts[k].operation, notes->cuts[k].reason);
    }
}

static void print_access(const struct stage *stage, const struct access *access, FILE *out)
{
    fprintf(out, "buffer %d%+" PRId64 ", ", access->buffer, access->offset);
    if (access->table.length > 0) {
        fprintf(out, "a table of %" PRId64 ", stride %" PRId64 "\n", access->table.length,
                access->table.stride);
        return;
    }
    fputs("strides", out);
    for (int axis = 0; axis < stage->rank; axis++)
        fprintf(out, " %" PRId64 "%s", access->terms[axis].stride,
                access->terms[axis].chain.count ? "*" : "");
    if (access->step)
        fprintf(out, ", %d pixels in every %d", access->columns, access->step);
    fprintf(out, "%s%s\n", access->dense ? ", dense" : "", access->item.mixed ? ", by item" : "");
}

static void print_instruction(const struct layer *layer, const struct instruction *instruction,
                              FILE *out)
{
    static const char *const kinds[] = {"literal", "parameter",  "position", "load",   "",
                                        "convert", "wrap",       "gather",   "window", "sweep",
                                        "total",   "accumulate", "store",    "scatter"};
    enum instruction_kind kind = instruction->kind;
    fprintf(out, "%s %s", scalar_name(instruction->type),
            kind == DO_PRIMITIVE ? primitive_name(instruction->primitive) : kinds[kind]);
    if (kind == DO_LITERAL)
        fprintf(out, " %.17g",
                scalar_convert(instruction->literal, instruction->type, SCALAR_f64).as_f64);
    else if (kind == DO_LOAD || kind == DO_GATHER || kind >= DO_STORE)
        fprintf(out, " @%d+%d", instruction->source,
                layer->accesses[instruction->source].fields[instruction->part].offset);
    else if (kind == DO_WINDOW)
        fprintf(out, " %s %dx%d of layer %d.%d", combine_name(instruction->combine),
                instruction->window->width, instruction->window->height, instruction->source,
                instruction->part);
    else if (kind == DO_SWEEP)
        fprintf(out, " of layer %d.%d", layer->sweeps[instruction->source].layer,
                instruction->part);
    else if (kind < DO_PRIMITIVE || kind > DO_WRAP)
        fprintf(out, " %s%d", kind == DO_POSITION ? "@" : "", instruction->source);
    for (int i = 0; i < 3 && instruction->operands[i] >= 0; i++)
        fprintf(out, " %%%d", instruction->operands[i]);
    fputc('\n', out);
}

void stage_print(const struct stage *stage, FILE *out)
{
    static const char *const kinds[] = {"windowed", "swept", "body", "finish"};
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        fprintf(out, "accumulator %d: %s %s\n", i, scalar_name(stage->accumulators[i].type),
                combine_name(stage->accumulators[i].combine));
    for (int32_t i = 0; i < stage->layer_count; i++) {
        const struct layer *layer = &stage->layers[i];
        fprintf(out, "layer %d: %s, halo %dx%d\n", i, kinds[layer->kind], layer->halo_x,
                layer->halo_y);
        for (int32_t k = 0; k < layer->access_count; k++) {
            fprintf(out, "  @%d: ", k);
            print_access(stage, &layer->accesses[k], out);
        }
        for (int32_t k = 0; k < layer->instruction_count; k++) {
            fprintf(out, "  %%%d = ", k);
            print_instruction(layer, &layer->instructions[k], out);
        }
        for (int32_t k = 0; k < layer->result_count; k++)
            fprintf(out, "  result %d: %%%d\n", k, layer->results[k]);
    }
}
