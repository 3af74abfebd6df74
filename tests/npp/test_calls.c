/* Calls run where their pointers live, in the order of the caller's stream, from any thread. */
#include <pthread.h>

#include "entries.h"
#include "runtime/fixture.h"

enum { WIDTH = 64, HEIGHT = 8, LENGTH = WIDTH * HEIGHT, STEP = 2 * WIDTH };

static const NppiSize size = {WIDTH, HEIGHT};

static NppStreamContext context_of(weft_stream *owner)
{
    return (NppStreamContext){.hStream = weft_stream_handle(owner)};
}

static weft_view zeros(void)
{
    static Npp16u none[LENGTH];
    return uploaded(host_signal(none, WEFT_U16, LENGTH));
}

static NppStatus add(void *image, int number, weft_stream *owner)
{
    return nppiAddC_16u_C1IRSfs_Ctx((Npp16u)number, image, STEP, size, 0, context_of(owner));
}

static void assert_all(const Npp16u *elements, int expected)
{
    for (int i = 0; i < LENGTH; i++)
        assert_int_equal(elements[i], expected);
}

static void calls_keep_the_order_of_the_stream(void **)
{
    weft_view image = zeros();
    Npp16u three = 3;
    weft_view factor = uploaded(host_signal(&three, WEFT_U16, 1));
    assert_int_equal(add(image.data, 5, stream), NPP_SUCCESS);
    assert_recorded(weft_finish_into(plus(image, 2), &image));
    assert_int_equal(
        nppiMulDeviceC_16u_C1IRSfs_Ctx(factor.data, image.data, STEP, size, 0, context_of(stream)),
        NPP_SUCCESS);
    assert_all(fetched(image), 21);
}

static void alpha_stays_the_destinations(void **)
{
    weft_view source = picture(WIDTH, HEIGHT, 4), destination = picture(WIDTH, HEIGHT, 4);
    const Npp8u *from = fetched(source), *before = fetched(destination), offsets[] = {1, 20, 200};
    assert_int_equal(nppiAddC_8u_AC4RSfs_Ctx(source.data, (int)source.strides[0], offsets,
                                             destination.data, (int)destination.strides[0], size, 0,
                                             context_of(stream)),
                     NPP_SUCCESS);
    const Npp8u *after = fetched(destination);
    for (int i = 0; i < 4 * LENGTH; i++) {
        int expected = i % 4 == 3 ? before[i] : from[i] + offsets[i % 4];
        assert_int_equal(after[i], expected < 255 ? expected : 255);
    }
}

static void host_memory_works_whatever_the_stream(void **)
{
    Npp16u image[LENGTH] = {};
    assert_int_equal(add(image, 9, stream), NPP_SUCCESS);
    assert_all(image, 9);
}

static void pinned_memory_works_beside_the_devices(void **)
{
    weft_view image = zeros(), layout = layout_of(image);
    weft_array *pinned;
    assert_done(weft_array_pinned(&pinned, stream, &layout, &error));
    Npp16u *result = weft_array_view(kept(pinned))->data;
    weft_view none = zeros();
    assert_int_equal(add(image.data, 4, stream), NPP_SUCCESS);
    assert_int_equal(nppiSub_16u_C1RSfs_Ctx(none.data, STEP, image.data, STEP, result, STEP, size,
                                            0, context_of(stream)),
                     NPP_SUCCESS);
    assert_done(weft_stream_wait(stream, &error));
    assert_all(result, 4);
}

static void pageable_memory_beside_a_gpus_is_refused(void **)
{
    if (test_target() == ON_CPU)
        skip();
    Npp16u host[LENGTH] = {};
    weft_view image = zeros();
    assert_int_equal(nppiSub_16u_C1RSfs_Ctx(host, STEP, host, STEP, image.data, STEP, size, 0,
                                            context_of(stream)),
                     NPP_BAD_ARGUMENT_ERROR);
}

/* More than a thread keeps are alive at once, so some that it then drops are already destroyed. */
static void streams_may_come_and_go(void **)
{
    enum { STREAMS = 80 };
    weft_view image = zeros();
    assert_done(weft_stream_wait(stream, &error));
    for (int round = 0; round < 2; round++) {
        weft_stream *others[STREAMS];
        for (int i = 0; i < STREAMS; i++) {
            assert_done(weft_stream_create(&others[i], test_device(), nullptr, &error));
            assert_int_equal(add(image.data, 1, others[i]), NPP_SUCCESS);
            assert_done(weft_stream_wait(others[i], &error));
        }
        for (int i = 0; i < STREAMS; i++)
            weft_stream_destroy(others[i]);
    }
    assert_all(fetched(image), 2 * STREAMS);
}

enum { THREADS = 4, CALLS = 50 };

static void *count_up(void *image)
{
    for (int i = 0; i < CALLS; i++)
        if (add(image, i, stream))
            return nullptr;
    return image;
}

static void threads_may_share_a_stream(void **)
{
    weft_view images[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        images[i] = zeros();
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], nullptr, count_up, images[i].data), 0);
    for (int i = 0; i < THREADS; i++) {
        void *done;
        assert_int_equal(pthread_join(threads[i], &done), 0);
        assert_non_null(done);
    }
    for (int i = 0; i < THREADS; i++)
        assert_all(fetched(images[i]), CALLS * (CALLS - 1) / 2);
}

int main(void)
{
    test_device();
    const struct CMUnitTest tests[] = {
        RUNTIME_TEST(calls_keep_the_order_of_the_stream),
        RUNTIME_TEST(alpha_stays_the_destinations),
        RUNTIME_TEST(host_memory_works_whatever_the_stream),
        RUNTIME_TEST(pinned_memory_works_beside_the_devices),
        RUNTIME_TEST(pageable_memory_beside_a_gpus_is_refused),
        RUNTIME_TEST(streams_may_come_and_go),
        RUNTIME_TEST(threads_may_share_a_stream),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
