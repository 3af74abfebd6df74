/* What the recorded calls leave out of exchange, compositing and lookup. */
#include <string.h>

#include "core/types.h"
#include "support/test.h"

// NOLINTBEGIN(readability-identifier-naming)
NppStatus nppiSwapChannels_8u_C3C4R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize, const int[4],
                                        Npp8u, NppStreamContext);
NppStatus nppiSwapChannels_8u_C3IR_Ctx(Npp8u *, int, NppiSize, const int[3], NppStreamContext);
NppStatus nppiCopyWrapBorder_8u_C1R_Ctx(const Npp8u *, int, NppiSize, Npp8u *, int, NppiSize, int,
                                        int, NppStreamContext);
NppStatus nppiAlphaComp_8u_AC1R_Ctx(const Npp8u *, int, const Npp8u *, int, Npp8u *, int, NppiSize,
                                    NppiAlphaOp, NppStreamContext);
NppStatus nppiLUT_8u_C1R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize, const Npp32s *,
                             const Npp32s *, int, NppStreamContext);
NppStatus nppiLUTPalette_8u24u_C1R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize, const Npp8u *,
                                       int, NppStreamContext);
NppStatus nppiLUTPalette_8u32u_C1R_Ctx(const Npp8u *, int, Npp32u *, int, NppiSize, const Npp32u *,
                                       int, NppStreamContext);
NppStatus nppiLUTPaletteSwap_8u_C3A0C4R_Ctx(const Npp8u *, int, int, Npp8u *, int, NppiSize,
                                            const Npp8u *[3], int, NppStreamContext);
NppStatus nppiLUT_Trilinear_8u_C4R_Ctx(const Npp8u *, int, Npp8u *, int, NppiSize, Npp32u *,
                                       Npp8u *[3], int[3], NppStreamContext);
// NOLINTEND(readability-identifier-naming)

static const NppStreamContext context;
static const NppiSize one = {1, 1}, two = {2, 1};
static const Npp8u source[8] = {10, 21, 30, 40, 200, 100, 255, 7};
static Npp8u result[8];

static int fill_result(void **)
{
    memset(result, 99, sizeof result);
    return 0;
}

static void expect(NppStatus status, const Npp8u expected[static 8])
{
    assert_int_equal(status, NPP_SUCCESS);
    assert_memory_equal(result, expected, sizeof result);
}

static void channels_can_be_left_alone(void **)
{
    const int order[] = {3, 2, 4, 0};
    expect(nppiSwapChannels_8u_C3C4R_Ctx(source, 8, result, 8, one, order, 5, context),
           (Npp8u[]){5, 30, 99, 10, 99, 99, 99, 99});
    const Npp8u *tables[] = {source, source + 2, source + 4};
    expect(nppiLUTPaletteSwap_8u_C3A0C4R_Ctx(source, 8, 256, result, 8, one, tables, 1, context),
           (Npp8u[]){200, 40, 10, 10, 99, 99, 99, 99});
}

static void a_small_destination_cuts_the_source_off(void **)
{
    expect(nppiCopyWrapBorder_8u_C1R_Ctx(source, 4, (NppiSize){4, 2}, result, 4, (NppiSize){3, 2},
                                         1, 1, context),
           (Npp8u[]){7, 200, 100, 99, 40, 10, 21, 99});
}

static void wide_palettes(void **)
{
    expect(nppiLUTPalette_8u24u_C1R_Ctx(source + 1, 8, result, 8, two, source, 1, context),
           (Npp8u[]){40, 200, 100, 10, 21, 30, 99, 99});
    const Npp32u palette[] = {1, 0xFFFFFFFF, 0x80000001, 4};
    Npp32u words[2];
    assert_int_equal(nppiLUTPalette_8u32u_C1R_Ctx(source, 8, words, 8, two, palette, 2, context),
                     NPP_SUCCESS);
    assert_int_equal(words[0], palette[2]);
    assert_int_equal(words[1], palette[1]);
}

/* The cube holds its own levels in reverse order, so it swaps red and blue within them. */
static void a_cube_has_uneven_levels(void **)
{
    Npp8u red[] = {0, 50, 255}, green[] = {0, 255}, blue[] = {0, 20, 90, 250};
    Npp32u cube[4][2][3];
    for (int b = 0; b < 4; b++)
        for (int g = 0; g < 2; g++)
            for (int r = 0; r < 3; r++)
                memcpy(&cube[b][g][r], (Npp8u[]){blue[b], green[g], red[r], 1}, sizeof(Npp32u));
    Npp8u *levels[] = {red, green, blue};
    expect(nppiLUT_Trilinear_8u_C4R_Ctx(source, 8, result, 8, two, **cube, levels, (int[]){3, 2, 4},
                                        context),
           (Npp8u[]){30, 21, 10, 40, 250, 100, 200, 7});
    assert_int_equal(nppiLUT_Trilinear_8u_C4R_Ctx(source, 8, result, 8, two, **cube, levels,
                                                  (int[]){3, 1, 4}, context),
                     NPP_LUT_NUMBER_OF_LEVELS_ERROR);
    levels[1] = nullptr;
    assert_int_equal(nppiLUT_Trilinear_8u_C4R_Ctx(source, 8, result, 8, two, **cube, levels,
                                                  (int[]){3, 2, 4}, context),
                     NPP_NULL_POINTER_ERROR);
}

static void wrong_modes_write_nothing(void **)
{
    const Npp32s levels[] = {0, 256};
    assert_int_equal(nppiSwapChannels_8u_C3IR_Ctx(result, 8, two, (int[]){0, 1, 3}, context),
                     NPP_CHANNEL_ORDER_ERROR);
    assert_int_equal(nppiCopyWrapBorder_8u_C1R_Ctx(source, 8, one, result, 8, two, 0, -1, context),
                     NPP_SIZE_ERROR);
    assert_int_equal(
        nppiCopyWrapBorder_8u_C1R_Ctx(source, 8, (NppiSize){0, 1}, result, 8, two, 0, 0, context),
        NPP_SIZE_ERROR);
    assert_int_equal(nppiAlphaComp_8u_AC1R_Ctx(source, 8, source, 8, result, 8, two,
                                               NPPI_OP_ALPHA_PREMUL + 1, context),
                     NPP_NOT_SUPPORTED_MODE_ERROR);
    for (int count = 1; count <= 257; count += 256)
        assert_int_equal(
            nppiLUT_8u_C1R_Ctx(source, 8, result, 8, two, levels, levels, count, context),
            NPP_LUT_NUMBER_OF_LEVELS_ERROR);
    for (int bits = 0; bits <= 9; bits += 9)
        assert_int_equal(
            nppiLUTPalette_8u24u_C1R_Ctx(source, 8, result, 8, two, source, bits, context),
            NPP_LUT_PALETTE_BITSIZE_ERROR);
    expect(nppiLUT_8u_C1R_Ctx(source, 8, result, 8, (NppiSize){0, 1}, levels, levels, 2, context),
           (Npp8u[]){99, 99, 99, 99, 99, 99, 99, 99});
}

int main()
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(channels_can_be_left_alone, fill_result),
        cmocka_unit_test_setup(a_small_destination_cuts_the_source_off, fill_result),
        cmocka_unit_test_setup(wide_palettes, fill_result),
        cmocka_unit_test_setup(a_cube_has_uneven_levels, fill_result),
        cmocka_unit_test_setup(wrong_modes_write_nothing, fill_result)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
