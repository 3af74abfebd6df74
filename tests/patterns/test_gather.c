/* The gather pattern: its clamps, its tables, and where it fuses. */
#include "patterns/nodes.h"

static void indices_are_clamped(void **)
{
    i64 indices[] = {INT64_MIN, -(1LL << 32), -1, 0, 1, 4, 5, 1LL << 32, INT64_MAX};
    f64 elements[] = {10, -1, 11, -1, 12, -1, 13, -1, 14};
    weft_view table = slice(uploaded(host_signal(elements, WEFT_F64, 9)), 8, 5, -2);
    node_id found = node_gather(pipeline, node_from(table),
                                node_from(uploaded(host_signal(indices, WEFT_I64, 9))));
    f64 expected[] = {14, 14, 14, 14, 13, 10, 10, 10, 10};
    assert_memory_equal(fetched(finished(value_from(found))), expected, sizeof expected);
}

static void each_channel_has_a_table_in_place(void **)
{
    weft_view photo = picture(701, 5, 3), tables = random_array(WEFT_U8, 2, (int64_t[]){256, 3});
    const u8 *pixels = fetched(photo), *elements = fetched(tables);
    node_id indices = node_from(photo);
    struct reindex turned = {{2, {3, 256}, "__"}, {index_from(1), index_from(0)}};
    node_id found = node_gather_along(pipeline, node_reindexed(pipeline, node_from(tables), turned),
                                      indices, axis_bit(2));
    assert_recorded(weft_finish_into(value_from(found), &photo));
    const u8 *results = fetched(photo);
    for (int i = 0; i < 701 * 5 * 3; i++)
        assert_int_equal(results[i], elements[pixels[i] * 3 + i % 3]);
}

static void bytes_reach_every_entry_of_long_and_short_tables(void **)
{
    weft_view signal = random_array(WEFT_U8, 1, (int64_t[]){9001});
    weft_view table = random_array(WEFT_U8, 1, (int64_t[]){256});
    const u8 *indices = fetched(signal), *entries = fetched(table);
    for (int length = 256; length > 0; length -= 155) {
        node_id found =
            node_gather(pipeline, node_from(slice(table, 0, length, 1)), node_from(signal));
        const u8 *results = fetched(finished(value_from(found)));
        for (int i = 0; i < 9001; i++)
            assert_int_equal(results[i], entries[smaller(indices[i], length - 1)]);
    }
}

static void each_row_has_a_computed_table_under_a_window(void **)
{
    weft_view photo = random_array(WEFT_U8, 2, (int64_t[]){9, 75});
    weft_view tables = random_array(WEFT_U16, 2, (int64_t[]){9, 200});
    const u8 *pixels = fetched(photo);
    const u16 *elements = fetched(tables);
    u16 expected[9 * 75];
    for (int64_t i = 0; i < COUNT_OF(expected); i++)
        expected[i] = elements[i / 75 * 200 + smaller(pixels[i], 199)] >> 1;
    node_id halves = node_with_literal(pipeline, PRIMITIVE_shift_right, node_from(tables), 1);
    node_id found = node_gather_along(pipeline, halves, node_from(photo), axis_bit(0));
    weft_view fused = finished(weft_box(value_from(found), 3, nullptr));
    weft_view apart = uploaded(host_image(expected, WEFT_U16, 75, 9, 1));
    weft_view wanted = finished(weft_box(weft_from(pipeline, &apart), 3, nullptr));
    assert_memory_equal(fetched(fused), fetched(wanted), sizeof expected);
}

static void each_column_has_a_table_in_a_sum(void **)
{
    weft_view photo = random_array(WEFT_U8, 2, (int64_t[]){3, 37});
    weft_view tables = random_array(WEFT_I32, 2, (int64_t[]){37, 256});
    const u8 *pixels = fetched(photo);
    const i32 *elements = fetched(tables);
    i64 expected = 0;
    for (int i = 0; i < 3 * 37; i++)
        expected += elements[i % 37 * 256 + pixels[i]];
    node_id found = node_gather_along(pipeline, node_from(tables), node_from(photo), axis_bit(1));
    assert_int_equal(*(i64 *)fetched(finished(weft_sum(value_from(found), nullptr))), expected);
}

static void a_table_may_be_its_own_indices_and_result(void **)
{
    weft_view view = random_array(WEFT_U16, 1, (int64_t[]){1 << 16});
    const u16 *before = fetched(view);
    node_id x = node_from(view);
    assert_recorded(weft_finish_into(value_from(node_gather(pipeline, x, x)), &view));
    const u16 *after = fetched(view);
    for (int i = 0; i < 1 << 16; i++)
        assert_int_equal(after[i], before[before[i]]);
}

static void tiles_need_a_whole_table(void **)
{
    int64_t halo = -1;
    weft_view photo = picture(8, 8, 1), table = ramp(256);
    node_id x = node_of(weft_box(weft_from(pipeline, &photo), 5, nullptr));
    assert_recorded(weft_halo(value_from(node_gather(pipeline, node_from(table), x)), 'H', &halo));
    assert_int_equal(halo, 2);
    struct shape flat = signal_shape(64);
    node_id whole = node_reshape(pipeline, x, &flat);
    assert_unfinished(weft_halo(value_from(node_gather(pipeline, whole, x)), 'H', &halo),
                      WEFT_INVALID, "cannot run on tiles");
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(indices_are_clamped),
        RUNTIME_TEST(each_channel_has_a_table_in_place),
        RUNTIME_TEST(bytes_reach_every_entry_of_long_and_short_tables),
        RUNTIME_TEST(each_row_has_a_computed_table_under_a_window),
        RUNTIME_TEST(each_column_has_a_table_in_a_sum),
        RUNTIME_TEST(a_table_may_be_its_own_indices_and_result),
        RUNTIME_TEST(tiles_need_a_whole_table),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
