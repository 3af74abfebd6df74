/* What the recorded calls leave out: regions of a mosaic, and wrong modes. */
#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiCFAToRGB_8u_C1C3R_Ctx(const Npp8u *, int, NppiSize, NppiRect, Npp8u *, int,
                                    NppiBayerGridPosition, NppiInterpolationMode, NppStreamContext);
NppStatus nppiGradientColorToGray_8u_C3C1R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize, NppiNorm,
                                               NppStreamContext);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static const Npp8u raw[4][6] = {{9, 200, 31, 7, 255, 0},
                                {77, 18, 140, 251, 3, 66},
                                {120, 5, 99, 180, 42, 13},
                                {1, 230, 58, 21, 160, 111}};
static Npp8u part[2][2][3];

static NppStatus demosaic(NppiRect region, NppiBayerGridPosition grid, NppiInterpolationMode mode)
{
    return nppiCFAToRGB_8u_C1C3R_Ctx(*raw, sizeof *raw, (NppiSize){6, 4}, region, **part,
                                     sizeof *part, grid, mode, context);
}

static void a_region_has_its_own_grid_and_sees_its_neighbours(void **)
{
    static const NppiBayerGridPosition grids[2][2] = {{NPPI_BAYER_RGGB, NPPI_BAYER_GRBG},
                                                      {NPPI_BAYER_GBRG, NPPI_BAYER_BGGR}};
    Npp8u whole[4][6][3];
    assert_int_equal(nppiCFAToRGB_8u_C1C3R_Ctx(*raw, sizeof *raw, (NppiSize){6, 4},
                                               (NppiRect){0, 0, 6, 4}, **whole, sizeof *whole,
                                               NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, context),
                     NPP_SUCCESS);
    for (int y = 0; y <= 2; y++) {
        for (int x = 0; x <= 4; x++) {
            assert_int_equal(
                demosaic((NppiRect){x, y, 2, 2}, grids[y % 2][x % 2], NPPI_INTER_UNDEFINED),
                NPP_SUCCESS);
            assert_memory_equal(part[0], whole[y] + x, sizeof part[0]);
            assert_memory_equal(part[1], whole[y + 1] + x, sizeof part[1]);
        }
    }
}

static void wrong_modes_and_regions(void **)
{
    const NppiRect corner = {0, 0, 2, 2};
    assert_int_equal(demosaic(corner, NPPI_BAYER_GRBG + 1, NPPI_INTER_UNDEFINED),
                     NPP_NOT_SUPPORTED_MODE_ERROR);
    assert_int_equal(demosaic(corner, NPPI_BAYER_RGGB, NPPI_INTER_LINEAR), NPP_INTERPOLATION_ERROR);
    assert_int_equal(demosaic((NppiRect){0, 0, -2, 2}, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED),
                     NPP_SIZE_ERROR);
    assert_int_equal(demosaic((NppiRect){5, 0, 2, 2}, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED),
                     NPP_WRONG_INTERSECTION_ROI_ERROR);
    assert_int_equal(demosaic((NppiRect){0, 0, 0, 2}, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED),
                     NPP_SUCCESS);
    assert_int_equal(nppiGradientColorToGray_8u_C3C1R_Ctx(*raw, sizeof *raw, **part, sizeof *part,
                                                          (NppiSize){2, 2}, nppiNormL2 + 1,
                                                          context),
                     NPP_NOT_SUPPORTED_MODE_ERROR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_region_has_its_own_grid_and_sees_its_neighbours),
        cmocka_unit_test(wrong_modes_and_regions)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
