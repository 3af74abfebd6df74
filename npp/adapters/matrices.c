#include "adapters/matrices.h"

const struct npp_matrix npp_to_yuv = {{{0.299, 0.587, 0.114},
                                       {0.492 * -0.299, 0.492 * -0.587, 0.492 * (1 - 0.114)},
                                       {0.877 * (1 - 0.299), 0.877 * -0.587, 0.877 * -0.114}},
                                      .offsets = {0, 128, 128}};
const struct npp_matrix npp_from_yuv = {{{1, 0, 1.13983}, {1, -0.39465, -0.5806}, {1, 2.03211, 0}},
                                        .origins = {0, 128, 128}};

const struct npp_matrix npp_to_ycbcr = {
    {{0.257, 0.504, 0.098}, {-0.148, -0.291, 0.439}, {0.439, -0.368, -0.071}},
    .offsets = {16, 128, 128}};
const struct npp_matrix npp_from_ycbcr = {
    {{1.164, 0, 1.596}, {1.164, -0.392, -0.813}, {1.164, 2.017, 0}}, .origins = {16, 128, 128}};

const struct npp_matrix npp_to_jpeg = {
    {{0.299, 0.587, 0.114}, {-0.16874, -0.33126, 0.5}, {0.5, -0.41869, -0.08131}},
    .offsets = {0, 128, 128}};
const struct npp_matrix npp_from_jpeg = {{{1, 0, 1.402}, {1, -0.34414, -0.71414}, {1, 1.772, 0}},
                                         .origins = {0, 128, 128}};
const struct npp_matrix npp_cmy_from_jpeg = {
    {{-1, 0, -1.402}, {-1, 0.34414, 0.71414}, {-1, -1.772, 0}}, {0, 128, 128}, {255, 255, 255}};

const struct npp_matrix npp_to_709csc = {
    {{0.183, 0.614, 0.062}, {-0.101, -0.338, 0.439}, {0.439, -0.399, -0.04}},
    .offsets = {16, 128, 128}};
const struct npp_matrix npp_from_709csc = {
    {{1.164, 0, 1.793}, {1.164, -0.213, -0.534}, {1.164, 2.115, 0}}, .origins = {16, 128, 128}};

const struct npp_matrix npp_to_709hdtv = {
    {{0.213, 0.715, 0.072}, {-0.117, -0.394, 0.511}, {0.511, -0.464, -0.047}},
    .offsets = {0, 128, 128}};
const struct npp_matrix npp_from_709hdtv = {{{1, 0, 1.54}, {1, -0.183, -0.459}, {1, 1.816, 0}},
                                            .origins = {0, 128, 128}};
const struct npp_matrix npp_from_709hdtv_nv12 = {
    {{1, 0, 1.28033}, {1, -0.21482, -0.38059}, {1, 2.12798, 0}}, .origins = {0, 128, 128}};

const struct npp_matrix npp_to_xyz = {.weights = {{0.412453, 0.35758, 0.180423},
                                                  {0.212671, 0.71516, 0.072169},
                                                  {0.019334, 0.119193, 0.950227}}};
const struct npp_matrix npp_from_xyz = {.weights = {{3.240479, -1.53715, -0.498535},
                                                    {-0.969256, 1.875991, 0.041556},
                                                    {0.055648, -0.204043, 1.057311}}};

/* Photo CD's way back is for a display, and is not the inverse. */
const struct npp_matrix npp_to_ycc = {
    {{0.299 / 1.402, 0.587 / 1.402, 0.114 / 1.402},
     {111.4 / 255 * -0.299, 111.4 / 255 * -0.587, 111.4 / 255 * (1 - 0.114)},
     {135.64 / 255 * (1 - 0.299), 135.64 / 255 * -0.587, 135.64 / 255 * -0.114}},
    .offsets = {0, 156, 137}};
const struct npp_matrix npp_from_ycc = {
    {{1.3584, 0, 1.8215}, {1.3584, -0.194 * 2.2179, -0.509 * 1.8215}, {1.3584, 2.2179, 0}},
    .origins = {0, 156, 137}};

weft_value npp_matrix_list(const struct npp_matrix *matrix, double room[12])
{
    double *next = room;
    for (int row = 0; row < 3; row++) {
        double offset = matrix->offsets[row];
        for (int column = 0; column < 3; column++) {
            *next++ = matrix->weights[row][column];
            offset -= matrix->weights[row][column] * matrix->origins[column];
        }
        *next++ = offset;
    }
    return weft_list(room, 12);
}
