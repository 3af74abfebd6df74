/* A stage's accumulators, as one struct that the skeletons of reductions and scans move about. */
#include "base/sizes.h"
#include "cuda/emit/emitter.h"

static bool finds_position(const struct accumulator *accumulator)
{
    return accumulator->combine >= COMBINE_ARGMIN;
}

static enum scalar_type value_type(const struct accumulator *accumulator)
{
    return finds_position(accumulator) ? accumulator->operand_type : accumulator->type;
}

int64_t totals_size(const struct stage *stage)
{
    int64_t size = 0;
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        size += scalar_size(value_type(&stage->accumulators[i])) +
                (finds_position(&stage->accumulators[i]) ? (int)sizeof(i64) : 0);
    return size;
}

/* Widest first, so that there is no padding between them. */
static void emit_members(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    for (int size = sizeof(i64); size > 0; size /= 2) {
        for (int32_t i = 0; i < stage->accumulator_count; i++) {
            const struct accumulator *accumulator = &stage->accumulators[i];
            if (size == sizeof(i64) && finds_position(accumulator))
                emit(emitter, "    i64 position%d;\n", i);
            if (size == scalar_size(value_type(accumulator)))
                emit(emitter, "    %s value%d;\n", scalar_name(value_type(accumulator)), i);
        }
    }
}

/* Statements that join `value` (and `position`) into accumulator `index` of `t`. */
static void emit_join(struct emitter *emitter, int32_t index, const char *value,
                      const char *position)
{
    const struct accumulator *accumulator = &emitter->stage->accumulators[index];
    if (finds_position(accumulator))
        emit(emitter, "keep_extreme<%d>(t.value%d, t.position%d, %s, %s);\n",
             accumulator->combine == COMBINE_ARGMIN, index, index, value, position);
    else
        emit(emitter, "t.value%d = %s_%s(t.value%d, %s);\n", index, join_name(accumulator->combine),
             scalar_name(accumulator->type), index, value);
}

void emit_totals(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    emit(emitter, "struct __align__(%d) totals {\n    static constexpr int BYTES = %d;\n",
         stage->kind == STAGE_SCAN ? 4 : 8, (int)totals_size(stage));
    emit_members(emitter);
    emit(emitter, "    DEVICE totals none() {\n        totals t = {};\n");
    for (int32_t i = 0; i < stage->accumulator_count; i++) {
        const struct accumulator *accumulator = &stage->accumulators[i];
        enum combine combine = accumulator->combine;
        if (finds_position(accumulator)) {
            emit(emitter, "        t.position%d = 0x7fffffffffffffff;\n", i);
            combine = combine == COMBINE_ARGMIN ? COMBINE_MIN : COMBINE_MAX;
        }
        emit(emitter, "        t.value%d = ", i);
        emit_literal(emitter, value_type(accumulator),
                     scalar_identity(combine, value_type(accumulator)));
        emit(emitter, ";\n");
    }
    emit(emitter, "        return t;\n    }\n    DEVICE totals join(totals t, totals next) {\n");
    for (int32_t i = 0; i < stage->accumulator_count; i++) {
        char value[32];
        char position[32];
        snprintf(value, sizeof value, "next.value%d", i);
        snprintf(position, sizeof position, "next.position%d", i);
        emit(emitter, "        ");
        emit_join(emitter, i, value, position);
    }
    emit(emitter, "        return t;\n    }\n};\n");
}

/* A lane's few narrow integers add up in 32 bits, and only their sum is widened. */
static bool sums_narrow(const struct accumulator *accumulator)
{
    return accumulator->combine == COMBINE_ADD && scalar_size(accumulator->operand_type) <= 2 &&
           scalar_size(accumulator->type) == sizeof(i64);
}

bool feeds_bytes(const struct emitter *emitter, const struct instruction *feed)
{
    const struct accumulator *accumulator = &emitter->stage->accumulators[feed->source];
    return emitter->in_bytes[feed->operands[0]] && emitter->stage->kind == STAGE_REDUCE &&
           !emitter->geometry.across &&
           (accumulator->combine == COMBINE_ADD ? sums_narrow(accumulator)
                                                : !finds_position(accumulator));
}

static void emit_byte_feeds(struct emitter *emitter)
{
    const struct layer *body = &emitter->stage->layers[emitter->stage->body];
    for (int32_t i = 0; i < body->instruction_count; i++) {
        const struct instruction *feed = &body->instructions[i];
        if (feed->kind != DO_ACCUMULATE || !feeds_bytes(emitter, feed))
            continue;
        enum combine combine = emitter->stage->accumulators[feed->source].combine;
        char value[48];
        snprintf(value, sizeof value, "extreme_of_bytes<%d>(p, r.feed%d_0)", combine == COMBINE_MIN,
                 i);
        emit(emitter, "        ");
        if (combine == COMBINE_ADD)
            emit(emitter, "sum%d += sum_of_bytes(p, r.feed%d_0);\n", feed->source, i);
        else
            emit_join(emitter, feed->source, value, "");
    }
}

static void emit_feeds(struct emitter *emitter, bool with_narrow_sums)
{
    const struct layer *body = &emitter->stage->layers[emitter->stage->body];
    for (int32_t i = 0; i < body->instruction_count; i++) {
        const struct instruction *feed = &body->instructions[i];
        if (feed->kind != DO_ACCUMULATE || feeds_bytes(emitter, feed))
            continue;
        const struct accumulator *accumulator = &emitter->stage->accumulators[feed->source];
        char value[48];
        char position[32];
        snprintf(value, sizeof value, "(%s)r.feed%d_0[i]", scalar_name(value_type(accumulator)), i);
        snprintf(position, sizeof position, "r.feed%d_1[i]", i);
        emit(emitter, "            ");
        if (with_narrow_sums && sums_narrow(accumulator))
            emit(emitter, "sum%d += r.feed%d_0[i];\n", feed->source, i);
        else
            emit_join(emitter, feed->source, value, position);
    }
}

void emit_feeding(struct emitter *emitter)
{
    const struct stage *stage = emitter->stage;
    const struct layer *body = &stage->layers[stage->body];
    emit(emitter, "    struct results {\n");
    for (int32_t i = 0; i < body->instruction_count; i++) {
        const struct instruction *feed = &body->instructions[i];
        for (int k = 0; feed->kind == DO_ACCUMULATE && k < 2 && feed->operands[k] >= 0; k++) {
            if (feeds_bytes(emitter, feed))
                emit(emitter, "        bytes<V> feed%d_0;\n", i);
            else
                emit(emitter, "        %s feed%d_%d[V];\n",
                     scalar_name(body->instructions[feed->operands[k]].type), i, k);
        }
    }
    emit(emitter,
         "    };\n    DEVICE void accumulate(totals &t, const point &p, const results &r) {\n");
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        if (sums_narrow(&stage->accumulators[i]))
            emit(emitter, "        i32 sum%d = 0;\n", i);
    emit_byte_feeds(emitter);
    emit(emitter, "        for_wanted<V>(p, [&](int i) {\n");
    emit_feeds(emitter, true);
    emit(emitter, "        });\n");
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        if (sums_narrow(&stage->accumulators[i]))
            emit(emitter, "        t.value%d = add_%s(t.value%d, sum%d);\n", i,
                 scalar_name(stage->accumulators[i].type), i, i);
    emit(emitter, "    }\n");
    if (stage->kind != STAGE_SCAN && !emitter->geometry.across)
        return;
    emit(emitter, "    DEVICE totals extended(totals t, const results &r, int i) {\n");
    emit_feeds(emitter, false);
    emit(emitter, "        return t;\n    }\n");
}

void emit_total(struct emitter *emitter, const struct instruction *total)
{
    emit(emitter, "context[i].%s%d",
         finds_position(&emitter->stage->accumulators[total->source]) ? "position" : "value",
         total->source);
}
