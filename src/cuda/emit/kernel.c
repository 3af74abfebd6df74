/* A whole kernel: its settings, the skeletons that it needs, its layers, and its launch. */
#include <stdlib.h>

#include "base/error.h"
#include "base/sizes.h"
#include "cuda/emit/emitter.h"
#include "plan/across.h"

enum { MOST_BLOCKS = 1 << 30, REDUCTION_SCRATCH = 512 << 10, SHARED_GROUPS = 1024 };

static const char *skeleton_of(const struct emitter *emitter)
{
    static const char *const names[] = {[STAGE_MAP] = "map",
                                        [STAGE_REDUCE] = "reduce",
                                        [STAGE_SCAN] = "scan",
                                        [STAGE_HISTOGRAM] = "histogram"};
    return emitter->geometry.across ? "across" : names[emitter->stage->kind];
}

static bool has_totals(const struct stage *stage)
{
    return stage->kind == STAGE_REDUCE || stage->kind == STAGE_SCAN;
}

static void emit_scratch(struct emitter *emitter, const char *name, enum patch_kind kind,
                         int64_t offset)
{
    emit(emitter, "    DEVICE i64 %s(const arguments &a) { return (i64)a.words[%d]; }\n", name,
         add_patched_word(emitter, kind, 0, offset));
}

static int32_t at_most_resident(const struct emitter *emitter, int32_t blocks)
{
    return emitter->resident ? (int32_t)smaller(blocks, emitter->resident) : blocks;
}

static void plan_reduction(struct emitter *emitter, int64_t blocks)
{
    const struct geometry *geometry = &emitter->geometry;
    struct kernel *kernel = emitter->kernel;
    int64_t slot =
        round_up(totals_size(emitter->stage), 8) * (geometry->across ? geometry->width : 1);
    /* A group is shared only when it gets two blocks or more, so the counters suffice. */
    int64_t sharing = smaller((int64_t)2 * SHARED_GROUPS, REDUCTION_SCRATCH / slot);
    sharing = geometry->warps > 1 ? smaller(sharing, blocks) : 0;
    kernel->blocks = (int32_t)larger(sharing, smaller(geometry->groups, MOST_BLOCKS));
    kernel->blocks = at_most_resident(emitter, kernel->blocks);
    kernel->scratch_size = sharing > geometry->groups ? sharing * slot : 0;
    emit_scratch(emitter, "scratch", PATCH_SCRATCH, 0);
    kernel->counters_size = SHARED_GROUPS * (int64_t)sizeof(u32);
    emit_scratch(emitter, "counters", PATCH_COUNTERS, 0);
}

static void plan_scan(struct emitter *emitter)
{
    const struct geometry *geometry = &emitter->geometry;
    struct kernel *kernel = emitter->kernel;
    int64_t notice = divide_up(totals_size(emitter->stage), 4) * 8;
    int64_t pieces = geometry->groups * geometry->pieces_in_group;
    bool waits = geometry->pieces_in_group > 1;
    kernel->blocks = (int32_t)smaller(pieces, waits ? INT32_MAX : MOST_BLOCKS);
    if (geometry->warps == 1)
        kernel->blocks = at_most_resident(emitter, kernel->blocks);
    kernel->scratch_size = kernel->cleared_size = waits ? (pieces + pieces / LANES) * notice : 0;
    emit_scratch(emitter, "scratch", PATCH_SCRATCH, 0);
    emit_scratch(emitter, "batch_board", PATCH_SCRATCH, pieces * notice);
}

static void emit_stage(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    const struct geometry *geometry = &emitter->geometry;
    emit(emitter, "struct stage {\n    typedef layer%d body;\n    typedef %s_walk walk;\n",
         stage->body, geometry->tiled ? "tile" : "flat");
    emit(emitter,
         "    static constexpr int GROUP_RANK = %d, ONE_ROW = %d, ORDERED = %d, HAS_INNER = %d;\n",
         stage->group_rank, geometry->one_row, stage->ordered, geometry->has_inner);
    if (geometry->swept)
        emit_number(emitter, "width", geometry->width);
    else
        emit(emitter, "    DEVICE coord width(const arguments &) { return %d; }\n",
             (int)geometry->width);
    emit_number(emitter, "pieces_across", geometry->pieces_across);
    emit_number(emitter, "pieces_down", geometry->pieces_down);
    emit_number(emitter, "pieces_in_group", geometry->pieces_in_group);
    if (geometry->tiled) {
        emit(emitter, "    static constexpr int TILE_HEIGHT = %d, HALO_LANES = %d;\n",
             geometry->tallest_tile, geometry->halo_lanes);
        emit_number(emitter, "tile_height", geometry->tile_height);
        emit(emitter, "    DEVICE void fill_layers(const arguments &a, const tile &t) {\n");
        for (int32_t i = 0; i < stage->layer_count; i++)
            if (stage->layers[i].kind == LAYER_WINDOWED)
                emit(emitter, "        fill_layer<stage, layer%d>(a, t);\n", i);
        if (geometry->turns)
            emit_turning(emitter, stage->body);
        emit(emitter, "    }\n");
    }

    int64_t blocks = divide_up(geometry->pieces_in_group, geometry->tiled ? 1 : geometry->warps);
    emitter->kernel->blocks = (int32_t)smaller(blocks, MOST_BLOCKS);
    emit(emitter, "    static constexpr bool ONE_ROUND = %d;\n",
         stage->kind == STAGE_MAP && !geometry->wide);
    if (stage->kind != STAGE_MAP) {
        emit(emitter, "    typedef layer%d finish;\n", stage->finish);
        emit_number(emitter, "groups", geometry->groups);
    }
    if (has_totals(stage))
        emit(emitter, "    typedef ::totals totals;\n");
    if (geometry->across)
        emit(emitter, "    static constexpr bool SCANS = %d;\n", stage->kind == STAGE_SCAN);
    if (stage->kind == STAGE_REDUCE || geometry->across)
        plan_reduction(emitter, blocks * geometry->groups);
    else if (stage->kind == STAGE_SCAN)
        plan_scan(emitter);
    else if (stage->kind == STAGE_HISTOGRAM)
        plan_histogram(emitter, blocks);
    emit(emitter, "};\n\n");
}

static void emit_body(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    for (int axis = 0; axis < stage->rank; axis++)
        add_word(emitter, stage->sizes[axis]);
    if (has_totals(stage))
        emit_totals(emitter);
    for (int32_t i = 0; i < stage->layer_count; i++)
        emit_layer(emitter, i);
    emit_stage(emitter);
    emit(emitter,
         "extern \"C\" __global__ void __launch_bounds__(THREADS, %d) " KERNEL_NAME
         "(const __grid_constant__ arguments a)\n{\n    await_earlier_kernels();\n    "
         "run_%s<stage>(a);\n}\n",
         emitter->geometry.least_blocks, skeleton_of(emitter));
}

/* Written last, since it states how many words the rest has taken. */
static void emit_head(struct emitter *emitter)
{
    const struct geometry *geometry = &emitter->geometry;
    emit(emitter, "#include \"math/prelude.h\"\n\ntypedef %s coord;\n",
         geometry->wide ? "i64" : "i32");
    emit(emitter, "constexpr int RANK = %d, WARPS = %d, WARP_BYTES = %d;\n", emitter->stage->rank,
         geometry->warps, (int)round_up(geometry->warp_bytes, 16));
    if (emitter->stage->kind == STAGE_HISTOGRAM)
        emit_counter_words(emitter);
    emit(emitter, "struct arguments { u64 words[%d]; };\n\n", emitter->kernel->word_count);
    const char *const needed[] = {"store",
                                  geometry->tiled ? "tile" : "walk",
                                  geometry->swept ? "sweep" : nullptr,
                                  emitter->rounds_points ? "rounded" : nullptr,
                                  emitter->gathers ? "gather" : nullptr,
                                  geometry->turns ? "turned" : nullptr,
                                  emitter->stage->kind != STAGE_MAP ? skeleton_of(emitter)
                                                                    : nullptr};
    for (int i = 0; i < COUNT_OF(needed); i++)
        if (needed[i])
            emit(emitter, "#include \"cuda/kernels/%s.cuh\"\n", needed[i]);
    if (emitter->calls_elementary)
        emit(emitter, "#include \"math/elementary.h\"\n");
}

/* NULL when memory ran out. */
static char *text_of(struct emitter *emitter, void (*write)(struct emitter *))
{
    char *text = nullptr;
    size_t size;
    emitter->out = open_memstream(&text, &size);
    if (!emitter->out)
        return nullptr;
    write(emitter);
    bool failed = ferror(emitter->out);
    if (fclose(emitter->out) == 0 && !failed)
        return text;
    free(text);
    return nullptr;
}

static weft_status write_kernel(struct kernel *kernel, const struct stage *stage, bool across,
                                int resident, weft_error *error)
{
    struct emitter emitter = {.stage = stage,
                              .geometry = geometry_of(stage, across, resident),
                              .kernel = kernel,
                              .resident = resident};
    *kernel = (struct kernel){.threads = emitter.geometry.warps * LANES};
    char *body = text_of(&emitter, emit_body);
    char *head = text_of(&emitter, emit_head);
    bool written = body && head && asprintf(&kernel->source, "%s\n%s", head, body) >= 0;
    free(body);
    free(head);
    if (!written) {
        kernel->source = nullptr;
        return fail_no_memory(error);
    }
    if (emitter.too_many_words) {
        kernel_free(kernel);
        return fail(error, WEFT_OVER_LIMIT, "a stage needs more than 4 KiB of kernel arguments");
    }
    return WEFT_OK;
}

weft_status kernel_emit(struct kernel *kernel, const struct stage *stage, int resident,
                        weft_error *error)
{
    struct arena arena = {};
    bool across = goes_across(stage);
    stage = across ? stage_across(stage, &arena) : stage;
    weft_status status =
        stage ? write_kernel(kernel, stage, across, resident, error) : fail_no_memory(error);
    arena_free(&arena);
    return status;
}

void kernel_free(struct kernel *kernel)
{
    free(kernel->source);
    kernel->source = nullptr;
}
