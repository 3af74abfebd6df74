/* What the recorded calls leave out: channels with different counts of levels, and too few levels.
 */
#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiHistogramEven_8u_AC4R_Ctx(const Npp8u *, int, NppiSize, Npp32s *[3], int[3],
                                        Npp32s[3], Npp32s[3], Npp8u *, NppStreamContext);
NppStatus nppiHistogramRange_32f_C1R_Ctx(const Npp32f *, int, NppiSize, Npp32s *, const Npp32f *,
                                         int, Npp8u *, NppStreamContext);
NppStatus nppiHistogramEvenGetBufferSize_16u_C3R_Ctx(NppiSize, int[3], size_t *, NppStreamContext);
NppStatus nppiEvenLevelsHost_32s(Npp32s *, int, Npp32s, Npp32s);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static Npp8u scratch[16];

static void each_channel_has_its_own_levels(void **)
{
    static const Npp8u pixels[][4] = {{0, 3, 9, 1}, {255, 4, 10, 1}, {7, 10, 12, 1}};
    Npp32s counts[3][4] = {};
    assert_int_equal(nppiHistogramEven_8u_AC4R_Ctx(*pixels, sizeof pixels, (NppiSize){3, 1},
                                                   (Npp32s *[]){counts[0], counts[1], counts[2]},
                                                   (int[]){2, 4, 5}, (Npp32s[]){0, 0, 10},
                                                   (Npp32s[]){255, 10, 13}, scratch, context),
                     NPP_SUCCESS);
    assert_memory_equal(counts, ((Npp32s[3][4]){{2}, {1, 1, 0}, {1, 0, 1, 0}}), sizeof counts);
}

static void even_levels_span_all_of_32_bits(void **)
{
    Npp32s levels[3];
    assert_int_equal(nppiEvenLevelsHost_32s(levels, 3, INT32_MIN, INT32_MAX), NPP_SUCCESS);
    assert_memory_equal(levels, ((Npp32s[]){INT32_MIN, 0, INT32_MAX}), sizeof levels);
}

static void one_level_makes_no_bin(void **)
{
    Npp32f pixel = 0;
    Npp32s count;
    size_t size;
    NppiSize roi = {1, 1};
    assert_int_equal(
        nppiHistogramRange_32f_C1R_Ctx(&pixel, 4, roi, &count, &pixel, 1, scratch, context),
        NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR);
    assert_int_equal(
        nppiHistogramEvenGetBufferSize_16u_C3R_Ctx(roi, (int[]){2, 2, 1}, &size, context),
        NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR);
    assert_int_equal(nppiEvenLevelsHost_32s(&count, 1, 0, 9), NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_channel_has_its_own_levels),
                                       cmocka_unit_test(even_levels_span_all_of_32_bits),
                                       cmocka_unit_test(one_level_makes_no_bin)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
