/* What the recorded calls leave out: sizes that end within a block, and three functions. */
#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiYUV420ToRGB_8u_P3C4R_Ctx(const Npp8u *const[3], int[3], Npp8u *, int, NppiSize,
                                       NppStreamContext);
NppStatus nppiYUV420ToBGR_8u_P3C4R_Ctx(const Npp8u *const[3], int[3], Npp8u *, int, NppiSize,
                                       NppStreamContext);
NppStatus nppiRGBToCbYCr422Gamma_8u_C3C2R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize,
                                              NppStreamContext);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static const Npp8u luma[3][3] = {{100, 100, 100}, {100, 100, 100}, {100, 100, 100}};
static const Npp8u u = 128, v = 178;
static const Npp8u *const planes[] = {*luma, &u, &v};
static int steps[] = {3, 1, 1};

static void what_lies_beyond_whole_blocks_is_left_with_a_warning(void **)
{
    Npp8u pixels[3][3][4] = {};
    const Npp8u expected[3][3][4] = {{{156, 70, 100, 255}, {156, 70, 100, 255}},
                                     {{156, 70, 100, 255}, {156, 70, 100, 255}}};
    assert_int_equal(nppiYUV420ToRGB_8u_P3C4R_Ctx(planes, steps, **pixels, sizeof *pixels,
                                                  (NppiSize){3, 3}, context),
                     NPP_DOUBLE_SIZE_WARNING);
    assert_memory_equal(pixels, expected, sizeof pixels);
    assert_int_equal(
        nppiYUV420ToRGB_8u_P3C4R_Ctx(planes, steps, **pixels, 7, (NppiSize){3, 3}, context),
        NPP_STEP_ERROR);
}

static void blue_may_come_first(void **)
{
    Npp8u pixels[2][2][4];
    assert_int_equal(nppiYUV420ToBGR_8u_P3C4R_Ctx(planes, steps, **pixels, sizeof *pixels,
                                                  (NppiSize){2, 2}, context),
                     NPP_SUCCESS);
    assert_memory_equal(pixels[1][1], ((Npp8u[]){100, 70, 156, 255}), 4);
}

/* BT.709's curve takes 64 to 125, whose luma is 123. */
static void gamma_comes_before_the_matrix(void **)
{
    const Npp8u pixels[2][3] = {{64, 64, 64}};
    Npp8u group[5] = {};
    assert_int_equal(nppiRGBToCbYCr422Gamma_8u_C3C2R_Ctx(*pixels, sizeof pixels, group, 4,
                                                         (NppiSize){2, 1}, context),
                     NPP_SUCCESS);
    assert_int_equal(group[1], 123);
    assert_int_equal(group[3], 16);
    assert_int_equal(group[4], 0);
    assert_in_range(group[0], 127, 128);
    assert_in_range(group[2], 127, 128);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_lies_beyond_whole_blocks_is_left_with_a_warning),
        cmocka_unit_test(blue_may_come_first), cmocka_unit_test(gamma_comes_before_the_matrix)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
