/* What a histogram's stage and body have; see kernels/histogram.cuh and kernels/counters.cuh. */
#include <inttypes.h>

#include "base/sizes.h"
#include "cuda/emit/emitter.h"

enum {
    STATIC_SHARED_BYTES = 48 << 10,
    /* For each lane, 256 counters and a spare one; and the spares of up to eight tallies. */
    COUNTER_WORDS = (256 + 8) * LANES,
    /* A point feeds a counter at most 8 times, and shares are uneven: 32 bits hold a block's. */
    MOST_PART_POINTS = 1 << 27,
    MOST_BLOCKS = 1 << 16
};

int histogram_warps(const struct geometry *geometry)
{
    int warps = 16;
    while (warps * round_up(geometry->warp_bytes, 16) > STATIC_SHARED_BYTES - 4 * COUNTER_WORDS)
        warps /= 2;
    return warps;
}

static bool is_weighted(const struct stage *stage)
{
    const struct layer *body = &stage->layers[stage->body];
    for (int32_t i = 0; i < body->instruction_count; i++)
        if (body->instructions[i].kind == DO_ACCUMULATE && body->instructions[i].operands[1] >= 0)
            return true;
    return false;
}

/* As many as fit, or 0 if the counters cannot be private. A total needs two words. */
static int copies_of_counters(const struct stage *stage)
{
    int64_t room = COUNTER_WORDS / (stage->accumulator_count * (stage->counters + 1));
    int words = is_weighted(stage) ? 2 : 1, copies = LANES;
    while (copies > 0 && (int64_t)copies * words > room)
        copies /= 2;
    return room < 2 ? 0 : copies;
}

static uint64_t maxima_of(const struct stage *stage)
{
    uint64_t maxima = 0;
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        maxima |= (uint64_t)(stage->accumulators[i].combine == COMBINE_MAX) << i;
    return maxima;
}

/* The stream's counters are zero already. More totals than they hold go in cleared scratch. */
static void emit_totals_place(struct emitter *emitter, int64_t parts, bool is_private)
{
    const struct stage *stage = emitter->stage;
    struct kernel *kernel = emitter->kernel;
    int64_t size = emitter->geometry.groups * (stage->accumulator_count * stage->counters + 1) *
                   (int64_t)sizeof(u64);
    size = is_private && parts == 1 ? 0 : size;
    bool in_counters = is_private && size <= STREAM_COUNTERS * (int64_t)sizeof(u32);
    kernel->scratch_size = kernel->cleared_size = in_counters ? 0 : size;
    kernel->counters_size = in_counters ? size : 0;
    emit(emitter, "    DEVICE i64 totals(const arguments &a) { return (i64)a.words[%d]; }\n",
         add_patched_word(emitter, in_counters ? PATCH_COUNTERS : PATCH_SCRATCH, 0, 0));
}

void plan_histogram(struct emitter *emitter, int64_t blocks_in_group)
{
    const struct stage *stage = emitter->stage;
    struct kernel *kernel = emitter->kernel;
    int64_t groups = emitter->geometry.groups;
    int copies = copies_of_counters(stage);
    int64_t parts =
        larger(smaller(blocks_in_group, emitter->resident / groups),
               divide_up(points_in(stage, stage->group_rank, stage->rank), MOST_PART_POINTS));
    kernel->blocks = (int32_t)smaller(groups * parts, MOST_BLOCKS);
    emit(emitter,
         "    static constexpr int TALLIES = %d, WEIGHTED = %d, PRIVATE = %d;\n"
         "    static constexpr u64 MAXIMA = %" PRIu64 ";\n",
         stage->accumulator_count, is_weighted(stage), copies > 0, maxima_of(stage));
    emit_number(emitter, "parts", parts);
    emit_number(emitter, "bins", stage->bins);
    emit_number(emitter, "counters", stage->counters);
    emit_totals_place(emitter, parts, copies > 0);
    if (copies > 0) {
        emit_number(emitter, "copies", copies);
        return;
    }
    kernel->again.word = kernel->word_count;
    kernel->again.blocks =
        (int32_t)smaller(groups * divide_up(stage->bins, kernel->threads), MOST_BLOCKS);
    emit_number(emitter, "finishes", 0);
}

void emit_counter_words(struct emitter *emitter)
{
    emit(emitter, "constexpr int COUNTER_WORDS = %d;\n", COUNTER_WORDS);
}

void emit_counting(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    const struct layer *body = &stage->layers[stage->body];
    emit(emitter, "    template <class Counters>\n"
                  "    DEVICE void count(Counters &counters, const point &p, const results &r) {\n"
                  "        for_wanted<V>(p, [&](int i) {\n");
    for (int32_t i = 0; i < body->instruction_count; i++) {
        const struct instruction *feed = &body->instructions[i];
        if (feed->kind != DO_ACCUMULATE)
            continue;
        emit(emitter, "            counters.template take<%d, %d>(r.feed%d_0[i]", feed->source,
             feed->type != SCALAR_u8 || stage->counters <= UINT8_MAX, i);
        if (feed->operands[1] >= 0)
            emit(emitter, ", (u64)r.feed%d_1[i]", i);
        emit(emitter, ");\n");
    }
    emit(emitter, "        });\n    }\n");
}

void emit_bin(struct emitter *emitter, const struct instruction *total)
{
    if (total->operands[0] < 0)
        emit(emitter, "context.at(%d, p.at[X] + i)", total->source);
    else
        emit(emitter, "context.between(%d, v%d, v%d)", total->source, total->operands[0],
             total->operands[1]);
}
