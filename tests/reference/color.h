/* What the rules of the colour operations share. */
#ifndef WEFT_TESTS_REFERENCE_COLOR_H
#define WEFT_TESTS_REFERENCE_COLOR_H

#include "reference/elements.h"

struct pixel {
    real channels[4];
    int count;
};

/* The point's own channel is ignored. */
struct pixel pixel_at(const weft_view *image, struct point point);
/* From the call's order to red, green and blue, or back. */
struct pixel in_order(const struct call *call, struct pixel pixel);
/* The layout with that many channels, on a new last axis if it has none. */
weft_view with_channels(const weft_view *image, int count);

/* The curve of sRGB, or else of BT.709, with white at 1. */
real encoded(real light, bool srgb);
real decoded(real level, bool srgb);

/* As expect_near, but an integer is rounded down if the call has `truncate`. */
void expect_level(const struct call *call, struct verdict *verdict, const struct point *point,
                  real value, real tolerance);

/* The rule of every conversion to or from a colour space. */
judge judge_conversion;

#endif
