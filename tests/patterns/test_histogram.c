/* The histogram pattern, at each size that changes how it runs. */
#include <stdlib.h>

#include "patterns/nodes.h"

/* Of `groups` rows of `length` indices: mostly spread a little beyond the counters, but with a
 * stretch of one value and a stretch of two. */
static i32 *indices_for(int64_t groups, int64_t length, int32_t counters)
{
    i32 *indices = noise((size_t)(groups * length) * sizeof *indices);
    for (int64_t i = 0; i < groups * length; i++) {
        int64_t eighth = i % length * 8 / length;
        indices[i] = eighth == 3   ? counters - 1
                     : eighth == 5 ? indices[i] & 1
                                   : (i32)((u32)indices[i] % (u32)(counters + 4)) - 2;
    }
    return indices;
}

static void check_rows(int64_t groups, int64_t length, int32_t counters, bool weighted)
{
    i32 *indices = indices_for(groups, length, counters);
    i64 *weights = noise((size_t)(groups * length) * sizeof *weights);
    size_t count = (size_t)(groups * counters);
    u64 *sums = calloc(2 * count, sizeof *sums), *maxima = sums + count;
    assert_non_null(sums);
    for (int64_t i = 0; i < groups * length; i++) {
        int64_t at = i / length * counters + indices[i];
        if (indices[i] >= 0 && indices[i] < counters) {
            sums[at] += weighted ? (u64)weights[i] : 1;
            maxima[at] = (u64)larger((i64)maxima[at], (u32)weights[i]);
        }
    }
    struct histogram rows = {node_from(uploaded(host_image(indices, WEFT_I32, length, groups, 1))),
                             NO_NODE,
                             NO_NODE,
                             COMBINE_ADD,
                             axis_bit(1),
                             counters};
    if (weighted)
        rows.weights = node_from(uploaded(host_image(weights, WEFT_I64, length, groups, 1)));
    node_id found = node_histogram(pipeline, rows);
    if (weighted) {
        rows.weights = node_wrap(pipeline, rows.weights, SCALAR_u32);
        rows.combine = COMBINE_MAX;
        found = node_binary(pipeline, PRIMITIVE_bit_xor, found, node_histogram(pipeline, rows));
        for (size_t i = 0; i < count; i++)
            sums[i] ^= maxima[i];
    }
    /* The second run finds what the first left in the counters and the scratch. */
    for (int run = 0; run < 2; run++)
        assert_memory_equal(fetched(finished(value_from(found))), sums, count * sizeof *sums);
    free(sums);
}

/* The stand-in runs each of a block's hundreds of threads as a fibre. */
static int fewer_on_standin(int usual, int fewer)
{
    return test_target() == ON_STANDIN ? fewer : usual;
}

static void counts_hold_at_every_size(void **)
{
    const int32_t counters[] = {256, 4224, 1, 2, 4096, 1 << 20};
    for (int i = 0; i < fewer_on_standin(COUNT_OF(counters), 3); i++)
        check_rows(1, fewer_on_standin(9000001, 20001), counters[i], false);
}

static void weights_wrap_and_maxima_share_their_stage(void **)
{
    const int32_t counters[] = {3, 2200, 2000, 70000};
    for (int i = 0; i < fewer_on_standin(COUNT_OF(counters), 2); i++)
        check_rows(2, fewer_on_standin(1000001, 9001), counters[i], true);
}

static void groups_may_be_many_and_short(void **)
{
    check_rows(fewer_on_standin(70, 3), 9, 300, true);
    check_rows(fewer_on_standin(70, 2), 1500, 5000, true);
}

static void ranges_fold_each_channel_over_the_source(void **)
{
    weft_view photo = picture(301, 130, 3);
    const u8 *pixels = fetched(photo);
    i32 ranges[3][2][2] = {{{-9, 7}, {0, 999}}, {{255, 256}, {90, 20}}, {{3, 200}, {7, 7}}};
    i64 expected[3][2] = {};
    for (int i = 0; i < 301 * 130 * 3; i++)
        for (int bin = 0; bin < 2; bin++)
            expected[i % 3][bin] +=
                pixels[i] >= ranges[i % 3][bin][0] && pixels[i] < ranges[i % 3][bin][1];
    node_id x = node_from(photo);
    struct shape shape = {3, {3, 2, 2}, "C__"};
    node_id found = node_histogram(
        pipeline, (struct histogram){x, NO_NODE,
                                     node_table(pipeline, SCALAR_i32, &shape, ranges, sizeof(i32)),
                                     COMBINE_ADD, axis_bit(0) | axis_bit(1), 256});
    weft_view over;
    assert_done(weft_view_packed(&over, photo.data, sizeof expected, photo.device, WEFT_I64, 2,
                                 shape.sizes, &error));
    assert_recorded(weft_finish_into(value_from(found), &over));
    assert_memory_equal(fetched(over), expected, sizeof expected);
}

static void tiles_may_cut_only_between_groups(void **)
{
    int64_t halo = -1;
    weft_view photo = picture(8, 8, 1);
    node_id x = node_of(weft_box(weft_from(pipeline, &photo), 3, nullptr));
    weft_value of_rows = value_from(node_histogram(
        pipeline, (struct histogram){x, NO_NODE, NO_NODE, COMBINE_ADD, axis_bit(1), 9}));
    assert_recorded(weft_halo(of_rows, 'H', &halo));
    assert_int_equal(halo, 1);
    assert_unfinished(weft_halo(of_rows, 'W', &halo), WEFT_INVALID, "cannot run on tiles");
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(counts_hold_at_every_size),
        RUNTIME_TEST(weights_wrap_and_maxima_share_their_stage),
        RUNTIME_TEST(groups_may_be_many_and_short),
        RUNTIME_TEST(ranges_fold_each_channel_over_the_source),
        RUNTIME_TEST(tiles_may_cut_only_between_groups),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
