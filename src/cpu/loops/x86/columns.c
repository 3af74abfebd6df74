/* Resampling along a row, without gather instructions. */
#include "cpu/loops/x86/vectors.h"

/* The results of one vector. */
struct group {
    const f32 *weights;
    i32s counts;
    f32s sums;
};

INLINE struct group group_at(const struct columns *columns, int64_t at)
{
    const f32 *weights =
        columns->weights + at / COLUMN_GROUP * COLUMN_GROUP * columns->longest + at % COLUMN_GROUP;
    return (struct group){weights, load_i32_i32(columns->counts + at), all_f32(-0.0F)};
}

/* What lies beyond a span may be NaN, so it is cleared. The product is then -0, which changes no
 * sum. */
INLINE void take_tap(struct group *group, int64_t tap, f32s elements)
{
    if (tap > 0)
        elements = (f32s)((i32s)elements & (group->counts > (i32)tap));
    group->sums =
        WIDE(fmadd_ps)(elements, load_f32_f32(group->weights + tap * COLUMN_GROUP), group->sums);
}

/* Each lane's element among the first `vectors` vectors at `source`. */
INLINE f32s picked(const f32 *source, i32s offsets, int vectors)
{
    f32s first = load_f32_f32(source), second = load_f32_f32(source + LANES(f32));
#ifdef __AVX512BW__
    if (vectors == 1)
        return _mm512_permutexvar_ps((bits)offsets, first);
    f32s near = _mm512_permutex2var_ps(first, (bits)offsets, second);
    if (vectors == 2)
        return near;
    f32s far =
        _mm512_permutex2var_ps(load_f32_f32(source + 32), (bits)offsets, load_f32_f32(source + 48));
    return _mm512_mask_blend_ps(_mm512_test_epi32_mask((bits)offsets, (bits)all_i32(32)), near,
                                far);
#else
    first = _mm256_permutevar8x32_ps(first, (bits)offsets);
    if (vectors == 1)
        return first;
    return _mm256_blendv_ps(first, _mm256_permutevar8x32_ps(second, (bits)offsets),
                            (f32s)(offsets << 28));
#endif
}

/* Where a vector's spans start close together, and in order. With `hold_all`, the vectors hold the
 * whole spans, and are loaded once. */
INLINE void sum_by_picking(f32 *out, const f32 *source, struct columns columns, int64_t count,
                           int vectors, bool hold_all)
{
    for (int64_t at = 0; at < count; at += LANES(f32)) {
        struct group group = group_at(&columns, at);
        i32 first = columns.starts[at];
        i32s offsets = load_i32_i32(columns.starts + at) - first;
        for (int tap = 0; tap < columns.longest; tap++)
            take_tap(&group, tap,
                     hold_all ? picked(source + first, offsets + tap, vectors)
                              : picked(source + first + tap, offsets, vectors));
        put_f32(out + at, group.sums);
    }
}

/* Four taps at a time: each result loads its own four, and these are transposed. */
INLINE void sum_by_transposing(f32 *out, const f32 *source, struct columns columns, int64_t count)
{
    for (int64_t at = 0; at < count; at += LANES(f32)) {
        struct group group = group_at(&columns, at);
        const i32 *starts = columns.starts + at;
        for (int tap = 0; tap < columns.longest; tap += 4) {
            f32s own[4];
            UNROLLED
            for (int i = 0; i < 4; i++)
                own[i] =
                    (f32s)load_parts(source + tap, sizeof *source, starts[i], starts[i + 4],
                                     starts[(i + 8) % LANES(f32)], starts[(i + 12) % LANES(f32)]);
            f32s low01 = WIDE(unpacklo_ps)(own[0], own[1]),
                 low23 = WIDE(unpacklo_ps)(own[2], own[3]);
            f32s high01 = WIDE(unpackhi_ps)(own[0], own[1]),
                 high23 = WIDE(unpackhi_ps)(own[2], own[3]);
            take_tap(&group, tap, WIDE(shuffle_ps)(low01, low23, _MM_SHUFFLE(1, 0, 1, 0)));
            if (tap + 1 < columns.longest)
                take_tap(&group, tap + 1, WIDE(shuffle_ps)(low01, low23, _MM_SHUFFLE(3, 2, 3, 2)));
            if (tap + 2 < columns.longest)
                take_tap(&group, tap + 2,
                         WIDE(shuffle_ps)(high01, high23, _MM_SHUFFLE(1, 0, 1, 0)));
            if (tap + 3 < columns.longest)
                take_tap(&group, tap + 3,
                         WIDE(shuffle_ps)(high01, high23, _MM_SHUFFLE(3, 2, 3, 2)));
        }
        put_f32(out + at, group.sums);
    }
}

INLINE void sum_with_taps(f32 *out, const f32 *source, struct columns columns, int64_t count,
                          int longest)
{
    int spread = columns.spreads[VECTOR == 64];
    columns.longest = longest;
    count = (count + BLOCK - 1) / BLOCK * BLOCK;
    int reach = spread < INT32_MAX ? spread + longest : spread;
    if (reach <= LANES(f32))
        sum_by_picking(out, source, columns, count, 1, true);
    else if (VECTOR == 64 && reach <= 2 * LANES(f32))
        sum_by_picking(out, source, columns, count, 2, true);
    else if (VECTOR < 64 && spread < LANES(f32))
        sum_by_picking(out, source, columns, count, 1, false);
    else if (spread < 2 * LANES(f32))
        sum_by_picking(out, source, columns, count, 2, false);
    else if (VECTOR == 64 && reach <= 4 * LANES(f32) && longest <= 2)
        sum_by_picking(out, source, columns, count, 4, true);
    else
        sum_by_transposing(out, source, columns, count);
}

/* The taps of the usual filters are constants in calls of their own, so that those are unrolled. */
static void sum_columns(f32 *out, const f32 *source, const struct columns *columns, int64_t count)
{
    if (columns->longest == 2)
        sum_with_taps(out, source, *columns, count, 2);
    else if (columns->longest == 4)
        sum_with_taps(out, source, *columns, count, 4);
    else if (columns->longest == 6)
        sum_with_taps(out, source, *columns, count, 6);
    else
        sum_with_taps(out, source, *columns, count, columns->longest);
}

void VARIANT(override_columns)(struct loops *loops)
{
    loops->columns = sum_columns;
}
