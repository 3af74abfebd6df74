#include "adapters/color.h"

#include "core/call.h"

/* Stores the pixels, with the call's constant as their alpha if it has one. */
static NppStatus store_with_alpha(struct npp_call *call, weft_value pixels)
{
    if (call->constant_count)
        pixels = weft_merge(pixels, npp_constant(call, 0), (weft_value){}, (weft_value){});
    return npp_store(call, 0, pixels);
}

static weft_value twisted(weft_value pixels, weft_value matrix, weft_value offsets)
{
    weft_twist_options options = {.offsets = offsets, .rounding = WEFT_TOWARD_ZERO};
    return weft_color_twist(pixels, matrix, &options);
}

weft_value npp_converted(weft_value pixels, const struct npp_color_matrix *row)
{
    struct npp_matrix matrix = {};
    for (int i = 0; i < 3; i++) {
        int result = row->to_bgr ? 2 - i : i;
        matrix.offsets[result] = row->matrix->offsets[i];
        matrix.origins[row->from_bgr ? 2 - i : i] = row->matrix->origins[i];
        for (int j = 0; j < 3; j++)
            matrix.weights[result][row->from_bgr ? 2 - j : j] = row->matrix->weights[i][j];
    }
    double room[12];
    return twisted(pixels, npp_matrix_list(&matrix, room), (weft_value){});
}

NppStatus npp_color_matrix(struct npp_call *call)
{
    return store_with_alpha(call, npp_converted(npp_source(call, 0), call->data));
}

NppStatus npp_hue(struct npp_call *call)
{
    const struct npp_hue *row = call->data;
    weft_hue_options options = {.order = row->order, .truncate = true, .turn = 255};
    return npp_store(call, 0, row->operation(npp_source(call, 0), &options));
}

NppStatus npp_cie(struct npp_call *call)
{
    const struct npp_cie *row = call->data;
    weft_cie_options options = {
        .order = row->order, .linear = true, .pure_root = !row->has_toe, .truncate = true};
    return npp_store(call, 0, row->operation(npp_source(call, 0), &options));
}

NppStatus npp_cmyk(struct npp_call *call)
{
    const struct npp_cmyk *row = call->data;
    weft_cmyk_options options = {.order = row->order, .truncate = true};
    return npp_store(call, 0, weft_from_cmyk(npp_source(call, 0), &options));
}

NppStatus npp_gamma(struct npp_call *call)
{
    const struct npp_gamma *row = call->data;
    weft_gamma_options options = {.truncate = true};
    return npp_store(call, 0, row->operation(npp_source(call, 0), WEFT_BT709_CURVE, &options));
}

NppStatus npp_gray(struct npp_call *call)
{
    weft_gray_options options = {.rounding = WEFT_TIES_AWAY};
    if (call->constant_count)
        options.weights = npp_constant(call, 0);
    return npp_store(call, 0, weft_gray(npp_source(call, 0), &options));
}

NppStatus npp_color_norm(struct npp_call *call)
{
    static const weft_norm_kind norms[] = {
        [nppiNormInf] = WEFT_LINF, [nppiNormL1] = WEFT_L1, [nppiNormL2] = WEFT_L2};
    int norm = call->integers[0];
    if (norm < nppiNormInf || norm > nppiNormL2)
        return NPP_NOT_SUPPORTED_MODE_ERROR;
    weft_color_norm_options options = {.norm = norms[norm],
                                       .average = npp_source_type(call, 0) != WEFT_F32,
                                       .rounding = WEFT_TOWARD_ZERO};
    return npp_store(call, 0, weft_color_norm(npp_source(call, 0), &options));
}

/* Fewer than three channels take the top left of the matrix, and its last column. */
NppStatus npp_twist(struct npp_call *call)
{
    const double *given = call->constants[0]->numbers;
    int channels = call->sources[0]->word->count;
    int size = channels < 3 ? channels : 3;
    double matrix[12];
    int count = 0;
    for (int row = 0; row < size; row++)
        for (int column = 0; column <= size; column++)
            matrix[count++] = given[4 * row + (column < size ? column : 3)];
    return npp_store(call, 0,
                     twisted(npp_source(call, 0), weft_list(matrix, count), (weft_value){}));
}

NppStatus npp_square_twist(struct npp_call *call)
{
    return npp_store(call, 0,
                     twisted(npp_source(call, 0), npp_constant(call, 0), npp_constant(call, 1)));
}

/* NPP names the pattern at the region's corner, and weft that at the image's. */
NppStatus npp_demosaic(struct npp_call *call)
{
    static const weft_bayer_pattern patterns[] = {[NPPI_BAYER_BGGR] = WEFT_BGGR,
                                                  [NPPI_BAYER_RGGB] = WEFT_RGGB,
                                                  [NPPI_BAYER_GBRG] = WEFT_GBRG,
                                                  [NPPI_BAYER_GRBG] = WEFT_GRBG};
    const NppiRect *region = call->pointers[0];
    const struct npp_array *raw = call->sources[0];
    int grid = call->integers[0];
    if (grid < NPPI_BAYER_BGGR || grid > NPPI_BAYER_GRBG)
        return NPP_NOT_SUPPORTED_MODE_ERROR;
    if (call->integers[1] != NPPI_INTER_UNDEFINED)
        return NPP_INTERPOLATION_ERROR;
    if (region->width < 0 || region->height < 0)
        return NPP_SIZE_ERROR;
    if (region->x < 0 || region->y < 0 || region->x > raw->width - region->width ||
        region->y > raw->height - region->height)
        return NPP_WRONG_INTERSECTION_ROI_ERROR;
    weft_bayer_pattern pattern = patterns[grid] ^ (region->x % 2) ^ (2 * (region->y % 2));
    weft_demosaic_options options = {.method = WEFT_ADAPTIVE_GREEN, .truncate = true};
    weft_value rgb = weft_demosaic(npp_source(call, 0), pattern, &options);
    return store_with_alpha(call,
                            weft_crop(rgb, region->x, region->y, region->width, region->height));
}
