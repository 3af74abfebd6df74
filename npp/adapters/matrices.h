/* NPP's colour matrices for 8 bits, whose weights are rounder than the standards'. */
#ifndef WEFT_NPP_MATRICES_H
#define WEFT_NPP_MATRICES_H

#include "weft/pipeline.h"

/* Result i is the sum of weights[i][j] * (input j - origins[j]), plus offsets[i]. */
struct npp_matrix {
    double weights[3][3];
    double origins[3], offsets[3];
};

/* Each goes from red, green and blue, or to them. */
extern const struct npp_matrix npp_to_yuv, npp_from_yuv;
extern const struct npp_matrix npp_to_ycbcr, npp_from_ycbcr;
extern const struct npp_matrix npp_to_jpeg, npp_from_jpeg;
extern const struct npp_matrix npp_to_709csc, npp_from_709csc;
extern const struct npp_matrix npp_to_709hdtv, npp_from_709hdtv, npp_from_709hdtv_nv12;
extern const struct npp_matrix npp_to_xyz, npp_from_xyz;
extern const struct npp_matrix npp_to_ycc, npp_from_ycc;
/* Cyan, magenta and yellow from JPEG's luma and chroma. */
extern const struct npp_matrix npp_cmy_from_jpeg;

/* The 3 x 4 list for weft_color_twist, whose numbers are kept in `room`. */
weft_value npp_matrix_list(const struct npp_matrix *matrix, double room[12]);

#endif
