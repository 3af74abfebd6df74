/* Every loop of every instruction set that this processor has, against the plain one. Loops that
 * only move elements are checked against their definition. */
#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "strips.h"
#include "support/test.h"

#define FOR_EACH_TYPE(type) for (enum scalar_type type = 0; (type) < SCALAR_TYPE_COUNT; (type)++)

enum { SOURCES = 7 };

static const int64_t counts[] = {1, 31, 64, 65, 193, 256, 257, 449};
static const enum scalar_type of_size[] = {SCALAR_u8, SCALAR_u16, SCALAR_u32, SCALAR_u64};
static struct memory sources[SOURCES], expected, got;
static struct random seeded = {1};
static const struct loops *plain, *tested;
static int64_t count, whole;
static char what[100];

/* An operand in `memory`, which holds awkward elements. As often as `percent` it is a strip, and
 * otherwise a block of its first element, or of a small number such as a shift takes. */
static struct operand operand_in(struct memory *memory, enum scalar_type type, int percent)
{
    char *at = inside(memory);
    int size = scalar_size(type);
    if (random_chance(&seeded, percent))
        return (struct operand){at, 1};
    if (random_chance(&seeded, 60))
        fill_small(&seeded, at, type, 1);
    for (int64_t i = 1; i < BLOCK; i++)
        memcpy(at + i * size, at, (size_t)size);
    return (struct operand){at, 0};
}

static void check_map(map_loop *reference, map_loop *loop, enum scalar_type first,
                      enum scalar_type rest, enum scalar_type result)
{
    struct operand in[3];
    assert_true((reference == nullptr) == (loop == nullptr));
    if (!loop || !reference)
        return;
    for (int i = 0; i < 3; i++) {
        fill_awkward(&seeded, inside(&sources[i]), i ? rest : first, whole);
        in[i] = operand_in(&sources[i], i ? rest : first, i ? 50 : 75);
    }
    reference(inside(&expected), in, count);
    fill_guards(&got);
    if (in[0].step && scalar_size(first) == scalar_size(result) && random_chance(&seeded, 50))
        in[0].at = memcpy(inside(&got), in[0].at, (size_t)whole * scalar_size(first));
    loop(inside(&got), in, count);
    assert_same(what, &expected, &got, result, whole, whole);
}

#define FORM_OF(name, form, types) #form,

static void check_primitives(void)
{
    static const char *const forms[] = {PRIMITIVES(FORM_OF)};
    for (enum primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        FOR_EACH_TYPE(type)
        {
            snprintf(what, sizeof what, "%s_%s", primitive_name(primitive), scalar_name(type));
            check_map(plain->primitives[primitive][type], tested->primitives[primitive][type],
                      strcmp(forms[primitive], "SELECT") == 0 ? SCALAR_u8 : type, type,
                      strcmp(forms[primitive], "COMPARE") == 0 ? SCALAR_u8 : type);
        }
    }
}

static void check_conversions(void)
{
    snprintf(what, sizeof what, "distance");
    check_map(plain->distance, tested->distance, SCALAR_f32, SCALAR_f32, SCALAR_f64);
    FOR_EACH_TYPE(from)
    {
        FOR_EACH_TYPE(to)
        {
            snprintf(what, sizeof what, "%s to %s", scalar_name(from), scalar_name(to));
            assert_non_null(tested->converts[from][to]);
            check_map(plain->converts[from][to], tested->converts[from][to], from, from, to);
            check_map(plain->wraps[from][to], tested->wraps[from][to], from, from, to);
        }
    }
}

static void check_fields(int size, int fields)
{
    struct operand operands[MAX_PLANES];
    char *planes[MAX_PLANES];
    int64_t bytes = (int64_t)1 << size;
    snprintf(what, sizeof what, "%d fields of %d bytes", fields, (int)bytes);
    for (int field = 0; field < fields; field++) {
        operands[field] = (struct operand){inside(&sources[field]), random_chance(&seeded, 75)};
        random_bytes(&seeded, inside(&sources[field]), (size_t)(whole * bytes));
        for (int64_t i = 0; i < whole; i++)
            memcpy(inside(&expected) + (i * fields + field) * bytes,
                   operands[field].at + (operands[field].step ? i : i % BLOCK) * bytes,
                   (size_t)bytes);
    }
    fill_guards(&got);
    tested->merges[size][fields](inside(&got), operands, count);
    assert_same(what, &expected, &got, of_size[size], whole * fields, whole * fields);

    for (int field = 0; field < fields; field++) {
        fill_guards(&sources[field]);
        planes[field] = inside(&sources[field]);
    }
    tested->splits[size][fields](planes, inside(&got), count);
    for (int field = 0; field < fields; field++) {
        for (int64_t i = 0; i < whole; i++)
            memcpy(inside(&expected) + i * bytes, inside(&got) + (i * fields + field) * bytes,
                   (size_t)bytes);
        assert_same(what, &expected, &sources[field], of_size[size], whole, whole);
    }
}

static void check_copy(int size, int64_t step)
{
    int64_t bytes = (int64_t)1 << size;
    const char *first = inside(&sources[0]) + 1 + (step < 0 ? -step * count * bytes : 0);
    random_bytes(&seeded, sources[0].bytes, sizeof sources[0].bytes);
    for (int64_t i = 0; i < count; i++)
        memcpy(inside(&expected) + i * bytes, first + i * step * bytes, (size_t)bytes);
    fill_guards(&got);
    tested->copies[size](inside(&got), bytes, first, step * bytes, count);
    assert_same("copy", &expected, &got, of_size[size], count, count);
    if (step == 1) {
        fill_guards(&got);
        tested->stream(inside(&got), first, count * bytes);
        assert_same("stream", &expected, &got, of_size[size], count, count);
    }

    for (int64_t i = 0; i < count; i++)
        memcpy(inside(&expected) + i * bytes, &(int64_t){5000000000 + i * step}, (size_t)bytes);
    tested->ramps[size](inside(&got), 5000000000, step, count);
    assert_same("ramp", &expected, &got, of_size[size], count, count);
}

static void check_transpose(int size)
{
    static char from[BLOCK][BLOCK * sizeof(u64) + 3], to[BLOCK][BLOCK * sizeof(u64) + 5];
    size_t bytes = (size_t)1 << size;
    random_bytes(&seeded, from, sizeof from);
    memset(to, 0, sizeof to);
    tested->transposes[size](*to, sizeof *to, from[BLOCK - 1], -(int64_t)sizeof *from);
    for (size_t y = 0; y < BLOCK; y++) {
        for (size_t x = 0; x < BLOCK; x++)
            assert_memory_equal(&to[y][x * bytes], &from[BLOCK - 1 - x][y * bytes], bytes);
        assert_int_equal(to[y][BLOCK * bytes], 0);
    }
}

static void check_layouts(void)
{
    for (int size = 0; size < SIZE_CLASSES; size++) {
        for (int fields = 2; fields <= MAX_PLANES; fields++)
            check_fields(size, fields);
        for (int64_t step = -3; step <= 3; step++)
            check_copy(size, step);
        check_transpose(size);
    }
}

static void fill_either(void *elements, enum scalar_type type, int64_t length, bool awkward)
{
    (awkward ? fill_awkward : fill_small)(&seeded, elements, type, length);
}

static void check_formula(enum scalar_type work, enum scalar_type from, enum scalar_type to,
                          enum move last)
{
    enum move final = work == SCALAR_f32 ? MOVE_THROUGH_F16 : MOVE_SQUARE_ROOT;
    if (last > final)
        return;
    struct formula_move moves[3];
    struct formula formula = {from, to, inside(&sources[0]), (int)random_between(&seeded, 1, 3),
                              .moves = moves};
    bool awkward = random_chance(&seeded, 50);
    for (int i = 0; i < 3; i++)
        fill_either(inside(&sources[i]), i ? work : from, whole, awkward);
    struct operand a = operand_in(&sources[1], work, 50), b = operand_in(&sources[2], work, 50);
    for (int i = 0; i < formula.count; i++)
        moves[i] = (struct formula_move){
            i + 1 < formula.count ? random_between(&seeded, 0, final) : last, &a, &b};
    snprintf(what, sizeof what, "move %d in %s from %s to %s", last, scalar_name(work),
             scalar_name(from), scalar_name(to));
    plain->formulas[work](inside(&expected), &formula, count);
    fill_guards(&got);
    tested->formulas[work](inside(&got), &formula, count);
    assert_same(what, &expected, &got, to, whole, whole);
}

#define LISTED(T) SCALAR_##T,

static void check_formulas(void)
{
    static const enum scalar_type singles[] = {FOR_F32_FORMULA_ENDS(LISTED)};
    static const enum scalar_type doubles[COUNT_OF(singles)] = {FOR_F64_FORMULA_ENDS(LISTED)};
    for (int from = 0; from < COUNT_OF(singles); from++) {
        for (int to = 0; to < COUNT_OF(singles); to++) {
            for (enum move last = 0; last < MOVE_COUNT; last++) {
                check_formula(SCALAR_f32, singles[from], singles[to], last);
                check_formula(SCALAR_f64, doubles[from], doubles[to], last);
            }
        }
    }
}

static void check_taps_loop(enum combine combine, enum scalar_type from, enum scalar_type sum,
                            enum scalar_type to)
{
    const char *pointers[SOURCES];
    union scalar weights[SOURCES];
    bool adds = combine == COMBINE_ADD, awkward = random_chance(&seeded, 50);
    struct taps taps = {.count = (int)random_between(&seeded, 0, SOURCES - 1),
                        .sources = pointers,
                        .weights = adds && random_chance(&seeded, 70) ? weights : nullptr,
                        .partial =
                            random_chance(&seeded, 30) ? inside(&sources[SOURCES - 1]) : nullptr,
                        .to_even = random_chance(&seeded, 50),
                        .wraps = random_chance(&seeded, 30)};
    if (adds && !scalar_is_float(sum) && random_chance(&seeded, 70))
        taps.shift = (int)random_between(&seeded, 1, 8 * scalar_size(sum) - 1);
    fill_either(&taps.start, sum, 1, awkward);
    fill_either(weights, sum, SOURCES, awkward);
    /* Around the heaviest that bytes take in pairs. */
    for (int i = 0; i < SOURCES && scalar_size(sum) == 2 && random_chance(&seeded, 90); i++)
        memcpy((i16 *)weights + i,
               &(i16){(i16)(random_between(&seeded, 62, 65) * (awkward ? 1 : -1))}, sizeof(i16));
    fill_either(inside(&sources[SOURCES - 1]), sum, whole, awkward);
    for (int i = 0; i < taps.count; i++) {
        pointers[i] = inside(&sources[i]);
        fill_either(inside(&sources[i]), from, whole, awkward);
    }
    snprintf(what, sizeof what, "taps %d of %s in %s to %s", combine, scalar_name(from),
             scalar_name(sum), scalar_name(to));
    plain->taps[combine][from][sum][to](inside(&expected), &taps, count);
    fill_guards(&got);
    tested->taps[combine][from][sum][to](inside(&got), &taps, count);
    assert_same(what, &expected, &got, to, whole, whole);
}

static void check_taps(void)
{
    for (enum combine combine = 0; combine <= COMBINE_MAX; combine++) {
        for (int i = 0; i < SCALAR_TYPE_COUNT * SCALAR_TYPE_COUNT; i++) {
            enum scalar_type from = i / SCALAR_TYPE_COUNT, sum = i % SCALAR_TYPE_COUNT;
            FOR_EACH_TYPE(to)
            {
                assert_true(!plain->taps[combine][from][sum][to] ==
                            !tested->taps[combine][from][sum][to]);
                for (int turn = 0; turn < 3 && plain->taps[combine][from][sum][to]; turn++)
                    check_taps_loop(combine, from, sum, to);
            }
        }
    }
}

/* Sets the spans, and gives the source's length. A scale below 0 runs backwards. */
static int64_t make_spans(struct span *spans, double scale, int longest)
{
    for (int64_t i = 0; i < whole; i++)
        spans[i] = (struct span){(i64)(scale * (double)(scale < 0 ? i - whole : i)),
                                 (i32)random_between(&seeded, 1, longest), (u32)i};
    return (int64_t)(fabs(scale) * (double)whole) + longest;
}

/* In two parts, against the plain loop in one. */
static void check_spans_loop(enum combine combine, enum scalar_type type)
{
    struct span list[MOST_POINTS];
    int64_t length = make_spans(list, 1.5, 9), middle = length / 2;
    struct spans spans = {list,
                          inside(&sources[0]),
                          combine ? nullptr : inside(&sources[1]),
                          0,
                          length,
                          scalar_identity(combine, type),
                          1};
    fill_awkward(&seeded, inside(&sources[0]), type, length);
    fill_small(&seeded, inside(&sources[1]), type, length);
    plain->spans[combine][type](inside(&expected), &spans, count);
    fill_guards(&got);
    spans.end = middle;
    tested->spans[combine][type](inside(&got), &spans, count);
    spans.source = inside(&sources[0]) + middle * scalar_size(type);
    spans.begin = middle;
    spans.end = length;
    tested->spans[combine][type](inside(&got), &spans, count);
    assert_same("spans", &expected, &got, type, count, count);
}

static void check_picks(int size)
{
    struct span list[MOST_POINTS];
    int64_t bytes = (int64_t)1 << size, length = make_spans(list, -2.2, 1),
            begin = list[count - 1].start;
    random_bytes(&seeded, inside(&sources[0]), (size_t)(length * bytes));
    for (int64_t i = 0; i < count; i++)
        memcpy(inside(&expected) + i * bytes, inside(&sources[0]) + list[i].start * bytes,
               (size_t)bytes);
    fill_guards(&got);
    tested->picks[size](inside(&got),
                        &(struct spans){list, inside(&sources[0]) + begin * bytes, .begin = begin},
                        count);
    assert_same("picks", &expected, &got, of_size[size], count, count);
}

static void check_columns(double scale, int longest)
{
    struct span list[MOST_POINTS];
    f32 *source = (f32 *)inside(&sources[0]), *weights = (f32 *)inside(&sources[1]);
    static i32 tables[MOST_POINTS * 12];
    int64_t length = make_spans(list, scale, longest);
    fill_awkward(&seeded, source, SCALAR_f32, length + BLOCK);
    fill_small(&seeded, weights, SCALAR_f32, whole + longest);
    struct spans spans = {list, source, weights, 0, length, {.as_f32 = -0.0F}, 1};
    struct columns columns = columns_of(&spans, count, tables);
    plain->spans[COMBINE_ADD][SCALAR_f32](inside(&expected), &spans, count);
    fill_guards(&got);
    tested->columns((f32 *)inside(&got), source, &columns, count);
    assert_same("columns", &expected, &got, SCALAR_f32, count, whole);
}

static void check_sweeps(void)
{
    static const double scales[] = {0.3, 1, 1.1, 2, 2.2, 4.1, 7, -1.5};
    for (enum combine combine = 0; combine <= COMBINE_MAX; combine++)
        for (enum scalar_type type = 0; type <= SCALAR_f64; type++)
            check_spans_loop(combine, type);
    for (int size = 0; size < SIZE_CLASSES; size++)
        check_picks(size);
    for (int i = 0; i < COUNT_OF(scales); i++)
        for (int longest = 1; longest <= 10; longest++)
            check_columns(scales[i], longest);
}

static void check_total_loops(enum combine combine, enum scalar_type type, bool awkward)
{
    const char *values = inside(&sources[0]);
    const i64 *positions = (const i64 *)inside(&sources[1]);
    fill_either(inside(&sources[0]), type, count, awkward);
    fill_awkward(&seeded, inside(&sources[1]), SCALAR_i64, count);
    snprintf(what, sizeof what, "total %d of %s", combine, scalar_name(type));
    struct total start = {scalar_identity(combine, type), INT64_MAX};
    fill_guards(&got);
    struct total *wanted = memcpy(inside(&expected), &start, sizeof start);
    struct total *total = memcpy(inside(&got), &start, sizeof start);
    plain->totals[combine][type](wanted, values, positions, count);
    tested->totals[combine][type](total, values, positions, count);
    assert_int_equal(wanted->position, total->position);
    enum scalar_type sum = scalar_is_float(type) ? SCALAR_f64 : SCALAR_u64;
    enum scalar_type result = combine == COMBINE_ADD ? sum : type;
    assert_same(what, &expected, &got, result, 1, (int64_t)sizeof start / scalar_size(result));
    if (combine == COMBINE_ADD && plain->squares[type]) {
        plain->squares[type](wanted, values, nullptr, count);
        tested->squares[type](total, values, nullptr, count);
        assert_same("squares", &expected, &got, SCALAR_f64, 1, 2);
    }
    if (combine > COMBINE_MAX)
        return;
    union scalar running[] = {start.value, start.value}, carry = {};
    fill_small(&seeded, &carry, type, 1);
    fill_guards(&got);
    plain->scans[combine][type](inside(&expected), values, &running[0], carry, count);
    tested->scans[combine][type](inside(&got), values, &running[1], carry, count);
    assert_same(what, &expected, &got, type, count, count);
    if (!scalar_is_float(type))
        assert_memory_equal(&running[0], &running[1], scalar_size(type));
}

static void check_totals(void)
{
    for (int combine = 0; combine < COMBINE_COUNT; combine++) {
        for (enum scalar_type type = 0; type <= SCALAR_f64; type++) {
            if (!plain->totals[combine][type])
                continue;
            check_total_loops(combine, type, false);
            check_total_loops(combine, type, true);
        }
    }
}

struct family {
    void (*check)(void);
};

static void agrees(void **state)
{
    const struct family *family = *state;
    plain = loops_at_level(0);
    for (int level = 0; (tested = loops_at_level(level)); level++) {
        print_message("%s\n", tested->name);
        for (int i = 0; i < COUNT_OF(counts); i++) {
            count = counts[i];
            whole = round_up(count, BLOCK);
            family->check();
        }
    }
}

#define FAMILY(name)                                                                               \
    {                                                                                              \
        #name, agrees, .initial_state = &(struct family)                                           \
        {                                                                                          \
            check_##name                                                                           \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {FAMILY(primitives), FAMILY(conversions), FAMILY(layouts),
                                       FAMILY(taps),       FAMILY(sweeps),      FAMILY(totals),
                                       FAMILY(formulas)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
