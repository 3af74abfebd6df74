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

/* The join of a warp's values of accumulator `index`. */
static void emit_value_of_lanes(struct emitter *emitter, int32_t index)
{
    const struct accumulator *accumulator = &emitter->stage->accumulators[index];
    enum primitive join = combine_primitive(accumulator->combine);
    const char *type = scalar_name(value_type(accumulator));
    if (scalar_is_float(value_type(accumulator)) || join == PRIMITIVE_multiply)
        emit(emitter, "warp_reduce<WIDTH>(own.value%d, [](%s a, %s b) { return %s_%s(a, b); })",
             index, type, type, primitive_name(join), type);
    else if (join == PRIMITIVE_add)
        emit(emitter, "(%s)sum_of_lanes<WIDTH>(own.value%d)", type, index);
    else
        emit(emitter, "extreme_of_lanes<%d>(own.value%d)", join == PRIMITIVE_minimum, index);
}

static void emit_join_of_lanes(struct emitter *emitter)
{
    emit(emitter, "    template <int WIDTH>\n    DEVICE totals of_lanes(totals own) {\n"
                  "        totals t = {};\n");
    for (int32_t i = 0; i < emitter->stage->accumulator_count; i++) {
        emit(emitter, "        t.value%d = ", i);
        emit_value_of_lanes(emitter, i);
        emit(emitter, ";\n");
        if (finds_position(&emitter->stage->accumulators[i]))
            emit(emitter,
                 "        t.position%d = position_of_lanes(t.value%d, own.value%d, "
                 "own.position%d);\n",
                 i, i, i, i);
    }
    emit(emitter, "        return t;\n    }\n");
}

static bool reduces_along(const struct emitter *emitter)
{
    return emitter->stage->kind == STAGE_REDUCE && !emitter->geometry.across;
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
    emit(emitter, "        return t;\n    }\n");
    if (reduces_along(emitter))
        emit_join_of_lanes(emitter);
    emit(emitter, "};\n");
}

/* A lane's few narrow integers add up in 32 bits, and only their sum is widened. */
static bool sums_narrow(const struct accumulator *accumulator)
{
    return accumulator->combine == COMBINE_ADD && scalar_size(accumulator->operand_type) <= 2 &&
           scalar_size(accumulator->type) == sizeof(i64);
}

/* How a lane's points reach an accumulator. */
enum feeding { FED_POINTS, FED_KEYS, FED_BYTES, FED_BYTE_PRODUCTS };

static const struct instruction *body_instruction(const struct emitter *emitter, int32_t index)
{
    return &emitter->stage->layers[emitter->stage->body].instructions[index];
}

/* The value in bytes that is widened to factor `k` of a product; or -1. */
static int32_t byte_factor(const struct emitter *emitter, int32_t index, int k)
{
    const struct instruction *product = body_instruction(emitter, index);
    if (product->kind != DO_PRIMITIVE || product->primitive != PRIMITIVE_multiply ||
        product->type != SCALAR_u16)
        return -1;
    const struct instruction *factor = body_instruction(emitter, product->operands[k]);
    return factor->kind == DO_WRAP && emitter->in_bytes[factor->operands[0]] ? factor->operands[0]
                                                                             : -1;
}

static enum feeding feeding_of(const struct emitter *emitter, const struct instruction *feed)
{
    const struct accumulator *accumulator = &emitter->stage->accumulators[feed->source];
    int32_t term = feed->operands[0];
    if (!reduces_along(emitter) || scalar_size(accumulator->operand_type) > 2)
        return FED_POINTS;
    if (finds_position(accumulator))
        return body_instruction(emitter, feed->operands[1])->kind == DO_POSITION ? FED_KEYS
                                                                                 : FED_POINTS;
    if (emitter->in_bytes[term])
        return FED_BYTES;
    bool has_factors = byte_factor(emitter, term, 0) >= 0 && byte_factor(emitter, term, 1) >= 0;
    return sums_narrow(accumulator) && has_factors ? FED_BYTE_PRODUCTS : FED_POINTS;
}

/* The value that the feed keeps as its `k`th, or -1. */
static int32_t kept_value(const struct emitter *emitter, const struct instruction *feed, int k)
{
    return feeding_of(emitter, feed) == FED_BYTE_PRODUCTS
               ? byte_factor(emitter, feed->operands[0], k)
               : feed->operands[k];
}

void emit_feed(struct emitter *emitter, int32_t index)
{
    const struct instruction *feed = body_instruction(emitter, index);
    bool in_bytes = feeding_of(emitter, feed) >= FED_BYTES;
    for (int k = 0; k < 2 && kept_value(emitter, feed, k) >= 0; k++)
        emit(emitter, "%sr.feed%d_%d%s%d", k ? "; " : "", index, k,
             in_bytes ? " = four" : "[i] = v", kept_value(emitter, feed, k));
}

/* Feeds all the lane's points at once. */
static void emit_whole_feed(struct emitter *emitter, int32_t index)
{
    const struct instruction *feed = body_instruction(emitter, index);
    enum primitive join = combine_primitive(emitter->stage->accumulators[feed->source].combine);
    emit(emitter, "        ");
    if (feeding_of(emitter, feed) == FED_KEYS) {
        emit(emitter,
             "keep_extreme_of_points<%d>(t.value%d, t.position%d, p, r.feed%d_0, r.feed%d_1);\n",
             join == PRIMITIVE_minimum, feed->source, feed->source, index, index);
    } else if (feeding_of(emitter, feed) == FED_BYTE_PRODUCTS) {
        emit(emitter, "sum%d += sum_of_byte_products(p, r.feed%d_0, r.feed%d_1);\n", feed->source,
             index, index);
    } else if (join == PRIMITIVE_add) {
        emit(emitter, "sum%d += sum_of_bytes(p, r.feed%d_0);\n", feed->source, index);
    } else {
        char value[48];
        snprintf(value, sizeof value, "extreme_of_bytes<%d>(p, r.feed%d_0)",
                 join == PRIMITIVE_minimum, index);
        emit_join(emitter, feed->source, value, "");
    }
}

static void emit_feeds(struct emitter *emitter, bool with_narrow_sums)
{
    const struct layer *body = &emitter->stage->layers[emitter->stage->body];
    for (int32_t i = 0; i < body->instruction_count; i++) {
        const struct instruction *feed = &body->instructions[i];
        if (feed->kind != DO_ACCUMULATE || feeding_of(emitter, feed) != FED_POINTS)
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
        for (int k = 0; feed->kind == DO_ACCUMULATE && k < 2 && kept_value(emitter, feed, k) >= 0;
             k++) {
            if (feeding_of(emitter, feed) >= FED_BYTES)
                emit(emitter, "        bytes<V> feed%d_%d;\n", i, k);
            else
                emit(emitter, "        %s feed%d_%d[V];\n",
                     scalar_name(body->instructions[feed->operands[k]].type), i, k);
        }
    }
    emit(emitter, "    };\n");
    if (stage->kind == STAGE_HISTOGRAM) {
        emit_counting(emitter);
        return;
    }
    emit(emitter, "    DEVICE void accumulate(totals &t, const point &p, const results &r) {\n");
    for (int32_t i = 0; i < stage->accumulator_count; i++)
        if (sums_narrow(&stage->accumulators[i]))
            emit(emitter, "        i32 sum%d = 0;\n", i);
    for (int32_t i = 0; i < body->instruction_count; i++)
        if (body->instructions[i].kind == DO_ACCUMULATE &&
            feeding_of(emitter, &body->instructions[i]) != FED_POINTS)
            emit_whole_feed(emitter, i);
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
    if (emitter->stage->kind == STAGE_HISTOGRAM)
        emit_bin(emitter, total);
    else
        emit(emitter, "context[i].%s%d",
             finds_position(&emitter->stage->accumulators[total->source]) ? "position" : "value",
             total->source);
}
