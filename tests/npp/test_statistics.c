/* What the recorded calls leave out: empty masks and regions, long sums, and wrong arguments. */
#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiMinMaxIndx_16u_C1MR_Ctx(const Npp16u *, int, const Npp8u *, int, NppiSize, Npp16u *,
                                      Npp16u *, NppiPoint *, NppiPoint *, Npp8u *,
                                      NppStreamContext);
NppStatus nppiCountInRange_8u_C3R_Ctx(const Npp8u *, int, NppiSize, int[3], const Npp8u[3],
                                      const Npp8u[3], Npp8u *, NppStreamContext);
NppStatus nppsMax_32s_Ctx(const Npp32s *, size_t, Npp32s *, Npp8u *, NppStreamContext);
NppStatus nppsMaxAbs_32s_Ctx(const Npp32s *, size_t, Npp32s *, Npp8u *, NppStreamContext);
NppStatus nppsSum_32s_Sfs_Ctx(const Npp32s *, size_t, Npp32s *, int, Npp8u *, NppStreamContext);
NppStatus nppsDotProd_32s_Sfs_Ctx(const Npp32s *, const Npp32s *, size_t, Npp32s *, int, Npp8u *,
                                  NppStreamContext);
NppStatus nppsZeroCrossing_32f_Ctx(const Npp32f *, size_t, Npp32f *, NppsZCType, Npp8u *,
                                   NppStreamContext);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static const Npp32s lowest[] = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
static Npp8u scratch[16];

static void extremes_are_zero_under_an_empty_mask(void **)
{
    static const Npp16u image[2][3] = {{9, 7, 3}, {5, 3, 9}};
    static const Npp8u masks[2][2][3] = {{{0, 1, 0}, {1, 1, 1}}, {}};
    static const Npp16u wanted_values[2][2] = {{3, 9}, {}};
    static const NppiPoint wanted_points[2][2] = {{{1, 1}, {2, 1}}, {}};
    Npp16u values[2];
    NppiPoint points[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(nppiMinMaxIndx_16u_C1MR_Ctx(*image, sizeof *image, *masks[i], 3,
                                                     (NppiSize){3, 2}, &values[0], &values[1],
                                                     &points[0], &points[1], scratch, context),
                         NPP_SUCCESS);
        assert_memory_equal(values, wanted_values[i], sizeof values);
        assert_memory_equal(points, wanted_points[i], sizeof points);
    }
}

static void results_saturate_and_sums_do_not_wrap(void **)
{
    Npp32s result;
    assert_int_equal(nppsMaxAbs_32s_Ctx(lowest, 4, &result, scratch, context), NPP_SUCCESS);
    assert_int_equal(result, INT32_MAX);
    assert_int_equal(nppsSum_32s_Sfs_Ctx(lowest, 4, &result, 0, scratch, context), NPP_SUCCESS);
    assert_int_equal(result, INT32_MIN);
    assert_int_equal(nppsDotProd_32s_Sfs_Ctx(lowest, lowest, 4, &result, 60, scratch, context),
                     NPP_SUCCESS);
    assert_int_equal(result, 16);
}

static void nothing_has_a_sum_but_no_extreme(void **)
{
    Npp32s result = 7;
    assert_int_equal(nppsMax_32s_Ctx(lowest, 0, &result, scratch, context), NPP_SIZE_ERROR);
    assert_int_equal(result, 7);
    assert_int_equal(nppsSum_32s_Sfs_Ctx(lowest, 0, &result, 0, scratch, context), NPP_SUCCESS);
    assert_int_equal(result, 0);
}

static void wrong_modes_and_ranges(void **)
{
    static const Npp8u low[] = {1, 2, 3}, high[] = {9, 9, 2};
    int counts[3];
    Npp32f crossings;
    assert_int_equal(
        nppiCountInRange_8u_C3R_Ctx(low, 3, (NppiSize){1, 1}, counts, low, high, scratch, context),
        NPP_RANGE_ERROR);
    assert_int_equal(
        nppsZeroCrossing_32f_Ctx((Npp32f[]){1, -1}, 2, &crossings, nppZCC + 1, scratch, context),
        NPP_ZC_MODE_NOT_SUPPORTED_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(extremes_are_zero_under_an_empty_mask),
                                       cmocka_unit_test(results_saturate_and_sums_do_not_wrap),
                                       cmocka_unit_test(nothing_has_a_sum_but_no_extreme),
                                       cmocka_unit_test(wrong_modes_and_ranges)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
