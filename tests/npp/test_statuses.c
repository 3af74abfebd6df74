/* Wrong arguments get NPP's codes, and write nothing. */
#include "entries.h"
#include "support/test.h"

enum { STEP = 8 };

static const NppStreamContext context;
static const NppiSize size = {3, 2};
static const Npp16u before[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
static Npp16u pixels[2][4];

static int fill(void **)
{
    for (int i = 0; i < 8; i++)
        pixels[i / 4][i % 4] = before[i / 4][i % 4];
    return 0;
}

#define assert_untouched(status, expected)                                                         \
    assert_int_equal(status, expected);                                                            \
    assert_memory_equal(pixels, before, sizeof before)

static NppStatus add(void *image, int step, NppiSize roi, int scale)
{
    return nppiAddC_16u_C1IRSfs_Ctx(10, image, step, roi, scale, context);
}

static void null_pointers(void **)
{
    assert_untouched(add(nullptr, STEP, size, 0), NPP_NULL_POINTER_ERROR);
    assert_untouched(nppiMulDeviceC_16u_C1IRSfs_Ctx(nullptr, *pixels, STEP, size, 0, context),
                     NPP_NULL_POINTER_ERROR);
    assert_untouched(nppiAddC_8u_AC4RSfs_Ctx((const Npp8u *)before, STEP, nullptr, (Npp8u *)pixels,
                                             STEP, (NppiSize){2, 2}, 0, context),
                     NPP_NULL_POINTER_ERROR);
}

static void sizes(void **)
{
    assert_untouched(add(pixels, STEP, (NppiSize){-1, 2}, 0), NPP_SIZE_ERROR);
    assert_untouched(add(pixels, STEP, (NppiSize){3, -1}, 0), NPP_SIZE_ERROR);
    assert_untouched(add(pixels, STEP, (NppiSize){0, 2}, 0), NPP_SUCCESS);
    assert_untouched(add(pixels, STEP, (NppiSize){3, 0}, 0), NPP_SUCCESS);
}

static void steps_and_alignment(void **)
{
    assert_untouched(add(pixels, 0, size, 0), NPP_STEP_ERROR);
    assert_untouched(add(pixels[1], -STEP, size, 0), NPP_STEP_ERROR);
    assert_untouched(add(pixels, 4, size, 0), NPP_STEP_ERROR);
    assert_untouched(add(pixels, 7, size, 0), NPP_NOT_EVEN_STEP_ERROR);
    assert_untouched(add((char *)pixels + 1, STEP, size, 0), NPP_ALIGNMENT_ERROR);
    assert_untouched(
        nppiSub_16u_C1RSfs_Ctx(*before, STEP, *before, STEP, *pixels, 4, size, 0, context),
        NPP_STEP_ERROR);
}

static void modes(void **)
{
    assert_untouched(add(pixels, STEP, size, -32), NPP_SCALE_RANGE_ERROR);
    assert_untouched(add(pixels, STEP, size, 64), NPP_SCALE_RANGE_ERROR);
    assert_untouched(nppiDiv_Round_16u_C1IRSfs_Ctx(*before, STEP, *pixels, STEP, size,
                                                   NPP_RND_ZERO + 1, 0, context),
                     NPP_ROUND_MODE_NOT_SUPPORTED_ERROR);
}

static void a_failure_does_not_reach_the_next_call(void **)
{
    assert_untouched(add(pixels, 7, size, 0), NPP_NOT_EVEN_STEP_ERROR);
    assert_int_equal(add(pixels, STEP, size, 1), NPP_SUCCESS);
    assert_memory_equal(pixels, ((Npp16u[]){6, 6, 6, 4, 8, 8, 8, 8}), sizeof pixels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(null_pointers, fill),
        cmocka_unit_test_setup(sizes, fill),
        cmocka_unit_test_setup(steps_and_alignment, fill),
        cmocka_unit_test_setup(modes, fill),
        cmocka_unit_test_setup(a_failure_does_not_reach_the_next_call, fill),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
