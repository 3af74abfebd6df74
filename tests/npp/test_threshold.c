/* What the recorded calls of thresholds, comparisons and conversions leave out. */
#include <math.h>

#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiThreshold_32f_C1IR_Ctx(Npp32f *, int, NppiSize, Npp32f, NppCmpOp, NppStreamContext);
NppStatus nppsThreshold_LT_32fc_I_Ctx(Npp32fc *, size_t, Npp32f, NppStreamContext);
NppStatus nppiCompareC_32f_C1R_Ctx(const Npp32f *, int, Npp32f, Npp8u *, int, NppiSize, NppCmpOp,
                                   NppStreamContext);
NppStatus nppiCompareEqualEps_32f_C3R_Ctx(const Npp32f *, int, const Npp32f *, int, Npp8u *, int,
                                          NppiSize, Npp32f, NppStreamContext);
NppStatus nppiScale_32f8u_C1R_Ctx(const Npp32f *, int, Npp8u *, int, NppiSize, Npp32f, Npp32f,
                                  NppStreamContext);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static const NppiSize three = {3, 1};

static void wrong_modes_and_levels_write_nothing(void **)
{
    Npp32f x[] = {1, 2, 3};
    Npp32fc z = {3, 4};
    Npp8u bytes[] = {7, 7, 7};
    assert_int_equal(nppiThreshold_32f_C1IR_Ctx(x, sizeof x, three, 2, NPP_CMP_LESS_EQ, context),
                     NPP_NOT_SUPPORTED_MODE_ERROR);
    assert_int_equal(
        nppiCompareC_32f_C1R_Ctx(x, sizeof x, 2, bytes, 3, three, NPP_CMP_GREATER + 1, context),
        NPP_NOT_SUPPORTED_MODE_ERROR);
    assert_int_equal(nppsThreshold_LT_32fc_I_Ctx(&z, 1, -1, context),
                     NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR);
    assert_int_equal(nppiScale_32f8u_C1R_Ctx(x, sizeof x, bytes, 3, three, 2, 2, context),
                     NPP_SCALE_RANGE_ERROR);
    assert_true(x[0] == 1 && z.re == 3 && bytes[0] == 7);
}

static void every_channel_must_be_within_epsilon(void **)
{
    const Npp32f a[] = {1, 2, 3, 1, 2, 3, 1, INFINITY, 3};
    const Npp32f b[] = {1.5F, 2, 3, 1, 2, 3.75F, 1, INFINITY, 3};
    Npp8u verdicts[3];
    assert_int_equal(nppiCompareEqualEps_32f_C3R_Ctx(a, sizeof a, b, sizeof b, verdicts, 3, three,
                                                     0.5F, context),
                     NPP_SUCCESS);
    assert_memory_equal(verdicts, "\xff\0\0", 3);
}

static void the_top_of_any_range_becomes_255(void **)
{
    for (int i = 1; i < 500; i++) {
        const Npp32f x[] = {0.1F, 0.1F + 0.013F * (Npp32f)i, 9};
        Npp8u bytes[3];
        assert_int_equal(nppiScale_32f8u_C1R_Ctx(x, sizeof x, bytes, 3, three, x[0], x[1], context),
                         NPP_SUCCESS);
        assert_memory_equal(bytes, "\0\xff\xff", 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(wrong_modes_and_levels_write_nothing),
                                       cmocka_unit_test(every_channel_must_be_within_epsilon),
                                       cmocka_unit_test(the_top_of_any_range_becomes_255)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
