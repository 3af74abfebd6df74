/* Devices, streams, workspaces, arrays and transfers. */
#include <string.h>

#include "fixture.h"

static weft_array *bytes_of(weft_stream *owner, int64_t size)
{
    weft_array *array;
    assert_done(weft_array_create(&array, owner, WEFT_U8, 1, &size, &error));
    return array;
}

static void devices_are_named_and_described(void **)
{
    weft_device device;
    weft_device_info info;
    assert_done(weft_device_named("cuda:12", &device, &error));
    assert_true(device.kind == WEFT_CUDA && device.index == 12);
    const char *wrong[] = {"gpu", "cuda:", "cuda:-1", "cuda:1x", "cuda:99999999999", ""};
    for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++)
        assert_refused(weft_device_named(wrong[i], &device, &error), WEFT_INVALID,
                       "cuda:N or auto");
    assert_done(weft_device_describe(test_device(), &info, &error));
    assert_true(info.name[0] && info.features[0] && info.memory && info.processors > 0);
    assert_ok(info.problem.status, info.problem.message);
    weft_stream *none;
    assert_int_equal(weft_stream_create(&none, (weft_device){WEFT_CUDA, 999}, nullptr, &error),
                     WEFT_NO_DEVICE);
    assert_null(none);
}

static void the_timer_measures_queued_work(void **)
{
    double microseconds = -1;
    assert_refused(weft_timer_stop(stream, &microseconds, &error), WEFT_INVALID,
                   "not been started");
    assert_done(weft_timer_start(stream, &error));
    garbage(1 << 16);
    assert_done(weft_timer_stop(stream, &microseconds, &error));
    assert_true(microseconds > 0);
}

static void the_workspace_recycles(void **)
{
    for (int i = 0; i < 10; i++)
        weft_array_destroy(bytes_of(stream, 4096 - i));
    weft_counters counters = weft_stream_counters(stream);
    assert_int_equal(counters.allocations, 1);
    assert_int_equal(counters.bytes_kept, 4096);
    kept(bytes_of(stream, 100));
    assert_int_equal(weft_stream_counters(stream).bytes_in_use, 256);
    weft_stream_trim(stream);
    assert_int_equal(weft_stream_counters(stream).bytes_kept, 0);
}

static void the_cap_covers_what_is_kept(void **)
{
    use_options((weft_stream_options){.workspace_cap = 8192});
    weft_array_destroy(bytes_of(stream, 8192));
    kept(bytes_of(stream, 4096));
    assert_int_equal(weft_stream_counters(stream).bytes_kept, 0);
    weft_array *array;
    assert_refused(weft_array_create(&array, stream, WEFT_U8, 1, (int64_t[]){4097}, &error),
                   WEFT_NO_MEMORY, "cap is 8192");
    kept(bytes_of(stream, 4096));
}

struct shelf {
    char *memory;
    size_t size, used, returned;
};

static void *take_from_shelf(size_t size, void *context)
{
    struct shelf *shelf = context;
    if (size > shelf->size - shelf->used)
        return nullptr;
    shelf->used += size;
    return shelf->memory + shelf->used - size;
}

static void return_to_shelf(void *, size_t size, void *context)
{
    ((struct shelf *)context)->returned += size;
}

static void a_callers_allocator_provides_the_memory(void **)
{
    struct shelf shelf = {garbage(4096).data, 4096};
    assert_done(weft_stream_wait(stream, &error));
    use_options((weft_stream_options){.allocator = {take_from_shelf, return_to_shelf, &shelf}});
    weft_array *first = bytes_of(stream, 3000), *second;
    assert_ptr_equal(weft_array_view(first)->data, shelf.memory);
    assert_refused(weft_array_create(&second, stream, WEFT_U8, 1, (int64_t[]){3000}, &error),
                   WEFT_NO_MEMORY, "allocator");
    weft_array_destroy(first);
    weft_stream_trim(stream);
    assert_int_equal(shelf.returned, shelf.used);
}

static void wrong_arrays_are_refused(void **)
{
    weft_array *array;
    const int64_t vast[] = {INT64_MAX / 2, 4, 1, 1, 1, 1, 1, 1, 1}, negative[] = {-1};
    assert_int_not_equal(weft_array_create(&array, stream, WEFT_F32, 2, vast, &error), WEFT_OK);
    assert_int_not_equal(weft_array_create(&array, stream, WEFT_U8, 9, vast, &error), WEFT_OK);
    assert_int_not_equal(weft_array_create(&array, stream, WEFT_U8, 1, negative, &error), WEFT_OK);
    assert_int_not_equal(weft_array_create(&array, stream, WEFT_NO_TYPE, 0, nullptr, &error),
                         WEFT_OK);
    assert_refused(weft_array_create(&array, nullptr, WEFT_U8, 0, nullptr, &error), WEFT_INVALID,
                   "stream");
    assert_null(array);
}

static void strided_host_views_go_up_and_come_down(void **)
{
    int16_t numbers[20], back[30] = {};
    for (int i = 0; i < 20; i++)
        numbers[i] = (int16_t)i;
    weft_array *array;
    weft_view odd_backwards = slice(host_signal(numbers, WEFT_I16, 20), 19, 10, -2);
    assert_done(weft_upload(&array, stream, &odd_backwards, &error));
    weft_view thirds = slice(host_signal(back, WEFT_I16, 30), 1, 10, 3);
    assert_done(weft_download(kept(array), &thirds, &error));
    for (int i = 0; i < 30; i++)
        assert_int_equal(back[i], i % 3 == 1 ? 19 - 2 * (i / 3) : 0);
    thirds.shape[0] = 9;
    assert_refused(weft_download(array, &thirds, &error), WEFT_INVALID, "shape [10], got [9]");
    thirds = slice(thirds, 0, 10, 0);
    assert_refused(weft_download(array, &thirds, &error), WEFT_INVALID, "overlaps itself");
}

static void transfers_touch_only_a_devices_view(void **)
{
    uint8_t (*before)[8][3] = noise(6 * sizeof *before), (*patch)[4][3] = noise(2 * sizeof *patch);
    weft_view whole = uploaded(host_image(before, WEFT_U8, 8, 6, 3)), region;
    weft_view host = host_image(patch, WEFT_U8, 4, 2, 3);
    assert_done(weft_view_region(&region, &whole, 1, 3, 4, 2, &error));
    assert_done(weft_transfer(stream, &region, &host, &error));
    assert_memory_equal(fetched(region), patch, 2 * sizeof *patch);
    memcpy(before[3] + 1, patch[0], sizeof *patch);
    memcpy(before[4] + 1, patch[1], sizeof *patch);
    assert_memory_equal(fetched(whole), before, 6 * sizeof *before);
}

static void pinned_memory_is_staged_in_stream_order(void **)
{
    weft_view device = garbage(1000), host = host_signal(noise(1000), WEFT_U8, 1000);
    weft_array *up, *down, *copy;
    assert_done(weft_array_pinned(&up, stream, &device, &error));
    assert_done(weft_array_pinned(&down, stream, &device, &error));
    assert_int_equal(weft_array_view(up)->device.kind, WEFT_CPU);
    memcpy(weft_array_view(up)->data, host.data, 1000);
    assert_done(weft_transfer(stream, &device, weft_array_view(up), &error));
    assert_done(weft_transfer(stream, weft_array_view(kept(down)), &device, &error));
    weft_array_destroy(up);
    assert_done(weft_stream_wait(stream, &error));
    assert_memory_equal(weft_array_view(down)->data, host.data, 1000);
    assert_done(weft_upload(&copy, stream, weft_array_view(down), &error));
    memset(weft_array_view(down)->data, 0, 1000);
    assert_memory_equal(fetched(*weft_array_view(kept(copy))), host.data, 1000);
}

static void arrays_outlive_their_stream(void **state)
{
    uint8_t *bytes = noise(64), back[64];
    weft_array *array;
    weft_view host = host_signal(bytes, WEFT_U8, 64);
    assert_done(weft_upload(&array, stream, &host, &error));
    set_up(state);
    host.data = back;
    assert_done(weft_download(kept(array), &host, &error));
    assert_memory_equal(back, bytes, 64);
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(devices_are_named_and_described),
        RUNTIME_TEST(the_timer_measures_queued_work),
        RUNTIME_TEST(the_workspace_recycles),
        RUNTIME_TEST(the_cap_covers_what_is_kept),
        RUNTIME_TEST(a_callers_allocator_provides_the_memory),
        RUNTIME_TEST(wrong_arrays_are_refused),
        RUNTIME_TEST(strided_host_views_go_up_and_come_down),
        RUNTIME_TEST(transfers_touch_only_a_devices_view),
        RUNTIME_TEST(pinned_memory_is_staged_in_stream_order),
        RUNTIME_TEST(arrays_outlive_their_stream),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
